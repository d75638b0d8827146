//! The bodies that spawners and summoners ask for, made at once or by the game.

use std::collections::BTreeMap;

use aggro::{Placement, Spawn, SpawnTicket};
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

use crate::inbox::Inbound;
use crate::pose::NoTurning;
use crate::roster::Roster;
use crate::space::Space;
use crate::{Aggro, Combatant, Dead, Facing, Health, Npc, Player, actors, pose};

/// On an entity that a spawner or a summons made. Observe its addition to give the body a mesh.
///
/// It comes with a `Transform` and an [`Npc`], or a [`Combatant`] for a spawn table's bare class.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug, no_auto_register)]
#[non_exhaustive]
pub struct Spawned {
    /// The game's prefab for it.
    pub class: Option<String>,
    /// Its level.
    pub level: u32,
    /// The [`NpcSpawner`](crate::NpcSpawner) that made it. A zone's spawners have no entity.
    #[entities]
    pub spawner: Option<Entity>,
    /// The NPC that summoned it.
    #[entities]
    pub summoner: Option<Entity>,
}

/// Out: a spawner or a summoner wants a body. It is sent only after
/// [`AggroPlugin::without_spawning`](crate::AggroPlugin::without_spawning).
///
/// The spawn counts toward its spawner's cap until a [`SpawnReport`] answers it.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SpawnRequest {
    /// Names this spawn in the [`SpawnReport`].
    pub ticket: SpawnTicket,
    /// Where the body will be put.
    pub transform: Transform,
    /// The component that it will be given, with its class and level.
    pub spawned: Spawned,
    placement: Option<Placement>,
    facing: f32,
}

/// In: the answer to a [`SpawnRequest`].
///
/// The plugin moves the body into place, and gives it [`Spawned`], full health and a new mind, whatever it was before.
/// If the ticket is no longer wanted, the body is despawned, unless it is already an actor.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SpawnReport {
    /// Which spawn.
    pub ticket: SpawnTicket,
    /// The body. `None` refuses, and a spawner asks again later.
    pub body: Option<Entity>,
}

impl SpawnReport {
    /// An answer with an entity, or with `None`.
    pub fn new(ticket: SpawnTicket, body: impl Into<Option<Entity>>) -> SpawnReport {
        SpawnReport { ticket, body: body.into() }
    }
}

/// The requests that the game has yet to answer. It exists only if the game makes the bodies.
#[derive(Resource, Default)]
pub(crate) struct PendingSpawns(pub BTreeMap<SpawnTicket, SpawnRequest>);

impl SpawnRequest {
    /// The name of the NPC's definition. `None` for a spawn table's bare class.
    pub fn definition(&self) -> Option<&str> {
        self.placement.as_ref().map(|placement| placement.npc.as_str())
    }

    pub(crate) fn new(world: &World, spawn: &Spawn<Entity>, spawner: Option<Entity>) -> SpawnRequest {
        let space = Space::of(world);
        let mut transform = Transform::from_translation(spawn.at.into());
        if !world.contains_resource::<NoTurning>() {
            transform.rotation = space.rotation(spawn.facing);
        }
        // In 2D it is drawn in the layer of whatever made it.
        if space.is_2d()
            && let Some(maker) = spawner.or(spawn.summoner).and_then(|maker| pose::translation(world, maker))
        {
            transform.translation.z += maker.z;
        }
        SpawnRequest {
            ticket: spawn.ticket,
            transform,
            facing: spawn.facing,
            spawned: Spawned {
                class: spawn.class.map(String::from),
                level: spawn.level,
                spawner,
                summoner: spawn.summoner,
            },
            placement: spawn.definition.map(|_| spawn.placement.clone()),
        }
    }

    /// Inserts the components of a body that the director has taken.
    pub(crate) fn build(self, world: &mut World, entity: Entity) {
        if world.contains_resource::<NoTurning>()
            && let Ok(mut body) = world.get_entity_mut(entity)
        {
            body.insert(Facing(self.facing));
        }
        let Ok(mut body) = world.get_entity_mut(entity) else { return };
        let transform = body.get::<Transform>().copied().unwrap_or(self.transform);
        match self.placement {
            Some(placement) => body.insert((transform, self.spawned, Npc(placement))),
            None => body.insert((transform, self.spawned, Combatant::default())),
        };
        world.get_resource_or_init::<Roster>().actors.skip_last(entity);
        // It missed its first think, for want of a position.
        if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
            aggro.wake(entity);
        }
    }

    /// Readies one of the game's entities, which may have had another life.
    fn prepare(&self, world: &mut World, entity: Entity) {
        actors::leave(world, entity);
        if let Some(mut health) = world.get_mut::<Health>(entity) {
            health.set(f64::INFINITY);
        }
        if let Ok(mut body) = world.get_entity_mut(entity) {
            body.remove::<(Npc, Player, Combatant, Spawned, Dead)>();
        }
        world.get_resource_or_init::<Roster>().actors.forget(|other| other == entity);
        pose::set_position(world, entity, self.transform.translation);
        if !world.contains_resource::<NoTurning>() {
            pose::set_facing(world, entity, self.facing);
        }
    }
}

impl Inbound for SpawnReport {
    fn apply(self, world: &mut World) {
        let Some(mut pending) = world.get_resource_mut::<PendingSpawns>() else { return };
        let request = pending.0.remove(&self.ticket);
        if let (Some(request), Some(body)) = (&request, self.body) {
            request.prepare(world, body);
        }
        let body = self.body.filter(|&body| world.get_entity(body).is_ok());
        Aggro::with_host(world, |director, host| {
            // The body is built before it is equipped, as when the plugin makes it.
            if let (Some(request), Some(body)) = (request, body) {
                host.later(move |world| {
                    if world.get_resource::<Aggro>().is_some_and(|aggro| aggro.contains(body)) {
                        request.build(world, body);
                    }
                });
            }
            director.report_spawn(host, self.ticket, body);
        });
    }
}

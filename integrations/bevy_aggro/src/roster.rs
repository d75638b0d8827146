//! Keeps the director's actors and spawners in step with the components.

use aggro::{Error, Placement};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use crate::{Aggro, Combatant, Dead, Equipped, Health, Npc, NpcSpawner, Player, Problem, pose, spawning};

/// The entities that the director has yet to hear of, in the order in which they changed.
#[derive(Resource, Default)]
pub(crate) struct Roster {
    actors: Backlog,
    spawners: Backlog,
    has_content: bool,
}

#[derive(Default)]
struct Backlog {
    changed: Vec<Entity>,
    /// Those that came before any content, or that the present content has no place for.
    waiting: Vec<Entity>,
}

impl Backlog {
    fn take_changed(&mut self) -> Vec<Entity> {
        let (mut changed, mut seen) = (std::mem::take(&mut self.changed), EntityHashSet::default());
        changed.retain(|&entity| seen.insert(entity));
        self.waiting.retain(|entity| !seen.contains(entity));
        changed
    }
}

impl Roster {
    pub fn admit_waiting(&mut self) {
        self.has_content = true;
        for backlog in [&mut self.actors, &mut self.spawners] {
            backlog.changed.splice(..0, backlog.waiting.drain(..));
        }
    }

    /// Passes over one insertion, on a body that the director asked for and so already knows.
    pub fn excuse(&mut self, actor: Entity) {
        if let Some(index) = self.actors.changed.iter().rposition(|&entity| entity == actor) {
            self.actors.changed.remove(index);
        }
    }
}

pub(crate) fn watch(world: &mut World) {
    world.init_resource::<Roster>();
    watch_for::<Npc>(world, |roster| &mut roster.actors);
    watch_for::<Player>(world, |roster| &mut roster.actors);
    watch_for::<Combatant>(world, |roster| &mut roster.actors);
    watch_for::<NpcSpawner>(world, |roster| &mut roster.spawners);
}

fn watch_for<C: Component>(world: &mut World, backlog: fn(&mut Roster) -> &mut Backlog) {
    let earlier: Vec<_> = world.query_filtered::<Entity, With<C>>().iter(world).collect();
    backlog(&mut world.get_resource_or_init::<Roster>()).changed.extend(earlier);
    world.add_observer(move |on: On<Insert<C>>, mut roster: If<ResMut<Roster>>| {
        backlog(&mut roster).changed.push(on.entity);
    });
    world.add_observer(move |on: On<Remove<C>>, mut roster: If<ResMut<Roster>>| {
        backlog(&mut roster).changed.push(on.entity);
    });
}

pub(crate) fn sync(world: &mut World) {
    sync_backlog(world, |roster| &mut roster.spawners, spawning::restart);
    sync_backlog(world, |roster| &mut roster.actors, restart_actor);
}

/// Lets go of whatever has changed since the last fixed tick, so that an entity that is already gone
/// cannot block a reload. Those that remain join again at the next.
pub(crate) fn release_changed(world: &mut World) {
    let roster = world.get_resource_or_init::<Roster>();
    let (spawners, actors) = (roster.spawners.changed.clone(), roster.actors.changed.clone());
    if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
        spawners.into_iter().for_each(|entity| _ = aggro.remove_spawner(&NpcSpawner::name_of(entity)));
    }
    actors.into_iter().for_each(|entity| release_actor(world, entity));
}

/// Why an entity is not with the director.
pub(crate) enum Held {
    NoContent,
    Refused(Error),
}

fn sync_backlog(
    world: &mut World,
    backlog: fn(&mut Roster) -> &mut Backlog,
    restart: fn(&mut World, Entity, bool) -> Result<(), Held>,
) {
    let mut roster = world.get_resource_or_init::<Roster>();
    let has_content = roster.has_content;
    for entity in backlog(&mut roster).take_changed() {
        let Err(held) = restart(world, entity, has_content) else { continue };
        backlog(&mut world.get_resource_or_init::<Roster>()).waiting.push(entity);
        if let Held::Refused(error) = held {
            Problem::Entity { entity, error }.report(world);
        }
    }
}

fn restart_actor(world: &mut World, entity: Entity, has_content: bool) -> Result<(), Held> {
    release_actor(world, entity);
    let added = if let Some(Npc(placement)) = world.get::<Npc>(entity) {
        if !has_content {
            return Err(Held::NoContent);
        }
        let mut placement: Placement = placement.clone();
        placement.facing = pose::facing(world, entity);
        Aggro::with_host(world, |director, host| director.add_npc(host, entity, placement))
    } else if let Some(Player { faction }) = world.get::<Player>(entity).cloned() {
        world.get_resource_mut::<Aggro>().map(|mut aggro| aggro.add_player(entity, faction.as_deref()))
    } else if let Some(Combatant { faction }) = world.get::<Combatant>(entity).cloned() {
        world.get_resource_mut::<Aggro>().map(|mut aggro| aggro.add_actor(entity, faction.as_deref()))
    } else {
        None
    };
    if added.transpose().map_err(Held::Refused)?.is_some() {
        revive(world, entity);
    }
    Ok(())
}

fn release_actor(world: &mut World, entity: Entity) {
    Aggro::with_host(world, |director, host| {
        if director.remove(host, entity) {
            host.edit_later(entity, |mut body| _ = body.remove::<Equipped>());
        }
    });
}

fn revive(world: &mut World, entity: Entity) {
    if let Some(mut body) = world.get_entity_mut(entity).ok().filter(|body| body.contains::<Dead>()) {
        if let Some(mut health) = body.get_mut::<Health>() {
            health.set(f64::INFINITY);
        }
        body.remove::<Dead>();
    }
}

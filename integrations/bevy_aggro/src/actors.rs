//! The components that make an entity an actor, and how it joins and leaves the director.

use aggro::Placement;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};

use crate::roster::Held;
use crate::{Aggro, Dead, Equipped, Health, Speed, pose};

/// Gives an entity a mind, from the next fixed tick or from when content has loaded.
///
/// Its home is where it then stands. Inserting it again starts the NPC afresh, alive. It takes
/// precedence over [`Player`], which does over [`Combatant`].
#[derive(Component, Clone, Debug, Reflect, Serialize, Deserialize)]
#[component(immutable)]
#[require(Transform, Speed)]
#[reflect(opaque, Component, Clone, Debug, Serialize, Deserialize, no_auto_register)]
pub struct Npc(pub(crate) Placement);

impl Npc {
    /// An NPC of this definition.
    pub fn new(definition: impl Into<String>) -> Npc {
        Npc(Placement::new(definition))
    }

    /// The name of its definition.
    pub fn definition(&self) -> &str {
        &self.0.npc
    }
}

/// An NPC with waypoints, a pack, a route, a path, a room, starting values and so on. The entity's facing
/// replaces the placement's. A room's `bounds` are the world's X and Z.
impl From<Placement> for Npc {
    fn from(placement: Placement) -> Npc {
        Npc(placement)
    }
}

/// A player: NPCs notice and fight it, and it keeps them and spawn volumes awake.
///
/// Inserting it again starts the player afresh: alive, and on no threat table. To change sides in a
/// fight, call `set_faction` on [`Aggro`](crate::Aggro). The default has no faction.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[component(immutable)]
#[require(Transform)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct Player {
    pub(crate) faction: Option<String>,
}

impl Player {
    /// A player of this faction.
    pub fn new(faction: impl Into<String>) -> Player {
        Player { faction: Some(faction.into()) }
    }
}

/// An actor that is neither a [`Player`] nor an [`Npc`], such as a totem.
///
/// Inserting it again starts it afresh. The default has no faction.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[component(immutable)]
#[require(Transform)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct Combatant {
    pub(crate) faction: Option<String>,
}

impl Combatant {
    /// An actor of this faction.
    pub fn new(faction: impl Into<String>) -> Combatant {
        Combatant { faction: Some(faction.into()) }
    }
}

pub(crate) fn join(world: &mut World, entity: Entity, has_content: bool) -> Result<(), Held> {
    let added = if let Some(Npc(placement)) = world.get(entity) {
        if !has_content {
            return Err(Held::NoContent);
        }
        let mut placement = placement.clone();
        placement.facing = pose::facing(world, entity);
        Aggro::with_host(world, |director, host| director.add_npc(host, entity, placement))
    } else if let Some(Player { faction }) = world.get(entity).cloned() {
        Aggro::with_host(world, |director, _| director.add_player(entity, faction.as_deref()))
    } else if let Some(Combatant { faction }) = world.get(entity).cloned() {
        Aggro::with_host(world, |director, _| director.add_actor(entity, faction.as_deref()))
    } else {
        None
    };
    if let Some(result) = added {
        result.map_err(Held::Refused)?;
        revive(world, entity);
    }
    Ok(())
}

pub(crate) fn leave(world: &mut World, entity: Entity) {
    Aggro::with_host(world, |director, host| {
        if director.remove(host, entity) {
            host.remove_later::<Equipped>(entity);
        }
    });
}

/// Takes [`Dead`] off a body, and gives it full health.
pub(crate) fn revive(world: &mut World, entity: Entity) {
    if let Ok(mut body) = world.get_entity_mut(entity)
        && body.contains::<Dead>()
    {
        if let Some(mut health) = body.get_mut::<Health>() {
            health.set(f64::INFINITY);
        }
        body.remove::<Dead>();
    }
}

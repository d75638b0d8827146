//! The components that make an entity an actor.

use aggro::Placement;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::Speed;

/// Gives an entity a mind, from the next fixed tick or from when content has loaded.
///
/// Its home is where it then stands. Inserting it again starts the NPC afresh, alive. It takes
/// precedence over [`Player`], which does over [`Combatant`].
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Transform, Speed)]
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

/// An NPC with waypoints, a pack, a route and so on. The entity's facing replaces the placement's.
impl From<Placement> for Npc {
    fn from(placement: Placement) -> Npc {
        Npc(placement)
    }
}

/// A player: NPCs notice and fight it, and it keeps them and spawn volumes awake.
///
/// Inserting it again starts the player afresh: alive, and on no threat table. To change sides in a
/// fight, call `set_faction` on [`Aggro`](crate::Aggro). The default has no faction.
#[derive(Component, Clone, Debug, Default)]
#[component(immutable)]
#[require(Transform)]
pub struct Player {
    pub(crate) faction: Option<String>,
}

impl Player {
    /// A player of this faction.
    pub fn new(faction: impl Into<String>) -> Player {
        Player { faction: Some(faction.into()) }
    }
}

/// An actor that is neither a [`Player`] nor an [`Npc`], such as a pet.
///
/// Inserting it again starts it afresh. The default has no faction.
#[derive(Component, Clone, Debug, Default)]
#[component(immutable)]
#[require(Transform)]
pub struct Combatant {
    pub(crate) faction: Option<String>,
}

impl Combatant {
    /// An actor of this faction.
    pub fn new(faction: impl Into<String>) -> Combatant {
        Combatant { faction: Some(faction.into()) }
    }
}

//! The questions that only the game can answer.

use std::sync::Arc;

use aggro::{Ability, Attitude};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

/// The game's answers about paths, sight, ranges, tags and stats, for
/// [`AggroPlugin::with_senses`](crate::AggroPlugin::with_senses).
///
/// The defaults describe open ground. [`Aggro`](crate::Aggro) is not in the world while they are asked.
#[allow(unused_variables)]
pub trait Senses: Send + Sync + 'static {
    /// Whether the NPC, now at `from`, has a path to `to`. `None` if the only way to know is to try.
    fn can_reach(&self, world: &World, npc: Entity, from: Vec3, to: Vec3) -> Option<bool> {
        None
    }

    /// The place on the ground or navmesh at `near`, or `None` if no one can stand there.
    fn walkable(&self, world: &World, near: Vec3) -> Option<Vec3> {
        Some(near)
    }

    /// Whether the NPC is aware of the other at all. False for stealth.
    fn can_sense(&self, world: &World, npc: Entity, other: Entity) -> bool {
        true
    }

    /// Whether nothing blocks the NPC's view of the other.
    fn has_line_of_sight(&self, world: &World, npc: Entity, other: Entity) -> bool {
        true
    }

    /// Whether nothing blocks the view between two places, for `PickPlace` with `in_sight`, and `CanSee`
    /// of a place.
    fn is_line_clear(&self, world: &World, from: Vec3, to: Vec3) -> bool {
        true
    }

    /// How far an ability reaches, from the edge of the NPC's body to the edge of its target's. `Attack` closes to that,
    /// and a cast from farther off is never sent.
    fn range(&self, world: &World, npc: Entity, ability: &Ability) -> Option<f32> {
        None
    }

    /// Whether the NPC may attack the other. One that it may not is not noticed, and ranks below the rest.
    fn can_attack(&self, world: &World, npc: Entity, other: Entity) -> bool {
        true
    }

    /// Whether an actor has a tag, such as an aura or "casting", for the `HasTag` guard.
    fn has_tag(&self, world: &World, actor: Entity, tag: &str) -> bool {
        false
    }

    /// One of an actor's numbers, such as its mana, for the `Stat` guard.
    ///
    /// With `None`, "health" is what is left of its [`Health`](crate::Health), and any other name is its
    /// [`Equipped`](crate::Equipped) attribute.
    fn stat(&self, world: &World, actor: Entity, name: &str) -> Option<f64> {
        None
    }
}

pub(crate) struct OpenGround;

impl Senses for OpenGround {}

#[derive(Resource)]
pub(crate) struct SensesInUse(pub Arc<dyn Senses>);

/// See [`AggroPlugin::with_attitudes`](crate::AggroPlugin::with_attitudes).
#[derive(Resource, Clone)]
pub(crate) struct AttitudeRule(pub Arc<AttitudeFn>);

type AttitudeFn = dyn Fn(&World, Entity, Entity) -> Option<Attitude> + Send + Sync;

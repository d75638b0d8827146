//! The host's queries, asked by handle. This is what frees nodes from the host's types.

use std::any::{Any, TypeId};

use crate::base::{Ability, Actor};
use crate::rules::Attitude;

/// Each method is the host's of that name, and callers check that a handle is current. The defaults object to nothing.
#[allow(unused_variables)]
#[rustfmt::skip]
pub(crate) trait Senses {
    fn position(&self, slot: u32) -> Option<[f32; 3]>;

    /// In one call, so that the waits for memory overlap.
    fn positions(&self, slots: &[u32], places: &mut [Option<[f32; 3]>]) {
        for (&slot, place) in slots.iter().zip(places) {
            *place = self.position(slot);
        }
    }

    fn radius(&self, actor: Actor) -> f32 { 0.0 }
    fn health(&self, actor: Actor) -> f64 { 1.0 }
    fn facing(&self, actor: Actor) -> Option<f32> { None }
    fn has_tag(&self, actor: Actor, tag: &str) -> bool { false }
    fn stat(&self, actor: Actor, name: &str) -> Option<f64> { None }
    fn can_reach(&self, npc: Actor, to: [f32; 3]) -> Option<bool> { None }
    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> { Some(near) }
    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool { true }
    fn is_ready(&self, npc: Actor, ability: &Ability) -> bool { true }
    fn range(&self, npc: Actor, ability: &Ability) -> Option<f32> { None }
    fn can_sense(&self, npc: Actor, other: Actor) -> bool { true }
    fn has_line_of_sight(&self, npc: Actor, other: Actor) -> bool { true }
    fn can_attack(&self, npc: Actor, other: Actor) -> bool { true }
    fn attitude(&self, of: Actor, toward: Actor) -> Option<Attitude> { None }
    /// `room` is an `Option` of the wanted type, for a value that is given and not lent.
    fn data<'a>(&'a self, actor: Actor, wanted: TypeId, room: Option<&'a mut dyn Any>) -> Option<&'a dyn Any> { None }
    /// The handle for one of the host's ids.
    fn actor_of(&self, id: &dyn Any) -> Option<Actor> { None }
}

/// Answers while no host is lent. It knows where each NPC was last seen.
pub(crate) struct LastKnown<'a>(pub &'a super::Actors);

impl Senses for LastKnown<'_> {
    fn position(&self, slot: u32) -> Option<[f32; 3]> {
        self.0.records.get(slot as usize).map(|record| record.at.into())
    }
}

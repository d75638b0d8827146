//! The host's queries, asked by handle. This is what frees nodes from the host's types.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

use crate::base::actor::Actor;
use crate::base::resolve::Ability;
use crate::host::{Data, Host};
use crate::rules::faction::Attitude;

/// Callers check that a handle is current.
pub(crate) trait Senses {
    fn position(&self, slot: u32) -> Option<[f32; 3]>;
    fn positions(&self, slots: &[u32], places: &mut [Option<[f32; 3]>]) {
        for (&slot, place) in slots.iter().zip(places) {
            *place = self.position(slot);
        }
    }
    fn radius(&self, actor: Actor) -> f32;
    fn health(&self, actor: Actor) -> f64;
    fn can_reach(&self, npc: Actor, to: [f32; 3]) -> Option<bool>;
    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]>;
    fn is_ready(&self, npc: Actor, ability: &Ability) -> bool;
    fn can_sense(&self, npc: Actor, other: Actor) -> bool;
    fn has_line_of_sight(&self, npc: Actor, other: Actor) -> bool;
    fn can_attack(&self, npc: Actor, other: Actor) -> bool;
    fn attitude(&self, of: Actor, toward: Actor) -> Option<Attitude>;
    fn range(&self, npc: Actor, ability: &Ability) -> Option<f32>;
    /// `room` is an `Option` of the wanted type, for a value that is given and not lent.
    fn data<'a>(&'a self, actor: Actor, wanted: TypeId, room: Option<&'a mut dyn Any>)
    -> Option<&'a dyn Any>;
    fn facing(&self, actor: Actor) -> Option<f32>;
    fn has_tag(&self, actor: Actor, tag: &str) -> bool;
    fn stat(&self, actor: Actor, name: &str) -> Option<f64>;
    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool;
    /// The slot of one of the host's ids.
    fn slot_of(&self, id: &dyn Any) -> Option<u32>;
}

pub(crate) struct HostSenses<'a, H: Host + ?Sized> {
    pub host: &'a H,
    pub ids: &'a [Option<H::Id>],
    pub slots: &'a FxHashMap<H::Id, u32>,
}

impl<H: Host + ?Sized> HostSenses<'_, H> {
    #[inline]
    fn id(&self, actor: Actor) -> Option<H::Id> {
        *self.ids.get(actor.slot())?
    }

    #[inline]
    pub fn position_in(&self, slot: u32) -> Option<[f32; 3]> {
        self.host.position((*self.ids.get(slot as usize)?)?)
    }

    #[inline]
    fn pair(&self, a: Actor, b: Actor) -> Option<(H::Id, H::Id)> {
        self.id(a).zip(self.id(b))
    }
}

impl<H: Host + ?Sized> Senses for HostSenses<'_, H> {
    #[inline]
    fn position(&self, slot: u32) -> Option<[f32; 3]> {
        self.position_in(slot)
    }

    fn radius(&self, actor: Actor) -> f32 {
        self.id(actor).map_or(0.0, |id| self.host.radius(id))
    }

    fn health(&self, actor: Actor) -> f64 {
        self.id(actor).map_or(0.0, |id| self.host.health(id))
    }

    fn can_reach(&self, npc: Actor, to: [f32; 3]) -> Option<bool> {
        self.host.can_reach(self.id(npc)?, to)
    }

    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        self.host.walkable(near)
    }

    fn is_ready(&self, npc: Actor, ability: &Ability) -> bool {
        self.id(npc).is_some_and(|id| self.host.is_ready(id, ability))
    }

    fn can_sense(&self, npc: Actor, other: Actor) -> bool {
        self.pair(npc, other).is_some_and(|(npc, other)| self.host.can_sense(npc, other))
    }

    fn has_line_of_sight(&self, npc: Actor, other: Actor) -> bool {
        self.pair(npc, other).is_some_and(|(npc, other)| self.host.has_line_of_sight(npc, other))
    }

    fn can_attack(&self, npc: Actor, other: Actor) -> bool {
        self.pair(npc, other).is_some_and(|(npc, other)| self.host.can_attack(npc, other))
    }

    fn attitude(&self, of: Actor, toward: Actor) -> Option<Attitude> {
        let attitudes = self.host.attitudes()?;
        self.pair(of, toward).and_then(|(of, toward)| attitudes.attitude(of, toward))
    }

    fn range(&self, npc: Actor, ability: &Ability) -> Option<f32> {
        self.host.range(self.id(npc)?, ability)
    }

    fn data<'a>(
        &'a self,
        actor: Actor,
        wanted: TypeId,
        room: Option<&'a mut dyn Any>,
    ) -> Option<&'a dyn Any> {
        let mut data = Data { wanted, found: None, room };
        self.host.lend(self.id(actor)?, &mut data);
        data.found
    }

    fn facing(&self, actor: Actor) -> Option<f32> {
        self.host.facing(self.id(actor)?)
    }

    fn has_tag(&self, actor: Actor, tag: &str) -> bool {
        self.id(actor).is_some_and(|id| self.host.has_tag(id, tag))
    }

    fn stat(&self, actor: Actor, name: &str) -> Option<f64> {
        self.host.stat(self.id(actor)?, name)
    }

    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.host.is_line_clear(from, to)
    }

    fn slot_of(&self, id: &dyn Any) -> Option<u32> {
        self.slots.get(id.downcast_ref()?).copied()
    }
}

/// Answers while no host is lent. It knows where each NPC was last seen, and objects to nothing.
pub(crate) struct LastKnown<'a>(pub &'a super::Actors);

impl Senses for LastKnown<'_> {
    fn position(&self, slot: u32) -> Option<[f32; 3]> {
        self.0.records.get(slot as usize).map(|record| record.at.into())
    }

    fn radius(&self, _: Actor) -> f32 {
        0.0
    }

    fn health(&self, _: Actor) -> f64 {
        1.0
    }

    fn can_reach(&self, _: Actor, _: [f32; 3]) -> Option<bool> {
        None
    }

    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        Some(near)
    }

    fn is_ready(&self, _: Actor, _: &Ability) -> bool {
        true
    }

    fn can_sense(&self, _: Actor, _: Actor) -> bool {
        true
    }

    fn has_line_of_sight(&self, _: Actor, _: Actor) -> bool {
        true
    }

    fn can_attack(&self, _: Actor, _: Actor) -> bool {
        true
    }

    fn attitude(&self, _: Actor, _: Actor) -> Option<Attitude> {
        None
    }

    fn range(&self, _: Actor, _: &Ability) -> Option<f32> {
        None
    }

    fn data<'a>(&'a self, _: Actor, _: TypeId, _: Option<&'a mut dyn Any>) -> Option<&'a dyn Any> {
        None
    }

    fn facing(&self, _: Actor) -> Option<f32> {
        None
    }

    fn has_tag(&self, _: Actor, _: &str) -> bool {
        false
    }

    fn stat(&self, _: Actor, _: &str) -> Option<f64> {
        None
    }

    fn is_line_clear(&self, _: [f32; 3], _: [f32; 3]) -> bool {
        true
    }

    fn slot_of(&self, _: &dyn Any) -> Option<u32> {
        None
    }
}

//! The map between the host's ids and the director's slots.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::actor::put;
use crate::base::time::Time;
use crate::host::Host;
use crate::npc::HostSenses;

/// Seconds before a freed slot is used again, so that an NPC which thinks later can still say whom it lost.
const REST_SECONDS: f64 = 5.0;

pub(super) struct Ids<Id> {
    /// A resting slot keeps its last id.
    pub by_slot: Vec<Option<Id>>,
    pub slots: FxHashMap<Id, u32>,
    /// Each free slot with the end of its rest, earliest first.
    pub resting: VecDeque<(Time, u32)>,
}

impl<Id> Default for Ids<Id> {
    fn default() -> Self {
        Ids { by_slot: Vec::new(), slots: FxHashMap::default(), resting: VecDeque::new() }
    }
}

impl<Id: Copy + Eq + Hash> Ids<Id> {
    pub fn slot_of(&self, id: Id) -> Option<u32> {
        self.slots.get(&id).copied()
    }

    pub fn senses<'a, H: Host<Id = Id> + ?Sized>(&'a self, host: &'a H) -> HostSenses<'a, H> {
        HostSenses { host, ids: &self.by_slot, slots: &self.slots }
    }

    /// The slot that the next claim will get: one that has rested, or else a new one.
    pub fn next_slot(&self, now: Time) -> u32 {
        match self.resting.front() {
            Some(&(until, slot)) if until <= now => slot,
            _ => self.by_slot.len() as u32,
        }
    }

    pub fn claim(&mut self, id: Id, now: Time) {
        let slot = self.next_slot(now);
        if (slot as usize) < self.by_slot.len() {
            self.resting.pop_front();
        }
        put(&mut self.by_slot, slot, Some(id));
        self.slots.insert(id, slot);
    }

    /// Gives the next new slot its id from a save. Returns false if another actor has that id.
    pub fn restore(&mut self, id: Option<Id>, in_use: bool) -> bool {
        let slot = self.by_slot.len() as u32;
        self.by_slot.push(id);
        match id {
            Some(id) if in_use => self.slots.insert(id, slot).is_none(),
            _ => true,
        }
    }

    pub fn release(&mut self, slot: u32, now: Time) {
        if let Some(id) = self.by_slot[slot as usize] {
            self.slots.remove(&id);
        }
        self.resting.push_back((now.after(REST_SECONDS), slot));
    }
}

//! The map between the host's ids and the director's slots.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::time::Time;

/// Seconds that a slot rests, so that an NPC which thinks later can still say whom it lost.
const REST: f64 = 5.0;

pub(super) struct Slots<Id> {
    /// By slot. A resting slot keeps its last id.
    pub ids: Vec<Option<Id>>,
    by_id: FxHashMap<Id, u32>,
    /// Each vacant slot with the end of its rest, earliest first.
    pub resting: VecDeque<(Time, u32)>,
}

impl<Id> Default for Slots<Id> {
    fn default() -> Self {
        Slots { ids: Vec::new(), by_id: FxHashMap::default(), resting: VecDeque::new() }
    }
}

impl<Id: Copy + Eq + Hash> Slots<Id> {
    pub fn of(&self, id: Id) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    /// The slot that the next claim will get: one that has rested, or else a new one.
    pub fn next(&self, now: Time) -> u32 {
        self.resting
            .front()
            .filter(|&&(until, _)| until <= now)
            .map_or(self.ids.len() as u32, |&(_, slot)| slot)
    }

    pub fn claim(&mut self, id: Id, now: Time) -> u32 {
        let slot = self.next(now);
        if (slot as usize) < self.ids.len() {
            self.resting.pop_front();
        }
        put(&mut self.ids, slot, Some(id));
        self.by_id.insert(id, slot);
        slot
    }

    /// Gives the next new slot its id from a save. Returns false if another actor has that id.
    pub fn restore(&mut self, id: Option<Id>, in_use: bool) -> bool {
        self.ids.push(id);
        id.filter(|_| in_use).is_none_or(|id| self.by_id.insert(id, self.ids.len() as u32 - 1).is_none())
    }

    pub fn release(&mut self, slot: u32, now: Time) {
        self.ids[slot as usize].and_then(|id| self.by_id.remove(&id));
        self.resting.push_back((now.after(REST), slot));
    }
}

/// Replaces an element, or adds the next. It grows by an eighth, for doubling would be the largest
/// cost of an NPC.
pub(super) fn put<T>(list: &mut Vec<T>, slot: u32, value: T) {
    if let Some(place) = list.get_mut(slot as usize) {
        *place = value;
        return;
    }
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / 8 + 16);
    }
    list.push(value);
}

//! Who thinks when. Its cost follows the NPCs that are due, and not all NPCs.
//!
//! NPCs with the same interval and phase form a cohort, whose scheduled thinks (its beats) lie on a
//! fixed grid of game time.
//! So an NPC keeps no deadline, a late tick shifts nothing, and a huge one is one think.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::base::{Time, bits};

const PHASES: u32 = 64;
/// From this slot on, neighbours share a phase, so that a tick walks memory in runs.
const FIRST_IN_RUNS: u32 = 4096;

struct Cohort {
    interval: i64,
    offset: i64,
    /// The words of `due` that its members are in, each with their bits.
    members: FxHashMap<u32, u64>,
}

impl Cohort {
    fn beat_at(&self, now: Time) -> i64 {
        now.0 - (now.0 - self.offset).rem_euclid(self.interval)
    }
}

pub(super) struct Schedule {
    /// The time of the last round of thinks.
    pub thought_at: Time,
    /// `PHASES` of them for each interval in use.
    cohorts: Vec<Cohort>,
    /// Each cohort's latest beat.
    pub beats: Vec<i64>,
    /// A bit for each slot that is to think, and in `busy` a bit for each word of those that has any.
    due: Vec<u64>,
    busy: Vec<u64>,
}

impl Default for Schedule {
    fn default() -> Self {
        Schedule { thought_at: Time(-1), cohorts: vec![], beats: vec![], due: vec![], busy: vec![] }
    }
}

impl Schedule {
    /// Whether no slot has ever asked for a cohort.
    pub fn is_empty(&self) -> bool {
        self.cohorts.is_empty()
    }

    /// Makes room for a slot, new or reused.
    pub fn reserve(&mut self, slot: u32) {
        self.due.resize(self.due.len().max(slot as usize / 64 + 1), 0);
        self.busy.resize(self.due.len().div_ceil(64), 0);
    }

    /// The cohort of this slot at this interval, in nanoseconds.
    pub fn cohort(&mut self, slot: u32, interval: i64) -> u32 {
        let interval = interval.max(1);
        let known =
            (0..self.cohorts.len()).step_by(PHASES as usize).find(|&i| self.cohorts[i].interval == interval);
        let first = known.unwrap_or_else(|| {
            for phase in 0..i64::from(PHASES) {
                let cohort = Cohort {
                    interval,
                    offset: interval * phase / i64::from(PHASES),
                    members: FxHashMap::default(),
                };
                self.beats.push(cohort.beat_at(self.thought_at));
                self.cohorts.push(cohort);
            }
            self.cohorts.len() - PHASES as usize
        });
        // Runs lengthen with the zone, and stay too short to load one tick more than the next.
        let turn = if slot < FIRST_IN_RUNS { slot } else { slot >> (slot.ilog2() - 7).max(6) };
        // Reversing the bits spreads any number of NPCs evenly over the interval.
        first as u32 + (turn.reverse_bits() >> (32 - PHASES.ilog2()))
    }

    pub fn join(&mut self, slot: u32, cohort: u32) {
        *self.cohorts[cohort as usize].members.entry(slot / 64).or_default() |= 1 << (slot % 64);
    }

    /// Does nothing if it is no member.
    pub fn leave(&mut self, slot: u32, cohort: u32) {
        let Some(Cohort { members, .. }) = self.cohorts.get_mut(cohort as usize) else { return };
        let Entry::Occupied(mut word) = members.entry(slot / 64) else { return };
        *word.get_mut() &= !(1 << (slot % 64));
        if *word.get() == 0 {
            word.remove();
            // Iterating over a map takes time for its capacity, and sleepers must cost nothing.
            if members.capacity() > 4 * members.len() + 16 {
                members.shrink_to_fit();
            }
        }
    }

    #[inline]
    pub fn mark(&mut self, slot: u32) {
        mark(&mut self.due, &mut self.busy, slot / 64, 1 << (slot % 64));
    }

    pub fn unmark(&mut self, slot: u32) {
        self.due[slot as usize / 64] &= !(1 << (slot % 64));
    }

    pub fn is_marked(&self, slot: u32) -> bool {
        self.due[slot as usize / 64] & 1 << (slot % 64) != 0
    }

    /// A bit for each of the 64 slots in this word that is marked.
    pub fn marked_among(&self, word: usize) -> u64 {
        self.due.get(word).copied().unwrap_or(0)
    }

    /// Marks the members of each cohort whose beat has come.
    pub fn advance(&mut self, now: Time) {
        self.thought_at = now;
        for (cohort, beat) in self.cohorts.iter().zip(&mut self.beats) {
            if now.0 - *beat >= cohort.interval {
                *beat = cohort.beat_at(now);
                for (&word, &bits) in &cohort.members {
                    mark(&mut self.due, &mut self.busy, word, bits);
                }
            }
        }
    }

    /// Lists the marked slots in order, and clears them.
    pub fn take_marked(&mut self, slots: &mut Vec<u32>) {
        slots.clear();
        for (group, busy) in (0..).zip(&mut self.busy) {
            for word in bits(std::mem::take(busy)).map(|bit| group * 64 + bit) {
                slots.extend(bits(std::mem::take(&mut self.due[word as usize])).map(|bit| word * 64 + bit));
            }
        }
    }
}

#[inline]
fn mark(due: &mut [u64], busy: &mut [u64], word: u32, bits: u64) {
    due[word as usize] |= bits;
    busy[word as usize / 64] |= 1 << (word % 64);
}

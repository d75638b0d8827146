//! What a fight does to a table, besides adding threat.

use super::entry::LastHit;
use super::{SharedRules, Standing, ThreatTable};
use crate::base::Time;

impl<Id: Copy + Eq> ThreatTable<Id> {
    /// Takes a source off the table because it is dead or gone.
    pub(crate) fn forget(&mut self, source: Id) {
        self.forgotten = self.forgotten.saturating_add(self.remove(source).into());
    }

    /// Takes on a friend's enemy, with no threat of its own.
    pub(crate) fn hear_of(&mut self, source: Id, fought: bool, now: Time) -> Option<()> {
        let place = self.admit(source, fought, None, now)?;
        let entry = &mut self.entries[place];
        entry.last_threat = entry.last_threat.max(now);
        entry.has_fought |= fought;
        Some(())
    }

    /// Sets every value to zero, and keeps everyone in the fight.
    pub(crate) fn wipe(&mut self, now: Time) {
        for entry in self.entries.iter_mut() {
            entry.change(self.rules.fade(), now, |_| 0.0);
        }
    }

    /// Goes on under other rules, from the values as they stand.
    pub(crate) fn set_rules(&mut self, rules: &SharedRules, now: Time) {
        if rules.decay != self.rules.decay {
            for entry in self.entries.iter_mut() {
                entry.change(self.rules.fade(), now, |value| value);
            }
        }
        self.rules = rules.clone();
    }

    pub(crate) fn set_standing(&mut self, source: Id, standing: Standing) {
        if let Some(entry) = self.entry_mut(source) {
            entry.standing = standing;
        }
    }

    /// Notes that the threat just added for this source came from a hit.
    pub(crate) fn note_hit_from(&mut self, source: Id) {
        if let Some(entry) = self.entry_mut(source) {
            entry.last_hit = LastHit::Unknown;
        }
    }

    /// Keeps one whom the NPC has hurt from being forgotten by time.
    pub(crate) fn note_hit_on(&mut self, victim: Id, now: Time) {
        if let Some(entry) = self.entry_mut(victim) {
            entry.last_threat = entry.last_threat.max(now);
            entry.second_hand = false;
        }
    }

    /// Starts the time to forget every source afresh.
    pub(crate) fn restart_clocks(&mut self, now: Time) {
        for entry in self.entries.iter_mut() {
            entry.last_threat = entry.last_threat.max(now);
        }
    }

    /// Whether a source's own deeds keep it on the table.
    pub(crate) fn vouches_for(&self, source: Id, now: Time, distance: impl FnOnce() -> Option<f32>) -> bool {
        self.entry(source).is_some_and(|entry| {
            !entry.second_hand
                && distance().is_some_and(|distance| {
                    self.is_forced(source, now) || !entry.has_lapsed(&self.rules, distance, now)
                })
        })
    }

    pub(crate) fn set_distance(&mut self, source: Id, distance: f32) {
        if let Some(entry) = self.entry_mut(source) {
            entry.distance = distance;
        }
    }

    /// Says whether a source is to be dropped if it turns out to be a friend.
    pub(crate) fn set_doubtful(&mut self, source: Id, is_doubtful: bool) {
        if let Some(entry) = self.entry_mut(source) {
            entry.is_doubtful = is_doubtful;
        }
    }

    /// For an NPC that cannot move: if anyone is within `range`, the rest count as out of reach until the next update.
    pub(crate) fn prefer_within(&mut self, range: f32) {
        if self.entries.iter().any(|entry| entry.distance <= range && entry.standing > Standing::Unreachable)
        {
            for entry in self.entries.iter_mut().filter(|entry| entry.distance > range) {
                entry.standing = entry.standing.min(Standing::Unreachable);
            }
        }
    }
}

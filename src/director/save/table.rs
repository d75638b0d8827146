//! A threat table and a retreat, to and from a save.

use super::format::{SavedEntry, SavedTable};
use crate::base::{Actor, Time};
use crate::rules::{Choice, SharedRules, ThreatRules, ThreatTable};

impl SavedTable {
    pub fn of(table: &ThreatTable<Actor>) -> SavedTable {
        let Choice { target, chosen_at, forced, held_back, switches, suppressed, flips } = table.choice;
        SavedTable {
            decay: table.rules.decay,
            entries: table.entries.iter().map(SavedEntry::of).collect(),
            taunts: table.taunts.clone(),
            fixation: table.fixation,
            forgotten: table.forgotten,
            evicted: table.evicted,
            target,
            chosen_at,
            forced,
            held_back,
            switches,
            suppressed,
            flips,
        }
    }

    pub fn restore(self, rules: &SharedRules, now: Time) -> ThreatTable<Actor> {
        let SavedTable { target, chosen_at, forced, held_back, switches, suppressed, flips, .. } = self;
        let mut table = ThreatTable::new(ThreatRules { decay: self.decay, ..**rules });
        table.entries = self.entries.into_iter().map(SavedEntry::restore).collect();
        table.entries.index_by(Actor::number);
        table.taunts = self.taunts;
        table.fixation = self.fixation;
        table.choice = Choice { target, chosen_at, forced, held_back, switches, suppressed, flips };
        table.forgotten = self.forgotten;
        table.evicted = self.evicted;
        table.set_rules(rules, now);
        table
    }
}

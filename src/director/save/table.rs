//! A threat table and a retreat, to and from a save.

use super::format::{SavedEntry, SavedRetreat, SavedTable};
use crate::base::{Actor, Time};
use crate::rules::{Choice, Retreat, SharedRules, StoredEntry, ThreatRules, ThreatTable};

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

impl SavedEntry {
    fn of(entry: &StoredEntry<Actor>) -> SavedEntry {
        SavedEntry {
            source: entry.source,
            value: entry.stored,
            stored_at: entry.stored_at,
            last_threat: entry.last_threat,
            quiet_since: entry.quiet_since,
            distance: entry.distance,
            has_fought: entry.has_fought,
            second_hand: entry.second_hand,
            standing: entry.standing,
            last_hit: entry.last_hit,
            is_doubtful: entry.is_doubtful,
        }
    }

    fn restore(self) -> StoredEntry<Actor> {
        StoredEntry {
            source: self.source,
            stored: self.value,
            stored_at: self.stored_at,
            last_threat: self.last_threat,
            quiet_since: self.quiet_since,
            distance: self.distance,
            has_fought: self.has_fought,
            second_hand: self.second_hand,
            standing: self.standing,
            last_hit: self.last_hit,
            is_doubtful: self.is_doubtful,
        }
    }
}

impl SavedRetreat {
    pub fn of(
        Retreat { reason, calm_since, chosen, thinks, nearest, nearest_at, moved_to, moved_at }: Retreat,
    ) -> SavedRetreat {
        SavedRetreat { reason, calm_since, chosen, thinks, nearest, nearest_at, moved_to, moved_at }
    }

    pub fn restore(self) -> Retreat {
        let SavedRetreat { reason, calm_since, chosen, thinks, nearest, nearest_at, moved_to, moved_at } =
            self;
        Retreat { reason, calm_since, chosen, thinks, nearest, nearest_at, moved_to, moved_at }
    }
}

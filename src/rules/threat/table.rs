//! The table: what goes on it, and how it is read.

use serde::{Deserialize, Serialize};

use super::choice::Choice;
use super::entries::Entries;
use super::entry::{MAX_THREAT, StoredEntry};
use super::{SharedRules, TAUNT_SECONDS, TauntPolicy, ThreatEntry, ThreatReason, ThreatRules};
use crate::base::Time;

/// One NPC's record of who has angered it, and how much.
///
/// Every call takes the time, and values are exact at that time. A NaN or infinite number is
/// ignored. The target changes only in [`ThreatTable::update`].
///
/// ```
/// use aggro::{Presence, ThreatReason, ThreatRules, ThreatTable, Time};
///
/// let mut table = ThreatTable::new(ThreatRules::default());
/// table.add("tank", 100.0, ThreatReason::Damage, Time::ZERO);
/// table.add("healer", 120.0, ThreatReason::Healing, Time::ZERO);
/// table.update(Time::ZERO, |_| Some(Presence::at(300.0)));
/// assert_eq!(table.target(), Some("tank"));
/// assert_eq!(table.value_of("healer", Time::ZERO), 60.0);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThreatTable<Id> {
    pub(crate) rules: SharedRules,
    /// Oldest first, which is how ties are broken.
    pub(crate) entries: Entries<Id>,
    /// Each taunter with the end of its taunt, latest taunt last.
    pub(crate) taunts: Vec<(Id, Time)>,
    pub(crate) fixation: Option<(Id, Time)>,
    pub(crate) choice: Choice<Id>,
    pub(crate) forgotten: u64,
    #[serde(default)]
    pub(crate) evicted: u64,
}

/// A summary of a [`ThreatTable`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThreatStats<Id> {
    /// How many sources it holds.
    pub entries: usize,
    /// The first of [`ThreatTable::entries`].
    pub top: Option<ThreatEntry<Id>>,
    /// The second.
    pub runner_up: Option<ThreatEntry<Id>>,
    /// How often the target has gone from one source to another.
    pub switches: u64,
    /// How often a source has passed the target and been held back by the margin or the gap.
    pub switches_suppressed: u64,
    /// How many entries have been forgotten, for time, distance, decay or death.
    pub forgotten: u64,
    /// How many entries a full table has dropped to make room.
    pub evicted: u64,
}

impl<Id: Copy + Eq> ThreatTable<Id> {
    /// An empty table.
    pub fn new(rules: ThreatRules) -> Self {
        Self::sharing(rules.into())
    }

    pub(crate) fn sharing(rules: SharedRules) -> Self {
        let choice = Choice::default();
        ThreatTable {
            rules,
            entries: Entries::from_iter([]),
            taunts: Vec::new(),
            fixation: None,
            choice,
            forgotten: 0,
            evicted: 0,
        }
    }

    /// The rules that it goes by.
    pub fn rules(&self) -> &ThreatRules {
        &self.rules
    }

    /// Adds threat, and returns what was added. A negative amount takes threat off an existing entry.
    #[inline(always)]
    pub fn add(&mut self, source: Id, amount: f64, reason: ThreatReason, now: Time) -> f64 {
        self.try_add(source, amount, reason, now).unwrap_or(0.0)
    }

    /// As [`ThreatTable::add`], but `None` unless the source ends up on the table.
    #[inline(always)]
    pub(crate) fn try_add(
        &mut self,
        source: Id,
        amount: f64,
        reason: ThreatReason,
        now: Time,
    ) -> Option<f64> {
        let amount = match reason {
            _ if !amount.is_finite() => return self.contains(source).then_some(0.0),
            ThreatReason::Taunt => return Some(self.taunt(source, TAUNT_SECONDS, now)),
            ThreatReason::Healing => amount * self.rules.healing_factor,
            _ => amount,
        };
        if amount < 0.0 {
            let place = self.entries.position(source)?;
            return Some(self.entries[place].change(self.rules.fade(), now, |value| value + amount));
        }
        let fought = reason != ThreatReason::Proximity;
        let place = self.admit(source, fought, None, now)?;
        let entry = &mut self.entries[place];
        let cap = if fought { MAX_THREAT } else { self.rules.proximity_cap };
        let mut added = 0.0;
        entry.change(self.rules.fade(), now, |value| {
            added = amount.min(cap - value).max(0.0);
            value + added
        });
        entry.touch(fought, now);
        Some(added)
    }

    /// Sets a source's threat, giving it an entry if it has none.
    pub fn set(&mut self, source: Id, value: f64, now: Time) {
        if value.is_finite()
            && let Some(place) = self.admit(source, true, None, now)
        {
            let entry = &mut self.entries[place];
            entry.change(self.rules.fade(), now, |_| value);
            entry.touch(true, now);
        }
    }

    /// Multiplies a source's threat. A negative factor counts as zero.
    pub fn multiply(&mut self, source: Id, factor: f64, now: Time) {
        if let Some(place) = self.entries.position(source).filter(|_| factor.is_finite()) {
            self.entries[place].change(self.rules.fade(), now, |value| value * factor);
        }
    }

    /// Moves a fraction, from 0 to 1, of one source's threat to another. Returns what was moved.
    pub fn transfer(&mut self, from: Id, to: Id, fraction: f64, now: Time) -> f64 {
        if from == to || !(fraction > 0.0 && fraction.is_finite()) || !self.contains(from) {
            return 0.0;
        }
        let share = self.value_of(from, now) * fraction.min(1.0);
        if self.admit(to, true, Some(from), now).is_none() {
            return 0.0;
        }
        let moved = self.add(to, share, ThreatReason::Script, now);
        self.add(from, -moved, ThreatReason::Script, now);
        moved
    }

    /// Takes a source off the table, with its taunt. Returns whether it was there.
    pub fn remove(&mut self, source: Id) -> bool {
        self.taunts.retain(|&(taunter, _)| taunter != source);
        self.fixation.take_if(|(fixated, _)| *fixated == source);
        self.entries.remove(source)
    }

    /// Empties the table.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.taunts.clear();
        self.fixation = None;
    }

    /// Makes a source the target for a time, and returns the threat that the [`TauntPolicy`] added.
    ///
    /// The latest live taunt wins. When it ends, an earlier one that is still live resumes.
    pub fn taunt(&mut self, source: Id, seconds: f64, now: Time) -> f64 {
        let fade = self.rules.fade();
        let others = self.entries.iter().filter(|entry| entry.source != source);
        let top = others.map(|entry| entry.value(fade, now)).fold(0.0, f64::max);
        let floor = match self.rules.taunt {
            TauntPolicy::ForceOnly => 0.0,
            TauntPolicy::MatchTop => top,
            TauntPolicy::TopTimes(times) => top * times,
        };
        let Some(added) = self.force_in(source, floor, seconds, now) else { return 0.0 };
        let end = now.after(seconds);
        // The source's own earlier taunt is kept only if it could resume.
        self.taunts.retain(|&(taunter, until)| until > if taunter == source { end } else { now });
        self.taunts.push((source, end));
        // A fixation with no end gives way, or no taunt would ever work again.
        self.fixation.take_if(|(_, until)| until.is_never());
        added
    }

    /// Ends every taunt.
    pub fn clear_taunts(&mut self) {
        self.taunts.clear();
    }

    /// Makes a source the target for a time, above any taunt, and adds no threat. Zero seconds ends it.
    pub fn fixate(&mut self, source: Id, seconds: f64, now: Time) {
        if seconds == 0.0 {
            self.fixation.take_if(|(fixated, _)| *fixated == source);
        } else if self.force_in(source, 0.0, seconds, now).is_some() {
            self.fixation = Some((source, now.after(seconds)));
        }
    }

    #[inline]
    pub(crate) fn fixated(&self, now: Time) -> Option<Id> {
        self.fixation.filter(|&(_, until)| until > now).map(|(source, _)| source)
    }

    /// The target chosen by the last [`ThreatTable::update`], if it is still on the table.
    pub fn target(&self) -> Option<Id> {
        self.choice.target.filter(|&target| self.contains(target))
    }

    /// The first of [`ThreatTable::entries`], which the margin or a taunt may keep from being the target.
    pub fn highest(&self, now: Time) -> Option<Id> {
        if let [only] = &self.entries[..] {
            return Some(only.source);
        }
        let rank = |entry: &ThreatEntry<Id>| (entry.has_fought, entry.value);
        let best = self.iter(now).reduce(|best, next| if rank(&next) > rank(&best) { next } else { best });
        best.map(|entry| entry.source)
    }

    /// A source's threat, or zero if it has no entry.
    pub fn value_of(&self, source: Id, now: Time) -> f64 {
        self.entry(source).map_or(0.0, |entry| entry.value(self.rules.fade(), now))
    }

    /// Every entry, highest first, with ties to the older. Those that have not fought come last.
    pub fn entries(&self, now: Time) -> Vec<ThreatEntry<Id>> {
        let mut entries: Vec<_> = self.iter(now).collect();
        entries.sort_by(|a, b| b.has_fought.cmp(&a.has_fought).then(b.value.total_cmp(&a.value)));
        entries
    }

    /// Every entry, oldest first, with no allocation.
    pub fn iter(&self, now: Time) -> impl Iterator<Item = ThreatEntry<Id>> + Clone {
        self.entries.iter().map(move |entry| entry.read(self.rules.fade(), now))
    }

    /// Whether the source has an entry.
    pub fn contains(&self, source: Id) -> bool {
        self.entries.position(source).is_some()
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether a taunt is live.
    pub fn is_taunted(&self, now: Time) -> bool {
        self.taunts.iter().any(|&(_, until)| until > now)
    }

    /// A summary, for tuning and debugging.
    pub fn stats(&self, now: Time) -> ThreatStats<Id> {
        let entries = self.entries(now);
        ThreatStats {
            entries: entries.len(),
            top: entries.first().copied(),
            runner_up: entries.get(1).copied(),
            switches: self.choice.switches,
            switches_suppressed: self.choice.suppressed,
            forgotten: self.forgotten,
            evicted: self.evicted,
        }
    }

    pub(crate) fn entry_of(&self, source: Id, now: Time) -> Option<ThreatEntry<Id>> {
        self.entry(source).map(|entry| entry.read(self.rules.fade(), now))
    }

    pub(crate) fn sources(&self) -> impl ExactSizeIterator<Item = Id> + Clone {
        self.entries.iter().map(|entry| entry.source)
    }

    pub(super) fn is_forced(&self, source: Id, now: Time) -> bool {
        self.taunts.iter().chain(&self.fixation).any(|&(forced, until)| forced == source && until > now)
    }

    #[inline(always)]
    pub(super) fn entry(&self, source: Id) -> Option<&StoredEntry<Id>> {
        self.entries.get(self.entries.position(source)?)
    }

    pub(super) fn entry_mut(&mut self, source: Id) -> Option<&mut StoredEntry<Id>> {
        let place = self.entries.position(source)?;
        self.entries.get_mut(place)
    }

    /// The source's entry, made if need be. A full table makes room, but not for one who only stands near.
    #[inline(always)]
    pub(super) fn admit(&mut self, source: Id, fought: bool, spare: Option<Id>, now: Time) -> Option<usize> {
        self.entries.position(source).or_else(|| self.make_entry(source, fought, spare, now))
    }

    #[inline(never)]
    fn make_entry(&mut self, source: Id, fought: bool, spare: Option<Id>, now: Time) -> Option<usize> {
        if self.rules.max_entries > 0 && self.entries.len() >= self.rules.max_entries as usize {
            let protected =
                |id| Some(id) == spare || Some(id) == self.choice.target || self.is_forced(id, now);
            let evictable = self.iter(now).filter(|entry| fought && !protected(entry.source));
            let rank = |entry: &ThreatEntry<Id>| (entry.has_fought, entry.value);
            let lowest = evictable.reduce(|low, next| if rank(&next) <= rank(&low) { next } else { low })?;
            self.remove(lowest.source);
            self.evicted = self.evicted.saturating_add(1);
        }
        self.entries.push(StoredEntry::new(source, now));
        Some(self.entries.len() - 1)
    }

    /// Gives a taunter an entry of at least `floor`, past the table's size if no one can be evicted.
    fn force_in(&mut self, source: Id, floor: f64, seconds: f64, now: Time) -> Option<f64> {
        if !(seconds >= 0.0 && seconds.is_finite()) {
            return None;
        }
        if self.admit(source, true, None, now).is_none() {
            self.entries.push(StoredEntry::new(source, now));
        }
        let place = self.entries.position(source)?;
        let entry = &mut self.entries[place];
        let added = entry.change(self.rules.fade(), now, |value| value.max(floor));
        entry.touch(true, now);
        Some(added)
    }
}

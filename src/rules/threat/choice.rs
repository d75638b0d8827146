//! Forgetting, and the choice of target.

use serde::{Deserialize, Serialize};

use super::entry::{LastHit, StoredEntry};
use super::{TauntPolicy, ThreatTable};
use crate::base::Time;

/// Allows for rounding: 100 times 1.15 comes out just under 115, and 115 must not count as above it.
const ROUNDING: f64 = 1e-12;

/// Whether a source can be chosen. A better standing is the greater, and beats any amount of threat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Standing {
    /// Never chosen, though its threat is kept.
    Hidden,
    /// There is no path to it. Chosen after every other foe.
    Unreachable,
    /// Immune or feared. Chosen only if no one in normal standing can be.
    Suppressed,
    /// Chosen by its threat.
    #[default]
    Normal,
    /// The NPC is friendly to it. Chosen only if no one else can be.
    Friendly,
}

impl Ord for Standing {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let rank = |standing: &Standing| match standing {
            Standing::Hidden => 0,
            Standing::Friendly => 1,
            Standing::Unreachable => 2,
            Standing::Suppressed => 3,
            Standing::Normal => 4,
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Standing {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// What [`ThreatTable::update`] needs to know of a source that is alive.
#[derive(Clone, Copy, Debug)]
pub struct Presence {
    distance: f32,
    standing: Standing,
    kept: bool,
}

impl Presence {
    /// A source in normal standing, this far from the NPC.
    pub fn at(distance: f32) -> Presence {
        Presence { distance, standing: Standing::Normal, kept: false }
    }

    /// The same source in another standing.
    #[must_use]
    pub fn standing(self, standing: Standing) -> Presence {
        Presence { standing, ..self }
    }

    /// Keeps the source from being forgotten, as when a packmate is still fighting it.
    #[must_use]
    pub fn kept(self, kept: bool) -> Presence {
        Presence { kept, ..self }
    }
}

/// Why a target changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SwitchReason {
    /// There was no target.
    Acquired,
    /// A challenger passed the old target.
    Overtaken,
    /// The new target taunted.
    Taunt,
    /// The NPC was fixated on the new target.
    Fixate,
    /// A taunt or fixation ran out.
    TauntEnded,
    /// The old target died, left or was forgotten.
    Lost,
    /// The old target is hidden, suppressed or out of reach.
    Unavailable,
    /// The NPC leashed, reset or died.
    Disengaged,
    /// The NPC's sight picked it.
    Sight,
}

/// A change of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetChange<Id> {
    /// The target before.
    pub old: Option<Id>,
    /// The target now.
    pub new: Option<Id>,
    /// Why.
    pub reason: SwitchReason,
}

/// Why a source is the target or is not, for explanations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Fixated {
        until: Time,
    },
    Taunting {
        until: Time,
    },
    Target,
    /// Someone else has taunted or is fixated on.
    Overruled,
    WorseStanding,
    HasNotFought,
    NeedsMoreThan(f64),
    WaitsUntil(Time),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Choice<Id> {
    pub target: Option<Id>,
    pub chosen_at: Time,
    /// Set while a taunt or fixation holds the target. If true, a challenger needs no margin when that ends.
    pub forced: Option<bool>,
    /// The leader in threat who was last refused the target, so that each refusal is counted once.
    pub held_back: Option<Id>,
    pub switches: u64,
    pub suppressed: u64,
    /// How many times running the target has been overtaken soon after it was chosen.
    #[serde(default)]
    pub flips: u8,
}

/// After this many flips, each within `FLIP_SECONDS` of the last, a target is kept for `SETTLING_SECONDS`.
const MOST_FLIPS: u8 = 5;
const FLIP_SECONDS: f64 = 4.0;
const SETTLING_SECONDS: f64 = 3.0;

impl<Id> Default for Choice<Id> {
    fn default() -> Self {
        Choice {
            target: None,
            chosen_at: Time::ZERO,
            forced: None,
            held_back: None,
            switches: 0,
            suppressed: 0,
            flips: 0,
        }
    }
}

/// Whether a challenger takes the target: by a taunt, or by being strictly above `current` times
/// `margin` once `min_gap` seconds have passed since the last switch.
///
/// ```
/// use aggro::should_switch_target;
///
/// assert!(!should_switch_target(1100.0, 1000.0, 1.1, false, 9.0, 0.5));
/// assert!(should_switch_target(1101.0, 1000.0, 1.1, false, 9.0, 0.5));
/// ```
pub fn should_switch_target(
    challenger: f64,
    current: f64,
    margin: f64,
    challenger_taunts: bool,
    since_switch: f64,
    min_gap: f64,
) -> bool {
    challenger_taunts || (since_switch >= min_gap && is_above(challenger, current * margin))
}

fn is_above(value: f64, bar: f64) -> bool {
    value > bar * (1.0 + ROUNDING)
}

impl<Id: Copy + Eq> ThreatTable<Id> {
    /// Forgets whom the rules forget, and chooses the target afresh.
    ///
    /// `look` is asked about each source, and answers `None` for one that is dead or gone.
    pub fn update(
        &mut self,
        now: Time,
        look: impl FnMut(Id) -> Option<Presence>,
    ) -> Option<TargetChange<Id>> {
        self.forget_lapsed(now, look);
        self.choose(now)
    }

    #[inline(always)]
    pub(crate) fn forget_lapsed(&mut self, now: Time, mut look: impl FnMut(Id) -> Option<Presence>) {
        let mut index = 0;
        while let Some(entry) = self.entries.get(index) {
            let source = entry.source;
            let stays = look(source).filter(|seen| {
                !(entry.is_doubtful && seen.standing == Standing::Friendly)
                    && (seen.kept
                        || !entry.has_lapsed(&self.rules, seen.distance, now)
                        || self.is_forced(source, now))
            });
            if let Some(seen) = stays {
                let entry = &mut self.entries[index];
                entry.standing = seen.standing;
                entry.is_doubtful &= seen.standing == Standing::Hidden;
                if entry.last_hit == LastHit::Unknown {
                    entry.last_hit =
                        if seen.distance > self.rules.forget_beyond { LastHit::Far } else { LastHit::Near };
                }
                if !seen.distance.is_nan() {
                    entry.distance = seen.distance;
                }
                index += 1;
            } else {
                self.forget(source);
            }
        }
    }

    /// A quick test that is true only if this source is the target and choosing again would change nothing.
    #[inline(always)]
    pub(crate) fn is_uncontested(&self, source: Id, now: Time) -> bool {
        let Choice { target, forced: None, held_back: None, .. } = self.choice else { return false };
        if target != Some(source) || !self.taunts.is_empty() || self.fixation.is_some() {
            return false;
        }
        let Some(current) = self.entry(source).filter(|entry| entry.standing == Standing::Normal) else {
            return false;
        };
        let fade = self.rules.fade();
        for other in self.entries.iter().filter(|other| other.source != source) {
            let is_ahead = if other.has_fought == current.has_fought {
                other.value(fade, now) > current.value(fade, now)
            } else {
                other.has_fought
            };
            if is_ahead {
                return false;
            }
        }
        true
    }

    pub(crate) fn choose(&mut self, now: Time) -> Option<TargetChange<Id>> {
        let old = self.choice.target;
        let best = self.best_standing();
        let forced = self.forced(best, now);
        let (new, reason) = match forced {
            Some((id, why, _)) => (Some(id), why),
            None => self.by_threat(best, now),
        };
        let adds_nothing = |why| why == SwitchReason::Fixate || self.rules.taunt == TauntPolicy::ForceOnly;
        self.choice.forced = forced.map(|(_, why, _)| adds_nothing(why));
        if new == old {
            return None;
        }
        if old.is_some() && new.is_some() {
            self.choice.switches = self.choice.switches.saturating_add(1);
        }
        if now.since(self.choice.chosen_at) > FLIP_SECONDS || new.is_none() {
            self.choice.flips = 0;
        } else if reason == SwitchReason::Overtaken {
            self.choice.flips = self.choice.flips.saturating_add(1);
        }
        self.choice.target = new;
        self.choice.chosen_at = now;
        self.choice.held_back = None;
        Some(TargetChange { old, new, reason })
    }

    pub(crate) fn verdict(&self, source: Id, now: Time) -> Option<Verdict> {
        let entry = self.entry(source)?;
        let best = self.best_standing();
        let current = self.entry(self.choice.target.unwrap_or(source))?;
        let bar = current.value(self.rules.fade(), now) * self.rules.margin_at(entry.distance);
        Some(match self.forced(best, now) {
            _ if Some(entry.standing) != best => Verdict::WorseStanding,
            Some((id, SwitchReason::Fixate, until)) if id == source => Verdict::Fixated { until },
            Some((id, _, until)) if id == source => Verdict::Taunting { until },
            Some(_) => Verdict::Overruled,
            None if source == current.source => Verdict::Target,
            None if current.has_fought && !entry.has_fought => Verdict::HasNotFought,
            None if (entry.has_fought != current.has_fought && !entry.is_harmless())
                || is_above(entry.value(self.rules.fade(), now), bar) =>
            {
                Verdict::WaitsUntil(self.gap_end().max(now))
            }
            None => Verdict::NeedsMoreThan(bar),
        })
    }

    /// When the target may next be overtaken. Rules with no margin ask for every flip.
    fn gap_end(&self) -> Time {
        let is_flickering = self.choice.flips >= MOST_FLIPS && self.rules.switch_margin > 1.0;
        self.choice.chosen_at.after(self.rules.min_switch_gap.max(if is_flickering {
            SETTLING_SECONDS
        } else {
            0.0
        }))
    }

    /// The threat that a challenger in melee range must exceed.
    pub(crate) fn switch_threshold(&self, now: Time) -> Option<f64> {
        self.target().map(|target| self.value_of(target, now) * self.rules.switch_margin)
    }

    /// The source that a taunt or a fixation holds as the target, and which of the two does.
    pub(crate) fn forced_target(&self, now: Time) -> Option<(Id, SwitchReason)> {
        if self.taunts.is_empty() && self.fixation.is_none() {
            return None;
        }
        self.forced(self.best_standing(), now).map(|(source, why, _)| (source, why))
    }

    fn best_standing(&self) -> Option<Standing> {
        self.entries.iter().map(|entry| entry.standing).max().filter(|&rank| rank > Standing::Hidden)
    }

    /// The source that a fixation or the latest taunt forces as the target, with why and until when.
    fn forced(&self, best: Option<Standing>, now: Time) -> Option<(Id, SwitchReason, Time)> {
        let fixation = self.fixation.iter().map(|&(id, until)| (id, SwitchReason::Fixate, until));
        let taunts = self.taunts.iter().rev().map(|&(id, until)| (id, SwitchReason::Taunt, until));
        let eligible = |id| self.entry(id).is_some_and(|entry| Some(entry.standing) == best);
        fixation.chain(taunts).find(|&(id, _, until)| until > now && eligible(id))
    }

    /// Chooses among the sources of the best standing. The reason matters only if the target changes.
    fn by_threat(&mut self, best: Option<Standing>, now: Time) -> (Option<Id>, SwitchReason) {
        let eligible = |entry: &&StoredEntry<Id>| Some(entry.standing) == best;
        let current = match self.choice.target.map(|target| self.entry(target)) {
            Some(Some(current)) if eligible(&current) => current,
            missing => {
                let reason = match missing {
                    None => SwitchReason::Acquired,
                    Some(None) => SwitchReason::Lost,
                    Some(Some(_)) => SwitchReason::Unavailable,
                };
                return (self.strongest(self.entries.iter().filter(eligible), now).map(|e| e.source), reason);
            }
        };
        let others = self
            .entries
            .iter()
            .filter(|entry| eligible(entry) && entry.source != current.source && !entry.is_harmless());
        let leader = self.strongest(others.clone(), now);
        let rank = |entry: &StoredEntry<Id>| (entry.has_fought, entry.value(self.rules.fade(), now));
        let Some(leader) = leader.filter(|&leader| rank(leader) > rank(current)) else {
            let stays = current.source;
            self.choice.held_back = None;
            return (Some(stays), SwitchReason::Overtaken);
        };
        let released = self.choice.forced;
        let gap_passed = released.is_some() || now >= self.gap_end();
        let (fought, value) = rank(current);
        let beats_margin = |entry: &&StoredEntry<Id>| {
            let margin = if released == Some(true) { 1.0 } else { self.rules.margin_at(entry.distance) };
            if entry.has_fought == fought {
                is_above(rank(entry).1, value * margin)
            } else {
                entry.has_fought
            }
        };
        match self.strongest(others.filter(|entry| gap_passed && beats_margin(entry)), now) {
            Some(winner) if released.is_some() => (Some(winner.source), SwitchReason::TauntEnded),
            Some(winner) => (Some(winner.source), SwitchReason::Overtaken),
            None => {
                let stays = current.source;
                let leader = leader.source;
                if self.choice.held_back.replace(leader) != Some(leader) {
                    self.choice.suppressed = self.choice.suppressed.saturating_add(1);
                }
                (Some(stays), SwitchReason::Overtaken)
            }
        }
    }

    /// The first entry with the most threat. Any that has fought beats any that has not.
    fn strongest<'a>(
        &self,
        among: impl Iterator<Item = &'a StoredEntry<Id>>,
        now: Time,
    ) -> Option<&'a StoredEntry<Id>> {
        let ranked = among.map(|entry| (entry, (entry.has_fought, entry.value(self.rules.fade(), now))));
        ranked.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(entry, _)| entry)
    }
}

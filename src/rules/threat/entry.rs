//! One source on a table. Its value is stored with a time and decayed when read, never step by step.

use serde::{Deserialize, Serialize};

use super::decay::Fade;
use super::{SharedRules, Standing};
use crate::base::Time;

/// Far above any game's numbers, and far enough below infinity that sums and margins stay finite.
pub(super) const MAX_THREAT: f64 = 1e30;

/// Where exponential decay, which never reaches zero, counts as having done so.
const NEGLIGIBLE: f64 = 0.01;

/// For how many seconds a hit from beyond `forget_beyond` keeps its source on the table.
const FAR_HIT_SECONDS: f64 = 5.0;

/// Where a source's latest hit came from. A hit is told with no place, so the next update finds that out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum LastHit {
    #[default]
    Near,
    Unknown,
    Far,
}

/// One row of a [`ThreatTable`](crate::ThreatTable), as read at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThreatEntry<Id> {
    /// Who caused the threat.
    pub source: Id,
    /// How much there is.
    pub value: f64,
    /// When threat last arrived from the source, or the NPC last hurt it.
    pub last_threat: Time,
    /// False while it has caused nothing but proximity threat.
    pub has_fought: bool,
    /// Whether it could be chosen, as of the last update.
    pub standing: Standing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Entry")]
pub(crate) struct StoredEntry<Id> {
    pub source: Id,
    pub stored: f64,
    pub stored_at: Time,
    pub last_threat: Time,
    /// The last threat that was not proximity, or else when the entry was made.
    pub quiet_since: Time,
    pub has_fought: bool,
    /// The source has done nothing to this NPC: a friend passed it on.
    pub second_hand: bool,
    pub standing: Standing,
    pub distance: f32,
    #[serde(default)]
    pub last_hit: LastHit,
    /// The host has yet to say whether the source is a friend.
    #[serde(default)]
    pub is_doubtful: bool,
}

impl<Id: Copy> StoredEntry<Id> {
    pub fn new(source: Id, now: Time) -> Self {
        StoredEntry {
            source,
            stored: 0.0,
            stored_at: now,
            last_threat: now,
            quiet_since: now,
            has_fought: false,
            second_hand: true,
            standing: Standing::Normal,
            distance: 0.0,
            last_hit: LastHit::Near,
            is_doubtful: false,
        }
    }

    #[inline(always)]
    pub fn value(&self, fade: &Fade, now: Time) -> f64 {
        bounded(fade.apply(self.stored, self.stored_at, self.quiet_since, now))
    }

    /// Stores a new value, and returns how much that added.
    #[inline(always)]
    pub fn change(&mut self, fade: &Fade, now: Time, to: impl FnOnce(f64) -> f64) -> f64 {
        let before = self.value(fade, now);
        self.stored = bounded(to(before));
        self.stored_at = self.stored_at.max(now);
        self.stored - before
    }

    /// Notes that the source has just caused threat. Call it after [`StoredEntry::change`].
    #[inline(always)]
    pub fn touch(&mut self, fought: bool, now: Time) {
        self.last_threat = self.last_threat.max(now);
        self.second_hand = false;
        if fought {
            if !self.may_be_far(now) {
                self.last_hit = LastHit::Near;
            }
            self.has_fought = true;
            self.quiet_since = self.last_threat;
        }
    }

    /// Whether the rules would forget it by now.
    #[inline(always)]
    pub fn has_lapsed(&self, rules: &SharedRules, distance: f32, now: Time) -> bool {
        (rules.forget_after > 0.0 && now >= rules.forgets_at(self.last_threat))
            || (rules.forget_beyond > 0.0 && distance > rules.forget_beyond && !self.may_be_far(now))
            || (rules.drop_at_zero && self.has_faded(rules.fade(), now))
    }

    fn has_faded(&self, fade: &Fade, now: Time) -> bool {
        let floor = if let Fade::Exponential { .. } = fade { NEGLIGIBLE } else { 0.0 };
        self.stored > floor && self.value(fade, now) <= floor
    }

    /// All that it has done has made no threat, so it takes the target from no one.
    pub fn is_harmless(&self) -> bool {
        !self.second_hand && self.stored == 0.0
    }

    fn may_be_far(&self, now: Time) -> bool {
        self.last_hit != LastHit::Near && now < self.quiet_since.after(FAR_HIT_SECONDS)
    }

    pub fn read(&self, fade: &Fade, now: Time) -> ThreatEntry<Id> {
        let StoredEntry { source, last_threat, has_fought, standing, .. } = *self;
        ThreatEntry { source, value: self.value(fade, now), last_threat, has_fought, standing }
    }
}

#[inline]
fn bounded(value: f64) -> f64 {
    if value > 0.0 { value.min(MAX_THREAT) } else { 0.0 }
}

//! The numbers behind threat, and their three presets.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::decay::{Decay, Fade};
use crate::base::{Checks, STANDARD_UNITS_PER_METRE, Time, nanos, rules_and_overrides};

/// How long a taunt lasts when no one says.
pub(crate) const TAUNT_SECONDS: f64 = 5.0;

/// A ready-made set of [`ThreatRules`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ThreatPreset {
    /// For the open world: threat fades, and those who leave are forgotten.
    #[default]
    Steady,
    /// The highest wins outright, threat drains when a source goes quiet, and a taunt leaps ahead.
    Classic,
    /// For bosses: nothing fades, and pulling from range takes a wider margin.
    Raid,
}

/// What a taunt does to the taunter's threat. None of them lowers it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TauntPolicy {
    /// Nothing: the taunter is the target only while the taunt lasts.
    ForceOnly,
    /// Lifts it to the highest other entry.
    MatchTop,
    /// Lifts it to this multiple of the highest other entry.
    TopTimes(f64),
}

/// Why threat is added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ThreatReason {
    /// Counts as given.
    Damage,
    /// Counts as given.
    AoE,
    /// Multiplied by [`ThreatRules::healing_factor`].
    Healing,
    /// A five-second taunt: the [`TauntPolicy`] decides the amount.
    Taunt,
    /// Tops the source up to [`ThreatRules::proximity_cap`], and no higher.
    Proximity,
    /// Counts as given, whatever the source's multiplier.
    #[default]
    Script,
}

rules_and_overrides! {
    /// Everything that a [`ThreatTable`](crate::ThreatTable) goes by. The default is
    /// [`ThreatPreset::Steady`] at 100 units a metre.
    rules ThreatRules;
    /// Changes to [`ThreatRules`], as a definition's `threat` gives them. `None` inherits.
    overrides ThreatOverrides {
        /// Starts again from this preset, dropping the overrides inherited so far.
        preset: ThreatPreset,
    }
    /// How threat fades.
    decay: Decay,
    /// Whether an entry leaves once it has decayed to zero.
    drop_at_zero: bool,
    /// Seconds with nothing from a source before it is forgotten. Zero is never.
    forget_after: f64,
    /// The distance past which a source is forgotten. Zero is never.
    forget_beyond: f32,
    /// A challenger must be strictly above the target's threat times this.
    switch_margin: f64,
    /// The margin for a challenger outside `melee_range`. Overriding `switch_margin` alone sets
    /// this too, though under [`ThreatPreset::Raid`] to no less than 1.3.
    ranged_switch_margin: f64,
    /// The distance within which `switch_margin` applies.
    melee_range: f32,
    /// The least seconds between two switches.
    min_switch_gap: f64,
    /// What a taunt does to the taunter's threat.
    taunt: TauntPolicy,
    /// The most sources that a table holds. Zero is no limit.
    max_entries: u32,
    /// Whether a friend's damage and healing make threat.
    friendly_fire: bool,
    /// Threat for each point healed.
    healing_factor: f64,
    /// The most that proximity can top a source up to.
    proximity_cap: f64,
    /// The distance within which hostiles are noticed with no line of sight. Zero is off.
    proximity_radius: f32,
    /// Whether sources already on the table gain proximity threat by standing near.
    trickle: bool,
    /// The trickle's threat a second.
    trickle_per_second: f64,
    /// How near the trickle reaches.
    trickle_radius: f32,
}

impl ThreatRules {
    /// A preset, with its distances in the given units.
    pub fn preset(preset: ThreatPreset, units_per_metre: f32) -> ThreatRules {
        let steady = ThreatRules {
            decay: Decay::Exponential { per_second: 0.05 },
            drop_at_zero: false,
            forget_after: 15.0,
            forget_beyond: 60.0 * units_per_metre,
            switch_margin: 1.1,
            ranged_switch_margin: 1.1,
            melee_range: 5.0 * units_per_metre,
            min_switch_gap: 0.5,
            taunt: TauntPolicy::ForceOnly,
            max_entries: 0,
            friendly_fire: false,
            healing_factor: 0.5,
            proximity_cap: 25.0,
            proximity_radius: 0.0,
            trickle: false,
            trickle_per_second: 1.0,
            trickle_radius: 8.0 * units_per_metre,
        };
        let unforgetting =
            ThreatRules { forget_after: 0.0, forget_beyond: 0.0, min_switch_gap: 0.0, ..steady };
        match preset {
            ThreatPreset::Steady => steady,
            ThreatPreset::Classic => ThreatRules {
                decay: Decay::Linear { per_second: 2.0, after: 3.0 },
                drop_at_zero: true,
                switch_margin: 1.0,
                ranged_switch_margin: 1.0,
                taunt: TauntPolicy::TopTimes(1.5),
                ..unforgetting
            },
            ThreatPreset::Raid => ThreatRules {
                decay: Decay::Off,
                ranged_switch_margin: 1.3,
                taunt: TauntPolicy::MatchTop,
                ..unforgetting
            },
        }
    }

    pub(crate) fn margin_at(&self, distance: f32) -> f64 {
        if distance <= self.melee_range { self.switch_margin } else { self.ranged_switch_margin }
    }
}

impl Default for ThreatRules {
    fn default() -> Self {
        ThreatRules::preset(ThreatPreset::Steady, STANDARD_UNITS_PER_METRE)
    }
}

impl ThreatOverrides {
    pub(crate) fn inherit(&self, parent: &ThreatOverrides) -> ThreatOverrides {
        if self.preset.is_some() { *self } else { self.or(parent) }
    }

    pub(crate) fn resolve(&self, units_per_metre: f32) -> ThreatRules {
        let preset = ThreatRules::preset(self.preset.unwrap_or_default(), units_per_metre);
        let mut rules = self.apply_to(preset);
        if self.ranged_switch_margin.is_none() {
            let is_wider = preset.ranged_switch_margin > preset.switch_margin;
            rules.ranged_switch_margin =
                rules.switch_margin.max(if is_wider { preset.ranged_switch_margin } else { 0.0 });
        }
        rules
    }

    pub(crate) fn check(&self, checks: &mut Checks) {
        match self.decay {
            Some(Decay::Exponential { per_second }) => {
                checks.range("decay.per_second", per_second, 0.0..=1.0)
            }
            Some(Decay::Linear { per_second, after }) => {
                checks.range("decay.per_second", per_second, 0.0..);
                checks.range("decay.after", after, 0.0..);
            }
            Some(Decay::Off) | None => {}
        }
        if let Some(TauntPolicy::TopTimes(times)) = self.taunt {
            checks.range("taunt", times, 0.0..);
        }
        checks.range_if_set("forget_after", self.forget_after, 0.0..);
        checks.range_if_set("forget_beyond", self.forget_beyond, 0.0..);
        checks.range_if_set("switch_margin", self.switch_margin, 1.0..);
        checks.range_if_set("ranged_switch_margin", self.ranged_switch_margin, 1.0..);
        checks.range_if_set("melee_range", self.melee_range, 0.0..);
        checks.range_if_set("min_switch_gap", self.min_switch_gap, 0.0..);

        checks.range_if_set("healing_factor", self.healing_factor, 0.0..);
        checks.range_if_set("proximity_cap", self.proximity_cap, 0.0..);
        checks.range_if_set("proximity_radius", self.proximity_radius, 0.0..);
        checks.range_if_set("trickle_per_second", self.trickle_per_second, 0.0..);
        checks.range_if_set("trickle_radius", self.trickle_radius, 0.0..);
    }
}

/// Rules made ready for use. Every table of one definition points at the same, which keeps tables small.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "ThreatRules", into = "ThreatRules")]
pub(crate) struct SharedRules(Arc<(ThreatRules, Fade, i64)>);

impl SharedRules {
    /// For tables that are mostly changed every so many nanoseconds.
    pub fn new(rules: ThreatRules, think_interval: i64) -> SharedRules {
        SharedRules(Arc::new((rules, Fade::new(rules.decay, think_interval), nanos(rules.forget_after))))
    }

    #[inline]
    pub(super) fn fade(&self) -> &Fade {
        &self.0.1
    }

    /// When a source is forgotten that last caused threat at this time, if `forget_after` is set.
    #[inline]
    pub(super) fn forgets_at(&self, last_threat: Time) -> Time {
        Time(last_threat.0.saturating_add(self.0.2))
    }
}

impl Deref for SharedRules {
    type Target = ThreatRules;

    #[inline]
    fn deref(&self) -> &ThreatRules {
        &self.0.0
    }
}

impl From<ThreatRules> for SharedRules {
    fn from(rules: ThreatRules) -> SharedRules {
        SharedRules::new(rules, 0)
    }
}

impl From<SharedRules> for ThreatRules {
    fn from(shared: SharedRules) -> ThreatRules {
        *shared
    }
}

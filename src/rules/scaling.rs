//! How much tougher an NPC is at a higher tier, or against a larger party.

use serde::{Deserialize, Serialize};

use crate::base::{Checks, rules_and_overrides};

/// A level of difficulty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tier {
    /// The numbers as written.
    #[default]
    Normal,
    /// Twice the health, 1.5 times the damage and 1.75 times the XP.
    Hard,
    /// Four times the health, 2.5 times the damage and three times the XP.
    Mythic,
}

/// A tier and a party size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difficulty {
    /// The tier.
    pub tier: Tier,
    /// How many players there are.
    pub players: u32,
}

impl Difficulty {
    /// A tier and a party size.
    pub fn new(tier: Tier, players: u32) -> Difficulty {
        Difficulty { tier, players }
    }
}

impl Default for Difficulty {
    fn default() -> Self {
        Difficulty::new(Tier::Normal, 1)
    }
}

rules_and_overrides! {
    /// One tier's multipliers.
    ///
    /// ```
    /// use aggro::Tier;
    ///
    /// let scaling = Tier::Hard.rules().for_party(5);
    /// assert_eq!(scaling.effective_health(1000.0).round(), 4400.0);
    /// assert_eq!(scaling.effective_damage(10.0).round(), 21.0);
    /// ```
    rules TierRules;
    /// Changes to [`TierRules`], as a definition's `tier_scaling` gives them. `None` inherits.
    overrides TierOverrides {}
    /// Multiplies health.
    hp: f64,
    /// Multiplies attack power.
    damage: f64,
    /// Multiplies the XP reward.
    xp: f64,
    /// The party size that needs no scaling.
    expected_players: u32,
    /// The share of health added for each further player.
    per_player_hp: f64,
    /// The share of attack power added for each further player.
    per_player_damage: f64,
}

impl Tier {
    /// The tier's standard multipliers.
    pub fn rules(self) -> TierRules {
        let (hp, damage, xp) = match self {
            Tier::Normal => (1.0, 1.0, 1.0),
            Tier::Hard => (2.0, 1.5, 1.75),
            Tier::Mythic => (4.0, 2.5, 3.0),
        };
        TierRules { hp, damage, xp, expected_players: 1, per_player_hp: 0.3, per_player_damage: 0.1 }
    }
}

impl Default for TierRules {
    fn default() -> Self {
        Tier::Normal.rules()
    }
}

impl TierRules {
    /// The multipliers against a party of this size.
    pub fn for_party(&self, players: u32) -> Scaling {
        let extra = f64::from(players.saturating_sub(self.expected_players));
        Scaling {
            health: self.hp * (1.0 + self.per_player_hp * extra),
            damage: self.damage * (1.0 + self.per_player_damage * extra),
            xp: self.xp,
        }
    }
}

impl TierOverrides {
    pub(crate) fn resolve(&self, tier: Tier) -> TierRules {
        self.apply_to(tier.rules())
    }

    pub(crate) fn inherit(&self, parent: &TierOverrides) -> TierOverrides {
        self.or(parent)
    }

    pub(crate) fn check(&self, checks: &mut Checks) {
        for (setting, value) in [("hp", self.hp), ("damage", self.damage), ("xp", self.xp)] {
            checks.range_if_set(setting, value, 0.1..);
        }
        checks.range_if_set("expected_players", self.expected_players, 1.0..);
        checks.range_if_set("per_player_hp", self.per_player_hp, 0.0..);
        checks.range_if_set("per_player_damage", self.per_player_damage, 0.0..);
    }
}

/// What an NPC's base numbers are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scaling {
    /// For the `health` attribute.
    pub health: f64,
    /// For the `attack_power` attribute.
    pub damage: f64,
    /// For the XP reward.
    pub xp: f64,
}

impl Scaling {
    /// Base health, scaled.
    pub fn effective_health(&self, base: f64) -> f64 {
        (base * self.health).clamp(f64::MIN, f64::MAX)
    }

    /// Base damage or attack power, scaled.
    pub fn effective_damage(&self, base: f64) -> f64 {
        (base * self.damage).clamp(f64::MIN, f64::MAX)
    }
}

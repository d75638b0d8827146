//! Last hits and denies.

use serde::Deserialize;

use crate::base::Checks;

const XP_RADIUS_METRES: f32 = 15.0;

/// What a definition's death is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct RewardRules {
    pub money: f64,
    pub xp: f64,
    pub xp_radius: Option<f32>,
    pub xp_without_last_hit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Killer<Id> {
    EnemyHero(Id),
    AlliedHero(Id),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Payout<Id> {
    pub hero: Id,
    pub money: f64,
    pub xp: f64,
    pub denies: u32,
}

impl RewardRules {
    pub fn radius(&self, units_per_metre: f32) -> f32 {
        self.xp_radius.unwrap_or(XP_RADIUS_METRES * units_per_metre)
    }

    /// One payout for each hero who gets anything. `in_range` are the enemy heroes within the radius.
    pub fn pay<Id: Copy + Eq>(&self, xp_scale: f64, killer: Killer<Id>, in_range: &[Id]) -> Vec<Payout<Id>> {
        let nothing = |hero| Payout { hero, money: 0.0, xp: 0.0, denies: 0 };
        let xp = (self.xp * xp_scale).min(f64::MAX) / in_range.len() as f64;
        let mut payouts: Vec<_> = in_range.iter().map(|&hero| Payout { xp, ..nothing(hero) }).collect();
        match killer {
            Killer::AlliedHero(hero) => return vec![Payout { denies: 1, ..nothing(hero) }],
            Killer::EnemyHero(hero) => match payouts.iter_mut().find(|payout| payout.hero == hero) {
                Some(payout) => payout.money = self.money,
                None => payouts.push(Payout { money: self.money, ..nothing(hero) }),
            },
            Killer::Other if self.xp_without_last_hit => {}
            Killer::Other => payouts.clear(),
        }
        payouts.retain(|&payout| payout != nothing(payout.hero));
        payouts
    }

    pub fn check(&self, checks: &mut Checks) {
        checks.range("money", self.money, 0.0..);
        checks.range("xp", self.xp, 0.0..);
        checks.range_if_set("xp_radius", self.xp_radius, 0.0..);
    }
}

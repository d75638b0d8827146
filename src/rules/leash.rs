//! How far an NPC chases, and how it gives up. Usable with no tree and no director.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{Checks, STANDARD_UNITS_PER_METRE, Time, finite, rules_and_overrides};

const SOFT_SHARE: f32 = 0.75;
/// One who keeps moving and comes no nearer home is stuck after this many times `reset_delay`.
const CIRCLING: f64 = 15.0;
/// A [`Leash`] has no units, so it takes this share of its radius for a step.
const STEP_SHARE: f32 = 1.0 / 80.0;

/// Why an NPC gave up its fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LeashReason {
    /// It was drawn too far from home.
    Distance,
    /// No one was left to fight.
    NoTargets,
    /// It had no path to anyone.
    Unreachable,
    /// A packmate leashed.
    Pack,
    /// The host or its tree said so.
    Script,
    /// It neither gave nor took damage for `give_up_after`.
    Timeout,
    /// It left its room.
    Bounds,
}

/// What an NPC does when no one is left to fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AfterFight {
    /// It goes home and resets.
    #[default]
    Reset,
    /// Its tree goes on from where it stands, with its keys, timers, health and summons.
    Resume,
}

rules_and_overrides! {
    /// Everything that a [`Leash`] goes by. The default is at 100 units a metre.
    rules LeashRules;
    /// Changes to [`LeashRules`], as a definition's `leash` gives them. `None` inherits.
    overrides LeashOverrides {}
    /// The distance from home beyond which the NPC leashes.
    radius: f32,
    /// The distance beyond which it pursues more slowly. Unless given, 75% of `radius`.
    soft_radius: f32,
    /// Its share of full speed between the two.
    pursuit_speed: f32,
    /// The share of full health that it regains each second while leashing.
    regen: f64,
    /// Seconds of leashing with no threat and its body still before it is teleported home.
    reset_delay: f64,
    /// Whether a reset restores full health.
    reset_health: bool,
    /// False lifts the distance limit and the slowing. It still goes home when no target is left.
    can_leash: bool,
    /// Whether it takes threat while leashing, and fights on once inside the soft radius.
    reengage: bool,
    /// Seconds with no path to any target before it leashes.
    unreachable_after: f64,
    /// Seconds with no damage given or taken before it leashes, whatever `can_leash` says. Zero is never.
    give_up_after: f64,
    /// Whether it takes no damage while leashing. If the host does not obey
/// [`NpcView::is_immune`](crate::NpcView::is_immune), a hit that it reports is healed at once.
    immune: bool,
    /// What it does when no one is left to fight.
    after_fight: AfterFight,
}

impl LeashRules {
    /// The default rules, with their distances in the given units.
    pub fn standard(units_per_metre: f32) -> LeashRules {
        LeashRules {
            radius: 40.0 * units_per_metre,
            soft_radius: 30.0 * units_per_metre,
            pursuit_speed: 0.6,
            regen: 0.05,
            reset_delay: 8.0,
            reset_health: true,
            can_leash: true,
            reengage: false,
            unreachable_after: 5.0,
            give_up_after: 0.0,
            immune: true,
            after_fight: AfterFight::Reset,
        }
    }

    #[inline]
    pub(crate) fn is_beyond(&self, distance: f32) -> bool {
        self.can_leash && distance > self.radius
    }

    #[inline]
    pub(crate) fn is_soft(&self, distance: f32) -> bool {
        self.can_leash && distance > self.soft_radius && distance <= self.radius
    }

    pub(crate) fn pursuit_factor(&self, distance: f32) -> f32 {
        match distance {
            _ if self.is_beyond(distance) => 0.0,
            _ if self.is_soft(distance) => self.pursuit_speed,
            _ => 1.0,
        }
    }

    pub(crate) fn allows_reengaging(&self, distance: f32) -> bool {
        self.reengage && !self.is_beyond(distance) && !self.is_soft(distance)
    }
}

impl Default for LeashRules {
    fn default() -> Self {
        LeashRules::standard(STANDARD_UNITS_PER_METRE)
    }
}

impl LeashOverrides {
    pub(crate) fn inherit(&self, parent: &LeashOverrides) -> LeashOverrides {
        self.or(parent)
    }

    pub(crate) fn resolve(&self, units_per_metre: f32) -> LeashRules {
        let rules = self.apply_to(LeashRules::standard(units_per_metre));
        LeashRules { soft_radius: self.soft_radius.unwrap_or(rules.radius * SOFT_SHARE), ..rules }
    }

    pub(crate) fn check(&self, checks: &mut Checks) {
        checks.range_if_set("radius", self.radius, 0.0..);
        checks.range_if_set("soft_radius", self.soft_radius, 0.0..);
        checks.range_if_set("pursuit_speed", self.pursuit_speed, 0.0..=1.0);
        checks.range_if_set("regen", self.regen, 0.0..);
        checks.range_if_set("give_up_after", self.give_up_after, 0.0..);
        checks.range_if_set("reset_delay", self.reset_delay, 0.0..);
        checks.range_if_set("unreachable_after", self.unreachable_after, 0.0..);
    }

    /// Checks overrides that have inherited all they will.
    pub(crate) fn check_radii(&self, units_per_metre: f32, checks: &mut Checks) {
        let LeashRules { radius, soft_radius, .. } = self.resolve(units_per_metre);
        if soft_radius > radius && radius >= 0.0 {
            let message = format!("`soft_radius` ({soft_radius}) is above `radius` ({radius})");
            checks.error("soft_radius", message, "lower `soft_radius`, or raise `radius`");
        }
    }
}

/// A walk home in progress.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Retreat {
    pub reason: LeashReason,
    /// The start of the walk, or the last threat taken during it.
    pub calm_since: Time,
    /// The task that walks it home began the leashing itself.
    pub chosen: bool,
    /// How many thinks have begun since.
    pub thinks: u8,
    pub nearest: f32,
    pub nearest_at: Time,
    /// Where and when it last made a step.
    #[serde(default)]
    pub moved_to: Option<[f32; 3]>,
    #[serde(default)]
    pub moved_at: Option<Time>,
}

impl Retreat {
    pub fn new(reason: LeashReason, distance: f32, now: Time) -> Retreat {
        Retreat {
            reason,
            calm_since: now,
            chosen: false,
            thinks: 0,
            nearest: distance,
            nearest_at: now,
            moved_to: None,
            moved_at: None,
        }
    }

    /// A move of more than `step` shows that it is not stuck.
    pub fn track(&mut self, at: Vec3, home: Vec3, step: f32, now: Time) {
        let distance = at.distance(home);
        if at.distance((*self.moved_to.get_or_insert(at.into())).into()) > step {
            (self.moved_to, self.moved_at) = (Some(at.into()), Some(now));
        }
        self.thinks = self.thinks.saturating_add(1);
        if distance < self.nearest {
            (self.nearest, self.nearest_at) = (distance, now);
        }
    }

    pub fn should_reset(&self, rules: &LeashRules, now: Time) -> bool {
        now >= self.calm_since.after(rules.reset_delay)
    }

    pub fn is_stuck(&self, rules: &LeashRules, now: Time) -> bool {
        let is_still =
            now >= self.nearest_at.max(self.moved_at.unwrap_or(self.nearest_at)).after(rules.reset_delay);
        self.should_reset(rules, now)
            && (is_still || now >= self.nearest_at.after(CIRCLING * rules.reset_delay))
    }
}

/// One NPC's leash. Once triggered it stays so until [`Leash::reset`].
///
/// A position that is not finite is ignored.
///
/// ```
/// use aggro::{Leash, LeashRules, Time};
///
/// let mut leash = Leash::new(LeashRules::default(), [0.0; 3]);
/// leash.update([3500.0, 0.0, 0.0], Time::ZERO);
/// assert_eq!(leash.pursuit_factor(), 0.6);
/// leash.update([4100.0, 0.0, 0.0], Time::ZERO);
/// leash.update([10.0, 0.0, 0.0], Time::ZERO);
/// assert!(leash.triggered().is_some());
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Leash {
    pub(crate) rules: LeashRules,
    pub(crate) home: Vec3,
    pub(crate) at: Vec3,
    pub(crate) retreat: Option<Retreat>,
}

impl Leash {
    /// The leash of an NPC that stands at home.
    pub fn new(rules: LeashRules, home: [f32; 3]) -> Leash {
        let home = finite(home).unwrap_or_default();
        Leash { rules, home, at: home, retreat: None }
    }

    /// The rules that it goes by.
    pub fn rules(&self) -> &LeashRules {
        &self.rules
    }

    /// The place that it is measured from.
    pub fn home(&self) -> [f32; 3] {
        self.home.into()
    }

    /// Moves the place that it is measured from.
    pub fn set_home(&mut self, home: [f32; 3]) {
        self.home = finite(home).unwrap_or(self.home);
    }

    /// Says where the NPC is, in a fight or on the way home. Returns true if that triggers the leash.
    pub fn update(&mut self, at: [f32; 3], now: Time) -> bool {
        self.at = finite(at).unwrap_or(self.at);
        let distance = self.distance();
        if let Some(retreat) = &mut self.retreat {
            retreat.track(self.at, self.home, STEP_SHARE * self.rules.radius, now);
        }
        self.rules.is_beyond(distance) && self.trigger(LeashReason::Distance, now)
    }

    /// Triggers the leash at any distance. Returns false if it already was.
    pub fn trigger(&mut self, reason: LeashReason, now: Time) -> bool {
        let fresh = self.retreat.is_none();
        self.retreat.get_or_insert(Retreat::new(reason, self.at.distance(self.home), now));
        fresh
    }

    /// Whether the NPC takes threat now. Threat taken on the way home delays [`Leash::should_reset`].
    pub fn take_threat(&mut self, now: Time) -> bool {
        let taken = self.retreat.is_none() || self.rules.reengage;
        if let Some(retreat) = self.retreat.as_mut().filter(|_| taken) {
            retreat.calm_since = now;
        }
        taken
    }

    /// Lets go of the latch.
    pub fn reset(&mut self) {
        self.retreat = None;
    }

    /// How far the NPC is from home.
    pub fn distance(&self) -> f32 {
        self.at.distance(self.home)
    }

    /// Whether the NPC is between the soft radius and the radius.
    pub fn in_soft_zone(&self) -> bool {
        self.rules.is_soft(self.distance())
    }

    /// The share of full speed at which it may chase.
    pub fn pursuit_factor(&self) -> f32 {
        self.rules.pursuit_factor(self.distance())
    }

    /// Why it is leashing, if it is.
    pub fn triggered(&self) -> Option<LeashReason> {
        self.retreat.map(|retreat| retreat.reason)
    }

    /// Whether it has leashed for `reset_delay` with no threat taken.
    pub fn should_reset(&self, now: Time) -> bool {
        self.retreat.is_some_and(|retreat| retreat.should_reset(&self.rules, now))
    }

    /// Whether it should reset, and has stood still for as long or has circled for far longer, so it must be teleported.
    pub fn is_stuck(&self, now: Time) -> bool {
        self.retreat.is_some_and(|retreat| retreat.is_stuck(&self.rules, now))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pursuit_slows_in_the_soft_zone_and_stops_beyond_unless_it_cannot_leash() {
        let rules = LeashOverrides { radius: Some(2000.0), ..Default::default() }.resolve(100.0);
        assert_eq!([1500.0, 1501.0, 2000.0, 2001.0].map(|d| rules.pursuit_factor(d)), [1.0, 0.6, 0.6, 0.0]);
        assert_eq!(LeashRules { can_leash: false, ..rules }.pursuit_factor(9000.0), 1.0);
    }

    #[test]
    fn only_a_walk_with_no_progress_and_no_threat_is_stuck() {
        let at = Time::from_secs;
        let mut leash = Leash::new(LeashRules { reengage: true, ..LeashRules::default() }, [0.0; 3]);
        assert!(leash.update([5000.0, 0.0, 0.0], at(0.0)));
        assert!(!leash.update([4500.0, 0.0, 0.0], at(3.0)));
        assert_eq!((leash.should_reset(at(8.0)), leash.is_stuck(at(8.0))), (true, false));
        assert!(leash.is_stuck(at(11.0)));
        assert!(leash.take_threat(at(11.0)));
        assert!(!leash.should_reset(at(12.0)));
    }
}

use serde::{Deserialize, Serialize};

use crate::Stance;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct UpdateSight {
    target_key: Key<Option<Actor>>,
    chase_limit: Param<Distance>,
    priorities: Vec<Priority>,
    attack_memory: Param<f64>,
}

impl Default for UpdateSight {
    fn default() -> Self {
        UpdateSight {
            target_key: Key::TARGET,
            chase_limit: Distance::metres(15.0).into(),
            priorities: Vec::new(),
            attack_memory: 2.0.into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Priority {
    AttackingFriendlyHero,
    Hero,
    Kind(String),
}

/// Room for one run's sightings, kept so that a run does not allocate.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Seen(Vec<Actor>);

impl Service for UpdateSight {
    const NAME: &str = "UpdateSight";
    const ABOUT: &str = "Keeps the set of attackable hostiles in sight within the aggro radius, and \
        sets the target and the state, which hits then do not. It takes the nearest, and keeps it until \
        it dies, leaves sight, cannot be attacked or is further than `chase_limit` from the lane. \
        `priorities`, highest first, lists `AttackingFriendlyHero` (within `attack_memory` seconds), \
        `Hero` and `Kind(\"...\")`: it switches only to a strictly higher one. A taunt overrules it, \
        and it passes over one that it has lately found no path to.";
    const RUNS_ON_WAKE: bool = true;
    type State = Seen;

    fn run(&self, seen: &mut Seen, cx: &mut Context) {
        seen.0.clear();
        let current = cx.target();
        let mut best = None;
        let reach = cx.rooted_reach().unwrap_or(f32::INFINITY);
        let radius = if cx.state() == NpcState::Leashing { 0.0 } else { cx.aggro_radius() };
        cx.hostiles_within_on_ground(radius, |cx, other, distance| {
            if !(cx.can_attack(other) && cx.can_see(other)) {
                return;
            }
            seen.0.push(other);
            // Sightings come nearest first, so only a better rank displaces the best so far.
            let rank = (distance > reach, self.rank(other, cx), Some(other) != current);
            if best.is_none_or(|(best, _)| rank < best) && self.may_chase(other, cx) {
                best = Some((rank, other));
            }
        });
        cx.set_in_sight(&mut seen.0);
        cx.set_target(best.map(|(_, other)| other));
        cx.set(self.target_key, cx.target());
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("target_key", self.target_key);
        checks.bounds("attack_memory", &self.attack_memory, 0.0..);
        checks.declare(Role::ChoosesTarget);
    }
}

impl UpdateSight {
    /// Lower is better.
    fn rank(&self, other: Actor, cx: &Context) -> usize {
        let applies = |priority: &Priority| match priority {
            Priority::AttackingFriendlyHero => {
                let victim = cx.player_hurt_by(other, cx.read(&self.attack_memory));
                victim.and_then(|hero| cx.attitude_to(hero)) == Some(Attitude::Friendly)
            }
            Priority::Hero => cx.is_player(other),
            Priority::Kind(kind) => cx.definition_of(other).and_then(|each| each.kind()) == Some(kind),
        };
        self.priorities.iter().position(applies).unwrap_or(usize::MAX)
    }

    fn may_chase(&self, other: Actor, cx: &mut Context) -> bool {
        let is_provoked =
            cx.stance() == Stance::Aggressive || cx.target() == Some(other) || cx.has_threat_from(other);
        if !is_provoked || cx.has_no_path_to(other) {
            return false;
        }
        match cx.position_of(other).and_then(|at| cx.distance_from_lane(at)) {
            Some(distance) => distance <= cx.read_length(&self.chase_limit),
            None if cx.has_threat_from(other) => cx.target() == Some(other) || cx.is_within_leash(other),
            None => cx.target() == Some(other) || cx.would_chase(other),
        }
    }
}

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
    sticky: bool,
    #[serde(rename = "where")]
    conditions: crate::Conditions,
}

impl Default for UpdateSight {
    fn default() -> Self {
        UpdateSight {
            target_key: Key::TARGET,
            chase_limit: Distance::metres(15.0).into(),
            priorities: Vec::new(),
            attack_memory: 2.0.into(),
            sticky: false,
            conditions: Default::default(),
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Priority {
    Attacking(Friend),
    AttackingFriendlyHero,
    Hero,
    Kind(String),
}

#[derive(Serialize, Deserialize)]
enum Friend {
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
        `priorities`, highest first, lists `Hero`, `Kind(\"...\")`, and `Attacking(..)` with either of those, for one who \
        has hurt such a friend within `attack_memory` seconds. It switches only to a strictly higher one. With `sticky`, \
        a target keeps the best rank that it has had, and only a higher `Attacking` replaces it. A taunt overrules it, \
        and it passes over one that it has lately found no path to. It notices only those for whom the decorators in \
        `where` hold, with each in `target_key`.";
    const RUNS_ON_WAKE: bool = true;
    type State = Seen;

    fn run(&self, seen: &mut Seen, cx: &mut Context) {
        seen.0.clear();
        let current = cx.target();
        let mut best = None;
        let reach = cx.rooted_reach().unwrap_or(f32::INFINITY);
        let radius = if cx.state() == NpcState::Leashing { 0.0 } else { cx.aggro_radius() };
        cx.hostiles_within_on_ground(radius, |cx, other, distance| {
            if !(cx.can_attack(other)
                && cx.can_see(other)
                && cx.passes(other, self.conditions, self.target_key)
                && cx.notices(other, distance))
            {
                return;
            }
            seen.0.push(other);
            // Sightings come nearest first, so only a better rank displaces the best so far.
            let rank = (distance > reach, self.rank(other, current, cx), Some(other) != current);
            if best.is_none_or(|(best, _)| rank < best) && self.may_chase(other, cx) {
                best = Some((rank, other));
            }
        });
        cx.end_look();
        if self.sticky {
            let held = best.map(|(_, other)| (other, self.best_rank(other, cx)));
            cx.npc.memory_mut().held_rank = held;
        }
        cx.set_in_sight(&mut seen.0);
        cx.set_target(best.map(|(_, other)| other));
        cx.set(self.target_key, cx.target());
    }

    fn check(&self, checks: &mut Checks) {
        checks.asks_about("target_key", self.target_key);
        checks.minds_victims =
            self.priorities.iter().any(|each| matches!(each, Priority::Attacking(Friend::Kind(_))));
        checks.bounds("attack_memory", &self.attack_memory, 0.0..);
        checks.declare(Role::ChoosesTarget);
    }
}

impl UpdateSight {
    /// Lower is better.
    fn rank(&self, other: Actor, current: Option<Actor>, cx: &Context) -> u32 {
        let rank = self.best_rank(other, cx);
        let is_attacker = matches!(
            self.priorities.get(rank as usize),
            Some(Priority::Attacking(_) | Priority::AttackingFriendlyHero)
        );
        // A sticky target gives way only to an attacker, so all others rank after it.
        let is_rival = self.sticky && current.is_some_and(|current| current != other) && !is_attacker;
        if is_rival { rank + self.priorities.len() as u32 + 1 } else { rank }
    }

    /// Its place among the priorities, or for a sticky target the best that it has had.
    fn best_rank(&self, other: Actor, cx: &Context) -> u32 {
        let is_kind = |actor, kind: &str| cx.definition_of(actor).and_then(|each| each.kind()) == Some(kind);
        let hurt_friend = |is_player| {
            let victim = cx.victim_of(other, is_player, cx.read(&self.attack_memory));
            victim.filter(|&victim| cx.attitude_to(victim) == Some(Attitude::Friendly))
        };
        let applies = |priority: &Priority| match priority {
            Priority::Attacking(Friend::Hero) | Priority::AttackingFriendlyHero => {
                hurt_friend(true).is_some()
            }
            Priority::Attacking(Friend::Kind(kind)) => {
                hurt_friend(false).is_some_and(|victim| is_kind(victim, kind))
            }
            Priority::Hero => cx.is_player(other),
            Priority::Kind(kind) => is_kind(other, kind),
        };
        let rank = self.priorities.iter().position(applies).unwrap_or(self.priorities.len()) as u32;
        let held = cx
            .npc
            .memory()
            .and_then(|memory| memory.held_rank)
            .filter(|&(held, _)| self.sticky && held == other);
        held.map_or(rank, |(_, held)| held.min(rank))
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

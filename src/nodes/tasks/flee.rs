use serde::{Deserialize, Serialize};

use super::super::shared::{check_gait, full_speed};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Flee {
    target_key: Key<Value>,
    distance: Param<Distance>,
    acceptance_radius: Param<Distance>,
    speed: Param<f64>,
    style: Option<crate::Label>,
}

impl Default for Flee {
    fn default() -> Self {
        Flee {
            style: None,
            speed: full_speed(),
            target_key: Key::TARGET.untyped(),
            distance: Distance::metres(10.0).into(),
            acceptance_radius: Distance::metres(0.5).into(),
        }
    }
}

/// Degrees from straight away, in the order that they are tried.
const VEERS: [f32; 5] = [0.0, 45.0, -45.0, 90.0, -90.0];
/// Shares of the distance, in the order that they are tried.
const STRIDES: [f32; 5] = [1.0, 0.75, 0.5, 0.25, 0.125];

impl Task for Flee {
    const NAME: &str = "Flee";
    const ABOUT: &str = "Runs `distance` away from the actor, corpse or place in `target_key`, veering if the way is \
        blocked. In combat it veers or stops short to stay inside its leash. Fails if there is no actor, or nowhere to run.";
    type State = Option<[f32; 3]>;

    fn start(&self, refuge: &mut Self::State, cx: &mut Context) -> Status {
        let threat = match cx.get(self.target_key) {
            Value::Actor(actor) => actor.and_then(|actor| cx.place_of(actor)),
            Value::Vector(place) => Some(place),
            _ => None,
        };
        *refuge = threat.and_then(|from| self.find_refuge(from, cx));
        self.tick(refuge, cx)
    }

    fn tick(&self, refuge: &mut Self::State, cx: &mut Context) -> Status {
        let radius = cx.read_length(&self.acceptance_radius);
        refuge.map_or(Status::Failure, |place| {
            cx.go(Goal::Point(place), radius, cx.read(&self.speed) as f32).into()
        })
    }

    fn check(&self, checks: &mut Checks) {
        check_gait(&self.speed, self.style, checks);
        checks.holds_one_of("target_key", self.target_key, &super::super::shared::PLACE_KINDS);
        checks.declare(Role::TakesTime);
    }
}

impl Flee {
    fn find_refuge(&self, from: [f32; 3], cx: &Context) -> Option<[f32; 3]> {
        let mut meets_leash = false;
        for stride in STRIDES {
            let distance = stride * cx.read_length(&self.distance);
            if stride < 1.0 && (!meets_leash || distance <= cx.read_length(&self.acceptance_radius)) {
                break;
            }
            for place in VEERS.iter().filter_map(|&veer| cx.reachable(cx.away_from(from, distance, veer))) {
                if cx.state() != NpcState::Combat || cx.is_place_within_leash(place) {
                    return Some(place);
                }
                meets_leash = true;
            }
        }
        None
    }
}

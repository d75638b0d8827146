use serde::{Deserialize, Serialize};

use super::super::shared::{check_speed, full_speed};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Flee {
    target_key: Key<Option<Actor>>,
    distance: Param<Distance>,
    acceptance_radius: Param<Distance>,
    speed: Param<f64>,
}

impl Default for Flee {
    fn default() -> Self {
        Flee {
            speed: full_speed(),
            target_key: Key::TARGET,
            distance: Distance::metres(10.0).into(),
            acceptance_radius: Distance::metres(0.5).into(),
        }
    }
}

/// Degrees from straight away, in the order that they are tried.
const VEERS: [f32; 5] = [0.0, 45.0, -45.0, 90.0, -90.0];

impl Task for Flee {
    const NAME: &str = "Flee";
    const ABOUT: &str = "Runs `distance` away from the actor in `target_key`, veering if the way is \
        blocked. Fails if there is no actor, or nowhere to run.";
    type State = Option<[f32; 3]>;

    fn start(&self, refuge: &mut Self::State, cx: &mut Context) -> Status {
        let threat = cx.get(self.target_key).and_then(|target| cx.position_of(target));
        let distance = cx.read_length(&self.distance);
        *refuge = threat
            .and_then(|from| VEERS.iter().find_map(|&by| cx.reachable(cx.away_from(from, distance, by))));
        self.tick(refuge, cx)
    }

    fn tick(&self, refuge: &mut Self::State, cx: &mut Context) -> Status {
        let radius = cx.read_length(&self.acceptance_radius);
        refuge.map_or(Status::Failure, |place| {
            cx.go(Goal::Point(place), radius, cx.read(&self.speed) as f32).into()
        })
    }

    fn check(&self, checks: &mut Checks) {
        check_speed(&self.speed, checks);
        checks.declare(Role::TakesTime);
    }
}

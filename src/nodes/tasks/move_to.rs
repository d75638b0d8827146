use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, check_gait, full_speed, metres};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct MoveTo {
    key: Option<Key<Value>>,
    at: Option<Param<[f32; 3]>>,
    #[serde(default = "metres::<1>")]
    acceptance_radius: Param<Distance>,
    #[serde(default = "full_speed")]
    speed: Param<f64>,
    style: Option<crate::Label>,
}

impl Task for MoveTo {
    const NAME: &str = "MoveTo";
    const ABOUT: &str = "Walks to within `acceptance_radius` of the place `at`, or of the place or actor \
        in `key`. Fails if there is no path, or the actor is lost.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let goal = match (&self.at, self.key.map(|key| cx.get(key))) {
            (Some(at), _) => Goal::Point(cx.read(at)),
            (_, Some(Value::Vector(place))) => Goal::Point(place),
            (_, Some(Value::Actor(Some(actor)))) => Goal::Actor(actor),
            _ => return Status::Failure,
        };
        cx.go(goal, cx.read_length(&self.acceptance_radius), cx.read(&self.speed) as f32).into()
    }

    fn check(&self, checks: &mut Checks) {
        match (self.key, &self.at) {
            (Some(key), None) => checks.holds_one_of("key", key, &PLACE_KINDS),
            (None, Some(at)) => checks.point("at", at.fixed().unwrap_or(&[0.0; 3])),
            _ => checks.error("at", "`MoveTo` needs exactly one of `key` and `at`", "give one of them"),
        }
        check_gait(&self.speed, self.style, checks);
        checks.declare(Role::TakesTime);
    }
}

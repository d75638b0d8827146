use serde::{Deserialize, Serialize};

use super::super::shared::{check_gait, full_speed, metres, yes};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct MoveToTarget {
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
    #[serde(default = "metres::<1>")]
    acceptance_radius: Param<Distance>,
    #[serde(default = "yes")]
    stop_on_overlap: bool,
    #[serde(default = "full_speed")]
    speed: Param<f64>,
    style: Option<crate::Label>,
}

impl Task for MoveToTarget {
    const NAME: &str = "MoveToTarget";
    const ABOUT: &str = "Follows the actor in `target_key` as it moves or changes, at `speed` times the \
        leash's speed factor, to within `acceptance_radius`. With `stop_on_overlap`, both bodies' radii \
        count toward arrival. Checks the leash at each think, and a leash aborts it. Fails on a lost target \
        or no path.";
    type State = ();

    #[inline(always)]
    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        if cx.check_leash() {
            return Status::Running;
        }
        let Some(target) = cx.get(self.target_key) else { return Status::Failure };
        let bodies = if self.stop_on_overlap { cx.radius_of(cx.me()) + cx.radius_of(target) } else { 0.0 };
        let pursuit = cx.pursuit_factor(target);
        cx.go(
            Goal::Actor(target),
            cx.read_length(&self.acceptance_radius) + bodies,
            pursuit * cx.read(&self.speed) as f32,
        )
        .into()
    }

    fn check(&self, checks: &mut Checks) {
        check_gait(&self.speed, self.style, checks);
        checks.chases(self.acceptance_radius.fixed().copied(), None);
        checks.declare(Role::Leashes);
        checks.declare(Role::TakesTime);
    }
}

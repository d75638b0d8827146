use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MoveToTarget {
    target_key: Key<Option<Actor>>,
    acceptance_radius: Distance,
    stop_on_overlap: bool,
}

impl Default for MoveToTarget {
    fn default() -> Self {
        MoveToTarget {
            target_key: Key::TARGET,
            acceptance_radius: Distance::metres(1.0),
            stop_on_overlap: true,
        }
    }
}

impl Task for MoveToTarget {
    const NAME: &str = "MoveToTarget";
    const ABOUT: &str = "Follows the actor in `target_key` as it moves or changes, at the leash's \
        speed factor, to within `acceptance_radius`. With `stop_on_overlap`, both bodies' radii count \
        toward arrival. Checks the leash at each think, and a leash aborts it. Fails on a lost target or \
        no path.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        if cx.check_leash() {
            return Status::Running;
        }
        let Some(target) = cx.get(self.target_key).filter(|&target| cx.is_alive(target)) else {
            return Status::Failure;
        };
        let bodies = if self.stop_on_overlap { cx.radius_of(cx.me()) + cx.radius_of(target) } else { 0.0 };
        let speed = if cx.state() == NpcState::Combat { cx.leash().pursuit_factor() } else { 1.0 };
        cx.go(Goal::Actor(target), cx.length(self.acceptance_radius) + bodies, speed).into()
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::Leashes);
    }
}

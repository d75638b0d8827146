use serde::{Deserialize, Serialize};

use super::super::shared::yes;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Wait {
    seconds: Param<f64>,
    #[serde(default)]
    deviation: Param<f64>,
    #[serde(default = "yes")]
    exact: bool,
}

impl Wait {
    pub fn exactly(seconds: Param<f64>) -> Wait {
        Wait { seconds, deviation: Param::default(), exact: true }
    }
}

impl Task for Wait {
    const NAME: &str = "Wait";
    const ABOUT: &str = "Succeeds after `seconds`, give or take up to `deviation`. Without `exact`, it \
        ends at the next scheduled think, and costs no think of its own.";
    type State = Time;

    fn start(&self, until: &mut Time, cx: &mut Context) -> Status {
        let deviation = cx.read(&self.deviation);
        let swing = if deviation > 0.0 { deviation * (2.0 * cx.random() - 1.0) } else { 0.0 };
        *until = cx.now().after(cx.read(&self.seconds) + swing);
        self.tick(until, cx)
    }

    fn tick(&self, until: &mut Time, cx: &mut Context) -> Status {
        if self.exact {
            cx.wake_at(*until);
        }
        cx.allow_skipping(Some(*until));
        if cx.now() < *until { Status::Running } else { Status::Success }
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("seconds", &self.seconds, 0.0..);
        checks.bounds("deviation", &self.deviation, 0.0..);
        checks.declare(Role::NeverFails);
        checks.declare(Role::TakesTime);
    }
}

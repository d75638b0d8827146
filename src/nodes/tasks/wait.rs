use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Wait {
    seconds: f64,
    #[serde(default)]
    deviation: f64,
}

impl Task for Wait {
    const NAME: &str = "Wait";
    const ABOUT: &str = "Succeeds after `seconds`, give or take up to `deviation`.";
    type State = Time;

    fn start(&self, until: &mut Time, cx: &mut Context) -> Status {
        let swing = if self.deviation > 0.0 { self.deviation * (2.0 * cx.random() - 1.0) } else { 0.0 };
        *until = cx.now().after(self.seconds + swing);
        self.tick(until, cx)
    }

    fn tick(&self, until: &mut Time, cx: &mut Context) -> Status {
        cx.allow_skipping(Some(*until));
        if cx.now() < *until { Status::Running } else { Status::Success }
    }

    fn check(&self, checks: &mut Checks) {
        checks.range("seconds", self.seconds, 0.0..);
        checks.range("deviation", self.deviation, 0.0..);
        checks.declare(Role::NeverFails);
    }
}

impl Wait {
    pub fn exactly(seconds: f64) -> Wait {
        Wait { seconds, deviation: 0.0 }
    }
}

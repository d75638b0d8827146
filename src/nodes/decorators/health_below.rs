use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct HealthBelow {
    fraction: f64,
}

impl Decorator for HealthBelow {
    const NAME: &str = "HealthBelow";
    const ABOUT: &str = "The NPC's health is below this `fraction` of full.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.health_of(cx.me()) < self.fraction
    }

    fn check(&self, checks: &mut Checks) {
        checks.range("fraction", self.fraction, 0.0..=1.0);
    }
}

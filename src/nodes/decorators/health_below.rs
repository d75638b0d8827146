use serde::{Deserialize, Serialize};

use super::super::shared::me;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct HealthBelow {
    fraction: Param<f64>,
    #[serde(default = "me")]
    target_key: Key<Option<Actor>>,
}

impl Decorator for HealthBelow {
    const NAME: &str = "HealthBelow";
    const ABOUT: &str = "The health of the actor in `target_key` is below this `fraction` of full. False \
        if there is no living actor.";
    type State = ();

    #[inline(always)]
    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let target = cx.get(self.target_key).filter(|&target| cx.is_alive(target));
        target.is_some_and(|target| cx.health_of(target) < cx.read(&self.fraction))
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("fraction", &self.fraction, 0.0..=1.0);
    }
}

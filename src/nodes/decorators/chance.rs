use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Chance {
    probability: Param<f64>,
}

impl Decorator for Chance {
    const NAME: &str = "Chance";
    const ABOUT: &str = "Holds with this `probability`. It is rolled on entry, and never observed.";
    const OBSERVED: Observed = Observed::Never;
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.random() < cx.read(&self.probability)
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("probability", &self.probability, 0.0..=1.0);
    }
}

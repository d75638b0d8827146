use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Face {
    degrees: Param<f64>,
}

impl Task for Face {
    const NAME: &str = "Face";
    const ABOUT: &str = "Turns to the heading `degrees`, where 0 is along +X, and succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.turn_to((cx.read(&self.degrees) % 360.0) as f32);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

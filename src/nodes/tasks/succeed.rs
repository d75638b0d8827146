use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Succeed;

impl Task for Succeed {
    const NAME: &str = "Succeed";
    const ABOUT: &str = "Succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), _: &mut Context) -> Status {
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

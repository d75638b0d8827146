use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct ResetThreat;

impl Task for ResetThreat {
    const NAME: &str = "ResetThreat";
    const ABOUT: &str = "Sets all threat to zero, keeps everyone in the fight, and succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.reset_threat();
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

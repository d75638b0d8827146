use serde::{Deserialize, Serialize};

use crate::Stance;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct SetStance {
    stance: Stance,
}

impl Task for SetStance {
    const NAME: &str = "SetStance";
    const ABOUT: &str = "Makes the NPC `Aggressive`, `Defensive` (it notices no one by sight) or \
        `Passive` (it takes no threat, and drops what it has), and succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.set_stance(self.stance);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

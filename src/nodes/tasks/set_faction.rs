use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct SetFaction {
    faction: Option<Param<Arc<str>>>,
}

impl Task for SetFaction {
    const NAME: &str = "SetFaction";
    const ABOUT: &str = "Moves the NPC to `faction`, or without one to none, and succeeds. A reset does \
        not undo it.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.set_faction(self.faction.as_ref().map(|faction| cx.read(faction)));
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

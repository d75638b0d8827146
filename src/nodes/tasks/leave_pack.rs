use serde::{Deserialize, Serialize};

use crate::npc::Effect;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct LeavePack;

impl Task for LeavePack {
    const NAME: &str = "LeavePack";
    const ABOUT: &str =
        "Takes the NPC out of its pack for the rest of its life, when this think ends, and succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.effect(Effect::LeavePack);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReturnToSpawn {
    acceptance_radius: Distance,
}

impl Default for ReturnToSpawn {
    fn default() -> Self {
        ReturnToSpawn { acceptance_radius: Distance::metres(0.5) }
    }
}

impl Task for ReturnToSpawn {
    const NAME: &str = "ReturnToSpawn";
    const ABOUT: &str = "Begins leashing if it has not begun, walks to `HomeLocation` at full speed, \
        resets on arrival, and succeeds. Neither the leashing nor the reset aborts it. Fails for an NPC \
        with a route.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.walk_home(cx.length(self.acceptance_radius)).into()
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::ReturnsHome);
    }
}

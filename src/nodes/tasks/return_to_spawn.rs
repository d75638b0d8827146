use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReturnToSpawn {
    acceptance_radius: Distance,
    home_key: Key<[f32; 3]>,
}

impl Default for ReturnToSpawn {
    fn default() -> Self {
        ReturnToSpawn { acceptance_radius: Distance::metres(0.5), home_key: Key::HOME }
    }
}

impl Task for ReturnToSpawn {
    const NAME: &str = "ReturnToSpawn";
    const ABOUT: &str = "Begins leashing if it has not begun, makes the place in `home_key` its home, \
        walks there at full speed, resets on arrival, and succeeds. Neither the leashing nor the reset \
        aborts it. Fails for an NPC with a route.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.set(Key::HOME, cx.get(self.home_key));
        cx.walk_home(cx.length(self.acceptance_radius)).into()
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::ReturnsHome);
    }
}

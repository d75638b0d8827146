use serde::{Deserialize, Serialize};

use super::super::shared::{check_speed, full_speed};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReturnToSpawn {
    acceptance_radius: Param<Distance>,
    home_key: Key<[f32; 3]>,
    speed: Param<f64>,
}

impl Default for ReturnToSpawn {
    fn default() -> Self {
        ReturnToSpawn {
            speed: full_speed(),
            acceptance_radius: Distance::metres(0.5).into(),
            home_key: Key::HOME,
        }
    }
}

impl Task for ReturnToSpawn {
    const NAME: &str = "ReturnToSpawn";
    const ABOUT: &str = "Begins leashing if it has not begun, makes the place in `home_key` its home, \
        walks there at `speed`, resets on arrival, and succeeds. Neither the leashing nor the reset \
        aborts it. Fails for an NPC with a route.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.set(Key::HOME, cx.get(self.home_key));
        cx.walk_home(cx.read_length(&self.acceptance_radius), cx.read(&self.speed) as f32).into()
    }

    fn check(&self, checks: &mut Checks) {
        check_speed(&self.speed, checks);
        checks.declare(Role::TakesTime);

        checks.declare(Role::ReturnsHome);
    }
}

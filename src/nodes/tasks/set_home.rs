use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct SetHome;

impl Task for SetHome {
    const NAME: &str = "SetHome";
    const ABOUT: &str = "Makes the place where the NPC stands its home, and succeeds. Unless it walks \
        points, that is its spawn from now on too.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let here = cx.position();
        if !cx.patrol_mode().walks_points() {
            cx.set(Key::SPAWN, here);
        }
        cx.set(Key::HOME, here);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

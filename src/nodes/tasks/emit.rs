use serde::{Deserialize, Serialize};

use std::sync::Arc;

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Emit {
    name: Arc<str>,
}

impl Task for Emit {
    const NAME: &str = "Emit";
    const ABOUT: &str = "Sends the host an `Emit` event with `name`, and succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.emit(&self.name);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

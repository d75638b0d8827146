use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Emit {
    name: Param<Arc<str>>,
    target_key: Option<Key<Option<Actor>>>,
    value: Option<Param<Value>>,
}

impl Task for Emit {
    const NAME: &str = "Emit";
    const ABOUT: &str = "Sends the host an `Emit` event with `name`, the actor in `target_key` (even a \
        dead one) and `value`, and succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let target = self.target_key.and_then(|key| cx.get(key));
        let value = self.value.as_ref().map(|value| cx.read(value));
        cx.announce(EventKind::Emit { name: cx.read(&self.name), target, value });
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

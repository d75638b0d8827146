use serde::{Deserialize, Serialize};

use crate::Literal;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Set {
    key: Key<Value>,
    value: Literal,
}

impl Task for Set {
    const NAME: &str = "Set";
    const ABOUT: &str = "Writes `value` to `key`, and succeeds.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        if let Some(value) = self.value.0.clone().into_kind(self.key.kind()) {
            cx.set(self.key, value);
        }
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.fits("value", &self.value.0, self.key);
        checks.declare(Role::NeverFails);
    }
}

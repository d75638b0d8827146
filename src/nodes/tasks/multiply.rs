use serde::{Deserialize, Serialize};

use crate::blackboard::Change;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Multiply {
    key: Key<Value>,
    by: Param<f64>,
}

impl Task for Multiply {
    const NAME: &str = "Multiply";
    const ABOUT: &str = "Multiplies the Int or Float in `key` by `by`, and succeeds. An Int is rounded, \
        and saturates.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.alter(self.key, Change::Multiply(cx.read(&self.by)));
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("key", self.key);
        checks.holds_one_of("key", self.key, &[ValueKind::Int, ValueKind::Float]);
        checks.declare(Role::NeverFails);
    }
}

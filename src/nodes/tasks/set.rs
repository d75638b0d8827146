use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Set {
    key: Key<Value>,
    value: Param<Value>,
}

impl Task for Set {
    const NAME: &str = "Set";
    const ABOUT: &str = "Writes `value` to `key`, and succeeds. A range is rolled, unless the key holds \
        a range.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(value) = cx.read(&self.value).into_kind(self.key.kind()) else {
            cx.explain("failed, as an Int key needs a whole number");
            return Status::Failure;
        };
        cx.set(self.key, value);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("key", self.key);
        checks.fits("value", &self.value, self.key);
        checks.declare(Role::NeverFails);
    }
}

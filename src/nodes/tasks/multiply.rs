use serde::{Deserialize, Serialize};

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
        let by = cx.read(&self.by);
        let product = match cx.get(self.key) {
            Value::Int(whole) if by.fract() == 0.0 => Value::Int(whole.saturating_mul(by as i64)),
            Value::Int(whole) => Value::Int((whole as f64 * by).round() as i64),
            value => Value::Float((value.as_number().unwrap_or_default() * by).clamp(f64::MIN, f64::MAX)),
        };
        cx.set(self.key, product);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("key", self.key);
        checks.holds_one_of("key", self.key, &[ValueKind::Int, ValueKind::Float]);
        checks.declare(Role::NeverFails);
    }
}

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Add {
    key: Key<Value>,
    by: Param<Value>,
    modulo: Option<Param<Value>>,
}

impl Task for Add {
    const NAME: &str = "Add";
    const ABOUT: &str = "Adds `by` to the Int or Float in `key`, and succeeds. With `modulo` the sum \
        wraps round, from 0 to below that. An Int saturates.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let read = |param: &Param<Value>| cx.read(param).into_kind(self.key.kind());
        let sum = match (cx.get(self.key), read(&self.by), self.modulo.as_ref().map(read)) {
            (Value::Int(a), Some(Value::Int(b)), None) => Value::Int(a.saturating_add(b)),
            (Value::Int(a), Some(Value::Int(b)), Some(Some(Value::Int(modulo @ 1..)))) => {
                Value::Int((i128::from(a) + i128::from(b)).rem_euclid(modulo.into()) as i64)
            }
            (Value::Float(a), Some(Value::Float(b)), None) => Value::Float((a + b).clamp(f64::MIN, f64::MAX)),
            (Value::Float(a), Some(Value::Float(b)), Some(Some(Value::Float(modulo)))) => {
                Value::Float((a + b).rem_euclid(modulo))
            }
            _ => {
                cx.explain("failed, as an Int key needs whole numbers");
                return Status::Failure;
            }
        };
        cx.set(self.key, sum);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("key", self.key);
        checks.holds_one_of("key", self.key, &[ValueKind::Int, ValueKind::Float]);
        if !matches!(self.key.kind(), ValueKind::Int | ValueKind::Float) {
            return;
        }
        checks.fits("by", &self.by, self.key);
        if let Some(modulo) = &self.modulo {
            checks.fits("modulo", modulo, self.key);
            checks.bounds("modulo", modulo, (std::ops::Bound::Excluded(0.0), std::ops::Bound::Unbounded));
        }
        checks.declare(Role::NeverFails);
    }
}

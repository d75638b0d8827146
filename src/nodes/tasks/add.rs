use serde::{Deserialize, Serialize};

use crate::blackboard::Change;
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
        let change = match (read(&self.by), self.modulo.as_ref().map(read)) {
            (Some(by), modulo @ (None | Some(Some(_)))) => Some(Change::Add(by, modulo.flatten())),
            _ => None,
        };
        if change.is_some_and(|change| cx.alter(self.key, change)) {
            return Status::Success;
        }
        cx.explain("failed, as an Int key needs whole numbers");
        Status::Failure
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("key", self.key);
        checks.holds_one_of("key", self.key, &[ValueKind::Int, ValueKind::Float]);
        if !matches!(self.key.kind(), ValueKind::Int | ValueKind::Float) {
            return;
        }
        checks.fits("by", &self.by, self.key);
        if self.key.kind() == ValueKind::Int && self.by.varying_kind() == Some(ValueKind::Float) {
            let cure = "declare the key as `Float(0)`, or say how to round, with `floor`, `ceil` or `round`";
            checks.warn("by", "this may be a fraction, and the key is an Int", cure);
        }
        if let Some(modulo) = &self.modulo {
            checks.fits("modulo", modulo, self.key);
            checks.bounds("modulo", modulo, (std::ops::Bound::Excluded(0.0), std::ops::Bound::Unbounded));
        }
        checks.declare(Role::NeverFails);
    }
}

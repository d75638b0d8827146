use serde::{Deserialize, Serialize};

use super::super::shared::compare;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Check {
    key: Key<Value>,
    equals: Option<Param<Value>>,
    not_equals: Option<Param<Value>>,
    above: Option<Param<f64>>,
    below: Option<Param<f64>>,
    at_least: Option<Param<f64>>,
    at_most: Option<Param<f64>>,
}

fn without_the_dead(value: Value, cx: &Context) -> Value {
    match value {
        Value::Actor(actor) => Value::Actor(actor.filter(|&actor| cx.is_alive(actor))),
        value => value,
    }
}

impl Decorator for Check {
    const NAME: &str = "Check";
    const ABOUT: &str = "Compares `key` by each of `equals`, `not_equals`, `above`, `below`, `at_least` \
        and `at_most` that is given. With none, the key must be true, not zero, not empty, or a living \
        actor.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        let value = without_the_dead(cx.get(self.key), cx);
        let equals =
            |other| without_the_dead(cx.read(other), cx).into_kind(value.kind()).as_ref() == Some(&value);
        let results = [
            self.equals.as_ref().map(equals),
            self.not_equals.as_ref().map(|other| !equals(other)),
            compare(
                value.as_number().unwrap_or_default(),
                [&self.above, &self.below, &self.at_least, &self.at_most],
                cx,
            ),
        ];
        results.into_iter().flatten().reduce(|all, next| all && next).unwrap_or_else(|| value.is_set())
    }

    fn check(&self, checks: &mut Checks) {
        for (setting, value) in [("equals", &self.equals), ("not_equals", &self.not_equals)] {
            if let Some(value) = value {
                checks.fits(setting, value, self.key);
            }
        }
        let kind = self.key.kind();
        let is_ordered =
            [&self.above, &self.below, &self.at_least, &self.at_most].iter().any(|bound| bound.is_some());
        if is_ordered && !matches!(kind, ValueKind::Int | ValueKind::Float) {
            let message = format!("this key is of the wrong type: it holds {kind:?}, which has no order");
            checks.error("key", message, "name an Int or Float key, or use `equals`");
        }
    }
}

use serde::{Deserialize, Serialize};

use crate::Literal;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Check {
    key: Key<Value>,
    equals: Option<Literal>,
    not_equals: Option<Literal>,
    above: Option<f64>,
    below: Option<f64>,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

impl Decorator for Check {
    const NAME: &str = "Check";
    const ABOUT: &str = "Compares `key` by each of `equals`, `not_equals`, `above`, `below`, \
        `at_least` and `at_most` that is given. With none, the key must be true, not zero, not empty, or \
        a living actor.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        let value = match cx.get(self.key) {
            Value::Actor(actor) => Value::Actor(actor.filter(|&actor| cx.is_alive(actor))),
            value => value,
        };
        let is = |literal: &Literal| literal.0.clone().into_kind(value.kind()).as_ref() == Some(&value);
        let number = match value {
            Value::Int(whole) => whole as f64,
            Value::Float(number) => number,
            _ => 0.0,
        };
        let results = [
            self.equals.as_ref().map(is),
            self.not_equals.as_ref().map(|literal| !is(literal)),
            self.above.map(|bound| number > bound),
            self.below.map(|bound| number < bound),
            self.at_least.map(|bound| number >= bound),
            self.at_most.map(|bound| number <= bound),
        ];
        results.into_iter().flatten().reduce(|all, next| all && next).unwrap_or_else(|| is_set(&value))
    }

    fn check(&self, checks: &mut Checks) {
        for (setting, literal) in [("equals", &self.equals), ("not_equals", &self.not_equals)] {
            if let Some(literal) = literal {
                checks.fits(setting, &literal.0, self.key);
            }
        }
        let kind = self.key.kind();
        let ordered = self.above.or(self.below).or(self.at_least).or(self.at_most).is_some();
        if ordered && !matches!(kind, ValueKind::Int | ValueKind::Float) {
            let message = format!("this key is of the wrong type: it holds {kind:?}, which has no order");
            checks.error("key", message, "name an Int or Float key, or use `equals`");
        }
    }
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Bool(truth) => *truth,
        Value::Int(whole) => *whole != 0,
        Value::Float(number) => *number != 0.0,
        Value::Text(text) => !text.is_empty(),
        Value::Vector(place) => *place != [0.0; 3],
        value => *value != Value::Actor(None),
    }
}

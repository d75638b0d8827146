use serde::{Deserialize, Serialize};

use super::super::shared::PLACE_KINDS;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct TargetWithin {
    distance: Param<Distance>,
    #[serde(default = "target_key")]
    target_key: Key<Value>,
}

fn target_key() -> Key<Value> {
    Key::TARGET.untyped()
}

impl Decorator for TargetWithin {
    const NAME: &str = "TargetWithin";
    const ABOUT: &str = "The actor or place in `target_key` is within `distance`. False if there is \
        none.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let distance = match cx.get(self.target_key) {
            Value::Actor(actor) => actor.and_then(|actor| cx.distance_to(actor)),
            Value::Vector(place) => Some(cx.distance_to_place(place)),
            _ => None,
        };
        distance.is_some_and(|distance| distance <= cx.read_length(&self.distance))
    }

    fn check(&self, checks: &mut Checks) {
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
    }
}

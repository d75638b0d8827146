use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, from_me, target};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct TargetWithin {
    distance: Param<Distance>,
    #[serde(default = "target")]
    target_key: Key<Value>,
    #[serde(default = "from_me")]
    from_key: Key<Value>,
}

impl Decorator for TargetWithin {
    const NAME: &str = "TargetWithin";
    const ABOUT: &str = "The actor or place in `target_key` is within `distance` of the one in `from_key`. \
        False if there is none.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let place = |key| match cx.get(key) {
            Value::Actor(actor) => cx.position_of(actor?).map(glam::Vec3::from),
            Value::Vector(place) => Some(place.into()),
            _ => None,
        };
        let ends = place(self.target_key).zip(place(self.from_key));
        ends.is_some_and(|(to, from)| to.distance(from) <= cx.read_length(&self.distance))
    }

    fn check(&self, checks: &mut Checks) {
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
        checks.holds_one_of("from_key", self.from_key, &PLACE_KINDS);
    }
}

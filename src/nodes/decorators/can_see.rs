use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, from_me, place_in, target};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct CanSee {
    #[serde(default = "target")]
    target_key: Key<Value>,
    #[serde(default = "from_me")]
    from_key: Key<Value>,
}

impl Decorator for CanSee {
    const NAME: &str = "CanSee";
    const ABOUT: &str = "There is a line of sight from the actor or place in `from_key` to the one in \
        `target_key`. False for someone who is lost.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        match (cx.get(self.from_key), cx.get(self.target_key)) {
            (Value::Actor(Some(from)), Value::Actor(Some(to))) => {
                !cx.is_lost(from) && !cx.is_lost(to) && cx.has_sight_between(from, to)
            }
            _ => {
                let ends = place_in(self.from_key, cx).zip(place_in(self.target_key, cx));
                ends.is_some_and(|(from, to)| cx.is_line_clear(from, to))
            }
        }
    }

    fn check(&self, checks: &mut Checks) {
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
        checks.holds_one_of("from_key", self.from_key, &PLACE_KINDS);
    }
}

use serde::{Deserialize, Serialize};

use super::super::shared::PLACE_KINDS;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct CanSee {
    #[serde(default = "target_key")]
    target_key: Key<Value>,
}

fn target_key() -> Key<Value> {
    Key::TARGET.untyped()
}

impl Decorator for CanSee {
    const NAME: &str = "CanSee";
    const ABOUT: &str = "The NPC has a line of sight to the actor or place in `target_key`. False for \
        someone who is lost.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        match cx.get(self.target_key) {
            Value::Actor(Some(actor)) => !cx.is_lost(actor) && cx.can_see(actor),
            Value::Vector(place) => cx.is_line_clear(cx.position(), place),
            _ => false,
        }
    }

    fn check(&self, checks: &mut Checks) {
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
    }
}

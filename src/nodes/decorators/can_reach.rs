use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, place_in, target};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct CanReach {
    #[serde(default = "target")]
    target_key: Key<Value>,
}

impl Decorator for CanReach {
    const NAME: &str = "CanReach";
    const ABOUT: &str = "The NPC has a path to the actor or place in `target_key`, or the host cannot \
        say. False for someone who is lost.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        place_in(self.target_key, cx).is_some_and(|place| cx.can_reach(place))
    }

    fn check(&self, checks: &mut Checks) {
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
    }
}

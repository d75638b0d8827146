use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, target};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct FaceTarget {
    #[serde(default = "target")]
    target_key: Key<Value>,
}

impl Task for FaceTarget {
    const NAME: &str = "FaceTarget";
    const ABOUT: &str = "Turns toward the actor or place in `target_key`. Fails if there is none.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let place = match cx.get(self.target_key) {
            Value::Vector(place) => Some(place),
            Value::Actor(Some(actor)) => cx.position_of(actor),
            _ => None,
        };
        let Some(place) = place else { return Status::Failure };
        cx.face(place);
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
    }
}

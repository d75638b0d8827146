use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FactionAttitude {
    target_key: Key<Option<Actor>>,
    required: Attitude,
}

impl Default for FactionAttitude {
    fn default() -> Self {
        FactionAttitude { target_key: Key::TARGET, required: Attitude::Hostile }
    }
}

impl Decorator for FactionAttitude {
    const NAME: &str = "FactionAttitude";
    const ABOUT: &str = "The NPC's attitude to the actor in `target_key` is the `required` one: \
        `Hostile`, `Neutral` or `Friendly`. False if there is no actor.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.get(self.target_key).and_then(|target| cx.attitude_to(target)) == Some(self.required)
    }
}

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Ignore {
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
    seconds: Param<f64>,
}

impl Task for Ignore {
    const NAME: &str = "Ignore";
    const ABOUT: &str = "For `seconds`, treats the actor in `target_key` as hidden: it is not noticed, targeted or \
        found by a search, and keeps its threat. Fails if there is no living actor.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(actor) = cx.get(self.target_key).filter(|&actor| cx.is_alive(actor)) else {
            return Status::Failure;
        };
        cx.ignore(actor, cx.read(&self.seconds));
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("seconds", &self.seconds, 0.0..);
    }
}

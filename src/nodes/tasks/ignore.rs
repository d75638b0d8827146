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
    const ABOUT: &str = "For `seconds`, even through a reset, treats the actor in `target_key` as hidden: it is not noticed, targeted or \
        found by a search, and keeps its threat. A corpse is only passed over by searches. Fails if there is no one.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        match cx.get(self.target_key) {
            Some(actor) if cx.is_alive(actor) => cx.ignore(actor, cx.read(&self.seconds)),
            Some(actor) if cx.corpse(actor).is_some() => cx.ignore_corpse(actor, cx.read(&self.seconds)),
            _ => return Status::Failure,
        }
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("seconds", &self.seconds, 0.0..);
    }
}

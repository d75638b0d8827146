use serde::{Deserialize, Serialize};

use super::super::shared::status;
use crate::base::POSITIVE;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct SetTarget {
    #[serde(default = "Key::target")]
    key: Key<Option<Actor>>,
    seconds: Option<Param<f64>>,
}

impl Task for SetTarget {
    const NAME: &str = "SetTarget";
    const ABOUT: &str = "Makes the actor in `key` the NPC's real target, whatever the threat, and starts a fight if \
        need be. With `seconds` it is a fixation, which no taunt breaks. Without, it lasts until that actor is lost, \
        someone taunts, or the next `SetTarget`. Fails on someone who is lost or has a worse standing than another foe, \
        and while it takes no threat.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let seconds = self.seconds.as_ref().map(|seconds| cx.read(seconds));
        let target = cx.get(self.key).filter(|&target| !cx.is_lost(target));
        status(target.is_some_and(|target| cx.insist_on(target, seconds)))
    }

    fn check(&self, checks: &mut Checks) {
        if let Some(seconds) = &self.seconds {
            checks.bounds("seconds", seconds, POSITIVE);
        }
    }
}

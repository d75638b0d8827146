use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct FindThreatTarget {
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Task for FindThreatTarget {
    const NAME: &str = "FindThreatTarget";
    const ABOUT: &str = "Writes the NPC's current target to `target_key`. Fails if there is none.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.set_to_target(self.target_key);
        if cx.target().is_some() { Status::Success } else { Status::Failure }
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("target_key", self.target_key);
    }
}

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CallForHelp {
    radius: Distance,
}

impl Default for CallForHelp {
    fn default() -> Self {
        CallForHelp { radius: Distance::metres(10.0) }
    }
}

impl Task for CallForHelp {
    const NAME: &str = "CallForHelp";
    const ABOUT: &str = "Brings idle and patrolling friends within `radius` into the fight, and \
        succeeds. Those who come call no others. Fails if there is no target.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.call_for_help(cx.length(self.radius));
        if cx.target().is_some() { Status::Success } else { Status::Failure }
    }
}

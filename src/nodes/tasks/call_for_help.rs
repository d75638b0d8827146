use serde::{Deserialize, Serialize};

use super::super::shared::{metres, status, yes};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct CallForHelp {
    #[serde(default = "metres::<10>")]
    radius: Param<Distance>,
    #[serde(default = "yes")]
    in_sight: bool,
}

impl Task for CallForHelp {
    const NAME: &str = "CallForHelp";
    const ABOUT: &str = "Brings idle and patrolling friends within `radius` into the fight, and \
        succeeds. With `in_sight`, only those on its storey who can see it come. Those who come call \
        no others. Fails if there is no target.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.call_for_help(cx.read_length(&self.radius), self.in_sight);
        status(cx.target().is_some())
    }
}

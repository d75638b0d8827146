use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct AbilityReady {
    ability: Param<Ability>,
}

impl Decorator for AbilityReady {
    const NAME: &str = "AbilityReady";
    const ABOUT: &str = "The host says that `ability` could be used now. It holds while its own branch \
        runs.";
    const OBSERVED: Observed = Observed::UntilEntered;
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.is_ready(&cx.read(&self.ability))
    }
}

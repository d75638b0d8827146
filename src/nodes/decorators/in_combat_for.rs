use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct InCombatFor {
    seconds: Param<f64>,
}

impl Decorator for InCombatFor {
    const NAME: &str = "InCombatFor";
    const ABOUT: &str = "The NPC is in combat, and was pulled at least `seconds` ago.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        cx.engaged_at().is_some_and(|pull| cx.now() >= pull.after(cx.read(&self.seconds)))
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("seconds", &self.seconds, 0.0..);
    }
}

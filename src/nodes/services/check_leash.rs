use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CheckLeash {
    state_key: Key<Arc<str>>,
}

impl Default for CheckLeash {
    fn default() -> Self {
        CheckLeash { state_key: Key::STATE }
    }
}

impl Service for CheckLeash {
    const NAME: &str = "CheckLeash";
    const ABOUT: &str = "Begins leashing if a fight has drawn the NPC too far from home, and writes \
        its state to `state_key`.";
    const RUNS_ON_WAKE: bool = true;
    type State = ();

    #[inline(always)]
    fn run(&self, _: &mut (), cx: &mut Context) {
        cx.check_leash();
        cx.write_state(self.state_key);
        cx.allow_skipping(None);
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("state_key", self.state_key);
        checks.declare(Role::Leashes);
    }
}

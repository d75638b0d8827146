use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct IsLeashing {
    include_soft: bool,
}

impl Decorator for IsLeashing {
    const NAME: &str = "IsLeashing";
    const ABOUT: &str = "The NPC is leashing or, with `include_soft`, is fighting in the soft zone.";
    type State = ();

    #[inline(always)]
    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        cx.state() == NpcState::Leashing
            || (self.include_soft && cx.state() == NpcState::Combat && cx.leash().in_soft_zone())
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::ServesLeash);
    }
}

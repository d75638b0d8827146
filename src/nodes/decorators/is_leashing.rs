use serde::{Deserialize, Serialize};

use super::super::shared::{me, someone_else};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct IsLeashing {
    #[serde(default)]
    include_soft: bool,
    #[serde(default = "me")]
    target_key: Key<Option<Actor>>,
}

impl Decorator for IsLeashing {
    const NAME: &str = "IsLeashing";
    const ABOUT: &str = "The NPC in `target_key` is leashing. With `include_soft`, this NPC counts while it fights in the soft zone.";
    type State = ();

    #[inline(always)]
    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        if let Some(other) = someone_else(self.target_key, cx) {
            return cx.is_leashing(other);
        }
        cx.state() == NpcState::Leashing
            || (self.include_soft && cx.state() == NpcState::Combat && cx.leash().in_soft_zone())
    }

    fn check(&self, checks: &mut Checks) {
        if self.target_key.index == Key::ME.index {
            checks.declare(Role::ServesLeash);
        }
    }
}

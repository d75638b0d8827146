use serde::{Deserialize, Serialize};

use super::super::shared::{me, someone_else};
use crate::Control;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct IsControlled {
    kind: Option<Control>,
    #[serde(default = "me")]
    target_key: Key<Option<Actor>>,
}

impl Decorator for IsControlled {
    const NAME: &str = "IsControlled";
    const ABOUT: &str = "The NPC in `target_key` is under crowd control of this `kind` (`Stunned`, `Feared` or \
        `Rooted`), or of any. While it is stunned or feared itself, only its reactions ask.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        match someone_else(self.target_key, cx) {
            Some(other) => cx.is_other_controlled(other, self.kind),
            None => cx.is_controlled(self.kind),
        }
    }
}

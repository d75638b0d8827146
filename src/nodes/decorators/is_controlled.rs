use serde::{Deserialize, Serialize};

use crate::Control;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct IsControlled {
    kind: Option<Control>,
}

impl Decorator for IsControlled {
    const NAME: &str = "IsControlled";
    const ABOUT: &str = "The NPC is under crowd control of this `kind` (`Stunned`, `Feared` or \
        `Rooted`), or of any. While it is stunned or feared, only reactions ask.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.is_controlled(self.kind)
    }
}

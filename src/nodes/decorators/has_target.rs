use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct HasTarget {
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Decorator for HasTarget {
    const NAME: &str = "HasTarget";
    const ABOUT: &str = "`target_key` holds a living actor.";
    type State = ();

    #[inline(always)]
    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        cx.get(self.target_key).is_some_and(|target| cx.is_alive(target))
    }
}

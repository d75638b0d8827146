use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::shared::me;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct HasTag {
    tag: Param<Arc<str>>,
    #[serde(default = "me")]
    target_key: Key<Option<Actor>>,
}

impl Decorator for HasTag {
    const NAME: &str = "HasTag";
    const ABOUT: &str = "The host says that the actor in `target_key` has this `tag`, such as an aura.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.get(self.target_key).is_some_and(|actor| cx.has_tag(actor, &cx.read(&self.tag)))
    }
}

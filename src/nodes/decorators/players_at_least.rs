use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct PlayersAtLeast {
    count: Param<u32>,
}

impl Decorator for PlayersAtLeast {
    const NAME: &str = "PlayersAtLeast";
    const ABOUT: &str = "The NPC is scaled for a party of at least `count` players.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        cx.difficulty().players >= cx.read(&self.count)
    }
}

use serde::{Deserialize, Serialize};

use crate::Tier;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct TierAtLeast {
    tier: Tier,
}

impl Decorator for TierAtLeast {
    const NAME: &str = "TierAtLeast";
    const ABOUT: &str = "The NPC is scaled for this `tier` or a harder one: `Normal`, `Hard` or \
        `Mythic`.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        cx.difficulty().tier >= self.tier
    }
}

use serde::{Deserialize, Serialize};

use crate::DefinitionName;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct SummonsBelow {
    count: Param<u32>,
    npc: Option<Param<DefinitionName>>,
}

impl Decorator for SummonsBelow {
    const NAME: &str = "SummonsBelow";
    const ABOUT: &str = "The NPC has fewer than `count` living summons, of the definition `npc` if that \
        is given.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let living = cx.summons(self.npc.as_ref().map(|npc| cx.read(npc)).as_ref());
        living < cx.read(&self.count) as usize
    }
}

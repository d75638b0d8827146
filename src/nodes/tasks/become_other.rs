use serde::{Deserialize, Serialize};

use crate::DefinitionName;
use crate::npc::Effect;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Become {
    npc: Param<DefinitionName>,
    #[serde(default)]
    survives_reset: bool,
}

impl Task for Become {
    const NAME: &str = "Become";
    const ABOUT: &str = "Gives the NPC the definition `npc` when this think ends, and succeeds. It keeps its place, its \
        spawner's slot, its fight, its share of health and its keys of the same name. A change that is made in a fight \
        is undone by the next reset, unless it `survives_reset`. At a death, put `Revive(target_key: \"Me\")` before it.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let is_lasting = self.survives_reset || cx.npc.is_calm();
        cx.effect(Effect::Become { definition: cx.read(&self.npc).index, is_lasting });
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

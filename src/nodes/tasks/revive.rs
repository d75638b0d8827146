use serde::{Deserialize, Serialize};

use crate::base::POSITIVE;
use crate::npc::Effect;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Revive {
    target_key: Key<Option<Actor>>,
    health: Param<f64>,
}

impl Default for Revive {
    fn default() -> Self {
        Revive { target_key: Key::TARGET, health: 1.0.into() }
    }
}

impl Task for Revive {
    const NAME: &str = "Revive";
    const ABOUT: &str = "Raises the corpse in `target_key`, with the share `health` of its full health, and succeeds. \
        A friend who rises joins the NPC's fight. In a reaction to `Died` it can raise `\"Me\"`, and then keeps its fight, its \
        keys and its `Once`s. Fails if there is no corpse.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let is_dead = |&actor: &Actor| cx.corpse(actor).is_some() || (actor == cx.me() && cx.is_dying);
        let Some(corpse) = cx.get(self.target_key).filter(is_dead) else {
            cx.explain("failed, as `target_key` holds no corpse");
            return Status::Failure;
        };
        let is_friend = corpse == cx.me() || cx.attitude_to_anyone(corpse) == Some(Attitude::Friendly);
        let foes = if is_friend { cx.npc.foes(cx.now()) } else { Vec::new() };
        cx.effect(Effect::Revive { corpse, health: cx.read(&self.health), foes });
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("health", &self.health, (POSITIVE.0, std::ops::Bound::Included(1.0)));
    }
}

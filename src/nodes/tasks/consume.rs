use serde::{Deserialize, Serialize};

use crate::npc::{ActorKind, ClaimKey, Effect};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Consume {
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Task for Consume {
    const NAME: &str = "Consume";
    const ABOUT: &str = "Uses up the object or the NPC's corpse in `target_key`: the host removes its body, and no one \
        finds it again. It takes a tick, so that of two who try at once only one succeeds. Fails on anything else.";
    type State = ();

    fn start(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(thing) = self.thing(cx) else { return Status::Failure };
        if !cx.can_wait() {
            cx.effect(Effect::Consume(thing));
            return Status::Success;
        }
        cx.ask_for_slot(ClaimKey { name: Self::NAME.into(), target: Some(thing), pack: None }, 1);
        Status::Running
    }

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        match (cx.slot_status(Self::NAME), self.thing(cx)) {
            (Status::Success, Some(thing)) => {
                cx.effect(Effect::Consume(thing));
                Status::Success
            }
            (Status::Running, Some(_)) => Status::Running,
            _ => Status::Failure,
        }
    }

    fn end(&self, _: &mut (), cx: &mut Context, _: Outcome) {
        cx.give_slot_back(Self::NAME);
    }
}

impl Consume {
    fn thing(&self, cx: &mut Context) -> Option<Actor> {
        let is_there = |&actor: &Actor| match cx.outside().world.actors.get(actor).map(|record| record.kind) {
            Some(ActorKind::Object) => cx.is_alive(actor) && !cx.has_used(actor),
            Some(ActorKind::Npc) => cx.corpse(actor).is_some(),
            _ => false,
        };
        let thing = cx.get(self.target_key).filter(is_there);
        if thing.is_none() {
            cx.explain("failed, as `target_key` holds no object and no NPC's corpse");
        }
        thing
    }
}

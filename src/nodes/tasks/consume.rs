use serde::{Deserialize, Serialize};

use crate::npc::{ActorKind, Effect};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Consume {
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Task for Consume {
    const NAME: &str = "Consume";
    const ABOUT: &str = "Uses up the object or the NPC's corpse in `target_key`: the host removes its body, and no one \
        finds it again. Fails on anything else.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let is_there = |&actor: &Actor| match cx.outside().world.actors.get(actor).map(|record| record.kind) {
            Some(ActorKind::Object) => cx.is_alive(actor) && !cx.has_used(actor),
            Some(ActorKind::Npc) => cx.corpse(actor).is_some(),
            _ => false,
        };
        let Some(actor) = cx.get(self.target_key).filter(is_there) else {
            cx.explain("failed, as `target_key` holds no object and no NPC's corpse");
            return Status::Failure;
        };
        cx.effect(Effect::Consume(actor));
        Status::Success
    }
}

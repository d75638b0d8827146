use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct PlayAbility {
    ability: Ability,
    #[serde(default = "wait_for_end")]
    wait_for_end: bool,
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

fn wait_for_end() -> bool {
    true
}

impl Task for PlayAbility {
    const NAME: &str = "PlayAbility";
    const ABOUT: &str = "Activates `ability` by its tag, on the actor in `target_key` if there is \
        one. Runs until the host says it ended or, without `wait_for_end`, accepted it. Fails if it is \
        refused or interrupted. It is cancelled if its target dies, and finishes if the target only \
        changes.";
    type State = ();

    fn start(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.activate(&self.ability, cx.get(self.target_key));
        Status::Running
    }

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        match cx.ability_progress() {
            Progress::Underway if !self.wait_for_end => Status::Success,
            progress => progress.into(),
        }
    }
}

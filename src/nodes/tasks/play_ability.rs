use serde::{Deserialize, Serialize};

use super::super::shared::yes;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct PlayAbility {
    ability: Param<Ability>,
    #[serde(default = "yes")]
    wait_for_end: bool,
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
    at: Option<Param<[f32; 3]>>,
}

impl Task for PlayAbility {
    const NAME: &str = "PlayAbility";
    const ABOUT: &str = "Activates `ability` by its tag, at the place `at`, or else on the actor in \
        `target_key` if there is one. Runs until the host says it ended or, without `wait_for_end`, accepted \
        it. Fails if it is not ready or out of range, is refused or interrupted, or the actor is lost. It is \
        cancelled if its target dies, and finishes if the target only changes. In a reaction it succeeds at once.";
    type State = ();

    fn start(&self, _: &mut (), cx: &mut Context) -> Status {
        if !cx.can_act() {
            cx.explain("failed, as the NPC is stunned or feared");
            return Status::Failure;
        }
        let ability = cx.read(&self.ability);
        match (&self.at, cx.get(self.target_key)) {
            (Some(at), _) => cx.activate_at(&ability, cx.read(at)),
            (None, Some(target)) if cx.is_lost(target) => {
                cx.explain("failed, as its target is lost");
                return Status::Failure;
            }
            (None, target) => cx.activate(&ability, target),
        }
        if cx.can_wait() { cx.ability_progress().into() } else { Status::Success }
    }

    #[inline(always)]
    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        match cx.ability_progress() {
            Progress::Underway if !self.wait_for_end => Status::Success,
            progress => progress.into(),
        }
    }

    fn has_succeeded(&self, _: &(), cx: &Context) -> bool {
        cx.ability_progress() == Progress::Done
    }

    fn check(&self, checks: &mut Checks) {
        if let Some(at) = self.at.as_ref().and_then(Param::fixed) {
            checks.point("at", at);
        }
    }
}

use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, place_in};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Teleport {
    key: Option<Key<Value>>,
    at: Option<Param<[f32; 3]>>,
}

impl Task for Teleport {
    const NAME: &str = "Teleport";
    const ABOUT: &str = "Puts the NPC at the place `at`, or at the place or actor in `key`, and succeeds. It needs no \
        path, and a root does not stop it. Fails if no one can stand there, or the actor is lost.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let place = self.at.as_ref().map(|at| cx.read(at)).or_else(|| place_in(self.key?, cx));
        if place.is_some_and(|place| cx.teleport(place)) {
            return Status::Success;
        }
        cx.explain("failed, as it has no place to stand on");
        Status::Failure
    }

    fn check(&self, checks: &mut Checks) {
        match (self.key, &self.at) {
            (Some(key), None) => checks.holds_one_of("key", key, &PLACE_KINDS),
            (None, Some(at)) => checks.point("at", at.fixed().unwrap_or(&[0.0; 3])),
            _ => checks.error("at", "`Teleport` needs exactly one of `key` and `at`", "give one of them"),
        }
    }
}

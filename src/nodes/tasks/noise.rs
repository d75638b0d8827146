use serde::{Deserialize, Serialize};

use super::super::shared::me;
use crate::prelude::*;
use crate::{Among, Message, Pick, Search, Signal};

#[derive(Serialize, Deserialize)]
pub(crate) struct Noise {
    radius: Param<Distance>,
    at: Option<Param<[f32; 3]>>,
    #[serde(default = "me")]
    who: Key<Option<Actor>>,
}

impl Task for Noise {
    const NAME: &str = "Noise";
    const ABOUT: &str = "Gives the signal `Heard` to every other NPC within `radius` of this one, or of the place \
        `at`, and succeeds. The signal has that place, and the actor in `who`.";
    // Only so that the list keeps its room.
    const REMEMBERS: bool = true;
    type State = Vec<Actor>;

    fn tick(&self, hearers: &mut Vec<Actor>, cx: &mut Context) -> Status {
        if cx.may_send(&Signal::Heard) {
            let at = Some(self.at.as_ref().map_or(cx.position(), |at| cx.read(at)));
            let within = Some(cx.read_length(&self.radius));
            let search = Search {
                around: at,
                within,
                by: Pick::Nearest,
                include_lost: true,
                ..Search::among(Among::Anyone)
            };
            cx.find_all(&search, hearers);
            for to in hearers.drain(..) {
                cx.send_message(to, Signal::Heard, Message { who: cx.get(self.who), value: None, at });
            }
        }
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.point("at", self.at.as_ref().and_then(Param::fixed).unwrap_or(&[0.0; 3]));
        checks.declare(Role::NeverFails);
    }
}

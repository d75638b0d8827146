use serde::{Deserialize, Serialize};

use super::super::shared::me;
use crate::prelude::*;
use crate::{Among, Message, Pick, Search, Signal};

#[derive(Serialize, Deserialize)]
pub(crate) struct Send {
    to: Recipients,
    signal: Signal,
    #[serde(default = "me")]
    who: Key<Option<Actor>>,
    value: Option<Param<Value>>,
    at: Option<Param<[f32; 3]>>,
}

#[derive(Serialize, Deserialize)]
enum Recipients {
    Key(Key<Option<Actor>>),
    Pack,
    Summons,
    Friends(Param<Distance>),
}

impl Task for Send {
    const NAME: &str = "Send";
    const ABOUT: &str = "Sends `signal`, with the actor in `who`, `value` and the place `at`, `to` `Key(\"name\")`, \
        `Pack` (the other members), `Summons` or `Friends(radius)`. It arrives on the next tick. It \
        succeeds, even if no one is there.";
    // Only so that the list keeps its room.
    const REMEMBERS: bool = true;
    type State = Vec<Actor>;

    fn tick(&self, recipients: &mut Vec<Actor>, cx: &mut Context) -> Status {
        if !cx.may_send(&self.signal) {
            return Status::Success;
        }
        let who = cx.get(self.who);
        let value = self.value.as_ref().map(|value| cx.read(value));
        let at = self.at.as_ref().map(|at| cx.read(at));
        let mut search = Search::among(Among::Pack);
        search.by = Pick::Nearest;
        search.include_lost = true;
        recipients.clear();
        match &self.to {
            Recipients::Key(key) => recipients.extend(cx.get(*key)),
            Recipients::Pack => cx.find_all(&search, recipients),
            Recipients::Summons => {
                search.from = Among::Summons;
                cx.find_all(&search, recipients);
            }
            Recipients::Friends(radius) => {
                search.from = Among::Friends;
                search.within = Some(cx.read_length(radius));
                cx.find_all(&search, recipients);
            }
        }
        for to in recipients.drain(..) {
            cx.send_message(to, self.signal.clone(), Message { who, value: value.clone(), at });
        }
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.declare(Role::NeverFails);
    }
}

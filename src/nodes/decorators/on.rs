use serde::{Deserialize, Serialize};

use super::super::shared::is_put_off;
use crate::npc::MessageKeys;
use crate::prelude::*;
use crate::{Message, Signal};

#[derive(Serialize, Deserialize)]
pub(crate) struct On {
    signal: Signal,
    who: Option<Key<Option<Actor>>>,
    value: Option<Key<Value>>,
    at: Option<Key<[f32; 3]>>,
    #[serde(default = "expires")]
    expires: Param<f64>,
}

fn expires() -> Param<f64> {
    5.0.into()
}

/// Seconds. It is as good as never.
const MAX_EXPIRY: f64 = 1e9;

impl On {
    fn keys(&self) -> MessageKeys {
        MessageKeys { who: self.who, value: self.value, at: self.at }
    }

    fn find(&self, cx: &mut Context) -> Option<usize> {
        cx.find_suitable_signal(&self.signal, cx.read(&self.expires), self.keys())
    }
}

impl Decorator for On {
    const NAME: &str = "On";
    const ABOUT: &str = "Holds while such a `signal` waits, and while its branch runs. Entering the \
        branch takes the oldest for which the guards after it hold, and writes its actor to the key `who`, its value to `value` and its place to `at`. A \
        signal that waits longer than `expires` is dropped. If crowd control, a reload or every foe's hiding aborts the \
        branch, the signal waits again.";
    const OBSERVED: Observed = Observed::UntilHandled;
    /// What came with the signal that the branch is answering.
    type State = Option<Message>;

    fn holds(&self, _: &Self::State, cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        self.find(cx).is_some()
    }

    fn branch_started(&self, taken: &mut Self::State, cx: &mut Context) {
        // A later guard that searches at random may answer otherwise the second time.
        *taken = match self.find(cx) {
            Some(index) => cx.take_signal_at(index),
            None => cx.take_signal(&self.signal, cx.read(&self.expires)),
        };
        if let Some(message) = taken {
            cx.write_message(message, self.keys());
            if let Some(corpse) = message.who.filter(|_| self.signal.names_the_dead()) {
                cx.note_pick(corpse);
            }
        }
    }

    fn branch_ended(&self, taken: &mut Self::State, cx: &mut Context, outcome: Outcome) {
        let Some(message) = taken.take() else { return };
        if let Some(corpse) = message.who.filter(|_| self.signal.names_the_dead()) {
            cx.forget_corpse(corpse);
        }
        if is_put_off(outcome, cx) {
            cx.put_back_signal(&self.signal, message);
        }
    }

    fn check(&self, checks: &mut Checks) {
        checks.receives(&self.signal, self.who, self.value);
        checks.receives_place(&self.signal, self.at);
        if self.signal == Signal::Died {
            checks.warn(
                "signal",
                "no branch runs after a death",
                "use a reaction: `on: [(signal: Died, then: [...])]`. What takes time needs a living NPC: `Summon` one there, or `Revive` this one",
            );
        }
        checks.bounds("expires", &self.expires, 0.0..=MAX_EXPIRY);
        checks.waits_for(&self.signal, self.expires.fixed().copied().unwrap_or(MAX_EXPIRY));
    }
}

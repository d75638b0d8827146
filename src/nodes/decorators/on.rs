use serde::{Deserialize, Serialize};

use crate::Signal;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct On {
    signal: Signal,
    who: Option<Key<Option<Actor>>>,
    value: Option<Key<Value>>,
    #[serde(default = "expires")]
    expires: Param<f64>,
}

fn expires() -> Param<f64> {
    5.0.into()
}

/// Seconds. It is as good as never.
const MAX_EXPIRY: f64 = 1e9;

impl Decorator for On {
    const NAME: &str = "On";
    const ABOUT: &str = "Holds while such a `signal` waits, and while its branch runs. Entering the \
        branch takes the oldest, and writes its actor to the key `who` and its value to the key `value`. A \
        signal that waits longer than `expires` is dropped.";
    const OBSERVED: Observed = Observed::UntilHandled;
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        cx.has_signal(&self.signal, cx.read(&self.expires))
    }

    fn branch_started(&self, _: &mut (), cx: &mut Context) {
        if let Some(message) = cx.take_signal(&self.signal, cx.read(&self.expires)) {
            cx.write_message(&message, self.who, self.value);
        }
    }

    fn check(&self, checks: &mut Checks) {
        checks.receives(&self.signal, self.who, self.value);
        if self.signal == Signal::Died {
            checks.warn(
                "signal",
                "no branch runs after a death",
                "use a reaction: `on: [(signal: Died, then: [...])]`",
            );
        }
        checks.bounds("expires", &self.expires, 0.0..=MAX_EXPIRY);
        checks.waits_for(&self.signal, self.expires.fixed().copied().unwrap_or(MAX_EXPIRY));
    }
}

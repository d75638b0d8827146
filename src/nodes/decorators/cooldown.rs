use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Cooldown {
    seconds: f64,
}

impl Decorator for Cooldown {
    const NAME: &str = "Cooldown";
    const ABOUT: &str = "Does not hold for `seconds` after its branch has succeeded or been aborted. \
        It runs on game time whether or not it is visited, and a reset clears it.";
    type State = Option<Time>;

    fn holds(&self, ready_at: &Option<Time>, cx: &mut Context) -> bool {
        let later = ready_at.filter(|&time| time > cx.now());
        cx.allow_skipping(later);
        later.is_none()
    }

    fn branch_ended(&self, ready_at: &mut Option<Time>, cx: &mut Context, outcome: Outcome) {
        if outcome != Outcome::Failure {
            *ready_at = Some(cx.now().after(self.seconds));
        }
    }

    fn check(&self, checks: &mut Checks) {
        checks.range("seconds", self.seconds, 0.0..);
    }
}

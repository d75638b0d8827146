use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Every {
    seconds: Param<f64>,
    first: Option<Param<f64>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// `None` until it is first asked.
    due: Option<Time>,
    run: Option<Run>,
}

/// Its branch is running.
#[derive(Serialize, Deserialize)]
struct Run {
    next_due: Time,
    accepted_before: u32,
}

impl Clock {
    fn set_due(&mut self, due: Time, cx: &mut Context) {
        self.due = Some(due);
        cx.wake_at(due);
        cx.explain(format_args!("became next due at {:.2} s", due.as_secs()));
    }
}

impl Decorator for Every {
    const NAME: &str = "Every";
    const ABOUT: &str = "Is due `first` seconds after it is first asked (by default, one period), and \
        then every `seconds`. It stays due until its branch runs, and holds while that does. A branch that \
        fails with no ability accepted leaves it due. A reset stops the clock.";
    const OBSERVED: Observed = Observed::UntilHandled;
    type State = Clock;

    fn prepare(&self, clock: &mut Clock, cx: &mut Context) {
        if clock.due.is_none()
            && let Some(seconds) = cx.roll(self.first.as_ref().unwrap_or(&self.seconds))
        {
            clock.set_due(cx.now().after(seconds), cx);
        }
    }

    fn holds(&self, clock: &Clock, cx: &mut Context) -> bool {
        let later = clock.due.filter(|&due| due > cx.now());
        if later.is_some() {
            cx.allow_skipping(later);
        }
        clock.due.is_some() && later.is_none()
    }

    fn branch_started(&self, clock: &mut Clock, cx: &mut Context) {
        let (Some(due), Some(seconds)) = (clock.due, cx.roll(&self.seconds)) else { return };
        // Counting from the due time keeps a slow tick from stretching every period.
        let from = if due > cx.last_tick() { due } else { cx.now() };
        clock.run = Some(Run { next_due: from.after(seconds), accepted_before: cx.abilities_accepted() });
    }

    fn branch_ended(&self, clock: &mut Clock, cx: &mut Context, outcome: Outcome) {
        let Some(run) = clock.run.take() else { return };
        if outcome == Outcome::Failure && cx.abilities_accepted() == run.accepted_before {
            cx.explain("is still due, as its branch failed with no ability accepted");
        } else {
            clock.set_due(run.next_due, cx);
        }
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("seconds", &self.seconds, 0.0..);
        checks.rolls(&self.seconds);
        if let Some(first) = &self.first {
            checks.bounds("first", first, 0.0..);
            checks.rolls(first);
        }
    }
}

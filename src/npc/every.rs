//! `Every`, and the roll of a `Chance` that shares a branch with a timer.

use serde::{Deserialize, Serialize};

use super::{AnyGuard, Context, Observed, Stored};
use crate::base::{Checks, Time};
use crate::blackboard::Param;
use crate::tree::{Ask, Outcome};

#[derive(Serialize, Deserialize)]
pub(crate) struct Every {
    seconds: Param<f64>,
    first: Option<Param<f64>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Clock {
    /// `None` until it is first asked.
    due: Option<Time>,
    run: Option<Run>,
    paused_at: Option<Time>,
    setback: Option<Setback>,
}

/// Its branch is running.
#[derive(Serialize, Deserialize)]
struct Run {
    next_due: Time,
    accepted_before: u32,
    #[serde(default)]
    period: f64,
}

/// Its branch has failed, and it is still due.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Setback {
    at: Time,
    until: Time,
    /// The try after a task's end failed too. Another would keep the branch below from ever finishing.
    is_repeated: bool,
}

impl Every {
    pub const ABOUT: &str = "Is due `first` seconds after it is first asked (by default, one period), and then every \
        `seconds`. It stays due until its branch runs, and holds while that does. A branch that fails with no \
        ability accepted leaves it due. The clock pauses while a guard written before it is false, and a reset \
        stops it.";

    pub fn check(&self, checks: &mut Checks) {
        for (setting, seconds) in [("seconds", Some(&self.seconds)), ("first", self.first.as_ref())] {
            if let Some(seconds) = seconds {
                checks.bounds(setting, seconds, 0.0..);
                checks.rolls(seconds);
            }
        }
    }
}

impl Clock {
    fn set_due(&mut self, due: Time, cx: &mut Context) {
        self.due = Some(due);
        cx.wake_at(due);
        cx.explain(format_args!("became next due at {:.2} s", due.as_secs()));
    }

    fn resume(&mut self, cx: &mut Context) {
        if let Some((paused_at, due)) = self.paused_at.take().zip(self.due) {
            cx.npc.touch();
            self.set_due(due.later_by(cx.now(), paused_at), cx);
        }
    }
}

impl AnyGuard for Stored<Every> {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        if ask == Ask::Running {
            return None;
        }
        cx.dependencies.begin_call();
        self.with(cx, |clock: &mut Clock, cx| {
            clock.resume(cx);
            if clock.due.is_none()
                && let Some(seconds) = cx.roll(self.node.first.as_ref().unwrap_or(&self.node.seconds))
            {
                clock.set_due(cx.now().after(seconds), cx);
            }
            let later = clock.due.filter(|&due| due > cx.now());
            if later.is_some() {
                cx.allow_skipping(later);
            }
            Some(clock.due.is_some() && later.is_none())
        })
    }

    fn admitted(&self, cx: &mut Context) {
        self.with(cx, |clock: &mut Clock, cx| {
            let (Some(due), Some(period)) = (clock.due, cx.roll(&self.node.seconds)) else { return };
            // Counting from the due time keeps a slow tick from stretching every period.
            let from = if due > cx.last_tick() { due } else { cx.now() };
            clock.run =
                Some(Run { next_due: from.after(period), accepted_before: cx.abilities_accepted(), period });
        });
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        self.with(cx, |clock: &mut Clock, cx| {
            let Some(run) = clock.run.take() else { return };
            let before = clock.setback.take();
            if outcome != Outcome::Failure || cx.abilities_accepted() != run.accepted_before {
                return clock.set_due(run.next_due, cx);
            }
            cx.explain("is still due, as its branch failed with no ability accepted");
            let at = cx.now();
            let is_repeated =
                before.is_some_and(|before| at < before.until && cx.last_task_end() > Some(before.at));
            clock.setback = Some(Setback { at, until: at.after(run.period), is_repeated });
            // From now on the ends of tasks are noted.
            cx.npc.agenda.get_or_insert_default().last_task_end.get_or_insert(at);
        });
    }

    fn tries_again(&self, cx: &mut Context) -> bool {
        self.with(cx, |clock: &mut Clock, cx| {
            clock.setback.is_none_or(|setback| {
                cx.now() >= setback.until || (!setback.is_repeated && cx.last_task_end() > Some(setback.at))
            })
        })
    }

    fn has_clock(&self, cx: &mut Context) -> bool {
        self.with(cx, |clock: &mut Clock, _| clock.due.is_some())
    }

    fn run_clock(&self, cx: &mut Context, runs: bool) {
        self.with(cx, |clock: &mut Clock, cx| {
            if runs {
                clock.resume(cx);
            } else if clock.due.is_some() && clock.paused_at.is_none() {
                clock.paused_at = Some(cx.now());
                cx.npc.touch();
                cx.explain("paused, as a guard before it is false");
            }
        });
    }

    fn observed(&self) -> Observed {
        Observed::UntilHandled
    }

    fn is_timer(&self) -> bool {
        true
    }
}

/// A roll that is asked after its branch's timers, once a period. Its state is whether this period's roll is won.
pub(crate) struct TimedRoll {
    pub roll: Box<dyn AnyGuard>,
    /// Their places among the program's guards.
    pub timers: Vec<u32>,
}

impl TimedRoll {
    fn timers<'s, 'c>(&'s self, cx: &Context<'c>) -> impl Iterator<Item = &'c dyn AnyGuard> + use<'s, 'c> {
        let program = cx.program;
        self.timers.iter().map(move |&timer| &*program.guards[timer as usize].node)
    }
}

/// Uses up a timer's period, as if its branch had run.
pub(super) fn spend(timer: &dyn AnyGuard, cx: &mut Context) {
    timer.admitted(cx);
    timer.release(cx, Outcome::Success);
}

impl AnyGuard for Stored<TimedRoll> {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        match ask {
            Ask::Waiting => None,
            Ask::Running => self.node.roll.holds(cx, ask),
            Ask::Entry => self.with(cx, |is_won: &mut bool, cx| {
                *is_won = *is_won || self.node.roll.holds(cx, ask) != Some(false);
                for timer in self.node.timers(cx).filter(|_| !*is_won) {
                    spend(timer, cx);
                }
                Some(*is_won)
            }),
        }
    }

    fn admitted(&self, cx: &mut Context) {
        self.node.roll.admitted(cx);
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        self.node.roll.release(cx, outcome);
        let is_still_due = outcome == Outcome::Failure
            && self.node.timers(cx).all(|timer| timer.holds(cx, Ask::Waiting) != Some(false));
        self.with(cx, |is_won: &mut bool, _| *is_won &= is_still_due);
    }

    fn observed(&self) -> Observed {
        self.node.roll.observed()
    }

    fn is_steady(&self) -> bool {
        false
    }
}

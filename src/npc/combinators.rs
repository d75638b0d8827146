//! The guards and tasks that the language itself makes: `Not`, `Any`, `All`, `Finally`, and a decorator as a leaf.

use std::sync::Arc;

use super::{AnyGuard, AnyTask, Conditions, Context, Observed, Routine, Stored, agent, every};
use crate::tree::{Ask, Outcome, Status};

/// `Not`.
pub(crate) struct Negated(pub Box<dyn AnyGuard>);

impl Negated {
    fn watches_operand(&self) -> bool {
        matches!(self.0.observed(), Observed::UntilEntered | Observed::UntilHandled) && !self.0.is_timer()
    }
}

impl AnyGuard for Negated {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        // The branch has not used up what its operand tests, so that is asked as if it had not started.
        let ask = if ask == Ask::Running && self.watches_operand() { Ask::Waiting } else { ask };
        // Its operand writes no key, so later guards are nothing to it.
        let later = std::mem::take(&mut cx.later_guards);
        let holds = self.0.holds(cx, ask);
        cx.later_guards = later;
        holds.map(|holds| !holds)
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        self.0.release(cx, outcome);
    }

    /// What its operand waits for is not there, so there is nothing to try again.
    fn observed(&self) -> Observed {
        match self.0.observed() {
            _ if self.watches_operand() => Observed::Always,
            Observed::UntilHandled => Observed::UntilEntered,
            observed => observed,
        }
    }

    fn is_steady(&self) -> bool {
        self.0.is_steady()
    }
}

/// A guard that is usually left alone once its branch runs, on a branch whose `abort` asks for it to be watched.
pub(crate) struct Watched(pub Box<dyn AnyGuard>);

impl AnyGuard for Watched {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        self.0.holds(cx, if ask == Ask::Running { Ask::Waiting } else { ask })
    }

    fn admitted(&self, cx: &mut Context) {
        self.0.admitted(cx);
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        self.0.release(cx, outcome);
    }

    fn observed(&self) -> Observed {
        Observed::Always
    }
}

/// One of a list of guards in which an earlier one, such as `On`, writes a key on entry and a later one reads it.
///
/// Until the branch runs, the earlier asks the later, about what it would write.
#[derive(Clone)]
pub(crate) struct Chained {
    pub node: Arc<dyn AnyGuard>,
    pub later: Conditions,
    pub is_asked_by_earlier: bool,
}

impl Chained {
    fn with_later<R>(&self, cx: &mut Context, call: impl FnOnce(&mut Context) -> R) -> R {
        let outer = std::mem::replace(&mut cx.later_guards, self.later);
        let result = call(cx);
        cx.later_guards = outer;
        result
    }
}

impl AnyGuard for Chained {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        match ask {
            Ask::Running => self.node.holds(cx, ask),
            _ if self.is_asked_by_earlier => Some(true),
            // An `Any` may hold by an operand that writes nothing, and so has not asked them.
            _ => self
                .with_later(cx, |cx| self.node.holds(cx, ask).map(|holds| holds && cx.later_guards_hold())),
        }
    }

    fn admitted(&self, cx: &mut Context) {
        self.with_later(cx, |cx| self.node.admitted(cx));
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        self.node.release(cx, outcome);
    }

    fn observed(&self) -> Observed {
        self.node.observed()
    }

    fn retries(&self) -> bool {
        self.node.retries()
    }
}

/// An operand of `Any` or `All`. Its state is the answer that it gave on entry, if it was asked then.
pub(crate) type Operand = Stored<Box<dyn AnyGuard>>;

/// `Any`, which one true operand decides, or `All`, which one false operand does.
pub(crate) struct Junction {
    pub decided_by: bool,
    pub operands: Vec<Operand>,
}

impl Junction {
    /// After a lost roll in an `All`.
    fn spend_timers(&self, cx: &mut Context) {
        for operand in self.operands.iter().filter(|operand| operand.node.is_timer()) {
            if operand.node.holds(cx, Ask::Waiting) == Some(true) {
                every::spend(&*operand.node, cx);
            }
        }
    }

    fn ask(operand: &Operand, cx: &mut Context, ask: Ask) -> Option<bool> {
        operand.with(cx, |on_entry: &mut Option<bool>, cx| match (ask, operand.node.observed()) {
            (Ask::Entry, _) => {
                *on_entry = operand.node.holds(cx, ask);
                *on_entry
            }
            // A `Chance` that an earlier operand spared is rolled when it first matters, and keeps that roll.
            (Ask::Running, Observed::Never) => {
                if on_entry.is_none() {
                    *on_entry = operand.node.holds(cx, Ask::Entry);
                }
                *on_entry
            }
            (Ask::Running, Observed::UntilHandled) => Some(*on_entry == Some(true)),
            _ => operand.node.holds(cx, ask),
        })
    }
}

impl AnyGuard for Junction {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        if ask == Ask::Entry {
            for operand in &self.operands {
                operand.with(cx, |on_entry: &mut Option<bool>, _| *on_entry = None);
            }
        }
        let mut has_answer = false;
        let mut has_unknown = false;
        for operand in &self.operands {
            match Junction::ask(operand, cx, ask) {
                Some(false) if !self.decided_by && ask == Ask::Entry && !operand.node.is_steady() => {
                    self.spend_timers(cx);
                    return Some(false);
                }
                Some(answer) if answer == self.decided_by => return Some(answer),
                Some(_) => has_answer = true,
                None => has_unknown = true,
            }
        }
        // An `Any` that waits is shut until an operand that can be watched opens it.
        // An `All` is opened by its timer.
        let is_known =
            !has_unknown || (ask == Ask::Waiting && has_answer && (self.decided_by || self.is_timer()));
        is_known.then_some(!self.decided_by)
    }

    fn admitted(&self, cx: &mut Context) {
        for operand in &self.operands {
            if operand.with(cx, |on_entry: &mut Option<bool>, _| *on_entry == Some(true)) {
                operand.node.admitted(cx);
            }
        }
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        for operand in &self.operands {
            operand.node.release(cx, outcome);
        }
    }

    fn observed(&self) -> Observed {
        Observed::Always
    }

    fn is_steady(&self) -> bool {
        self.operands.iter().all(|operand| operand.node.is_steady())
    }

    fn retries(&self) -> bool {
        self.operands.iter().any(|operand| operand.node.retries())
    }

    fn tries_again(&self, cx: &mut Context) -> bool {
        self.operands.iter().all(|operand| operand.node.tries_again(cx))
    }

    fn is_timer(&self) -> bool {
        self.operands.iter().any(|operand| operand.node.is_timer())
    }

    fn has_clock(&self, cx: &mut Context) -> bool {
        self.operands.iter().any(|operand| operand.node.has_clock(cx))
    }

    fn run_clock(&self, cx: &mut Context, mut runs: bool) {
        for operand in &self.operands {
            operand.node.run_clock(cx, runs);
            // In an `All`, each operand is written before the next.
            runs &= self.decided_by
                || operand.node.is_timer()
                || operand.node.holds(cx, Ask::Waiting) != Some(false);
        }
    }
}

/// A hidden guard that always holds. It carries a branch's varying settings, or the nodes of a `Finally`.
pub(crate) struct OnExit(pub Option<Routine>);

impl AnyGuard for OnExit {
    fn holds(&self, _: &mut Context, ask: Ask) -> Option<bool> {
        (ask == Ask::Entry).then_some(true)
    }

    fn release(&self, cx: &mut Context, _: Outcome) {
        if let Some(routine) = &self.0 {
            agent::run_routine(cx, routine);
        }
    }

    fn observed(&self) -> Observed {
        Observed::Never
    }
}

/// A decorator used as a leaf, by its place among the program's guards.
pub(crate) struct TaskOfGuard(pub u32);

impl AnyTask for TaskOfGuard {
    fn start(&self, cx: &mut Context) -> Status {
        let slot = &cx.program.guards[self.0 as usize];
        // What a decorator sets up, such as an alarm, outlasts this task.
        let task = cx.task.take();
        let holds = slot.node.holds(cx, Ask::Entry) != Some(false);
        if holds {
            every::spend(&*slot.node, cx);
        } else {
            cx.note_refusal(slot);
        }
        cx.task = task;
        if holds { Status::Success } else { Status::Failure }
    }

    fn tick(&self, cx: &mut Context) -> Status {
        self.start(cx)
    }
}

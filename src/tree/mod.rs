//! The tree model and its two engines. It knows nothing of threat, NPCs or RON: an [`Agent`]
//! supplies the tasks, guards and services by number.

mod bonsai;
mod build;
mod clocks;
mod flat;
mod model;
mod own_acts;
mod pass;
mod position;
mod run;
mod scores;
mod stopping;
mod takeover;
#[cfg(test)]
mod tests;

pub use bonsai_bt::Status;
pub use model::{Abort, Until};
pub(crate) use model::{Guard, Kind, NodeId, Service, Shape, Tree};
pub(crate) use pass::{Beat, Scratch};
pub(crate) use position::Position;
pub(crate) use run::Run;

/// How a task or a branch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It succeeded.
    Success,
    /// It failed.
    Failure,
    /// It was stopped from outside.
    Aborted,
}

impl Outcome {
    pub(crate) fn of(succeeded: bool) -> Outcome {
        if succeeded { Outcome::Success } else { Outcome::Failure }
    }
}

/// The occasion on which a guard is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ask {
    /// Its branch is about to start.
    Entry,
    /// Its branch is running.
    Running,
    /// A branch of lower priority is running.
    Waiting,
}

/// Why a running task is aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    GuardFailed {
        guard: u32,
    },
    Preempted {
        by: NodeId,
    },
    ParallelEnded {
        node: NodeId,
    },
    /// The agent asked for it, and knows why.
    Interrupt,
}

/// The steps of a trial, in which a higher branch runs before the one below is aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trial {
    /// The challenger is about to run. The nodes from `below` up to `end` are the branch below.
    Begin { below: NodeId, end: NodeId },
    /// It takes over. The abort that follows must seem to have come before it.
    Won,
    /// The branch below has been aborted.
    TookOver,
    /// It has ended at once, and the branch below goes on.
    Passed { succeeded: bool },
}

/// What a tree runs against.
pub(crate) trait Agent {
    fn start(&mut self, task: u32) -> Status;
    fn tick(&mut self, task: u32) -> Status;
    fn abort(&mut self, task: u32, cause: Cause);
    /// Whether a running task's work is done, though it has yet to be ticked. It is then finished, and not aborted.
    fn has_succeeded(&mut self, _task: u32) -> bool {
        false
    }
    fn finish(&mut self, _task: u32) {}
    fn holds(&mut self, guard: u32, ask: Ask) -> bool;
    /// Whether a branch whose guards have just turned true may take over. If not, it loses its chance.
    fn may_preempt(&self) -> bool {
        true
    }
    /// Whether a guard that still holds wants its branch tried again at this scheduled think.
    fn tries_again(&mut self, _guard: u32) -> bool {
        true
    }
    fn trial(&mut self, _step: Trial) {}
    /// Whether the challenger has done something that the branch below cannot outlast.
    fn must_take_over(&self) -> bool {
        false
    }
    /// Whether something in this think, such as a new target, may let a branch that has failed succeed.
    fn has_new_chance(&self) -> bool {
        false
    }
    /// Whether it will be something else after this think. Then a root that has ended must wait, or it would do the same again.
    fn is_changing(&self) -> bool {
        false
    }
    fn think_again(&mut self) {}
    /// Counts what nodes have done in this think that they must not do again unasked, such as a line or a roll.
    fn acts(&self) -> u32 {
        0
    }
    /// Whether a node has written a key or summoned since [`Agent::forget_writes`].
    fn has_written(&self) -> bool {
        false
    }
    /// Whether a guard is false now, and would hold but for those writes.
    fn is_broken_by_writes(&mut self, _guard: u32) -> bool {
        false
    }
    fn forget_writes(&mut self) {}
    /// Whether a summons has yet to appear, so that a guard which tests it may hold a moment longer.
    fn awaits_summons(&self) -> bool {
        false
    }
    /// Whether a guard's clock has started.
    fn has_clock(&mut self, _guard: u32) -> bool {
        false
    }
    /// As [`Agent::holds`] while waiting, for a guard that is written before a clock.
    fn lets_clock_run(&mut self, _guard: u32) -> bool {
        true
    }
    fn run_clock(&mut self, _guard: u32, _runs: bool) {}
    fn is_leashing(&self) -> bool {
        false
    }
    /// Tells a guard that the branch it let in has started.
    fn admitted(&mut self, _guard: u32) {}
    /// Moves a `ForEach` on to the next item that its guard has listed. Returns false if there is none.
    fn next_item(&mut self, _guard: u32) -> bool {
        false
    }
    /// A weight or a count that varies.
    fn number(&self, _index: u32) -> f64 {
        0.0
    }
    /// A score, or a margin, worked out afresh.
    fn score(&mut self, _index: u32, _is_running: bool) -> f64 {
        0.0
    }
    /// The interval and deviation of a service for which they vary, in nanoseconds.
    fn service_timing(&mut self, _service: u32) -> (i64, i64) {
        (0, 0)
    }
    /// Tells a guard that the branch it let in has ended.
    fn release(&mut self, guard: u32, outcome: Outcome);
    fn serve(&mut self, service: u32);
    /// A composite or wrapper has started.
    fn entered(&mut self, node: NodeId);
    /// A composite or wrapper has ended.
    fn left(&mut self, node: NodeId, outcome: Outcome);
    /// Even over `0.0..1.0`.
    fn roll(&mut self) -> f64;
    /// While true nothing starts or ticks; the engine then aborts what runs and begins at the root.
    fn interrupted(&self) -> bool;
    /// Whether the interrupt only holds the agent still, so that a branch which must finish keeps its place.
    fn is_held_still(&self) -> bool {
        false
    }
    fn clear_interrupt(&mut self);
}

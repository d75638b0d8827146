//! Stopping a branch from outside. Guards are asked before tasks are ticked, so the running task may have done its work
//! already. That counts: it succeeds, and so does each branch that had nothing left to do.

use super::model::{Kind, NodeId, Until};
use super::pass::Pass;
use super::{Agent, Cause, Outcome};

impl<A: Agent> Pass<'_, A> {
    pub fn stop_task(&mut self, task: u32, cause: Cause) -> Outcome {
        if self.agent.has_succeeded(task) {
            self.agent.finish(task);
            return Outcome::Success;
        }
        self.agent.abort(task, cause);
        Outcome::Aborted
    }

    /// How the parent of a stopped node ends.
    pub fn outcome_above(&self, id: NodeId, outcome: Outcome) -> Outcome {
        let node = self.tree.node(id);
        let parent = self.tree.node(node.parent);
        let is_last = node.end == parent.end;
        match (parent.kind, outcome) {
            (Kind::Map { success, .. }, Outcome::Success) => Outcome::of(success),
            (Kind::Map { failure, .. }, Outcome::Failure) => Outcome::of(failure),
            (Kind::Sequence | Kind::Selector, _) if is_last => outcome,
            (Kind::Parallel(Until::FirstEnds), _)
            | (Kind::Sequence | Kind::Parallel(Until::AllSucceed), Outcome::Failure)
            | (
                Kind::Selector | Kind::RandomSelector | Kind::Utility | Kind::Parallel(Until::AnySucceeds),
                Outcome::Success,
            ) => outcome,
            _ => Outcome::Aborted,
        }
    }
}

impl Outcome {
    /// Of two children that are stopped together, the first to have a result gives its parent's.
    pub(super) fn or(self, later: Outcome) -> Outcome {
        if self == Outcome::Aborted { later } else { self }
    }
}

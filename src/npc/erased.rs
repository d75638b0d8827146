//! Nodes with their types erased, so that one array holds them all.

use std::any::{Any, TypeId};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Context, Decorator, Observed, Service, Task};
use crate::base::remap::{self, Remap};
use crate::tree::{Ask, Outcome, Status};

/// What one NPC keeps for one node.
pub(crate) trait NodeState: Any + Send + Sync {
    fn clear(&mut self);
    /// Returns it as RON, or says why it cannot be saved.
    fn save(&self) -> Result<String, String>;
    fn load(&mut self, text: &str, remap: &Remap) -> Result<(), String>;
}

impl<T: Default + Serialize + DeserializeOwned + Send + Sync + 'static> NodeState for T {
    fn clear(&mut self) {
        *self = T::default();
    }

    fn save(&self) -> Result<String, String> {
        let name = std::any::type_name::<T>();
        let text = ron::to_string(self).map_err(|error| format!("`{name}`: {error}"))?;
        // Better to find out now than in a restore, when the game that could have mended it has gone.
        match remap::check_reads_back(self, &text) {
            Ok(()) => Ok(text),
            Err(error) => Err(format!(
                "`{name}` does not read back ({error}); do without serde's `tag`, `untagged` and `flatten`"
            )),
        }
    }

    fn load(&mut self, text: &str, remap: &Remap) -> Result<(), String> {
        *self = remap.read(text)?;
        Ok(())
    }
}

pub(crate) type States = [Box<dyn NodeState>];

/// How to make one of an NPC's node states.
pub(crate) struct StatePlan {
    pub make: fn() -> Box<dyn NodeState>,
    pub type_id: TypeId,
    pub cleared_by_reset: bool,
    /// Finds the same node in an edited tree: a hash of its subtree's path, its text, and how many
    /// such come before it.
    pub identity: u64,
    /// The same, as version 1 saves have it.
    pub v1_identity: u64,
    /// The node's name.
    pub node: Arc<str>,
}

/// A node, and where each NPC keeps its state. A state of no size is kept nowhere.
pub(crate) struct Stored<T> {
    pub node: T,
    slot: usize,
}

impl<T> Stored<T> {
    pub fn new<S: NodeState + Default>(node: T, cleared_by_reset: bool, plans: &mut Vec<StatePlan>) -> Self {
        let slot = plans.len();
        if size_of::<S>() > 0 {
            plans.push(StatePlan {
                make: || Box::new(S::default()),
                type_id: TypeId::of::<S>(),
                cleared_by_reset,
                identity: 0,
                v1_identity: 0,
                node: Arc::default(),
            });
        }
        Stored { node, slot }
    }

    #[inline]
    pub fn with<S: Any + Default, R>(&self, states: &mut States, use_state: impl FnOnce(&mut S) -> R) -> R {
        let kept = states.get_mut(self.slot).filter(|_| size_of::<S>() > 0);
        match kept.and_then(|state| (&mut **state as &mut dyn Any).downcast_mut()) {
            Some(state) => use_state(state),
            None => use_state(&mut S::default()),
        }
    }
}

pub(crate) trait AnyTask: Send + Sync {
    fn start(&self, states: &mut States, cx: &mut Context) -> Status;
    fn tick(&self, states: &mut States, cx: &mut Context) -> Status;
    fn end(&self, _: &mut States, _: &mut Context, _: Outcome) {}
}

impl<T: Task> AnyTask for Stored<T> {
    fn start(&self, states: &mut States, cx: &mut Context) -> Status {
        self.with(states, |state: &mut T::State| {
            if !T::REMEMBERS {
                state.clear();
            }
            self.node.start(state, cx)
        })
    }

    fn tick(&self, states: &mut States, cx: &mut Context) -> Status {
        self.with(states, |state| self.node.tick(state, cx))
    }

    fn end(&self, states: &mut States, cx: &mut Context, outcome: Outcome) {
        self.with(states, |state| self.node.end(state, cx, outcome));
    }
}

pub(crate) trait AnyService: Send + Sync {
    fn run(&self, states: &mut States, cx: &mut Context);
}

impl<T: Service> AnyService for Stored<T> {
    fn run(&self, states: &mut States, cx: &mut Context) {
        self.with(states, |state| self.node.run(state, cx));
    }
}

pub(crate) trait AnyGuard: Send + Sync {
    /// `None` when it is not to be asked on this occasion.
    fn holds(&self, states: &mut States, cx: &mut Context, ask: Ask) -> Option<bool>;
    fn release(&self, states: &mut States, cx: &mut Context, outcome: Outcome);
    /// Whether its answer on entry is also its answer while waiting.
    fn is_steady(&self) -> bool;
}

impl<T: Decorator> AnyGuard for Stored<T> {
    fn holds(&self, states: &mut States, cx: &mut Context, ask: Ask) -> Option<bool> {
        match (T::OBSERVED, ask) {
            (Observed::Never, Ask::Waiting | Ask::Running) | (Observed::UntilEntered, Ask::Running) => None,
            _ => {
                cx.dependencies.begin_call();
                Some(self.with(states, |state| self.node.holds(state, cx)))
            }
        }
    }

    fn release(&self, states: &mut States, cx: &mut Context, outcome: Outcome) {
        self.with(states, |state| self.node.branch_ended(state, cx, outcome));
    }

    fn is_steady(&self) -> bool {
        T::OBSERVED != Observed::Never
    }
}

/// `Not`.
pub(crate) struct Negated(pub Box<dyn AnyGuard>);

impl AnyGuard for Negated {
    fn holds(&self, states: &mut States, cx: &mut Context, ask: Ask) -> Option<bool> {
        self.0.holds(states, cx, ask).map(|holds| !holds)
    }

    fn release(&self, states: &mut States, cx: &mut Context, outcome: Outcome) {
        self.0.release(states, cx, outcome);
    }

    fn is_steady(&self) -> bool {
        self.0.is_steady()
    }
}

/// `Any`.
pub(crate) struct OneOf(pub Vec<Box<dyn AnyGuard>>);

impl AnyGuard for OneOf {
    fn holds(&self, states: &mut States, cx: &mut Context, ask: Ask) -> Option<bool> {
        let (mut asked, mut unasked) = (false, false);
        for guard in &self.0 {
            match guard.holds(states, cx, ask) {
                Some(true) => return Some(true),
                Some(false) => asked = true,
                None => unasked = true,
            }
        }
        // A running branch may owe its entry to a guard that cannot be asked again.
        (asked && !(unasked && ask == Ask::Running)).then_some(false)
    }

    fn release(&self, states: &mut States, cx: &mut Context, outcome: Outcome) {
        self.0.iter().for_each(|guard| guard.release(states, cx, outcome));
    }

    fn is_steady(&self) -> bool {
        self.0.iter().all(|guard| guard.is_steady())
    }
}

/// A decorator used as a leaf.
pub(crate) struct TaskOfGuard(pub Box<dyn AnyGuard>);

impl AnyTask for TaskOfGuard {
    fn start(&self, states: &mut States, cx: &mut Context) -> Status {
        if self.0.holds(states, cx, Ask::Entry) == Some(false) {
            return Status::Failure;
        }
        self.0.release(states, cx, Outcome::Success);
        Status::Success
    }

    fn tick(&self, states: &mut States, cx: &mut Context) -> Status {
        self.start(states, cx)
    }
}

//! Nodes with their types erased, so that one array holds them all.

use std::any::{Any, TypeId};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Column, Context, Decorator, Observed, Service, Task};
use crate::tree::{Ask, Outcome, Status};

/// How to make one of an NPC's node states.
pub(crate) struct StatePlan {
    /// An empty column.
    pub make: fn() -> Box<dyn Column>,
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

impl StatePlan {
    #[inline(never)]
    fn add(
        make: fn() -> Box<dyn Column>,
        type_id: TypeId,
        cleared_by_reset: bool,
        plans: &mut Vec<StatePlan>,
    ) {
        plans.push(StatePlan {
            make,
            type_id,
            cleared_by_reset,
            identity: 0,
            v1_identity: 0,
            node: Arc::default(),
        });
    }

    /// A default state that is in no page.
    pub fn one_row(&self) -> Box<dyn Column> {
        let mut column = (self.make)();
        column.reset(0);
        column
    }
}

/// A node, and where each NPC keeps its state. A state of no size is kept nowhere.
pub(crate) struct Stored<T> {
    pub node: T,
    slot: usize,
}

impl<T> Stored<T> {
    pub fn new<S>(node: T, cleared_by_reset: bool, plans: &mut Vec<StatePlan>) -> Self
    where
        S: Default + Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        let slot = plans.len();
        if size_of::<S>() > 0 {
            StatePlan::add(|| Box::new(Vec::<S>::new()), TypeId::of::<S>(), cleared_by_reset, plans);
        }
        Stored { node, slot }
    }

    /// The state is out of the context meanwhile, so that the node can use both, and can ask nested decorators.
    #[inline]
    pub fn with<S: Any + Default, R>(
        &self,
        cx: &mut Context,
        use_state: impl FnOnce(&mut S, &mut Context) -> R,
    ) -> R {
        if size_of::<S>() == 0 {
            return use_state(&mut S::default(), cx);
        }
        let (seat, index) = (cx.npc.seat, cx.program.first_state + self.slot);
        let mut column = cx.page.column(seat, index).take();
        let rows = column.as_deref_mut().and_then(|column| (column as &mut dyn Any).downcast_mut::<Vec<S>>());
        let mut spare = None;
        let result =
            use_state(rows.map_or_else(|| spare.insert(S::default()), |rows| &mut rows[seat.row()]), cx);
        // The place is known to be empty, so there is nothing to drop.
        std::mem::forget(std::mem::replace(cx.page.column(seat, index), column));
        result
    }
}

pub(crate) trait AnyTask: Send + Sync {
    fn start(&self, cx: &mut Context) -> Status;
    fn tick(&self, cx: &mut Context) -> Status;
    fn has_succeeded(&self, _: &mut Context) -> bool {
        false
    }
    fn end(&self, _: &mut Context, _: Outcome) {}
}

impl<T: Task> AnyTask for Stored<T> {
    fn start(&self, cx: &mut Context) -> Status {
        self.with(cx, |state: &mut T::State, cx| {
            if !T::REMEMBERS {
                *state = Default::default();
            }
            self.node.start(state, cx)
        })
    }

    fn tick(&self, cx: &mut Context) -> Status {
        self.with(cx, |state, cx| self.node.tick(state, cx))
    }

    fn has_succeeded(&self, cx: &mut Context) -> bool {
        self.with(cx, |state, cx| self.node.has_succeeded(state, cx))
    }

    fn end(&self, cx: &mut Context, outcome: Outcome) {
        self.with(cx, |state, cx| self.node.end(state, cx, outcome));
    }
}

pub(crate) trait AnyService: Send + Sync {
    fn run(&self, cx: &mut Context);
}

impl<T: Service> AnyService for Stored<T> {
    fn run(&self, cx: &mut Context) {
        self.with(cx, |state, cx| self.node.run(state, cx));
    }
}

pub(crate) trait AnyGuard: Send + Sync {
    /// `None` when it is not to be asked on this occasion.
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool>;
    fn admitted(&self, _: &mut Context) {}
    /// For the guard of a `ForEach`: moves on to the next actor, and returns whether there was one.
    fn next_item(&self, _: &mut Context) -> bool {
        false
    }
    fn release(&self, _: &mut Context, _: Outcome) {}
    fn observed(&self) -> Observed;
    /// Whether its answer on entry is also its answer while waiting.
    fn is_steady(&self) -> bool {
        self.observed() != Observed::Never
    }
    fn retries(&self) -> bool {
        self.observed() == Observed::UntilHandled
    }

    /// For one that retries: whether it wants to at this scheduled think.
    fn tries_again(&self, _: &mut Context) -> bool {
        true
    }

    fn is_timer(&self) -> bool {
        false
    }

    /// Whether it has a clock that has started.
    fn has_clock(&self, _: &mut Context) -> bool {
        false
    }

    fn run_clock(&self, _: &mut Context, _runs: bool) {}
}

impl<T: Decorator> AnyGuard for Stored<T> {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        if !T::OBSERVED.is_asked(ask) {
            return None;
        }
        cx.dependencies.begin_call();
        Some(self.with(cx, |state, cx| {
            self.node.prepare(state, cx);
            self.node.holds(state, cx)
        }))
    }

    fn admitted(&self, cx: &mut Context) {
        self.with(cx, |state, cx| self.node.branch_started(state, cx));
    }

    fn release(&self, cx: &mut Context, outcome: Outcome) {
        self.with(cx, |state, cx| self.node.branch_ended(state, cx, outcome));
    }

    fn observed(&self) -> Observed {
        T::OBSERVED
    }

    fn is_timer(&self) -> bool {
        T::IS_TIMER
    }
}

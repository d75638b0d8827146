//! A tree as its author shapes it, and as the engines read it.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::bonsai::Lowered;

/// A node's place in the flat array, which is in pre-order.
pub(crate) type NodeId = u32;
pub(super) const ROOT: NodeId = 0;

/// When a branch's guards are checked again after entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Abort {
    /// Not again.
    Never,
    /// While the branch runs: it is aborted, and fails, when they turn false.
    Own,
    /// While a later sibling under a `Selector` runs: this branch takes over when they turn true.
    LowerPriority,
    /// As `Own` and as `LowerPriority`. A branch with no `abort` is the same, but its own acts do not abort it.
    #[default]
    Both,
}

/// When a `Parallel` ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Until {
    /// It fails with the first child that fails, and succeeds when all have succeeded.
    #[default]
    AllSucceed,
    /// It succeeds with the first child that succeeds, and fails when all have failed.
    AnySucceeds,
    /// It ends as the first child to end does.
    FirstEnds,
    /// It succeeds when so many children have, and fails once that is out of reach.
    Succeed(u32),
    /// It succeeds when every child has ended, however they did.
    AllEnd,
}

/// The structural core. Every node of the tree language is one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Leaf {
        task: u32,
    },
    Sequence,
    Selector,
    RandomSelector,
    /// Tries its children from the highest score down, and lets one that outscores the running child take over.
    Utility,
    Parallel(Until),
    /// Runs its child again for as long as it gives `again_on`, and gives that after `times` rounds.
    Loop {
        again_on: bool,
        times: Option<u32>,
    },
    Map {
        success: bool,
        failure: bool,
    },
    /// Runs its child for each item that this guard has listed, and succeeds.
    ForEach {
        guard: u32,
    },
}

impl Kind {
    /// Whether it draws each child to try from those that it has not tried.
    pub(super) fn draws(self) -> bool {
        matches!(self, Kind::RandomSelector | Kind::Utility)
    }

    /// Whether a run keeps a count for it: of a loop's rounds, or of a parallel's results.
    pub(super) fn counts(self) -> bool {
        matches!(self, Kind::Loop { .. } | Kind::Parallel(Until::Succeed(_)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    pub id: u32,
    /// Its answer on entry is also its answer while waiting.
    pub steady: bool,
    /// While it holds, its branch tries to take over at each scheduled think, and not only when it turns true.
    pub retries: bool,
    /// Its branch takes over only if it takes time.
    pub is_timer: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Service {
    pub id: u32,
    /// Nanoseconds.
    pub interval: i64,
    /// Nanoseconds.
    pub deviation: i64,
    pub on_wake: bool,
    /// The agent gives its interval and deviation afresh for each run.
    pub varies: bool,
}

/// A node and all beneath it. Only a leaf has no children, and a leaf has no guards or services.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub kind: Kind,
    pub guards: Vec<Guard>,
    pub abort: Abort,
    pub services: Vec<Service>,
    pub children: Vec<Shape>,
    /// Its share of a `RandomSelector`'s draws.
    pub weight: f64,
    /// The agent's numbers that stand for its weight, and for its `times` or `Succeed` count, if those vary.
    /// For a `Utility` they are the agent's scores: a child's own, and the selector's margin.
    pub weight_from: Option<u32>,
    pub count_from: Option<u32>,
    /// The guards of the node after it, in pre-order, are observed through it.
    pub wrapper: bool,
    /// No guard aborts it while it runs.
    pub uninterruptible: bool,
    /// A guard that its own acts turn false does not abort it.
    pub spares_own_acts: bool,
    /// A child of a root `Parallel` that has no part in going home, and so does not start on the way.
    pub awaits_reset: bool,
    /// For a leaf, the guard that it is, if that has a clock.
    pub clock: Option<u32>,
}

impl Shape {
    pub fn new(kind: Kind, children: Vec<Shape>) -> Shape {
        let wrapper = matches!(kind, Kind::Loop { .. } | Kind::Map { .. });
        Shape {
            kind,
            guards: vec![],
            abort: Abort::Both,
            services: vec![],
            children,
            weight: 1.0,
            weight_from: None,
            count_from: None,
            wrapper,
            uninterruptible: false,
            spares_own_acts: false,
            awaits_reset: false,
            clock: None,
        }
    }
}

/// A range of one of the tree's arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Debug)]
pub(super) struct Node {
    pub kind: Kind,
    pub parent: NodeId,
    /// One past its last descendant, which is also its next sibling.
    pub end: NodeId,
    pub depth: u32,
    pub guards: Span,
    pub services: Span,
    pub aborts_itself: bool,
    pub preempts: bool,
    pub spares_own_acts: bool,
    pub awaits_reset: bool,
    pub wrapper: bool,
    pub weight: f64,
    pub weight_from: Option<u32>,
    pub count_from: Option<u32>,
    /// Whether it is running, if it is uninterruptible.
    pub shield_bit: Option<u32>,
    /// The shield bits of it and all beneath it. While one is set, no guard aborts this node.
    pub shield_bits: Span,
    /// The rival whose chain of wrappers holds this node.
    pub rival: Option<u32>,
    /// The earlier siblings that may pre-empt it.
    pub rivals_above: Span,
    /// Its count, if [`Kind::counts`].
    pub rounds_cell: u32,
    /// Where the flat engine keeps its place in the root, or in a child of a `Parallel`.
    pub tip_cell: u32,
    /// Whether a `RandomSelector` has tried this child.
    pub tried_bit: u32,
    /// What to serve and watch while this node is active, from the nearest `Parallel` down.
    pub serve_plan: Span,
    pub watch_plan: Span,
}

/// A child of a `Selector` that can pre-empt its later siblings, or of a `Utility` that can pre-empt any.
#[derive(Debug)]
pub(super) struct Rival {
    pub branch: NodeId,
    /// The last node reached from `branch` through wrappers alone.
    pub innermost: NodeId,
    /// Apart from the rest, because it is usually the only one asked.
    pub first_watched: u32,
    pub watched: Span,
    /// Whether the watched guards held when last asked.
    pub open_bit: u32,
    pub retries: bool,
    pub is_timer: bool,
}

/// A timer, with its node and the guards of that node that are written before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub guard: u32,
    pub node: NodeId,
    pub earlier: Span,
}

/// The observed guards that can end one active node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    pub node: NodeId,
    pub rivals: Span,
    /// Its siblings may take over by their scores.
    pub is_scored: bool,
    pub own: Span,
}

/// A compiled tree, shared by every NPC that runs it.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) guards: Vec<Guard>,
    pub(super) services: Vec<Service>,
    pub(super) rivals: Vec<Rival>,
    pub(super) watched: Vec<u32>,
    pub(super) serve_plans: Vec<Span>,
    pub(super) watch_plans: Vec<Watch>,
    /// A run's cells: the root's tip, a deadline for each service, loop counts and tips, then bits.
    pub(super) cells: usize,
    pub(super) has_shields: bool,
    pub(super) clocks: Vec<Clock>,
    /// A bit for each guard: its branch's own act has turned it false, so it is excused.
    pub(super) excuse_bits: Span,
    /// The `Parallel` that has children who await a reset, and the bit that says they are waiting.
    pub(super) homing: Option<(NodeId, u32)>,
    pub(super) lowered: OnceLock<Lowered>,
}

impl Tree {
    #[inline]
    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub(super) fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let end = self.node(parent).end;
        let within = move |id: NodeId| (id < end).then_some(id);
        std::iter::successors(within(parent + 1), move |&child| within(self.node(child).end))
    }

    /// A node, and then each above it.
    pub(super) fn path_up(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| (id != ROOT).then(|| self.node(id).parent))
    }

    /// The rival whose whole branch this node is.
    #[inline]
    pub(super) fn rival_at(&self, id: NodeId) -> Option<&Rival> {
        self.node(id).rival.map(|rival| &self.rivals[rival as usize]).filter(|rival| rival.branch == id)
    }

    #[inline]
    pub(super) fn deadline_cell(service: usize) -> usize {
        1 + service
    }
}

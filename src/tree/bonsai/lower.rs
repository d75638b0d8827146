//! Turns a tree into a [`Behavior`].

use bonsai_bt::Behavior::{self, Action, AlwaysSucceed, If, Invert, Race, Select, WaitForever, While};

use crate::tree::model::{Kind, NodeId, ROOT, Tree, Until};

#[derive(Clone, Copy, Debug)]
pub(super) enum Act {
    Leaf(NodeId),
    Gate(NodeId),
    End(NodeId, bool),
    /// Holds back a child of a `Parallel` that awaits a reset.
    Strand(NodeId),
    /// Ticks the `BT` of a branch that can take over.
    Branch(NodeId),
    /// Succeeds to send a `Selector` round again when a branch pre-empts.
    Watch(NodeId),
    /// Holds a loop that has already begun a round in this think.
    Round(NodeId),
    /// Ends a round of a `While`: success goes round again, failure leaves with a verdict.
    Tally(NodeId, bool),
    /// Counts the result of a `Parallel`'s child. It fails, with a verdict, when that decides the parallel.
    Count(NodeId, bool),
}

/// Which of a think's three stages one tick of the `BT` performs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stages {
    pub services: bool,
    pub guards: bool,
    pub tasks: bool,
}

pub(super) const ALL_AT_ONCE: &[Stages] = &[Stages { services: true, guards: true, tasks: true }];
const ONE_BY_ONE: &[Stages] = &[
    Stages { services: true, guards: false, tasks: false },
    Stages { services: false, guards: true, tasks: false },
    Stages { services: false, guards: false, tasks: true },
];

#[derive(Debug)]
pub(in crate::tree) struct Lowered {
    pub(super) behavior: Behavior<Act>,
    /// One for each rival.
    pub(super) branches: Vec<Behavior<Act>>,
    /// One tick does when bonsai's top-down order is already services, then guards, then tasks.
    pub(super) ticks: &'static [Stages],
}

impl Lowered {
    pub(super) fn of(tree: &Tree) -> &Lowered {
        tree.lowered.get_or_init(|| {
            let needs_stages = tree.nodes.iter().any(|node| {
                let watched_above = node.depth > 0
                    && (has_rivals(tree, node.parent) || !tree.node(node.parent).watch_plan.is_empty());
                matches!(node.kind, Kind::Parallel(_)) || (watched_above && !node.services.is_empty())
            });
            Lowered {
                behavior: lower(tree, ROOT),
                branches: tree.rivals.iter().map(|rival| lower(tree, rival.branch)).collect(),
                ticks: if needs_stages { ONE_BY_ONE } else { ALL_AT_ONCE },
            }
        })
    }
}

fn lower(tree: &Tree, id: NodeId) -> Behavior<Act> {
    if let Kind::Leaf { .. } = tree.node(id).kind {
        return Action(Act::Leaf(id));
    }
    let mut children = Vec::new();
    for child in tree.children(id) {
        children.push(match tree.rival_at(child) {
            Some(_) => Action(Act::Branch(child)),
            None if tree.node(child).awaits_reset => {
                Behavior::Sequence(vec![Action(Act::Strand(child)), lower(tree, child)])
            }
            None => lower(tree, child),
        });
    }
    then(Race(vec![Action(Act::Gate(id)), body(tree, id, children)]), |result| Act::End(id, result))
}

fn then(first: Behavior<Act>, next: impl Fn(bool) -> Act) -> Behavior<Act> {
    If(Box::new(first), Box::new(Action(next(true))), Box::new(Action(next(false))))
}

fn body(tree: &Tree, id: NodeId, mut children: Vec<Behavior<Act>>) -> Behavior<Act> {
    let rounds = |steps| While(Box::new(WaitForever), steps);
    let is_plain = tree.homing.is_none_or(|(parallel, _)| parallel != id);
    let tallied = |round| then(round, |result| Act::Tally(id, result));
    match tree.node(id).kind {
        Kind::Selector | Kind::Utility if has_rivals(tree, id) => {
            rounds(vec![Race(vec![Action(Act::Watch(id)), tallied(Select(children))])])
        }
        Kind::Selector => Select(children),
        Kind::RandomSelector | Kind::Utility => rounds(vec![tallied(Select(children))]),
        Kind::Parallel(Until::AllSucceed) if is_plain => Behavior::WhenAll(children),
        Kind::Parallel(Until::AnySucceeds) if is_plain => Behavior::WhenAny(children),
        Kind::Parallel(Until::FirstEnds) => Race(children),
        Kind::Parallel(_) => Behavior::WhenAll(
            children.into_iter().map(|child| then(child, |result| Act::Count(id, result))).collect(),
        ),
        Kind::Loop { .. } | Kind::ForEach { .. } => {
            rounds(vec![Action(Act::Round(id)), tallied(children.remove(0))])
        }
        Kind::Map { success, failure } => match (success, failure, Box::new(children.remove(0))) {
            (true, false, child) => *child,
            (false, true, child) => Invert(child),
            (true, true, child) => AlwaysSucceed(child),
            (false, false, child) => Invert(Box::new(AlwaysSucceed(child))),
        },
        Kind::Sequence | Kind::Leaf { .. } => Behavior::Sequence(children),
    }
}

fn has_rivals(tree: &Tree, selector: NodeId) -> bool {
    tree.node(selector).kind == Kind::Utility
        || tree.children(selector).any(|child| !tree.node(child).rivals_above.is_empty())
}

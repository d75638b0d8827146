//! A compiled tree with its nodes: everything that its NPCs share.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::{AnyGuard, AnyService, AnyTask, ParamPlan, StatePlan};
use crate::base::{Gait, Role, Signal};
use crate::blackboard::{Param, Value};
use crate::syntax::Place;
use crate::tree::Tree;

/// What part a node plays in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeKind {
    /// It has children.
    Composite,
    /// It has one child, or stands for another tree.
    Wrapper,
    /// A leaf.
    Task,
    /// It runs at an interval while its composite is active.
    Service,
    /// A condition.
    Decorator,
}

/// What a node last did. A guard that held has succeeded, and so has a service that ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeResult {
    /// It has started and not ended.
    Running,
    /// It succeeded.
    Success,
    /// It failed.
    Failure,
    /// It was aborted.
    Aborted,
}

/// A node as its author wrote it. A branch comes before its guards, its services and its children.
pub(crate) struct Item {
    pub node: Arc<str>,
    /// The node with its settings, less its children.
    pub label: Arc<str>,
    /// A branch's `name`.
    pub name: Option<Arc<str>>,
    /// What traces call a branch that has a name or guards.
    pub title: Option<Arc<str>>,
    pub kind: NodeKind,
    pub is_uninterruptible: bool,
    pub parent: Option<u32>,
    pub place: Place,
}

pub(crate) struct Slot<T: ?Sized> {
    pub node: Box<T>,
    /// Its place in the outline. The clock inside a `Timeout` has none.
    pub item: Option<u32>,
    /// For a task, the nearest `Timeout` above it.
    pub timeout: Option<u32>,
    /// The node until whose end its writes to `TargetActor` last.
    pub scope: u32,
    /// For a guard, whether its answer on entry is by chance.
    pub is_roll: bool,
    pub gait: Option<Box<Gait>>,
}

impl<T: ?Sized> Slot<T> {
    pub fn new(node: Box<T>, item: Option<u32>, scope: u32) -> Self {
        Slot { node, item, timeout: None, scope, is_roll: false, gait: None }
    }
}

pub(crate) struct Timeout {
    /// The state that holds its deadline.
    pub clock: usize,
    pub outer: Option<u32>,
}

/// A sequence that gets one think: a reaction's, or a `Finally`'s. Its nodes are in the program's lists.
#[derive(Default)]
pub(crate) struct Routine {
    pub tree: Tree,
    /// The outline item of each of the tree's nodes.
    pub items: Vec<Option<u32>>,
}

pub(crate) struct Reaction {
    /// `None` runs by its own timer.
    pub signal: Option<Signal>,
    pub keys: super::MessageKeys,
    pub routine: Routine,
}

/// Whose a key is. An NPC holds a copy of each shared key, which the director keeps true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sharing {
    Own,
    Band,
    /// With its place among the world's keys.
    World(u32),
}

pub(crate) struct KeyDeclaration {
    pub sharing: Sharing,
    /// A guard or a score reads it.
    pub is_observed: bool,
    /// A subtree's private key is named by its path, as in `attack/count`.
    pub name: String,
    pub initial: Value,
    pub outlives_reset: bool,
    /// It holds the value of a varying setting, and no one but the node can name it.
    pub is_hidden: bool,
}

impl KeyDeclaration {
    pub fn new(name: String, initial: Value, sharing: Sharing) -> KeyDeclaration {
        let outlives_reset = matches!(sharing, Sharing::World(_));
        KeyDeclaration { name, initial, sharing, outlives_reset, is_hidden: false, is_observed: false }
    }
}

/// A tree, or the reactions of a definition. The latter's keys, states and outline follow on from its tree's.
#[derive(Default)]
pub(crate) struct Program {
    pub is_reactions: bool,
    pub first_state: usize,
    pub first_item: u32,
    pub name: String,
    pub tree: Tree,
    pub tasks: Vec<Slot<dyn AnyTask>>,
    pub guards: Vec<Slot<dyn AnyGuard>>,
    pub services: Vec<Slot<dyn AnyService>>,
    pub states: Vec<StatePlan>,
    pub keys: Vec<KeyDeclaration>,
    pub outline: Vec<Item>,
    /// The outline item of each of the tree's nodes.
    pub items: Vec<Option<u32>>,
    pub roles: Vec<Role>,
    /// In order of key.
    pub params: Vec<ParamPlan>,
    /// The decorators of each [`Conditions`](crate::Conditions).
    pub conditions: Vec<Vec<Box<dyn AnyGuard>>>,
    /// The interval and deviation of each service for which they vary.
    pub timings: BTreeMap<u32, [Param<f64>; 2]>,
    pub timeouts: Vec<Timeout>,
    /// The scores and margins of its `UtilitySelector`s, each with its outline item.
    pub scores: Vec<super::Scored>,
    /// It needs the director to keep track of how fast everyone moves, or of whom they hurt.
    pub minds_speeds: bool,
    pub minds_victims: bool,
    pub reactions: Vec<Reaction>,
    /// The signals that its guards wait for, and for how many seconds at most.
    pub awaited: Vec<(Signal, f64)>,
    /// A service of the tree writes `TargetActor`, so any other node's write lasts only as long as its branch.
    pub serves_target: bool,
    /// Each node of the tree that writes a key, with that key.
    pub picks: Vec<(u32, u32)>,
    /// How near each of its chases must come, or `None` where a key says. And the abilities whose range it closes to.
    pub chases: Vec<Option<crate::Distance>>,
    pub attacks: Vec<crate::Ability>,
    /// The definitions that it summons. `None` is one that a key names.
    pub summons: Vec<Option<u32>>,
    /// Differs if the tree or any of its subtrees says anything else.
    pub fingerprint: u64,
    /// The same, as version 1 saves have it.
    pub v1_fingerprint: u64,
}

impl Program {
    /// Gives back the room that compiling left spare, which is much of a small tree's size.
    pub fn shrink_to_fit(&mut self) {
        self.tasks.shrink_to_fit();
        self.guards.shrink_to_fit();
        self.services.shrink_to_fit();
        self.states.shrink_to_fit();
        self.outline.shrink_to_fit();
    }

    /// Whether an item is this branch, or lies beneath it.
    pub fn is_within(&self, item: u32, branch: u32) -> bool {
        std::iter::successors(Some(item), |&item| self.outline[item as usize].parent)
            .any(|each| each == branch)
    }

    /// The first name or guards at or below an item, so that a wrapper is called after its branch.
    pub fn title_of(&self, index: u32) -> &Arc<str> {
        let below = &self.outline[index as usize..];
        let inner = below.iter().find(|item| item.title.is_some() || item.kind != NodeKind::Wrapper);
        inner.and_then(|item| item.title.as_ref()).unwrap_or(&below[0].label)
    }
}

//! A compiled tree with its nodes: everything that its NPCs share.

use std::sync::Arc;

use serde::Serialize;

use super::{AnyGuard, AnyService, AnyTask, StatePlan};
use crate::base::checks::Role;
use crate::blackboard::{BUILT_IN_KEYS, Value};
use crate::syntax::source::Place;
use crate::tree::{NodeId, Tree};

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
    pub parent: Option<u32>,
    pub place: Place,
}

pub(crate) struct Slot<T: ?Sized> {
    pub node: Box<T>,
    /// Its place in the outline. The clock inside a `Timeout` has none.
    pub item: Option<u32>,
}

pub(crate) struct KeyDeclaration {
    /// A subtree's private key is named by its path, as in `attack/count`.
    pub name: String,
    pub initial: Value,
    pub outlives_reset: bool,
}

#[derive(Default)]
pub(crate) struct Program {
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
    /// Differs if the tree or any of its subtrees says anything else.
    pub fingerprint: u64,
    /// The same, as version 1 saves have it.
    pub v1_fingerprint: u64,
}

impl Program {
    /// An NPC's own keys: the old values where name and type still match, and else the first ones.
    pub fn keys_from(&self, old: impl Fn(&str) -> Option<Value>) -> Box<[Value]> {
        let value = |key: &KeyDeclaration| old(&key.name).filter(|value| value.kind() == key.initial.kind());
        self.keys.iter().map(|key| value(key).unwrap_or_else(|| key.initial.clone())).collect()
    }

    /// The names of all an NPC's keys, in order of index.
    pub fn key_names(&self) -> impl Iterator<Item = &str> + Clone {
        BUILT_IN_KEYS.iter().map(|&(_, name, _)| name).chain(self.keys.iter().map(|key| key.name.as_str()))
    }

    pub fn item_of(&self, node: NodeId) -> Option<(u32, &Item)> {
        let index = self.items[node as usize]?;
        Some((index, &self.outline[index as usize]))
    }

    /// The first name or guards at or below an item, so that a wrapper is called after its branch.
    pub fn title_of(&self, index: u32) -> &Arc<str> {
        let below = &self.outline[index as usize..];
        let inner = below.iter().find(|item| item.title.is_some() || item.kind != NodeKind::Wrapper);
        inner.and_then(|item| item.title.as_ref()).unwrap_or(&below[0].label)
    }
}

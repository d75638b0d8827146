//! The hashes by which a save knows a tree and its nodes again.
//!
//! Each comes in two forms. The present one hashes what the text says. The version 1 form hashes how the first
//! release printed it, and is kept only to open that release's saves.

use rustc_hash::FxHashMap;

use crate::base::Fingerprint;
use crate::npc::{NodeKind, Program, StatePlan};
use crate::syntax::Syntax;

/// The low bits of a node's identity count the equal nodes before it.
const COUNT_BITS: u32 = 20;

pub(super) struct TreeHash {
    present: Fingerprint,
    v1: Fingerprint,
}

impl TreeHash {
    pub fn new() -> TreeHash {
        TreeHash { present: Fingerprint::EMPTY, v1: Fingerprint::EMPTY }
    }

    pub fn add_blackboard(&mut self, blackboard: &Syntax) {
        blackboard.add_to(&mut self.present);
        self.v1.add(blackboard.to_string().as_bytes());
    }

    /// `node` is without its children, and `label` is how it prints.
    pub fn add_node(&mut self, node: &Syntax, label: &str, kind: NodeKind, parent: Option<u32>) {
        let kind = match kind {
            NodeKind::Composite => 0,
            NodeKind::Wrapper => 1,
            NodeKind::Task => 2,
            NodeKind::Service => 3,
            NodeKind::Decorator => 4,
        };
        for hash in [&mut self.present, &mut self.v1] {
            hash.add(&parent.map_or(0, |parent| parent + 1).to_le_bytes());
            hash.add(&[kind]);
        }
        node.add_to(&mut self.present);
        self.v1.add(label.as_bytes());
    }

    pub fn finish(&self, program: &mut Program) {
        program.fingerprint = self.present.0;
        program.v1_fingerprint = self.v1.0;
        count_equals(program.states.iter_mut().map(|plan| &mut plan.identity));
        count_equals(program.states.iter_mut().map(|plan| &mut plan.v1_identity));
    }
}

/// Names a node's state after the node, and the path of the subtree that it is in.
pub(super) fn identify(plans: &mut [StatePlan], path: &str, node: &Syntax) {
    if plans.is_empty() {
        return;
    }
    let mut hash = Fingerprint::EMPTY;
    hash.add_text(path);
    node.add_to(&mut hash);
    let v1_hash = Fingerprint::of(format!("{path}{node}").as_bytes());
    for plan in plans {
        plan.identity = hash.0 << COUNT_BITS;
        plan.v1_identity = v1_hash << COUNT_BITS;
        plan.node = node.name().into();
    }
}

fn count_equals<'a>(identities: impl Iterator<Item = &'a mut u64>) {
    let mut seen = FxHashMap::default();
    for identity in identities {
        let count: &mut u64 = seen.entry(*identity).or_default();
        *identity = identity.wrapping_add(*count);
        *count += 1;
    }
}

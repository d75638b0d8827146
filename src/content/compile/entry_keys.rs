//! `On`, `Found` and a subtree's `with` write keys as their branch starts. What is asked before then must not see the old values.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use super::{Compiler, KeyUses};
use crate::content::language::operands;
use crate::content::scope::Scope;
use crate::npc::{AnyGuard, Chained, Conditions, OnExit};
use crate::syntax::Syntax;
use crate::tree::{Abort, Shape};

#[derive(Default)]
pub(super) struct GuardKeys {
    pub reads: BTreeSet<u32>,
    /// As its branch starts.
    pub writes: BTreeSet<u32>,
    /// A timer or a roll, which must not be asked once for each signal.
    pub is_spent_by_asking: bool,
}

/// The guards of the node that was compiled last, with those that are observed through it.
#[derive(Default)]
pub(super) struct InnerGuards {
    reads: BTreeSet<u32>,
    take_over: bool,
}

impl<'a> Compiler<'a, '_> {
    /// Returns what `compile` gives, with the keys that this reads and writes.
    pub(super) fn noting_keys<R>(&mut self, compile: impl FnOnce(&mut Self) -> R) -> (R, GuardKeys) {
        let outer = take(&mut self.key_uses);
        let compiled = compile(self);
        let KeyUses { read, settings, written, observed } = replace(&mut self.key_uses, outer);
        let keys =
            GuardKeys { reads: &settings | &observed, writes: written.clone(), ..GuardKeys::default() };
        self.key_uses.read.extend(read);
        self.key_uses.settings.extend(settings);
        self.key_uses.written.extend(written);
        self.key_uses.observed.extend(observed);
        (compiled, keys)
    }

    pub(super) fn condition_with_keys(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
    ) -> Option<(Box<dyn AnyGuard>, GuardKeys)> {
        let (guard, mut keys) = self.noting_keys(|compiler| compiler.condition(scope, node));
        let guard = guard?;
        keys.is_spent_by_asking = guard.is_timer() || !guard.is_steady();
        if writes_on_entry(node) {
            keys.reads.retain(|key| !keys.writes.contains(key));
        } else {
            keys.writes.clear();
        }
        Some((guard, keys))
    }

    /// Call it for each branch, after its children.
    pub(super) fn chain_branch(&mut self, shape: &mut Shape) {
        let keys = Vec::from_iter(
            shape.guards.iter().map(|guard| self.guard_keys.remove(&guard.id).unwrap_or_default()),
        );
        let writes = |read: &u32| keys.iter().any(|each| each.writes.contains(read));
        // Guards further in cannot be asked ahead, so the branch is simply tried. If they keep it out, it has disturbed nothing.
        if shape.wrapper && self.inner_guards.reads.iter().any(writes) {
            shape.wrapper = false;
            if self.inner_guards.take_over && shape.guards.iter().all(|guard| !guard.steady) {
                shape.abort = Abort::Both;
            }
        }
        if !shape.wrapper {
            self.inner_guards = InnerGuards::default();
        }
        self.inner_guards.reads.extend(keys.iter().flat_map(|each| &each.reads));
        self.inner_guards.take_over |=
            !keys.is_empty() && matches!(shape.abort, Abort::LowerPriority | Abort::Both);
        // A score that reads such a key is worked out by asking the guards that write it.
        let scoring =
            shape.guards.iter().position(|guard| self.program.guards[guard.id as usize].item.is_none());
        if let Some((index, place)) = shape.weight_from.zip(scoring)
            && keys[place].reads.iter().any(writes)
        {
            let writers = shape.guards.iter().zip(&keys).filter(|(_, keys)| !keys.writes.is_empty());
            self.program.scores[index as usize].pickers =
                writers.filter(|(guard, _)| guard.steady).map(|(guard, _)| guard.id).collect();
        }
        let slots = &mut self.program.guards;
        let nodes = shape
            .guards
            .iter()
            .map(|guard| replace(&mut slots[guard.id as usize].node, Box::new(OnExit(None))));
        let nodes = Vec::from_iter(nodes.zip(keys));
        for (guard, node) in shape.guards.iter().zip(self.chain(nodes)) {
            self.program.guards[guard.id as usize].node = node;
        }
    }

    /// Has each guard that reads a key asked by the nearest one before it that writes that key.
    pub(super) fn chain(&mut self, guards: Vec<(Box<dyn AnyGuard>, GuardKeys)>) -> Vec<Box<dyn AnyGuard>> {
        if guards.iter().rev().skip(1).all(|(_, keys)| keys.writes.is_empty()) {
            return guards.into_iter().map(|(guard, _)| guard).collect();
        }
        // Both go from the last to the first. An unasked guard comes with its place, and all that it and its later guards read.
        let mut done: Vec<Box<dyn AnyGuard>> = Vec::new();
        let mut unasked: Vec<(usize, Chained, BTreeSet<u32>)> = Vec::new();
        for (guard, GuardKeys { mut reads, writes, is_spent_by_asking }) in guards.into_iter().rev() {
            if is_spent_by_asking || (reads.is_empty() && writes.is_empty()) {
                done.push(guard);
                continue;
            }
            let mut later: Vec<Box<dyn AnyGuard>> = Vec::new();
            for (place, reader, keys) in unasked.extract_if(.., |(_, _, keys)| !keys.is_disjoint(&writes)) {
                done[place] = Box::new(Chained { is_asked_by_earlier: true, ..reader.clone() });
                later.insert(0, Box::new(reader));
                reads.extend(keys);
            }
            let index = (!later.is_empty()).then_some(self.program.conditions.len() as u32);
            self.program.conditions.extend(index.map(|_| later));
            let guard = Chained { node: guard.into(), later: Conditions(index), is_asked_by_earlier: false };
            unasked.push((done.len(), guard.clone(), reads));
            done.push(Box::new(guard));
        }
        done.reverse();
        done
    }
}

fn writes_on_entry(node: &Syntax) -> bool {
    match node.name() {
        "Any" | "All" => operands(node).any(writes_on_entry),
        name => matches!(name, "On" | "Found"),
    }
}

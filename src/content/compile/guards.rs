//! A branch's `when`.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use super::{Compiler, KeyUses, fingerprint};
use crate::content::language::operands;
use crate::content::scope::Scope;
use crate::npc::{AnyGuard, Chained, Conditions, NodeKind, Slot, Stored, TimedRoll, Watched};
use crate::syntax::Syntax;
use crate::tree::{Abort, Guard};

pub(super) struct GuardKeys {
    reads: BTreeSet<u32>,
    /// When its branch starts.
    writes: BTreeSet<u32>,
}

impl<'a> Compiler<'a, '_> {
    /// With a timer among them or on a wrapper above, the rolls go last, so that each is made only when all else holds.
    pub(super) fn guards(
        &mut self,
        scope: &Scope<'a>,
        nodes: &[Syntax],
        branch: u32,
        abort: Option<Abort>,
    ) -> Vec<Guard> {
        let (mut conditions, mut described) = (Vec::new(), Vec::new());
        self.in_when = true;
        for node in nodes {
            if let Some((mut guard, keys)) = self.condition_with_keys(scope, node) {
                if node.name() == "Found" && matches!(abort, Some(Abort::Own | Abort::Both)) {
                    guard = Box::new(Watched(guard));
                }
                conditions.push((guard, keys));
                described.push((self.describe(scope, node, NodeKind::Decorator, Some(branch)), node));
            }
        }
        self.in_when = false;
        let mut built = Vec::from_iter(self.chain(conditions).into_iter().zip(described));
        let is_roll = |guard: &dyn AnyGuard| !guard.is_steady() && !guard.is_timer();
        let is_timed = !self.timers.is_empty() || built.iter().any(|(guard, ..)| guard.is_timer());
        built.sort_by_key(|(guard, ..)| is_timed && is_roll(&**guard));
        let mut guards = Vec::new();
        for (mut guard, (item, node)) in built {
            if is_timed && is_roll(&*guard) {
                let states = &mut self.program.states;
                let first = states.len();
                guard = Box::new(Stored::new::<bool>(
                    TimedRoll { roll: guard, timers: self.timers.clone() },
                    true,
                    states,
                ));
                fingerprint::identify(&mut states[first..], &format!("{}roll/", scope.path), node);
            }
            let guard = self.add_guard(guard, Some(item), self.items.len() as u32 - 1);
            self.program.guards[guard.id as usize].is_roll = !guard.steady;
            self.timers.extend(guard.is_timer.then_some(guard.id));
            guards.push(guard);
        }
        guards
    }

    pub(super) fn condition_with_keys(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
    ) -> Option<(Box<dyn AnyGuard>, GuardKeys)> {
        let KeyUses { observed, written, .. } = &mut self.key_uses;
        let (all_observed, all_written) = (take(observed), take(written));
        let guard = self.condition(scope, node);
        let KeyUses { observed, written, .. } = &mut self.key_uses;
        let (mut reads, mut writes) = (replace(observed, all_observed), replace(written, all_written));
        observed.extend(&reads);
        written.extend(&writes);
        if self.picks_on_entry(node) {
            reads.retain(|key| !writes.contains(key));
        } else {
            writes.clear();
        }
        Some((guard?, GuardKeys { reads, writes }))
    }

    fn picks_on_entry(&self, node: &Syntax) -> bool {
        match node.name() {
            "Any" | "All" => operands(node).any(|operand| self.picks_on_entry(operand)),
            name => matches!(name, "On" | "Found"),
        }
    }

    /// Has each guard that reads a key asked by the nearest one before it that writes that key.
    pub(super) fn chain(&mut self, guards: Vec<(Box<dyn AnyGuard>, GuardKeys)>) -> Vec<Box<dyn AnyGuard>> {
        if guards.iter().rev().skip(1).all(|(_, keys)| keys.writes.is_empty()) {
            return guards.into_iter().map(|(guard, _)| guard).collect();
        }
        // From the last to the first. One that is in a chain comes with the keys that it and its own later guards read.
        let mut done: Vec<Box<dyn AnyGuard>> = Vec::new();
        let mut unasked: Vec<(usize, Chained, BTreeSet<u32>)> = Vec::new();
        for (guard, GuardKeys { mut reads, writes }) in guards.into_iter().rev() {
            // A timer or a roll must not be asked once for each signal.
            if guard.is_timer() || !guard.is_steady() {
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

    /// `branch` is the number of the node until whose end its picks last.
    pub(super) fn add_guard(&mut self, node: Box<dyn AnyGuard>, item: Option<u32>, branch: u32) -> Guard {
        let id = self.program.guards.len() as u32;
        let guard =
            Guard { id, steady: node.is_steady(), retries: node.retries(), is_timer: node.is_timer() };
        self.program.guards.push(Slot::new(node, item, branch));
        guard
    }
}

//! A branch's `when`.

use super::{Compiler, fingerprint};
use crate::content::scope::Scope;
use crate::npc::{AnyGuard, NodeKind, Slot, Stored, TimedRoll, Watched};
use crate::syntax::Syntax;
use crate::tree::{Abort, Guard};

impl<'a> Compiler<'a, '_> {
    /// With a timer among them or on a wrapper above, the rolls go last, so that each is made only when all else holds.
    pub(super) fn guards(
        &mut self,
        scope: &Scope<'a>,
        nodes: &[Syntax],
        branch: u32,
        abort: Option<Abort>,
    ) -> Vec<Guard> {
        let mut built = Vec::new();
        self.in_when = true;
        for node in nodes {
            if let Some((mut guard, keys)) = self.condition_with_keys(scope, node) {
                if node.name() == "Found" && matches!(abort, Some(Abort::Own | Abort::Both)) {
                    guard = Box::new(Watched(guard));
                }
                built.push((
                    guard,
                    keys,
                    self.describe(scope, node, NodeKind::Decorator, Some(branch)),
                    node,
                ));
            }
        }
        self.in_when = false;

        let is_roll = |guard: &dyn AnyGuard| !guard.is_steady() && !guard.is_timer();
        let is_timed = !self.timers.is_empty() || built.iter().any(|(guard, ..)| guard.is_timer());
        built.sort_by_key(|(guard, ..)| is_timed && is_roll(&**guard));
        let mut guards = Vec::new();
        for (mut guard, keys, item, node) in built {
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
            self.guard_keys.insert(guard.id, keys);
            self.timers.extend(guard.is_timer.then_some(guard.id));
            guards.push(guard);
        }
        guards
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

//! A timer runs only while the guards written before it hold.

use super::model::{NodeId, Tree};
use super::{Agent, Run};

impl Run {
    /// Pauses or resumes each clock that has started. The engine alone cannot, as it asks no guard below the
    /// running branch.
    pub(super) fn keep_clocks<A: Agent>(&self, tree: &Tree, agent: &mut A) {
        for clock in &tree.clocks {
            if !agent.has_clock(clock.guard) {
                continue;
            }
            let guards_of = |id: NodeId| if id == clock.node { clock.earlier } else { tree.node(id).guards };
            // The guards of a branch that is running count as holding.
            let idle = tree.path_up(clock.node).take_while(|&id| !self.is_active(tree, id));
            let runs = idle
                .flat_map(|id| &tree.guards[guards_of(id).range()])
                .all(|guard| agent.lets_clock_run(guard.id));
            agent.run_clock(clock.guard, runs);
        }
    }
}

//! A branch's own acts do not abort it. A guard that they turn false is excused until it holds again or the branch ends.

use super::Agent;
use super::model::{NodeId, Span};
use super::pass::Pass;

impl<A: Agent> Pass<'_, A> {
    /// Call it when a node at or just beneath `id` may have written something.
    #[inline(always)]
    pub fn note_writes(&mut self, id: NodeId) {
        if self.agent.has_written() {
            self.excuse_guards(id);
        }
    }

    #[cold]
    fn excuse_guards(&mut self, id: NodeId) {
        let tree = self.tree;
        // Until it has taken over, a challenger speaks only for itself.
        let top = self.scratch.challenger.unwrap_or(0);
        for node in tree.path_up(id).take_while(|&id| id >= top).map(|id| tree.node(id)) {
            for place in node.guards.range().filter(|_| node.spares_own_acts) {
                if !self.is_excused(place) && self.agent.is_broken_by_writes(tree.guards[place].id) {
                    self.set_excused(place, true);
                }
            }
        }
        self.agent.forget_writes();
    }

    /// The first of a running branch's guards that has turned false, and is not excused.
    #[inline(always)]
    pub fn broken_guard(&mut self, id: NodeId, guards: Span) -> Option<u32> {
        let tree = self.tree;
        for place in guards.range() {
            let guard = tree.guards[place].id;
            let holds = self.agent.holds(guard, super::Ask::Running);
            if self.is_excused(place) {
                self.set_excused(place, !holds || self.agent.awaits_summons());
            } else if !holds {
                let node = tree.node(id);
                if let Some(rival) = node.rival.filter(|_| node.preempts) {
                    self.set_bit(tree.rivals[rival as usize].open_bit, false);
                }
                return Some(guard);
            }
        }
        None
    }

    /// Whether a guard of this node, or of one above it, is excused.
    pub fn is_finishing(&self, id: NodeId) -> bool {
        self.tree
            .path_up(id)
            .flat_map(|id| self.tree.node(id).guards.range())
            .any(|place| self.is_excused(place))
    }

    /// Whether a branch is running that could not be entered again, or that nothing may break off.
    pub fn must_finish(&self) -> bool {
        self.is_shielded(super::model::ROOT)
            || (0..self.tree.guards.len()).any(|place| self.is_excused(place))
    }

    #[inline(always)]
    fn is_excused(&self, place: usize) -> bool {
        self.bit(self.tree.excuse_bits.start + place as u32)
    }

    #[inline(always)]
    pub fn set_excused(&mut self, place: usize, on: bool) {
        self.set_bit(self.tree.excuse_bits.start + place as u32, on);
    }
}

//! The rules of a `UtilitySelector`.

use super::Agent;
use super::model::NodeId;
use super::pass::Pass;

/// The score and the node of the last challenger that was tried in this think.
pub(super) type LastTried = Option<(f64, NodeId)>;

impl<A: Agent> Pass<'_, A> {
    fn score(&mut self, child: NodeId, is_running: bool) -> f64 {
        self.tree.node(child).weight_from.map_or(0.0, |index| self.agent.score(index, is_running))
    }

    /// The child with the highest score above zero, among those not tried. A tie goes to the earlier.
    pub fn best_untried(&mut self, selector: NodeId) -> Option<NodeId> {
        let (mut best, mut bar) = (None, 0.0);
        for child in self.tree.children(selector) {
            let score = self.score(child, false);
            if score > bar && !self.bit(self.tree.node(child).tried_bit) {
                (best, bar) = (Some(child), score);
            }
        }
        best
    }

    /// The next sibling that is to be tried against the running child, from the highest score down. As under a `Selector`,
    /// one that has failed is tried again only once that is safe, or after it has been outscored.
    #[inline(never)]
    pub fn next_by_score(&mut self, running: NodeId, last: &mut LastTried) -> Option<NodeId> {
        let tree = self.tree;
        let selector = tree.node(running).parent;
        let margin = tree.node(selector).count_from.map_or(0.0, |index| self.agent.score(index, true));
        let bar = self.score(running, true).max(0.0) * (1.0 + margin);
        loop {
            let mut best: LastTried = None;
            for child in tree.children(selector).filter(|&child| child != running) {
                let score = self.score(child, false);
                let is_later =
                    last.is_none_or(|(tried, node)| score < tried || (score == tried && child > node));
                let Some(rival) = tree.rival_at(child).filter(|_| is_later) else { continue };
                if !(score > bar && self.is_open(rival)) {
                    self.set_bit(rival.open_bit, false);
                } else if best.is_none_or(|(best, _)| score > best)
                    && (!self.bit(rival.open_bit) || self.tries_again(rival))
                {
                    best = Some((score, child));
                }
            }
            *last = best;
            let rival = tree.rival_at(best?.1)?;
            self.set_bit(rival.open_bit, true);
            if self.agent.may_preempt() && self.admit_chain(rival) {
                return Some(rival.branch);
            }
        }
    }

    /// One child has taken over from another, which may then be drawn again, or take over in its turn.
    pub fn note_outscored(&mut self, below: NodeId, by: NodeId) {
        let tree = self.tree;
        self.set_bit(tree.node(by).tried_bit, true);
        self.set_bit(tree.node(below).tried_bit, false);
        if let Some(rival) = tree.rival_at(below) {
            self.set_bit(rival.open_bit, false);
        }
    }
}

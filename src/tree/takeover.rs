//! When a higher branch takes over from the one that is running.
//!
//! The challenger runs first, in a trial. Only if it then turns out to need the NPC is the branch below aborted, and the
//! agent puts that abort ahead of all that the challenger did.

use super::model::{Kind, NodeId, Rival, Span};
use super::pass::Pass;
use super::{Agent, Ask, Outcome, Trial};

impl<A: Agent> Pass<'_, A> {
    /// The next of these branches that is to be tried. It takes that one, and those before it, off `rivals`.
    #[inline(always)]
    pub fn next_challenger(&mut self, rivals: &mut Span) -> Option<NodeId> {
        while !rivals.is_empty() {
            let rival = &self.tree.rivals[rivals.start as usize];
            rivals.start += 1;
            let open = self.is_open(rival);
            if open != self.bit(rival.open_bit) || (open && self.tries_again(rival)) {
                self.set_bit(rival.open_bit, open);
                if open && self.agent.may_preempt() && self.admit_chain(rival) {
                    return Some(rival.branch);
                }
            }
        }
        None
    }

    pub fn begin_trial(&mut self, challenger: NodeId, below: NodeId) {
        self.scratch.challenger = Some(challenger);
        self.agent.trial(Trial::Begin { below, end: self.tree.node(below).end });
    }

    /// `result` is the challenger's, if it has ended. If this returns true, abort the branch below and then call
    /// [`Pass::end_takeover`].
    pub fn wins_trial(&mut self, challenger: NodeId, result: Option<bool>) -> bool {
        self.scratch.challenger = None;
        let is_timer = self.tree.rival_at(challenger).is_some_and(|rival| rival.is_timer);
        match result.filter(|&succeeded| (is_timer || !succeeded) && !self.agent.must_take_over()) {
            Some(succeeded) => {
                self.agent.trial(Trial::Passed { succeeded });
                false
            }
            None => {
                self.agent.trial(Trial::Won);
                true
            }
        }
    }

    pub fn end_takeover(&mut self, below: NodeId, challenger: NodeId, result: Option<bool>) {
        if self.tree.node(self.tree.node(below).parent).kind == Kind::Utility {
            self.note_outscored(below, challenger);
        }
        self.scratch.tried.extend(result.is_none().then_some(challenger));
        self.agent.trial(Trial::TookOver);
        self.note_writes(self.tree.node(challenger).parent);
    }

    /// Has a branch that has just ended tried again as soon as its guards hold, if that is safe: a timer has had its
    /// turn, or the branch failed at once and did nothing, or it failed because its target died and there may be another.
    #[inline]
    pub fn note_rival_ended(&mut self, rival: &Rival, outcome: Outcome) {
        self.scratch.tried.retain(|&branch| branch != rival.branch);
        let entered = self.scratch.entered.iter().position(|&(branch, _)| branch == rival.branch);
        let acts_before = entered.map(|place| self.scratch.entered.swap_remove(place).1);
        let tries_again = match (outcome, acts_before) {
            (Outcome::Failure, Some(acts)) => acts == self.agent.acts(),
            (Outcome::Failure, None) => {
                // So that the branch below gets no more than a tick.
                if self.agent.has_new_chance() {
                    self.agent.think_again();
                }
                self.agent.has_new_chance()
            }
            _ => rival.retries || rival.is_timer,
        };
        if tries_again {
            self.set_bit(rival.open_bit, false);
        }
    }

    #[inline(always)]
    pub fn is_open(&mut self, rival: &Rival) -> bool {
        let mut holds = |guard| self.agent.holds(guard, Ask::Waiting);
        holds(rival.first_watched) && self.tree.watched[rival.watched.range()].iter().copied().all(holds)
    }

    /// For a branch that has been tried, and whose guards still hold.
    #[cold]
    pub fn tries_again(&mut self, rival: &Rival) -> bool {
        if !rival.retries {
            return !rival.is_timer && self.agent.has_new_chance();
        }
        let mut watched = self.tree.watched[rival.watched.range()].iter().chain([&rival.first_watched]);
        self.beat.scheduled && watched.all(|&guard| self.agent.tries_again(guard))
    }

    /// Asks the guards as on entry, and remembers that they held, so that a `Chance` is rolled once.
    #[cold]
    pub fn admit_chain(&mut self, rival: &Rival) -> bool {
        let tree = self.tree;
        let chain = (rival.branch..=rival.innermost).filter(|&id| !tree.node(id).guards.is_empty());
        let mut guards = chain.clone().flat_map(|id| &tree.guards[tree.node(id).guards.range()]);
        let admitted = guards.all(|guard| self.agent.holds(guard.id, Ask::Entry));
        if admitted {
            self.scratch.admitted.extend(chain);
        } else if rival.is_timer {
            // A lost roll has spent its period, so when it next holds it has turned true.
            self.set_bit(rival.open_bit, false);
        }
        admitted
    }
}

//! The rules that both engines share: guards, services and draws. Control flow is each engine's own.

use super::model::{Kind, Node, NodeId, Rival, Service, Span, Tree};
use super::{Agent, Ask, Outcome};

/// The deadline of a service that has not run yet.
pub(super) const AT_ONCE: i64 = i64::MIN;

/// When a think happens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beat {
    /// The latest scheduled think, in nanoseconds. Services keep time by it and not by the clock, so
    /// they do not feel how late the tick that carries the think is.
    pub at: i64,
    /// The think was asked for out of turn.
    pub woken: bool,
}

/// What one think must remember. It is lent, so that no NPC has to hold it.
#[derive(Debug)]
pub(crate) struct Scratch {
    /// Nodes whose guards were passed in order to pre-empt, and must not be rolled twice.
    admitted: Vec<NodeId>,
    /// Services that have run, among those whose deadline does not say so.
    served: Vec<u32>,
}

impl Default for Scratch {
    fn default() -> Self {
        Scratch { admitted: Vec::with_capacity(16), served: Vec::with_capacity(16) }
    }
}

impl Scratch {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.admitted.clear();
        self.served.clear();
    }

    /// Returns false if the service has already run in this think.
    #[inline]
    fn note_served(&mut self, service: u32) -> bool {
        let fresh = !self.served.contains(&service);
        self.served.extend(fresh.then_some(service));
        fresh
    }

    pub(super) fn forget_admissions(&mut self) {
        self.admitted.clear();
    }
}

/// One think of one agent.
pub(super) struct Pass<'a, A> {
    pub tree: &'a Tree,
    pub cells: &'a mut [i64],
    pub scratch: &'a mut Scratch,
    pub agent: &'a mut A,
    pub beat: Beat,
}

impl<A: Agent> Pass<'_, A> {
    #[inline]
    fn bit(&self, bit: u32) -> bool {
        self.cells[bit as usize / 64] & (1 << (bit % 64)) != 0
    }

    #[inline]
    fn set_bit(&mut self, bit: u32, on: bool) {
        let cell = &mut self.cells[bit as usize / 64];
        *cell = *cell & !(1 << (bit % 64)) | i64::from(on) << (bit % 64);
    }

    /// Starts a composite or wrapper and runs its due services, unless its guards keep it out.
    #[inline]
    pub fn enter(&mut self, id: NodeId) -> bool {
        let node = self.tree.node(id);
        if !node.guards.is_empty() && !self.admit(id, node) {
            return false;
        }
        self.agent.entered(id);
        match node.kind {
            Kind::Loop { .. } => self.cells[node.rounds_cell as usize] = 0,
            Kind::RandomSelector => {
                let tree = self.tree;
                tree.children(id).for_each(|child| self.set_bit(tree.node(child).tried_bit, false));
            }
            _ => {}
        }
        self.serve(node.services);
        true
    }

    #[inline]
    pub fn leave(&mut self, id: NodeId, outcome: Outcome) {
        for guard in &self.tree.guards[self.tree.node(id).guards.range()] {
            self.agent.release(guard.id, outcome);
        }
        self.agent.left(id, outcome);
    }

    fn admit(&mut self, id: NodeId, node: &Node) -> bool {
        if let Some(place) = self.scratch.admitted.iter().position(|&admitted| admitted == id) {
            self.scratch.admitted.swap_remove(place);
            return true;
        }
        let tree = self.tree;
        let refusal = tree.guards[node.guards.range()].iter().find(|g| !self.agent.holds(g.id, Ask::Entry));
        if let Some(rival) = node.rival {
            let rival = &tree.rivals[rival as usize];
            // A refusal by a guard that is not watched says nothing of those that are.
            let open = refusal.is_none_or(|guard| !(node.preempts && guard.steady) && self.is_open(rival));
            self.set_bit(rival.open_bit, open);
        }
        refusal.is_none()
    }

    #[inline(always)]
    fn is_open(&mut self, rival: &Rival) -> bool {
        let mut holds = |guard| self.agent.holds(guard, Ask::Waiting);
        holds(rival.first_watched) && self.tree.watched[rival.watched.range()].iter().copied().all(holds)
    }

    /// The first of these branches whose guards have just turned true and now let it in.
    #[inline(always)]
    pub fn challenger(&mut self, rivals: Span) -> Option<NodeId> {
        for rival in &self.tree.rivals[rivals.range()] {
            let open = self.is_open(rival);
            if open != self.bit(rival.open_bit) {
                self.set_bit(rival.open_bit, open);
                if open && self.agent.may_preempt() && self.admit_chain(rival) {
                    return Some(rival.branch);
                }
            }
        }
        None
    }

    /// Checks entry before anything is aborted, so that a lost `Chance` disturbs nothing.
    #[cold]
    fn admit_chain(&mut self, rival: &Rival) -> bool {
        let tree = self.tree;
        let chain = (rival.branch..=rival.innermost).filter(|&id| !tree.node(id).guards.is_empty());
        let mut guards = chain.clone().flat_map(|id| &tree.guards[tree.node(id).guards.range()]);
        let admitted = guards.all(|guard| self.agent.holds(guard.id, Ask::Entry));
        if admitted {
            self.scratch.admitted.extend(chain);
        }
        admitted
    }

    /// The first of a running branch's guards that has turned false.
    #[inline(always)]
    pub fn broken_guard(&mut self, id: NodeId, guards: Span) -> Option<u32> {
        let tree = self.tree;
        let mut guards = tree.guards[guards.range()].iter();
        let broken = loop {
            let guard = guards.next()?;
            if !self.agent.holds(guard.id, Ask::Running) {
                break guard;
            }
        };
        let node = tree.node(id);
        if let Some(rival) = node.rival.filter(|_| node.preempts) {
            self.set_bit(tree.rivals[rival as usize].open_bit, false);
        }
        Some(broken.id)
    }

    #[inline(always)]
    pub fn serve(&mut self, services: Span) {
        let (agent, beat) = (&mut *self.agent, self.beat);
        let deadlines = &mut self.cells[Tree::deadline_cell(services.start as usize)..];
        for (service, deadline) in self.tree.services[services.range()].iter().zip(deadlines) {
            let mut runs = *deadline <= beat.at;
            if runs {
                let next = deadline.wrapping_add(service.interval);
                let is_regular = next > beat.at && service.deviation == 0;
                *deadline = if is_regular { next } else { next_deadline(*deadline, service, beat.at, agent) };
            }
            if beat.woken && service.on_wake {
                runs = self.scratch.note_served(service.id);
            }
            if runs {
                agent.serve(service.id);
            }
        }
    }

    /// Counts a round of a loop. Returns whether there is to be another.
    pub fn goes_round(&mut self, id: NodeId, succeeded: bool) -> bool {
        let node = self.tree.node(id);
        let Kind::Loop { again_on, times } = node.kind else { return false };
        let rounds = &mut self.cells[node.rounds_cell as usize];
        *rounds = rounds.saturating_add(1);
        succeeded == again_on && times.is_none_or(|times| *rounds < i64::from(times))
    }

    /// Draws, by weight, a child that this `RandomSelector` has not tried.
    pub fn draw(&mut self, id: NodeId) -> Option<NodeId> {
        let tree = self.tree;
        let weight = |pass: &Self, child| {
            let node = tree.node(child);
            if pass.bit(node.tried_bit) { 0.0 } else { node.weight }
        };
        let total: f64 = tree.children(id).map(|child| weight(self, child)).sum();
        let mut rest = self.agent.roll() * total;
        let mut drawn = None;
        for child in tree.children(id).filter(|&child| weight(self, child) > 0.0) {
            drawn = Some(child);
            rest -= tree.node(child).weight;
            if rest < 0.0 {
                break;
            }
        }
        self.set_bit(tree.node(drawn?).tried_bit, true);
        drawn
    }
}

/// The first time after `beat` that is a whole number of intervals after `deadline`.
#[cold]
fn next_deadline(deadline: i64, service: &Service, beat: i64, agent: &mut impl Agent) -> i64 {
    let swing = if service.deviation == 0 { 0.0 } else { 2.0 * agent.roll() - 1.0 };
    let interval = service.interval.saturating_add((service.deviation as f64 * swing) as i64).max(1);
    let late = if deadline == AT_ONCE { 0 } else { beat.saturating_sub(deadline) % interval };
    beat.saturating_add(interval - late)
}

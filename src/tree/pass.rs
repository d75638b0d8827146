//! The rules that both engines share: guards, services and draws. Control flow is each engine's own.

use super::model::{Kind, Node, NodeId, ROOT, Service, Span, Tree, Until};
use super::{Agent, Ask, Outcome, Status};

/// The deadline of a service that has not run yet.
pub(super) const AT_ONCE: i64 = i64::MIN;

/// Nested `ForEach`es multiply, so after this many rounds the rest wait for the next think.
const MAX_ITEMS_A_THINK: u32 = 4096;

/// Set in a loop's count if its branch was already finishing when it began. It then runs its course: all its `times`,
/// or for a `Retry`, until it succeeds. Only a `Repeat` with no end still stops after a round.
pub(super) const BEGAN_FINISHING: i64 = 1 << 62;

/// When a think happens.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beat {
    /// The latest scheduled think, in nanoseconds. Services keep time by it and not by the clock, so
    /// they do not feel how late the tick that carries the think is.
    pub at: i64,
    /// The think was asked for out of turn.
    pub woken: bool,
    /// The latest scheduled think is this one. It may have been asked for as well.
    pub scheduled: bool,
}

/// What one think must remember. It is lent, so that no NPC has to hold it.
#[derive(Debug)]
pub(crate) struct Scratch {
    /// Nodes whose guards were passed in order to pre-empt, and must not be rolled twice.
    pub(super) admitted: Vec<NodeId>,
    /// The branch that is on trial.
    pub(super) challenger: Option<NodeId>,
    /// The branches that have just taken over, and so must not be ticked.
    pub(super) tried: Vec<NodeId>,
    /// The rivals that have started in this think, each with the agent's count of acts at that moment.
    pub(super) entered: Vec<(NodeId, u32)>,
    /// Services that have run, among those whose deadline does not say so.
    served: Vec<u32>,
    items: u32,
    /// An uninterruptible branch has just ended, so nothing starts until the guards have been looked at again.
    pub(super) paused: bool,
    /// In a tree with such branches: those that started in this think, and the tasks that have had their turn.
    fresh_shields: Vec<NodeId>,
    ticked: Vec<u32>,
}

impl Default for Scratch {
    fn default() -> Self {
        Scratch {
            admitted: Vec::with_capacity(16),
            served: Vec::with_capacity(16),
            tried: Vec::with_capacity(16),
            entered: Vec::with_capacity(16),
            ..Scratch::empty()
        }
    }
}

impl Scratch {
    /// With no room set aside.
    pub(super) fn empty() -> Scratch {
        Scratch {
            admitted: Vec::new(),
            challenger: None,
            tried: Vec::new(),
            entered: Vec::new(),
            served: Vec::new(),
            items: 0,
            paused: false,
            fresh_shields: Vec::new(),
            ticked: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.admitted.clear();
        self.served.clear();
        self.entered.clear();
        self.items = 0;
        self.fresh_shields.clear();
        self.ticked.clear();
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
    pub fn bit(&self, bit: u32) -> bool {
        self.cells[bit as usize / 64] & (1 << (bit % 64)) != 0
    }

    #[inline]
    pub fn set_bit(&mut self, bit: u32, on: bool) {
        let cell = &mut self.cells[bit as usize / 64];
        *cell = *cell & !(1 << (bit % 64)) | i64::from(on) << (bit % 64);
    }

    /// Starts a composite or wrapper and runs its due services, unless its guards keep it out.
    #[inline]
    pub fn enter(&mut self, id: NodeId) -> bool {
        let tree = self.tree;
        let node = tree.node(id);
        if !node.guards.is_empty() && !self.admit(id, node) {
            return false;
        }
        self.agent.entered(id);
        if !node.guards.is_empty() {
            for guard in &tree.guards[node.guards.range()] {
                self.agent.admitted(guard.id);
            }
            self.note_writes(id);
        }
        if tree.rival_at(id).is_some() {
            self.scratch.entered.push((id, self.agent.acts()));
        }
        if let Some((parallel, bit)) = tree.homing
            && parallel == id
        {
            self.set_bit(bit, self.agent.is_leashing());
        }
        if let Some(bit) = node.shield_bit {
            self.set_bit(bit, true);
            self.scratch.fresh_shields.push(id);
        }
        if node.kind.counts() {
            let has_end =
                matches!(node.kind, Kind::Loop { times: Some(_), .. } | Kind::Loop { again_on: false, .. });
            let is_finishing = has_end && self.is_finishing(id);
            self.cells[node.rounds_cell as usize] = if is_finishing { BEGAN_FINISHING } else { 0 };
        } else if node.kind.draws() {
            for child in tree.children(id) {
                self.set_bit(tree.node(child).tried_bit, false);
            }
        }
        self.serve(node.services);
        true
    }

    /// Whether nothing may start or tick just now.
    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.scratch.paused || self.agent.interrupted()
    }

    /// Whether this node must wait for the reset before it starts. Otherwise it would start once at the leash, and
    /// again when the root starts afresh at home.
    #[inline(always)]
    pub fn awaits_reset(&mut self, id: NodeId) -> bool {
        let Some((_, bit)) = self.tree.homing.filter(|_| self.tree.node(id).awaits_reset) else {
            return false;
        };
        let waits = self.bit(bit) && self.agent.is_leashing();
        self.set_bit(bit, waits);
        waits
    }

    #[inline(always)]
    pub fn start_task(&mut self, id: NodeId, task: u32) -> Status {
        if self.tree.has_shields {
            self.scratch.ticked.push(task);
        }
        let status = self.agent.start(task);
        self.note_writes(id);
        status
    }

    /// A think that was paused goes over the tree again, and must not tick a task twice.
    #[inline(always)]
    pub fn tick_task(&mut self, id: NodeId, task: u32) -> Status {
        if self.tree.has_shields {
            if self.scratch.ticked.contains(&task) {
                return Status::Running;
            }
            self.scratch.ticked.push(task);
        }
        let status = self.agent.tick(task);
        self.note_writes(id);
        status
    }

    /// Whether an uninterruptible branch is running at or beneath this node.
    #[inline(always)]
    pub fn is_shielded(&self, id: NodeId) -> bool {
        self.tree.has_shields && self.tree.node(id).shield_bits.range().any(|bit| self.bit(bit as u32))
    }

    /// Ends a composite or wrapper that has run its course.
    #[inline]
    pub fn leave(&mut self, id: NodeId, succeeded: bool) {
        self.end_branch(id, Outcome::of(succeeded), false);
    }

    #[inline]
    pub fn end_branch(&mut self, id: NodeId, outcome: Outcome, is_stopped: bool) {
        let tree = self.tree;
        let node = tree.node(id);
        for place in node.guards.range() {
            self.agent.release(tree.guards[place].id, outcome);
            self.set_excused(place, false);
        }
        // A `Finally` may have run.
        if is_stopped || id == ROOT {
            self.agent.forget_writes();
        } else {
            self.note_writes(node.parent);
        }
        if let Some(rival) = tree.rival_at(id) {
            self.note_rival_ended(rival, outcome);
        }
        if let Some(bit) = node.shield_bit {
            self.set_bit(bit, false);
            self.scratch.paused |= !is_stopped && !self.scratch.fresh_shields.contains(&id);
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
    pub fn serve(&mut self, services: Span) {
        let agent = &mut *self.agent;
        let beat = self.beat;
        let deadlines = &mut self.cells[Tree::deadline_cell(services.start as usize)..];
        for (service, deadline) in self.tree.services[services.range()].iter().zip(deadlines) {
            let mut runs = *deadline <= beat.at;
            if runs {
                let next = deadline.wrapping_add(service.interval);
                let is_regular = next > beat.at && service.deviation == 0 && !service.varies;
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
        let cell = self.cells[node.rounds_cell as usize].saturating_add(1);
        self.cells[node.rounds_cell as usize] = cell;
        let rounds = cell & !BEGAN_FINISHING;
        succeeded == again_on
            && times.is_none_or(|times| rounds < self.count(node, times))
            && (cell & BEGAN_FINISHING != 0 || !self.is_finishing(id))
    }

    /// The result of a loop that is to make no round at all.
    #[inline]
    pub fn empty_loop(&self, id: NodeId) -> Option<bool> {
        let node = self.tree.node(id);
        let Kind::Loop { again_on, times: Some(times) } = node.kind else { return None };
        (self.count(node, times) == 0).then_some(again_on)
    }

    /// Counts a round of a `ForEach`. Returns false if it must wait for the next think.
    pub fn has_time_for_item(&mut self) -> bool {
        self.scratch.items += 1;
        self.scratch.items <= MAX_ITEMS_A_THINK
    }

    /// Takes the result of one child of a `Parallel`. Returns the parallel's own, if that decides it.
    pub fn decide(&mut self, id: NodeId, until: Until, succeeded: bool) -> Option<bool> {
        if self.tree.homing.is_some_and(|(parallel, bit)| parallel == id && self.bit(bit))
            && !self.agent.is_leashing()
        {
            // It is home, and the others have not started. They do so when the root starts again.
            return Some(succeeded);
        }
        match until {
            Until::AllSucceed => (!succeeded).then_some(false),
            Until::AnySucceeds => succeeded.then_some(true),
            Until::FirstEnds => Some(succeeded),
            Until::AllEnd => None,
            Until::Succeed(wanted) => {
                let node = self.tree.node(id);
                let wanted = self.count(node, wanted);
                // Successes are counted in the low half of the cell, and failures in the high half.
                let tally = &mut self.cells[node.rounds_cell as usize];
                *tally = tally.saturating_add(if succeeded { 1 } else { 1 << 32 });
                let successes = *tally & 0xffff_ffff;
                let within_reach = self.tree.children(id).count() as i64 - (*tally >> 32);
                (successes >= wanted || within_reach < wanted).then_some(successes >= wanted)
            }
        }
    }

    #[inline]
    fn count(&self, node: &Node, fixed: u32) -> i64 {
        node.count_from.map_or(fixed.into(), |index| self.agent.number(index) as i64)
    }

    /// Draws a child that this selector has not tried.
    pub fn draw(&mut self, id: NodeId) -> Option<NodeId> {
        let is_scored = self.tree.node(id).kind == Kind::Utility;
        let drawn = if is_scored { self.best_untried(id) } else { self.draw_by_weight(id) }?;
        self.set_bit(self.tree.node(drawn).tried_bit, true);
        Some(drawn)
    }

    fn draw_by_weight(&mut self, id: NodeId) -> Option<NodeId> {
        let tree = self.tree;
        let weight = |pass: &Self, child| {
            let node = tree.node(child);
            if pass.bit(node.tried_bit) {
                0.0
            } else {
                node.weight_from.map_or(node.weight, |index| pass.agent.number(index))
            }
        };
        let total: f64 = tree.children(id).map(|child| weight(self, child)).sum();
        let mut rest = self.agent.roll() * total;
        let mut drawn = None;
        for child in tree.children(id).filter(|&child| weight(self, child) > 0.0) {
            drawn = Some(child);
            rest -= weight(self, child);
            if rest < 0.0 {
                break;
            }
        }
        drawn
    }
}

/// The first time after `beat` that is a whole number of intervals after `deadline`.
#[cold]
fn next_deadline(deadline: i64, service: &Service, beat: i64, agent: &mut impl Agent) -> i64 {
    let (interval, deviation) =
        if service.varies { agent.service_timing(service.id) } else { (service.interval, service.deviation) };
    let swing = if deviation == 0 { 0.0 } else { 2.0 * agent.roll() - 1.0 };
    let interval = interval.saturating_add((deviation as f64 * swing) as i64).max(1);
    let late = if deadline == AT_ONCE { 0 } else { beat.saturating_sub(deadline) % interval };
    beat.saturating_add(interval - late)
}

//! The flat engine. It remembers only the tip of each strand: the nodes above a tip are active
//! because they are above it, so a think goes straight to the running task.

use super::model::{Kind, Node, NodeId, ROOT, Tree, Until};
use super::pass::Pass;
use super::run::Flow;
use super::{Agent, Cause, Outcome, Status};

/// Where a strand stands.
#[derive(Clone, Copy, PartialEq)]
enum Tip {
    /// About to start this node. Zeroed cells hold `Before(ROOT)`.
    Before(NodeId),
    /// In this leaf or `Parallel`.
    In(NodeId),
    /// This node has ended while guards were being watched, and its parent has yet to hear.
    After(NodeId, bool),
    Done,
}

impl Tip {
    #[inline]
    fn read(tree: &Tree, cells: &[i64], strand: NodeId) -> Tip {
        let cell = if strand == ROOT { cells[0] } else { cells[tree.node(strand).tip_cell as usize] };
        match cell >> 32 {
            0 => Tip::Before(cell as NodeId),
            1 => Tip::In(cell as NodeId),
            2 => Tip::After(cell as NodeId, false),
            4 => Tip::After(cell as NodeId, true),
            _ => Tip::Done,
        }
    }

    #[inline]
    fn cell(self) -> i64 {
        match self {
            Tip::Before(id) => i64::from(id),
            Tip::In(id) => 1 << 32 | i64::from(id),
            Tip::After(id, false) => 2 << 32 | i64::from(id),
            Tip::After(id, true) => 4 << 32 | i64::from(id),
            Tip::Done => 3 << 32,
        }
    }

    #[inline]
    fn innermost_active(self, tree: &Tree, strand: NodeId) -> Option<NodeId> {
        match self {
            Tip::In(id) => Some(id),
            Tip::Before(id) | Tip::After(id, _) if id != strand => Some(tree.node(id).parent),
            _ => None,
        }
    }
}

/// The next thing to do on the way through a strand.
enum Step {
    Enter(NodeId),
    Ended(NodeId, bool),
    Park(Tip),
}

pub(super) struct Flat;

impl Flow for Flat {
    #[inline]
    fn resume<A: Agent>(&mut self, pass: &mut Pass<A>) -> bool {
        let tip = pass.tip(ROOT);
        let Some(id) = tip.innermost_active(pass.tree, ROOT) else { return false };
        let node = pass.tree.node(id);
        pass.serve_down_to(id, node);
        if pass.agent.interrupted() {
            return true;
        }
        let is_unmoved = pass.watch_down_to(ROOT, id, node);
        let ended = match node.kind {
            // The usual think, with no need to find its place again.
            Kind::Leaf { task } if is_unmoved && !pass.agent.interrupted() => pass.drive_leaf(ROOT, id, task),
            _ => pass.drive(ROOT),
        }
        .is_some();
        if ended {
            pass.set_tip(ROOT, Tip::Before(ROOT));
        }
        !ended
    }

    fn start<A: Agent>(&mut self, pass: &mut Pass<A>) {
        if pass.drive(ROOT).is_some() {
            pass.set_tip(ROOT, Tip::Before(ROOT));
        }
    }

    fn halt<A: Agent>(&mut self, pass: &mut Pass<A>) {
        pass.abort_up_to(ROOT, ROOT, Cause::Interrupt);
        pass.set_tip(ROOT, Tip::Before(ROOT));
    }

    fn suspend<A: Agent>(&mut self, pass: &mut Pass<A>) {
        pass.suspend_strand(ROOT);
    }
}

impl<A: Agent> Pass<'_, A> {
    fn suspend_strand(&mut self, strand: NodeId) {
        let Tip::In(id) = self.tip(strand) else { return };
        if let Kind::Leaf { task } = self.tree.node(id).kind
            && !self.agent.has_succeeded(task)
        {
            self.agent.abort(task, Cause::Interrupt);
            self.set_tip(strand, Tip::Before(id));
        }
        for strand in self.tree.children(id) {
            self.suspend_strand(strand);
        }
    }

    #[inline]
    fn tip(&self, strand: NodeId) -> Tip {
        Tip::read(self.tree, self.cells, strand)
    }

    #[inline]
    fn set_tip(&mut self, strand: NodeId, tip: Tip) {
        self.cells[self.tree.node(strand).tip_cell as usize] = tip.cell();
    }

    #[inline(always)]
    fn serve_down_to(&mut self, id: NodeId, node: &Node) {
        for &services in &self.tree.serve_plans[node.serve_plan.range()] {
            self.serve(services);
        }
        if let Kind::Parallel(_) = node.kind {
            self.serve_strands(id);
        }
    }

    #[inline(never)]
    fn serve_strands(&mut self, parallel: NodeId) {
        for strand in self.tree.children(parallel) {
            if let Some(id) = self.tip(strand).innermost_active(self.tree, strand) {
                self.serve_down_to(id, self.tree.node(id));
            }
        }
    }

    /// Returns false if a guard has moved the strand's tip.
    #[inline(always)]
    fn watch_down_to(&mut self, strand: NodeId, id: NodeId, node: &Node) -> bool {
        for watch in &self.tree.watch_plans[node.watch_plan.range()] {
            if self.is_shielded(watch.node) {
                continue;
            }
            let mut rivals = watch.rivals;
            while let Some(by) = self.next_challenger(&mut rivals) {
                if self.try_to_take_over(strand, watch.node, by) || self.agent.interrupted() {
                    return false;
                }
            }
            if watch.is_scored && self.is_outscored(strand, watch.node) {
                return false;
            }
            if !watch.own.is_empty()
                && let Some(guard) = self.broken_guard(watch.node, watch.own)
            {
                let outcome = self.abort_up_to(strand, watch.node, Cause::GuardFailed { guard });
                self.set_tip(strand, Tip::After(watch.node, outcome == Outcome::Success));
                return false;
            }
        }
        if let Kind::Parallel(_) = node.kind {
            self.watch_strands(id);
        }
        true
    }

    #[inline(never)]
    fn is_outscored(&mut self, strand: NodeId, running: NodeId) -> bool {
        let mut last = None;
        while let Some(by) = self.next_by_score(running, &mut last) {
            if self.try_to_take_over(strand, running, by) || self.agent.interrupted() {
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn try_to_take_over(&mut self, strand: NodeId, below: NodeId, by: NodeId) -> bool {
        self.begin_trial(by, below);
        let tip = self.walk_within(by, Step::Enter(by));
        let result = if let Tip::After(_, succeeded) = tip { Some(succeeded) } else { None };
        if !self.wins_trial(by, result) {
            return false;
        }
        self.abort_up_to(strand, below, Cause::Preempted { by });
        self.set_tip(strand, tip);
        self.end_takeover(below, by, result);
        true
    }

    #[inline(never)]
    fn watch_strands(&mut self, parallel: NodeId) {
        for strand in self.tree.children(parallel) {
            if let Some(id) = self.tip(strand).innermost_active(self.tree, strand)
                && !self.agent.interrupted()
            {
                self.watch_down_to(strand, id, self.tree.node(id));
            }
        }
    }

    /// Stops a strand's active nodes, from its tip up to and including `top`, and returns how that ended.
    #[inline(never)]
    fn abort_up_to(&mut self, strand: NodeId, top: NodeId, cause: Cause) -> Outcome {
        let mut outcome = Outcome::Aborted;
        let Some(mut id) = self.tip(strand).innermost_active(self.tree, strand) else { return outcome };
        loop {
            match self.tree.node(id).kind {
                Kind::Leaf { task } => outcome = self.stop_task(task, cause),
                Kind::Parallel(_) => {
                    outcome = self.abort_strands(id, cause);
                    self.end_branch(id, outcome, true);
                }
                _ => self.end_branch(id, outcome, true),
            }
            if id == top {
                return outcome;
            }
            outcome = self.outcome_above(id, outcome);
            id = self.tree.node(id).parent;
        }
    }

    fn abort_strands(&mut self, parallel: NodeId, cause: Cause) -> Outcome {
        self.tree.children(parallel).fold(Outcome::Aborted, |so_far, strand| {
            let outcome = self.abort_up_to(strand, strand, cause);
            so_far.or(self.outcome_above(strand, outcome))
        })
    }

    /// Runs a strand's tasks until one is left running. Returns the strand's result if it ends.
    #[inline(never)]
    fn drive(&mut self, strand: NodeId) -> Option<bool> {
        if self.is_held() || self.scratch.tried.iter().any(|&branch| self.tree.strand_of(branch) == strand) {
            return None;
        }
        let step = match self.tip(strand) {
            Tip::In(id) => match self.tree.node(id).kind {
                Kind::Leaf { task } => return self.drive_leaf(strand, id, task),
                Kind::Parallel(until) => self.drive_strands(id, until),
                _ => return None,
            },
            Tip::Before(id) => Step::Enter(id),
            Tip::After(id, succeeded) => Step::Ended(id, succeeded),
            Tip::Done => return None,
        };
        self.walk(strand, step)
    }

    #[inline(always)]
    fn drive_leaf(&mut self, strand: NodeId, id: NodeId, task: u32) -> Option<bool> {
        match self.tick_task(id, task) {
            Status::Running => None,
            status => self.walk(strand, Step::Ended(id, status == Status::Success)),
        }
    }

    #[inline]
    fn walk(&mut self, strand: NodeId, step: Step) -> Option<bool> {
        let (tip, result) = match self.walk_within(strand, step) {
            Tip::After(_, succeeded) => (Tip::Done, Some(succeeded)),
            tip => (tip, None),
        };
        self.set_tip(strand, tip);
        result
    }

    /// Goes on until `top` has ended or something in it must wait, and returns where that is.
    #[inline(never)]
    fn walk_within(&mut self, top: NodeId, mut step: Step) -> Tip {
        // Nodes this deep or deeper on the current path began in this think.
        let mut fresh_depth = u32::MAX;
        loop {
            step = match step {
                Step::Enter(id) => {
                    fresh_depth = fresh_depth.min(self.tree.node(id).depth);
                    self.step_into(id)
                }
                Step::Ended(id, succeeded) if id == top => return Tip::After(id, succeeded),
                Step::Ended(id, succeeded) => self.step_out_of(id, succeeded, fresh_depth),
                Step::Park(tip) => return tip,
            };
        }
    }

    #[inline(always)]
    fn step_into(&mut self, id: NodeId) -> Step {
        if self.is_held() || self.awaits_reset(id) {
            return Step::Park(Tip::Before(id));
        }
        match self.tree.node(id).kind {
            Kind::Leaf { task } => match self.start_task(id, task) {
                Status::Running => Step::Park(Tip::In(id)),
                status => Step::Ended(id, status == Status::Success),
            },
            _ if !self.enter(id) => Step::Ended(id, false),
            Kind::RandomSelector | Kind::Utility => self.step_to_drawn(id),
            Kind::Loop { again_on, .. } if self.empty_loop(id).is_some() => self.finish(id, again_on),
            Kind::Parallel(until) => {
                for strand in self.tree.children(id) {
                    self.set_tip(strand, Tip::Before(strand));
                }
                self.drive_strands(id, until)
            }
            _ => Step::Enter(id + 1),
        }
    }

    #[inline(always)]
    fn step_out_of(&mut self, id: NodeId, succeeded: bool, fresh_depth: u32) -> Step {
        let node = self.tree.node(id);
        let parent = self.tree.node(node.parent);
        let has_sibling = node.end < parent.end;
        match parent.kind {
            Kind::Sequence if succeeded && has_sibling => Step::Enter(node.end),
            Kind::Selector if !succeeded && has_sibling => Step::Enter(node.end),
            Kind::RandomSelector | Kind::Utility if !succeeded => self.step_to_drawn(node.parent),
            Kind::Loop { .. } if self.goes_round(node.parent, succeeded) => {
                if node.depth >= fresh_depth {
                    Step::Park(Tip::Before(id))
                } else {
                    Step::Enter(id)
                }
            }
            Kind::ForEach { guard } if !self.agent.next_item(guard) => self.finish(node.parent, true),
            Kind::ForEach { .. } if self.has_time_for_item() => Step::Enter(id),
            Kind::ForEach { .. } => Step::Park(Tip::Before(id)),
            Kind::Map { success, failure } => {
                self.finish(node.parent, if succeeded { success } else { failure })
            }
            _ => self.finish(node.parent, succeeded),
        }
    }

    fn step_to_drawn(&mut self, id: NodeId) -> Step {
        match self.draw(id) {
            Some(child) => Step::Enter(child),
            None => self.finish(id, false),
        }
    }

    #[inline]
    fn finish(&mut self, id: NodeId, succeeded: bool) -> Step {
        self.leave(id, succeeded);
        Step::Ended(id, succeeded)
    }

    #[inline(never)]
    fn drive_strands(&mut self, parallel: NodeId, until: Until) -> Step {
        let mut running = false;
        for strand in self.tree.children(parallel) {
            if let Some(succeeded) = self.drive(strand)
                && let Some(result) = self.decide(parallel, until, succeeded)
            {
                self.abort_strands(parallel, Cause::ParallelEnded { node: parallel });
                return self.finish(parallel, result);
            }
            running |= self.tip(strand) != Tip::Done;
        }
        if running {
            Step::Park(Tip::In(parallel))
        } else {
            self.finish(parallel, matches!(until, Until::AllSucceed | Until::AllEnd))
        }
    }
}

/// The running leaf, unless there is none or a `Parallel` runs.
pub(super) fn lone_leaf(tree: &Tree, cells: &[i64]) -> Option<NodeId> {
    match Tip::read(tree, cells, ROOT) {
        Tip::In(id) if matches!(tree.node(id).kind, Kind::Leaf { .. }) => Some(id),
        _ => None,
    }
}

pub(super) fn is_active(tree: &Tree, cells: &[i64], id: NodeId) -> bool {
    let mut strand = ROOT;
    while let Some(tip) = Tip::read(tree, cells, strand).innermost_active(tree, strand) {
        if (id..tree.node(id).end).contains(&tip) {
            return true;
        }
        let is_parallel = matches!(tree.node(tip).kind, Kind::Parallel(_));
        match tree.children(tip).find(|&child| is_parallel && (child..tree.node(child).end).contains(&id)) {
            Some(child) => strand = child,
            None => break,
        }
    }
    false
}

pub(super) fn active(tree: &Tree, cells: &[i64]) -> Vec<NodeId> {
    let mut found = Vec::new();
    let mut strands = vec![ROOT];
    while let Some(strand) = strands.pop() {
        let Some(id) = Tip::read(tree, cells, strand).innermost_active(tree, strand) else { continue };
        if let Kind::Parallel(_) = tree.node(id).kind {
            strands.extend(tree.children(id));
        }
        found.extend(std::iter::successors(Some(id), |&id| (id != strand).then(|| tree.node(id).parent)));
    }
    found.sort_unstable();
    found
}

/// Whether every live tip in cells from outside lies on its own strand.
pub(super) fn is_sound(tree: &Tree, cells: &[i64]) -> bool {
    let mut strands = vec![ROOT];
    while let Some(strand) = strands.pop() {
        let tip = Tip::read(tree, cells, strand);
        match tip {
            Tip::Done if strand != ROOT => {}
            Tip::Before(id) | Tip::In(id)
                if (id as usize) < tree.nodes.len() && tree.strand_of(id) == strand =>
            {
                match (tip, tree.node(id).kind) {
                    (Tip::In(_), Kind::Parallel(_)) => strands.extend(tree.children(id)),
                    (Tip::In(_), Kind::Leaf { .. }) | (Tip::Before(_), _) => {}
                    _ => return false,
                }
            }
            _ => return false,
        }
    }
    true
}

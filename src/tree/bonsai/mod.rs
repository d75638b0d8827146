//! The bonsai engine: a tree lowered to a [`bonsai_bt::Behavior`] and ticked by [`BT`].
//!
//! bonsai does the control flow. Each composite becomes `If(Race([gate, body]), end, end)`. The gate
//! holds the guards and services; the two ends abort whatever bonsai has just dropped, for it has no
//! halt hook of its own. A branch that can take over has a `BT` to itself, so that it can be tried while the branch
//! below keeps its place.

mod lower;

use bonsai_bt::{ActionArgs, BT, Event};
pub(super) use lower::Lowered;
use lower::{ALL_AT_ONCE, Act, Stages};

use super::model::{Kind, NodeId, ROOT, Span, Tree, Until};
use super::pass::Pass;
use super::run::Flow;
use super::{Agent, Cause, Outcome, Status};

const NO_TURN: NodeId = NodeId::MAX;

/// What the actions know of a node, since a `BT` does not show its own state.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    active: bool,
    /// Its guard has stopped it, with this result, and bonsai has yet to be told.
    broken: Option<bool>,
    /// It has ended so in its trial, and bonsai has yet to be told.
    tried: Option<bool>,
    /// A loop has begun a round in this think.
    fresh: bool,
    /// The result to give on leaving a `While`, which itself can only fail.
    verdict: Option<bool>,
    /// The child that a selector is to try, or is running.
    turn: NodeId,
}

#[derive(Debug)]
pub(super) struct Bonsai {
    root: BT<Act, ()>,
    marks: Box<[Mark]>,
    /// For each rival, while it runs.
    branches: Box<[Option<BT<Act, ()>>]>,
}

impl Bonsai {
    pub fn new(tree: &Tree) -> Bonsai {
        Bonsai {
            root: BT::new(Lowered::of(tree).behavior.clone(), ()),
            marks: vec![Mark::default(); tree.nodes.len()].into(),
            branches: tree.rivals.iter().map(|_| None).collect(),
        }
    }

    pub fn active(&self) -> Vec<NodeId> {
        (ROOT..self.marks.len() as NodeId).filter(|&id| self.is_active(id)).collect()
    }

    pub fn is_active(&self, id: NodeId) -> bool {
        self.marks[id as usize].active
    }

    /// Returns whether the root is left running.
    fn tick<A: Agent>(&mut self, pass: &mut Pass<A>, stages: Stages) -> bool {
        let Bonsai { root, marks, branches } = self;
        let is_running = Actions { pass, marks, branches, stages }.tick(root) == Status::Running;
        if !is_running {
            root.reset_bt();
        }
        is_running
    }
}

impl Flow for Bonsai {
    #[inline(never)]
    fn resume<A: Agent>(&mut self, pass: &mut Pass<A>) -> bool {
        self.is_active(ROOT) && Lowered::of(pass.tree).ticks.iter().all(|&stages| self.tick(pass, stages))
    }

    fn start<A: Agent>(&mut self, pass: &mut Pass<A>) {
        self.tick(pass, ALL_AT_ONCE[0]);
    }

    fn halt<A: Agent>(&mut self, pass: &mut Pass<A>) {
        let Bonsai { root, marks, branches } = self;
        Actions { pass, marks, branches, stages: ALL_AT_ONCE[0] }.abort(ROOT, Cause::Interrupt);
        root.reset_bt();
    }

    fn suspend<A: Agent>(&mut self, pass: &mut Pass<A>) {
        for (node, mark) in pass.tree.nodes.iter().zip(&mut self.marks) {
            if let Kind::Leaf { task } = node.kind
                && mark.active
                && !pass.agent.has_succeeded(task)
            {
                mark.active = false;
                pass.agent.abort(task, Cause::Interrupt);
            }
        }
    }
}

struct Actions<'p, 'a, A> {
    pass: &'p mut Pass<'a, A>,
    marks: &'p mut [Mark],
    branches: &'p mut [Option<BT<Act, ()>>],
    stages: Stages,
}

impl<A: Agent> Actions<'_, '_, A> {
    fn tick(&mut self, tree: &mut BT<Act, ()>) -> Status {
        let mut perform = |args: ActionArgs<Event, Act>, _: &mut ()| (self.perform(*args.action), args.dt);
        tree.tick(&Event::zero_dt_args(), &mut perform).map_or(Status::Failure, |(status, _)| status)
    }

    fn tick_branch(&mut self, id: NodeId) -> Status {
        let tree = self.pass.tree;
        let rival = tree.node(id).rival.unwrap_or_default() as usize;
        let fresh = || BT::new(Lowered::of(tree).branches[rival].clone(), ());
        let mut branch = self.branches[rival].take().unwrap_or_else(fresh);
        let status = self.tick(&mut branch);
        self.branches[rival] = (status == Status::Running).then_some(branch);
        status
    }

    fn perform(&mut self, act: Act) -> Status {
        match act {
            Act::Leaf(id) | Act::Gate(id) | Act::Branch(id) if self.is_passed_over(id) => Status::Failure,
            Act::Branch(id) if self.pass.scratch.tried.contains(&id) => Status::Running,
            Act::Branch(id) if !self.mark(id).active && !self.may_act() => Status::Running,
            Act::Branch(id) => match self.mark(id).tried.take() {
                Some(succeeded) => self.report(id, succeeded),
                None => self.tick_branch(id),
            },
            Act::Strand(id) if !self.may_act() || self.pass.awaits_reset(id) => Status::Running,
            Act::Strand(_) => Status::Success,
            Act::Leaf(id) => self.leaf(id),
            Act::Gate(id) if self.mark(id).active => self.hold(id),
            Act::Gate(id) => self.open(id),
            Act::End(id, succeeded) => self.end(id, succeeded),
            Act::Watch(id) => self.watch(id),
            Act::Round(id) if self.mark(id).verdict.is_some() && self.pass.empty_loop(id).is_some() => {
                Status::Failure
            }
            Act::Round(id) if self.mark(id).fresh || !self.may_act() => Status::Running,
            Act::Round(id) => {
                self.mark(id).fresh = true;
                Status::Success
            }
            Act::Tally(id, succeeded) => self.tally(id, succeeded),
            Act::Count(id, succeeded) => self.count(id, succeeded),
        }
    }

    fn mark(&mut self, id: NodeId) -> &mut Mark {
        &mut self.marks[id as usize]
    }

    /// A loop's own task that starts again after a stun has used the loop's round for this think.
    fn start_task(&mut self, id: NodeId, task: u32) -> Status {
        let parent = self.pass.tree.node(id).parent;
        if id != ROOT && matches!(self.pass.tree.node(parent).kind, Kind::Loop { .. }) {
            self.mark(parent).fresh = true;
        }
        self.pass.start_task(id, task)
    }

    fn may_act(&self) -> bool {
        self.stages.tasks && !self.pass.is_held()
    }

    fn may_watch(&self) -> bool {
        self.stages.guards && !self.pass.agent.interrupted()
    }

    fn is_passed_over(&self, id: NodeId) -> bool {
        let parent = self.pass.tree.node(id).parent;
        let Mark { active, turn, .. } = self.marks[parent as usize];
        id != ROOT
            && active
            && match self.pass.tree.node(parent).kind {
                Kind::Selector => id < turn,
                kind if kind.draws() => id != turn,
                _ => false,
            }
    }

    fn begin(&mut self, id: NodeId) {
        let parent = self.pass.tree.node(id).parent;
        self.mark(parent).turn = id;
        *self.mark(id) = Mark { active: true, ..Mark::default() };
    }

    /// Hands a node's result to its parent, which may draw again.
    fn report(&mut self, id: NodeId, succeeded: bool) -> Status {
        let parent = self.pass.tree.node(id).parent;
        let is_on_trial = self.pass.scratch.challenger == Some(id);
        if id != ROOT && !succeeded && !is_on_trial && self.pass.tree.node(parent).kind.draws() {
            self.mark(parent).turn = self.pass.draw(parent).unwrap_or(NO_TURN);
        }
        status(succeeded)
    }

    fn leaf(&mut self, id: NodeId) -> Status {
        let (Kind::Leaf { task }, true) = (self.pass.tree.node(id).kind, self.may_act()) else {
            return Status::Running;
        };
        let status = if self.mark(id).active {
            self.pass.tick_task(id, task)
        } else {
            self.begin(id);
            self.start_task(id, task)
        };
        if status == Status::Running {
            return status;
        }
        self.mark(id).active = false;
        self.report(id, status == Status::Success)
    }

    fn open(&mut self, id: NodeId) -> Status {
        if !self.may_act() {
            return Status::Running;
        }
        if self.mark(id).broken.is_some() || !self.pass.enter(id) {
            return Status::Failure;
        }
        self.begin(id);
        self.mark(id).verdict = self.pass.empty_loop(id);
        if self.pass.tree.node(id).kind.draws() {
            self.mark(id).turn = self.pass.draw(id).unwrap_or(NO_TURN);
        }
        Status::Running
    }

    fn hold(&mut self, id: NodeId) -> Status {
        let node = self.pass.tree.node(id);
        self.mark(id).fresh = false;
        if self.stages.services {
            self.pass.serve(node.services);
        }
        let is_observed = node.aborts_itself && self.may_watch() && !self.pass.is_shielded(id);
        let observed = if is_observed { node.guards } else { Span::default() };
        let Some(guard) = self.pass.broken_guard(id, observed) else { return Status::Running };
        let outcome = self.abort(id, Cause::GuardFailed { guard });
        self.mark(id).broken = Some(outcome == Outcome::Success);
        self.open(id)
    }

    fn watch(&mut self, id: NodeId) -> Status {
        let Mark { active, turn, .. } = *self.mark(id);
        if active
            && turn != ROOT
            && turn != NO_TURN
            && self.mark(turn).active
            && !self.pass.is_shielded(turn)
            && !self.pass.scratch.tried.contains(&turn)
        {
            let mut rivals = self.pass.tree.node(turn).rivals_above;
            let (is_scored, mut last) = (self.pass.tree.node(id).kind == Kind::Utility, None);
            while self.may_watch()
                && let Some(by) = if is_scored {
                    self.pass.next_by_score(turn, &mut last)
                } else {
                    self.pass.next_challenger(&mut rivals)
                }
            {
                if self.try_to_take_over(id, turn, by) {
                    return Status::Success;
                }
            }
        }
        Status::Running
    }

    fn try_to_take_over(&mut self, selector: NodeId, below: NodeId, by: NodeId) -> bool {
        self.pass.begin_trial(by, below);
        self.mark(selector).turn = by;
        let stages = std::mem::replace(&mut self.stages, ALL_AT_ONCE[0]);
        let status = self.tick_branch(by);
        self.stages = stages;
        let result = (status != Status::Running).then_some(status == Status::Success);
        if !self.pass.wins_trial(by, result) {
            self.mark(selector).turn = below;
            return false;
        }
        self.abort(below, Cause::Preempted { by });
        self.mark(by).tried = result;
        self.pass.end_takeover(below, by, result);
        true
    }

    fn tally(&mut self, id: NodeId, succeeded: bool) -> Status {
        if !self.mark(id).active {
            return Status::Running;
        }
        self.mark(id).verdict = Some(succeeded);
        status(match self.pass.tree.node(id).kind {
            Kind::RandomSelector | Kind::Utility => !succeeded && self.mark(id).turn != NO_TURN,
            Kind::ForEach { guard } => {
                let has_next = self.pass.agent.next_item(guard);
                self.mark(id).verdict = Some(true);
                self.mark(id).fresh = has_next && !self.pass.has_time_for_item();
                has_next
            }
            _ => self.pass.goes_round(id, succeeded),
        })
    }

    fn count(&mut self, id: NodeId, succeeded: bool) -> Status {
        let Kind::Parallel(until) = self.pass.tree.node(id).kind else { return Status::Failure };
        let verdict = self.pass.decide(id, until, succeeded);
        self.mark(id).verdict = verdict.or(Some(until != Until::AnySucceeds));
        status(verdict.is_none())
    }

    fn end(&mut self, id: NodeId, succeeded: bool) -> Status {
        if self.is_passed_over(id) {
            return Status::Failure;
        }
        let mark = std::mem::take(self.mark(id));
        let succeeded =
            if mark.active { mark.verdict.unwrap_or(succeeded) } else { mark.broken == Some(true) };
        if mark.active {
            if let Kind::Parallel(_) = self.pass.tree.node(id).kind {
                self.abort_children(id, Cause::ParallelEnded { node: id });
            }
            self.pass.leave(id, succeeded);
        }
        self.report(id, succeeded)
    }

    fn abort(&mut self, id: NodeId, cause: Cause) -> Outcome {
        if let Some(rival) = self.pass.tree.node(id).rival.filter(|_| self.pass.tree.rival_at(id).is_some()) {
            self.branches[rival as usize] = None;
        }
        if !std::mem::take(self.mark(id)).active {
            return Outcome::Aborted;
        }
        if let Kind::Leaf { task } = self.pass.tree.node(id).kind {
            return self.pass.stop_task(task, cause);
        }
        let outcome = self.abort_children(id, cause);
        self.pass.end_branch(id, outcome, true);
        outcome
    }

    fn abort_children(&mut self, id: NodeId, cause: Cause) -> Outcome {
        self.pass.tree.children(id).fold(Outcome::Aborted, |so_far, child| {
            let outcome = self.abort(child, cause);
            so_far.or(self.pass.outcome_above(child, outcome))
        })
    }
}

fn status(succeeded: bool) -> Status {
    if succeeded { Status::Success } else { Status::Failure }
}

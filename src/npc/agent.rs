//! Joins an engine to one NPC's nodes, and tells of each start and end.

use super::{Context, Interrupt, NodeResult, Program, Recorded, States, casts, targeting};
use crate::host::event::{AbortCause, EventFilter, EventKind, TaskPhase};
use crate::tree::{Agent, Ask, Cause, NodeId, Outcome, Status};

pub(super) struct NpcAgent<'a, 'c> {
    pub program: &'a Program,
    pub states: &'a mut States,
    pub cx: &'a mut Context<'c>,
}

impl NpcAgent<'_, '_> {
    /// Says which node the next remark is about.
    #[inline]
    fn select(&mut self, item: Option<u32>) {
        if self.cx.world.record {
            self.cx.item = item;
        }
    }

    #[inline]
    fn record(&mut self, item: Option<u32>, result: NodeResult) {
        if self.cx.world.record
            && let Some(item) = item
        {
            self.cx.record(Recorded::Result { item, result });
        }
    }

    #[inline]
    fn trace(&mut self, item: Option<u32>, phase: TaskPhase, cause: Option<AbortCause>) {
        if self.cx.wants(EventFilter::TRACE)
            && let Some(item) = item
        {
            self.cx.event(EventKind::Task {
                node: self.program.outline[item as usize].node.clone(),
                phase,
                cause,
            });
        }
    }

    #[inline(always)]
    fn ticked(&mut self, task: u32, status: Status) -> Status {
        if status != Status::Running {
            self.end(task, Outcome::of(status == Status::Success), None);
        }
        self.cx.task = None;
        self.catch_up();
        status
    }

    #[inline(never)]
    fn end(&mut self, task: u32, outcome: Outcome, cause: Option<AbortCause>) {
        let slot = &self.program.tasks[task as usize];
        self.cx.dependencies.forbid_skip();
        slot.node.end(self.states, self.cx, outcome);
        let phase = match outcome {
            Outcome::Success => TaskPhase::Success,
            Outcome::Failure => TaskPhase::Failure,
            Outcome::Aborted => TaskPhase::Abort,
        };
        self.trace(slot.item, phase, cause);
        self.record(slot.item, result_of(outcome));
        self.cx.release_move(task);
        casts::end_task(self.cx, task, outcome);
    }

    /// Brings up to date what the node that has just run could not reach.
    #[inline]
    pub fn catch_up(&mut self) {
        if self.cx.threat_changed {
            targeting::choose_target(self.cx);
        }
        if self.cx.was_reset {
            self.clear_states();
        }
    }

    #[cold]
    fn clear_states(&mut self) {
        self.cx.was_reset = false;
        let plans = self.states.iter_mut().zip(&self.program.states);
        plans.filter(|(_, plan)| plan.cleared_by_reset).for_each(|(state, _)| state.clear());
    }

    /// The cause in words, and the node to blame.
    fn explain(&self, cause: Cause) -> (AbortCause, Option<u32>) {
        let program = self.program;
        let item = match cause {
            Cause::GuardFailed { guard } => program.guards[guard as usize].item,
            Cause::Preempted { by: node } | Cause::ParallelEnded { node } => program.items[node as usize],
            Cause::Interrupt => None,
        };
        let cause = match (cause, item.map(|index| (index, &program.outline[index as usize]))) {
            (Cause::GuardFailed { .. }, Some((_, guard))) => AbortCause::Guard(guard.label.clone()),
            (Cause::Preempted { .. }, Some((index, _))) => {
                AbortCause::Preempted(program.title_of(index).clone())
            }
            (Cause::ParallelEnded { .. }, Some((_, node))) if &*node.node == "Timeout" => AbortCause::Timeout,
            (Cause::ParallelEnded { .. }, _) => AbortCause::ParallelEnded,
            _ => self.cx.npc.interrupt.unwrap_or(Interrupt::Reset).into(),
        };
        (cause, item)
    }
}

fn result_of(outcome: Outcome) -> NodeResult {
    match outcome {
        Outcome::Success => NodeResult::Success,
        Outcome::Failure => NodeResult::Failure,
        Outcome::Aborted => NodeResult::Aborted,
    }
}

impl Agent for NpcAgent<'_, '_> {
    #[inline]
    fn start(&mut self, task: u32) -> Status {
        let slot = &self.program.tasks[task as usize];
        self.cx.dependencies.forbid_skip();
        self.trace(slot.item, TaskPhase::Start, None);
        self.record(slot.item, NodeResult::Running);
        self.cx.task = Some(task);
        self.cx.starting = true;
        self.select(slot.item);
        let status = slot.node.start(self.states, self.cx);
        self.cx.starting = false;
        self.ticked(task, status)
    }

    #[inline(always)]
    fn tick(&mut self, task: u32) -> Status {
        self.cx.task = Some(task);
        self.cx.dependencies.begin_call();
        let slot = &self.program.tasks[task as usize];
        self.select(slot.item);
        let status = slot.node.tick(self.states, self.cx);
        self.ticked(task, status)
    }

    fn abort(&mut self, task: u32, cause: Cause) {
        let mut told = None;
        if self.cx.world.record || self.cx.wants(EventFilter::TRACE) {
            let (cause, culprit) = self.explain(cause);
            if self.cx.world.record
                && let Some(item) = self.program.tasks[task as usize].item
            {
                self.cx.record(Recorded::Aborted { item, cause: cause.clone(), culprit });
            }
            told = Some(cause);
        }
        self.cx.task = Some(task);
        self.end(task, Outcome::Aborted, told);
        self.cx.task = None;
    }

    #[inline(always)]
    fn holds(&mut self, guard: u32, ask: Ask) -> bool {
        let slot = &self.program.guards[guard as usize];
        self.select(slot.item);
        let answer = slot.node.holds(self.states, self.cx, ask);
        if let Some(holds) = answer {
            self.record(slot.item, result_of(Outcome::of(holds)));
        }
        // Leashing clears threat and restores health, which must not abort the task that began it.
        answer != Some(false) || (ask == Ask::Running && self.cx.chosen_retreat().is_some())
    }

    /// Nor may it lose its place to a branch that its own leashing has just opened.
    fn may_preempt(&self) -> bool {
        self.cx.chosen_retreat().is_none_or(|retreat| retreat.thinks > 1)
    }

    fn release(&mut self, guard: u32, outcome: Outcome) {
        self.program.guards[guard as usize].node.release(self.states, self.cx, outcome);
    }

    #[inline(always)]
    fn serve(&mut self, service: u32) {
        let slot = &self.program.services[service as usize];
        self.cx.dependencies.begin_call();
        self.cx.dependencies.services_run += 1;
        self.select(slot.item);
        slot.node.run(self.states, self.cx);
        self.record(slot.item, NodeResult::Success);
        self.catch_up();
    }

    #[inline]
    fn entered(&mut self, node: NodeId) {
        self.record(self.program.items[node as usize], NodeResult::Running);
        if self.cx.wants(EventFilter::TRACE)
            && let Some(name) = self.program.item_of(node).and_then(|(_, item)| item.title.clone())
        {
            self.cx.event(EventKind::Branch { name });
        }
    }

    #[inline]
    fn left(&mut self, node: NodeId, outcome: Outcome) {
        self.record(self.program.items[node as usize], result_of(outcome));
    }

    fn roll(&mut self) -> f64 {
        self.cx.random()
    }

    #[inline]
    fn interrupted(&self) -> bool {
        self.cx.npc.interrupt.is_some()
    }

    /// An NPC on its way out starts nothing more.
    fn clear_interrupt(&mut self) {
        self.cx.npc.interrupt.take_if(|interrupt| *interrupt != Interrupt::Despawn);
    }
}

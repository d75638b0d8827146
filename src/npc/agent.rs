//! Joins an engine to one NPC's nodes, and tells of each start and end.

use super::{
    AnyGuard, Context, Interrupt, NodeResult, Program, Recorded, Routine, Slot, agenda, casts, targeting,
    trial,
};
use crate::base::{NpcState, Time, nanos};
use crate::host::{AbortCause, EventFilter, EventKind, TaskPhase};
use crate::tree::{Agent, Ask, Cause, NodeId, Outcome, Run, Status, Trial};

/// The owner of whatever a task in a routine asks for.
pub(super) const ROUTINE_TASK: u32 = u32::MAX - 1;

pub(super) struct NpcAgent<'a, 'c> {
    program: &'c Program,
    /// The outline item of each node of the tree that is being run.
    items: &'a [Option<u32>],
    cx: &'a mut Context<'c>,
    /// Nothing is recorded, replayed or to be skipped, as in most of a fight. Then a node need only be called.
    is_plain: bool,
}

/// Gives a reaction or a `Finally` its one think, whatever the tree is doing.
pub(super) fn run_routine(cx: &mut Context, routine: &Routine) {
    let outer_task = cx.task.take();
    let was_in_routine = std::mem::replace(&mut cx.in_routine, true);
    let (outer_scope, first_new_write, lost_roll) = (cx.scope, cx.first_new_write, cx.lost_roll.take());
    Run::once(
        &routine.tree,
        &mut NpcAgent { program: cx.program, items: &routine.items, cx, is_plain: false },
    );
    cx.end_picks(ROUTINE_TASK);
    (cx.scope, cx.first_new_write, cx.lost_roll) = (outer_scope, first_new_write, lost_roll);
    cx.in_routine = was_in_routine;
    cx.task = outer_task;
}

/// Brings up to date what the node that has just run could not reach.
#[inline(always)]
pub(super) fn catch_up(cx: &mut Context) {
    if cx.threat_changed {
        targeting::follow_own_edit(cx);
    }
    if cx.was_reset {
        clear_states(cx);
    }
}

#[cold]
fn clear_states(cx: &mut Context) {
    cx.was_reset = false;
    cx.resets += 1;
    let seat = cx.npc.seat;
    for (column, plan) in cx.page.columns_mut(seat).zip(cx.profile.programs().states()) {
        if plan.cleared_by_reset {
            column.reset(seat.row());
        }
    }
}

impl Context<'_> {
    /// Notes a roll that has kept a branch out or failed as a leaf.
    pub(super) fn note_refusal(&mut self, guard: &Slot<dyn AnyGuard>) {
        if guard.is_roll {
            self.lost_roll = guard.item;
            self.acts += 1;
        }
    }
}

impl<'a, 'c> NpcAgent<'a, 'c> {
    #[inline]
    pub fn new(cx: &'a mut Context<'c>) -> Self {
        cx.first_new_write = cx.out.journal.len();
        let program = cx.program;
        let is_plain = cx.npc.is_changed() && !cx.world.record && cx.answered.is_empty();
        NpcAgent { program, items: &program.items, cx, is_plain }
    }

    /// Says which node the next remark is about.
    #[inline]
    fn select(&mut self, item: Option<u32>) {
        if self.cx.world.record {
            self.cx.item = item.map(|item| self.program.first_item + item);
        }
    }

    #[inline]
    fn owner(&self, task: u32) -> u32 {
        if self.cx.in_routine { ROUTINE_TASK } else { task }
    }

    /// Says which guard is about to be told of its branch, and returns it.
    #[inline]
    fn call_guard(&mut self, guard: u32) -> &'c dyn AnyGuard {
        let slot = &self.program.guards[guard as usize];
        self.select(slot.item);
        &*slot.node
    }

    #[inline]
    fn set_scope(&mut self, scope: u32) {
        self.cx.scope = Some(self.owner(scope));
    }

    #[inline]
    fn record(&mut self, item: Option<u32>, result: NodeResult) {
        if self.cx.world.record
            && let Some(item) = item
        {
            self.cx.record(Recorded::Result { item: self.program.first_item + item, result });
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
        self.cx.scope = None;
        catch_up(self.cx);
        status
    }

    #[inline(never)]
    fn end(&mut self, task: u32, outcome: Outcome, cause: Option<AbortCause>) {
        let slot = &self.program.tasks[task as usize];
        self.cx.npc.touch();
        slot.node.end(self.cx, outcome);

        let phase = match outcome {
            Outcome::Success => TaskPhase::Success,
            Outcome::Failure => TaskPhase::Failure,
            Outcome::Aborted => TaskPhase::Abort,
        };
        self.trace(slot.item, phase, cause);
        self.record(slot.item, result_of(outcome));
        let owner = self.owner(task);
        self.cx.release_move(owner);
        casts::end_task(self.cx, owner, outcome);
        agenda::end_task(self.cx, owner);
    }

    /// Asks a guard, and notes its answer for `why` and for the skip.
    #[inline(never)]
    fn ask_and_note(&mut self, guard: u32, ask: Ask) -> Option<bool> {
        let slot = &self.program.guards[guard as usize];
        self.select(slot.item);
        // Only the tree's own guards are polled.
        let in_tree = !self.cx.in_routine;
        let could_skip = in_tree && self.cx.dependencies.allows_skip() && !self.cx.npc.is_changed();
        let answer = match in_tree.then(|| self.cx.answered.take(guard)).flatten() {
            None => slot.node.holds(self.cx, ask),
            known => {
                self.cx.outside();
                known
            }
        };
        if could_skip {
            let holds = answer != Some(false);
            // Its branch is tried again at each scheduled think, though no answer changes.
            if holds && ask == Ask::Waiting && slot.node.retries() {
                self.cx.npc.touch();
            }
            self.cx.dependencies.note_guard(guard, ask, holds);
        }
        if let Some(holds) = answer {
            self.record(slot.item, result_of(Outcome::of(holds)));
        }
        answer
    }

    /// Whether this `Timeout`, or one above it, ran out before now. A task that ends on the very deadline is in time.
    fn has_run_out(&self, timeout: u32) -> bool {
        let timeout = &self.program.timeouts[timeout as usize];
        let deadline = self.cx.page.state::<Time>(self.cx.npc.seat, self.program.first_state + timeout.clock);
        deadline.is_some_and(|&deadline| deadline < self.cx.now())
            || timeout.outer.is_some_and(|outer| self.has_run_out(outer))
    }

    /// The cause in words, and the node to blame.
    fn explain(&self, cause: Cause) -> (AbortCause, Option<u32>) {
        let program = self.program;
        let culprit = match cause {
            Cause::GuardFailed { guard } => program.guards[guard as usize].item,
            Cause::Preempted { by: node } | Cause::ParallelEnded { node } => self.items[node as usize],
            Cause::Interrupt => None,
        };
        let cause = match (cause, culprit) {
            (Cause::GuardFailed { .. }, Some(guard)) => {
                AbortCause::Guard(program.outline[guard as usize].label.clone())
            }
            (Cause::GuardFailed { .. }, None) => AbortCause::Guard("score".into()),
            (Cause::Preempted { .. }, Some(branch)) => {
                AbortCause::Preempted(program.title_of(branch).clone())
            }
            // The only wrapper that is a parallel.
            (Cause::ParallelEnded { .. }, Some(node))
                if program.outline[node as usize].kind == super::NodeKind::Wrapper =>
            {
                AbortCause::Timeout
            }
            (Cause::ParallelEnded { .. }, _) => AbortCause::ParallelEnded,
            _ if self.cx.in_routine => AbortCause::ReactionEnded,
            _ => self.cx.npc.interrupt.unwrap_or(Interrupt::Reset).into(),
        };
        (cause, culprit.map(|item| program.first_item + item))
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
        self.cx.npc.touch();
        self.trace(slot.item, TaskPhase::Start, None);
        self.record(slot.item, NodeResult::Running);
        self.select(slot.item);
        self.set_scope(slot.scope);
        self.cx.task = Some(self.owner(task));
        // A routine does not take the body from a task that is moving it.
        self.cx.starting = !self.cx.in_routine;
        let status = slot.node.start(self.cx);
        self.cx.starting = false;
        self.ticked(task, status)
    }

    #[inline(always)]
    fn tick(&mut self, task: u32) -> Status {
        let slot = &self.program.tasks[task as usize];
        // Its `Timeout` comes next, and aborts it.
        if slot.timeout.is_some_and(|timeout| self.has_run_out(timeout)) {
            return Status::Running;
        }
        self.cx.scope = Some(slot.scope);
        self.cx.task = Some(task);
        self.cx.dependencies.begin_call();
        self.select(slot.item);
        let status = slot.node.tick(self.cx);
        if status != Status::Running
            && let Some(end) = self.cx.npc.agenda.as_mut().and_then(|agenda| agenda.last_task_end.as_mut())
        {
            *end = self.cx.world.now;
        }
        self.ticked(task, status)
    }

    fn abort(&mut self, task: u32, cause: Cause) {
        let mut told = None;
        if self.cx.world.record || self.cx.wants(EventFilter::TRACE) {
            let (cause, culprit) = self.explain(cause);
            if self.cx.world.record
                && let Some(item) = self.program.tasks[task as usize].item
            {
                self.cx.record(Recorded::Aborted {
                    item: self.program.first_item + item,
                    cause: cause.clone(),
                    culprit,
                });
            }
            told = Some(cause);
        }
        self.cx.task = Some(self.owner(task));
        self.end(task, Outcome::Aborted, told);
        self.cx.task = None;
    }

    /// After a leash or a reset, nothing that went before counts.
    fn has_succeeded(&mut self, task: u32) -> bool {
        let outer = self.cx.task.replace(self.owner(task));
        let counts = matches!(self.cx.interruption(), None | Some(AbortCause::Control | AbortCause::Reload));
        let has_succeeded = counts && self.program.tasks[task as usize].node.has_succeeded(self.cx);
        self.cx.task = outer;
        has_succeeded
    }

    fn finish(&mut self, task: u32) {
        self.cx.task = Some(self.owner(task));
        self.end(task, Outcome::Success, None);
        self.cx.task = None;
    }

    #[inline(always)]
    fn holds(&mut self, guard: u32, ask: Ask) -> bool {
        let answer = if self.is_plain {
            self.program.guards[guard as usize].node.holds(self.cx, ask)
        } else {
            self.ask_and_note(guard, ask)
        };
        if ask == Ask::Entry && answer == Some(false) {
            self.cx.note_refusal(&self.program.guards[guard as usize]);
        }
        // Leashing clears threat and restores health, which must not abort the task that began it.
        answer != Some(false) || (ask == Ask::Running && self.cx.chosen_retreat().is_some())
    }

    /// Nor may that task lose its place to a branch that its own leashing has just opened.
    fn may_preempt(&self) -> bool {
        self.cx.chosen_retreat().is_none_or(|retreat| retreat.thinks > 1)
    }

    fn tries_again(&mut self, guard: u32) -> bool {
        self.call_guard(guard).tries_again(self.cx)
    }

    fn trial(&mut self, step: Trial) {
        trial::step(self.cx, step);
    }

    fn must_take_over(&self) -> bool {
        trial::has_reset(self.cx) || self.cx.trial.as_ref().is_some_and(|trial| trial.has_teleported)
    }

    fn has_new_chance(&self) -> bool {
        self.cx.foes_changed
    }

    fn is_changing(&self) -> bool {
        self.cx.is_changing
    }

    fn think_again(&mut self) {
        self.cx.output(super::Output::ThinkAgain);
    }

    #[inline]
    fn acts(&self) -> u32 {
        self.cx.acts
    }

    #[inline(always)]
    fn has_written(&self) -> bool {
        self.cx.out.journal.len() > self.cx.first_new_write
    }

    fn is_broken_by_writes(&mut self, guard: u32) -> bool {
        let node = self.call_guard(guard);
        let writes = self.cx.first_new_write..self.cx.out.journal.len();
        let is_false = |cx: &mut Context| node.holds(cx, Ask::Running) == Some(false);
        let searches = self.cx.searches;
        let is_broken = self.cx.once_summoned(writes.clone(), is_false);
        // A search may find a summons that has yet to appear.
        let may_break = self.cx.searches != searches && self.cx.just_summoned().next().is_some();
        (is_broken || may_break) && !self.cx.before(writes, is_false)
    }

    #[inline]
    fn forget_writes(&mut self) {
        self.cx.first_new_write = self.cx.out.journal.len();
    }

    fn awaits_summons(&self) -> bool {
        !self.cx.npc.pending_summons().is_empty()
    }

    fn has_clock(&mut self, guard: u32) -> bool {
        self.program.guards[guard as usize].node.has_clock(self.cx)
    }

    fn lets_clock_run(&mut self, guard: u32) -> bool {
        self.call_guard(guard).holds(self.cx, Ask::Waiting) != Some(false)
    }

    fn run_clock(&mut self, guard: u32, runs: bool) {
        self.call_guard(guard).run_clock(self.cx, runs);
    }

    fn is_leashing(&self) -> bool {
        self.cx.state() == NpcState::Leashing
    }

    #[inline]
    fn admitted(&mut self, guard: u32) {
        self.set_scope(self.program.guards[guard as usize].scope);
        self.call_guard(guard).admitted(self.cx);
        self.cx.scope = None;
    }

    fn next_item(&mut self, guard: u32) -> bool {
        self.set_scope(self.program.guards[guard as usize].scope);
        let has_next = self.call_guard(guard).next_item(self.cx);
        self.cx.scope = None;
        has_next
    }

    fn number(&self, index: u32) -> f64 {
        self.cx.value_at(index).as_number().unwrap_or_default()
    }

    fn score(&mut self, index: u32, is_running: bool) -> f64 {
        let scored = &self.program.scores[index as usize];
        self.select(Some(scored.item));
        let score = scored.value(self.cx, is_running);
        if self.cx.world.record {
            self.cx.show(crate::base::Rounded(score).to_string());
        }
        score
    }

    fn service_timing(&mut self, service: u32) -> (i64, i64) {
        self.select(self.program.services[service as usize].item);
        let [interval, deviation] = self.program.timings[&service]
            .each_ref()
            .map(|seconds| nanos(self.cx.roll(seconds).unwrap_or_default()));
        (interval, deviation)
    }

    fn release(&mut self, guard: u32, mut outcome: Outcome) {
        let node = self.call_guard(guard);
        // A timer whose branch has failed by a lost roll has had its turn.
        if let Some(roll) = self.cx.lost_roll.filter(|_| outcome == Outcome::Failure && node.is_timer())
            && let Some(item) = self.program.guards[guard as usize].item
            && self.program.outline[item as usize]
                .parent
                .is_some_and(|branch| self.program.is_within(roll, branch))
        {
            outcome = Outcome::Success;
        }
        // A reset has just stopped every timer.
        if !(outcome == Outcome::Aborted && trial::has_reset(self.cx) && node.is_timer()) {
            node.release(self.cx, outcome);
        }
    }

    #[inline(always)]
    fn serve(&mut self, service: u32) {
        let slot = &self.program.services[service as usize];
        if self.is_plain {
            slot.node.run(self.cx);
        } else if !self.cx.answered.covers_services() {
            self.cx.dependencies.begin_call();
            self.cx.dependencies.services_run += 1;
            self.select(slot.item);
            slot.node.run(self.cx);
            self.record(slot.item, NodeResult::Success);
        }
        catch_up(self.cx);
        // What a service writes is news from the world, and no act of its branch.
        self.forget_writes();
    }

    #[inline]
    fn entered(&mut self, node: NodeId) {
        let item = self.items[node as usize];
        self.record(item, NodeResult::Running);
        if self.cx.wants(EventFilter::TRACE)
            && let Some(name) = item.and_then(|item| self.program.outline[item as usize].title.clone())
        {
            self.cx.event(EventKind::Branch { name });
        }
    }

    #[inline]
    fn left(&mut self, node: NodeId, outcome: Outcome) {
        self.record(self.items[node as usize], result_of(outcome));
        if !self.cx.in_routine {
            self.cx.end_picks(node);
        }
    }

    fn roll(&mut self) -> f64 {
        self.cx.random()
    }

    /// A routine runs to its end, even at a death.
    #[inline]
    fn interrupted(&self) -> bool {
        self.cx.npc.interrupt.is_some() && !self.cx.in_routine
    }

    fn is_held_still(&self) -> bool {
        self.cx.npc.interrupt == Some(Interrupt::Control) && !self.cx.in_routine
    }

    /// An NPC on its way out starts nothing more.
    fn clear_interrupt(&mut self) {
        self.cx.npc.interrupt.take_if(|interrupt| *interrupt != Interrupt::Despawn);
    }
}

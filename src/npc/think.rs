//! One think: upkeep, then reactions, then the tree, then the choice between `Idle` and `Patrol`.

use smallvec::SmallVec;

use super::agent::{self, NpcAgent};
use super::{
    Answered, Context, Effect, Interrupt, NodeState, Observed, Pace, Profile, Program, Skip, agenda, control,
    home, state_machine, targeting, tickets,
};
use crate::base::space::finite;
use crate::host::settings::Engine;
use crate::tree::{Beat, Outcome, Run, Scratch};

/// An NPC's place in its tree, and its nodes' states.
#[derive(Default)]
#[repr(C)]
pub(crate) struct TreeState {
    pub run: Run,
    pub states: SmallVec<[Box<dyn NodeState>; 1]>,
}

impl TreeState {
    pub fn new(profile: &Profile, engine: Engine) -> TreeState {
        let program = &profile.program;
        let run = match engine {
            _ if program.outline.is_empty() => Run::default(),
            Engine::Flat => Run::flat(&program.tree),
            Engine::Bonsai => Run::bonsai(&program.tree),
        };
        let mut states = SmallVec::with_capacity(profile.programs().states().count());
        states.extend(profile.programs().states().map(|plan| (plan.make)()));
        TreeState { run, states }
    }
}

/// The outline items of the nodes that have started and not ended, from the root down.
pub(crate) fn active_items(run: &Run, program: &Program) -> Vec<u32> {
    let nodes = if program.outline.is_empty() { Vec::new() } else { run.active(&program.tree) };
    nodes.into_iter().filter_map(|node| program.items[node as usize]).collect()
}

/// The NPC has been located. `beat` is its latest scheduled think.
pub(crate) fn think(cx: &mut Context, run: &mut Run, scratch: &mut Scratch, beat: i64) {
    let beat =
        Beat { at: beat, woken: std::mem::take(&mut cx.npc.woken), scheduled: beat > cx.world.last_tick.0 };
    if cx.npc.agenda.is_some() {
        control::begin_think(cx);
    }
    home::follow_master(cx);
    tickets::check(cx);
    if !cx.npc.is_calm() {
        cx.dependencies.forbid_skip();
        targeting::upkeep(cx);
        if cx.is_stuck() && !cx.npc.order.is_some_and(|order| order.homing) {
            reset(cx, run, scratch);
        }
    }
    let can_act = cx.can_act();
    if !can_act {
        halt(cx, run, scratch, Interrupt::Control);
    }
    if cx.npc.agenda.is_some() {
        agenda::begin_think(cx);
    }
    let program = cx.program;
    if cx.world.has_level_of_detail() && update_pace(cx) == Pace::Asleep {
        halt(cx, run, scratch, Interrupt::Sleep);
    } else if program.outline.is_empty() || !can_act {
        cx.npc.interrupt.take_if(|why| *why != Interrupt::Despawn);
    } else {
        run.think(&program.tree, scratch, &mut NpcAgent::new(cx), beat);
    }
    state_machine::finish_think(cx);
    agenda::sync(cx);
}

/// The rest of a think, after a poll that found a change. All that comes before that guard would have changed nothing.
pub(crate) fn think_on(
    cx: &mut Context,
    run: &mut Run,
    scratch: &mut Scratch,
    answered: Answered,
    beat: i64,
) {
    cx.dependencies.forbid_skip();
    cx.answered = answered;
    let beat = Beat { at: beat, woken: false, scheduled: beat > cx.world.last_tick.0 };
    run.think(&cx.program.tree, scratch, &mut NpcAgent::new(cx), beat);
    state_machine::finish_think(cx);
    agenda::sync(cx);
}

/// After a think, how long the next ones may be skipped.
#[inline]
pub(crate) fn skip_after(cx: &mut Context, run: &Run) -> Skip {
    quiet_skip(cx, run).of_kind(run.tip(), cx.npc)
}

#[inline]
fn quiet_skip(cx: &mut Context, run: &Run) -> Skip {
    let Profile { program, think_interval, .. } = cx.profile;
    let is_quiet = cx.dependencies.allows_skip()
        && cx.npc.is_calm()
        && cx.npc.interrupt.is_none()
        && !has_signals(cx)
        && (program.outline.is_empty()
            || run.steady_services(&program.tree, *think_interval) == Some(cx.dependencies.services_run));
    // A poll records nothing for `why`.
    if !is_quiet || (cx.world.record && cx.dependencies.polls.guards != 0) {
        return Skip::NONE;
    }
    cx.npc.polls = cx.dependencies.polls;
    cx.dependencies.end_by(tickets::deadline(cx));
    cx.dependencies.skip(cx.npc, cx.world.actors.faction_of(cx.me()))
}

/// Aborts all that runs, with any move or ability that no task owns.
pub(crate) fn halt(cx: &mut Context, run: &mut Run, scratch: &mut Scratch, why: Interrupt) {
    let program = cx.program;
    let is_leaving = cx.npc.interrupt == Some(Interrupt::Despawn);
    // A leash or a reset that is still owed aborts even a branch that crowd control would let go on.
    cx.npc.interrupt = cx.npc.interrupt.filter(|_| why == Interrupt::Control).or(Some(why));
    if !program.outline.is_empty() {
        run.halt(&program.tree, scratch, &mut NpcAgent::new(cx));
    }
    cx.npc.interrupt = is_leaving.then_some(Interrupt::Despawn);
    cx.drop_requests();
}

/// Tidies up after a run that a save held, and that cannot go on because the tree has changed.
pub(crate) fn abandon_run(cx: &mut Context) {
    cx.drop_requests();
    let pending = cx.npc.interrupt.replace(Interrupt::Reload);
    // These remember whether their branch was running, and give back what it took.
    for guard in cx.program.guards.iter().filter(|guard| guard.node.observed() == Observed::UntilHandled) {
        guard.node.release(cx, Outcome::Aborted);
    }
    cx.npc.interrupt = pending;
    if let Some(agenda) = &mut cx.npc.agenda {
        agenda.alarms.retain(|(_, task)| task.is_none());
        agenda.claims.clear();
        agenda.picks.clear();
    }
}

/// Aborts all that runs, teleports the NPC home and resets it.
pub(crate) fn reset(cx: &mut Context, run: &mut Run, scratch: &mut Scratch) {
    halt(cx, run, scratch, Interrupt::Reset);
    cx.teleport_home();
    state_machine::reset(cx);
    agent::catch_up(cx);
}

#[inline]
fn has_signals(cx: &Context) -> bool {
    cx.npc.agenda.as_ref().is_some_and(|agenda| !agenda.signals.is_empty())
}

/// Asks for the pace that the NPC should now have, and returns it.
#[inline]
fn update_pace(cx: &mut Context) -> Pace {
    let may_sleep = || {
        cx.npc.route().is_none()
            && !has_signals(cx)
            && !cx.is_controlled(None)
            && !cx.world.is_disturbed(cx.senses, cx.npc)
    };
    let pace = if cx.npc.is_calm() { cx.world.pace_at(cx.npc.at, may_sleep) } else { Pace::Full };
    if pace != cx.npc.pace {
        cx.effect(Effect::Pace(pace));
    }
    pace
}

impl Context<'_> {
    /// Notes where the host says the NPC is. A place that is not finite leaves it where it was.
    #[inline]
    pub(crate) fn locate(&mut self, at: [f32; 3]) {
        if at == self.npc.at.to_array() {
            return;
        }
        let Some(at) = finite(at) else { return };
        if !self.world.actors.share_a_cell(self.npc.at, at) {
            self.out.moves.push((self.npc.me.0, at));
        }
        self.npc.at = at;
        if let Some(order) = &mut self.npc.order {
            order.stirred_at = self.world.now;
        }
    }

    /// Asks the host where the NPC is, outside a think.
    pub(crate) fn relocate(&mut self) {
        if let Some(at) = self.senses.position(self.me().0) {
            self.locate(at);
        }
    }
}

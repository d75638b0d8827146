//! One think, which goes one way: sense, decide the state, run the tree, and tell what has changed.

use super::agent::{self, NpcAgent};
use super::{
    Context, Effect, Interrupt, Observed, Pace, Profile, Program, Skip, agenda, control, holding, home,
    reactions, state_machine, targeting, tickets,
};
use crate::base::{Actor, NpcState, finite};
use crate::tree::{Beat, Outcome, Run, Scratch};

/// The NPC has been located. `beat` is its latest scheduled think.
pub(crate) fn think(cx: &mut Context, run: &mut Run, scratch: &mut Scratch, beat: i64) {
    let woken = std::mem::take(&mut cx.npc.quietly().woken);
    sense(cx);
    let may_act = decide(cx, run, scratch);
    let program = cx.program;
    if may_act && !program.outline.is_empty() {
        let beat = Beat { at: beat, woken, scheduled: beat > cx.world.last_tick.0 };
        run.think(&program.tree, scratch, &mut NpcAgent::new(cx), beat);
    } else {
        cx.npc.quietly().interrupt.take_if(|why| *why != Interrupt::Despawn);
    }
    // After the tree, whose services have brought the keys up to date.
    if cx.profile.has_timed_reactions && may_act && cx.npc.interrupt.is_none() {
        reactions::run_timed(cx);
    }
    tell(cx);
}

/// Takes in what time and the host have changed since the last think.
#[inline(always)]
fn sense(cx: &mut Context) {
    if cx.npc.agenda.is_some() {
        control::begin_think(cx);
    }
    home::follow_master(cx);
    tickets::check(cx);
}

/// Settles the target and the state, and answers signals. Returns whether the tree is to run.
#[inline(always)]
fn decide(cx: &mut Context, run: &mut Run, scratch: &mut Scratch) -> bool {
    if !cx.npc.is_calm() {
        cx.npc.touch();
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
        reactions::begin_think(cx);
    }
    let sleeps = cx.world.has_level_of_detail() && update_pace(cx) == Pace::Asleep;
    if sleeps {
        halt(cx, run, scratch, Interrupt::Sleep);
    }
    can_act && !sleeps
}

/// Tells the director what the think has come to.
#[inline(always)]
fn tell(cx: &mut Context) {
    if cx.npc.interrupt == Some(Interrupt::Despawn) {
        state_machine::leave(cx);
    }
    if cx.world.is_in_band(cx.me())
        && let Some(fight) = cx.npc.quietly().fight.as_deref_mut()
    {
        fight.band.clear();
    }
    if cx.profile.chooses_target && cx.target().is_some_and(|target| !cx.is_alive(target)) {
        cx.set_target(None);
    }
    if cx.profile.minds_sight {
        super::awareness::watch_target(cx);
    }
    state_machine::settle_at_peace(cx);
    agenda::sync(cx);
}

/// Changes an NPC between its thinks. Returns the result, and whether the NPC must think on the next tick because of it.
#[inline]
pub(crate) fn edit<R>(cx: &mut Context, edit: impl FnOnce(&mut Context) -> R) -> (R, bool) {
    let had_sources = cx.npc.has_sources;
    let was_leaving = cx.npc.interrupt == Some(Interrupt::Despawn);
    let result = edit(cx);
    if !was_leaving && cx.npc.interrupt == Some(Interrupt::Despawn) {
        state_machine::leave(cx);
    }
    holding::sync_table(cx);
    state_machine::announce(cx);
    agenda::sync(cx);
    let is_lost = |target| !cx.is_alive(target) || !(cx.profile.chooses_target || cx.has_threat_from(target));
    let has_first_source = cx.npc.has_sources && !had_sources;
    let is_owed_reset = cx.npc.is_wounded && !cx.npc.has_sources && cx.state().is_peaceful();
    (
        result,
        has_first_source || is_owed_reset || cx.target().is_some_and(is_lost) || cx.npc.interrupt.is_some(),
    )
}

pub(crate) fn die(cx: &mut Context, run: &mut Run, scratch: &mut Scratch, killer: Option<Actor>) {
    cx.relocate();
    // One that raises itself goes on only with the fight that it died in.
    let engaged_at = cx.engaged_at();
    cx.npc.fight.iter_mut().for_each(|fight| fight.engaged_at = engaged_at);
    halt(cx, run, scratch, Interrupt::Death);
    reactions::react_to_death(cx, killer);
    state_machine::die(cx);
}

/// Rises where it lies, and goes home once it has no one to fight. One that has raised itself does not start afresh.
pub(crate) fn revive(cx: &mut Context, starts_afresh: bool) {
    if starts_afresh {
        state_machine::start_afresh(cx);
        if let Some(agenda) = cx.npc.agenda.as_deref_mut() {
            agenda.timers.clear();
            agenda.memory.iter_mut().for_each(|memory| memory.reset());
        }
    }
    // A summons has its home wherever its master is.
    let is_away = cx.npc.master().is_none() && cx.npc.at.distance(cx.npc.home) > cx.world.units_per_metre;
    state_machine::owe_reset(cx, !starts_afresh || is_away);
    // The host last heard that it was dead.
    cx.announced = NpcState::Dead;
}

/// The outline items of the nodes that have started and not ended, from the root down.
pub(crate) fn active_items(run: &Run, program: &Program) -> Vec<u32> {
    let nodes = if program.outline.is_empty() { Vec::new() } else { run.active(&program.tree) };
    nodes.into_iter().filter_map(|node| program.items[node as usize]).collect()
}

/// After a think, how long the next ones may be skipped.
#[inline]
pub(crate) fn plan_skip(cx: &mut Context, run: &Run, skip: &mut Skip) {
    skip.end();
    skip.set_kind(run.tip(), &cx.npc);
    if !cx.npc.is_changed() && cx.dependencies.allows_skip() {
        skip_if_quiet(cx, run, skip);
    }
}

fn skip_if_quiet(cx: &mut Context, run: &Run, skip: &mut Skip) {
    let Profile { program, think_interval, .. } = cx.profile;
    let is_quiet = cx.npc.is_calm()
        && cx.npc.interrupt.is_none()
        && !has_signals(cx)
        && (program.outline.is_empty()
            || run.steady_services(&program.tree, *think_interval) == Some(cx.dependencies.services_run));
    // A poll records nothing for `why`.
    if !is_quiet || (cx.world.record && cx.dependencies.polls.guards != 0) {
        return;
    }
    cx.npc.polls = cx.dependencies.polls;
    cx.dependencies.end_by(tickets::deadline(cx));
    cx.dependencies.begin_skip(skip, &cx.npc, cx.world.actors.faction_of(cx.me()));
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
    super::casts::cancel(cx, |cast| cast.owner.is_some());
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
            && !cx.world.is_disturbed(cx.senses, &cx.npc)
    };
    let pace = if cx.npc.is_calm() { cx.world.pace_at(cx.npc.at, may_sleep) } else { Pace::Full };
    if pace != cx.npc.pace {
        cx.effect(Effect::Pace(pace));
    }
    pace
}

impl Context<'_> {
    /// Notes where the host says the NPC is. A place that is not finite leaves it where it was.
    #[inline(always)]
    pub(crate) fn locate(&mut self, at: [f32; 3]) {
        if at == self.npc.at.to_array() {
            return;
        }
        let Some(at) = finite(at) else { return };
        if !self.world.actors.share_a_cell(self.npc.at, at) {
            self.out.moves.push((self.npc.me.0, at));
        }
        if self.profile.senses.is_some() {
            self.head_for(at);
        }
        // A skip has the place too, and follows it.
        let npc = self.npc.quietly();
        npc.at = at;
        if let Some(order) = &mut npc.order {
            order.stirred_at = self.world.now;
        }
    }

    /// A cone of sight must turn with the body, even if the host says nothing of facings.
    #[cold]
    fn head_for(&mut self, to: glam::Vec3) {
        let (npc, up) = (self.npc.quietly(), self.world.up);
        if up.ground_distance(npc.at, to) > 0.0 {
            npc.heading = up.bearing(npc.at.into(), to.into());
        }
    }

    /// Asks the host where the NPC is, outside a think.
    pub(crate) fn relocate(&mut self) {
        if let Some(at) = self.senses.position(self.me().0) {
            self.locate(at);
        }
    }
}

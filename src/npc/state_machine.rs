//! Every change of an NPC's state. Nothing else writes `Npc::state`.
//!
//! ```text
//! Idle, Patrol --engage--> Combat --begin_leash--> Leashing --reset--> Resetting --> Idle
//!       ^                   |  ^                      |
//!       +---- stand_down ---+  +------ reengage ------+            any --die--> Dead
//! ```

use super::{Context, Effect, HostCommand, Interrupt, Output, agenda, casts, holding};
use crate::base::{Actor, NpcState, Signal};
use crate::host::EventKind;
use crate::rules::{LeashReason, Retreat, SwitchReason};

pub(super) fn engage(cx: &mut Context, target: Option<Actor>) {
    if !cx.state().is_peaceful() {
        return;
    }
    if cx.npc.is_roving() {
        cx.npc.home = cx.npc.at;
    }
    let fight = cx.npc.fight(&cx.profile.threat);
    fight.engaged_at = Some(cx.world.now);
    fight.last_damage = Some(cx.world.now);
    set_state(cx, NpcState::Combat);
    agenda::receive(cx, Signal::Engaged, target, None);
}

/// Goes on with the fight that it has died in, as if it had not.
pub(crate) fn fight_on(cx: &mut Context) {
    if cx.npc.table().is_some_and(|table| !table.is_empty())
        && cx.npc.fight(&cx.profile.threat).engaged_at.is_some()
    {
        cx.npc.fight(&cx.profile.threat).last_damage = Some(cx.world.now);
        set_state(cx, NpcState::Combat);
    }
}

/// Turns back to the fight from the way home.
pub(super) fn reengage(cx: &mut Context) {
    let fight = cx.npc.fight(&cx.profile.threat);
    fight.retreat = None;
    fight.last_damage = Some(cx.world.now);
    cx.interrupt(Interrupt::Reengage);
    set_state(cx, NpcState::Combat);
}

/// Leaves combat on the spot. The host hears of it once the think has chosen `Idle` or `Patrol`.
pub(super) fn stand_down(cx: &mut Context) {
    if cx.state() == NpcState::Combat {
        agenda::receive(cx, Signal::Disengaged, None, None);
    }
    cx.npc.state = NpcState::Idle;
}

/// Ends the fight: by leashing, or on the spot for an NPC that cannot leash or that resumes. Under crowd control it waits.
pub(super) fn give_up(cx: &mut Context, reason: LeashReason) {
    if cx.is_controlled(None) {
        return;
    }
    let resumes = reason == LeashReason::NoTargets && cx.resumes();
    if cx.state().is_peaceful() && cx.npc.is_roving() {
        cx.npc.home = cx.npc.at;
    }
    if resumes || !cx.begin_leash(reason) {
        disengage(cx);
        stand_down(cx);
        cx.npc.is_wounded = false;
    }
    // A summons that has lost its summoner goes at its reset, and this one will have none.
    if resumes
        && cx.npc.summoner().is_some_and(|summoner| {
            !cx.is_alive(summoner) && cx.npc.owner().is_none_or(|owner| owner == summoner)
        })
    {
        cx.despawn();
    }
}

/// Starts the way home, and aborts no task. Returns false if the NPC is leashing already, or has a route.
pub(super) fn begin_leash(cx: &mut Context, reason: LeashReason) -> bool {
    if cx.npc.route().is_some() || !(cx.state().is_peaceful() || cx.state() == NpcState::Combat) {
        return false;
    }
    let now = cx.now();
    let distance = cx.npc.at.distance(cx.npc.home);
    cx.event(EventKind::Leash { reason, distance });
    set_state(cx, NpcState::Leashing);
    disengage(cx);
    casts::cancel(cx, |cast| cast.owner.is_none() && !cast.is_lasting);
    let health = cx.senses.health(cx.npc.me);
    let fight = cx.npc.fight(&cx.profile.threat);
    fight.retreat = Some(Retreat::new(reason, distance, now));
    fight.tended_at = now;
    fight.health_going_home = Some(health);
    cx.effect(Effect::Leashed(reason));
    true
}

pub(super) fn reset(cx: &mut Context) {
    set_state(cx, NpcState::Resetting);
    cx.event(EventKind::ResetBegin);
    disengage(cx);
    restore_keys(cx);
    if cx.npc.is_roving() {
        cx.npc.home = cx.npc.anchor;
    }
    cx.turn_to(cx.npc.facing);
    if cx.profile.leash.reset_health {
        cx.send(HostCommand::RestoreHealth(1.0));
        cx.healed = true;
    }
    cx.effect(Effect::Reset);
    cx.was_reset = true;
    cx.npc.is_wounded = false;
    cx.event(EventKind::ResetComplete);
    set_state(cx, NpcState::Idle);
    agenda::reset(cx);
}

/// Closes wounds that began no fight. Nothing else has changed, so there is nothing to reset.
pub(super) fn mend(cx: &mut Context) {
    cx.npc.is_wounded = false;
    cx.npc.fight(&cx.profile.threat).mends_at = None;
    if cx.profile.leash.reset_health && !cx.resumes() {
        cx.send(HostCommand::RestoreHealth(1.0));
        cx.healed = true;
    }
}

/// Puts its keys and its nodes' states back.
pub(crate) fn start_afresh(cx: &mut Context) {
    restore_keys(cx);
    cx.was_reset = true;
    super::agent::catch_up(cx);
}

fn restore_keys(cx: &mut Context) {
    for (index, key) in cx.profile.programs().keys().enumerate() {
        if !key.outlives_reset {
            let value = key.starting_value(cx.npc.starting_values(), &cx.profile.definition.0.with);
            cx.npc.keys[index] = value;
        }
    }
}

/// Drops what it is doing, and its fight too if it is on its way home or is to go there.
pub(crate) fn change_side(cx: &mut Context, goes_home: bool) {
    cx.interrupt(Interrupt::Side);
    // What its old side told it would now be carried out against its friends.
    if let Some(agenda) = cx.npc.agenda.as_deref_mut() {
        agenda.signals.clear();
    }
    if cx.state() == NpcState::Leashing {
        disengage(cx);
        stand_down(cx);
    }
    owe_reset(cx, goes_home);
}

/// Has it go home and reset as soon as it has no one to fight.
pub(super) fn owe_reset(cx: &mut Context, is_owed: bool) {
    cx.npc.is_wounded = is_owed && cx.profile.resets && cx.npc.route().is_none();
    if cx.npc.is_wounded {
        cx.npc.fight(&cx.profile.threat).mends_at = None;
    }
}

pub(super) fn die(cx: &mut Context) {
    disengage(cx);
    cx.set_in_sight(&mut []);
    set_state(cx, NpcState::Dead);
}

/// Chooses between `Idle` and `Patrol` at the end of a think, so that going from task to task makes no flicker.
#[inline(always)]
pub(super) fn settle_at_peace(cx: &mut Context) {
    let state = if cx.patrolled { NpcState::Patrol } else { NpcState::Idle };
    if cx.state().is_peaceful() && (state != cx.state() || state != cx.announced) {
        set_state(cx, state);
    }
}

/// Asks for the NPC's removal, after all else that this think has done.
#[cold]
pub(crate) fn leave(cx: &mut Context) {
    let (me, foes) = (cx.me(), cx.npc.foes(cx.now()));
    for (_, effect) in cx.out.effects.iter_mut().rev().take_while(|(actor, _)| *actor == me) {
        if let Effect::Summon { is_orphan, terms, .. } = effect {
            terms.foes.clone_from(&foes);
            *is_orphan = true;
        }
    }
    cx.effect(Effect::Despawn);
}

/// Clears threat and target, and all that depends on them.
pub(crate) fn disengage(cx: &mut Context) {
    holding::change_target(cx, None, SwitchReason::Disengaged);
    cx.npc.target_key = None;
    cx.npc.has_threat_key = false;
    if let Some(fight) = cx.npc.fight.as_deref_mut() {
        fight.table.clear();
        fight.table.choose(cx.world.now);
        fight.reachability.end_fight();
        fight.band.clear();
        fight.is_displaced = false;
        fight.is_let_off = false;
        fight.relies_on_band = false;
        fight.controlled_at = None;
        fight.retreat = None;
        fight.only_hidden_since = None;
        fight.answered_call = false;
    }
    holding::sync_table(cx);
}

#[inline]
fn set_state(cx: &mut Context, state: NpcState) {
    if cx.state() == NpcState::Combat && !matches!(state, NpcState::Combat | NpcState::Dead) {
        agenda::receive(cx, Signal::Disengaged, None, None);
    }
    cx.npc.state = state;
    if state != cx.announced {
        announce(cx);
    }
}

/// Tells the host of the state, if it has changed since the host last heard.
pub(crate) fn announce(cx: &mut Context) {
    let state = cx.npc.state;
    if state == cx.announced {
        return;
    }
    if !(state.is_peaceful() && cx.announced.is_peaceful()) {
        cx.output(Output::State(state));
    }
    cx.announced = state;
    cx.npc.state_key = state;
    cx.event(EventKind::State { state });
    if matches!(state, NpcState::Idle | NpcState::Patrol | NpcState::Resetting) {
        rescale(cx);
    }
}

/// Has the NPC equipped again if its difficulty has changed.
pub(crate) fn rescale(cx: &mut Context) {
    let wanted = cx.npc.difficulty(cx.world.difficulty);
    if cx.npc.scaled_at() != wanted {
        cx.npc.set_scaled_at(wanted);
        cx.send(HostCommand::Equip);
    }
}

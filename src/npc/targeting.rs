//! Threat coming in, and the target that follows from it.

use super::{
    ActorRecord, Context, Effect, HostCommand, Npc, Output, Senses, World, holding, home, reachability,
    state_machine,
};
use crate::base::{Actor, NpcState, Time};
use crate::host::{EventFilter, EventKind};
use crate::rules::{
    Attitude, Control, LeashReason, Presence, Standing, SwitchReason, ThreatEntry, ThreatReason, ThreatTable,
};

/// One who is going home has moved, and so is not stuck, once it is this far from where it last was.
const STEP_METRES: f32 = 0.5;

/// Wounds that began no fight, as from a friend or on a passive NPC, close this long after the last.
const MENDING_SECONDS: f64 = 30.0;

type Table = ThreatTable<Actor>;

/// Lets `change` put threat on the table, if the source is alive and the NPC takes any. Returns what was added.
#[inline(always)]
pub(crate) fn take_threat(
    cx: &mut Context,
    source: Actor,
    reason: ThreatReason,
    change: impl FnOnce(&mut Table, Time) -> Option<f64>,
) -> f64 {
    let is_forced = matches!(reason, ThreatReason::Script | ThreatReason::Taunt);
    let Some((amount, is_new)) = admit(cx, source, is_forced, change) else { return 0.0 };
    if reason == ThreatReason::Taunt {
        cx.event(EventKind::Taunt { source });
    }
    if amount != 0.0 && cx.wants(EventFilter::THREAT) {
        cx.event(EventKind::Threat { source, amount, reason });
    }
    if reason != ThreatReason::Proximity
        && let Some(owner) = cx.world.actors.owner_of(source)
    {
        hear_of(cx, owner, false);
    }
    let fought = reason == ThreatReason::Taunt || (reason != ThreatReason::Proximity && amount != 0.0);
    if (fought || is_new) && cx.world.is_in_band(cx.me()) {
        cx.effect(Effect::Share { source, fought });
    }
    amount
}

/// Takes on a friend's enemy.
pub(crate) fn hear_of(cx: &mut Context, source: Actor, fought: bool) {
    if fought || !cx.has_no_path_to(source) {
        admit(cx, source, false, |table, now| table.hear_of(source, fought, now));
    }
}

/// Takes on another's foes. Ties go to the older entry, and so to the first.
pub(crate) fn hear_of_all(cx: &mut Context, foes: &[(Actor, f64)]) {
    foes.iter().for_each(|&(foe, _)| hear_of(cx, foe, true));
}

/// Follows [`hear_of_all`], with a share of the threat that they had.
pub(crate) fn inherit(cx: &mut Context, foes: &[(Actor, f64)], share: f64) {
    if share > 0.0 && !foes.is_empty() {
        choose_target(cx);
        edit_threat(cx, |table, now| {
            for &(foe, threat) in foes {
                if table.contains(foe) {
                    table.add(foe, threat * share, ThreatReason::Script, now);
                }
            }
        });
    }
}

/// As [`hear_of`], for a friend whom a script or a taunt has made the band's enemy.
pub(crate) fn hear_of_friend(cx: &mut Context, source: Actor, fought: bool) {
    admit(cx, source, true, |table, now| table.hear_of(source, fought, now));
}

/// Follows the threat of a hit that the NPC has taken.
pub(crate) fn note_hit(cx: &mut Context, source: Actor, amount: f64) {
    let is_admitted = cx.npc.table().is_some_and(|table| table.contains(source));
    let is_unanswered = !is_admitted && cx.state().is_peaceful();
    if is_admitted && let Some(fight) = cx.npc.fight.as_deref_mut() {
        fight.table.note_hit_from(source);
    }
    if amount > 0.0 && (is_admitted || is_unanswered) {
        let was_wounded = cx.npc.is_wounded;
        let fight = cx.npc.fight(&cx.profile.threat);
        fight.last_damage = Some(cx.world.now);
        let is_owed_reset = was_wounded && fight.mends_at.is_none();
        fight.mends_at = (is_unanswered && !is_owed_reset).then(|| cx.world.now.after(MENDING_SECONDS));
        cx.npc.is_wounded |= cx.profile.resets && cx.npc.route().is_none();
    }
    if amount > 0.0 && cx.npc.is_immune(cx.profile) {
        cx.send(HostCommand::UndoHit);
    }
}

/// How a living source ranks, leaving paths aside. A friend ranks last, unless the NPC `turns_on_friend`.
#[inline(always)]
fn standing_of(
    world: &World,
    senses: &dyn Senses,
    me: Actor,
    source: Actor,
    record: &ActorRecord,
    turns_on_friend: impl FnOnce() -> bool,
) -> Standing {
    let standing = record.standing();
    if standing == Standing::Hidden || !senses.can_sense(me, source) {
        return Standing::Hidden;
    }
    match world.attitude_between(senses, (me, &world.actors.records[me.slot()]), (source, record)) {
        Attitude::Friendly if !turns_on_friend() => Standing::Friendly,
        _ if senses.can_attack(me, source) => standing,
        _ => standing.min(Standing::Suppressed),
    }
}

/// Changes what is already on the table, and tells of each value that moves.
pub(crate) fn edit_threat<R>(cx: &mut Context, edit: impl FnOnce(&mut Table, Time) -> R) -> Option<R> {
    let before: Vec<_> = if cx.wants(EventFilter::THREAT) { cx.threat().collect() } else { Vec::new() };
    let result = edit(&mut cx.npc.fight.as_mut()?.table, cx.world.now);
    for ThreatEntry { source, value, .. } in before {
        let amount = cx.npc.table()?.value_of(source, cx.now()) - value;
        if amount != 0.0 {
            cx.event(EventKind::Threat { source, amount, reason: ThreatReason::Script });
        }
    }
    cx.threat_changed = true;
    Some(result)
}

/// Whether a source may come on to the table. A friend may only if it `is_forced` there, by a script or a taunt.
#[inline(always)]
fn is_welcome(cx: &mut Context, source: Actor, is_forced: bool) -> bool {
    let Some(record) = cx.world.actors.living(source) else { return false };
    let is_refused = |cx: &Context| {
        // The host is asked at the next think, as it may not be lent now.
        let is_plainly_friend = !cx.world.host_has_attitudes
            && cx.world.attitude(cx.senses, cx.me(), source) == Some(Attitude::Friendly);
        cx.world.share_an_owner(cx.me(), source)
            || (is_plainly_friend && !is_forced && !cx.profile.threat.friendly_fire)
    };
    let hindrance = match () {
        _ if cx.has_threat_from(source) => return true,
        _ if record.kind == super::ActorKind::Object => "took no threat from {}, which is an object",
        _ if record.state == NpcState::Leashing => "took no threat from {}, who is going home",
        _ if is_refused(cx) => "took no threat from {}, who is a friend",
        _ => return true,
    };
    cx.notice(Some(source), hindrance);
    false
}

/// Both this and `change` return `None` unless the source ends up on the table. This also says whether it is new there.
#[inline(always)]
fn admit<R>(
    cx: &mut Context,
    source: Actor,
    is_forced: bool,
    change: impl FnOnce(&mut Table, Time) -> Option<R>,
) -> Option<(R, bool)> {
    if source == cx.me() || !cx.takes_threat() || !is_welcome(cx, source, is_forced) {
        return None;
    }
    let now = cx.now();
    let was_calm = cx.npc.is_calm();
    let fight = cx.npc.fight(&cx.profile.threat);
    let arrivals = fight.table.entries.arrivals();
    let result = change(&mut fight.table, now)?;
    let is_new = fight.table.entries.arrivals() != arrivals;
    if is_new || is_forced {
        fight.table.set_doubtful(
            source,
            !is_forced && cx.world.host_has_attitudes && !cx.profile.threat.friendly_fire,
        );
    }
    if let Some(retreat) = &mut fight.retreat {
        retreat.calm_since = now;
    } else if was_calm {
        fight.tended_at = now;
    }
    cx.threat_changed |= is_new || fight.table.sources().len() > 1;
    if is_new {
        size_up(cx, source);
    }
    Some((result, is_new))
}

/// Fills in what the next upkeep would find out about a new source.
#[inline(never)]
pub(super) fn size_up(cx: &mut Context, source: Actor) {
    let is_ignored = cx.npc.ignores(source, cx.now());
    let is_rooted = cx.is_controlled(Some(Control::Rooted));
    let Npc { me, at, .. } = *cx.npc;
    let table = &mut cx.npc.fight(&cx.profile.threat).table;
    table.entries.index_by(Actor::number);
    if let Some(record) = cx.world.actors.living(source) {
        let turns = || cx.profile.threat.friendly_fire || table.fixated(cx.world.now) == Some(source);
        let standing = standing_of(cx.world, cx.senses, me, source, record, turns);
        table.set_standing(source, if is_ignored { Standing::Hidden } else { standing });
    }
    if is_rooted && let Some(place) = cx.world.position_of(cx.senses, source) {
        table.set_distance(source, place.distance(at));
    }
}

/// Brings forgetting, the target and the state up to date, before the tree runs.
pub(super) fn upkeep(cx: &mut Context) {
    pay_over_time(cx);
    reachability::recheck(cx);
    forget_lapsed(cx);
    if cx.npc.fight.is_none() {
        return;
    }
    choose_target(cx);
    let fight = cx.npc.fight(&cx.profile.threat);
    fight.relies_on_band = fight.band.has_path && fight.reachability.blocked_since.is_some();
    if !cx.profile.chooses_target && reachability::is_hopeless(cx) {
        state_machine::give_up(cx, LeashReason::Unreachable);
    }
    home::check_limits(cx);
}

/// Pays what has built up since the last think: health while leashing, and the threat trickle.
fn pay_over_time(cx: &mut Context) {
    let now = cx.now();
    let rules = &cx.profile.threat;
    let (me, at, home) = (cx.npc.me, cx.npc.at, cx.npc.home);
    // A tree that knows nothing of leashing is going about its errands, which are no detour on the way home.
    let is_on_errand = !cx.profile.minds_leash && cx.npc.order.is_some();
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    let since = std::mem::replace(&mut fight.tended_at, now);
    if let Some(retreat) = &mut fight.retreat {
        let step = if is_on_errand { f32::INFINITY } else { STEP_METRES * cx.world.units_per_metre };
        retreat.track(at, home, step, now);
        let share = (cx.profile.leash.regen * now.since(since)).min(1.0);
        fight.health_going_home = Some((cx.senses.health(me) + share).min(1.0));
        if share > 0.0 {
            cx.send(HostCommand::RestoreHealth(share));
        }
    } else if rules.trickle && now > since {
        for index in 0..fight.held.len() {
            let source = cx.npc.fight(rules).held[index];
            if cx.has_threat_from(source)
                && cx.distance_to(source).is_some_and(|far| far <= rules.trickle_radius)
            {
                cx.add_threat(source, rules.trickle_per_second * now.since(since), ThreatReason::Proximity);
            }
        }
    }
}

fn forget_lapsed(cx: &mut Context) {
    let Context { world, senses, profile, .. } = *cx;
    let Npc { me, at, state, .. } = *cx.npc;
    let (is_controlled, target) = (cx.is_controlled(None), cx.target());
    let limit = cx.profile.threat.forget_beyond;
    let Npc { fight: Some(fight), agenda, .. } = &mut *cx.npc else { return };
    let memory = agenda.as_ref().and_then(|agenda| agenda.memory.as_deref());
    let is_back = |_: &mut _| {
        !is_controlled
            && !fight.is_displaced
            && target
                .and_then(|target| world.position_of(senses, target))
                .is_none_or(|place| limit == 0.0 || place.distance(at) <= limit)
    };
    fight.controlled_at.take_if(is_back);
    let fixated = fight.table.fixated(world.now);
    fight.table.forget_lapsed(world.now, |source| {
        let record = world.actors.living(source).filter(|record| record.state != NpcState::Leashing)?;
        let place = world.place_in(record, senses, source)?;
        let distance = place.distance(at);
        let is_kept = is_controlled
            || fight.controlled_at.is_some_and(|start| start.distance(place) <= limit)
            || fight.band.kept.binary_search(&source).is_ok();
        let turns = || profile.threat.friendly_fire || fixated == Some(source);
        let mut standing = standing_of(world, senses, me, source, record, turns);
        if fight.reachability.is_unreachable(source) {
            standing = standing.min(Standing::Unreachable);
        }
        if memory.is_some_and(|memory| memory.ignores(source, world.now)) {
            standing = Standing::Hidden;
        }
        Some(Presence::at(distance).standing(standing).kept(is_kept))
    });
    if fight.table.is_empty() && state == NpcState::Combat {
        // Its band fights on, so it does too, against those that it can go for.
        for source in fight.band.kept.clone() {
            if cx.attitude_to(source) != Some(Attitude::Friendly) && cx.is_within_leash(source) {
                hear_of(cx, source, true);
            }
        }
    }
}

/// Picks the target from the table, and starts or ends the fight if that calls for it.
#[inline(never)]
pub(crate) fn choose_target(cx: &mut Context) {
    cx.threat_changed = false;
    if !is_settled(cx) {
        choose_afresh(cx);
    }
}

/// After a node has changed the NPC's own threat: the keys that show the target follow at once.
#[inline(never)]
pub(super) fn follow_own_edit(cx: &mut Context) {
    let (old, had_threat) = (cx.target(), cx.npc.has_threat_key);
    if cx.state() == NpcState::Combat
        && !cx.profile.chooses_target
        && cx.npc.table().is_some_and(Table::is_empty)
    {
        // The fight ends on the next tick, so that the nodes which follow this one still run.
        cx.threat_changed = false;
        holding::change_target(cx, None, SwitchReason::Lost);
        holding::sync_table(cx);
        cx.output(Output::ThinkAgain);
    } else {
        choose_target(cx);
    }
    if cx.profile.program.serves_target && cx.npc.target_key == old {
        cx.npc.target_key = cx.target();
        cx.npc.has_threat_key = if had_threat == old.is_some() { cx.has_threat() } else { had_threat };
    }
}

/// Whether the NPC is in a fight that is just as it was, as it is at most thinks.
#[inline(always)]
fn is_settled(cx: &Context) -> bool {
    let (Some(fight), Some(target)) = (cx.npc.fight.as_deref(), cx.target()) else { return false };
    cx.state() == NpcState::Combat
        && fight.held_target == Some(target)
        && fight.only_hidden_since.is_none()
        && fight.table.entries.is_unchanged()
        && !cx.wants(EventFilter::THREAT)
        && !cx.is_controlled(None)
        && fight.table.is_uncontested(target, cx.now())
}

#[inline(never)]
fn choose_afresh(cx: &mut Context) {
    let now = cx.now();
    let leash = &cx.profile.leash;
    let reach = cx.rooted_reach();
    let Npc { at, home, state, is_wounded, .. } = *cx.npc;
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    if let Some(reach) = reach {
        fight.table.prefer_within(reach);
    }
    let reason = fight.table.choose(now).map_or(SwitchReason::Acquired, |change| change.reason);
    let chosen = fight.table.target();
    if chosen.is_some() || fight.table.is_empty() {
        fight.only_hidden_since = None;
    } else {
        fight.only_hidden_since.get_or_insert(now);
    }
    let has_waited = fight.only_hidden_since.is_some_and(|since| now >= since.after(leash.unreachable_after));
    let is_over = fight.table.is_empty() || has_waited;
    match state {
        NpcState::Idle | NpcState::Patrol if is_over && is_wounded => match fight.mends_at {
            Some(time) if now >= time => state_machine::mend(cx),
            Some(_) => {}
            None => state_machine::give_up(cx, LeashReason::NoTargets),
        },
        _ if cx.profile.chooses_target => {
            if let Some((forced, _)) = fight.table.forced_target(now) {
                cx.set_target(Some(forced));
            }
        }
        NpcState::Leashing if chosen.is_some() && leash.allows_reengaging(at.distance(home)) => {
            state_machine::reengage(cx);
            holding::change_target(cx, chosen, SwitchReason::Acquired);
        }
        NpcState::Combat => {
            holding::change_target(cx, chosen, reason);
            if is_over {
                state_machine::give_up(cx, LeashReason::NoTargets);
            }
        }
        NpcState::Idle | NpcState::Patrol if chosen.is_some() => {
            state_machine::engage(cx, chosen);
            holding::change_target(cx, chosen, reason);
        }
        _ if is_over => fight.table.clear(),
        _ => {}
    }
    holding::sync_table(cx);
}

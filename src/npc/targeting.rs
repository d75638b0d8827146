//! Threat coming in, and the target that follows from it.

use super::{
    ActorRecord, Context, Effect, HostCommand, Npc, Output, Senses, World, reachability, state_machine,
};
use crate::base::actor::Actor;
use crate::base::state::NpcState;
use crate::base::time::Time;
use crate::host::event::{EventFilter, EventKind};
use crate::rules::control::Control;
use crate::rules::faction::Attitude;
use crate::rules::leash::LeashReason;
use crate::rules::threat::{Presence, Standing, SwitchReason, ThreatEntry, ThreatReason, ThreatTable};

type Table = ThreatTable<Actor>;

/// Lets `change` put threat on the table, if the source is alive and the NPC takes any. Returns what was added.
#[inline(always)]
pub(crate) fn take_threat(
    cx: &mut Context,
    source: Actor,
    reason: ThreatReason,
    change: impl FnOnce(&mut Table, Time) -> Option<f64>,
) -> f64 {
    let Some(amount) = admit(cx, source, change) else { return 0.0 };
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
    if cx.npc.pack().is_some() || !cx.npc.summons().is_empty() || cx.npc.fights_for().is_some() {
        let fought = reason == ThreatReason::Taunt || (reason != ThreatReason::Proximity && amount != 0.0);
        cx.effect(Effect::Share { source, fought });
    }
    amount
}

/// Takes on a friend's enemy.
pub(crate) fn hear_of(cx: &mut Context, source: Actor, fought: bool) {
    admit(cx, source, |table, now| table.hear_of(source, fought, now));
}

/// Follows the threat of a hit that the NPC has taken.
pub(crate) fn note_hit(cx: &mut Context, source: Actor, amount: f64) {
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    let is_admitted = fight.table.contains(source);
    fight.table.note_hit_from(source);
    if amount > 0.0 {
        fight.last_damage = Some(cx.world.now);
        cx.npc.is_wounded |= is_admitted && cx.profile.resets && cx.npc.route().is_none();
    }
}

/// How a living source ranks for an NPC of this faction, leaving paths aside.
#[inline(always)]
fn standing_of(
    world: &World,
    senses: &dyn Senses,
    me: Actor,
    faction: u32,
    source: Actor,
    record: &ActorRecord,
) -> Standing {
    let standing = record.standing();
    if standing == Standing::Hidden || !senses.can_sense(me, source) {
        return Standing::Hidden;
    }
    let by_host = if world.host_has_attitudes { senses.attitude(me, source) } else { None };
    let attitude = by_host.unwrap_or_else(|| world.factions.attitude(faction, record.faction));
    if attitude == Attitude::Friendly { Standing::Friendly } else { standing }
}

/// Changes what is already on the table, and tells of each value that moves.
pub(crate) fn edit_threat<R>(cx: &mut Context, edit: impl FnOnce(&mut Table, Time) -> R) -> Option<R> {
    cx.dependencies.forbid_skip();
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

/// Both this and `change` return `None` unless the source ends up on the table.
#[inline(always)]
fn admit<R>(
    cx: &mut Context,
    source: Actor,
    change: impl FnOnce(&mut Table, Time) -> Option<R>,
) -> Option<R> {
    if source == cx.me() || !cx.takes_threat() {
        return None;
    }
    cx.world.actors.living(source)?;
    let now = cx.now();
    let was_calm = cx.npc.is_calm();
    let fight = cx.npc.fight(&cx.profile.threat);
    let arrivals = fight.table.entries.arrivals();
    let result = change(&mut fight.table, now)?;
    let is_new = fight.table.entries.arrivals() != arrivals;
    if let Some(retreat) = &mut fight.retreat {
        retreat.calm_since = now;
    } else if was_calm {
        fight.tended_at = now;
    }
    cx.threat_changed |= is_new || fight.table.sources().len() > 1;
    if is_new {
        size_up(cx, source);
    }
    Some(result)
}

/// Fills in what the next upkeep would find out about a new source.
#[inline(never)]
fn size_up(cx: &mut Context, source: Actor) {
    let is_rooted = cx.is_controlled(Some(Control::Rooted));
    let Npc { me, at, .. } = *cx.npc;
    let faction = cx.world.actors.faction_of(me);
    let table = &mut cx.npc.fight(&cx.profile.threat).table;
    table.entries.index_by(Actor::number);
    if let Some(record) = cx.world.actors.living(source) {
        table.set_standing(source, standing_of(cx.world, cx.senses, me, faction, source, record));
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
    if !cx.profile.chooses_target && reachability::is_hopeless(cx) {
        state_machine::give_up(cx, LeashReason::Unreachable);
    }
    cx.check_room_and_time();
}

/// Pays what has built up since the last think: health while leashing, and the threat trickle.
fn pay_over_time(cx: &mut Context) {
    let now = cx.now();
    let rules = &cx.profile.threat;
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    let since = std::mem::replace(&mut fight.tended_at, now);
    if let Some(retreat) = &mut fight.retreat {
        retreat.track(cx.npc.at.distance(cx.npc.home), now);
        let share = (cx.profile.leash.regen * now.since(since)).min(1.0);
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
    let Context { world, senses, .. } = *cx;
    let Npc { me, at, .. } = *cx.npc;
    let faction = cx.world.actors.faction_of(me);
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    fight.table.forget_lapsed(world.now, |source| {
        let record = world.actors.living(source)?;
        let distance = world.place_in(record, senses, source)?.distance(at);
        let mut standing = standing_of(world, senses, me, faction, source, record);
        if fight.reachability.is_unreachable(source) {
            standing = standing.min(Standing::Unreachable);
        }
        Some(Presence::at(distance).standing(standing).kept(fight.band.kept.binary_search(&source).is_ok()))
    });
    if fight.table.is_empty() && cx.npc.state == NpcState::Combat {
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
    choose_target(cx);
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
    let is_rooted = cx.is_controlled(Some(Control::Rooted));
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    if is_rooted {
        fight.table.prefer_melee();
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
    match cx.npc.state {
        NpcState::Idle | NpcState::Patrol if is_over && cx.npc.is_wounded => {
            state_machine::give_up(cx, LeashReason::NoTargets)
        }
        _ if cx.profile.chooses_target => {
            if let Some((forced, _)) = fight.table.forced_target(now) {
                cx.set_target(Some(forced));
            }
        }
        NpcState::Leashing
            if chosen.is_some() && leash.allows_reengaging(cx.npc.at.distance(cx.npc.home)) =>
        {
            state_machine::reengage(cx);
            change_target(cx, chosen, SwitchReason::Acquired);
        }
        NpcState::Combat => {
            change_target(cx, chosen, reason);
            if is_over {
                state_machine::give_up(cx, LeashReason::NoTargets);
            }
        }
        NpcState::Idle | NpcState::Patrol if chosen.is_some() => {
            state_machine::engage(cx, chosen);
            change_target(cx, chosen, reason);
        }
        _ if is_over => fight.table.clear(),
        _ => {}
    }
    sync_table(cx);
}

#[inline]
pub(super) fn change_target(cx: &mut Context, target: Option<Actor>, reason: SwitchReason) {
    let old = cx.npc.target;
    if old != target {
        cx.npc.target = target;
        cx.event(EventKind::Target { target, old, reason });
    }
}

/// Tells the director whom the NPC has begun or ceased to hold.
#[inline]
fn sync_held(cx: &mut Context) {
    let me = cx.me();
    let target = cx.target();
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    if !fight.table.entries.take_change() && fight.held_target == target {
        return;
    }
    fight.held_target = target;
    let wanted = fight.table.sources().chain(target.filter(|&target| !fight.table.contains(target)));
    // A table keeps its order and grows at the end, so one pass finds the changes.
    let mut wanted = wanted.peekable();
    fight.held.retain(|held| {
        let stays = wanted.next_if_eq(held).is_some();
        if !stays {
            cx.out.outputs.push((me, Output::Release(*held)));
        }
        stays
    });
    for actor in wanted {
        cx.out.outputs.push((me, Output::Hold(actor)));
        fight.held.push(actor);
    }
}

/// Passes on what has changed in the table: to the director's index, and to the host as events.
pub(crate) fn sync_table(cx: &mut Context) {
    sync_held(cx);
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    let had_sources = cx.npc.has_sources;
    cx.npc.has_sources = !fight.table.is_empty();
    if cx.world.events.contains(EventFilter::THREAT) {
        let old = fight.highest;
        let highest = fight.table.highest(cx.world.now);
        fight.highest = highest;
        match highest {
            Some(source) if old != Some(source) => cx.event(EventKind::NewHighest { source }),
            None if had_sources => cx.event(EventKind::ThreatEmpty),
            _ => {}
        }
    }
}

//! Who is in a fight together, and what keeps that fight alive.
//!
//! A band is a pack, or else one NPC, with all their summons by any chain. The pack's members, or that one NPC, are its heads.

use std::sync::Arc;

use glam::Vec3;

use super::Groups;
use crate::base::actor::{Actor, ActorId};
use crate::base::state::NpcState;
use crate::director::AnyHost;
use crate::director::population::Population;
use crate::npc::{BandFight, MAX_BROOD, Npc, targeting};
use crate::rules::faction::Attitude;
use crate::rules::leash::LeashReason;
use crate::rules::threat::Standing;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Band {
    Pack(Arc<str>),
    Lone(Actor),
}

impl Band {
    pub fn headed_by(head: &Npc) -> Band {
        head.pack().map_or(Band::Lone(head.me), |pack| Band::Pack(pack.clone()))
    }

    fn heads<'a, Id>(&'a self, population: &'a Population<Id>) -> &'a [Actor] {
        match self {
            Band::Pack(pack) => population.world.packs.get(pack).map_or(&[], Vec::as_slice),
            Band::Lone(head) => std::slice::from_ref(head),
        }
    }
}

/// The living NPC at the top of this one's chain of summoners.
fn head_of<Id>(population: &Population<Id>, actor: Actor) -> Option<&Npc> {
    let summoner = |npc: &&Npc| population.npcs.living(npc.fights_for()?);
    std::iter::successors(population.npcs.living(actor), summoner).take(MAX_BROOD + 2).last()
}

/// Adds a head and all who fight for it, each after its summoner.
fn add_retinue<Id>(population: &Population<Id>, head: Actor, members: &mut Vec<Actor>) {
    let mut next = members.len();
    members.push(head);
    while let Some(&summoner) = members.get(next) {
        next += 1;
        let summons = population.npcs.living(summoner).map_or(&[][..], Npc::summons);
        let serves = |each: &&Actor| {
            **each != head && population.npcs.living(**each).and_then(Npc::fights_for) == Some(summoner)
        };
        members.extend(summons.iter().filter(serves));
    }
}

/// Where an actor was last seen, for work that has no host to ask.
fn last_seen<Id>(population: &Population<Id>, actor: Actor) -> Option<Vec3> {
    let record = population.world.actors.living(actor).filter(|record| record.present)?;
    Some(population.npcs.npc(actor).map_or(record.at, |npc| npc.at))
}

impl<Id: ActorId> Groups<Id> {
    /// Passes a source on to the NPC's band, if the NPC still has it.
    pub fn share(&mut self, population: &mut Population<Id>, actor: Actor, source: Actor, fought: bool) {
        let Some(head) = head_of(population, actor).map(|head| head.me) else { return };
        let Some(npc) = population.npcs.living(actor) else { return };
        let Some(table) = npc.table().filter(|table| table.contains(source)) else { return };
        if self.told.contains(&(head, source, fought)) {
            return;
        }
        let now = population.world.now;
        let foe = npc.foe(now).and_then(|foe| table.entry_of(foe, now));
        let is_own_friend = population.is_friendly(actor, source);
        let mut members = self.call_up(population, actor, source);
        let heads = members
            .iter()
            .filter(|&&member| population.npcs.living(member).is_some_and(|npc| npc.fights_for().is_none()));
        self.told.extend(heads.chain([&head]).map(|&head| (head, source, fought)));
        // One that has changed sides is not set on its new friends.
        members
            .retain(|&member| member != actor && (is_own_friend || !population.is_friendly(member, source)));
        for &member in &members {
            population.edit_npc(member, |cx| {
                // Ties go to the older entry, so one who joins now starts on the same target.
                if !cx.npc.has_sources
                    && let Some(foe) = foe
                {
                    targeting::hear_of(cx, foe.source, foe.has_fought);
                }
                targeting::hear_of(cx, source, fought);
            });
        }
        self.members = members;
    }

    /// Call it when anything but a [`Groups::share`] has happened.
    #[inline]
    pub fn forget_shares(&mut self) {
        if !self.told.is_empty() {
            self.told.clear();
        }
    }

    /// Sends a pack home after one member. If that one only ran out of targets, those who have not fight on.
    pub fn leash_pack(&mut self, population: &mut Population<Id>, actor: Actor, reason: LeashReason) {
        let Some(band) = self.engage(population, actor) else { return };
        for mate in band.heads(population).to_vec() {
            if reason == LeashReason::NoTargets
                && population.npcs.living(mate).is_some_and(|npc| has_own_fight(population, npc))
            {
                continue;
            }
            population.edit_npc(mate, |cx| {
                let stays = cx.is_controlled(None) || (reason == LeashReason::NoTargets && cx.resumes());
                if mate != actor && !stays && (cx.npc.has_sources || cx.state() == NpcState::Combat) {
                    cx.begin_leash(LeashReason::Pack);
                }
            });
        }
    }

    pub fn call_for_help(
        &mut self,
        population: &mut Population<Id>,
        host: &AnyHost<Id>,
        caller: Actor,
        against: Actor,
        radius: f32,
        in_sight: bool,
    ) {
        let (Some(at), Some(caller_id)) =
            (population.npcs.npc(caller).map(|npc| npc.at), population.id_of(caller))
        else {
            return;
        };
        if radius.is_nan() || radius < 0.0 {
            return;
        }
        population.with_list(|population, slots| {
            population.find_npcs(host, at, radius, slots);
            for &slot in slots.iter() {
                let helper = population.world.actors.actor(slot);
                let is_friend = population.world.attitude(&population.senses(host), helper, caller)
                    == Some(Attitude::Friendly);
                let hears = || {
                    !in_sight
                        || population.id_of(helper).is_some_and(|id| host.has_line_of_sight(id, caller_id))
                };
                if is_friend && hears() && answer_call(population, helper, against) {
                    let members = self.call_up(population, helper, against);
                    for &member in &members {
                        answer_call(population, member, against);
                    }
                    self.members = members;
                }
            }
        });
    }

    /// Tells each band that is about to think how its fight stands, since a think cannot read another NPC.
    pub fn pool_memory(&mut self, population: &mut Population<Id>, host: &AnyHost<Id>) {
        let Groups { engaged, members, fresh, .. } = self;
        engaged.retain(|band| {
            members.clear();
            for &head in band.heads(population) {
                if head_of(population, head).is_some_and(|top| top.me == head) {
                    add_retinue(population, head, members);
                }
            }
            if members.iter().all(|member| !population.npcs.thinks.is_marked(member.0)) {
                return !members.is_empty();
            }
            pool_fight(population, host, members, fresh)
        });
    }

    /// Marks the NPC's band as one that may be fighting.
    pub(super) fn engage(&mut self, population: &Population<Id>, actor: Actor) -> Option<Band> {
        let band = Band::headed_by(head_of(population, actor)?);
        self.engaged.insert(band.clone());
        Some(band)
    }

    /// The members who come to an NPC's fight with a source. A head whose leash does not cover the source stays out, if another's
    /// does. The list is `self.members`, to be put back.
    fn call_up(&mut self, population: &Population<Id>, actor: Actor, source: Actor) -> Vec<Actor> {
        let mut members = std::mem::take(&mut self.members);
        members.clear();
        let Some(band) = self.engage(population, actor) else { return members };
        let own_head = head_of(population, actor).map(|head| head.me);
        // One who was added on this tick has no place yet.
        let place = last_seen(population, source).or_else(|| last_seen(population, actor));
        let covers = |head| {
            population
                .npcs
                .living(head)
                .zip(place)
                .is_some_and(|(npc, at)| npc.overstep(at, &population.world).is_none())
        };
        let is_covered = band.heads(population).iter().any(|&head| covers(head));
        for &head in band.heads(population) {
            if Some(head) == own_head || !is_covered || covers(head) {
                add_retinue(population, head, &mut members);
            }
        }
        members
    }
}

/// Gives each member what all of them know. Returns whether any is fighting.
fn pool_fight<Id: ActorId>(
    population: &mut Population<Id>,
    host: &AnyHost<Id>,
    members: &[Actor],
    fresh: &mut Vec<Actor>,
) -> bool {
    let world = &population.world;
    let fighters = members
        .iter()
        .filter_map(|&member| population.npcs.npc(member))
        .filter(|npc| npc.has_sources || npc.state == NpcState::Combat);
    let mut shared = BandFight::default();
    let mut is_blocked = false;
    fresh.clear();
    for npc in fighters.clone() {
        let Some(fight) = &npc.fight else { continue };
        let distance_to =
            |source| world.position_of(&population.senses(host), source).map(|at| at.distance(npc.at));
        fresh.extend(fight.table.vouched_for(world.now, distance_to));
        shared.last_damage = shared.last_damage.max(fight.last_damage);
        is_blocked |= fight.reachability.blocked_since.is_some();
    }
    fresh.sort_unstable();
    fresh.dedup();
    shared.has_path = is_blocked && fighters.clone().any(|npc| has_path(population, host, npc));
    let is_fighting = fighters.count() > 0;
    for &member in members {
        let summoner = population
            .npcs
            .living(member)
            .and_then(Npc::fights_for)
            .and_then(|summoner| population.npcs.living(summoner));
        let summoner_fights = summoner.is_some_and(|npc| npc.state == NpcState::Combat);
        if let Some(fight) = population.npcs.living_mut(member).and_then(|npc| npc.fight.as_mut()) {
            let mut kept = std::mem::take(&mut fight.band.kept);
            kept.clear();
            kept.extend_from_slice(fresh);
            fight.band = BandFight { kept, summoner_fights, ..shared };
        }
    }
    is_fighting
}

fn has_path<Id: ActorId>(population: &Population<Id>, host: &AnyHost<Id>, npc: &Npc) -> bool {
    let (Some(fight), Some(target), Some(id)) = (&npc.fight, npc.target, population.id_of(npc.me)) else {
        return false;
    };
    let place = population.world.position_of(&population.senses(host), target);
    !fight.reachability.is_unreachable(target)
        && place.is_some_and(|at| host.can_reach(id, at.into()) != Some(false))
}

/// Whether an NPC has a target that it would keep with no help from its band.
fn has_own_fight<Id: ActorId>(population: &Population<Id>, npc: &Npc) -> bool {
    let world = &population.world;
    let is_present =
        |actor| world.actors.living(actor).is_some_and(|record| record.standing() != Standing::Hidden);
    let Some(table) = npc.table().filter(|_| npc.target.is_some_and(is_present)) else { return false };
    let distance_to = |source| last_seen(population, source).map(|at| at.distance(npc.at));
    world.profiles[npc.profile as usize].chooses_target
        || table.vouched_for(world.now, distance_to).any(is_present)
}

/// Returns whether the NPC was free to come.
fn answer_call<Id: ActorId>(population: &mut Population<Id>, helper: Actor, against: Actor) -> bool {
    if population.npcs.living(helper).is_none_or(|npc| !npc.is_calm()) {
        return false;
    }
    population.edit_npc(helper, |cx| {
        targeting::hear_of(cx, against, true);
        if let Some(fight) = &mut cx.npc.fight {
            fight.answered_call = !fight.table.is_empty();
        }
    });
    true
}

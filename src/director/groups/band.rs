//! Who is in a fight together, what keeps that fight alive, and who goes home when one leashes. Nothing else decides these.
//!
//! A band is a pack, or else one NPC, with all their summons and pets by any chain. The pack's members, or that one NPC,
//! are its heads.

use std::sync::Arc;

use glam::Vec3;

use super::Groups;
use crate::base::{Actor, NpcState, bits};
use crate::director::AnyHost;
use crate::director::population::Population;
use crate::npc::{MAX_BROOD, Npc, reachability, targeting};
use crate::rules::{Attitude, LeashReason, Standing};

/// A call for help that must be seen does not reach this far up or down.
const STOREY_METRES: f32 = 2.5;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Band {
    Pack(Arc<str>),
    Lone(Actor),
}

impl Band {
    fn of(population: &Population, actor: Actor) -> Option<Band> {
        let head = head_of(population, actor)?;
        Some(head.pack().map_or(Band::Lone(head.me), |pack| Band::Pack(pack.clone())))
    }

    /// As [`Band::of`], for one who may have just died.
    pub(super) fn of_anyone(population: &Population, actor: Actor) -> Band {
        let npc = population.npcs.npc(actor);
        let of_master = npc.and_then(Npc::master).and_then(|master| Band::of(population, master));
        of_master.or_else(|| npc?.pack().cloned().map(Band::Pack)).unwrap_or(Band::Lone(actor))
    }

    pub(super) fn list(&self, population: &Population, members: &mut Vec<Actor>) {
        members.clear();
        for &head in self.heads(population) {
            add_with_servants(population, head, members);
        }
    }

    fn heads<'a>(&'a self, population: &'a Population) -> &'a [Actor] {
        match self {
            Band::Pack(pack) => population.world.packs.get(pack).map_or(&[], Vec::as_slice),
            Band::Lone(head) => std::slice::from_ref(head),
        }
    }
}

/// The living NPC at the top of this one's chain of masters.
fn head_of(population: &Population, actor: Actor) -> Option<&Npc> {
    let master = |npc: &&Npc| population.npcs.living(npc.master()?);
    std::iter::successors(population.npcs.living(actor), master).take(MAX_BROOD + 2).last()
}

/// Adds a head and all who fight for it, each after its master.
fn add_with_servants(population: &Population, head: Actor, members: &mut Vec<Actor>) {
    let mut next = members.len();
    members.push(head);
    while let Some(&master) = members.get(next) {
        next += 1;
        let servant = |each: Actor| {
            population.npcs.living(each).filter(|npc| each != head && npc.master() == Some(master))
        };
        let summons = population.npcs.npc(master).map_or(&[][..], Npc::summons);
        members
            .extend(summons.iter().filter(|&&each| servant(each).is_some_and(|npc| npc.owner().is_none())));
        members.extend(population.pets_of(master).iter().filter(|&&each| servant(each).is_some()));
    }
}

/// Where an actor was last seen, for work that has no host to ask.
fn last_seen(population: &Population, actor: Actor) -> Option<Vec3> {
    let record = population.world.actors.living(actor).filter(|record| record.present)?;
    Some(population.npcs.npc(actor).map_or(record.at, |npc| npc.at))
}

/// How far off a source counts as being. Where crowd control has driven the NPC is not held against it.
fn gap_for_memory(npc: &Npc, source: Vec3) -> f32 {
    let start = npc.fight.as_ref().and_then(|fight| fight.controlled_at);
    source.distance(npc.at).min(start.map_or(f32::INFINITY, |start| source.distance(start)))
}

fn is_fighting(npc: &Npc) -> bool {
    npc.has_sources || npc.state == NpcState::Combat
}

/// Whether a place is inside a living NPC's leash.
fn covers(population: &Population, npc: Actor, place: Option<Vec3>) -> bool {
    population
        .npcs
        .living(npc)
        .zip(place)
        .is_some_and(|(npc, at)| npc.overstep(at, &population.world).is_none())
}

impl Groups {
    /// Passes a source on to the NPC's band, if the NPC still has it.
    pub fn share(&mut self, population: &mut Population, actor: Actor, source: Actor, fought: bool) {
        let Some(head) = head_of(population, actor).map(|head| head.me) else { return };
        let Some(npc) = population.npcs.living(actor) else { return };
        let Some(table) = npc.table().filter(|table| table.contains(source)) else { return };
        if self.told.contains(&(head, source, fought)) {
            return;
        }
        let now = population.world.now;
        let foe = npc.foe(now).and_then(|foe| table.entry_of(foe, now));
        let hear = if population.is_friendly(actor, source) {
            targeting::hear_of_friend
        } else {
            targeting::hear_of
        };
        let members = self.call_up(population, actor, source);
        let heads = members
            .iter()
            .filter(|&&member| population.npcs.living(member).is_some_and(|npc| npc.master().is_none()));
        self.told.extend(heads.chain([&head]).map(|&head| (head, source, fought)));
        for &member in members.iter().filter(|&&member| member != actor) {
            population.edit_npc(member, |cx| {
                // Ties go to the older entry, so one who joins now starts on the same target.
                if !cx.npc.has_sources
                    && let Some(foe) = foe
                {
                    targeting::hear_of(cx, foe.source, foe.has_fought);
                }
                hear(cx, source, fought);
            });
        }
        self.members = members;
    }

    /// Call it when anything but threat coming in has happened.
    #[inline]
    pub fn forget_shares(&mut self) {
        if !self.told.is_empty() {
            self.told.clear();
        }
    }

    /// Sends a pack home after one member, but for those whose own fight gives them no such reason.
    pub fn leash_pack(&mut self, population: &mut Population, actor: Actor, reason: LeashReason) {
        let Some(pack) =
            population.npcs.npc(actor).and_then(Npc::pack).filter(|_| reason != LeashReason::Pack)
        else {
            return;
        };
        // Members who leash in one tick for one reason would each find the same.
        if !self.sent_home.insert((pack.clone(), reason as u8)) {
            return;
        }
        for mate in population.world.packs.get(pack).cloned().unwrap_or_default() {
            let Some(npc) = population.npcs.living(mate).filter(|npc| is_fighting(npc)) else { continue };
            let fights_on = match reason {
                _ if population.is_hostile(mate, actor) => true,
                LeashReason::NoTargets => has_own_fight(population, npc),
                LeashReason::Distance | LeashReason::Bounds => covers(
                    population,
                    mate,
                    npc.foe(population.world.now).and_then(|foe| last_seen(population, foe)),
                ),
                _ => false,
            };
            population.edit_npc(mate, |cx| {
                if fights_on {
                    cx.notice(Some(actor), "fought on when {} went home, as its own fight was not over");
                } else if !(cx.is_controlled(None) || (reason == LeashReason::NoTargets && cx.resumes())) {
                    if reason == LeashReason::Unreachable {
                        reachability::learn_from_pack(cx);
                    }
                    cx.begin_leash(LeashReason::Pack);
                }
            });
        }
    }

    pub fn call_for_help(
        &mut self,
        population: &mut Population,
        host: &AnyHost,
        caller: Actor,
        against: Actor,
        radius: f32,
        in_sight: bool,
    ) {
        let Some(at) = population.npcs.npc(caller).map(|npc| npc.at).filter(|_| radius >= 0.0) else {
            return;
        };
        population.with_list(|population, slots| {
            population.find_npcs(host, at, radius, slots);
            for &slot in slots.iter() {
                let world = &population.world;
                let helper = world.actors.actor(slot);
                if world.attitude(host, helper, caller) != Some(Attitude::Friendly) {
                    continue;
                }
                let rise =
                    world.position_of(host, helper).map_or(0.0, |place| world.up.height(place - at).abs());
                let sees = || host.has_line_of_sight(helper, caller);
                if in_sight && !(rise < STOREY_METRES * world.units_per_metre && sees()) {
                    population.history.notice(
                        helper,
                        Some(caller),
                        "did not answer {}, who is out of sight or on another storey",
                        &population.world,
                    );
                } else if answer_call(population, helper, against) {
                    let members = self.call_up(population, helper, against);
                    for &member in &members {
                        answer_call(population, member, against);
                    }
                    self.members = members;
                }
            }
        });
    }

    /// Tells each fighter that is about to think how its band's fight stands, since a think cannot read another NPC.
    pub fn pool_memory(&mut self, population: &mut Population, host: &AnyHost) {
        let Groups { pooled, members, fresh, .. } = self;
        pooled.clear();
        for word in 0..population.world.banded.len() {
            for bit in bits(population.world.banded[word] & population.npcs.thinks.marked_among(word)) {
                let actor = population.world.actors.actor(word as u32 * 64 + bit);
                let band = population
                    .npcs
                    .living(actor)
                    .filter(|npc| is_fighting(npc))
                    .and_then(|_| Band::of(population, actor));
                let Some(band) = band.filter(|band| pooled.insert(band.clone())) else { continue };
                members.clear();
                for &head in band.heads(population) {
                    add_with_servants(population, head, members);
                }
                members.retain(|&member| population.npcs.living(member).is_some_and(is_fighting));
                if members.len() > 1 {
                    pool_fight(population, host, members, fresh);
                }
            }
        }
    }

    /// The members who come to an NPC's fight with a source. A head whose leash does not cover the source stays out, if
    /// another's does. The list is `self.members`, to be put back.
    fn call_up(&mut self, population: &Population, actor: Actor, source: Actor) -> Vec<Actor> {
        let mut members = std::mem::take(&mut self.members);
        members.clear();
        let Some(band) = Band::of(population, actor) else { return members };
        let own_head = head_of(population, actor).map(|head| head.me);
        // One who was added on this tick has no place yet.
        let place = last_seen(population, source).or_else(|| last_seen(population, actor));
        let is_covered = band.heads(population).iter().any(|&head| covers(population, head, place));
        for &head in band.heads(population) {
            let comes =
                (!is_covered || covers(population, head, place)) && !population.is_hostile(head, actor);
            if Some(head) == own_head || comes {
                add_with_servants(population, head, &mut members);
            }
        }
        members
    }
}

/// Gives each of a band's fighters that is about to think what all of them know.
fn pool_fight(population: &mut Population, host: &AnyHost, members: &[Actor], fresh: &mut Vec<Actor>) {
    let mut last_damage = None;
    let mut is_blocked = false;
    fresh.clear();
    for npc in members.iter().filter_map(|&member| population.npcs.npc(member)) {
        let Some(fight) = &npc.fight else { continue };
        let known = fresh.len();
        // One voucher for a source is enough, so only the first few members cost much.
        for source in fight.table.sources() {
            let distance = || population.world.position_of(host, source).map(|at| gap_for_memory(npc, at));
            if fresh[..known].binary_search(&source).is_err()
                && fight.table.vouches_for(source, population.world.now, distance)
            {
                fresh.push(source);
            }
        }
        if fresh.len() > known {
            fresh.sort_unstable();
        }
        last_damage = last_damage.max(fight.last_damage);
        is_blocked |= fight.reachability.blocked_since.is_some() || fight.reachability.thwarted.is_some();
    }
    let fighters = || members.iter().filter_map(|&member| population.npcs.npc(member));
    let has_path = is_blocked && fighters().any(|npc| has_path(population, host, npc));
    let mut last_answer = None;
    for &member in members {
        let thinks =
            |npc: &&Npc| population.npcs.thinks.is_marked(npc.me.0) && host.position(npc.me.0).is_some();
        let Some(npc) = population.npcs.living(member).filter(thinks) else { continue };
        let foe = npc.foe(population.world.now).filter(|_| npc.pack().is_some());
        let covers_target = foe.is_some_and(|foe| {
            let is_covered = last_answer
                .filter(|&(asked, _)| asked == foe)
                .map_or_else(|| is_within_pack_leash(population, host, members, foe), |(_, answer)| answer);
            last_answer = Some((foe, is_covered));
            is_covered
        });
        if let Some(fight) = population.npcs.living_mut(member).and_then(|npc| npc.fight.as_mut()) {
            fight.band.clear();
            fight.band.kept.extend_from_slice(fresh);
            (fight.band.last_damage, fight.band.has_path, fight.band.covers_target) =
                (last_damage, has_path, covers_target);
        }
    }
}

fn is_within_pack_leash(population: &Population, host: &AnyHost, members: &[Actor], foe: Actor) -> bool {
    let place = population.world.position_of(host, foe);
    let has_leash = |npc: &Npc| {
        npc.pack().is_some()
            && npc.route().is_none()
            && population.world.profiles[npc.profile as usize].leash.can_leash
    };
    members.iter().any(|&member| {
        population.npcs.npc(member).is_some_and(has_leash) && covers(population, member, place)
    })
}

fn has_path(population: &Population, host: &AnyHost, npc: &Npc) -> bool {
    let (Some(fight), Some(target)) = (&npc.fight, npc.target) else {
        return false;
    };
    let place = population.world.position_of(host, target);
    let is_in_reach =
        |at: Vec3| fight.reachability.move_radius.is_some_and(|radius| at.distance(npc.at) <= radius);
    !fight.reachability.is_unreachable(target)
        && fight.reachability.thwarted.is_none()
        && place.is_some_and(|at| is_in_reach(at) || host.can_reach(npc.me, at.into()) != Some(false))
}

/// Whether an NPC has a target that it would keep with no help from its band.
fn has_own_fight(population: &Population, npc: &Npc) -> bool {
    let world = &population.world;
    let is_present =
        |actor| world.actors.living(actor).is_some_and(|record| record.standing() != Standing::Hidden);
    let Some(table) = npc.table().filter(|_| npc.target.is_some_and(is_present)) else { return false };
    let is_own = |source| {
        table.vouches_for(source, world.now, || {
            last_seen(population, source).map(|at| gap_for_memory(npc, at))
        })
    };
    world.profiles[npc.profile as usize].chooses_target
        || table.sources().any(|source| is_present(source) && is_own(source))
}

/// Returns whether the NPC was free to come.
fn answer_call(population: &mut Population, helper: Actor, against: Actor) -> bool {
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

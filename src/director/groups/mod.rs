//! NPCs that fight together: packs, and summoners with their summons.

mod absent;
mod summons;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

pub(super) use absent::{AbsentLink, Relation};

use super::AnyHost;
use super::population::Population;
use crate::base::actor::{Actor, ActorId};
use crate::base::signal::Signal;
use crate::base::state::NpcState;
use crate::npc::targeting;
use crate::rules::faction::Attitude;
use crate::rules::leash::LeashReason;

pub(super) struct Groups<Id> {
    /// The packs that may be fighting, so that a tick need not look at the rest.
    engaged: BTreeSet<Arc<str>>,
    /// Links to actors that are in another director, or on their way.
    pub absent: Vec<AbsentLink<Id>>,
    /// Room for the sources that one pack is fighting.
    fresh: Vec<Actor>,
}

impl<Id> Default for Groups<Id> {
    fn default() -> Self {
        Groups { engaged: BTreeSet::new(), absent: Vec::new(), fresh: Vec::new() }
    }
}

impl<Id: ActorId> Groups<Id> {
    pub fn join(&mut self, population: &mut Population<Id>, actor: Actor) {
        let Some(pack) = population.npcs.living(actor).and_then(|npc| npc.pack()) else { return };
        let members = population.world.packs.entry(pack.clone()).or_default();
        members.insert(members.partition_point(|&other| other < actor), actor);
        self.engaged.insert(pack.clone());
    }

    /// After a death or a removal.
    pub fn leave(&mut self, population: &mut Population<Id>, actor: Actor) {
        if let Some(pack) = population.npcs.npc(actor).and_then(|npc| npc.pack())
            && let Some(members) = population.world.packs.get_mut(pack)
        {
            members.retain(|&other| other != actor);
            if members.is_empty() {
                population.world.packs.remove(pack);
            }
        }
        self.part_with_summons(population, actor);
        self.absent.retain(|link| link.npc != actor);
    }

    /// Signals a death to the NPC's summoner and its packmates.
    pub fn tell_of_death(&mut self, population: &mut Population<Id>, actor: Actor) {
        let Some(npc) = population.npcs.npc(actor) else { return };
        let mates = npc.pack().and_then(|pack| population.world.packs.get(pack)).cloned().unwrap_or_default();
        if let Some(summoner) = npc.summoner() {
            population.signal(summoner, Signal::SummonDied, Some(actor), None);
        }
        for mate in mates {
            population.signal(mate, Signal::PackmateDied, Some(actor), None);
        }
    }

    /// Passes a source on to the NPC's packmates and summons, if the NPC still has it.
    pub fn share(&mut self, population: &mut Population<Id>, actor: Actor, source: Actor, fought: bool) {
        let mut friends = self.engage_pack(population, actor);
        let Some(npc) = population.npcs.living(actor) else { return };
        if npc.table().is_none_or(|table| !table.contains(source)) {
            return;
        }
        friends.extend_from_slice(npc.summons());
        for friend in friends {
            population.edit_npc(friend, |cx| targeting::hear_of(cx, source, fought));
        }
    }

    pub fn leash_pack(&mut self, population: &mut Population<Id>, actor: Actor) {
        for mate in self.engage_pack(population, actor) {
            population.edit_npc(mate, |cx| {
                if cx.npc.has_sources || cx.state() == NpcState::Combat {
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
    ) {
        let Some(at): Option<Vec3> = population.npcs.npc(caller).map(|npc| npc.at) else { return };
        if radius.is_nan() || radius < 0.0 {
            return;
        }
        population.with_list(|population, slots| {
            population.find_npcs(host, at, radius, slots);
            for &slot in slots.iter() {
                let helper = population.world.actors.actor(slot);
                let attitude = population.world.attitude(&population.senses(host), helper, caller);
                if attitude == Some(Attitude::Friendly) && answer_call(population, helper, against) {
                    for mate in self.engage_pack(population, helper) {
                        answer_call(population, mate, against);
                    }
                }
            }
        });
    }

    /// Tells each member that is about to think which sources its pack still has fresh threat from,
    /// since a think cannot read another NPC's table.
    pub fn pool_memory(&mut self, population: &mut Population<Id>, host: &AnyHost<Id>) {
        self.engaged.retain(|pack| {
            let Some(members) = population.world.packs.get(pack) else { return false };
            if members.iter().all(|member| !population.npcs.thinks.is_marked(member.0)) {
                return true;
            }
            self.fresh.clear();
            let mut is_fighting = false;
            for npc in members.iter().filter_map(|&member| population.npcs.npc(member)) {
                let Some(table) = npc.table().filter(|_| npc.has_sources) else { continue };
                is_fighting = true;
                for source in table.sources() {
                    if !self.fresh.contains(&source)
                        && let Some(at) = population.world.position_of(&population.senses(host), source)
                        && table.vouches_for(source, at.distance(npc.at), population.world.now)
                    {
                        self.fresh.push(source);
                    }
                }
            }
            for &member in members {
                if let Some(fight) = population.npcs.living_mut(member).and_then(|npc| npc.fight.as_mut()) {
                    fight.kept.clear();
                    fight.kept.extend_from_slice(&self.fresh);
                }
            }
            is_fighting
        });
    }

    /// Marks the NPC's pack as engaged, and returns its other members.
    fn engage_pack(&mut self, population: &Population<Id>, actor: Actor) -> SmallVec<[Actor; 32]> {
        let Some(pack) = population.npcs.living(actor).and_then(|npc| npc.pack()) else {
            return SmallVec::new();
        };
        self.engaged.insert(pack.clone());
        population
            .world
            .packs
            .get(pack)
            .into_iter()
            .flatten()
            .copied()
            .filter(|&mate| mate != actor)
            .collect()
    }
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

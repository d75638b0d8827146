//! Links that outlast a transfer. NPCs cross between directors one at a time and in any order, so each end
//! of a link remembers the other by the host's id until both are in one director again.

use super::Groups;
use crate::base::{Actor, Time};
use crate::director::population::Population;
use crate::director::{AnyId, AnyIds};
use crate::npc::Effect;

/// How long a summons waits for its summoner, before it behaves as if that had been removed.
const WAIT_SECONDS: f64 = 10.0;

/// What the other end of a link is to the NPC.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(in crate::director) enum Relation {
    Summoner,
    Summons,
    Owner,
}

pub(in crate::director) struct AbsentLink {
    pub npc: Actor,
    pub relation: Relation,
    pub other: AnyId,
    /// When the NPC stops waiting, unless it has already.
    pub waits_until: Option<Time>,
}

impl Groups {
    /// All the links of an NPC that is about to be handed over.
    pub fn links_of(
        &self,
        population: &Population,
        ids: &dyn AnyIds,
        actor: Actor,
    ) -> Vec<(Relation, AnyId)> {
        let absent = self.absent.iter().filter(|link| link.npc == actor);
        let mut links: Vec<_> = absent.map(|link| (link.relation, link.other.clone())).collect();
        for (relation, other) in present_links(population, actor) {
            links
                .extend(ids.any_id_of(other).filter(|_| population.is_alive(other)).map(|id| (relation, id)));
        }
        let owner = population.npcs.npc(actor).and_then(|npc| ids.any_id_of(npc.owner()?));
        if links.iter().all(|&(relation, _)| relation != Relation::Owner) {
            links.extend(owner.map(|id| (Relation::Owner, id)));
        }
        links
    }

    /// Has the pets of an actor that is leaving wait for its id to come back.
    pub fn leave_pets(&mut self, population: &Population, ids: &dyn AnyIds, owner: Actor) {
        for &npc in population.pets_of(owner).iter().filter(|&&pet| population.is_alive(pet)) {
            let link = |other| AbsentLink { npc, relation: Relation::Owner, other, waits_until: None };
            self.absent.extend(ids.any_id_of(owner).map(link));
        }
    }

    /// Has those who stay behind remember an NPC that is being handed over.
    pub fn depart(&mut self, population: &mut Population, actor: Actor, id: &AnyId) {
        for (relation, other) in present_links(population, actor) {
            if population.is_alive(other) {
                let opposite =
                    if relation == Relation::Summons { Relation::Summoner } else { Relation::Summons };
                self.await_other(other, opposite, id, population.world.now);
            }
        }
        // They wait for it now, and are not sent away as for a removal.
        if let Some(fight) = population.npcs.living_mut(actor).and_then(|npc| npc.fight.as_mut()) {
            fight.summons.clear();
        }
    }

    /// Links an NPC that has been taken over with those who are here, and has it wait for the rest.
    pub fn arrive(
        &mut self,
        population: &mut Population,
        ids: &dyn AnyIds,
        actor: Actor,
        links: &[(Relation, AnyId)],
    ) {
        for &(relation, ref other) in links {
            match ids.find(other) {
                Some(other) => self.connect(population, actor, relation, other),
                None => self.await_other(actor, relation, other, population.world.now),
            }
        }
        for link in Vec::from_iter(self.absent.extract_if(.., |link| ids.find(&link.other) == Some(actor))) {
            self.connect(population, link.npc, link.relation, actor);
        }
    }

    /// Sends away each idle summons that has waited too long for its summoner.
    pub fn expire_waits(&mut self, population: &mut Population) {
        for link in &mut self.absent {
            if link.waits_until.is_none_or(|until| until > population.world.now) {
                continue;
            }
            link.waits_until = None;
            let Some(npc) = population.npcs.living(link.npc) else { continue };
            let is_orphan = npc.summoner().is_some_and(|summoner| !population.is_alive(summoner));
            if link.relation == Relation::Summoner && is_orphan && npc.state.is_peaceful() {
                population.effects.push_back((link.npc, Effect::Despawn));
            }
        }
    }

    fn connect(&mut self, population: &mut Population, npc: Actor, relation: Relation, other: Actor) {
        match relation {
            Relation::Summoner => self.link(population, other, npc),
            Relation::Summons => self.link(population, npc, other),
            Relation::Owner => _ = super::set_owner(population, npc, Some(other)),
        }
    }

    /// Stops a pet waiting for an owner that has left.
    pub fn forget_owner(&mut self, pet: Actor) {
        self.absent.retain(|link| !(link.npc == pet && link.relation == Relation::Owner));
    }

    /// Links a new actor with the pets that wait for its id.
    pub fn reunite_pets(&mut self, population: &mut Population, ids: &dyn AnyIds, actor: Actor) {
        let waits =
            |link: &mut AbsentLink| link.relation == Relation::Owner && ids.find(&link.other) == Some(actor);
        for link in self.absent.extract_if(.., waits) {
            super::set_owner(population, link.npc, Some(actor));
        }
    }

    fn await_other(&mut self, npc: Actor, relation: Relation, other: &AnyId, now: Time) {
        self.absent.push(AbsentLink {
            npc,
            relation,
            other: other.clone(),
            waits_until: Some(now.after(WAIT_SECONDS)),
        });
    }
}

fn present_links(population: &Population, actor: Actor) -> Vec<(Relation, Actor)> {
    let Some(npc) = population.npcs.npc(actor) else { return Vec::new() };
    let mut links: Vec<_> = npc.summons().iter().map(|&summons| (Relation::Summons, summons)).collect();
    links.extend(npc.summoner().map(|summoner| (Relation::Summoner, summoner)));
    links
}

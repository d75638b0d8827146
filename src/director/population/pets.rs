//! Pets and their owners, and changes of side.

use super::Population;
use crate::base::actor::{Actor, ActorId};
use crate::npc::targeting;
use crate::rules::faction::Attitude;

impl<Id: ActorId> Population<Id> {
    /// Makes a living NPC a pet, or with `None` no longer one. Returns false, having done nothing, if that would make a ring.
    pub fn set_owner(&mut self, pet: Actor, owner: Option<Actor>) -> bool {
        if owner.is_some_and(|owner| self.owners_from(owner).any(|each| each == pet)) {
            return false;
        }
        self.discharge_pet(pet);
        let Some(npc) = self.npcs.living_mut(pet) else { return true };
        if npc.owner().is_some() && owner.is_none() {
            npc.anchor = npc.at;
            npc.home = npc.at;
        }
        npc.assignment_mut().owner = owner;
        self.enlist_pet(pet);
        if let Some(record) = owner.and_then(|owner| self.world.actors.get(owner)) {
            let faction = self.world.factions.name(record.faction).cloned();
            self.change_faction(pet, faction.as_deref());
        }
        self.npcs.schedule_think(pet);
        true
    }

    pub fn pets_of(&self, owner: Actor) -> &[Actor] {
        self.pets.get(&owner).map_or(&[], Vec::as_slice)
    }

    /// The actor, its owner, that one's owner, and so on. The bound is for a ring in a corrupt save.
    pub fn owners_from(&self, actor: Actor) -> impl Iterator<Item = Actor> {
        std::iter::successors(Some(actor), |&pet| self.world.actors.owner_of(pet))
            .take(self.world.actors.records.len())
    }

    /// Enters an NPC's owner, if it has one, in the indices.
    pub(super) fn enlist_pet(&mut self, pet: Actor) {
        let Some(owner) = self.npcs.npc(pet).and_then(|npc| npc.owner()) else { return };
        self.world.actors.records[pet.slot()].modifiers.get_or_insert_default().owner = Some(owner);
        let pets = self.pets.entry(owner).or_default();
        pets.insert(pets.partition_point(|&other| other < pet), pet);
    }

    /// Takes a pet out of the indices.
    pub fn discharge_pet(&mut self, pet: Actor) {
        let Some(owner) =
            self.world.actors.records[pet.slot()].modifiers.as_mut().and_then(|each| each.owner.take())
        else {
            return;
        };
        if let Some(pets) = self.pets.get_mut(&owner) {
            pets.retain(|&other| other != pet);
            if pets.is_empty() {
                self.pets.remove(&owner);
            }
        }
    }

    /// Brings an owner's pets into a fight with someone that it has hurt, or been hurt by.
    #[inline]
    pub(super) fn set_pets_on(&mut self, owner: Actor, foe: Actor) {
        for index in 0..self.pets_of(owner).len() {
            let pet = self.pets_of(owner)[index];
            if foe != owner && !self.is_friendly(pet, foe) {
                self.edit_npc(pet, |cx| targeting::hear_of(cx, foe, true));
            }
        }
    }

    /// Moves an actor and its pets to a faction that no longer follows their definitions'. Those whom
    /// that makes friends leave each other's tables.
    pub fn change_faction(&mut self, actor: Actor, faction: Option<&str>) {
        let mut movers = vec![actor];
        while let Some(mover) = movers.pop() {
            let holders =
                self.world.actors.holders(mover).iter().map(|&slot| (self.world.actors.actor(slot), mover));
            let sources = self
                .npcs
                .living(mover)
                .and_then(|npc| npc.table())
                .into_iter()
                .flat_map(|table| table.sources());
            let mut feuds: Vec<_> = holders.chain(sources.map(|source| (mover, source))).collect();
            feuds.retain(|&(npc, source)| !self.is_friendly(npc, source));
            self.set_faction(mover, faction);
            if let Some(npc) = self.npcs.living_mut(mover) {
                npc.assignment_mut().own_faction = true;
            }
            for (npc, source) in feuds {
                if self.is_friendly(npc, source) {
                    self.edit_npc(npc, |cx| targeting::edit_threat(cx, |table, _| table.remove(source)));
                }
            }
            movers.extend(self.pets_of(mover).iter().filter(|&&pet| pet != actor));
        }
    }

    /// By faction alone, for work that has no host to ask.
    pub fn is_friendly(&self, of: Actor, toward: Actor) -> bool {
        let pair = self.world.actors.get(of).zip(self.world.actors.get(toward));
        pair.is_some_and(|(of, toward)| {
            self.world.factions.attitude(of.faction, toward.faction) == Attitude::Friendly
        })
    }
}

//! The indices of who belongs with whom, and changes of faction.

use super::Population;
use crate::base::Actor;
use crate::npc::{LastKnown, Ties, targeting};
use crate::rules::Attitude;

impl Population {
    /// Copies whom an NPC belongs with to where others can read it.
    pub fn publish_ties(&mut self, actor: Actor) {
        let Some(npc) = self.npcs.npc(actor) else { return };
        let is_served = !npc.summons().is_empty() || !self.pets_of(actor).is_empty();
        let mut ties = Ties { owner: npc.owner(), pack: npc.pack().cloned(), ..Ties::default() };
        ties.summoner = npc.master().filter(|_| ties.owner.is_none());
        if let Some(own) = npc.assignment.as_ref().filter(|own| own.pack.is_some()) {
            ties.placed = (own.placed_at.unwrap_or(npc.anchor), npc.facing);
        }
        let has_ties = ties != Ties::default();
        for member in
            [actor].into_iter().filter(|_| has_ties || is_served).chain(ties.owner.or(ties.summoner))
        {
            if self.world.actors.get(member).is_some() {
                self.world.set_in_band(member.0, true);
            }
        }
        let modifiers = &mut self.world.actors.records[actor.slot()].modifiers;
        if has_ties || modifiers.is_some() {
            modifiers.get_or_insert_default().ties = ties;
        }
    }

    pub fn pets_of(&self, owner: Actor) -> &[Actor] {
        self.pets.get(&owner).map_or(&[], Vec::as_slice)
    }

    /// Enters an NPC's owner, if it has one, in the indices.
    pub fn enlist_pet(&mut self, pet: Actor) {
        self.publish_ties(pet);
        let Some(owner) = self.npcs.npc(pet).and_then(|npc| npc.owner()) else { return };
        let pets = self.pets.entry(owner).or_default();
        pets.insert(pets.partition_point(|&other| other < pet), pet);
    }

    /// Takes a pet out of the indices.
    pub fn discharge_pet(&mut self, pet: Actor) {
        let Some(owner) =
            self.world.actors.records[pet.slot()].modifiers.as_mut().and_then(|each| each.ties.owner.take())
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
    pub fn set_pets_on(&mut self, owner: Actor, foe: Actor) {
        for index in 0..self.pets_of(owner).len() {
            let pet = self.pets_of(owner)[index];
            self.edit_npc(pet, |cx| targeting::hear_of(cx, foe, true));
        }
    }

    /// Moves an actor and its pets to a faction that no longer follows their definitions'. Those whom
    /// that makes friends leave each other's tables.
    pub fn change_faction(&mut self, actor: Actor, faction: Option<&str>) {
        let mut movers = vec![actor];
        while let Some(mover) = movers.pop() {
            let mut feuds = self.feuds_of(mover);
            feuds.retain(|&(npc, source)| {
                !self.is_friendly(npc, source) || self.world.actors.ties(mover).is_some()
            });
            self.set_faction(mover, faction);
            if let Some(npc) = self.npcs.living_mut(mover) {
                npc.assignment_mut().own_faction = true;
            }
            self.make_peace(feuds);
            movers.extend(self.pets_of(mover).iter().filter(|&&pet| pet != actor));
        }
    }

    /// Gives an NPC's faction to its summons, and theirs, but for those that have never been on its side or are charmed.
    pub fn bring_summons_along(&mut self, summoner: Actor) {
        let faction = self.world.factions.name(self.world.actors.faction_of(summoner)).cloned();
        let mut heads = vec![summoner];
        let mut seen = std::collections::BTreeSet::from([summoner]);
        while let Some(head) = heads.pop() {
            let summons = self.npcs.living(head).map_or(Vec::new(), |npc| npc.summons().to_vec());
            for each in summons {
                if self.npcs.living(each).is_some_and(|npc| npc.master() == Some(head)) && seen.insert(each) {
                    self.change_faction(each, faction.as_deref());
                    heads.push(each);
                }
            }
        }
    }
    /// Each NPC and source on its table, where this actor is one of the two.
    pub fn feuds_of(&self, actor: Actor) -> Vec<(Actor, Actor)> {
        let holders =
            self.world.actors.holders(actor).iter().map(|&slot| (self.world.actors.actor(slot), actor));
        let table = self.npcs.living(actor).and_then(|npc| npc.table());
        let sources = table.into_iter().flat_map(|table| table.sources());
        holders.chain(sources.map(|source| (actor, source))).collect()
    }

    /// Ends those that are now between friends.
    pub fn make_peace(&mut self, feuds: Vec<(Actor, Actor)>) {
        for (npc, source) in feuds {
            if self.is_friendly(npc, source) {
                self.edit_npc(npc, |cx| targeting::edit_threat(cx, |table, _| table.remove(source)));
            }
        }
    }

    pub fn is_friendly(&self, of: Actor, toward: Actor) -> bool {
        self.world.attitude(&LastKnown(&self.world.actors), of, toward) == Some(Attitude::Friendly)
    }

    pub fn is_hostile(&self, of: Actor, toward: Actor) -> bool {
        self.world.attitude(&LastKnown(&self.world.actors), of, toward) == Some(Attitude::Hostile)
    }
}

//! Who is on whose side. Nothing else decides that.

use super::{ActorRecord, Senses, World};
use crate::base::Actor;
use crate::rules::Attitude;

impl World {
    /// An owner and her pets are friends whatever else is said. Then the host has its say, and then the factions. Those
    /// who belong together are friends unless their factions are hostile.
    pub fn attitude(&self, senses: &dyn Senses, of: Actor, toward: Actor) -> Option<Attitude> {
        Some(self.attitude_between(senses, (of, self.actors.get(of)?), (toward, self.actors.get(toward)?)))
    }

    /// As [`World::attitude`], for a caller who has the records.
    #[inline(always)]
    pub fn attitude_between(
        &self,
        senses: &dyn Senses,
        of: (Actor, &ActorRecord),
        toward: (Actor, &ActorRecord),
    ) -> Attitude {
        let has_ties = of.1.modifiers.is_some() || toward.1.modifiers.is_some();
        if has_ties && self.share_an_owner(of.0, toward.0) {
            return Attitude::Friendly;
        }
        if self.host_has_attitudes
            && let Some(attitude) = senses.attitude(of.0, toward.0)
        {
            return attitude;
        }
        match self.factions.attitude(of.1.faction, toward.1.faction) {
            Attitude::Neutral if has_ties && self.belong_together(of.0, toward.0) => Attitude::Friendly,
            attitude => attitude,
        }
    }

    /// Whether an NPC has or has had a pack, a master, pets or summons. It only saves work: a save does not keep it.
    #[inline]
    pub fn is_in_band(&self, npc: Actor) -> bool {
        self.banded.get(npc.slot() / 64).is_some_and(|word| word & 1 << (npc.0 % 64) != 0)
    }

    pub fn set_in_band(&mut self, slot: u32, is_in: bool) {
        let (word, bit) = (slot as usize / 64, 1 << (slot % 64));
        self.banded.resize(self.banded.len().max(word + 1), 0);
        self.banded[word] = if is_in { self.banded[word] | bit } else { self.banded[word] & !bit };
    }

    /// Whether one owns the other, or a third owns both, by any chain.
    pub fn share_an_owner(&self, a: Actor, b: Actor) -> bool {
        self.actors.owners_from(a).last() == self.actors.owners_from(b).last()
    }

    fn belong_together(&self, a: Actor, b: Actor) -> bool {
        let [a, b] = [a, b].map(|actor| {
            let summoner = |&actor: &Actor| self.actors.ties(actor)?.summoner;
            let head = std::iter::successors(Some(actor), summoner)
                .take(super::MAX_BROOD + 2)
                .last()
                .unwrap_or(actor);
            (head, self.actors.ties(head).and_then(|ties| ties.pack.as_ref()))
        });
        a.0 == b.0 || (a.1.is_some() && a.1 == b.1)
    }
}

//! Summons join their summoner's fight and go when it resets. If it dies, they finish the fight first.

use super::{Groups, Relation};
use crate::base::actor::{Actor, ActorId};
use crate::base::signal::Signal;
use crate::director::population::Population;
use crate::npc::{Effect, targeting};

impl<Id: ActorId> Groups<Id> {
    /// Links a new summons, and brings it into its summoner's fight.
    pub fn add_summons(&mut self, population: &mut Population<Id>, summoner: Actor, summons: Actor) {
        link(population, summoner, summons);
        population.signal(summoner, Signal::Summoned, Some(summons), None);
        let Some(npc) = population.npcs.living(summoner) else { return };
        // Ties go to the older entry, so the summoner's target comes first.
        let mut enemies = Vec::from_iter(npc.target);
        enemies.extend(
            npc.table()
                .into_iter()
                .flat_map(|table| table.sources())
                .filter(|&each| Some(each) != npc.target),
        );
        population.edit_npc(summons, |cx| {
            for enemy in enemies {
                targeting::hear_of(cx, enemy, true);
            }
        });
    }

    /// Sends the NPC's summons away. Returns whether it must go itself, as a summons with no summoner.
    pub fn after_reset(&mut self, population: &mut Population<Id>, actor: Actor) -> bool {
        self.absent.retain(|link| !(link.npc == actor && link.relation == Relation::Summons));
        let Some(npc) = population.npcs.npc(actor) else { return false };
        population.effects.extend(npc.summons().iter().map(|&summons| (summons, Effect::Despawn)));
        npc.summoner().is_some_and(|summoner| !population.is_alive(summoner))
    }

    /// Takes an NPC that has died or gone off its summoner's list, and sends away its own idle summons.
    pub(super) fn part_with_summons(&mut self, population: &mut Population<Id>, actor: Actor) {
        if let Some(summoner) = population.npcs.npc(actor).and_then(|npc| npc.summoner())
            && let Some(fight) = population.npcs.living_mut(summoner).and_then(|npc| npc.fight.as_mut())
        {
            fight.summons.retain(|&summons| summons != actor);
        }
        let Some(npc) = population.npcs.npc(actor) else { return };
        for &summons in npc.summons() {
            if population.npcs.living(summons).is_some_and(|npc| npc.state.is_peaceful()) {
                population.effects.push_back((summons, Effect::Despawn));
            }
        }
    }
}

pub(super) fn link<Id: ActorId>(population: &mut Population<Id>, summoner: Actor, summons: Actor) {
    let Some(npc) = population.npcs.living_mut(summons) else { return };
    npc.assignment_mut().summoner = Some(summoner);
    population.edit_npc(summoner, |cx| {
        let list = &mut cx.npc.fight(&cx.profile.threat).summons;
        if !list.contains(&summons) {
            list.push(summons);
        }
    });
}

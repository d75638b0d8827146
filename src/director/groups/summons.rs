//! Summons join their summoner's fight and go when it resets. If it dies, they finish the fight first.

use std::collections::BTreeSet;

use super::{Groups, Relation};
use crate::base::actor::Actor;
use crate::base::signal::Signal;
use crate::base::time::Time;
use crate::blackboard::Value;
use crate::director::population::Population;
use crate::npc::{Effect, Npc, SummonTerms, targeting};
use crate::rules::threat::ThreatReason;

/// The NPCs that the dying have summoned in this tick. If one dies in the same tick it summons nothing, or two
/// that kill and summon as they die would never let the tick end.
#[derive(Default)]
pub(in crate::director) struct Newcomers {
    tick: Time,
    actors: BTreeSet<Actor>,
}

impl Newcomers {
    pub fn add(&mut self, actor: Actor, now: Time) {
        if self.tick != now {
            self.tick = now;
            self.actors.clear();
        }
        self.actors.insert(actor);
    }

    pub fn has(&self, actor: Actor, now: Time) -> bool {
        self.tick == now && self.actors.contains(&actor)
    }
}

impl Groups {
    /// Links a new summons, and brings it into its summoner's fight. One that was summoned at a death has no summoner.
    pub fn add_summons(
        &mut self,
        population: &mut Population,
        summoner: Option<Actor>,
        summons: Actor,
        terms: &SummonTerms,
    ) {
        let first_summoner = terms.first_summoner.or(summoner);
        population.edit_npc(summons, |cx| {
            let own = cx.npc.assignment_mut();
            own.first_summoner = first_summoner;
            own.is_ambusher = terms.own_faction;
            if let Some(seconds) = terms.lifetime {
                cx.npc.agenda.get_or_insert_default().expires_at = Some(cx.world.now.after(seconds));
            }
        });
        if let Some(first) = first_summoner.filter(|_| population.npcs.living(summons).is_some()) {
            *population.world.broods.entry(first).or_default() += 1;
        }
        let Some(summoner) = summoner else { return };
        self.link(population, summoner, summons);
        if terms.pet {
            super::set_owner(population, summons, Some(summoner));
        }
        if let Some(key) = &terms.key {
            population.edit_npc(summoner, |cx| {
                if let Some(index) = cx.profile.programs().key_index(key) {
                    cx.npc.set_key(index, Value::Actor(Some(summons)));
                }
            });
        }
        population.signal(summoner, Signal::Summoned, Some(summons), None);
        if !terms.own_faction {
            join_fight(population, summoner, summons, terms.inherit_threat);
        }
    }

    pub fn link(&mut self, population: &mut Population, summoner: Actor, summons: Actor) {
        let Some(npc) = population.npcs.living_mut(summons) else { return };
        npc.assignment_mut().summoner = Some(summoner);
        population.edit_npc(summoner, |cx| {
            let list = &mut cx.npc.fight(&cx.profile.threat).summons;
            if !list.contains(&summons) {
                list.push(summons);
            }
        });
        population.publish_ties(summons);
    }

    /// Sends the NPC's summons away. Returns whether it must go itself, as a summons with no summoner.
    pub fn after_reset(&mut self, population: &mut Population, actor: Actor) -> bool {
        self.absent.retain(|link| !(link.npc == actor && link.relation == Relation::Summons));
        let Some(npc) = population.npcs.npc(actor) else { return false };
        let own = npc
            .summons()
            .iter()
            .filter(|&&summons| population.npcs.npc(summons).is_some_and(|npc| !is_charmed(npc)));
        population.effects.extend(own.map(|&summons| (summons, Effect::Despawn)));
        !is_charmed(npc)
            && npc.summoner().is_some_and(|summoner| population.world.actors.living(summoner).is_none())
    }

    /// Takes an NPC that has died or gone off its summoner's list, and sends away its own idle summons.
    pub(super) fn part_with_summons(&mut self, population: &mut Population, actor: Actor) {
        if let Some(summoner) = population.npcs.npc(actor).and_then(|npc| npc.summoner())
            && let Some(fight) = population.npcs.living_mut(summoner).and_then(|npc| npc.fight.as_mut())
        {
            fight.summons.retain(|&summons| summons != actor);
        }
        let Some(npc) = population.npcs.npc(actor) else { return };
        if let Some(first) = npc.first_summoner()
            && let Some(alive) = population.world.broods.get_mut(&first)
        {
            *alive -= 1;
            if *alive == 0 {
                population.world.broods.remove(&first);
            }
        }
        for summons in npc.summons().to_vec() {
            if population
                .npcs
                .living(summons)
                .is_some_and(|npc| npc.state.is_peaceful() && !npc.has_sources && !is_charmed(npc))
            {
                population.effects.push_back((summons, Effect::Despawn));
            }
        }
    }
}

/// Whether a summons is the pet of someone other than its summoner.
fn is_charmed(npc: &Npc) -> bool {
    npc.owner().is_some() && npc.owner() != npc.summoner()
}

fn join_fight(population: &mut Population, summoner: Actor, summons: Actor, share: f64) {
    let Some(npc) = population.npcs.living(summoner) else { return };
    let now = population.world.now;
    let foe = npc.foe(now);
    let entries: Vec<_> = npc.table().into_iter().flat_map(|table| table.iter(now)).collect();
    population.edit_npc(summons, |cx| {
        // Ties go to the older entry, so the summoner's target comes first.
        for enemy in foe.into_iter().chain(entries.iter().map(|entry| entry.source)) {
            targeting::hear_of(cx, enemy, true);
        }
        if share > 0.0 {
            targeting::choose_target(cx);
            targeting::edit_threat(cx, |table, now| {
                for entry in &entries {
                    if table.contains(entry.source) {
                        table.add(entry.source, entry.value * share, ThreatReason::Script, now);
                    }
                }
            });
        }
    });
}

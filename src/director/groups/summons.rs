//! Summons join their summoner's fight and go when it resets. If it dies, they finish the fight first.

use std::collections::BTreeSet;

use super::{Groups, Relation};
use crate::base::{Actor, Signal, Time};
use crate::blackboard::Value;
use crate::director::population::Population;
use crate::npc::{Effect, Memory, Npc, Respawn, SummonTerms, targeting};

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
            if terms.respawn.is_some() || terms.survives_reset {
                cx.npc.memory_mut().terms = Some(terms.clone());
            }
            if let Some(seconds) = terms.lifetime {
                cx.npc.agenda.get_or_insert_default().expires_at = Some(cx.world.now.after(seconds));
            }
        });
        if let Some(first) = first_summoner.filter(|_| population.npcs.living(summons).is_some()) {
            *population.world.broods.entry(first).or_default() += 1;
        }
        let Some(summoner) = summoner else { return join_fight(population, summons, &terms.foes, terms) };
        self.link(population, summoner, summons);
        if terms.pet {
            super::set_owner(population, summons, Some(summoner));
        }
        if let Some(key) = &terms.key {
            population.edit_npc(summoner, |cx| {
                if let Some(index) = cx.profile.programs().key_index(key) {
                    cx.write(index, Value::Actor(Some(summons)), true);
                }
            });
        }
        population.signal(summoner, Signal::Summoned, Some(summons), None);
        let foes = population.npcs.living(summoner).map(|npc| npc.foes(population.world.now));
        join_fight(population, summons, &foes.unwrap_or_default(), terms);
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
        self.keys.join(population, summons);
    }

    /// Sends the NPC's summons away. Returns whether it must go itself, as a summons with no summoner.
    pub fn after_reset(&mut self, population: &mut Population, actor: Actor) -> bool {
        self.absent.retain(|link| !(link.npc == actor && link.relation == Relation::Summons));
        let Some(npc) = population.npcs.npc(actor) else { return false };
        let own = npc.summons().iter().filter(|&&summons| {
            population.npcs.npc(summons).is_some_and(|npc| !is_charmed(npc) && !npc.survives_reset())
        });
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

/// Has a summoner bring back a summons that has died, if that was summoned with `respawn`.
pub(super) fn plan_return(population: &mut Population, summoner: Actor, dead: Actor) {
    let Some(npc) = population.npcs.npc(dead) else { return };
    let Some(Memory { terms: Some(terms), first_form, .. }) = npc.memory().cloned() else { return };
    let Some(respawn) = terms.respawn else { return };
    let definition = first_form
        .unwrap_or_else(|| population.world.profiles[npc.profile as usize].definition.name().into());
    population.edit_npc(summoner, |cx| {
        let due = cx.now().after(respawn.seconds.roll(&mut cx.npc.random));
        cx.npc.memory_mut().respawns.push(Respawn { due, definition, terms, replaces: Some(dead) });
    });
}

/// Whether a summons is the pet of someone other than its summoner.
fn is_charmed(npc: &Npc) -> bool {
    npc.owner().is_some() && npc.owner() != npc.summoner()
}

fn join_fight(population: &mut Population, summons: Actor, foes: &[(Actor, f64)], terms: &SummonTerms) {
    if !terms.own_faction {
        population.edit_npc(summons, |cx| {
            targeting::hear_of_all(cx, foes);
            targeting::inherit(cx, foes, terms.inherit_threat);
        });
    }
}

//! Who is paid for a death.

use super::Core;
use crate::base::{Actor, finite};
use crate::director::AnyHost;
use crate::host::EventKind;
use crate::rules::{Attitude, Killer};

impl Core {
    pub fn pay_rewards(&mut self, host: &AnyHost, victim: Actor, by: Option<Actor>) {
        let population = &self.population;
        let world = &population.world;
        let Some(npc) = population.npcs.npc(victim) else { return };
        let definition = &world.profiles[npc.profile as usize].definition;
        let Some(rules) = definition.0.rewards else { return };
        let is_ally = |hero| world.attitude(host, victim, hero) == Some(Attitude::Friendly);
        let killer = match by.filter(|&by| world.actors.is_player(by)) {
            Some(hero) if is_ally(hero) => Killer::AlliedHero(hero),
            Some(hero) => Killer::EnemyHero(hero),
            None => Killer::Other,
        };
        let is_near = |hero| {
            let at = world.actors.living(hero).and_then(|_| host.position(hero.0)).and_then(finite);
            at.is_some_and(|at| world.up.ground_distance(at, npc.at) <= rules.radius(world.units_per_metre))
        };
        let others = world.actors.non_npcs.iter().map(|&slot| world.actors.actor(slot));
        let in_range: Vec<Actor> =
            others.filter(|&hero| world.actors.is_player(hero) && is_near(hero) && !is_ally(hero)).collect();
        for paid in rules.pay(definition.scaling(npc.scaled_at()).xp, killer, &in_range) {
            self.population
                .emit(paid.hero, EventKind::Reward { money: paid.money, xp: paid.xp, denies: paid.denies });
        }
    }
}

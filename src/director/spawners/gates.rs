//! Spawners that run only while their `when` holds.

use glam::Vec3;

use super::{Running, Spawners, Wait};
use crate::base::Actor;
use crate::blackboard::Value;
use crate::content::Content;
use crate::director::population::Population;
use crate::expr::{Facts, Function};
use crate::rules::Spawner;

struct WorldFacts<'a>(&'a [Value], &'a Population);

impl Facts for WorldFacts<'_> {
    fn key(&self, index: u32) -> Value {
        self.0[index as usize].clone()
    }

    fn is_alive(&self, actor: Actor) -> bool {
        self.1.is_alive(actor)
    }

    fn place(&self, _: Actor) -> Option<Vec3> {
        None
    }

    fn number(&self, function: Function, _: Actor, _: &str) -> Option<f64> {
        let world = &self.1.world;
        Some(if function == Function::Time { world.now.as_secs() } else { world.difficulty.players.into() })
    }
}

impl Spawners {
    /// Opens and shuts each that has a `when`. Returns the members of the shut ones who are at peace, and so must go.
    pub fn check_gates(&mut self, content: &Content, keys: &[Value], population: &Population) -> Vec<Actor> {
        if self.gates.is_none() {
            let gated = self.iter().filter(|(_, running)| running.spec.when().is_some() || running.is_shut);
            let compile = |running: &Running| content.0.world.condition(running.spec.when()?).ok();
            self.gates = Some(gated.map(|(number, running)| (number, compile(running))).collect());
        }
        let gates = self.gates.take().unwrap_or_default();
        let mut leavers = Vec::new();
        for (number, condition) in &gates {
            let is_open = condition
                .as_ref()
                .is_none_or(|when| when.holds(&WorldFacts(keys, population)).unwrap_or(false));
            if self.running.get(number).is_some_and(|running| running.is_shut == is_open) {
                self.edit(*number, |running| running.set_shut(!is_open, population.world.now));
                if let Some(&pool) = self.name_of(*number).and_then(|name| self.pool_of.get(name)) {
                    self.balance_pool(pool, population.world.now);
                }
            }
            let Some(running) = self.running.get(number).filter(|_| !is_open) else { continue };
            let points = self
                .pool(*number)
                .into_iter()
                .flat_map(|pool| &pool.points)
                .filter_map(|point| self.get(point));
            let members = points.chain([running]).flat_map(|each| &each.members);
            // Someone's pet is no longer the spawner's to send away.
            let may_go = |&&member: &&Actor| {
                population.npcs.living(member).is_none_or(|npc| npc.is_calm() && npc.owner().is_none())
            };
            leavers.extend(members.filter(may_go));
        }
        self.gates = Some(gates);
        leavers
    }

    /// Follows the removal of a member that was sent away. It has not died, so its slot fills as soon as it may.
    pub fn forgive(&mut self, member: Actor, spawner: u64, now: crate::Time) {
        let waiter =
            self.name_of(spawner).and_then(|name| self.pool_of.get(name)).copied().unwrap_or(spawner);
        self.edit(waiter, |running| {
            let count = running.timers.len();
            running.timers.retain(|timer| timer.replaces != Some((member, spawner)));
            running.add_timers(count - running.timers.len(), now, Wait::Other);
        });
    }
}

impl Running {
    fn set_shut(&mut self, is_shut: bool, now: crate::Time) {
        self.is_shut = is_shut;
        // Rounds that it has missed are not made up, and nor is the rest of a wave.
        self.next_round = self.next_round.map(|round| round.max(now));
        self.is_active = false;
        // A delay that it has yet to wait out counts from when it opens.
        match &*self.spec {
            Spawner::Point(point) => {
                for timer in self.timers.iter_mut().filter(|timer| matches!(timer.wait, Wait::InitialDelay)) {
                    timer.due = now.after(point.initial_delay);
                }
                self.timers.make_contiguous().sort_by_key(|timer| timer.due);
            }
            Spawner::Factory(factory) => {
                self.timers.clear();
                if let Some(delay) = factory.initial_delay.filter(|_| self.waves == 0) {
                    self.next_round = Some(now.after(delay));
                }
            }
            Spawner::Volume(_) | Spawner::Pool(_) => {}
        }
    }
}

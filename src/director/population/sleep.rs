//! Waking those whom a hostile has come near. Sleepers cost nothing, so it is the ones awake who look.

use super::Population;
use crate::base::{Actor, finite};
use crate::director::AnyHost;
use crate::npc::{ActorKind, Pace, Sight};

impl Population {
    pub fn set_pace(&mut self, actor: Actor, pace: Pace) {
        if self.npcs.living(actor).is_some() {
            self.world.actors.records[actor.slot()].is_asleep = pace == Pace::Asleep;
            self.npcs.set_pace(actor, pace, &self.world);
        }
    }

    /// Looks up the places of a few sleepers, in turn, in case the game has moved them.
    pub(super) fn check_sleepers(&mut self, host: &AnyHost) {
        const SLOTS_A_TICK: u32 = 32;
        let slots = self.world.actors.records.len() as u32;
        if self.world.awake.is_none() {
            return;
        }
        for _ in 0..SLOTS_A_TICK.min(slots.div_ceil(8)) {
            self.next_sleeper = (self.next_sleeper % slots + 1) % slots;
            if self.world.actors.records[self.next_sleeper as usize].is_asleep {
                self.relocate(host, self.world.actors.actor(self.next_sleeper));
            }
        }
    }

    /// Finds out where an NPC is now, and has it think if it has been moved.
    pub fn relocate(&mut self, host: &AnyHost, actor: Actor) {
        let at = host.position(actor.0).and_then(finite);
        if let Some(at) = at.filter(|&at| self.npcs.living(actor).is_some_and(|npc| npc.at != at)) {
            self.edit_npc(actor, |cx| cx.locate(at.into()));
            self.npcs.schedule_think(actor);
        }
    }

    /// Looks round each NPC that has just had its turn, and each actor that is neither an NPC nor a player.
    pub fn wake_sleepers_near(&mut self, host: &AnyHost, thinkers: &[u32]) {
        if self.world.awake.is_none() {
            return;
        }
        self.with_list(|population, sleepers| {
            let world = &population.world;
            let records = &world.actors.records;
            let others =
                world.actors.non_npcs.iter().filter(|&&slot| records[slot as usize].kind == ActorKind::Other);
            for &slot in thinkers.iter().chain(others) {
                let record = &records[slot as usize];
                if record.is_asleep || !world.has_npc_foes(record.faction) {
                    continue;
                }
                let Some(at) = world.position_of(host, world.actors.actor(slot)) else {
                    continue;
                };
                let sight = Sight { radius: world.usual_sight, ignores_height: true };
                world.actors.npc_grid.near(world.foe_area(record.faction, at, sight), |other, _| {
                    let sleeper = &records[other as usize];
                    if sleeper.is_asleep && world.may_be_hostile(sleeper.faction, record.faction) {
                        sleepers.push(other);
                    }
                });
            }
            sleepers.sort_unstable();
            sleepers.dedup();
            for &slot in sleepers.iter() {
                population.wake_if_disturbed(host, population.world.actors.actor(slot));
            }
        });
    }

    pub(super) fn wake_if_disturbed(&mut self, host: &AnyHost, actor: Actor) {
        if self
            .npcs
            .living(actor)
            .is_some_and(|npc| npc.pace == Pace::Asleep && self.world.is_disturbed(host, npc))
        {
            self.npcs.schedule_think(actor);
        }
    }
}

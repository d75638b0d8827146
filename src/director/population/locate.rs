//! Keeps the spatial index and level of detail up to date with where the host says everyone is.

use glam::Vec3;

use super::Population;
use crate::base::{Actor, Signal, finite};
use crate::director::AnyHost;
use crate::npc::{ActorKind, Life, Message, Pace, Profile, World};

/// How far an NPC may have gone since the index last heard of it.
const DRIFT_METRES: f32 = 10.0;

impl Population {
    /// Asks where everyone is whose place no think will bring in soon.
    pub fn locate(&mut self, host: &AnyHost) {
        for index in 0..self.world.actors.non_npcs.len() {
            let slot = self.world.actors.non_npcs[index];
            match host.position(slot).map(finite) {
                Some(Some(at)) => self.world.actors.place(slot, at),
                Some(None) => {}
                None => {
                    self.world.actors.unindex(slot);
                    self.world.actors.records[slot as usize].present = false;
                }
            }
            self.follow_player(slot);
        }
        if self.world.minds_speeds {
            self.measure_speeds(host);
        }
        self.copy_controls();
        self.check_sleepers(host);
        self.npcs.tracking.advance(self.world.now);
        self.with_list(|population, slots| {
            population.npcs.tracking.take_marked(slots);
            for &slot in slots.iter() {
                population.track_slow_thinker(host, slot);
                population.wake_if_disturbed(host, population.world.actors.actor(slot));
            }
        });
    }

    fn copy_controls(&mut self) {
        let crate::npc::Actors { records, controls, .. } = &mut self.world.actors;
        controls.retain(|&slot, copy| {
            let npc = self.npcs.living(Actor(slot, records[slot as usize].generation));
            copy.clear();
            copy.extend(npc.into_iter().flat_map(|npc| npc.controls(self.world.now)));
            !copy.is_empty()
        });
    }

    /// How fast everyone who is awake has moved since the last tick.
    fn measure_speeds(&mut self, host: &AnyHost) {
        let seconds = self.world.now.since(self.npcs.thinks.thought_at) as f32;
        let crate::npc::Actors { records, motions, .. } = &mut self.world.actors;
        for (slot, record) in (0..).zip(records.iter()).filter(|_| seconds > 0.0) {
            let is_up = record.life == Life::Alive && !record.is_asleep;
            match is_up.then(|| host.position(slot).and_then(finite)).flatten() {
                Some(at) => {
                    let (before, speed) = motions.entry(slot).or_insert((at, 0.0));
                    *speed = (std::mem::replace(before, at).distance(at) / seconds).min(f32::MAX);
                }
                None => _ = motions.remove(&slot),
            }
        }
    }

    /// Gives a signal about a place to each NPC that was within `reach` of it at its last think. None hears past `radius`.
    pub fn tell_near(
        &mut self,
        signal: Signal,
        who: Option<Actor>,
        at: Vec3,
        radius: f32,
        reach: fn(&Profile) -> f32,
    ) {
        self.with_list(|population, slots| {
            let world = &population.world;
            world.actors.npcs_near(
                world.up.flatten(at),
                radius + DRIFT_METRES * world.units_per_metre,
                slots,
            );
            for &slot in slots.iter() {
                let npc = &population.npcs.minds[slot as usize].npc;
                let reach = reach(&population.world.profiles[npc.profile as usize]).min(radius);
                if npc.at.distance(at) <= reach && Some(npc.me) != who {
                    population.tell(
                        npc.me,
                        signal.clone(),
                        Message { who, value: None, at: Some(at.into()) },
                    );
                }
            }
        });
    }

    fn track_slow_thinker(&mut self, host: &AnyHost, slot: u32) {
        let Some(at) = host.position(slot).and_then(finite) else { return };
        let actor = self.world.actors.actor(slot);
        if self.npcs.living(actor).is_some_and(|npc| !self.world.actors.share_a_cell(npc.at, at)) {
            self.edit_npc(actor, |cx| cx.locate(at.into()));
        }
    }

    /// Follows a player for level of detail, and wakes the NPCs that it has come near.
    pub fn follow_player(&mut self, slot: u32) {
        let World { actors, full_pace, awake, up, .. } = &mut self.world;
        let record = &actors.records[slot as usize];
        if record.kind != ActorKind::Player {
            return;
        }
        let at = (record.present && record.life != Life::Gone).then(|| up.flatten(record.at));
        let mut entered = Vec::new();
        for region in [full_pace, awake].into_iter().flatten() {
            region.track(slot, at, &mut entered);
        }
        for (centre, reach) in entered {
            self.with_list(|population, slots| {
                population.world.actors.npcs_near(centre, reach, slots);
                for &slot in slots.iter() {
                    population.wake_if_pace_is_wrong(population.world.actors.actor(slot));
                }
            });
        }
    }

    pub fn wake_if_pace_is_wrong(&mut self, actor: Actor) {
        let Some(npc) = self.npcs.living(actor).filter(|npc| npc.pace != Pace::Full) else { return };
        if npc.pace != self.world.pace_at(npc.at, || npc.pace == Pace::Asleep) {
            self.npcs.schedule_think(actor);
        }
    }

    /// Lists the slots of the living NPCs within `radius` of a place, by where the host says they are.
    pub fn find_npcs(&self, host: &dyn crate::npc::Senses, centre: Vec3, radius: f32, slots: &mut Vec<u32>) {
        let world = &self.world;
        world.actors.npcs_near(
            world.up.flatten(centre),
            radius + DRIFT_METRES * world.units_per_metre,
            slots,
        );
        slots.retain(|&slot| {
            let at = world.position_of(host, world.actors.actor(slot));
            at.is_some_and(|at| at.distance(centre) <= radius)
        });
    }
}

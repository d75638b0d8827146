//! A tick: the clock moves, spawners run, the NPCs that are due think, and their commands go out.

use super::round::{Round, Seats};
use super::{AnyHost, Director, Entry};
use crate::base::actor::ActorId;
use crate::base::space::finite;
use crate::host::Host;
use crate::npc::{ActorKind, HostSenses, Life, Pace, World};

impl<Id: ActorId> Director<Id> {
    /// Moves time on by `dt` seconds, runs the spawners, and lets the NPCs that are due think.
    ///
    /// A zero `dt` is a pause, and one that is negative or not finite is ignored. However large it
    /// is, each NPC thinks once at most.
    pub fn tick(&mut self, host: &mut impl Host<Id = Id>, dt: impl Into<f64>) {
        if self.advance(dt) {
            self.think(host);
        }
    }

    /// The first half of a tick: moves time on, by a year at most. Returns whether it did.
    ///
    /// What is reported between the halves counts as happening at the new time.
    pub fn advance(&mut self, dt: impl Into<f64>) -> bool {
        let advanced = self.clock.advance(dt.into());
        self.world.now = self.clock.now;
        advanced
    }

    /// The second half of a tick.
    pub fn think(&mut self, host: &mut impl Host<Id = Id>) {
        self.prepare(host);
        let senses = HostSenses { host: &*host, ids: &self.slots.ids };
        let round = Round { world: &self.world, beats: &self.schedule.beats, senses };
        round.think(&self.found, Seats::all(&mut self.npcs, &mut self.lulls), &mut self.workers[0]);
        self.carry_out(host);
    }

    /// As [`Director::think`], on the current rayon pool. The events are the same at any number of
    /// threads. Needs the `parallel` feature.
    #[cfg(feature = "parallel")]
    pub fn think_parallel(&mut self, host: &mut (impl Host<Id = Id> + Sync)) {
        const RUNS_FOR_EACH_THREAD: usize = 8;
        const FEWEST_IN_A_RUN: usize = 4;
        self.prepare(host);
        let runs = (rayon::current_num_threads() * RUNS_FOR_EACH_THREAD)
            .min(self.found.len() / FEWEST_IN_A_RUN)
            .max(1);
        self.workers.resize_with(runs.max(self.workers.len()), Default::default);
        let senses = HostSenses { host: &*host, ids: &self.slots.ids };
        let round = Round { world: &self.world, beats: &self.schedule.beats, senses };
        round.share_out(&self.found, Seats::all(&mut self.npcs, &mut self.lulls), &mut self.workers[..runs]);
        self.carry_out(host);
    }

    /// Leaves the slots that are due in `found`.
    fn prepare(&mut self, host: &mut AnyHost<Id>) {
        self.world.host_has_attitudes = host.attitudes().is_some();
        self.locate_visitors(host);
        self.run_spawners(host);
        self.settle(host);
        self.world.actors.survey(&self.non_npcs, self.world.usual_sight);
        self.schedule.advance(self.world.now);
        self.pool_pack_memory(host);
        self.schedule.take_marked(&mut self.found);
    }

    fn carry_out(&mut self, host: &mut AnyHost<Id>) {
        let mut workers = std::mem::take(&mut self.workers);
        workers.iter_mut().for_each(|worker| self.apply(host, &mut worker.out));
        self.workers = workers;
        self.settle(host);
    }

    fn locate_visitors(&mut self, host: &AnyHost<Id>) {
        for index in 0..self.non_npcs.len() {
            let slot = self.non_npcs[index];
            match self.slots.ids[slot as usize].and_then(|id| host.position(id)).map(finite) {
                Some(Some(at)) => self.world.actors.place(slot, at),
                Some(None) => {}
                None => {
                    self.world.actors.unindex(slot);
                    self.world.actors.records[slot as usize].present = false;
                }
            }
            self.track_interest(slot);
        }
    }

    /// Follows a player for level of detail, and wakes those whom it has come near.
    pub(super) fn track_interest(&mut self, slot: u32) {
        let World { actors, full_pace, awake, up, .. } = &mut self.world;
        let record = &actors.records[slot as usize];
        if record.part != ActorKind::Player {
            return;
        }
        let (at, mut warmed) =
            ((record.present && record.life != Life::Gone).then(|| up.flatten(record.at)), Vec::new());
        [full_pace, awake].into_iter().flatten().for_each(|interest| interest.track(slot, at, &mut warmed));
        for (centre, reach) in warmed {
            self.world.actors.npcs_near(centre, reach, &mut self.found);
            for index in 0..self.found.len() {
                let Some(Entry { npc, .. }) = &self.npcs[self.found[index] as usize] else { continue };
                if npc.pace != Pace::Full
                    && npc.pace != self.world.pace_at(npc.at, || npc.pace == Pace::Asleep)
                {
                    self.rouse(npc.me);
                }
            }
        }
    }
}

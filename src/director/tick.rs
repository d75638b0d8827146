//! A tick: the clock moves, spawners run, the NPCs that are due think, and their commands go out.

use std::hint::black_box;

use super::{AnyHost, Director, Entry, Worker};
use crate::actor::ActorId;
use crate::host::Host;
use crate::npc::{Context, Lent, Life, Pace, Part, Senses, World};
use crate::space::finite;

/// How many NPCs are fetched into the cache at a time.
const BATCH: usize = 32;

/// What every thread reads while it thinks.
struct Round<'a, H: Host> {
    world: &'a World,
    beats: &'a [i64],
    senses: Lent<'a, H>,
}

impl<H: Host> Round<'_, H> {
    /// `npcs` begins at slot `first`.
    fn think(&self, due: &[u32], npcs: &mut [Option<Entry>], first: u32, worker: &mut Worker) {
        for batch in due.chunks(BATCH) {
            self.fetch(batch.iter().filter_map(|&slot| npcs[(slot - first) as usize].as_ref()));
            for &slot in batch {
                let Some(Entry { npc, mind }) = &mut npcs[(slot - first) as usize] else { continue };
                let Some(at) = self.senses.position(npc.me) else { continue };
                let beat = self.beats[npc.cohort as usize];
                let mut cx = Context::new(npc, self.world, &self.senses, &mut worker.out);
                mind.think(&mut cx, &mut worker.scratch, at, beat);
            }
        }
    }

    /// Reads a little of each NPC's memory before any of them thinks. In a tight loop the cache
    /// misses overlap; in the thinks they would come one after another.
    #[inline]
    fn fetch<'e>(&self, entries: impl Iterator<Item = &'e Entry> + Clone) {
        for Entry { npc, mind } in entries.clone() {
            black_box((
                npc.at,
                npc.me,
                npc.state,
                npc.order.is_some(),
                npc.patrol_index,
                mind.run.cells().len(),
            ));
        }
        for Entry { npc, mind } in entries {
            black_box(mind.states.first().map(|state| &**state));
            npc.fight.iter().filter(|_| npc.wary).for_each(|fight| fight.fetch());
        }
    }

    /// Gives each worker a run of the slots, so that their outboxes, in order, are in NPC order.
    #[cfg(feature = "parallel")]
    fn share_out(&self, due: &[u32], npcs: &mut [Option<Entry>], first: u32, workers: &mut [Worker])
    where
        H: Sync,
    {
        if workers.len() == 1 || due.len() < 2 {
            return self.think(due, npcs, first, &mut workers[0]);
        }
        let (half, count) = (workers.len() / 2, workers.len());
        let (early, late) = due.split_at(due.len() * half / count);
        let (early_npcs, late_npcs) = npcs.split_at_mut((late[0] - first) as usize);
        let (early_workers, late_workers) = workers.split_at_mut(half);
        rayon::join(
            || self.share_out(early, early_npcs, first, early_workers),
            || self.share_out(late, late_npcs, late[0], late_workers),
        );
    }
}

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
        let senses = Lent { host: &*host, ids: &self.slots.ids };
        let round = Round { world: &self.world, beats: &self.schedule.beats, senses };
        round.think(&self.found, &mut self.npcs, 0, &mut self.workers[0]);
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
        self.workers.resize_with(runs.max(self.workers.len()), Worker::default);
        let senses = Lent { host: &*host, ids: &self.slots.ids };
        let round = Round { world: &self.world, beats: &self.schedule.beats, senses };
        round.share_out(&self.found, &mut self.npcs, 0, &mut self.workers[..runs]);
        self.carry_out(host);
    }

    /// Leaves the slots that are due in `found`.
    fn prepare(&mut self, host: &mut AnyHost<Id>) {
        self.world.host_has_attitudes = host.attitudes().is_some();
        self.locate_visitors(host);
        self.run_spawners(host);
        self.settle(host);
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
        for index in 0..self.visitors.len() {
            let slot = self.visitors[index];
            match self.slots.ids[slot as usize].and_then(|id| host.position(id)).map(finite) {
                Some(Some(at)) => self.world.roster.place(slot, at),
                Some(None) => {}
                None => {
                    self.world.roster.unindex(slot);
                    self.world.roster.records[slot as usize].present = false;
                }
            }
            self.track_interest(slot);
        }
    }

    /// Follows a player for level of detail, and wakes those whom it has come near.
    pub(super) fn track_interest(&mut self, slot: u32) {
        let World { roster, full_pace, awake, up, .. } = &mut self.world;
        let record = &roster.records[slot as usize];
        if record.part != Part::Player {
            return;
        }
        let (at, mut warmed) =
            ((record.present && record.life != Life::Gone).then(|| up.flatten(record.at)), Vec::new());
        [full_pace, awake].into_iter().flatten().for_each(|interest| interest.track(slot, at, &mut warmed));
        for (centre, reach) in warmed {
            self.world.roster.npcs_near(centre, reach, &mut self.found);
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

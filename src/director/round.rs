//! The thinks of one tick, on one thread or several.

use super::{Entry, Worker};
use crate::base::prefetch::{prefetch, prefetch_start};
use crate::base::space::finite;
use crate::host::Host;
use crate::npc::{Context, HostSenses, Skip, World};

/// How many thinks ahead an NPC is fetched into the cache. What it points to is fetched at half that.
const LEAD: usize = 6;

/// How many turns are sifted at a time: few enough that what was read for them is still in the cache.
const BATCH: usize = 1024;

/// A run of slots, from `first` on.
pub(super) struct Seats<'a> {
    first: u32,
    npcs: &'a mut [Option<Entry>],
    lulls: &'a mut [Skip],
}

impl<'a> Seats<'a> {
    pub fn all(npcs: &'a mut [Option<Entry>], lulls: &'a mut [Skip]) -> Self {
        Seats { first: 0, npcs, lulls }
    }

    #[cfg(feature = "parallel")]
    fn split_at(self, slot: u32) -> (Self, Self) {
        let index = (slot - self.first) as usize;
        let (npcs, lulls) = (self.npcs.split_at_mut(index), self.lulls.split_at_mut(index));
        (
            Seats { first: self.first, npcs: npcs.0, lulls: lulls.0 },
            Seats { first: slot, npcs: npcs.1, lulls: lulls.1 },
        )
    }
}

/// What every thread reads while it thinks.
pub(super) struct Round<'a, H: Host> {
    pub world: &'a World,
    pub beats: &'a [i64],
    pub senses: HostSenses<'a, H>,
}

impl<H: Host> Round<'_, H> {
    pub fn think(&self, due: &[u32], mut seats: Seats, worker: &mut Worker) {
        for batch in due.chunks(BATCH) {
            self.sift(batch, &mut seats, &mut worker.thinkers);
            self.think_each(&mut seats, worker);
        }
    }

    /// Takes the turns that need no think, and lists the rest.
    #[inline(never)]
    fn sift(&self, due: &[u32], seats: &mut Seats, thinkers: &mut Vec<(u32, [f32; 3])>) {
        thinkers.clear();
        for &slot in due {
            if let Some(at) = self.senses.position_in(slot)
                && !self.skip(slot, at, seats)
            {
                thinkers.push((slot, at));
            }
        }
    }

    #[inline(never)]
    fn think_each(&self, Seats { first, npcs, lulls }: &mut Seats, worker: &mut Worker) {
        let Worker { out, scratch, thinkers } = worker;
        let seat = |slot: u32| (slot - *first) as usize;
        for (index, &(slot, at)) in thinkers.iter().enumerate() {
            let ahead = |by: usize| thinkers.get(index + by).map(|&(slot, _)| &npcs[seat(slot)]);
            ahead(LEAD).into_iter().for_each(prefetch);
            if let Some(Some(Entry { npc, mind })) = ahead(LEAD / 2) {
                match &npc.fight {
                    Some(fight) if !npc.is_calm() => prefetch(&**fight),
                    _ => mind.states.iter().for_each(|state| prefetch_start(&**state)),
                }
            }
            let Some(Entry { npc, mind }) = &mut npcs[seat(slot)] else { continue };
            let beat = self.beats[npc.cohort as usize];
            let mut cx = Context::new(npc, self.world, &self.senses, out);
            mind.think(&mut cx, scratch, at, beat);
            lulls[seat(slot)] = mind.lull(&cx);
        }
    }

    /// Takes an NPC's turn without a think, if its lull holds.
    #[inline(always)]
    fn skip(&self, slot: u32, at: [f32; 3], seats: &mut Seats) -> bool {
        let index = (slot - seats.first) as usize;
        let lull = &mut seats.lulls[index];
        if lull.is_over(self.world.now) {
            return false;
        }
        if at == lull.at.to_array() {
            return lull.holds(self.world, &self.senses, slot);
        }
        // A change of cell must reach the spatial index, which takes a think.
        let Some(at) = finite(at).filter(|&at| self.world.actors.share_a_cell(at, lull.at)) else {
            return false;
        };
        seats.npcs[index].iter_mut().for_each(|entry| entry.npc.at = at);
        lull.at = at;
        lull.holds(self.world, &self.senses, slot)
    }

    /// Gives each worker a run of the slots, so that their outboxes, in order, are in NPC order.
    #[cfg(feature = "parallel")]
    pub fn share_out(&self, due: &[u32], seats: Seats, workers: &mut [Worker])
    where
        H: Sync,
    {
        if workers.len() == 1 || due.len() < 2 {
            return self.think(due, seats, &mut workers[0]);
        }
        let (half, count) = (workers.len() / 2, workers.len());
        let (early, late) = due.split_at(due.len() * half / count);
        let (early_seats, late_seats) = seats.split_at(late[0]);
        let (early_workers, late_workers) = workers.split_at_mut(half);
        rayon::join(
            || self.share_out(early, early_seats, early_workers),
            || self.share_out(late, late_seats, late_workers),
        );
    }
}

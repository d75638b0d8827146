//! The thinks of one tick, on one thread or several.

use super::npcs::Mind;
use super::population::Population;
use super::{AnyHost, lookahead};
use crate::base::{prefetch, prefetch_start};
use crate::npc::{Context, Outbox, Output, PAGE, Pace, Page, Senses, Skip, World, check_skip, poll, think};
use crate::tree::Scratch;

/// How many NPCs are sorted into thinks, polls and skips at a time: few enough that what is fetched for them stays in the cache.
const CHUNK: usize = 256;
/// How many slots ahead a skip is fetched.
const PREFETCH_AHEAD: usize = 24;

#[derive(Default)]
pub(super) struct Thinkers {
    /// The slots that are due on this tick, in order.
    due: Vec<u32>,
    workers: Vec<Worker>,
}

/// What one thread needs in order to think. Aligned so that two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    outbox: Outbox,
    scratch: Scratch,
    thinks: Vec<Turn>,
    /// Room for grouping them.
    spare: Vec<Turn>,
    /// Skipped thinks of NPCs that have guards to poll, or have moved.
    polls: Vec<Turn>,
}

impl Worker {
    /// Puts thinks of a kind in a row. They take the same branches, which the processor then predicts.
    fn group_thinks(&mut self, kind_of: impl Fn(u32) -> usize) {
        const FEWEST_WORTH_IT: usize = 16;
        if self.thinks.len() < FEWEST_WORTH_IT {
            return;
        }
        let mut places = [0; Skip::KINDS];
        for turn in &self.thinks {
            places[kind_of(turn.slot)] += 1;
        }
        let mut start = 0;
        for place in &mut places {
            start += std::mem::replace(place, start);
        }
        self.spare.clone_from(&self.thinks);
        for turn in &self.spare {
            let place = &mut places[kind_of(turn.slot)];
            self.thinks[*place] = *turn;
            *place += 1;
        }
    }
}

#[derive(Clone, Copy)]
struct Turn {
    slot: u32,
    at: [f32; 3],
}

impl Thinkers {
    pub fn think(&mut self, population: &mut Population, host: &AnyHost) {
        let Population { world, npcs, .. } = population;
        npcs.thinks.take_marked(&mut self.due);
        let slots =
            SlotRange { first: 0, minds: &mut npcs.minds, skips: &mut npcs.skips, pages: &mut npcs.pages };
        let batch = Batch { world, beats: &npcs.thinks.beats };
        match host.shared() {
            #[cfg(feature = "parallel")]
            Some(senses) => {
                const RUNS_FOR_EACH_THREAD: usize = 8;
                const FEWEST_IN_A_RUN: usize = 4;
                let most = rayon::current_num_threads() * RUNS_FOR_EACH_THREAD;
                let runs = (self.due.len() / FEWEST_IN_A_RUN).clamp(1, most);
                batch.share_out(senses, &self.due, slots, first_workers(&mut self.workers, runs));
            }
            _ => batch.think(host, &self.due, slots, &mut first_workers(&mut self.workers, 1)[0]),
        }
    }

    /// Carries out what the thinks asked for, in NPC order.
    pub fn dispatch(&mut self, population: &mut Population, host: &mut AnyHost) {
        for worker in &mut self.workers {
            population.dispatch(Some(host), &mut worker.outbox);
        }
    }

    /// The slots that had their turn on this tick.
    pub fn due(&self) -> &[u32] {
        &self.due
    }
}

fn first_workers(workers: &mut Vec<Worker>, count: usize) -> &mut [Worker] {
    workers.resize_with(count.max(workers.len()), Worker::default);
    &mut workers[..count]
}

/// The slots that one thread may change. `first` is at the start of a page.
struct SlotRange<'a> {
    first: u32,
    minds: &'a mut [Mind],
    skips: &'a mut [Skip],
    pages: &'a mut [Page],
}

impl SlotRange<'_> {
    #[inline(always)]
    fn index(&self, slot: u32) -> usize {
        (slot - self.first) as usize
    }

    #[cfg(feature = "parallel")]
    fn split_at(self, slot: u32) -> (Self, Self) {
        let index = self.index(slot);
        let (minds, skips) = (self.minds.split_at_mut(index), self.skips.split_at_mut(index));
        let pages = self.pages.split_at_mut(index / PAGE);
        (
            SlotRange { first: self.first, minds: minds.0, skips: skips.0, pages: pages.0 },
            SlotRange { first: slot, minds: minds.1, skips: skips.1, pages: pages.1 },
        )
    }
}

/// What every thread reads while it thinks.
struct Batch<'a> {
    world: &'a World,
    beats: &'a [i64],
}

impl Batch<'_> {
    fn think(&self, senses: &dyn Senses, due: &[u32], mut slots: SlotRange, worker: &mut Worker) {
        for first in (0..due.len()).step_by(CHUNK) {
            self.sort_turns(senses, &due[first..], &slots, worker);
            worker.group_thinks(|slot| slots.skips[slots.index(slot)].kind());
            for turn in &worker.thinks {
                lookahead::first_lines(&slots.minds[slots.index(turn.slot)]);
            }
            let start = worker.outbox.mark();
            self.take_polls(senses, &mut slots, worker);
            self.take_thinks(senses, &mut slots, worker);
            worker.outbox.sort_since(start);
        }
    }

    /// Lists the thinks and the polls among the first chunk of these slots. The rest of that chunk are skipped.
    #[inline(never)]
    fn sort_turns(&self, senses: &dyn Senses, due: &[u32], slots: &SlotRange, worker: &mut Worker) {
        worker.thinks.clear();
        worker.polls.clear();
        // Recording wants every node's result at every think.
        let may_skip = self.world.check_skips || !self.world.record;
        let mut places = [None; CHUNK];
        senses.positions(due, &mut places);
        for (place, (&slot, &at)) in due.iter().zip(&places).enumerate() {
            if let Some(&later) = due.get(place + PREFETCH_AHEAD) {
                prefetch_start(slots.skips.as_ptr().wrapping_add(slots.index(later)));
            }
            let mind = &slots.minds[slots.index(slot)];
            let skip = &slots.skips[slots.index(slot)];
            let Some(at) = at else {
                // One that thinks seldom or never must not lose its wake while its body is away.
                if mind.npc.woken && mind.npc.pace != Pace::Full {
                    worker.outbox.outputs.push((mind.npc.me, Output::ThinkAgain));
                }
                continue;
            };
            if !(may_skip && skip.holds(self.world, senses, slot, at)) {
                prefetch(mind);
                worker.thinks.push(Turn { slot, at });
            } else if skip.has_polls || at != skip.at.to_array() || self.world.check_skips {
                prefetch_start(mind);
                prefetch_start(&mind.npc.order);
                worker.polls.push(Turn { slot, at });
            } else {
                continue;
            }
            prefetch(&self.world.actors.records[slot as usize]);
        }
    }

    #[inline(never)]
    fn take_polls(&self, senses: &dyn Senses, slots: &mut SlotRange, worker: &mut Worker) {
        let Worker { outbox, scratch, polls, .. } = worker;
        for &Turn { slot, at } in polls.iter() {
            let index = slots.index(slot);
            let Mind { npc, run } = &mut slots.minds[index];
            let cx = &mut Context::new(npc, &mut slots.pages[index / PAGE], self.world, senses, outbox);
            cx.locate(at);
            let is_same = poll(cx);
            if is_same && !self.world.check_skips {
                slots.skips[index].at = at.into();
                continue;
            }
            let beat = self.beats[cx.npc.cohort as usize];
            let mut think = |cx: &mut Context, run: &mut _| think::think(cx, run, scratch, beat);
            if is_same {
                check_skip(cx, run, think)
            } else {
                think(cx, run)
            }
            think::plan_skip(cx, run, &mut slots.skips[index]);
        }
    }

    #[inline(never)]
    fn take_thinks(&self, senses: &dyn Senses, slots: &mut SlotRange, worker: &mut Worker) {
        let Worker { outbox, scratch, thinks, .. } = worker;
        for (place, &Turn { slot, at }) in thinks.iter().enumerate() {
            let ahead = |by: usize| {
                let index = slots.index(thinks.get(place + by)?.slot);
                Some((&slots.minds[index], &slots.pages[index / PAGE]))
            };
            lookahead::for_thinks(ahead, self.world);
            let index = slots.index(slot);
            let Mind { npc, run } = &mut slots.minds[index];
            let beat = self.beats[npc.cohort as usize];
            let cx = &mut Context::new(npc, &mut slots.pages[index / PAGE], self.world, senses, outbox);
            cx.locate(at);
            think::think(cx, run, scratch, beat);
            think::plan_skip(cx, run, &mut slots.skips[index]);
        }
    }

    /// Gives each worker a run of the slots, so that their outboxes, in order, are in NPC order.
    #[cfg(feature = "parallel")]
    fn share_out(&self, senses: &(dyn Senses + Sync), due: &[u32], slots: SlotRange, workers: &mut [Worker]) {
        if workers.len() == 1 || due.len() < 2 {
            return self.think(senses, due, slots, &mut workers[0]);
        }
        let half = workers.len() / 2;
        let middle = due[due.len() * half / workers.len()] / PAGE as u32 * PAGE as u32;
        let (early, late) = due.split_at(due.partition_point(|&slot| slot < middle));
        let (early_slots, late_slots) = slots.split_at(middle);
        let (early_workers, late_workers) = workers.split_at_mut(half);
        rayon::join(
            || self.share_out(senses, early, early_slots, early_workers),
            || self.share_out(senses, late, late_slots, late_workers),
        );
    }
}

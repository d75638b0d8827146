//! The thinks of one tick, on one thread or several.

use super::lookahead;
use super::npcs::Agent;
use super::population::Population;
use crate::base::actor::ActorId;
use crate::base::prefetch::{prefetch, prefetch_start};
use crate::host::Host;
use crate::npc::{Context, HostSenses, Outbox, Output, Pace, Skip, World, check_skip, poll, think};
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
    pub fn think<H: Host>(&mut self, population: &mut Population<H::Id>, host: &H) {
        population.npcs.thinks.take_marked(&mut self.due);
        self.add_workers(1);
        let (batch, slots) = Batch::new(population, host);
        batch.think(&self.due, slots, &mut self.workers[0]);
    }

    #[cfg(feature = "parallel")]
    pub fn think_parallel<H: Host + Sync>(&mut self, population: &mut Population<H::Id>, host: &H) {
        const RUNS_FOR_EACH_THREAD: usize = 8;
        const FEWEST_IN_A_RUN: usize = 4;
        population.npcs.thinks.take_marked(&mut self.due);
        let runs =
            (self.due.len() / FEWEST_IN_A_RUN).clamp(1, rayon::current_num_threads() * RUNS_FOR_EACH_THREAD);
        self.add_workers(runs);
        let (batch, slots) = Batch::new(population, host);
        batch.share_out(&self.due, slots, &mut self.workers[..runs]);
    }

    /// Carries out what the thinks asked for, in NPC order.
    pub fn dispatch<Id: ActorId>(&mut self, population: &mut Population<Id>, host: &mut super::AnyHost<Id>) {
        for worker in &mut self.workers {
            population.dispatch(Some(host), &mut worker.outbox);
        }
    }

    /// The slots that had their turn on this tick.
    pub fn due(&self) -> &[u32] {
        &self.due
    }

    fn add_workers(&mut self, count: usize) {
        self.workers.resize_with(count.max(self.workers.len()), Worker::default);
    }
}

/// The slots from `first` on that one thread may change.
struct SlotRange<'a> {
    first: u32,
    agents: &'a mut [Agent],
    skips: &'a mut [Skip],
}

impl SlotRange<'_> {
    #[inline(always)]
    fn index(&self, slot: u32) -> usize {
        (slot - self.first) as usize
    }

    #[cfg(feature = "parallel")]
    fn split_at(self, slot: u32) -> (Self, Self) {
        let index = self.index(slot);
        let agents = self.agents.split_at_mut(index);
        let skips = self.skips.split_at_mut(index);
        (
            SlotRange { first: self.first, agents: agents.0, skips: skips.0 },
            SlotRange { first: slot, agents: agents.1, skips: skips.1 },
        )
    }
}

/// What every thread reads while it thinks.
struct Batch<'a, H: Host> {
    world: &'a World,
    beats: &'a [i64],
    senses: HostSenses<'a, H>,
}

impl<'a, H: Host> Batch<'a, H> {
    fn new(population: &'a mut Population<H::Id>, host: &'a H) -> (Self, SlotRange<'a>) {
        let Population { world, ids, npcs, .. } = population;
        let batch = Batch { world, beats: &npcs.thinks.beats, senses: ids.senses(host) };
        (batch, SlotRange { first: 0, agents: &mut npcs.agents, skips: &mut npcs.skips })
    }

    fn think(&self, due: &[u32], mut slots: SlotRange, worker: &mut Worker) {
        for first in (0..due.len()).step_by(CHUNK) {
            self.sort_turns(&due[first..], &slots, worker);
            worker.group_thinks(|slot| slots.skips[slots.index(slot)].kind());
            for turn in &worker.thinks {
                lookahead::first_lines(&slots.agents[slots.index(turn.slot)]);
            }
            let start = worker.outbox.mark();
            self.take_polls(&mut slots, worker);
            self.take_thinks(&mut slots, worker);
            worker.outbox.sort_since(start);
        }
    }

    /// Lists the thinks and the polls among the first chunk of these slots. The rest of that chunk are skipped.
    #[inline(never)]
    fn sort_turns(&self, due: &[u32], slots: &SlotRange, worker: &mut Worker) {
        worker.thinks.clear();
        worker.polls.clear();
        // Recording wants every node's result at every think.
        let may_skip = self.world.check_skips || !self.world.record;
        for (place, &slot) in due.iter().enumerate().take(CHUNK) {
            if let Some(&later) = due.get(place + PREFETCH_AHEAD) {
                prefetch_start(slots.skips.as_ptr().wrapping_add(slots.index(later)));
                prefetch_start(self.senses.ids.as_ptr().wrapping_add(later as usize));
            }
            let agent = &slots.agents[slots.index(slot)];
            let skip = &slots.skips[slots.index(slot)];
            let Some(at) = self.senses.position_in(slot) else {
                // One that thinks seldom or never must not lose its wake while its body is away.
                if agent.npc.woken && agent.npc.pace != Pace::Full {
                    worker.outbox.outputs.push((agent.npc.me, Output::ThinkAgain));
                }
                continue;
            };
            if !(may_skip && skip.holds(self.world, &self.senses, slot, at)) {
                prefetch(agent);
                worker.thinks.push(Turn { slot, at });
            } else if skip.has_polls || at != skip.at.to_array() || self.world.check_skips {
                lookahead::for_poll(agent);
                worker.polls.push(Turn { slot, at });
            } else {
                continue;
            }
            prefetch(&self.world.actors.records[slot as usize]);
        }
    }

    #[inline(never)]
    fn take_polls(&self, slots: &mut SlotRange, worker: &mut Worker) {
        let Worker { outbox, scratch, polls, .. } = worker;
        for &Turn { slot, at } in polls.iter() {
            let index = slots.index(slot);
            let Agent { npc, tree } = &mut slots.agents[index];
            let mut cx = Context::new(npc, &mut tree.states, self.world, &self.senses, outbox);
            cx.locate(at);
            let answered = poll(&mut cx);
            if answered.is_none() && !self.world.check_skips {
                slots.skips[index].at = at.into();
                continue;
            }
            let beat = self.beats[cx.npc.cohort as usize];
            match answered {
                Some(answered) => think::think_on(&mut cx, &mut tree.run, scratch, answered, beat),
                None => check_skip(&mut cx, &mut tree.run, |cx, run| think::think(cx, run, scratch, beat)),
            }
            slots.skips[index] = think::skip_after(&mut cx, &tree.run);
        }
    }

    #[inline(never)]
    fn take_thinks(&self, slots: &mut SlotRange, worker: &mut Worker) {
        let Worker { outbox, scratch, thinks, .. } = worker;
        for (place, &Turn { slot, at }) in thinks.iter().enumerate() {
            let ahead = |by: usize| thinks.get(place + by).map(|turn| &slots.agents[slots.index(turn.slot)]);
            lookahead::for_thinks(ahead, self.world, self.senses.ids);
            let index = slots.index(slot);
            let Agent { npc, tree } = &mut slots.agents[index];
            let beat = self.beats[npc.cohort as usize];
            let mut cx = Context::new(npc, &mut tree.states, self.world, &self.senses, outbox);
            cx.locate(at);
            think::think(&mut cx, &mut tree.run, scratch, beat);
            slots.skips[index] = think::skip_after(&mut cx, &tree.run);
        }
    }

    /// Gives each worker a run of the slots, so that their outboxes, in order, are in NPC order.
    #[cfg(feature = "parallel")]
    fn share_out(&self, due: &[u32], slots: SlotRange, workers: &mut [Worker])
    where
        H: Sync,
    {
        if workers.len() == 1 || due.len() < 2 {
            return self.think(due, slots, &mut workers[0]);
        }
        let half = workers.len() / 2;
        let (early, late) = due.split_at(due.len() * half / workers.len());
        let (early_slots, late_slots) = slots.split_at(late[0]);
        let (early_workers, late_workers) = workers.split_at_mut(half);
        rayon::join(
            || self.share_out(early, early_slots, early_workers),
            || self.share_out(late, late_slots, late_workers),
        );
    }
}

//! The thinks of one tick, on one thread or several.

use super::npcs::Agent;
use super::population::Population;
use crate::base::actor::ActorId;
use crate::base::prefetch::{prefetch, prefetch_start};
use crate::base::space::finite;
use crate::host::Host;
use crate::npc::{Context, HostSenses, Outbox, Output, Pace, Skip, World, check_skip, think};
use crate::tree::Scratch;

/// How many thinks ahead an NPC is fetched into the cache. What it points to is fetched at half that.
const PREFETCH_AHEAD: usize = 6;
/// How many NPCs are sorted into thinks and skips at a time: few enough that what was read for them stays in the cache.
const CHUNK: usize = 1024;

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
    turns: Vec<Turn>,
}

/// A think that has to run.
#[derive(Clone, Copy)]
struct Turn {
    slot: u32,
    at: [f32; 3],
    /// It runs only to check that skipping it would have been right.
    is_check: bool,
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
    agents: &'a mut [Option<Agent>],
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
        for chunk in due.chunks(CHUNK) {
            self.list_turns(chunk, &mut slots, worker);
            self.take_turns(&mut slots, worker);
        }
    }

    /// Skips the thinks that can be skipped, and lists the rest.
    #[inline(never)]
    fn list_turns(&self, due: &[u32], slots: &mut SlotRange, worker: &mut Worker) {
        worker.turns.clear();
        for &slot in due {
            let Some(at) = self.senses.position_in(slot) else {
                // One that thinks seldom or never must not lose its wake while its body is away.
                if let Some(Agent { npc, .. }) = &slots.agents[slots.index(slot)]
                    && npc.woken
                    && npc.pace != Pace::Full
                {
                    worker.outbox.outputs.push((npc.me, Output::ThinkAgain));
                }
                continue;
            };
            let can_skip = self.can_skip(slot, at, slots);
            // Recording wants every node's result at every think.
            if !can_skip || self.world.check_skips || self.world.record {
                worker.turns.push(Turn { slot, at, is_check: can_skip && self.world.check_skips });
            }
        }
    }

    #[inline(never)]
    fn take_turns(&self, slots: &mut SlotRange, worker: &mut Worker) {
        let Worker { outbox, scratch, turns } = worker;
        for (index, &Turn { slot, at, is_check }) in turns.iter().enumerate() {
            let ahead = |by: usize| turns.get(index + by).map(|turn| &slots.agents[slots.index(turn.slot)]);
            if let Some(agent) = ahead(PREFETCH_AHEAD) {
                prefetch(agent);
            }
            if let Some(Some(agent)) = ahead(PREFETCH_AHEAD / 2) {
                prefetch_boxes(agent);
            }
            let index = slots.index(slot);
            let Some(Agent { npc, tree }) = &mut slots.agents[index] else { continue };
            let beat = self.beats[npc.cohort as usize];
            let mut cx = Context::new(npc, &mut tree.states, self.world, &self.senses, outbox);
            if is_check {
                check_skip(&mut cx, &mut tree.run, |cx, run| think::think(cx, run, scratch, at, beat));
            } else {
                think::think(&mut cx, &mut tree.run, scratch, at, beat);
            }
            slots.skips[index] = think::skip_after(&cx, &tree.run);
        }
    }

    /// Whether an NPC's skip holds, now that it is at `at`.
    #[inline(always)]
    fn can_skip(&self, slot: u32, at: [f32; 3], slots: &mut SlotRange) -> bool {
        let index = slots.index(slot);
        let skip = &mut slots.skips[index];
        if skip.is_over(self.world.now) {
            return false;
        }
        if at != skip.at.to_array() {
            // A change of cell must reach the spatial index, which takes a think.
            let Some(at) = finite(at).filter(|&at| self.world.actors.share_a_cell(at, skip.at)) else {
                return false;
            };
            if let Some(agent) = &mut slots.agents[index] {
                agent.npc.at = at;
            }
            skip.at = at;
        }
        skip.holds(self.world, &self.senses, slot)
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

#[inline(always)]
fn prefetch_boxes(Agent { npc, tree }: &Agent) {
    match &npc.fight {
        Some(fight) if !npc.is_calm() => prefetch(&**fight),
        _ => {
            for state in &tree.states {
                prefetch_start(&**state);
            }
        }
    }
}

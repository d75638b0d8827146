//! The NPCs by slot, with the schedule and the skips that must agree with them.

use std::collections::BTreeSet;

use glam::Vec3;

use super::schedule::Schedule;
use crate::base::{Actor, NpcState, Random, Time, prefetch, prefetch_start, put};
use crate::npc::{Column, Npc, PAGE, Pace, Page, Skip, World};
use crate::tree::Run;

/// Nanoseconds. The place of an NPC that thinks less often than this is still looked up this often, so that
/// others find it where it is.
const TRACKING_INTERVAL: i64 = 200_000_000;

/// One NPC, with its place in its tree.
#[repr(C)]
pub(super) struct Mind {
    pub npc: Npc,
    pub run: Run,
}

impl Mind {
    /// Fills the slot of an actor that is not an NPC. Asking an `Option` instead would wait for memory.
    fn nobody() -> Mind {
        Mind { run: Run::default(), npc: Npc::new(Actor::NOBODY, Vec3::ZERO, 0.0, Random::new(0, 0)) }
    }
}

#[derive(Default)]
pub(super) struct Npcs {
    pub minds: Vec<Mind>,
    /// The states of their nodes.
    pub pages: Vec<Page>,
    /// Apart from `minds`, so that a skipped think reads little memory.
    pub skips: Vec<Skip>,
    pub thinks: Schedule,
    /// When the places of the slow thinkers are looked up.
    pub tracking: Schedule,
    /// The next alarm of each NPC that has one.
    alarms: BTreeSet<(Time, Actor)>,
}

impl Npcs {
    /// Empties a slot, new or reused.
    pub fn clear_slot(&mut self, slot: u32) {
        if let Some(old) = self.minds.get(slot as usize).filter(|mind| mind.npc.me != Actor::NOBODY) {
            self.pages[slot as usize / PAGE].remove(old.npc.seat);
        }
        put(&mut self.minds, slot, Mind::nobody());
        self.pages.resize_with(self.minds.len().div_ceil(PAGE), Page::default);
        put(&mut self.skips, slot, Skip::NONE);
        self.thinks.reserve(slot);
        self.tracking.reserve(slot);
    }

    /// `states` has a column of one row for each of its nodes' states, or is empty for their defaults.
    pub fn insert(&mut self, mut mind: Mind, states: Vec<Box<dyn Column>>, world: &World) {
        let Npc { me, pace, woken, profile, .. } = mind.npc;
        let page = &mut self.pages[me.slot() / PAGE];
        mind.npc.seat = page.add(&world.profiles[profile as usize]);
        for (column, mut state) in page.columns_mut(mind.npc.seat).zip(states) {
            column.swap(mind.npc.seat.row(), &mut *state, 0);
        }
        self.set_alarm(me, None, mind.npc.agenda.as_ref().and_then(|agenda| agenda.next_alarm));
        self.minds[me.slot()] = mind;
        self.set_pace(me, pace, world);
        if woken {
            self.schedule_think(me);
        }
    }

    /// An NPC, living or dead.
    pub fn get(&self, actor: Actor) -> Option<&Mind> {
        self.minds.get(actor.slot()).filter(|mind| mind.npc.me == actor)
    }

    pub fn npc(&self, actor: Actor) -> Option<&Npc> {
        self.get(actor).map(|mind| &mind.npc)
    }

    pub fn living(&self, actor: Actor) -> Option<&Npc> {
        self.npc(actor).filter(|npc| npc.state != NpcState::Dead)
    }

    /// An NPC, living or dead. The caller may change it, so its skip ends.
    #[inline]
    pub fn get_mut(&mut self, actor: Actor) -> Option<&mut Mind> {
        self.with_page(actor).map(|(mind, _)| mind)
    }

    #[inline]
    pub fn with_page(&mut self, actor: Actor) -> Option<(&mut Mind, &mut Page)> {
        let mind = self.minds.get_mut(actor.slot()).filter(|mind| mind.npc.me == actor)?;
        self.skips[actor.slot()].end();
        Some((mind, &mut self.pages[actor.slot() / PAGE]))
    }

    pub fn page(&self, actor: Actor) -> &Page {
        &self.pages[actor.slot() / PAGE]
    }

    #[inline]
    pub fn living_mut(&mut self, actor: Actor) -> Option<&mut Npc> {
        self.get_mut(actor).map(|mind| &mut mind.npc).filter(|npc| npc.state != NpcState::Dead)
    }

    /// Starts to fetch these NPCs and their fights into the cache together, for a report that is about to change them.
    #[inline]
    pub fn prefetch<const N: usize>(&self, slots: [u32; N]) {
        let npcs = slots.map(|slot| self.minds.get(slot as usize).map(|mind| &mind.npc));
        for slot in slots {
            prefetch_start(self.skips.as_ptr().wrapping_add(slot as usize));
        }
        for npc in npcs.into_iter().flatten() {
            prefetch(npc);
        }
        for fight in npcs.into_iter().flatten().filter_map(|npc| npc.fight.as_deref()) {
            prefetch(fight);
        }
        for fight in npcs.into_iter().flatten().filter_map(|npc| npc.fight.as_deref()) {
            prefetch_start(fight.table.entries.as_ptr());
        }
    }

    /// Has a living NPC think on the next tick.
    pub fn schedule_think(&mut self, actor: Actor) {
        if let Some(npc) = self.living_mut(actor) {
            npc.woken = true;
            self.skips[actor.slot()].note_wake();
            self.thinks.mark(actor.0);
        }
    }

    /// Moves a living NPC to the cohort for this pace.
    pub fn set_pace(&mut self, actor: Actor, pace: Pace, world: &World) {
        let Some(npc) = self.living_mut(actor) else { return };
        let mut interval = world.profiles[npc.profile as usize].think_interval;
        if pace == Pace::Slow {
            interval = interval.max(world.slow_interval);
        }
        // One that sees farther than anyone looks for sleepers must look for itself.
        let sight = world.profiles[npc.profile as usize].aggro_radius;
        let sleeps_lightly =
            sight > world.usual_sight || world.awake.as_ref().is_some_and(|region| sight > region.distance());
        npc.pace = pace;
        self.leave_cohorts(actor);
        let cohort = self.thinks.cohort(actor.0, interval);
        if let Some(npc) = self.living_mut(actor) {
            npc.cohort = cohort;
        }
        if pace != Pace::Asleep {
            self.thinks.join(actor.0, cohort);
        }
        let is_tracked = if pace == Pace::Asleep { sleeps_lightly } else { interval > TRACKING_INTERVAL };
        if is_tracked {
            let cohort = self.tracking.cohort(actor.0, TRACKING_INTERVAL);
            self.tracking.join(actor.0, cohort);
        }
    }

    /// Takes an NPC that has died or gone off the schedules.
    pub fn unschedule(&mut self, actor: Actor) {
        self.leave_cohorts(actor);
        self.thinks.unmark(actor.0);
        let alarm = self.npc(actor).and_then(|npc| npc.agenda.as_ref()?.next_alarm);
        self.set_alarm(actor, alarm, None);
    }

    pub fn set_alarm(&mut self, actor: Actor, old: Option<Time>, new: Option<Time>) {
        if let Some(old) = old {
            self.alarms.remove(&(old, actor));
        }
        self.alarms.extend(new.map(|new| (new, actor)));
    }

    pub fn with_alarms(&self) -> impl Iterator<Item = Actor> {
        self.alarms.iter().map(|&(_, actor)| actor)
    }

    /// Marks the NPCs that are to think on this tick, by their schedule or by an alarm.
    pub fn mark_due(&mut self, now: Time) {
        self.thinks.advance(now);
        while let Some(&(time, actor)) = self.alarms.first()
            && time <= now
        {
            self.alarms.pop_first();
            self.schedule_think(actor);
        }
    }

    pub fn set_last_tick(&mut self, time: Time) {
        self.thinks.thought_at = time;
        self.tracking.thought_at = time;
    }

    /// Every NPC, living or dead, in the order in which they think.
    pub fn iter(&self) -> impl Iterator<Item = &Mind> {
        self.minds.iter().filter(|mind| mind.npc.me != Actor::NOBODY)
    }

    pub fn actors(&self) -> Vec<Actor> {
        self.iter().map(|mind| mind.npc.me).collect()
    }

    fn leave_cohorts(&mut self, actor: Actor) {
        let Some(cohort) = self.npc(actor).map(|npc| npc.cohort) else { return };
        self.thinks.leave(actor.0, cohort);
        if !self.tracking.is_empty() {
            let cohort = self.tracking.cohort(actor.0, TRACKING_INTERVAL);
            self.tracking.leave(actor.0, cohort);
        }
    }
}

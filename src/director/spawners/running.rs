//! One spawner at work: its members, its timers, and what it does when one is due.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Request, Surroundings};
use crate::base::{Actor, Random, Time, nanos};
use crate::content::Content;
use crate::rules::{Factory, Interval, Placement, Spawner};

const RESPAWN_SECONDS: f64 = 60.0;

/// One body that a point or a factory will ask for.
#[derive(Clone)]
pub(in crate::director) struct Timer {
    pub due: Time,
    pub wait: Wait,
    /// A factory's definition for it.
    pub npc: Option<String>,
    /// Whom it replaces, and the number of that one's spawner.
    pub replaces: Option<(Actor, u64)>,
}

/// What a timer is waiting out, so that it can follow a change of that setting.
#[derive(Clone, Copy)]
pub(in crate::director) enum Wait {
    InitialDelay,
    Respawn { since: Time },
    Other,
}

pub(in crate::director) struct Running {
    pub spec: Arc<Spawner>,
    /// The most that it may hold, which for a point can come from its definition.
    pub cap: usize,
    pub random: Random,
    /// Its living actors, in order.
    pub members: Vec<Actor>,
    /// Its spawns that the host has yet to answer.
    pub pending: usize,
    /// Earliest first.
    pub timers: VecDeque<Timer>,
    /// A volume's next check, or a factory's next wave.
    pub next_round: Option<Time>,
    /// How many waves a factory has sent, or how many packs a volume has.
    pub waves: u64,
    /// A volume had a player near at its last check.
    pub is_active: bool,
    /// Its `when` was false when last asked.
    pub is_shut: bool,
}

impl Running {
    pub fn new(spec: Spawner, content: &Content, random: Random, now: Time) -> Running {
        let mut running = Running {
            cap: Running::cap_of(&spec, content),
            spec: Arc::new(spec),
            random,
            members: Vec::new(),
            pending: 0,
            timers: VecDeque::new(),
            next_round: None,
            waves: 0,
            is_active: false,
            is_shut: false,
        };
        match &*running.spec.clone() {
            Spawner::Point(point) if point.spawn_on_start => {
                running.add_timers(running.cap, now.after(point.initial_delay), Wait::InitialDelay);
            }
            Spawner::Point(_) | Spawner::Pool(_) => {}
            Spawner::Volume(_) => running.next_round = Some(now),
            Spawner::Factory(factory) => {
                running.next_round = Some(now.after(factory.initial_delay.unwrap_or(factory.spawn_interval)))
            }
        }
        running
    }

    pub fn cap_of(spec: &Spawner, content: &Content) -> usize {
        let cap = match spec {
            Spawner::Point(point) => {
                point.max_instances.or_else(|| content.definition(&point.npc)?.0.max_active).unwrap_or(1)
            }
            Spawner::Volume(volume) => volume.max_npcs,
            Spawner::Factory(factory) => factory.max_alive,
            Spawner::Pool(pool) => pool.max_alive,
        };
        cap as usize
    }

    /// Goes on under a spec of the same kind, or under changed content, with the schedule that it now calls for.
    pub fn update(&mut self, spec: Arc<Spawner>, content: &Content, now: Time) {
        let old_cap = self.cap;
        let old = std::mem::replace(&mut self.spec, spec.clone());
        self.cap = Running::cap_of(&spec, content);
        if let (Some(round), Some(was), Some(is)) = (self.next_round, interval(&old), interval(&spec))
            && was != is
            && round > now
        {
            self.next_round = Some(Time(round.0.saturating_sub(was).saturating_add(is)).max(now));
        }
        if !matches!(*spec, Spawner::Pool(_)) {
            let seconds = respawn_seconds(&spec, content).unwrap_or(0.0.into());
            for timer in &mut self.timers {
                if let Wait::Respawn { since } = timer.wait {
                    timer.due = timer.due.min(since.after(seconds.high)).max(since.after(seconds.low));
                }
            }
            self.timers.make_contiguous().sort_by_key(|timer| timer.due);
        }
        let (Spawner::Point(old), Spawner::Point(point)) = (&*old, &*spec) else { return };
        for timer in &mut self.timers {
            if let Wait::InitialDelay = timer.wait {
                timer.due = timer.due.after(point.initial_delay - old.initial_delay);
            }
        }
        self.timers.make_contiguous().sort_by_key(|timer| timer.due);
        if point.spawn_on_start {
            let added = if old.spawn_on_start { self.cap.saturating_sub(old_cap) } else { self.cap };
            self.add_timers(added.min(self.idle_slots()), now, Wait::Other);
        }
    }

    pub fn due(&self) -> Option<Time> {
        self.timers
            .front()
            .map(|timer| timer.due)
            .into_iter()
            .chain(self.next_round)
            .min()
            .filter(|_| !self.is_shut)
    }

    /// Starts a respawn timer. Returns false unless it is a point with a slot that is empty and has none.
    pub fn start_timer(&mut self, content: &Content, now: Time) -> bool {
        matches!(*self.spec, Spawner::Point(_)) && self.keep_slot_empty(None, content, now)
    }

    fn keep_slot_empty(&mut self, replaces: Option<(Actor, u64)>, content: &Content, now: Time) -> bool {
        let Some(seconds) = respawn_seconds(&self.spec, content).filter(|_| self.idle_slots() > 0) else {
            return false;
        };
        let due = now.after(seconds.roll(&mut self.random));
        self.add_timer(Timer { due, wait: Wait::Respawn { since: now }, npc: None, replaces });
        true
    }

    pub(super) fn respawn_at(&mut self, due: Time) {
        for timer in self.timers.iter_mut().filter(|timer| matches!(timer.wait, Wait::Respawn { .. })) {
            timer.due = due;
            timer.wait = Wait::Other;
        }
        self.timers.make_contiguous().sort_by_key(|timer| timer.due);
    }

    /// Has a point that spawns by itself fill its idle slots.
    pub(super) fn fill(&mut self, now: Time) {
        if matches!(&*self.spec, Spawner::Point(point) if point.spawn_on_start) {
            self.add_timers(self.idle_slots(), now, Wait::Other);
        }
    }

    /// How many of its slots have a body, or one on the way.
    pub(super) fn slots_taken(&self) -> usize {
        self.members.len() + self.pending + self.timers.len()
    }

    /// Returns how many timers a point had.
    pub fn cancel_timers(&mut self) -> usize {
        match *self.spec {
            Spawner::Point(_) => self.timers.drain(..).len(),
            _ => 0,
        }
    }

    pub(super) fn add_member(&mut self, actor: Actor) {
        self.members.insert(self.members.partition_point(|&other| other < actor), actor);
    }

    pub(super) fn release(
        &mut self,
        (actor, number): (Actor, u64),
        has_died: bool,
        content: &Content,
        now: Time,
    ) {
        if let Ok(index) = self.members.binary_search(&actor) {
            self.members.remove(index);
        }
        // A volume that lets a member go has lost nothing.
        if has_died || !matches!(*self.spec, Spawner::Volume(_)) {
            self.keep_slot_empty(Some((actor, number)), content, now);
        }
    }

    /// Puts off the respawns that are due, while their pack's settings hold them back.
    fn hold_respawns(&mut self, now: Time) {
        for timer in &mut self.timers {
            let Wait::Respawn { since } = &mut timer.wait else { continue };
            let due = timer.due.max(now.after(super::RETRY_SECONDS));
            // A reload counts the wait from its start, so that moves too.
            *since = Time(since.0.saturating_add(due.0.saturating_sub(timer.due.0)));
            timer.due = due;
        }
        self.timers.make_contiguous().sort_by_key(|timer| timer.due);
    }

    /// A volume needs no retry, as it asks at each check anyway.
    pub(super) fn retry(&mut self, npc: String, due: Time) {
        if !matches!(*self.spec, Spawner::Volume(_)) {
            self.add_timer(Timer { due, wait: Wait::Other, npc: Some(npc), replaces: None });
        }
    }

    pub(super) fn run(&mut self, around: &Surroundings) -> Vec<Request> {
        let now = around.population.world.now;
        match (&*self.spec.clone(), self.take_round(now)) {
            (Spawner::Volume(volume), Some(_)) => {
                self.take_due_timers(now);
                return self.check_volume(volume, around);
            }
            (Spawner::Factory(factory), Some(round)) => self.queue_wave(factory, round),
            (Spawner::Point(point), _)
                if point.pack.as_deref().is_some_and(|pack| around.holds_respawns_of(pack)) =>
            {
                self.hold_respawns(now)
            }
            _ => {}
        }
        self.take_due_timers(now)
    }

    /// Returns `None` if it is at its cap.
    pub(super) fn run_out_of_turn(&mut self, around: &Surroundings) -> Option<Vec<Request>> {
        let now = around.population.world.now;
        if self.room() == 0 {
            return None;
        }
        match &*self.spec.clone() {
            Spawner::Point(_) => {
                // It fills the slot of the next timer, unless a slot has none.
                if self.idle_slots() == 0 {
                    self.timers.pop_front();
                }
                self.add_timers(1, now, Wait::Other);
            }
            Spawner::Volume(volume) => {
                if self.idle_slots() == 0 {
                    self.timers.pop_front();
                }
                return Some(self.roll_in(volume, None, self.idle_slots(), around));
            }
            Spawner::Pool(_) => return None,
            Spawner::Factory(factory) => self.queue_wave(factory, now),
        }
        Some(self.take_due_timers(now))
    }

    /// How many more bodies it could hold.
    pub(super) fn room(&self) -> usize {
        self.cap.saturating_sub(self.members.len().saturating_add(self.pending))
    }

    /// How many slots have neither a body nor a timer.
    pub(super) fn idle_slots(&self) -> usize {
        self.room().saturating_sub(self.timers.len())
    }

    /// Returns the time of the round that is due, if one is, and schedules the next. Rounds keep their phase,
    /// and those that a huge tick passed over are not made up.
    fn take_round(&mut self, now: Time) -> Option<Time> {
        let round = self.next_round.filter(|&round| round <= now)?;
        let interval = interval(&self.spec)?;
        let latest = Time(now.0 - now.0.saturating_sub(round.0) % interval);
        self.next_round = Some(Time(latest.0.saturating_add(interval)));
        Some(latest)
    }

    fn take_due_timers(&mut self, now: Time) -> Vec<Request> {
        let room = self.room();
        let due = self.timers.partition_point(|timer| timer.due <= now);
        let mut requests = Vec::new();
        for timer in self.timers.drain(..due).take(room) {
            match &*self.spec {
                Spawner::Point(point) => requests.push(Request::new(Placement {
                    anchor: Some(point.at),
                    facing: point.facing,
                    patrol_points: point.patrol_points.clone(),
                    roam_radius: point.wander_radius,
                    pack: point.pack.clone(),
                    with: point.with.clone(),
                    path: point.path.clone(),
                    bounds: point.bounds.clone(),
                    ..Placement::new(&point.npc)
                })),
                Spawner::Factory(factory) => requests.push(Request::new(Placement {
                    anchor: Some(factory.at),
                    route: Some(factory.route.clone()),
                    faction: factory.faction.clone(),
                    ..Placement::new(timer.npc.unwrap_or_default())
                })),
                Spawner::Volume(_) | Spawner::Pool(_) => {}
            }
        }
        requests
    }

    fn queue_wave(&mut self, factory: &Factory, start: Time) {
        self.waves = self.waves.wrapping_add(1);
        for (place, npc) in factory.members(self.waves).take(self.idle_slots()).enumerate() {
            let due = start.after(factory.wave_spacing * place as f64);
            self.add_timer(Timer { due, wait: Wait::Other, npc: Some(npc.into()), replaces: None });
        }
    }

    pub(super) fn add_timers(&mut self, count: usize, due: Time, wait: Wait) {
        for _ in 0..count {
            self.add_timer(Timer { due, wait, npc: None, replaces: None });
        }
    }

    pub(super) fn add_timer(&mut self, timer: Timer) {
        self.timers.insert(self.timers.partition_point(|other| other.due <= timer.due), timer);
    }
}

/// Nanoseconds between a volume's checks or a factory's waves.
fn interval(spec: &Spawner) -> Option<i64> {
    let seconds = match spec {
        Spawner::Volume(volume) => volume.spawn_interval,
        Spawner::Factory(factory) => factory.spawn_interval,
        Spawner::Point(_) | Spawner::Pool(_) => return None,
    };
    Some(nanos(seconds).max(1))
}

fn respawn_seconds(spec: &Spawner, content: &Content) -> Option<Interval> {
    match spec {
        Spawner::Point(point) => {
            let given = point.respawn_seconds().or_else(|| content.definition(&point.npc)?.0.respawn_time);
            given.or(Some(RESPAWN_SECONDS.into()))
        }
        Spawner::Volume(volume) => volume.respawn_seconds(),
        Spawner::Factory(_) | Spawner::Pool(_) => None,
    }
}

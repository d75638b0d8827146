//! The sandbox's world, and what happens in it between thinks.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Hook;
use super::abilities::Landing;
use super::body::{Body, Cast};
use super::paths::Paths;
use crate::content::Scenario;
use crate::{Control, Director, Error, Goal, Progress, Time};

pub(super) const NPC_HEALTH: f64 = 100.0;
pub(super) const METRES_A_SECOND: f32 = 6.0;

/// A scripted hit or heal that comes again and again.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RepeatedStep {
    pub from: u32,
    pub to: u32,
    pub amount: f64,
    pub heals: bool,
    pub every: f64,
    pub next: Time,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Game {
    pub now: Time,
    /// By id. Ids are never reused, so an event can always be given its names.
    pub bodies: Vec<Body>,
    /// How many bodies each spawner has named.
    pub numbered: BTreeMap<String, u64>,
    #[serde(rename = "routines")]
    pub repeats: Vec<RepeatedStep>,
    /// Spawned bodies that have died, each with when it is cleared away.
    pub corpses: VecDeque<(Time, u32)>,
    /// The obstacles that have been opened.
    #[serde(default)]
    pub open_doors: BTreeSet<String>,
    /// The ids of the bodies that are not gone, in order, so that a long run does not slow down.
    #[serde(skip)]
    pub present: Vec<u32>,
    #[serde(skip)]
    spare_ids: Vec<u32>,
    /// Whether each body may be walking or casting, so that a tick can skip the rest.
    #[serde(skip)]
    pub busy: Vec<bool>,
    #[serde(skip)]
    ids: FxHashMap<Arc<str>, u32>,
    #[serde(skip)]
    pub paths: Paths,
    #[serde(skip)]
    pub scenario: Arc<Scenario>,
    #[serde(skip)]
    pub lent: Vec<(Option<u32>, Box<dyn Any + Send + Sync>)>,
    #[serde(skip)]
    pub hook: Option<Box<dyn Hook>>,
    /// The commands that nodes have sent since the log last looked.
    #[serde(skip)]
    pub commands: Vec<(u32, &'static str)>,
    /// Instant abilities that reach others through the director, and so wait until it is free.
    #[serde(skip)]
    pub unlanded: Vec<(u32, Cast)>,
    /// What abilities have done since the log last looked.
    #[serde(skip)]
    pub landings: VecDeque<Landing>,
}

impl Game {
    pub fn new(scenario: &Arc<Scenario>) -> Game {
        Game { paths: Paths::new(scenario, &BTreeSet::new()), scenario: scenario.clone(), ..Game::default() }
    }

    /// Fills in what a save leaves out.
    pub fn restored(self, scenario: &Arc<Scenario>) -> Game {
        let Game { now, bodies, numbered, repeats, corpses, open_doors, .. } = self;
        let paths = Paths::new(scenario, &open_doors);
        let mut game = Game { now, numbered, repeats, corpses, open_doors, paths, ..Game::new(scenario) };
        for body in bodies {
            game.add(body);
        }
        game
    }

    /// A body with the usual speed and health. It is not yet in the world.
    pub fn default_body(&self, name: &str, at: Vec3) -> Body {
        let speed = METRES_A_SECOND * self.scenario.units_per_metre;
        Body { name: name.into(), at, speed, health: NPC_HEALTH, max_health: NPC_HEALTH, ..Body::default() }
    }

    pub fn add(&mut self, body: Body) -> u32 {
        let id = self.bodies.len() as u32;
        self.ids.insert(body.name.clone(), id);
        if !body.gone {
            self.present.push(id);
        }
        self.bodies.push(body);
        self.busy.push(true);
        id
    }

    /// Undoes the last [`Game::add`].
    pub fn undo_add(&mut self, id: u32) {
        self.ids.retain(|_, each| *each != id);
        self.bodies.truncate(id as usize);
        self.present.retain(|&each| each < id);
        self.busy.truncate(id as usize);
    }

    pub fn id(&self, name: &str) -> Option<u32> {
        self.ids.get(name).copied()
    }

    pub fn require(&self, name: &str) -> Result<u32, Error> {
        self.id(name).ok_or_else(|| {
            Error::unknown("actor", name, self.present.iter().map(|&id| &*self.bodies[id as usize].name))
        })
    }

    pub fn living(&mut self, id: u32) -> Option<&mut Body> {
        self.bodies.get_mut(id as usize).filter(|body| body.is_alive())
    }

    /// Whether it is alive and in the world.
    pub fn is_alive(&self, id: u32) -> bool {
        self.bodies.get(id as usize).is_some_and(Body::is_alive)
    }

    /// Moves every body on by `dt` seconds, and lands the abilities and repeated steps that are due.
    pub fn step(&mut self, dt: f32, director: &mut Director<u32>) {
        for id in director.controlled() {
            self.run_if_feared(id, dt, director);
        }
        // A copy, as what one body does may add or remove others.
        let mut ids = std::mem::take(&mut self.spare_ids);
        ids.clone_from(&self.present);
        for &id in &ids {
            if self.busy[id as usize] {
                if let Some((ticket, progress)) = self.walk(id, dt) {
                    director.report_progress(ticket, progress);
                }
                self.finish_casts(id, director);
                let body = &self.bodies[id as usize];
                self.busy[id as usize] = body.walk.is_some() || !body.casts.is_empty();
            }
        }
        self.spare_ids = ids;
        for index in 0..self.repeats.len() {
            let repeat = self.repeats[index];
            if repeat.next <= self.now && self.living(repeat.from).is_some() {
                self.repeats[index].next = repeat.next.after(repeat.every).max(self.now);
                if repeat.heals {
                    self.heal(repeat.from, repeat.to, repeat.amount, director);
                } else {
                    self.damage(repeat.from, repeat.to, repeat.amount, director);
                }
            }
        }
        let is_alive = |id: u32| self.bodies.get(id as usize).is_some_and(Body::is_alive);
        self.repeats.retain(|repeat| is_alive(repeat.from) && is_alive(repeat.to));
        while let Some(&(until, id)) = self.corpses.front()
            && until <= self.now
        {
            self.corpses.pop_front();
            self.remove(id, director);
        }
    }

    /// Runs a feared NPC straight away from its target, unless it is held still or an obstacle is in the way.
    fn run_if_feared(&mut self, id: u32, dt: f32, director: &Director<u32>) {
        let Some(npc) = director.npc(id) else { return };
        let is_running =
            npc.controls().next().is_some() && npc.controls().all(|(kind, _)| kind == Control::Feared);
        let Some(target) = npc.target().filter(|_| is_running) else { return };
        let up = self.paths.up;
        let from = self.bodies[target as usize].at;
        let body = &mut self.bodies[id as usize];
        let heading = up.bearing(from.into(), body.at.into());
        let to = up.offset(body.at.into(), heading, body.speed * dt).into();
        if self.paths.is_clear(up.flatten(body.at), up.flatten(to)) {
            body.at = to;
            body.heading = Some(heading);
        }
    }

    pub fn note_immunity(&mut self, id: u32, director: &Director<u32>) {
        if let Some(body) = self.bodies.get_mut(id as usize) {
            body.is_immune = director.npc(id).is_some_and(|npc| npc.is_immune());
        }
    }

    /// Every move under way then finds a new path, or fails.
    pub fn set_door(&mut self, name: &str, is_open: bool) {
        if is_open {
            self.open_doors.insert(name.into());
        } else {
            self.open_doors.remove(name);
        }
        self.paths = Paths::new(&self.scenario, &self.open_doors);
        for walk in self.bodies.iter_mut().filter_map(|body| body.walk.as_mut()) {
            walk.forget_path();
        }
    }

    /// Walks one body. Returns an NPC's ticket when its path has been found, or its move ends.
    pub fn walk(&mut self, id: u32, dt: f32) -> Option<(crate::Ticket, Progress)> {
        let goal = match self.bodies[id as usize].walk.as_ref()?.goal {
            Goal::Point(point) => Some(point.into()),
            Goal::Actor(target) => {
                self.bodies.get(target as usize).filter(|body| !body.gone).map(|body| body.at)
            }
        };
        let Body { walk, at, speed, heading, .. } = &mut self.bodies[id as usize];
        let before = *at;
        let ongoing = walk.as_mut()?;
        if ongoing.found_at.is_some_and(|time| time > self.now) {
            return None;
        }
        let is_just_found = ongoing.found_at.take().is_some();
        let stride = if is_just_found {
            0.0
        } else {
            *speed * dt * ongoing.order.map_or(1.0, |order| order.speed_factor)
        };
        let progress =
            goal.map_or(Progress::Failed, |goal| ongoing.advance(at, goal, stride, &mut self.paths));
        if self.paths.up.ground_distance(*at, before) > 0.0
            && ongoing.order.is_none_or(|order| !order.keeps_facing)
        {
            *heading = Some(self.paths.up.bearing(before.into(), (*at).into()));
        }
        if progress.is_live() {
            return ongoing.order.filter(|_| is_just_found).map(|order| (order.ticket, progress));
        }
        let order = walk.take()?.order?;
        Some((order.ticket, progress))
    }

    /// Takes health from a living body. Returns whether that kills it.
    pub fn hurt(&mut self, id: u32, amount: f64) -> Option<bool> {
        let body = self.living(id)?;
        let taken = if body.invulnerable || body.is_immune { 0.0 } else { amount };
        body.health = (body.health - taken).max(0.0);
        Some(body.health <= 0.0 && self.kill(id))
    }

    /// Returns false if it was not alive.
    pub fn kill(&mut self, id: u32) -> bool {
        let Some(body) = self.living(id) else { return false };
        body.health = 0.0;
        body.dead = true;
        body.walk = None;
        true
    }

    /// Hurts a body, and tells the director of the damage and of any death.
    pub fn damage(&mut self, from: u32, to: u32, amount: f64, director: &mut Director<u32>) {
        self.note_immunity(to, director);
        let Some(killed) = self.hurt(to, amount) else { return };
        if director.is_player(from) {
            self.turn_toward(from, self.bodies[to as usize].at);
        }
        director.report_damage(from, to, amount);
        if killed {
            director.report_death(self, to, Some(from));
        }
    }

    pub fn turn_toward(&mut self, id: u32, place: Vec3) {
        let body = &mut self.bodies[id as usize];
        if self.paths.up.ground_distance(body.at, place) > 0.0 {
            body.heading = Some(self.paths.up.bearing(body.at.into(), place.into()));
        }
    }

    pub fn heal(&mut self, from: u32, to: u32, amount: f64, director: &mut Director<u32>) {
        let Some(body) = self.living(to) else { return };
        let restored = amount.min(body.max_health - body.health);
        body.health += restored;
        director.report_heal(from, to, restored);
    }

    pub fn remove(&mut self, id: u32, director: &mut Director<u32>) {
        director.remove(self, id);
        crate::Host::despawn(self, id);
    }
}

//! A host that refuses, delays, repeats and forgets, and that keeps books on every ticket.

use std::collections::{BTreeMap, BTreeSet};

use aggro::prelude::*;
use aggro::{Spawn, SpawnTicket, Spawned};
use glam::Vec3;
use rand::RngExt;
use rand_pcg::Pcg32;

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Here,
    Away,
    Nonsense,
}

pub struct Careless {
    pub random: Pcg32,
    /// It has begun to answer everything truly and promptly.
    pub is_reformed: bool,
    pub bodies: BTreeMap<u32, (Vec3, Presence)>,
    /// The moves that the director has not yet stopped or replaced.
    pub moves: BTreeMap<u32, Move<u32>>,
    /// The casts that neither side has ended.
    pub casts: BTreeSet<Ticket>,
    issued: BTreeSet<Ticket>,
    cancelled: BTreeSet<Ticket>,
    pub spawns: Vec<(SpawnTicket, Vec3)>,
    next_id: u32,
}

impl Careless {
    pub fn new(random: Pcg32, first_id: u32) -> Careless {
        Careless {
            random,
            is_reformed: false,
            bodies: BTreeMap::new(),
            moves: BTreeMap::new(),
            casts: BTreeSet::new(),
            issued: BTreeSet::new(),
            cancelled: BTreeSet::new(),
            spawns: Vec::new(),
            next_id: first_id,
        }
    }

    pub fn add_body(&mut self, at: Vec3) -> u32 {
        self.next_id += 1;
        self.bodies.insert(self.next_id, (at, Presence::Here));
        self.next_id
    }

    /// Moves the bodies, and answers some or all of what is owed.
    pub fn step(&mut self, director: &mut Director<u32>, dt: f32) {
        for (npc, order) in self.moves.clone() {
            let goal = match order.goal {
                Goal::Point(point) => Some(Vec3::from(point)),
                Goal::Actor(actor) => self.bodies.get(&actor).map(|&(at, _)| at),
            };
            let (Some(goal), Some((at, _))) = (goal, self.bodies.get_mut(&npc)) else {
                director.report_progress(order.ticket, Progress::Failed);
                continue;
            };
            *at = at.move_towards(goal, 600.0 * dt * order.speed_factor);
            let progress = if order.has_arrived((*at).into(), goal.into()) {
                Progress::Done
            } else {
                Progress::Underway
            };
            if self.is_prompt() {
                director.report_progress(order.ticket, progress);
            }
        }
        for ticket in self.casts.clone() {
            if self.is_prompt() {
                self.casts.remove(&ticket);
                director.report_progress(ticket, Progress::Done);
            }
        }
        for (ticket, at) in std::mem::take(&mut self.spawns) {
            if self.is_prompt() {
                let body = self.add_body(at);
                director.report_spawn(self, ticket, Some(body));
            } else {
                self.spawns.push((ticket, at));
            }
        }
    }

    /// Gives any answer to any ticket that it has ever had.
    pub fn answer_at_random(&mut self, director: &mut Director<u32>) {
        let index = self.random.random_range(0..=self.issued.len());
        if let Some(&ticket) = self.issued.iter().nth(index) {
            let progress = self.answer(ticket);
            director.report_progress(ticket, progress);
        }
    }

    fn is_prompt(&mut self) -> bool {
        self.is_reformed || self.random.random_bool(0.2)
    }

    fn answer(&mut self, ticket: Ticket) -> Progress {
        let answers =
            [Progress::Underway, Progress::Underway, Progress::Pending, Progress::Done, Progress::Failed];
        let progress = answers[if self.is_reformed { 0 } else { self.random.random_range(0..answers.len()) }];
        if !progress.is_live() {
            self.casts.remove(&ticket);
        }
        progress
    }
}

impl Movement for Careless {
    type Id = u32;

    fn position(&self, actor: u32) -> Option<[f32; 3]> {
        match *self.bodies.get(&actor)? {
            (at, Presence::Here) => Some(at.into()),
            (_, Presence::Away) => None,
            (_, Presence::Nonsense) => Some([f32::NAN; 3]),
        }
    }

    fn start_move(&mut self, npc: u32, order: &Move<u32>) -> Progress {
        self.moves.insert(npc, *order);
        self.issued.insert(order.ticket);
        self.answer(order.ticket)
    }

    fn stop(&mut self, npc: u32) {
        assert!(self.moves.remove(&npc).is_some(), "{npc} is stopped with no move");
    }

    fn teleport(&mut self, npc: u32, to: [f32; 3]) {
        if let Some((at, _)) = self.bodies.get_mut(&npc) {
            *at = to.into();
        }
    }
}

impl Abilities for Careless {
    fn activate(&mut self, npc: u32, activation: &Activation<u32>, reports: &mut Reports<u32>) -> Progress {
        assert!(self.issued.insert(activation.ticket), "a ticket is issued twice");
        // The content casts this one only in reactions, where no cast is ever cancelled.
        if activation.ability.tag() != "burst" {
            self.casts.insert(activation.ticket);
        }
        if let Some(target) = activation.target.filter(|_| !self.is_reformed) {
            reports.damage(npc, target, 5.0);
            if self.random.random_bool(0.03) {
                reports.death(target, Some(npc));
            }
        }
        self.answer(activation.ticket)
    }

    fn cancel(&mut self, _: u32, ticket: Ticket) {
        assert!(self.issued.contains(&ticket), "an unknown ticket is cancelled");
        assert!(self.cancelled.insert(ticket), "a ticket is cancelled twice");
        self.casts.remove(&ticket);
    }
}

impl Host for Careless {
    fn spawn(&mut self, request: &Spawn<u32>) -> Spawned<u32> {
        match self.random.random_range(0..4) {
            0 if !self.is_reformed => Spawned::Refused,
            1 => {
                self.spawns.push((request.ticket, request.at.into()));
                Spawned::Pending
            }
            _ => Spawned::Created(self.add_body(request.at.into())),
        }
    }

    fn despawn(&mut self, actor: u32) {
        assert!(self.bodies.remove(&actor).is_some(), "{actor} is despawned twice");
    }
}

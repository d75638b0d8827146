//! A zone with a trivial host: a body jumps to its goal once it would have walked there. Players
//! drift across the zone and hit whoever strikes them.

use std::time::Instant;

use aggro::prelude::*;
use aggro::{EventFilter, LevelOfDetail, NpcView};
use cpu_time::ThreadTime;
use glam::Vec3;

use crate::Side;
use crate::random::Random;

pub const STEP: f64 = 0.05;
pub const WAYPOINTS: [[f32; 3]; 3] = [[900.0, 0.0, 0.0], [300.0, 700.0, 0.0], [0.0, 0.0, 0.0]];
const AREA_FOR_EACH_NPC: f32 = 1.6e6;
const LONGEST_DELAY: usize = 256;

const CONTENT: &str = r#"[
    Tree(name: "melee", root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [FindThreatTarget, MoveToTarget, PlayAbility(ability: "bite")]),
        Patrol(wait_min: 3, wait_max: 3),
    ])),
    Npc(name: "wolf", tree: "melee", faction: "beasts", abilities: ["bite"],
        patrol: Waypoint, patrol_points: [(900, 0, 0), (300, 700, 0), (0, 0, 0)]),
]"#;

#[derive(Clone, Copy)]
pub struct Plan {
    pub npcs: u32,
    pub players: u32,
    /// Further NPCs, far from every player.
    pub far_npcs: u32,
    pub level_of_detail: bool,
    pub parallel: bool,
}

impl Plan {
    pub fn awake(npcs: u32) -> Plan {
        Plan { npcs, players: npcs / 50, far_npcs: 0, level_of_detail: false, parallel: false }
    }

    pub fn side(self) -> f32 {
        (self.npcs as f32 * AREA_FOR_EACH_NPC).sqrt()
    }
}

#[derive(Clone, Copy)]
enum Deed {
    Walk(Goal<u32>),
    Strike(u32),
}

/// Ids are the NPCs, then the players, then the far NPCs.
pub struct Ground<T> {
    pub tick: u64,
    pub places: Vec<Vec3>,
    /// What each NPC is doing, with its ticket.
    deeds: Vec<Option<(T, Deed)>>,
    /// By tick, who may be finishing then.
    calendar: Vec<Vec<(u32, T)>>,
    sum: u64,
}

impl<T: Copy + PartialEq> Ground<T> {
    /// The order of the calls within a tick does not count.
    pub fn note(&mut self, npc: u32, what: u64) {
        let mixed = (u64::from(npc) << 40 | self.tick << 16 ^ what).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.sum = self.sum.wrapping_add(mixed ^ mixed >> 29);
    }

    pub fn walk(&mut self, npc: u32, ticket: T, goal: Goal<u32>, speed_factor: f32) {
        let distance = self.places[npc as usize].distance(self.place_of(goal));
        let ticks = (distance / (30.0 * speed_factor)) as usize + npc as usize % 16;
        self.begin(npc, ticket, Deed::Walk(goal), ticks.clamp(1, 150));
    }

    pub fn strike(&mut self, npc: u32, ticket: T, target: u32) {
        self.note(npc, target.into());
        self.begin(npc, ticket, Deed::Strike(target), 20);
    }

    pub fn halt(&mut self, npc: u32) {
        self.note(npc, 1);
        self.deeds[npc as usize] = None;
    }

    fn begin(&mut self, npc: u32, ticket: T, deed: Deed, ticks: usize) {
        self.note(npc, 2 + ticks as u64);
        self.deeds[npc as usize] = Some((ticket, deed));
        self.calendar[(self.tick as usize + ticks) % LONGEST_DELAY].push((npc, ticket));
    }

    fn place_of(&self, goal: Goal<u32>) -> Vec3 {
        match goal {
            Goal::Point(point) => point.into(),
            Goal::Actor(actor) => self.places[actor as usize],
        }
    }
}

/// A deed that is done, and for a strike the player who hits back.
pub type News<T> = (u32, T, Option<u32>);

pub trait Minds {
    type Ticket: Copy + PartialEq;
    /// Takes in the news, and lets the NPCs that are due think.
    fn tick(&mut self, ground: &mut Ground<Self::Ticket>, news: &[News<Self::Ticket>]);
}

pub struct Zone<M: Minds> {
    pub minds: M,
    ground: Ground<M::Ticket>,
    plan: Plan,
    drifts: Vec<Vec3>,
    news: Vec<News<M::Ticket>>,
}

impl<M: Minds> Zone<M> {
    pub fn new(plan: Plan, minds: impl FnOnce(Plan, &mut Ground<M::Ticket>) -> M) -> Self {
        let (mut dice, side) = (Random::new(1, 0), f64::from(plan.side()));
        let mut anywhere = |_| Vec3::new(dice.between(0.0, side) as f32, dice.between(0.0, side) as f32, 0.0);
        let mut places: Vec<Vec3> = (0..plan.npcs + plan.players).map(&mut anywhere).collect();
        places.extend((0..plan.far_npcs).map(|id| anywhere(id) * 10.0 + Vec3::X * 1e6));
        let mut dice = Random::new(2, 0);
        let drifts = (0..plan.players).map(|_| (dice.in_disc() * 12.0).extend(0.0)).collect();
        let mut ground = Ground {
            tick: 0,
            deeds: vec![None; places.len()],
            places,
            calendar: vec![vec![]; LONGEST_DELAY],
            sum: 0,
        };
        Zone { minds: minds(plan, &mut ground), ground, plan, drifts, news: Vec::new() }
    }

    /// Returns the seconds that the minds took. The game's own step is not counted.
    pub fn tick(&mut self) -> f64 {
        let (ground, side) = (&mut self.ground, self.plan.side());
        for (place, drift) in ground.places[self.plan.npcs as usize..].iter_mut().zip(&self.drifts) {
            *place = (*place + *drift).rem_euclid(Vec3::splat(side));
        }
        self.news.clear();
        for (npc, ticket) in std::mem::take(&mut ground.calendar[ground.tick as usize % LONGEST_DELAY]) {
            match ground.deeds[npc as usize].take_if(|(current, _)| *current == ticket) {
                Some((_, Deed::Walk(goal))) => {
                    ground.places[npc as usize] = ground.place_of(goal);
                    self.news.push((npc, ticket, None));
                }
                Some((_, Deed::Strike(target))) => self.news.push((npc, ticket, Some(target))),
                None => {}
            }
        }
        let started = Instant::now();
        self.minds.tick(ground, &self.news);
        ground.tick += 1;
        started.elapsed().as_secs_f64()
    }
}

impl<M: Minds> Side for Zone<M> {
    fn round(&mut self) -> f64 {
        (0..4).map(|_| self.tick()).sum()
    }

    fn checksum(&self) -> u64 {
        self.ground.sum
    }
}

impl Movement for Ground<Ticket> {
    type Id = u32;

    fn position(&self, actor: u32) -> Option<[f32; 3]> {
        Some(self.places[actor as usize].into())
    }

    fn start_move(&mut self, npc: u32, order: &Move<u32>) -> Progress {
        self.walk(npc, order.ticket, order.goal, order.speed_factor);
        Progress::Underway
    }

    fn stop(&mut self, npc: u32) {
        self.halt(npc);
    }

    fn teleport(&mut self, npc: u32, to: [f32; 3]) {
        self.places[npc as usize] = to.into();
    }
}

impl Abilities for Ground<Ticket> {
    fn activate(&mut self, npc: u32, activation: &Activation<u32>, _: &mut Reports<u32>) -> Progress {
        self.strike(npc, activation.ticket, activation.target.unwrap_or(npc));
        Progress::Underway
    }

    fn cancel(&mut self, npc: u32, _: Ticket) {
        self.halt(npc);
    }
}

impl Host for Ground<Ticket> {
    fn restore_health(&mut self, npc: u32, _: f64) {
        self.note(npc, 0);
    }
}

pub struct Directed {
    director: Director<u32>,
    parallel: bool,
    pub processor_time: ProcessorTime,
}

/// Seconds of the calling thread, over all ticks.
#[derive(Clone, Copy, Default)]
pub struct ProcessorTime {
    pub reports: f64,
    pub thinking: f64,
}

impl Directed {
    pub fn zone(plan: Plan) -> Zone<Directed> {
        Zone::new(plan, |plan, ground| {
            let (mut settings, mut detail) = (Settings::default(), LevelOfDetail::default());
            (detail.slow_beyond, detail.sleep_beyond) = (None, Some(Distance::metres(400.0)));
            (settings.events, settings.level_of_detail) =
                (EventFilter::NONE, plan.level_of_detail.then_some(detail));
            let mut director =
                Director::new(Content::from_ron(CONTENT).expect("content"), settings).expect("settings");
            for id in 0..ground.places.len() as u32 {
                let is_player = (plan.npcs..plan.npcs + plan.players).contains(&id);
                if is_player {
                    director.add_player(id, "players")
                } else {
                    director.add_npc(ground, id, "wolf")
                }
                .expect("a new id");
            }
            Directed { director, parallel: plan.parallel, processor_time: ProcessorTime::default() }
        })
    }

    pub fn count(&self, wanted: impl Fn(&NpcView<u32>) -> bool) -> usize {
        self.director.npcs().filter(wanted).count()
    }
}

impl Minds for Directed {
    type Ticket = Ticket;

    fn tick(&mut self, ground: &mut Ground<Ticket>, news: &[News<Ticket>]) {
        let started = ThreadTime::now();
        self.director.advance(if ground.tick == 0 { 0.0 } else { STEP });
        for &(npc, ticket, avenger) in news {
            self.director.report_progress(ticket, Progress::Done);
            avenger.map(|player| self.director.report_damage(player, npc, 10.0));
        }
        let reported = ThreadTime::now();
        if self.parallel {
            self.director.think_parallel(ground)
        } else {
            self.director.think(ground)
        }
        self.processor_time.reports += reported.duration_since(started).as_secs_f64();
        self.processor_time.thinking += reported.elapsed().as_secs_f64();
    }
}

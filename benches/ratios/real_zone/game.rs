//! The game of the real zone: hostile factions side by side, bodies that walk on every tick,
//! and players who hit back.

use std::time::Instant;

use aggro::Goal;
use glam::Vec3;

pub const NPCS: u32 = 20_000;
pub const PLAYERS: u32 = NPCS / 50;
pub const MOST_FACTIONS: u32 = 8;
pub const STEP: f64 = 0.05;
pub const SEED: u64 = 7;
/// One NPC to 160 square metres.
pub const SIDE: f32 = 178_885.0;
/// Keeps everyone at positive coordinates.
pub const MARGIN: f32 = 10_000.0;

const STRIDE: f32 = 20.0;
const CAST_TICKS: u64 = 20;
const DAZE_TICKS: u64 = 30;
const DAZED_EACH_TICK: u64 = 5;
const HIT: f64 = 0.04;

#[derive(Clone, Copy, PartialEq)]
pub enum Ability {
    Bite,
    Howl,
    Mend,
}

/// The game's own data, which a guard reads.
pub struct Daze(pub bool);

#[derive(Clone, Copy)]
enum Action {
    Walk { goal: Goal<u32>, radius: f32, stride: f32 },
    Cast { ability: Ability, target: u32, ends: u64 },
}

pub enum News<T> {
    Done { npc: u32, ticket: T },
    Hit { from: u32, to: u32 },
}

/// Ids are the NPCs, and then the players.
pub struct Game<T> {
    pub tick: u64,
    pub factions: u32,
    pub places: Vec<Vec3>,
    pub health: Vec<f64>,
    pub dazes: Vec<Daze>,
    actions: Vec<Option<(T, Action)>>,
    drifts: Vec<Vec3>,
    /// Of every command and event, whatever their order within a tick.
    sum: u64,
    /// The same, in order.
    sequence: u64,
}

fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (value ^ value >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// A fixed number from 0 to 1 for each id and purpose.
fn share(id: u32, purpose: u64) -> f32 {
    (mix(mix(purpose << 32 | u64::from(id))) >> 40) as f32 / (1 << 24) as f32
}

/// Each faction has a strip of the zone.
pub fn faction_at(place: Vec3, factions: u32) -> u32 {
    (((place.x - MARGIN) / SIDE * factions as f32) as u32).min(factions - 1)
}

pub fn is_roamer(npc: u32) -> bool {
    npc.is_multiple_of(2)
}

impl<T: Copy> Game<T> {
    fn new(factions: u32) -> Self {
        let place = |id| Vec3::new(MARGIN + SIDE * share(id, 1), MARGIN + SIDE * share(id, 2), 0.0);
        let drift = |id| Vec3::new(share(id, 3) - 0.5, share(id, 4) - 0.5, 0.0) * STRIDE;
        Game {
            tick: 0,
            factions,
            places: (0..NPCS + PLAYERS).map(place).collect(),
            health: vec![1.0; (NPCS + PLAYERS) as usize],
            dazes: (0..NPCS + PLAYERS).map(|_| Daze(false)).collect(),
            actions: vec![None; NPCS as usize],
            drifts: (0..PLAYERS).map(drift).collect(),
            sum: 0,
            sequence: 0,
        }
    }

    pub fn note(&mut self, npc: u32, kind: u8, detail: u32) {
        let mixed = mix(u64::from(npc) << 48 ^ self.tick << 32 ^ u64::from(kind) << 24 ^ u64::from(detail));
        self.sum = self.sum.wrapping_add(mixed);
        self.sequence = self.sequence.rotate_left(1) ^ mixed;
    }

    pub fn walk(&mut self, npc: u32, ticket: T, goal: Goal<u32>, radius: f32, speed_factor: f32) {
        self.note(npc, b'w', self.place_of(goal).x as u32);
        let stride = STRIDE * speed_factor;
        self.actions[npc as usize] = Some((ticket, Action::Walk { goal, radius, stride }));
    }

    pub fn cast(&mut self, npc: u32, ticket: T, ability: Ability, target: u32) {
        self.note(npc, b'c', ability as u32);
        let ends = self.tick + CAST_TICKS;
        self.actions[npc as usize] = Some((ticket, Action::Cast { ability, target, ends }));
    }

    pub fn halt(&mut self, npc: u32) {
        self.note(npc, b'h', 0);
        self.actions[npc as usize] = None;
    }

    pub fn heal(&mut self, npc: u32, share: f64) {
        self.note(npc, b'r', 0);
        self.health[npc as usize] = (self.health[npc as usize] + share).min(1.0);
    }

    fn place_of(&self, goal: Goal<u32>) -> Vec3 {
        match goal {
            Goal::Point(point) => point.into(),
            Goal::Actor(actor) => self.places[actor as usize],
        }
    }

    fn step(&mut self, news: &mut Vec<News<T>>) {
        for (place, drift) in self.places[NPCS as usize..].iter_mut().zip(&mut self.drifts) {
            *place += *drift;
            if place.truncate().min_element() < MARGIN || place.max_element() > MARGIN + SIDE {
                *drift = -*drift;
            }
        }
        let victim = |turn: u64| (mix(turn) % u64::from(NPCS)) as usize;
        for turn in self.tick * DAZED_EACH_TICK..(self.tick + 1) * DAZED_EACH_TICK {
            self.dazes[victim(turn)].0 = false;
            self.dazes[victim(turn + DAZE_TICKS * DAZED_EACH_TICK)].0 = true;
        }
        for npc in 0..NPCS {
            let Some((ticket, action)) = self.actions[npc as usize] else { continue };
            if self.advance(npc, action, news) {
                self.actions[npc as usize] = None;
                news.push(News::Done { npc, ticket });
            }
        }
    }

    /// Returns whether the action is done.
    fn advance(&mut self, npc: u32, action: Action, news: &mut Vec<News<T>>) -> bool {
        match action {
            Action::Walk { goal, radius, stride } => {
                let goal = self.place_of(goal);
                let place = &mut self.places[npc as usize];
                *place = place.move_towards(goal, stride);
                return place.distance(goal) <= radius;
            }
            Action::Cast { ends, .. } if self.tick < ends => return false,
            Action::Cast { ability: Ability::Howl, .. } => {}
            Action::Cast { ability: Ability::Mend, .. } => self.health[npc as usize] = 1.0,
            Action::Cast { ability: Ability::Bite, target, .. } => {
                self.hit(npc, target, news);
                if target >= NPCS {
                    self.hit(target, npc, news);
                }
            }
        }
        true
    }

    /// No one dies, so that the zone stays the same size.
    fn hit(&mut self, from: u32, to: u32, news: &mut Vec<News<T>>) {
        self.health[to as usize] = (self.health[to as usize] - HIT).max(HIT);
        news.push(News::Hit { from, to });
    }
}

pub trait Minds {
    type Ticket: Copy;
    /// Takes in the news, lets the NPCs that are due think, and gives the game each event.
    fn tick(&mut self, game: &mut Game<Self::Ticket>, news: &[News<Self::Ticket>]);
}

pub struct RealZone<M: Minds> {
    pub minds: M,
    game: Game<M::Ticket>,
    news: Vec<News<M::Ticket>>,
}

impl<M: Minds> RealZone<M> {
    pub fn new(factions: u32, minds: impl FnOnce(&mut Game<M::Ticket>) -> M) -> Self {
        let mut game = Game::new(factions);
        RealZone { minds: minds(&mut game), game, news: Vec::new() }
    }

    /// Plays one think interval. Returns the seconds that the minds took, without the game's own step.
    pub fn play_round(&mut self) -> f64 {
        let mut seconds = 0.0;
        for _ in 0..4 {
            self.news.clear();
            self.game.step(&mut self.news);
            let started = Instant::now();
            self.minds.tick(&mut self.game, &self.news);
            seconds += started.elapsed().as_secs_f64();
            self.game.tick += 1;
        }
        seconds
    }

    /// Of every command and event so far: whatever their order within a tick, and in order.
    pub fn checksums(&self) -> (u64, u64) {
        (self.game.sum, self.game.sequence)
    }
}

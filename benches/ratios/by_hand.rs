//! The director's peer: the same patrol, sight, threat and leash rules, written for this one game.

use aggro::Goal;
use glam::Vec3;

use crate::zone::{Ground, Minds, News, Plan, STEP, WAYPOINTS};

const AGGRO: f32 = 1500.0;
const SOFT_LEASH: f32 = 3000.0;
const LEASH: f32 = 4000.0;
const CELL: f32 = 3200.0;
/// The logarithm of the share of threat that outlasts a tick.
const FADE: f64 = -0.051_293_294_387_550_54 * STEP;
const NO_ONE: u32 = u32::MAX;

/// Whether a chase leads on out of the soft zone.
pub fn is_held_back(home: Vec3, at: Vec3, quarry: Vec3) -> bool {
    let (way, outward) = (quarry - at, at - home);
    outward.length() > SOFT_LEASH
        && way.dot(outward) >= std::f32::consts::FRAC_1_SQRT_2 * way.length() * outward.length()
}

/// How many quick switches there have been running, after one more that comes so many ticks after the last.
pub fn flips_after(flips: u8, ticks: u64, is_overtaken: bool) -> u8 {
    if ticks > 80 { 0 } else { flips.saturating_add(is_overtaken.into()) }
}

pub fn switch_gap(flips: u8) -> u32 {
    if flips >= 5 { 60 } else { 10 }
}

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Nothing,
    Walking,
    Resting { until: u64 },
    Chasing { quarry: u32, speed: f32 },
    Striking,
    Returning,
}

struct Grudge {
    player: u32,
    value: f64,
    since: u64,
    fought: bool,
    /// Until when distance does not count, after a hit that may have come from afar.
    far_until: u64,
    was_hit: bool,
}

impl Grudge {
    fn value(&self, now: u64) -> f64 {
        if now == self.since { self.value } else { self.value * libm::exp(FADE * (now - self.since) as f64) }
    }
}

struct Wolf {
    anchor: Vec3,
    home: Vec3,
    doing: Doing,
    /// The host has said that what it is doing is done.
    done: bool,
    woken: bool,
    waypoint: u8,
    ticket: u32,
    target: u32,
    switched: u64,
    flips: u8,
    grudges: Vec<Grudge>,
}

impl Wolf {
    fn anger(&mut self, player: u32, amount: f64, fought: bool, now: u64) {
        let index = self.grudges.iter().position(|grudge| grudge.player == player).unwrap_or_else(|| {
            self.grudges.push(Grudge {
                player,
                value: 0.0,
                since: now,
                fought,
                far_until: 0,
                was_hit: false,
            });
            self.grudges.len() - 1
        });
        let grudge = &mut self.grudges[index];
        let value = grudge.value(now);
        grudge.value = value + if fought { amount } else { amount.min(25.0 - value).max(0.0) };
        (grudge.since, grudge.fought) = (now, grudge.fought || fought);
        if fought {
            grudge.far_until = now + 100;
            grudge.was_hit = true;
        }
    }

    fn choose(&mut self, at: Vec3, now: u64) {
        let current = self.grudges.iter().find(|grudge| grudge.player == self.target);
        if current.is_some()
            && (self.grudges.len() == 1 || now < self.switched + u64::from(switch_gap(self.flips)))
        {
            return;
        }
        let bar = current.map_or((false, -1.0), |grudge| (grudge.fought, grudge.value(now) * 1.1));
        let ranked = self.grudges.iter().map(|grudge| ((grudge.fought, grudge.value(now)), grudge.player));
        if let Some((_, player)) =
            ranked.filter(|&(rank, _)| rank > bar).reduce(|a, b| if b.0 > a.0 { b } else { a })
        {
            self.home = if self.target == NO_ONE { at } else { self.home };
            self.flips = flips_after(self.flips, now - self.switched, current.is_some());
            (self.target, self.switched) = (player, now);
        }
    }

    fn abort(&mut self, id: u32, ground: &mut Ground<u32>) {
        match std::mem::replace(&mut self.doing, Doing::Nothing) {
            Doing::Nothing | Doing::Resting { .. } => {}
            Doing::Striking if self.done => {}
            _ => ground.halt(id),
        }
    }

    fn begin(&mut self, doing: Doing) -> u32 {
        (self.doing, self.done, self.ticket) = (doing, false, self.ticket + 1);
        self.ticket
    }

    fn leash(&mut self, id: u32, at: Vec3, ground: &mut Ground<u32>) {
        self.abort(id, ground);
        self.grudges.clear();
        self.flips = 0;
        self.target = NO_ONE;
        if at.distance(self.home) <= 50.0 {
            return ground.note(id, 0);
        }
        ground.walk(id, self.begin(Doing::Returning), Goal::Point(self.home.into()), 1.0);
    }

    fn think(&mut self, id: u32, players: &Players, seen: &mut Vec<(f32, u32)>, ground: &mut Ground<u32>) {
        let (at, now) = (ground.places[id as usize], ground.tick);
        if self.doing == Doing::Returning {
            ground.note(id, 0);
            if self.done {
                self.abort(id, ground);
                ground.note(id, 0);
                self.patrol(id, at, ground);
            }
            return;
        }
        if !self.grudges.is_empty() {
            self.grudges.retain_mut(|grudge| {
                let is_near = ground.places[grudge.player as usize].distance(at) <= 6000.0;
                if std::mem::take(&mut grudge.was_hit) && is_near {
                    grudge.far_until = 0;
                }
                now < grudge.since + 300 && (is_near || now < grudge.far_until)
            });
            if self.grudges.is_empty() && self.target != NO_ONE {
                return self.leash(id, at, ground);
            }
            self.choose(at, now);
        }
        players.near(at, &ground.places, seen);
        if !seen.is_empty() {
            seen.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let home = if self.target == NO_ONE { at } else { self.home };
            for (_, player) in seen.drain(..) {
                if self.grudges.iter().any(|grudge| grudge.player == player)
                    || ground.places[player as usize].distance(home) <= LEASH
                {
                    self.anger(player, 1.0, false, now);
                }
            }
            self.choose(at, now);
        }
        match self.target {
            NO_ONE => self.patrol(id, at, ground),
            _ if at.distance(self.home) > LEASH => self.leash(id, at, ground),
            _ => self.fight(id, at, ground),
        }
    }

    fn fight(&mut self, id: u32, at: Vec3, ground: &mut Ground<u32>) {
        let speed = if is_held_back(self.home, at, ground.places[self.target as usize]) { 0.6 } else { 1.0 };
        let chase = Doing::Chasing { quarry: self.target, speed };
        let arrived = match self.doing {
            Doing::Striking if !self.done => return,
            Doing::Chasing { quarry, .. } if quarry == self.target && self.done => true,
            doing if doing == chase => return,
            Doing::Chasing { .. } => false,
            _ => {
                self.abort(id, ground);
                false
            }
        };
        if arrived || at.distance(ground.places[self.target as usize]) <= 100.0 {
            self.abort(id, ground);
            ground.strike(id, self.begin(Doing::Striking), self.target);
        } else {
            ground.walk(id, self.begin(chase), Goal::Actor(self.target), speed);
        }
    }

    fn patrol(&mut self, id: u32, at: Vec3, ground: &mut Ground<u32>) {
        match self.doing {
            Doing::Resting { until } if ground.tick < until => return,
            Doing::Walking if !self.done => return,
            Doing::Walking => ground.halt(id),
            _ => {
                let point = self.anchor + Vec3::from(WAYPOINTS[usize::from(self.waypoint)]);
                if at.distance(point) > 100.0 {
                    return ground.walk(id, self.begin(Doing::Walking), Goal::Point(point.into()), 1.0);
                }
            }
        }
        (self.doing, self.waypoint) = (Doing::Resting { until: ground.tick + 60 }, (self.waypoint + 1) % 3);
    }
}

/// A dense grid of the players, made afresh at each tick.
struct Players {
    first: u32,
    across: usize,
    heads: Vec<u32>,
    next: Vec<u32>,
}

impl Players {
    fn cell(&self, coordinate: f32) -> usize {
        ((coordinate * (1.0 / CELL)) as usize).min(self.across - 1)
    }

    fn rebuild(&mut self, places: &[Vec3]) {
        self.heads.fill(NO_ONE);
        for index in 0..self.next.len() {
            let at = places[self.first as usize + index];
            let cell = self.cell(at.y) * self.across + self.cell(at.x);
            self.next[index] = std::mem::replace(&mut self.heads[cell], index as u32);
        }
    }

    fn near(&self, at: Vec3, places: &[Vec3], seen: &mut Vec<(f32, u32)>) {
        for y in self.cell(at.y - AGGRO)..self.cell(at.y + AGGRO) + 1 {
            for x in self.cell(at.x - AGGRO)..self.cell(at.x + AGGRO) + 1 {
                let mut index = self.heads[y * self.across + x];
                while index != NO_ONE {
                    let distance = places[(self.first + index) as usize].distance(at);
                    if distance <= AGGRO {
                        seen.push((distance, self.first + index));
                    }
                    index = self.next[index as usize];
                }
            }
        }
    }
}

pub struct ByHand {
    wolves: Vec<Wolf>,
    /// Who thinks on each of the four ticks of a think interval.
    turns: [Vec<u32>; 4],
    woken: Vec<u32>,
    players: Players,
    seen: Vec<(f32, u32)>,
}

/// The tick on which the director has this NPC think.
pub fn turn_of(id: u32) -> usize {
    let phase = if id < 4096 { id } else { id >> (id.ilog2() - 7).max(6) }.reverse_bits() >> 26;
    phase.div_ceil(16) as usize
}

impl ByHand {
    pub fn new(plan: Plan, ground: &mut Ground<u32>) -> ByHand {
        let wolf = |&anchor| Wolf {
            anchor,
            home: anchor,
            doing: Doing::Nothing,
            done: false,
            woken: false,
            waypoint: 0,
            ticket: 0,
            target: NO_ONE,
            switched: 0,
            flips: 0,
            grudges: Vec::new(),
        };
        let across = (plan.side() / CELL) as usize + 1;
        ByHand {
            wolves: ground.places[..plan.npcs as usize].iter().map(wolf).collect(),
            turns: [0, 1, 2, 3].map(|turn| (0..plan.npcs).filter(|&id| turn_of(id) % 4 == turn).collect()),
            woken: Vec::new(),
            players: Players {
                first: plan.npcs,
                across,
                heads: vec![NO_ONE; across * across],
                next: vec![0; plan.players as usize],
            },
            seen: Vec::new(),
        }
    }
}

impl Minds for ByHand {
    type Ticket = u32;

    fn tick(&mut self, ground: &mut Ground<u32>, news: &[News<u32>]) {
        self.players.rebuild(&ground.places);
        for &(id, _, avenger) in news {
            let wolf = &mut self.wolves[id as usize];
            (wolf.done, wolf.woken) = (true, true);
            self.woken.push(id);
            avenger.into_iter().for_each(|player| wolf.anger(player, 10.0, true, ground.tick));
        }
        for &id in &self.turns[ground.tick as usize % 4] {
            let wolf = &mut self.wolves[id as usize];
            if !wolf.woken && (ground.tick > 0 || turn_of(id) == 0) {
                wolf.think(id, &self.players, &mut self.seen, ground);
            }
        }
        for id in self.woken.drain(..) {
            let wolf = &mut self.wolves[id as usize];
            wolf.woken = false;
            wolf.think(id, &self.players, &mut self.seen, ground);
        }
    }
}

//! The director's peer in the real zone: the same rules and events, written for this one game.

mod turns;

pub use turns::ByHand;

use aggro::{Goal, NpcState};
use glam::Vec3;

use super::game::{self, Ability, Game, Minds, NPCS, News, PLAYERS, SEED};
use super::sight::Sight;
use crate::by_hand::{flips_after, is_held_back, switch_gap, turn_of};
use crate::random::Random;
use crate::zone::WAYPOINTS;

const LEASH: f32 = 4000.0;
const FORGET_BEYOND: f32 = 6000.0;
const FORGET_TICKS: u32 = 300;
const HOWL_TICKS: u32 = 120;
const NO_ONE: u32 = NPCS + PLAYERS;
const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Nothing,
    Walking,
    Resting { until: u32 },
    Dazed { until: u32 },
    Chasing { quarry: u32, is_slow: bool },
    Casting(Ability),
    Returning,
}

struct Threat {
    source: u32,
    value: f64,
    stored_at: u32,
    touched_at: u32,
    fought: bool,
}

/// What every think of one tick shares.
struct Tick {
    now: u32,
    sight: Sight,
    /// What is left of threat after so many ticks.
    fades: Vec<f64>,
    seen: Vec<(f32, u32)>,
    events: Vec<(u32, u8, u32)>,
    /// By tick, who is to think out of turn.
    alarms: Vec<Vec<u32>>,
    /// Who was leashing when this tick began, and who has since begun or ceased to.
    is_leashing: Vec<bool>,
    turned: Vec<u32>,
    /// By source, those who may have threat from it.
    holders: Vec<Vec<u32>>,
}

impl Tick {
    fn value(&self, threat: &Threat) -> f64 {
        threat.value * self.fades[(self.now - threat.stored_at) as usize]
    }

    fn wake(&mut self, id: u32, tick: u32) {
        self.alarms[tick as usize % 128].push(id);
    }
}

struct Beast {
    id: u32,
    state: NpcState,
    doing: Doing,
    /// The game has said that what it is doing is done.
    done: bool,
    woken: bool,
    owes_alert: bool,
    waypoint: u8,
    target: u32,
    switched_at: u32,
    flips: u8,
    howl_at: u32,
    threats: Vec<Threat>,
    anchor: Vec3,
    home: Vec3,
    roams_to: Option<Vec3>,
    random: Random,
}

impl Beast {
    fn set_state(&mut self, state: NpcState, tick: &mut Tick) {
        if state != self.state {
            if state == NpcState::Leashing || self.state == NpcState::Leashing {
                tick.turned.push(self.id);
            }
            self.state = state;
            tick.events.push((self.id, b'S', state as u32));
        }
    }

    fn add_threat(&mut self, source: u32, amount: f64, fought: bool, tick: &mut Tick) {
        let now = tick.now;
        let Some(threat) = self.threats.iter_mut().find(|threat| threat.source == source) else {
            let holders = &mut tick.holders[source as usize];
            if !holders.contains(&self.id) {
                holders.push(self.id);
            }
            return self.threats.push(Threat {
                source,
                value: amount,
                stored_at: now,
                touched_at: now,
                fought,
            });
        };
        let value = tick.value(threat);
        let added = if fought { amount } else { amount.min(25.0 - value).max(0.0) };
        *threat = Threat {
            source,
            value: value + added,
            stored_at: now,
            touched_at: now,
            fought: threat.fought || fought,
        };
    }

    fn choose_target(&mut self, at: Vec3, tick: &mut Tick) {
        let current = self.threats.iter().find(|threat| threat.source == self.target);
        if current.is_some()
            && (self.threats.len() == 1 || tick.now < self.switched_at + switch_gap(self.flips))
        {
            return;
        }
        let mut bar = current.map_or((false, -1.0), |threat| (threat.fought, tick.value(threat) * 1.1));
        let mut best = self.target;
        for threat in &self.threats {
            if (threat.fought, tick.value(threat)) > bar {
                bar = (threat.fought, tick.value(threat));
                best = threat.source;
            }
        }
        if best == self.target {
            return;
        }
        self.flips = flips_after(self.flips, (tick.now - self.switched_at).into(), current.is_some());
        if self.state != NpcState::Combat {
            self.home = self.leash_centre(at);
            self.owes_alert = true;
            self.set_state(NpcState::Combat, tick);
        }
        self.target = best;
        self.switched_at = tick.now;
        tick.events.push((self.id, b'T', best));
    }

    fn leash_centre(&self, at: Vec3) -> Vec3 {
        if self.state == NpcState::Combat || game::is_roamer(self.id) { self.home } else { at }
    }

    fn abort(&mut self, tick: &mut Tick, game: &mut Game<()>) {
        match std::mem::replace(&mut self.doing, Doing::Nothing) {
            Doing::Nothing | Doing::Resting { .. } | Doing::Dazed { .. } => {}
            Doing::Casting(_) if self.done => {}
            Doing::Casting(_) => {
                game.halt(self.id);
                tick.events.push((self.id, b'A', 2));
            }
            _ => game.halt(self.id),
        }
    }

    fn walk(&mut self, doing: Doing, goal: Goal<u32>, radius: f32, speed: f32, game: &mut Game<()>) {
        self.doing = doing;
        self.done = false;
        game.walk(self.id, (), goal, radius, speed);
    }

    fn is_casting(&self, ability: Ability) -> bool {
        self.doing == Doing::Casting(ability) && !self.done
    }

    fn cast(&mut self, ability: Ability, tick: &mut Tick, game: &mut Game<()>) {
        self.abort(tick, game);
        self.doing = Doing::Casting(ability);
        self.done = false;
        game.cast(self.id, (), ability, self.target);
        tick.events.push((self.id, b'A', 0));
    }

    fn leash(&mut self, at: Vec3, tick: &mut Tick, game: &mut Game<()>) {
        tick.events.extend([(self.id, b'L', at.distance(self.home) as u32), (self.id, b'T', NO_ONE)]);
        self.set_state(NpcState::Leashing, tick);
        self.abort(tick, game);
        self.threats.clear();
        self.flips = 0;
        self.target = NO_ONE;
        // While it leashes, this is when it was last healed.
        self.switched_at = tick.now;
        if at.distance(self.home) <= 50.0 {
            return self.reset(tick, game);
        }
        self.walk(Doing::Returning, Goal::Point(self.home.into()), 50.0, 1.0, game);
    }

    fn reset(&mut self, tick: &mut Tick, game: &mut Game<()>) {
        self.abort(tick, game);
        self.set_state(NpcState::Resetting, tick);
        tick.events.extend([(self.id, b'R', 0), (self.id, b'R', 1)]);
        game.heal(self.id, 1.0);
        self.howl_at = NEVER;
        self.set_state(NpcState::Idle, tick);
    }

    #[inline]
    fn think(&mut self, tick: &mut Tick, game: &mut Game<()>) {
        let at = game.places[self.id as usize];
        tick.sight.note_place(self.id, at);
        if self.state == NpcState::Leashing {
            game.heal(self.id, 0.05 * game::STEP * f64::from(tick.now - self.switched_at));
            self.switched_at = tick.now;
            if self.done {
                self.reset(tick, game);
                self.act(at, tick, game);
            }
            return;
        }
        if !self.threats.is_empty() || self.state == NpcState::Combat {
            self.threats.retain(|threat| {
                tick.now < threat.touched_at + FORGET_TICKS
                    && game.places[threat.source as usize].distance(at) <= FORGET_BEYOND
            });
            if self.threats.is_empty() {
                return self.leash(at, tick, game);
            }
            self.choose_target(at, tick);
            if std::mem::take(&mut self.owes_alert) {
                tick.events.push((self.id, b'E', 0));
            }
        }
        tick.sight.look(self.id, at, &game.places, &mut tick.seen);
        if !tick.seen.is_empty() {
            self.notice(at, tick, game);
        }
        if self.state == NpcState::Combat && at.distance(self.home) > LEASH {
            return self.leash(at, tick, game);
        }
        self.act(at, tick, game);
    }

    fn notice(&mut self, at: Vec3, tick: &mut Tick, game: &Game<()>) {
        tick.seen.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let centre = self.leash_centre(at);
        for index in 0..tick.seen.len() {
            let other = tick.seen[index].1;
            if self.threats.iter().any(|threat| threat.source == other)
                || (!tick.is_leashing[other as usize]
                    && game.places[other as usize].distance(centre) <= LEASH)
            {
                self.add_threat(other, 1.0, false, tick);
            }
        }
        tick.seen.clear();
        self.choose_target(at, tick);
        if self.owes_alert {
            tick.wake(self.id, tick.now + 1);
        }
    }

    #[inline]
    fn act(&mut self, at: Vec3, tick: &mut Tick, game: &mut Game<()>) {
        let is_fighting = self.state == NpcState::Combat;
        let mut state = NpcState::Idle;
        if game.dazes[self.id as usize].0 {
            if !matches!(self.doing, Doing::Dazed { until } if tick.now < until) {
                self.abort(tick, game);
                self.doing = Doing::Dazed { until: tick.now + 20 };
                tick.wake(self.id, tick.now + 20);
            }
        } else if game.health[self.id as usize] < 0.3 {
            if !self.is_casting(Ability::Mend) {
                self.cast(Ability::Mend, tick, game);
            }
        } else if is_fighting {
            self.fight(at, tick, game);
        } else {
            self.patrol(at, tick, game);
            state = NpcState::Patrol;
        }
        if !is_fighting {
            self.set_state(state, tick);
        }
    }

    fn fight(&mut self, at: Vec3, tick: &mut Tick, game: &mut Game<()>) {
        if self.howl_at <= tick.now || self.howl_at == NEVER {
            if self.howl_at != NEVER {
                self.cast(Ability::Howl, tick, game);
            }
            self.howl_at = tick.now + HOWL_TICKS;
            tick.wake(self.id, self.howl_at);
        }
        if self.is_casting(Ability::Howl) || self.is_casting(Ability::Bite) {
            return;
        }
        let is_slow = is_held_back(self.home, at, game.places[self.target as usize]);
        let chase = Doing::Chasing { quarry: self.target, is_slow };
        let has_arrived = match self.doing {
            Doing::Chasing { quarry, .. } if quarry == self.target && self.done => true,
            doing if doing == chase => return,
            Doing::Chasing { .. } => false,
            _ => {
                self.abort(tick, game);
                false
            }
        };
        if has_arrived || at.distance(game.places[self.target as usize]) <= 100.0 {
            self.cast(Ability::Bite, tick, game);
        } else {
            self.walk(chase, Goal::Actor(self.target), 100.0, if is_slow { 0.6 } else { 1.0 }, game);
        }
    }

    #[inline]
    fn patrol(&mut self, at: Vec3, tick: &mut Tick, game: &mut Game<()>) {
        match self.doing {
            Doing::Resting { until } if tick.now < until => return,
            Doing::Walking if !self.done => return,
            Doing::Walking => game.halt(self.id),
            _ => {
                self.abort(tick, game);
                let point = self.next_point();
                if at.distance(point) > 100.0 {
                    return self.walk(Doing::Walking, Goal::Point(point.into()), 100.0, 1.0, game);
                }
            }
        }
        self.roams_to = None;
        self.waypoint = (self.waypoint + 1) % 3;
        let wait = self.random.between(2.0, 5.0) / game::STEP;
        self.doing = Doing::Resting { until: tick.now + wait.ceil() as u32 };
    }

    fn next_point(&mut self) -> Vec3 {
        if !game::is_roamer(self.id) {
            return self.anchor + Vec3::from(WAYPOINTS[usize::from(self.waypoint)]);
        }
        *self.roams_to.get_or_insert_with(|| self.anchor + (self.random.in_disc() * 800.0).extend(0.0))
    }
}

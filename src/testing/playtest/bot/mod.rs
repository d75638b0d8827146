//! A player with one habit. It looks at the sandbox, and answers with ordinary steps of a script.
//!
//! Bots bend the game's rules and do not break them: they hit only while they stand, in range and in sight.

mod habit;
mod scene;
mod tricks;

use glam::Vec3;
pub(super) use habit::{Habit, PLAIN_HABITS};
use rustc_hash::FxHashSet;
use scene::Scene;

use super::places::{open_place, rounded};
use super::stage::Spot;
use crate::NpcView;
use crate::base::Random;
use crate::testing::Sandbox;

/// Seconds between a bot's decisions.
const REACTION: f64 = 0.5;
/// In metres.
const MELEE: f32 = 4.0;
const RANGE: f32 = 30.0;

/// What a bot is given to do in one run.
pub(super) struct Role {
    pub habit: Habit,
    /// Where it likes to stand.
    pub post: Option<Vec3>,
    pub spot: Spot,
    /// The share of its foe's health that it takes in a second.
    pub share: f64,
    pub leaves_at: f64,
}

pub(super) struct Bot {
    name: String,
    role: Role,
    random: Random,
    foe: Option<u32>,
    /// Whom it hits or heals again and again, and when it may next begin to.
    working_on: Option<u32>,
    ready_at: f64,
    goal: Option<Vec3>,
    /// Which way it leads NPCs, or where it is on its circle.
    bearing: f32,
    /// For a habit that goes back and forth.
    is_away: bool,
    thinks_at: f64,
    trick_at: f64,
    rises_at: Option<f64>,
    /// The steps that undo its tricks, each with its time.
    later: Vec<(f64, String)>,
    /// The branches that it has already broken into.
    punished: FxHashSet<(u32, usize)>,
    steps: Vec<String>,
}

impl Bot {
    pub fn new(name: &str, role: Role, mut random: Random) -> Bot {
        Bot {
            name: name.into(),
            role,
            foe: None,
            working_on: None,
            ready_at: 0.0,
            goal: None,
            bearing: random.length(0.0, 360.0),
            is_away: false,
            thinks_at: random.between(0.2, 3.0),
            trick_at: random.between(3.0, 15.0),
            rises_at: None,
            later: Vec::new(),
            punished: FxHashSet::default(),
            steps: Vec::new(),
            random,
        }
    }

    /// Its steps for this tick.
    pub fn act(&mut self, sandbox: &Sandbox) -> Vec<String> {
        let now = sandbox.time();
        let is_leaving = now >= self.role.leaves_at;
        self.steps
            .extend(self.later.extract_if(.., |(time, _)| *time <= now || is_leaving).map(|(_, step)| step));
        match sandbox.game.id(&self.name).filter(|&me| !sandbox.game.bodies[me as usize].gone) {
            None => {}
            // It logs out, or it dies and stays dead.
            Some(me) if is_leaving => {
                let verb = if self.random.chance(0.7) { "Remove" } else { "Kill" };
                self.steps.extend(sandbox.game.is_alive(me).then(|| format!("{verb}(who: {:?})", self.name)));
            }
            Some(me) if !sandbox.game.is_alive(me) => self.lie_dead(now),
            Some(me) => {
                let scene = Scene { sandbox, me, now };
                if self.role.habit == Habit::Stunner {
                    self.break_in(&scene);
                }
                if now >= self.thinks_at {
                    self.thinks_at = now + REACTION;
                    self.think(&scene);
                }
            }
        }
        std::mem::take(&mut self.steps)
    }

    fn lie_dead(&mut self, now: f64) {
        (self.working_on, self.goal) = (None, None);
        let rises_at = *self.rises_at.get_or_insert_with(|| now + *self.random.pick(&[0.5, 2.0, 6.0, 12.0]));
        if now >= rises_at {
            self.rises_at = None;
            self.steps.push(format!("Revive(who: {:?})", self.name));
        }
    }

    fn think(&mut self, scene: &Scene) {
        self.foe = self.choose_foe(scene);
        if scene.now >= self.trick_at {
            self.trick_at = scene.now + self.random.between(4.0, 16.0);
            self.trick(scene);
        }
        let foe = self.foe.and_then(|foe| scene.sandbox.director.npc(foe));
        let goal = self.place(scene, foe).filter(|goal| goal.distance(scene.body().at) > scene.metres(0.5));
        if let Some(goal) = goal {
            self.stop();
            if self.goal.is_none_or(|old| old.distance(goal) > scene.metres(2.0))
                || scene.body().walk.is_none()
            {
                let [x, y, z] = rounded(goal, &scene.sandbox.scenario);
                self.steps.push(format!("Move(who: {:?}, to: ({x}, {y}, {z}))", self.name));
                self.goal = Some(goal);
            }
            return;
        }
        if self.goal.take().is_some() && scene.body().walk.is_some() {
            self.steps.push(format!("Stop(who: {:?})", self.name));
        }
        let is_hidden = self.role.habit == Habit::Vanisher && !self.later.is_empty();
        let is_holding_fire = is_hidden || matches!(self.role.habit, Habit::Loiterer | Habit::Idler);
        let wanted = match foe {
            Some(foe) if self.role.habit == Habit::Healer => foe.target().filter(|&id| scene.is_friend(id)),
            Some(foe) if !is_holding_fire && scene.can_hit(foe.id(), self.range()) => Some(foe.id()),
            _ => None,
        };
        if wanted != self.working_on {
            self.stop();
        }
        if let Some(other) = wanted.filter(|_| self.working_on.is_none() && scene.now >= self.ready_at) {
            let verb = if self.role.habit == Habit::Healer { "Heal" } else { "Damage" };
            let every = *self.random.pick(&[0.5, 1.0, 1.0, 2.0]);
            let health = foe.map_or(0.0, |foe| scene.body_of(foe.id()).max_health);
            let (to, amount) = (scene.name(other), amount(health * self.role.share * every));
            self.steps
                .push(format!("{verb}(from: {:?}, to: {to:?}, amount: {amount}, every: {every})", self.name));
            (self.working_on, self.ready_at) = (Some(other), scene.now + every);
        }
    }

    fn stop(&mut self) {
        if self.working_on.take().is_some() {
            self.steps.push(format!("Stop(who: {:?})", self.name));
        }
    }

    fn range(&self) -> f32 {
        match self.role.habit {
            Habit::Tank => MELEE,
            Habit::Sniper => f32::INFINITY,
            _ => RANGE,
        }
    }

    /// It keeps its foe while it can, unless its habit calls for another.
    fn choose_foe(&mut self, scene: &Scene) -> Option<u32> {
        let spot = &self.role.spot;
        let is_foe = |id: u32| scene.sandbox.game.is_alive(id) && !scene.is_friend(id);
        let first = spot.npc.as_ref().and_then(|name| scene.sandbox.game.id(name));
        let is_add = |id: u32| scene.sandbox.director.npc(id).is_some_and(|npc| npc.summoner().is_some());
        let current = self.foe.filter(|&foe| is_foe(foe));
        let wants_another = match self.role.habit {
            Habit::Dragger => !current.is_some_and(is_add),
            Habit::Splitter => current == first,
            Habit::Dealer => self.random.chance(0.03),
            _ => false,
        };
        let usual = current.or(first.filter(|&first| is_foe(first)));
        if usual.is_some() && !wants_another {
            return usual;
        }
        let distance = |id: u32| scene.body_of(id).at.distance(scene.body().at);
        let others = scene
            .sandbox
            .director
            .npcs()
            .map(|npc| npc.id())
            .filter(|&id| Some(id) != usual && distance(id) < scene.metres(60.0) && is_foe(id));
        let is_wanted = |id: &u32| self.role.habit != Habit::Dragger || usual.is_none() || is_add(*id);
        others.filter(is_wanted).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).or(usual)
    }

    /// Where it wants to be. `None` is where it is.
    fn place(&mut self, scene: &Scene, foe: Option<NpcView<u32>>) -> Option<Vec3> {
        let Role { habit, post, ref spot, .. } = self.role;
        let (here, paths) = (scene.body().at, &scene.sandbox.game.paths);
        let outward = |bearing, distance| {
            open_place(paths, here, paths.up.offset(spot.at.into(), bearing, distance).into())
        };
        if post.is_some() && (habit != Habit::Hider || self.is_away) {
            return post;
        }
        let Some(foe) = foe else { return (here.distance(spot.at) > scene.metres(RANGE)).then_some(spot.at) };
        let foe_at = scene.body_of(foe.id()).at;
        let is_chased = foe.target() == Some(scene.me);
        let is_walking = scene.body().walk.is_some();
        match habit {
            Habit::Kiter | Habit::Splitter | Habit::Dragger if is_chased && is_walking => return self.goal,
            Habit::Kiter if is_chased && foe_at.distance(here) < scene.metres(10.0) => {
                self.bearing += 25.0;
                return Some(outward(self.bearing, spot.leash * self.random.length(0.8, 1.0)));
            }
            Habit::Splitter | Habit::Dragger if is_chased && foe_at.distance(here) < scene.metres(12.0) => {
                return Some(outward(self.bearing, here.distance(spot.at) + scene.metres(15.0)));
            }
            Habit::Leaver if self.is_away => {
                let is_outside = |distance: &f32| {
                    let at = paths.up.offset(spot.at.into(), self.bearing, *distance);
                    spot.room.as_ref().is_some_and(|room| !room.contains(at, paths.up))
                };
                let door = (1..60).map(|step| scene.metres(2.0 * step as f32)).find(is_outside);
                let wanted = paths.up.offset(
                    spot.at.into(),
                    self.bearing,
                    door.unwrap_or(spot.leash) + scene.metres(3.0),
                );
                return Some(open_place(paths, spot.at, wanted.into()));
            }
            _ => {}
        }
        (!scene.can_hit(foe.id(), self.range() * 0.8)).then_some(foe_at)
    }
}

/// With two figures, so that a scenario is easy to read.
fn amount(exact: f64) -> f64 {
    format!("{exact:.1e}").parse().unwrap_or(exact)
}

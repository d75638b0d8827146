//! One body, and how it walks.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::paths::Paths;
use crate::{Goal, Move, Progress, Ticket, Time, Up};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Body {
    pub at: Vec3,
    pub gone: bool,
    pub dead: bool,
    pub invulnerable: bool,
    /// A copy of what the director says, for when that cannot be asked.
    #[serde(skip)]
    pub is_immune: bool,
    pub speed: f32,
    pub radius: f32,
    pub walk: Option<Walk>,
    pub casts: Vec<Cast>,
    pub name: Arc<str>,
    pub facing: f32,
    pub health: f64,
    pub max_health: f64,
    pub attack_power: f64,
    /// Each ability that it has, with when its cooldown ends.
    pub abilities: Vec<(Arc<str>, Time)>,
    /// Which way it last walked, struck or turned. Until then it is `facing`.
    pub heading: Option<f32>,
    /// Each with when it wears off, if it does.
    pub tags: BTreeMap<Arc<str>, Option<Time>>,
    pub stats: BTreeMap<String, f64>,
    /// Until then the sandbox refuses its casts, though it says that they are ready.
    pub refuses_until: Time,
}

impl Body {
    pub fn is_alive(&self) -> bool {
        !(self.dead || self.gone)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cast {
    pub ticket: Ticket,
    pub tag: Arc<str>,
    pub target: Option<u32>,
    #[serde(default)]
    pub at: Option<[f32; 3]>,
    pub ends_at: Time,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Walk {
    pub goal: Goal<u32>,
    /// `None` for a scripted player, who may also step on to an obstacle.
    pub order: Option<Move<u32>>,
    /// The corners still to round, last first, and the goal that they were planned for.
    detour: Option<Box<(Vec<Vec2>, Vec2)>>,
    /// When its path will have been found. Until then it stands still.
    #[serde(default)]
    pub found_at: Option<Time>,
}

impl Walk {
    pub fn new(goal: Goal<u32>, order: Option<Move<u32>>) -> Walk {
        Walk { goal, order, detour: None, found_at: None }
    }

    pub fn forget_path(&mut self) {
        self.detour = None;
    }

    /// Moves `at` by up to `stride` toward a goal that is now at `goal`.
    pub fn advance(&mut self, at: &mut Vec3, goal: Vec3, stride: f32, paths: &mut Paths) -> Progress {
        let progress = self.follow_path(at, goal, stride, paths);
        let Some(order) = self.order.filter(|_| progress == Progress::Failed && paths.are_partial) else {
            return progress;
        };
        let up = paths.up;
        let Some(nearest) = paths.nearest_to(up.flatten(*at), up.flatten(goal)) else { return progress };
        let end = from_z_up(nearest.extend(up.to_z_up(*at).z), up);
        let progress = Walk::new(self.goal, None).follow_path(at, end, stride, paths);
        match progress {
            _ if order.has_arrived((*at).into(), goal.into()) => Progress::Done,
            Progress::Underway => progress,
            _ => Progress::Failed,
        }
    }

    /// The way is a straight line in three dimensions. Round an obstacle, it keeps one slope from start to end.
    fn follow_path(&mut self, at: &mut Vec3, goal: Vec3, mut stride: f32, paths: &mut Paths) -> Progress {
        let up = paths.up;
        let start = up.to_z_up(*at);
        let end = up.to_z_up(goal);
        let has_path = self.plan(start.truncate(), end.truncate(), paths);
        if !has_path && self.order.is_some() {
            return Progress::Failed;
        }
        let mut here = start;
        if let Some((corners, _)) = self.detour.as_deref_mut() {
            let slope = slope(start, corners, end);
            while let Some(&corner) = corners.last() {
                let corner = corner.extend(here.z + slope * here.truncate().distance(corner));
                if here.distance(corner) > stride {
                    *at += from_z_up(here.move_towards(corner, stride) - start, up);
                    return Progress::Underway;
                }
                stride -= here.distance(corner);
                here = corner;
                corners.pop();
            }
        }
        let left = (here.distance(end) - self.stopping_distance(end - here, paths.margin)).max(0.0);
        let arrives = left <= stride;
        if arrives && self.order.is_none() {
            *at = goal;
        } else {
            *at += from_z_up(here.move_towards(end, left.min(stride)) - start, up);
        }
        if arrives { Progress::Done } else { Progress::Underway }
    }

    /// Plans a detour if an obstacle is in the way and the goal has left the last plan behind. Returns
    /// false if there is no path.
    fn plan(&mut self, from: Vec2, to: Vec2, paths: &mut Paths) -> bool {
        if paths.is_clear(from, to) {
            self.detour = None;
            return true;
        }
        let is_stale = self.detour.as_deref().is_none_or(|(corners, planned)| {
            corners.is_empty() || planned.distance(to) > 10.0 * paths.margin
        });
        if is_stale {
            self.detour = paths.detour(from, to).map(|corners| Box::new((corners, to)));
        }
        self.detour.is_some()
    }

    /// How far short of the goal to stop. It is slightly inside the order's radius, so that rounding
    /// cannot leave the body outside. `last_leg` has Z up.
    fn stopping_distance(&self, last_leg: Vec3, margin: f32) -> f32 {
        let Some(order) = self.order else { return 0.0 };
        let mut distance = order.radius;
        if matches!(self.goal, Goal::Point(_)) && last_leg.z != 0.0 {
            // On a steep way, a wide radius is reached before the height is near enough.
            distance = distance.min(order.height_tolerance * last_leg.length() / last_leg.z.abs());
        }
        (distance - margin / 50.0).max(0.0)
    }
}

/// The height gained for each unit of ground, on the way round `corners` (last first). Z is up.
fn slope(start: Vec3, corners: &[Vec2], end: Vec3) -> f32 {
    let mut ground = 0.0;
    let mut next = end.truncate();
    for &corner in corners {
        ground += corner.distance(next);
        next = corner;
    }
    ground += start.truncate().distance(next);
    if ground > 0.0 { (end.z - start.z) / ground } else { 0.0 }
}

fn from_z_up(vector: Vec3, up: Up) -> Vec3 {
    match up {
        Up::Y => Vec3::new(vector.x, vector.z, -vector.y),
        Up::Z => vector,
    }
}

//! One body, and how it walks.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::paths::Paths;
use crate::{Goal, Move, Progress, Ticket, Time};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Body {
    pub at: Vec3,
    pub gone: bool,
    pub dead: bool,
    pub invulnerable: bool,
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
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cast {
    pub ticket: Ticket,
    pub tag: Arc<str>,
    pub target: Option<u32>,
    pub ends_at: Time,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Walk {
    pub goal: Goal<u32>,
    /// `None` for a scripted player, who may also step on to an obstacle.
    pub order: Option<Move<u32>>,
    /// The corners still to round, last first, and the goal that they were planned for.
    detour: Option<Box<(Vec<Vec2>, Vec2)>>,
}

impl Walk {
    pub fn new(goal: Goal<u32>, order: Option<Move<u32>>) -> Walk {
        Walk { goal, order, detour: None }
    }

    /// Goes up to `stride` toward a goal that is now at `goal`.
    pub fn advance(&mut self, at: &mut Vec3, goal: Vec3, mut stride: f32, paths: &mut Paths) -> Progress {
        let (up, margin) = (paths.up, paths.margin);
        let (mut here, there) = (up.flatten(*at), up.flatten(goal));
        let beneath = *at + up.level(there - here);
        if self.order.is_some_and(|order| !order.has_arrived(beneath.into(), goal.into())) {
            return Progress::Failed;
        }
        let in_view = paths.is_clear(here, there);
        if in_view {
            self.detour = None;
        } else if self
            .detour
            .as_deref()
            .is_none_or(|(corners, planned)| corners.is_empty() || planned.distance(there) > 10.0 * margin)
        {
            self.detour = paths.detour(here, there).map(|corners| Box::new((corners, there)));
            if self.detour.is_none() && self.order.is_some() {
                return Progress::Failed;
            }
        }
        while let Some((corners, _)) = self.detour.as_deref_mut()
            && let Some(&corner) = corners.last()
        {
            if here.distance(corner) > stride {
                *at += up.level(here.move_towards(corner, stride) - up.flatten(*at));
                return Progress::Underway;
            }
            (stride, here) = (stride - here.distance(corner), corner);
            corners.pop();
        }
        let left = (here.distance(there) - self.stopping_distance(up.height(goal - *at), margin)).max(0.0);
        let end = here.move_towards(there, left.min(stride));
        *at =
            if left <= stride && self.order.is_none() { goal } else { *at + up.level(end - up.flatten(*at)) };
        if left <= stride { Progress::Done } else { Progress::Underway }
    }

    /// A hair inside the order's radius, seen from above.
    fn stopping_distance(&self, height: f32, margin: f32) -> f32 {
        let height = if let Goal::Actor(_) = self.goal { height } else { 0.0 };
        let radius = self.order.map_or(0.0, |order| order.radius);
        ((radius * radius - height * height).max(0.0).sqrt() - margin / 50.0).max(0.0)
    }
}

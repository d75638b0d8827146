//! Follows the director's orders to walk.

use aggro::prelude::*;
use glam::Vec3;
use hecs::Entity;

use crate::game::{Body, Game, PATH_SECONDS, Powers, Walk};
use crate::map::{cell_of, centre_of};

pub fn walk(game: &Game, director: &mut Director<Entity>, seconds: f32) {
    for (npc, walk, powers) in &mut game.world.query::<(Entity, &mut Walk, &Powers)>() {
        let stride = powers.speed * walk.order.speed_factor * seconds;
        if let Some(progress) = step(game, npc, walk, stride) {
            director.report_progress(walk.order.ticket, progress);
        }
    }
}

/// Returns any news for the director.
fn step(game: &Game, npc: Entity, walk: &mut Walk, stride: f32) -> Option<Progress> {
    let goal = match walk.order.goal {
        Goal::Point(point) => Some(Vec3::from(point)),
        Goal::Actor(actor) => game.at(actor),
    };
    let (Some(at), Some(goal)) = (game.at(npc), goal) else { return Some(Progress::Failed) };
    // `has_arrived` knows nothing of walls.
    if walk.order.has_arrived(at.into(), goal.into()) && game.map.is_line_clear(at, goal) {
        return Some(Progress::Done);
    }
    if walk.path_due.take_if(|due| *due <= game.now).is_some() {
        let Some(path) = game.map.path(cell_of(at), cell_of(goal)) else { return Some(Progress::Failed) };
        walk.path = path.into();
        return Some(Progress::Underway);
    }

    // A door has shut, or the goal has moved. It keeps walking for as long as the old path serves.
    let is_blocked = |cell| !game.map.is_open(cell);
    let end = walk.path.back().copied().unwrap_or(cell_of(at));
    if end != cell_of(goal) || walk.path.iter().copied().any(is_blocked) {
        walk.path_due.get_or_insert(game.now + PATH_SECONDS);
    }
    let next = match walk.path.front() {
        Some(&cell) if !is_blocked(cell) => centre_of(cell),
        None if end == cell_of(goal) => goal,
        _ => return None,
    };
    let mut body = game.world.get::<&mut Body>(npc).ok()?;
    body.at = at.move_towards(next, stride);
    if body.at == next {
        walk.path.pop_front();
    }
    None
}

//! The places where bots stand, with the islands and walls that a run adds for them.

use glam::{Vec2, Vec3};

use super::bot::Habit;
use super::stage::{Spot, Stage};
use crate::Up;
use crate::base::Random;
use crate::content::{MAX_OBSTACLES, Obstacle, Scenario};
use crate::testing::paths::Paths;

/// Where a bot likes to stand, if its habit has such a place.
pub(super) fn post(
    habit: Habit,
    stage: &Stage,
    spot: &Spot,
    world: &mut Scenario,
    random: &mut Random,
) -> Option<Vec3> {
    let (metre, up) = (world.units_per_metre, world.up);
    let lift = |at: Vec2| if up == Up::Y { Vec3::new(at.x, spot.at.y, at.y) } else { at.extend(spot.at.z) };
    let distance = match habit {
        Habit::Idler => 6.0 * metre,
        Habit::Sniper => spot.leash * random.length(1.02, 1.7),
        Habit::Islander | Habit::Loiterer => {
            let (min, max) = obstacle(false, stage, spot, world, random)?;
            return Some(lift(min.midpoint(max)));
        }
        Habit::Hider => {
            let (min, max) = obstacle(true, stage, spot, world, random)?;
            let middle = min.midpoint(max);
            let behind = (middle - up.ground(spot.at)).normalize_or_zero() * (middle.distance(max) + metre);
            return Some(lift(middle + behind));
        }
        _ => return None,
    };
    let wanted = up.offset(spot.at.into(), random.length(0.0, 360.0), distance);
    Some(open_place(&Paths::new(world, &Default::default()), spot.at, wanted.into()))
}

/// The corners of a wall or a moat near the spot. If the scenario has none, one is added where no one stands.
fn obstacle(
    blocks_sight: bool,
    stage: &Stage,
    spot: &Spot,
    world: &mut Scenario,
    random: &mut Random,
) -> Option<(Vec2, Vec2)> {
    let (metre, up) = (world.units_per_metre, world.up);
    let alike = world.obstacles.iter().filter(|each| each.blocks_sight == blocks_sight);
    let mut near = Vec::from_iter(alike.map(|each| (Vec2::from(each.min), Vec2::from(each.max))));
    near.retain(|(min, max)| min.midpoint(*max).distance(up.ground(spot.at)) < 25.0 * metre);
    if !near.is_empty() {
        return Some(*random.pick(&near));
    }
    let half = random.length(1.0, 3.0) * metre;
    let is_free = |at: &Vec3| {
        stage.taken.iter().all(|&taken| up.ground(taken - *at).abs().max_element() > half + 2.0 * metre)
    };
    let mut tries = (0..8).map(|_| {
        up.offset(spot.at.into(), random.length(0.0, 360.0), random.length(5.0, 18.0) * metre).into()
    });
    let at = tries.find(is_free).filter(|_| world.obstacles.len() < MAX_OBSTACLES)?;
    let [min, max] = [-half, half].map(|side| up.ground(rounded(at + side, world).into()));
    world.obstacles.push(Obstacle { name: None, min: min.into(), max: max.into(), blocks_sight });
    Some((min, max))
}

/// The farthest of a few places on the way to `wanted` that can be walked to.
pub(super) fn open_place(paths: &Paths, from: Vec3, wanted: Vec3) -> Vec3 {
    let mut places = [1.0, 0.8, 0.6, 0.4, 0.2].into_iter().map(|share| from.lerp(wanted, share));
    places.find(|&to| paths.connects(paths.up.flatten(from), paths.up.flatten(to))).unwrap_or(from)
}

/// To about a centimetre, so that a scenario is easy to read.
pub(super) fn rounded(at: Vec3, world: &Scenario) -> [f32; 3] {
    let mut scale = 1.0;
    while world.units_per_metre * scale < 50.0 {
        scale *= 10.0;
    }
    // Adding zero turns -0 into 0.
    at.to_array().map(|part| ((part * scale).round() / scale).clamp(-1e9, 1e9) + 0.0)
}

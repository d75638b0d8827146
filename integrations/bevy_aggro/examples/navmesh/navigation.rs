//! Movement on a `polyanya` navmesh, in place of the plugin's straight lines.

use bevy_aggro::aggro::{Goal, Progress};
use bevy_aggro::{MoveOrder, ProgressReport, Senses, Speed};
use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3, Vec3Swizzles};
use bevy_time::Time;
use bevy_transform::components::Transform;
use polyanya::{Mesh, Triangulation};

/// Seen from above, as X and Z.
pub const WALL: Rect = Rect { min: Vec2::new(4.0, -6.0), max: Vec2::new(6.0, 6.0) };
const YARD: Rect = Rect { min: Vec2::splat(-15.0), max: Vec2::splat(15.0) };
/// Off the navmesh, and well within a wolf's leash.
pub const LEDGE: Vec3 = Vec3::new(20.0, 0.0, 0.0);

#[derive(Resource)]
pub struct Navmesh(Mesh);

impl Navmesh {
    pub fn walled_yard() -> Navmesh {
        let corners = |Rect { min, max }| [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        let mut ground = Triangulation::from_outer_edges(&corners(YARD));
        ground.add_obstacle(corners(WALL.inflate(0.5)));
        Navmesh(ground.as_navmesh())
    }

    fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec2>> {
        self.0.path(from.xz(), to.xz()).map(|found| found.path)
    }
}

pub struct NavmeshSenses;

impl Senses for NavmeshSenses {
    fn can_reach(&self, world: &World, _: Entity, from: Vec3, to: Vec3) -> Option<bool> {
        Some(world.get_resource::<Navmesh>()?.path(from, to).is_some())
    }

    fn walkable(&self, world: &World, near: Vec3) -> Option<Vec3> {
        world.get_resource::<Navmesh>()?.0.point_in_mesh(near.xz()).then_some(near.with_y(0.0))
    }
}

/// Seeks a path on every tick, which suits a small map. A larger one would keep it until the goal moves.
pub fn follow_orders(
    navmesh: Res<Navmesh>,
    time: Res<Time>,
    orders: Query<(Entity, &MoveOrder, &Speed)>,
    mut transforms: Query<&mut Transform>,
    mut reports: MessageWriter<ProgressReport>,
) {
    for (npc, order, speed) in &orders {
        let goal = match order.goal() {
            Goal::Point(point) => Some(point.into()),
            Goal::Actor(actor) => transforms.get(actor).ok().map(|transform| transform.translation),
        };
        let progress = goal.zip(transforms.get_mut(npc).ok()).and_then(|(goal, mut transform)| {
            let path = navmesh.path(transform.translation, goal)?;
            let stride = speed.0 * order.speed_factor() * time.delta_secs();
            let at = along(transform.translation.xz(), &path, stride);
            transform.translation = Vec3::new(at.x, 0.0, at.y);
            // A corner still to turn means that the goal is behind a wall, however near.
            let arrived = path.len() <= 1 && order.has_arrived(transform.translation, goal);
            Some(if arrived { Progress::Done } else { Progress::Underway })
        });
        reports.write(ProgressReport::new(order.ticket(), progress.unwrap_or(Progress::Failed)));
    }
}

fn along(mut at: Vec2, path: &[Vec2], mut stride: f32) -> Vec2 {
    for &corner in path {
        let leg = at.distance(corner).min(stride);
        at = at.move_towards(corner, leg);
        stride -= leg;
    }
    at
}

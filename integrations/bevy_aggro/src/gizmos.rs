//! Draws what NPCs think.

use std::f32::consts::FRAC_PI_2;

use aggro::{Bounds, Goal, NpcState, NpcView, PatrolMode};
use bevy_app::{App, Plugin, PostUpdate};
use bevy_camera::Camera;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::{Isometry3d, Quat, Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::TransformSystems;
use bevy_transform::components::GlobalTransform;

use crate::space::Space;
use crate::{Aggro, BodyRadius, Npc, pose};

const TEXT: Color = Color::srgb(0.9, 0.9, 0.9);
const TARGET: Color = Color::srgb(1.0, 0.35, 0.3);
const DESTINATION: Color = Color::srgb(0.4, 0.85, 0.45);
const LEASH: Color = Color::srgba(1.0, 0.6, 0.15, 0.8);
const SOFT_LEASH: Color = Color::srgba(1.0, 0.6, 0.15, 0.35);
const SIGHT: Color = Color::srgba(0.95, 0.9, 0.35, 0.45);
const PATH: Color = Color::srgba(0.4, 0.65, 1.0, 0.7);

/// The radius of the ring that marks a place, in metres.
const MARK_RADIUS: f32 = 0.2;
/// A raid's whole table would hide the fight.
const MOST_ROWS: usize = 5;

/// Draws [`AggroGizmos`] on every frame. Add it after Bevy's `GizmoPlugin`, which is in `DefaultPlugins`.
/// Needs the `gizmos` feature.
#[derive(Debug, Default)]
pub struct AggroGizmosPlugin;

/// What is drawn for each living NPC. All is on at first. Change it in Bevy's `GizmoConfigStore`.
///
/// ```
/// # use bevy_aggro::AggroGizmos;
/// # use bevy_ecs::prelude::*;
/// # use bevy_gizmos::prelude::*;
/// fn hide_sight(mut store: ResMut<GizmoConfigStore>) {
///     store.config_mut::<AggroGizmos>().1.sight = false;
/// }
/// ```
#[derive(GizmoConfigGroup, Clone, Debug, Reflect)]
#[reflect(Clone, Debug, Default, no_auto_register)]
#[non_exhaustive]
pub struct AggroGizmos {
    /// The top five of its threat table, over its head and facing the camera. Its target is in red.
    pub threat: bool,
    /// A red arrow to its target.
    pub targets: bool,
    /// A green line to where it is walking.
    pub destinations: bool,
    /// Orange rings round its home, at the leash's two radii, and the edge of its room, while it fights or
    /// goes home.
    pub leash: bool,
    /// A yellow ring at its aggro radius while it is at peace, and lines to those in `UpdateSight`'s view.
    pub sight: bool,
    /// Its waypoints, and every route, in blue.
    pub paths: bool,
    /// How far above an NPC's position its head is, in metres. Two.
    pub head_height: f32,
    /// The height of a threat table's letters, in metres. 0.3.
    pub text_size: f32,
}

impl Default for AggroGizmos {
    fn default() -> AggroGizmos {
        AggroGizmos {
            threat: true,
            targets: true,
            destinations: true,
            leash: true,
            sight: true,
            paths: true,
            head_height: 2.0,
            text_size: 0.3,
        }
    }
}

impl Plugin for AggroGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<AggroGizmos>()
            .init_gizmo_group::<AggroGizmos>()
            .add_systems(PostUpdate, draw.after(TransformSystems::Propagate));
    }
}

fn draw(world: &World, cameras: Query<(&Camera, &GlobalTransform)>, mut gizmos: Gizmos<AggroGizmos>) {
    let Some(aggro) = world.get_resource::<Aggro>() else { return };
    if !gizmos.config.enabled {
        return;
    }
    let shown = gizmos.config_ext;
    // The first camera shows the world. Later ones are overlays.
    let camera = cameras.iter().filter(|(camera, _)| camera.is_active).min_by_key(|(camera, _)| camera.order);
    let view = camera.map_or(Quat::IDENTITY, |(_, transform)| transform.rotation());
    let space = Space::of(world);
    if shown.paths {
        for (_, points) in aggro.routes() {
            draw_path(&mut gizmos, space, &points, false);
        }
    }
    for npc in aggro.npcs().filter(|npc| npc.state() != NpcState::Dead) {
        // The director's own position is as of the last think.
        let Some(at) = pose::position(world, npc.id()) else { continue };
        let subject = Subject { world, space, npc, at };
        if shown.paths {
            subject.draw_waypoints(&mut gizmos);
        }
        if shown.leash {
            subject.draw_leash(&mut gizmos);
        }
        if shown.sight {
            subject.draw_sight(&mut gizmos);
        }
        if shown.destinations {
            subject.draw_destination(&mut gizmos);
        }
        if shown.targets {
            subject.draw_target(&mut gizmos);
        }
        if shown.threat {
            subject.draw_threat(&mut gizmos, view);
        }
    }
}

/// The NPC that is being drawn.
struct Subject<'a> {
    world: &'a World,
    space: Space,
    npc: NpcView<'a, Entity>,
    at: Vec3,
}

impl Subject<'_> {
    fn is_at_peace(&self) -> bool {
        matches!(self.npc.state(), NpcState::Idle | NpcState::Patrol)
    }

    fn draw_waypoints(&self, gizmos: &mut Gizmos<AggroGizmos>) {
        draw_path(gizmos, self.space, &self.npc.waypoints(), self.npc.patrol_mode() == PatrolMode::Waypoint);
    }

    fn draw_leash(&self, gizmos: &mut Gizmos<AggroGizmos>) {
        let leash = self.npc.leash();
        let has_route = self.world.get::<Npc>(self.npc.id()).is_some_and(|npc| npc.0.route.is_some());
        if self.is_at_peace() || has_route {
            return;
        }
        let home = Vec3::from(leash.home());
        if leash.rules().can_leash {
            draw_ring(gizmos, self.space, home, leash.rules().radius, LEASH);
            draw_ring(gizmos, self.space, home, leash.rules().soft_radius, SOFT_LEASH);
        }
        if let Some(bounds) = self.npc.bounds() {
            draw_room(gizmos, self.space, bounds, home.y);
        }
    }

    fn draw_sight(&self, gizmos: &mut Gizmos<AggroGizmos>) {
        if self.is_at_peace() {
            draw_ring(gizmos, self.space, self.at, self.npc.aggro_radius(), SIGHT);
        }
        for other in self.npc.in_sight() {
            if let Some(there) = pose::position(self.world, other) {
                gizmos.line(self.at, there, SIGHT);
            }
        }
    }

    fn draw_destination(&self, gizmos: &mut Gizmos<AggroGizmos>) {
        let destination = match self.npc.destination() {
            Some(Goal::Point(point)) => Some(point.into()),
            Some(Goal::Actor(actor)) => pose::position(self.world, actor),
            None => None,
        };
        if let Some(there) = destination {
            gizmos.line(self.at, there, DESTINATION);
            draw_ring(gizmos, self.space, there, MARK_RADIUS * self.space.per_metre, DESTINATION);
        }
    }

    fn draw_target(&self, gizmos: &mut Gizmos<AggroGizmos>) {
        if let Some(target) = self.npc.target()
            && let Some(there) = pose::position(self.world, target)
            && there != self.at
        {
            let tip = 2.0 * MARK_RADIUS * self.space.per_metre;
            gizmos.arrow(self.at, there, TARGET).with_tip_length(tip);
        }
    }

    fn draw_threat(&self, gizmos: &mut Gizmos<AggroGizmos>, view: Quat) {
        let rows = self.threat_rows();
        let sections: Vec<_> = rows.iter().map(|(text, color)| (text.as_str(), *color)).collect();
        let &AggroGizmos { head_height, text_size, .. } = gizmos.config_ext;
        let [head_height, text_size] = [head_height, text_size].map(|metres| metres * self.space.per_metre);
        let radius = self.world.get::<BodyRadius>(self.npc.id()).map_or(0.0, |radius| radius.0);
        // Seen from above, height alone would leave the table on top of the body.
        let foot = self.at + Vec3::Y * head_height + view * Vec3::Y * radius;
        let bottom_centre = Vec2::new(0.0, -0.5);
        gizmos.text_sections(Isometry3d::new(foot, view), &sections, text_size, bottom_centre);
    }

    fn threat_rows(&self) -> Vec<(String, Color)> {
        let mut rows = Vec::new();
        for entry in self.npc.threat().iter().take(MOST_ROWS) {
            let line_break = if rows.is_empty() { "" } else { "\n" };
            let text = format!("{line_break}{} {:.0}", name_of(self.world, entry.source), entry.value);
            rows.push((text, if self.npc.target() == Some(entry.source) { TARGET } else { TEXT }));
        }
        rows
    }
}

/// Its `Name`, or else its definition, or else its id.
fn name_of(world: &World, actor: Entity) -> String {
    if let Some(name) = world.get::<Name>(actor) {
        name.to_string()
    } else if let Some(npc) = world.get::<Npc>(actor) {
        npc.definition().to_owned()
    } else {
        actor.to_string()
    }
}

fn draw_path(gizmos: &mut Gizmos<AggroGizmos>, space: Space, points: &[[f32; 3]], is_loop: bool) {
    for leg in points.windows(2) {
        gizmos.line(leg[0].into(), leg[1].into(), PATH);
    }
    if is_loop && let [first, _, .., last] = *points {
        gizmos.line(last.into(), first.into(), PATH);
    }
    for &point in points {
        draw_ring(gizmos, space, point.into(), MARK_RADIUS * space.per_metre, PATH);
    }
}

fn draw_room(gizmos: &mut Gizmos<AggroGizmos>, space: Space, bounds: &Bounds, height: f32) {
    let corners: &[[f32; 2]] = match bounds {
        Bounds::Box { min, max } => &[*min, [max[0], min[1]], *max, [min[0], max[1]]],
        Bounds::Polygon(corners) => corners,
        _ => &[],
    };
    let place =
        |&[a, b]: &[f32; 2]| if space.is_2d() { Vec3::new(a, b, 0.0) } else { Vec3::new(a, height, b) };
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        gizmos.line(place(from), place(to), LEASH);
    }
}

/// Draws a circle that lies on the ground.
fn draw_ring(gizmos: &mut Gizmos<AggroGizmos>, space: Space, centre: Vec3, radius: f32, color: Color) {
    if radius > 0.0 {
        let sides = if radius > MARK_RADIUS * space.per_metre { 64 } else { 12 };
        let tilt = if space.is_2d() { Quat::IDENTITY } else { Quat::from_rotation_x(FRAC_PI_2) };
        gizmos.circle(Isometry3d::new(centre, tilt), radius, color).resolution(sides);
    }
}

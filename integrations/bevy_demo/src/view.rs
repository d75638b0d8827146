//! Draws the game as plain shapes, with gizmos.

use std::f32::consts::FRAC_PI_2;

use bevy_aggro::aggro::Category;
use bevy_aggro::{Aggro, AggroGizmos, BodyRadius, ContentLoaded, Dead, Health, Player, Problem};
use bevy_app::prelude::*;
use bevy_camera::Camera;
use bevy_color::{Alpha, Color};
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_input::prelude::*;
use bevy_math::{Isometry3d, Quat, Vec2, Vec3};
use bevy_reflect::Reflect;
use bevy_time::Time;
use bevy_transform::prelude::*;

use crate::abilities::Cast;
use crate::hero::{KEYS, Shot, Totem};
use crate::level::HALF_SIZE;

const HERO: Color = Color::srgb(0.35, 0.85, 1.0);
const BEAST: Color = Color::srgb(0.85, 0.7, 0.5);
const BOSS: Color = Color::srgb(0.85, 0.45, 1.0);
const CORPSE: Color = Color::srgb(0.35, 0.35, 0.38);
const HEALTH: Color = Color::srgb(0.4, 0.85, 0.45);
const DANGER: Color = Color::srgb(1.0, 0.35, 0.3);
const TEXT: Color = Color::srgb(0.75, 0.77, 0.8);
const TEXT_SIZE: f32 = 0.4;

/// Bodies are drawn with a thicker line than all else.
#[derive(GizmoConfigGroup, Default, Reflect)]
#[reflect(no_auto_register)]
struct Bodies;

pub fn plugin(app: &mut App) {
    app.init_gizmo_group::<Bodies>().add_systems(Startup, set_up).add_systems(
        Update,
        (toggle_gizmos, draw_bodies, draw_casts, draw_shots, draw_help, draw_content_status),
    );
}

/// Lays a flat shape on the ground, the right way up for the camera.
fn flat(at: Vec3) -> Isometry3d {
    Isometry3d::new(at, Quat::from_rotation_x(-FRAC_PI_2))
}

fn set_up(mut store: ResMut<GizmoConfigStore>, mut commands: Commands) {
    commands.spawn((Camera::default(), Transform::from_isometry(flat(Vec3::Y * 50.0))));
    store.config_mut::<Bodies>().0.line.width = 3.0;
    store.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 1.4;
    let (config, shown) = store.config_mut::<AggroGizmos>();
    config.line.width = 1.4;
    shown.text_size = TEXT_SIZE;
}

fn toggle_gizmos(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<GizmoConfigStore>) {
    if keys.just_pressed(KeyCode::KeyG) {
        let (config, _) = store.config_mut::<AggroGizmos>();
        config.enabled = !config.enabled;
    }
}

fn draw_bodies(
    aggro: Res<Aggro>,
    bodies: Query<(Entity, &Transform, &BodyRadius, &Health)>,
    totems: Query<&Totem>,
    mut shapes: Gizmos<Bodies>,
    mut labels: Gizmos,
) {
    for (entity, transform, &BodyRadius(radius), health) in &bodies {
        let at = transform.translation;
        let definition = aggro.npc(entity).map(|npc| npc.definition());
        let boss = definition.filter(|definition| definition.category() == Category::Boss);
        let (color, sides) = match (boss, definition) {
            (Some(_), _) => (BOSS, 6),
            (None, Some(_)) => (BEAST, 3),
            (None, None) if totems.contains(entity) => (HERO, 4),
            (None, None) => (HERO, 24),
        };
        // The first corner of a circle is at its +Y, so this points it forward.
        let outline = Isometry3d::new(at, transform.rotation * Quat::from_rotation_x(-FRAC_PI_2));
        if health.current() == 0.0 {
            shapes.circle(outline, radius, CORPSE).resolution(sides);
            continue;
        }
        shapes.circle(outline, radius, color).resolution(sides);

        let below = at + Vec3::Z * (radius + 0.3);
        let width = Vec3::X * radius.max(0.5) * 2.0;
        let left = below - width / 2.0;
        shapes.ray(left, width, CORPSE);
        shapes.ray(left, width * health.share() as f32, HEALTH);
        if let Some(boss) = boss {
            labels.text(flat(below + Vec3::Z * 0.6), boss.display_name(), TEXT_SIZE, Vec2::ZERO, BOSS);
        }
    }
}

fn draw_casts(casts: Query<&Cast>, bodies: Query<(&Transform, &BodyRadius)>, mut shapes: Gizmos<Bodies>) {
    for Cast { used, attack, timer } in &casts {
        let Ok((transform, &BodyRadius(radius))) = bodies.get(used.npc) else { continue };
        let place = flat(transform.translation);
        if attack.is_area {
            shapes.circle(place, radius + attack.reach, DANGER).resolution(48);
        }
        shapes.circle(place, radius + attack.reach * timer.fraction(), DANGER.with_alpha(0.35));
    }
}

fn draw_shots(shots: Query<&Shot>, mut shapes: Gizmos<Bodies>) {
    for shot in &shots {
        shapes.line(shot.from, shot.to, HERO);
    }
}

fn draw_help(fallen: Query<(), (With<Player>, With<Dead>)>, mut labels: Gizmos) {
    let (text, color) = if fallen.is_empty() { (KEYS, TEXT) } else { ("You have fallen. R: rise", DANGER) };
    labels.text(flat(Vec3::Z * (HALF_SIZE.y - 0.8)), text, TEXT_SIZE, Vec2::ZERO, color);
}

/// Says when the files last loaded, or what is wrong with them.
fn draw_content_status(
    time: Res<Time>,
    mut loads: MessageReader<ContentLoaded>,
    mut problems: MessageReader<Problem>,
    mut status: Local<(String, Color)>,
    mut labels: Gizmos,
) {
    for _ in loads.read() {
        let text = format!("Loaded at {:.0} s. Save a file in assets/ to reload.", time.elapsed_secs());
        *status = (text, TEXT);
    }
    for problem in problems.read() {
        *status = (problem.to_string(), DANGER);
    }
    let (text, color) = &*status;
    let corner = Vec3::new(0.6 - HALF_SIZE.x, 0.0, 0.6 - HALF_SIZE.y);
    labels.text(flat(corner), text, TEXT_SIZE, Vec2::new(-0.5, 0.5), *color);
}

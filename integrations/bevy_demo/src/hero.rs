//! The hero on the keyboard, and the totem that she can plant.

use bevy_aggro::{AggroSystems, BodyRadius, Combatant, Damage, Dead, Health, Player, Taunt};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::prelude::*;

use crate::level::{HALF_SIZE, Lifetime, LivingNpc};

pub const KEYS: &str = "WASD or arrows: walk    Space: shoot    T: plant a totem    G: gizmos";

const FACTION: &str = "heroes";
const START: Vec3 = Vec3::new(-4.0, 0.0, 8.0);
const SPEED: f32 = 6.0;
const RANGE: f32 = 8.0;
const SHOT_DAMAGE: f64 = 15.0;
const SHOT_SECONDS: f64 = 0.4;
const TAUNT_SECONDS: f64 = 4.0;

#[derive(Component)]
pub struct Totem;

/// The streak of a shot.
#[derive(Component)]
pub struct Shot {
    pub from: Vec3,
    pub to: Vec3,
}

type LivingHero = (With<Player>, Without<Dead>);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (walk, shoot).chain().before(AggroSystems::Think))
        .add_systems(Update, (plant_totem, rise));
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Name::new("Hero"),
        Player::new(FACTION),
        Health::new(150.0),
        BodyRadius(0.5),
        Transform::from_translation(START),
    ));
}

fn walk(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut hero: Single<&mut Transform, LivingHero>) {
    let bindings = [
        ([KeyCode::KeyW, KeyCode::ArrowUp], Vec3::NEG_Z),
        ([KeyCode::KeyS, KeyCode::ArrowDown], Vec3::Z),
        ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec3::NEG_X),
        ([KeyCode::KeyD, KeyCode::ArrowRight], Vec3::X),
    ];
    let mut wanted = Vec3::ZERO;
    for (codes, direction) in bindings {
        if keys.any_pressed(codes) {
            wanted += direction;
        }
    }
    let Some(direction) = wanted.try_normalize() else { return };
    let edge = Vec3::new(HALF_SIZE.x - 1.0, 0.0, HALF_SIZE.y - 1.0);
    hero.translation = (hero.translation + direction * SPEED * time.delta_secs()).clamp(-edge, edge);
    hero.look_to(direction, Vec3::Y);
}

/// Hits the nearest NPC in range.
fn shoot(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    hero: Single<(Entity, &Transform), LivingHero>,
    npcs: Query<(Entity, &Transform), LivingNpc>,
    mut ready_at: Local<f64>,
    mut commands: Commands,
) {
    if !keys.pressed(KeyCode::Space) || time.elapsed_secs_f64() < *ready_at {
        return;
    }
    let (hero, &Transform { translation: from, .. }) = *hero;
    let places = npcs.iter().map(|(npc, transform)| (npc, transform.translation));
    if let Some((npc, to)) = places.min_by(|(_, a), (_, b)| from.distance(*a).total_cmp(&from.distance(*b)))
        && from.distance(to) <= RANGE
    {
        *ready_at = time.elapsed_secs_f64() + SHOT_SECONDS;
        commands.write_message(Damage::new(hero, npc, SHOT_DAMAGE));
        commands.spawn((Shot { from, to }, Lifetime::seconds(0.12)));
    }
}

/// A totem taunts every NPC in range, and takes the place of the last one.
fn plant_totem(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<&Transform, LivingHero>,
    npcs: Query<(Entity, &Transform), LivingNpc>,
    old_totems: Query<Entity, With<Totem>>,
    mut commands: Commands,
) {
    if !keys.just_pressed(KeyCode::KeyT) {
        return;
    }
    for old in &old_totems {
        commands.entity(old).try_despawn();
    }
    let body = (Combatant::new(FACTION), Health::new(120.0), BodyRadius(0.5), **hero);
    let totem = commands.spawn((Name::new("Totem"), Totem, body)).id();
    for (npc, transform) in &npcs {
        if transform.translation.distance(hero.translation) <= RANGE {
            commands.write_message(Taunt::new(totem, npc, TAUNT_SECONDS));
        }
    }
}

fn rise(
    keys: Res<ButtonInput<KeyCode>>,
    fallen: Single<Entity, (With<Player>, With<Dead>)>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyR) {
        // Inserting `Player` again brings her back to life.
        commands.entity(*fallen).insert((Player::new(FACTION), Transform::from_translation(START)));
    }
}

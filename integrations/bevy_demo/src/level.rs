//! Starts the zone, keeps NPCs apart, and clears away what has had its time.

use bevy_aggro::{Aggro, AggroSystems, BodyRadius, ContentLoaded, Dead, Npc, Player};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_log::error;
use bevy_math::{Vec2, Vec3};
use bevy_time::{Time, Timer, TimerMode};
use bevy_transform::prelude::*;

/// Half of the ground's width and depth, in metres.
pub const HALF_SIZE: Vec2 = Vec2::new(24.0, 13.5);
const CORPSE_SECONDS: f32 = 3.0;
/// The gap that NPCs keep between their bodies, in metres, so that their threat tables can be read.
const GAP: f32 = 1.3;

pub type LivingNpc = (With<Npc>, Without<Dead>);

/// Despawns its entity when it runs out.
#[derive(Component)]
pub struct Lifetime(Timer);

impl Lifetime {
    pub fn seconds(seconds: f32) -> Lifetime {
        Lifetime(Timer::from_seconds(seconds, TimerMode::Once))
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (start_zone.run_if(on_message::<ContentLoaded>), expire))
        .add_systems(FixedUpdate, keep_apart.after(AggroSystems::Move))
        .add_observer(leave_corpse);
}

/// Later reloads keep a running zone up to date.
fn start_zone(mut aggro: ResMut<Aggro>, mut has_started: Local<bool>) {
    if !*has_started {
        match aggro.add_zone("quarry") {
            Ok(()) => *has_started = true,
            Err(error) => error!("{error}"),
        }
    }
}

/// The plugin's own movement lets NPCs stand on one another.
fn keep_apart(mut npcs: Query<(&mut Transform, &BodyRadius), LivingNpc>) {
    let mut pairs = npcs.iter_combinations_mut();
    while let Some([(mut a, a_radius), (mut b, b_radius)]) = pairs.fetch_next() {
        let offset = b.translation - a.translation;
        let overlap = a_radius.0 + b_radius.0 + GAP - offset.length();
        if overlap > 0.0 {
            let push = offset.normalize_or(Vec3::X) * overlap * 0.1;
            a.translation -= push;
            b.translation += push;
        }
    }
}

fn leave_corpse(death: On<Add<Dead>>, players: Query<&Player>, mut commands: Commands) {
    if !players.contains(death.entity) {
        commands.entity(death.entity).insert(Lifetime::seconds(CORPSE_SECONDS));
    }
}

fn expire(time: Res<Time>, mut lifetimes: Query<(Entity, &mut Lifetime)>, mut commands: Commands) {
    for (entity, mut lifetime) in &mut lifetimes {
        if lifetime.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

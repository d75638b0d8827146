//! What the NPCs' abilities do. Each winds up and then lands, so the hero can dodge it.

use bevy_aggro::aggro::Progress;
use bevy_aggro::{
    AggroSystems, BodyRadius, CancelAbility, Damage, Equipped, Npc, ProgressReport, UseAbility,
};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_log::warn;
use bevy_time::{Time, Timer, TimerMode};
use bevy_transform::prelude::*;

#[derive(Clone, Copy)]
pub struct Attack {
    seconds: f32,
    /// In metres, from the edge of the NPC's body.
    pub reach: f32,
    /// Multiplies the NPC's `attack_power`.
    power: f64,
    /// Whether it hits every hero in reach, or only the target.
    pub is_area: bool,
}

const STRIKE: Attack = Attack { seconds: 0.3, reach: 1.2, power: 1.0, is_area: false };
const ERUPT: Attack = Attack { seconds: 1.6, reach: 3.3, power: 3.5, is_area: true };

/// An ability that is winding up.
#[derive(Component)]
pub struct Cast {
    pub used: UseAbility,
    pub attack: Attack,
    pub timer: Timer,
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (begin, cancel, land).chain().after(AggroSystems::Move));
}

fn begin(mut uses: MessageReader<UseAbility>, mut commands: Commands) {
    for used in uses.read() {
        let attack = match used.ability.tag() {
            "strike" => STRIKE,
            "erupt" => ERUPT,
            other => {
                warn!("there is no ability `{other}`: use `strike` or `erupt`");
                commands.write_message(ProgressReport::new(used.ticket, Progress::Failed));
                continue;
            }
        };
        let timer = Timer::from_seconds(attack.seconds, TimerMode::Once);
        commands.spawn(Cast { used: used.clone(), attack, timer });
        commands.write_message(ProgressReport::new(used.ticket, Progress::Underway));
    }
}

fn cancel(mut cancels: MessageReader<CancelAbility>, casts: Query<(Entity, &Cast)>, mut commands: Commands) {
    for cancelled in cancels.read() {
        for (entity, cast) in &casts {
            if cast.used.ticket == cancelled.ticket {
                commands.entity(entity).despawn();
            }
        }
    }
}

fn land(
    time: Res<Time>,
    mut casts: Query<(Entity, &mut Cast)>,
    npcs: Query<(&Transform, &BodyRadius, &Equipped)>,
    heroes: Query<(Entity, &Transform, &BodyRadius), Without<Npc>>,
    mut commands: Commands,
) {
    for (entity, mut cast) in &mut casts {
        if !cast.timer.tick(time.delta()).is_finished() {
            continue;
        }
        let Cast { used, attack, .. } = &*cast;
        commands.entity(entity).despawn();
        commands.write_message(ProgressReport::new(used.ticket, Progress::Done));
        let Ok((npc, npc_radius, equipped)) = npcs.get(used.npc) else { continue };
        let amount = attack.power * equipped.attribute("attack_power").unwrap_or(0.0);
        for (hero, place, radius) in &heroes {
            let gap = place.translation.distance(npc.translation) - npc_radius.0 - radius.0;
            if gap <= attack.reach && (attack.is_area || used.target == Some(hero)) {
                commands.write_message(Damage::new(used.npc, hero, amount));
            }
        }
    }
}

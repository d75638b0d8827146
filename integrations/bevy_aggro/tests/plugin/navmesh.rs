use bevy_aggro::aggro::{EventKind, LeashReason, NpcState};
use bevy_aggro::*;
use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use bevy_math::{Vec3, Vec3Swizzles};

use crate::game::{Game, TICK, plugin};
use crate::navigation::{LEDGE, Navmesh, NavmeshSenses, WALL, follow_orders};

fn chase_lose_and_go_home(plugin: AggroPlugin) {
    let mut game = Game::with(plugin.without_movement(), "[]");
    game.app
        .insert_resource(Navmesh::walled_yard())
        .add_systems(FixedUpdate, follow_orders.in_set(AggroSystems::Move));
    let (wolves, player) = ([game.wolf(0.0), game.wolf(-2.0)], game.player(10.0));
    let homes = wolves.map(|wolf| game.at(wolf));
    let mut last = homes;
    let mut check_steps = |game: &Game| {
        let now: [Vec3; 2] = wolves.map(|wolf| game.at(wolf));
        for (from, to) in last.into_iter().zip(now) {
            assert!(!WALL.contains(to.xz()), "in the wall at {to}");
            assert!(from.distance(to) <= 4.01 * TICK as f32, "jumped from {from} to {to}");
        }
        last = now;
    };

    game.world().write_message_batch(wolves.map(|wolf| Damage::new(player, wolf, 30.0)));
    game.run_until(8.0, |game| {
        check_steps(game);
        wolves.iter().all(|&wolf| game.log::<UseAbility>().iter().any(|used| used.npc == wolf))
    });
    assert!(wolves.iter().all(|&wolf| game.at(wolf).x > WALL.max.x));

    game.put(player, LEDGE);
    for used in game.log::<UseAbility>().to_vec() {
        game.world().write_message(ProgressReport::new(used.ticket, aggro::Progress::Done));
    }
    game.run_until(12.0, |game| {
        check_steps(game);
        wolves.iter().all(|&wolf| game.state(wolf) == NpcState::Idle)
    });
    for (wolf, home) in wolves.into_iter().zip(homes) {
        assert!(
            game.saw(wolf, |kind| matches!(kind, EventKind::Leash { reason: LeashReason::Unreachable, .. }))
        );
        assert!(game.at(wolf).distance(home) < 1.1 && game.health(wolf) == 200.0);
    }
}

#[test]
fn npcs_round_a_wall_lose_an_unreachable_target_and_go_home() {
    chase_lose_and_go_home(plugin().with_senses(NavmeshSenses));
}

#[test]
fn failed_moves_alone_are_enough_to_lose_it() {
    chase_lose_and_go_home(plugin());
}

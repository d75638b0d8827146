use bevy_aggro::aggro::{EventKind, NpcState};
use bevy_aggro::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use crate::game::{Game, plugin};

#[test]
fn an_npc_that_cannot_walk_home_is_put_there_in_its_parents_space() {
    let mut game = Game::with(plugin().without_movement(), "[]");
    let ship = Transform::from_xyz(100.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
    let ship = game.world().spawn(ship).id();
    let (wolf, player) = (game.spawn((Npc::new("wolf"), ChildOf(ship)), 3.0), game.player(120.0));
    game.send(Damage::new(player, wolf, 10.0));
    game.put(wolf, Vec3::X * 60.0);
    game.run(7.0);
    assert_eq!((game.state(wolf), game.at(wolf)), (NpcState::Leashing, Vec3::X * 60.0));

    game.run(3.0);
    assert!(game.at(wolf).distance(Vec3::X * 3.0) < 1e-3, "{}", game.at(wolf));
    assert_eq!((game.state(wolf), game.health(wolf)), (NpcState::Idle, 200.0));
    assert!(game.get::<MoveOrder>(wolf).is_none());
}

#[test]
fn a_player_who_teleports_in_is_noticed_and_who_teleports_out_is_given_up() {
    let mut game = Game::new();
    let (wolf, player) = (game.wolf(0.0), game.player(900.0));
    game.run(1.0);
    game.put(player, Vec3::X * 5.0);
    game.run_until(0.5, |game| game.target(wolf) == Some(player));
    game.put(player, Vec3::X * 900.0);
    game.run_until(25.0, |game| game.saw(wolf, |kind| matches!(kind, EventKind::ResetComplete)));
    assert!(game.target(wolf).is_none() && game.at(wolf).length() < 1.1);
}

#[test]
fn an_npc_that_the_game_teleports_fights_at_its_new_home() {
    let mut game = Game::new();
    let (wolf, player) = (game.wolf(0.0), game.player(505.0));
    game.run(1.0);
    game.put(wolf, Vec3::X * 500.0);
    game.world().resource_mut::<Aggro>().set_anchor(wolf, [500.0, 0.0, 0.0], 0.0);
    game.run_until(3.0, |game| !game.log::<UseAbility>().is_empty());
    assert_eq!((game.state(wolf), game.target(wolf)), (NpcState::Combat, Some(player)));
}

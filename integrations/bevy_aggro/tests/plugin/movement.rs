use bevy_aggro::aggro::{Goal, NpcState, Placement, Progress};
use bevy_aggro::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use crate::game::{Game, plugin};

#[test]
fn an_npc_notices_a_player_within_its_radius_in_metres() {
    let mut game = Game::new();
    let (wolf, player) = (game.wolf(0.0), game.player(9.0));
    game.run(1.0);
    assert_eq!(game.target(wolf), None);
    game.put(player, Vec3::X * 7.0);
    game.run(1.0);
    assert_eq!(game.target(wolf), Some(player));
}

#[test]
fn it_walks_at_its_speed_faces_its_way_and_stops_at_reach() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(20.0);
    let start = game.at(wolf).x;
    game.run(1.0);
    assert!((game.at(wolf).x - start - 4.0).abs() < 1e-3, "{}", game.at(wolf));
    assert!(game.get::<Transform>(wolf).unwrap().forward().abs_diff_eq(Vec3::X, 1e-4));
    game.run(5.0);
    assert!((18.65..18.85).contains(&game.at(wolf).x), "{}", game.at(wolf));
    assert!(game.get::<MoveOrder>(wolf).is_none());
}

#[test]
fn npcs_think_only_on_fixed_ticks() {
    let mut game = Game::new();
    game.run(1.0);
    game.app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(3)).update();
    assert!((game.aggro().now().as_secs() - 1.15).abs() < 1e-6);
}

#[test]
fn a_child_moves_in_world_space() {
    let mut game = Game::new();
    let turned = Transform::from_xyz(100.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let level = game.world().spawn(turned).id();
    let (wolf, _) = (game.spawn((Npc::new("wolf"), ChildOf(level)), 0.0), game.player(106.0));
    game.run(3.0);
    let pose = turned * *game.get::<Transform>(wolf).unwrap();
    assert!(pose.translation.abs_diff_eq(Vec3::X * 104.7, 0.06), "{pose:?}");
    assert!(pose.forward().abs_diff_eq(Vec3::X, 1e-3));
}

#[test]
fn waypoints_turn_with_the_entity() {
    let mut game = Game::with(plugin(), r#"Npc(name: "scout", extends: "wolf", patrol: Once)"#);
    let mut placement = Placement::new("scout");
    placement.patrol_points = Some(vec![[10.0, 0.0, 0.0]]);
    let scout =
        game.world().spawn((Npc::from(placement), Transform::default().looking_to(Vec3::Z, Vec3::Y))).id();
    game.run(5.0);
    assert!(game.at(scout).distance(Vec3::Z * 10.0) < 1.1, "{}", game.at(scout));
}

#[test]
fn a_game_can_move_npcs_itself() {
    let mut game = Game::with(plugin().without_movement(), "[]");
    let (wolf, player) = game.fight(20.0);
    game.run(1.0);
    let order = *game.get::<MoveOrder>(wolf).unwrap();
    assert_eq!((game.at(wolf), order.goal(), order.radius()), (Vec3::ZERO, Goal::Actor(player), 0.9 * 1.5));
    assert!(game.log::<UseAbility>().is_empty());

    game.put(wolf, Vec3::X * 19.0);
    game.send(ProgressReport::new(order.ticket(), Progress::Done));
    assert_eq!(game.log::<UseAbility>().len(), 1);
}

#[test]
fn an_order_that_the_game_removes_is_given_again() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(20.0);
    game.run(0.5);
    game.world().entity_mut(wolf).remove::<MoveOrder>();
    game.run(6.0);
    assert!(game.at(wolf).x > 18.0, "{}", game.at(wolf));
}

#[test]
fn senses_can_hide_a_player() {
    #[derive(Component)]
    struct Stealthed;
    struct Stealth;
    impl Senses for Stealth {
        fn can_sense(&self, world: &World, _: Entity, other: Entity) -> bool {
            world.get::<Stealthed>(other).is_none()
        }
    }
    let mut game = Game::with(plugin().with_senses(Stealth), "[]");
    let (wolf, rogue) = (game.wolf(0.0), game.spawn((Player::new("players"), Stealthed), 3.0));
    game.run(1.0);
    assert_eq!(game.state(wolf), NpcState::Idle);
    game.world().entity_mut(rogue).remove::<Stealthed>();
    game.run_until(1.0, |game| game.target(wolf) == Some(rogue));
}

#[test]
fn nonsense_speeds_and_places_never_reach_a_transform() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(20.0);
    let start = game.at(wolf);
    for speed in [f32::NAN, -3.0] {
        game.world().entity_mut(wolf).insert((Speed(speed), BodyRadius(speed)));
        game.run(0.5);
        assert_eq!(game.at(wolf), start);
    }
    game.world().entity_mut(wolf).insert(Speed(f32::INFINITY));
    game.put(player, Vec3::NAN);
    game.run(1.0);
    assert!(game.get::<Transform>(wolf).unwrap().is_finite());
}

#[test]
fn a_target_within_reach_but_behind_a_wall_is_still_walked_to() {
    struct Walled;
    impl Senses for Walled {
        fn has_line_of_sight(&self, _: &World, _: Entity, _: Entity) -> bool {
            false
        }
    }
    let mut game = Game::with(plugin().without_movement().with_senses(Walled), "[]");
    let (wolf, _) = game.fight(1.0);
    game.run(1.0);
    assert!(game.get::<MoveOrder>(wolf).is_some() && game.log::<UseAbility>().is_empty());
}

#[test]
fn a_clone_does_not_answer_the_original_s_order() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(20.0);
    game.run(0.5);
    let ticket = game.get::<MoveOrder>(wolf).unwrap().ticket();
    let clone = game.world().entity_mut(wolf).clone_and_spawn();
    assert!(game.get::<MoveOrder>(clone).is_none());
    game.world().despawn(clone);
    game.run(0.5);
    assert_eq!(game.get::<MoveOrder>(wolf).unwrap().ticket(), ticket);
}

//! A 2D game, which only its content's `Units` item says it is.

use bevy_aggro::aggro::{NpcState, Up};
use bevy_aggro::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_transform::components::Transform;

use crate::game::Game;

pub const PIXELS: &str = include_str!("../../examples/pixels/pixels.ron");

fn plugin() -> AggroPlugin {
    AggroPlugin::new(["extra.ron"])
}

fn content() -> String {
    format!(
        r#"{PIXELS} Npc(name: "roamer", tree: "slime", patrol: RandomRoam)
        Npc(name: "still", extends: "slime", patrol: None)"#
    )
}

fn rotation(game: &Game, body: Entity) -> Quat {
    game.get::<Transform>(body).unwrap().rotation
}

#[test]
fn a_sprite_chases_in_the_plane_turns_about_z_and_keeps_its_layer() {
    let mut game = Game::unloaded(plugin(), &content());
    // They are there before the units are known, and in layers far apart.
    let hero = game.world().spawn((Player::new("players"), Transform::from_xyz(0.0, 100.0, 900.0))).id();
    let slime = game.world().spawn((Npc::new("still"), Transform::from_xyz(0.0, 0.0, 3.0))).id();
    game.tick();
    game.wait_until(|game| !game.log::<ContentLoaded>().is_empty());
    game.run(1.0);
    assert_eq!(game.target(slime), None);

    game.put(hero, Vec3::new(0.0, 70.0, 900.0));
    game.run_until(3.0, |game| !game.log::<UseAbility>().is_empty());
    assert!(game.at(slime).abs_diff_eq(Vec3::new(0.0, 51.0, 3.0), 1.0), "{}", game.at(slime));
    assert!((rotation(&game, slime) * Vec3::X).abs_diff_eq(Vec3::Y, 1e-4));
    assert!((rotation(&game, slime) * Vec3::Z).abs_diff_eq(Vec3::Z, 1e-4));

    game.world().despawn(hero);
    game.run_until(15.0, |game| game.state(slime) == NpcState::Idle);
    assert!(game.at(slime).truncate().length() < 17.0 && game.at(slime).z == 3.0);
}

#[test]
fn what_a_spawner_makes_roams_in_its_layer_at_the_default_pace() {
    let mut game = Game::with(plugin(), &content());
    game.world().spawn((NpcSpawner::point("roamer"), Transform::from_xyz(0.0, 0.0, 500.0)));
    game.run_until(1.0, |game| !game.npcs().is_empty());
    let roamer = game.npcs()[0];
    game.run_until(60.0, |game| {
        assert!(game.at(roamer).z == 500.0 && game.at(roamer).truncate().length() <= 161.0);
        game.at(roamer).y.abs() > 40.0
    });
    assert_eq!(game.get(roamer), Some(&Speed(80.0)));
}

#[test]
fn without_turning_a_sprite_stays_upright_and_has_a_facing() {
    let mut game = Game::with(plugin().without_turning(), &content());
    let placed = game.spawn(Npc::new("still"), 0.0);
    game.spawn((NpcSpawner::point("still"), Facing(90.0)), -120.0);
    game.run_until(1.0, |game| game.npcs().len() == 2);
    let spawned = game.npcs()[1];
    assert_eq!(game.get(spawned), Some(&Facing(90.0)));

    game.player(-60.0);
    game.run(1.0);
    for (slime, direction) in [(placed, Vec2::NEG_X), (spawned, Vec2::X)] {
        assert!(game.get::<Facing>(slime).unwrap().direction().abs_diff_eq(direction, 1e-4));
        assert_eq!(rotation(&game, slime), Quat::IDENTITY);
    }
}

#[test]
fn settings_give_the_units_of_content_that_states_none_and_may_not_name_others() {
    let in_pixels = |per_metre| {
        plugin().with_settings(|settings| (settings.units_per_metre, settings.up) = (per_metre, Up::Z))
    };
    let mut game = Game::with(in_pixels(16.0), &PIXELS.replace("Units(per_metre: 16, up: Z),", ""));
    let slime = game.spawn(Npc::new("slime"), 0.0);
    game.run_until(15.0, |game| game.at(slime).y > 15.0);

    let mut game = Game::unloaded(in_pixels(32.0), PIXELS);
    game.wait_for_files();
    assert!(game.problems()[0].contains("other units"), "{:?}", game.problems());
}

use bevy_aggro::aggro::{Bounds, EventKind, LeashReason, PathPoint, Placement, Value};
use bevy_aggro::*;
use bevy_math::Vec3;

use crate::game::{Game, plugin};
use crate::scene::Scene;

#[test]
fn starting_values_come_through_a_scene_and_aim_an_ability_at_the_ground() {
    let content = r#"[
        Tree(name: "shell", blackboard: {"spot": Vector(0, 0, 0)}, root: PlayAbility(ability: "bite", at: Key("spot"))),
        Npc(name: "mortar", extends: "wolf", tree: "shell"),
    ]"#;
    let mut placement = Placement::new("mortar");
    placement.with.insert("spot".into(), Value::Vector([1.0, 2.0, 3.0]));
    let mut editor = Game::new();
    editor.spawn(Npc::from(placement), 0.0);

    let mut game = Game::with(plugin(), content);
    Scene::of(editor.world()).write_to(game.world());
    game.run(0.5);
    let [used] = game.log::<UseAbility>().to_vec().try_into().unwrap();
    assert_eq!(used.at, Some(Vec3::new(1.0, 2.0, 3.0)));
}

#[test]
fn an_npc_walks_its_path() {
    let mut game = Game::with(plugin(), r#"Npc(name: "sentry", extends: "wolf", patrol: Waypoint)"#);
    let points = [[10.0, 0.0, 0.0], [10.0, 0.0, 8.0]];
    game.world().resource_mut::<Aggro>().add_path("wall", &points.map(PathPoint::from)).unwrap();
    let mut placement = Placement::new("sentry");
    placement.path = Some("wall".into());
    let sentry = game.spawn(Npc::from(placement), 5.0);
    for point in points {
        game.run_until(10.0, |game| game.at(sentry).distance(point.into()) < 1.5);
    }
}

#[test]
fn an_npc_that_leaves_its_room_goes_home() {
    let mut game = Game::new();
    let mut placement = Placement::new("wolf");
    placement.bounds = Some(Bounds::Box { min: [-5.0, -1.0], max: [5.0, 1.0] });
    let (wolf, player) = (game.spawn(Npc::from(placement), 0.0), game.player(20.0));
    game.send(Damage::new(player, wolf, 1.0));
    game.run_until(3.0, |game| {
        game.saw(wolf, |kind| matches!(kind, EventKind::Leash { reason: LeashReason::Bounds, .. }))
    });
    assert!((4.5..7.0).contains(&game.at(wolf).x), "{}", game.at(wolf));
}

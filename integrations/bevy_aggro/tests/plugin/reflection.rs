use bevy_aggro::aggro::{Placement, SpawnPoint};
use bevy_aggro::*;
use bevy_reflect::GetPath;

use crate::game::Game;
use crate::scene::Scene;

#[test]
fn a_level_comes_to_life_from_a_scene() {
    let mut editor = Game::new();
    let mut placement = Placement::new("wolf");
    placement.level = Some(7);
    let wolf = editor.spawn((Npc::from(placement), UnreadyAbilities(["bite".into()].into())), 0.0);
    let player = editor.spawn((Player::new("players"), Health::new(80.0), BodyRadius(0.5)), 5.0);
    let pet = editor.spawn((Combatant::new("pets"), Speed(9.0)), 200.0);
    let mut point = SpawnPoint::new("", "wolf", [0.0; 3]);
    point.max_instances = Some(2);
    editor.spawn(NpcSpawner::new(point), 100.0);

    let mut game = Game::new();
    let map = Scene::of(editor.world()).write_to(game.world());
    let (wolf, player, pet) = (map[&wolf], map[&player], map[&pet]);
    game.run(3.0);
    assert_eq!((game.aggro().npc(wolf).unwrap().level(), game.target(wolf)), (7, Some(player)));
    assert_eq!((game.health(player), game.get(player)), (80.0, Some(&BodyRadius(0.5))));
    assert_eq!((game.aggro().faction_of(pet), game.get(pet)), (Some("pets"), Some(&Speed(9.0))));
    assert_eq!((game.npcs().len(), game.log::<UseAbility>().len()), (3, 0));
}

#[test]
fn a_scene_keeps_what_the_plugin_put_on_a_body() {
    let mut old = Game::new();
    let den = old.spawn(NpcSpawner::point("wolf"), 0.0);
    old.tick();
    let wolf = old.npcs()[0];
    old.send(Kill::new(None, wolf));

    let mut game = Game::new();
    let map = Scene::of(old.world()).write_to(game.world());
    assert_ne!(map[&den], den);
    assert_eq!(game.get::<Spawned>(map[&wolf]).unwrap().spawner, Some(map[&den]));
    assert_eq!(game.get::<Equipped>(map[&wolf]).unwrap().attribute("attack_power"), Some(12.0));
    assert!(game.get::<Dead>(map[&wolf]).is_some());
}

#[test]
fn any_number_from_an_inspector_gives_sound_health() {
    let cases = [
        ("max", f64::NAN, (0.0, 0.0, 1.0)),
        ("max", -5.0, (0.0, 0.0, 1.0)),
        ("max", 40.0, (40.0, 40.0, 1.0)),
        ("current", f64::NAN, (0.0, 100.0, 0.0)),
        ("current", f64::INFINITY, (100.0, 100.0, 1.0)),
    ];
    for (field, value, expected) in cases {
        let mut health = Health::new(100.0);
        *health.path_mut::<f64>(field).unwrap() = value;
        assert_eq!((health.current(), health.max(), health.share()), expected);
        health.set(f64::INFINITY);
        assert_eq!(health.current(), expected.1);
    }
}

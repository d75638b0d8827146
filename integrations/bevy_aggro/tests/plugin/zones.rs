use bevy_aggro::aggro::{EventKind, Factory, WaveMember};
use bevy_aggro::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use crate::game::{Game, plugin};

const VALLEY: &str = r#"[
    Tree(name: "march", root: FollowRoute(acceptance_radius: 0.5)),
    Npc(name: "creep", tree: "march", attributes: {"speed": 10}),
    Zone(
        name: "valley",
        spawn_points: [(name: "den", npc: "wolf", at: (0, 0, 90), max_instances: 2)],
        routes: {"lane": [(20, 0, 0), (20, 0, 20)]},
    ),
]"#;

fn valley() -> Game {
    let mut game = Game::with(plugin(), VALLEY);
    game.world().resource_mut::<Aggro>().add_zone("valley").unwrap();
    game.tick();
    game
}

/// Waves of two, every two seconds, up to three creeps.
fn barracks(game: &mut Game) -> Entity {
    let mut factory = Factory::new("", "lane", [0.0; 3], vec![WaveMember::new("creep", 2)]);
    factory.spawn_interval = 2.0;
    factory.max_alive = 3;
    factory.faction = Some("red".into());
    game.spawn(NpcSpawner::new(factory), 5.0)
}

fn creeps(game: &Game, barracks: Entity) -> Vec<Entity> {
    game.aggro().spawned_by(&NpcSpawner::name_of(barracks)).collect()
}

#[test]
fn a_zone_fills_follows_its_file_and_stops_when_removed() {
    let mut game = valley();
    assert_eq!(game.npcs().len(), 2);
    for wolf in game.npcs() {
        assert_eq!((game.at(wolf), game.get::<Spawned>(wolf).unwrap().spawner), (Vec3::Z * 90.0, None));
    }
    game.save("extra.ron", &VALLEY.replace("max_instances: 2", "max_instances: 3"));
    game.tick();
    assert_eq!(game.npcs().len(), 3);

    assert!(game.world().resource_mut::<Aggro>().remove_zone("valley"));
    let wolf = game.npcs()[0];
    game.world().despawn(wolf);
    game.run(5.0);
    assert_eq!(game.npcs().len(), 2);
}

#[test]
fn a_zone_runs_on_after_a_restart() {
    let save = AggroSave::capture(valley().world()).unwrap();
    let mut game = Game::with(plugin(), VALLEY);
    save.restore(game.world(), |_| None).unwrap();
    game.run(5.0);
    assert_eq!((game.aggro().active_count("den"), game.npcs().len()), (2, 2));
}

#[test]
fn a_factory_sends_waves_down_its_route_up_to_its_cap() {
    let mut game = valley();
    let barracks = barracks(&mut game);
    game.run_until(2.5, |game| !creeps(game, barracks).is_empty());
    let first = creeps(&game, barracks)[0];
    assert!(game.at(first).distance(Vec3::X * 5.0) < 1.0);
    assert_eq!(game.aggro().faction_of(first), Some("red"));
    game.run(1.0);
    assert_eq!(creeps(&game, barracks).len(), 2);

    game.run(10.0);
    assert_eq!(creeps(&game, barracks).len(), 3);
    for creep in creeps(&game, barracks) {
        assert!(game.at(creep).distance(Vec3::new(20.0, 0.0, 20.0)) <= 0.5);
        assert!(game.saw(creep, |kind| matches!(kind, EventKind::RouteEnd)));
    }
}

#[test]
fn a_factory_that_was_long_disabled_keeps_to_its_cap() {
    let mut game = valley();
    let barracks = barracks(&mut game);
    game.tick();
    game.world().entity_mut(barracks).insert(Disabled);
    game.run(15.0);
    assert_eq!(creeps(&game, barracks).len(), 0);
    game.world().entity_mut(barracks).remove::<Disabled>();
    game.run(5.0);
    assert_eq!(creeps(&game, barracks).len(), 3);
}

#[test]
fn a_factory_with_no_route_is_reported_and_can_be_inserted_again() {
    let mut game = Game::with(plugin(), VALLEY);
    let barracks = barracks(&mut game);
    game.tick();
    let [problem] = game.problems().try_into().unwrap();
    assert!(problem.contains("unknown route `lane`"), "{problem}");

    game.world().resource_mut::<Aggro>().add_zone("valley").unwrap();
    let spawner = game.get::<NpcSpawner>(barracks).unwrap().clone();
    game.world().entity_mut(barracks).insert(spawner);
    game.run_until(2.5, |game| !creeps(game, barracks).is_empty());
}

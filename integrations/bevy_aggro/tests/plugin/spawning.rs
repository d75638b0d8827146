use bevy_aggro::aggro::{EventKind, NpcState, SpawnPool, SpawnVolume};
use bevy_aggro::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use crate::game::{Game, plugin};

fn spawned(game: &mut Game) -> Vec<(Entity, Spawned)> {
    let world = game.world();
    world.query::<(Entity, &Spawned)>().iter(world).map(|(body, spawned)| (body, spawned.clone())).collect()
}

#[test]
fn a_point_spawns_at_its_entity_and_replaces_the_dead() {
    let mut game = Game::new();
    let den = game.spawn(NpcSpawner::point("wolf"), 12.0);
    game.run(5.0);
    let [(wolf, made)] = spawned(&mut game).try_into().unwrap();
    assert_eq!((made.class.as_deref(), made.spawner), (Some("Wolf"), Some(den)));
    assert_eq!((game.at(wolf), game.health(wolf)), (Vec3::X * 12.0, 200.0));
    assert_eq!(game.aggro().active_count(&NpcSpawner::name_of(den)), 1);
    assert!(game.saw(wolf, |kind| matches!(kind, EventKind::Spawn { .. })));

    game.send(Kill::new(None, wolf));
    game.run(2.5);
    assert_eq!(spawned(&mut game).len(), 1);
    game.run(1.0);
    assert_eq!(spawned(&mut game).len(), 2);
}

#[test]
fn one_spawner_can_be_on_many_entities_and_replaces_the_despawned() {
    let mut game = Game::new();
    let den = NpcSpawner::point("wolf");
    game.spawn(den.clone(), 0.0);
    game.spawn(den, 50.0);
    game.tick();
    let [(wolf, _), _] = spawned(&mut game).try_into().unwrap();
    game.world().despawn(wolf);
    game.run(3.5);
    assert_eq!(spawned(&mut game).len(), 2);
}

#[test]
fn a_volume_fills_while_a_player_is_near_and_empties_after() {
    let mut game = Game::with(plugin(), r#"SpawnTable(name: "herbs", entries: [(class: "Herb")])"#);
    let mut volume = SpawnVolume::new("", "herbs", [-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]);
    volume.max_npcs = 1;
    volume.spawn_interval = 0.5;
    game.spawn(NpcSpawner::new(volume), 500.0);
    let player = game.player(490.0);
    game.run(2.0);
    let [(herb, _)] = spawned(&mut game).try_into().unwrap();
    assert!(game.at(herb).distance(Vec3::X * 500.0) < 1.5 && game.get::<Combatant>(herb).is_some());

    game.put(player, Vec3::ZERO);
    game.run(2.0);
    assert!(game.world().get_entity(herb).is_err());
}

#[test]
fn a_summons_joins_its_summoners_fight() {
    let content = r#"[
        Tree(name: "call", root: Sequence(services: [UpdateThreat], children: [
            FindThreatTarget, Summon(npc: "wolf", max_alive: 1), Wait(seconds: 60),
        ])),
        Npc(name: "shaman", tree: "call", faction: "beasts"),
    ]"#;
    let mut game = Game::with(plugin(), content);
    let (shaman, player) = (game.spawn(Npc::new("shaman"), 0.0), game.player(25.0));
    game.send(Damage::new(player, shaman, 1.0));
    game.run(1.0);
    let [(wolf, made)] = spawned(&mut game).try_into().unwrap();
    assert_eq!(
        (made.summoner, game.state(wolf), game.target(wolf)),
        (Some(shaman), NpcState::Combat, Some(player))
    );
}

#[test]
fn a_pool_keeps_one_of_its_points_filled_though_it_came_first() {
    let mut game = Game::new();
    let pool = game.spawn((), 0.0);
    let dens = [10.0, 50.0].map(|x| game.spawn((), x));
    game.world().entity_mut(pool).insert(NpcSpawner::new(SpawnPool::new("", dens.map(NpcSpawner::name_of))));
    for den in dens {
        game.world().entity_mut(den).insert(NpcSpawner::point("wolf"));
    }
    game.run(1.0);
    let [(wolf, made)] = spawned(&mut game).try_into().unwrap();
    assert!(dens.contains(&made.spawner.unwrap()));

    game.send(Kill::new(None, wolf));
    AggroSave::capture(game.world()).unwrap().restore(game.world(), Some).unwrap();
    game.run(4.0);
    assert_eq!((spawned(&mut game).len(), game.aggro().active_count(&NpcSpawner::name_of(pool))), (2, 1));
    assert_eq!(game.problems(), [""; 0]);
}

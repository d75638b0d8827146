use bevy_aggro::aggro::NpcState;
use bevy_aggro::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::game::{Game, plugin};

/// A game that makes its own bodies, with a den that has asked for one.
fn asked() -> (Game, Entity, SpawnRequest) {
    let mut game = Game::with(plugin().without_spawning(), "[]");
    let den = game.spawn(NpcSpawner::point("wolf"), 12.0);
    game.run(5.0);
    let [request] = game.log::<SpawnRequest>().to_vec().try_into().unwrap();
    (game, den, request)
}

#[test]
fn a_spawn_holds_its_slot_until_the_game_brings_a_body() {
    let (mut game, den, request) = asked();
    assert_eq!((request.definition(), request.spawned.class.as_deref()), (Some("wolf"), Some("Wolf")));
    assert_eq!((request.transform.translation, game.npcs().len()), (Vec3::X * 12.0, 0));

    let body = game.world().spawn_empty().id();
    game.send(SpawnReport::new(request.ticket, body));
    game.run(5.0);
    assert_eq!((game.npcs(), game.at(body), game.health(body)), (vec![body], Vec3::X * 12.0, 200.0));
    assert_eq!(game.get::<Spawned>(body).unwrap().spawner, Some(den));
    assert_eq!(game.log::<SpawnRequest>().len(), 1);
}

#[test]
fn a_body_keeps_its_scale_and_parent_and_is_put_in_place() {
    let (mut game, _, request) = asked();
    let level = game.spawn((), 100.0);
    let body = game.world().spawn((Transform::from_scale(Vec3::splat(2.0)), ChildOf(level))).id();
    game.send(SpawnReport::new(request.ticket, body));
    let transform = game.get::<Transform>(body).unwrap();
    assert_eq!((transform.translation, transform.scale), (Vec3::X * -88.0, Vec3::splat(2.0)));
    assert_eq!(game.aggro().npc(body).unwrap().position(), [12.0, 0.0, 0.0]);
}

#[test]
fn a_refusal_or_a_body_that_is_gone_is_asked_for_again() {
    for is_refusal in [true, false] {
        let (mut game, _, request) = asked();
        let gone = game.world().spawn_empty().id();
        game.world().despawn(gone);
        game.send(SpawnReport::new(request.ticket, if is_refusal { None } else { Some(gone) }));
        game.run(1.5);
        assert_eq!((game.npcs().len(), game.log::<SpawnRequest>().len()), (0, 2));
    }
}

#[test]
fn a_body_that_is_no_longer_wanted_is_despawned() {
    let (mut game, den, request) = asked();
    game.world().despawn(den);
    let body = game.world().spawn_empty().id();
    game.send(SpawnReport::new(request.ticket, body));
    assert!(game.world().get_entity(body).is_err() && game.npcs().is_empty());
}

#[test]
fn a_report_that_comes_twice_changes_nothing() {
    let (mut game, _, request) = asked();
    let (body, player) = (game.spawn((), 0.0), game.player(30.0));
    game.send(SpawnReport::new(request.ticket, body));
    game.send(Damage::new(player, body, 10.0));
    game.send(SpawnReport::new(request.ticket, body));
    assert_eq!((game.health(body), game.target(body)), (190.0, Some(player)));
}

#[test]
fn a_corpse_can_come_back_from_a_pool() {
    let (mut game, den, request) = asked();
    let body = game.spawn((), 0.0);
    game.send(SpawnReport::new(request.ticket, body));
    game.send(Kill::new(None, body));
    game.world().entity_mut(body).insert((Disabled, Transform::default()));
    game.run_until(4.0, |game| game.log::<SpawnRequest>().len() == 2);

    game.world().entity_mut(body).remove::<Disabled>();
    game.send(SpawnReport::new(game.log::<SpawnRequest>()[1].ticket, body));
    game.run(5.0);
    assert_eq!((game.state(body), game.health(body), game.at(body)), (NpcState::Idle, 200.0, Vec3::X * 12.0));
    assert!(game.get::<Dead>(body).is_none());
    assert_eq!(Vec::from_iter(game.aggro().spawned_by(&NpcSpawner::name_of(den))), [body]);
}

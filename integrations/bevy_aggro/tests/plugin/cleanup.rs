use bevy_aggro::aggro::{EventKind, NpcState, Progress};
use bevy_aggro::*;
use bevy_ecs::prelude::*;

use crate::game::Game;

#[test]
fn a_despawned_npc_cancels_its_ability_and_its_ticket_goes_stale() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(1.0);
    game.run(1.0);
    let ticket = game.log::<UseAbility>()[0].ticket;
    game.world().despawn(wolf);
    game.tick();
    assert!(!game.aggro().contains(wolf));
    let [cancel] = game.log::<CancelAbility>() else { panic!("not one cancellation") };
    assert_eq!((cancel.npc, cancel.ticket), (wolf, ticket));

    let successor = game.wolf(0.0);
    game.run_until(2.0, |game| game.log::<UseAbility>().len() == 2);
    game.send(ProgressReport::new(ticket, Progress::Done));
    assert!(!game.saw(successor, |kind| matches!(kind, EventKind::Ability { .. })));
}

#[test]
fn an_entity_that_loses_its_npc_stops() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(20.0);
    game.run(0.5);
    let stood = game.at(wolf);
    game.world().entity_mut(wolf).remove::<Npc>();
    game.run(1.0);
    assert!(!game.aggro().contains(wolf) && game.at(wolf) == stood);
    assert!(game.get::<MoveOrder>(wolf).is_none() && game.get::<Equipped>(wolf).is_none());
}

#[test]
fn a_player_who_leaves_is_forgotten() {
    let ways: [fn(EntityWorldMut); 2] = [
        |body| body.despawn(),
        |mut body| {
            body.remove::<Player>();
        },
    ];
    for leave in ways {
        let mut game = Game::new();
        let (wolf, player) = game.fight(20.0);
        game.run(1.0);
        leave(game.world().entity_mut(player));
        game.run_until(5.0, |game| game.state(wolf) == NpcState::Idle);
        assert!(!game.aggro().contains(player) && game.at(wolf).length() < 1.1);
    }
}

#[test]
fn a_spawner_that_goes_spawns_no_more() {
    let ways: [fn(EntityWorldMut); 2] = [
        |body| body.despawn(),
        |mut body| {
            body.remove::<NpcSpawner>();
        },
    ];
    for leave in ways {
        let mut game = Game::new();
        let den = game.spawn(NpcSpawner::point("wolf"), 0.0);
        game.tick();
        let wolf = game.aggro().npcs().next().unwrap().id();
        leave(game.world().entity_mut(den));
        game.tick();
        assert_eq!((game.aggro().spawners().count(), game.state(wolf)), (0, NpcState::Idle));
        game.world().despawn(wolf);
        game.run(5.0);
        assert_eq!(game.aggro().npcs().count(), 0);
    }
}

#[test]
fn an_observer_may_use_the_director_and_despawn_what_it_sees() {
    let mut game = Game::new();
    game.app.add_observer(|added: On<Add<Health>>, aggro: Res<Aggro>, mut commands: Commands| {
        assert!(aggro.contains(added.entity));
        commands.entity(added.entity).despawn();
    });
    let wolf = game.wolf(0.0);
    game.spawn(NpcSpawner::point("wolf"), 5.0);
    game.run(0.5);
    assert!(game.world().get_entity(wolf).is_err());
    assert_eq!(game.aggro().npcs().count(), 0);
}

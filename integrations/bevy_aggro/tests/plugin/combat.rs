use bevy_aggro::aggro::{Difficulty, EventKind, NpcState};
use bevy_aggro::*;
use bevy_math::Vec3;

use crate::game::{Game, plugin};

#[test]
fn damage_lowers_health_and_adds_threat() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(20.0);
    assert_eq!((game.health(wolf), game.threat(wolf, player)), (190.0, 10.0));
    let [change] = game.log::<HealthChanged>() else { panic!("not one change") };
    assert_eq!((change.actor, change.by, change.amount), (wolf, Some(player), -10.0));
    assert!(game.saw(wolf, |kind| matches!(kind, EventKind::State { state: NpcState::Combat, .. })));
}

#[test]
fn overhealing_adds_no_threat() {
    let mut game = Game::new();
    let ((wolf, tank), healer) = (game.fight(20.0), game.player(25.0));
    game.send(Heal::new(healer, tank, 50.0));
    assert_eq!(game.threat(wolf, healer), 0.0);
    game.send(Damage::new(wolf, tank, 30.0));
    game.send(Heal::new(healer, tank, 500.0));
    assert_eq!(game.health(tank), 100.0);
    assert!((1.0..=30.0).contains(&game.threat(wolf, healer)));
}

#[test]
fn a_pet_can_taunt() {
    let mut game = Game::new();
    let ((wolf, _), pet) = (game.fight(20.0), game.spawn(Combatant::new("players"), -20.0));
    game.send(Taunt::new(pet, wolf, 3.0));
    assert_eq!(game.target(wolf), Some(pet));
    assert!(game.saw(wolf, |kind| matches!(kind, EventKind::Taunt { source, .. } if *source == pet)));
    assert!(game.aggro().actors().any(|actor| actor == pet) && !game.aggro().is_player(pet));
}

#[test]
fn an_npc_dies_at_zero_and_stays_dead() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(20.0);
    game.send(Damage::new(player, wolf, 1000.0));
    game.send(Heal::new(None, wolf, 50.0));
    assert_eq!((game.state(wolf), game.health(wolf)), (NpcState::Dead, 0.0));
    assert!(game.get::<Dead>(wolf).is_some() && game.get::<MoveOrder>(wolf).is_none());
    assert!(game.saw(wolf, |kind| matches!(kind, EventKind::Death { by, .. } if *by == Some(player))));
}

#[test]
fn a_killed_player_is_left_alone_until_revived() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(3.0);
    game.send(Kill::new(wolf, player));
    game.run(4.0);
    assert_eq!((game.state(wolf), game.health(player)), (NpcState::Idle, 0.0));
    game.world().entity_mut(player).insert(Player::new("players"));
    game.run_until(1.0, |game| game.target(wolf) == Some(player));
    assert!(game.get::<Dead>(player).is_none() && game.health(player) == 100.0);
}

#[test]
fn a_leashing_npc_regenerates_on_its_way_home() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(29.0);
    game.send(Damage::new(player, wolf, 140.0));
    game.put(player, Vec3::X * 40.0);
    game.run_until(15.0, |game| game.state(wolf) == NpcState::Leashing);
    game.run(2.0);
    assert!((65.0..75.0).contains(&game.health(wolf)), "{}", game.health(wolf));
    game.run_until(15.0, |game| game.state(wolf) == NpcState::Idle);
    assert!(game.health(wolf) == 200.0 && game.at(wolf).length() < 1.1);
}

#[test]
fn health_below_reads_the_component() {
    let content = r#"[
        Tree(name: "whimper", root: Sequence(when: [HealthBelow(fraction: 0.5)], children: [Emit(name: "ow")])),
        Npc(name: "pup", tree: "whimper", attributes: {"health": 100}),
    ]"#;
    let mut game = Game::with(plugin(), content);
    let pup = game.spawn(Npc::new("pup"), 0.0);
    for whimpers in [false, true] {
        game.send(Damage::new(None, pup, 30.0));
        game.run(0.5);
        assert_eq!(game.saw(pup, |kind| matches!(kind, EventKind::Emit { .. })), whimpers);
    }
}

#[test]
fn the_director_is_a_resource_and_can_borrow_the_world() {
    let mut game = Game::new();
    let (wolf, player) = (game.wolf(0.0), game.player(20.0));
    game.send(Damage::new(None, wolf, 100.0));
    let mut party = Difficulty::default();
    party.players = 5;
    Aggro::with_host(game.world(), |director, host| director.set_difficulty(host, party));
    let health = game.get::<Health>(wolf).unwrap();
    assert!(health.max() > 200.0 && health.share() == 0.5, "{health:?}");

    game.world().resource_mut::<Aggro>().set_threat(wolf, player, 5.0);
    game.run_until(1.0, |game| game.target(wolf) == Some(player));
}

#[test]
fn nonsense_amounts_and_strangers_are_ignored() {
    let mut game = Game::new();
    let ((wolf, player), gone) = (game.fight(20.0), game.player(0.0));
    game.world().despawn(gone);
    for amount in [f64::NAN, f64::INFINITY, -5.0] {
        game.send(Damage::new(player, wolf, amount));
        game.send(Heal::new(player, wolf, amount));
        game.send(Taunt::new(player, wolf, amount));
    }
    game.send(Damage::new(player, gone, 5.0));
    game.send(Kill::new(player, gone));
    assert_eq!((game.health(wolf), game.log::<HealthChanged>().len()), (190.0, 1));
}

#[test]
fn an_npc_that_a_tree_revives_is_no_longer_dead() {
    let sexton = r#"[Npc(name: "sexton", extends: "wolf", tree: "sexton"),
        Tree(name: "sexton", blackboard: {"body": Actor(None)}, root: Sequence(children: [
            SelectTarget(key: "body", from: Corpses, by: Nearest), Revive(target_key: "body", health: 0.5)]))]"#;
    let mut game = Game::with(plugin(), sexton);
    let wolf = game.wolf(2.0);
    game.tick();
    game.send(Kill::new(None, wolf));
    assert!(game.get::<Dead>(wolf).is_some());
    game.spawn(Npc::new("sexton"), 0.0);
    game.run_until(2.0, |game| game.get::<Dead>(wolf).is_none());
    assert!(game.health(wolf) >= 100.0 && game.state(wolf) != NpcState::Dead);
}

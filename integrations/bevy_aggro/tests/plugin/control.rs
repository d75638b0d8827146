use bevy_aggro::aggro::{Control, NpcState};
use bevy_aggro::*;
use bevy_math::Vec3;

use crate::game::{Game, plugin};

#[test]
fn each_kind_of_control_holds_an_npc_until_it_is_cleared() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(25.0);
    for kind in [Control::Stunned, Control::Feared, Control::Rooted] {
        game.send(CrowdControl::new(wolf, kind, 60.0));
        let held_at = game.at(wolf);
        game.run(1.0);
        assert_eq!(game.at(wolf), held_at, "{kind:?}");
        game.send(CrowdControl::clear(wolf, kind));
        game.run(0.5);
        assert!(game.at(wolf).x > held_at.x + 1.0, "{kind:?}");
    }
}

#[test]
fn a_clearing_and_a_new_control_in_one_tick_keep_their_order() {
    let mut game = Game::new();
    let wolf = game.wolf(0.0);
    let stun = CrowdControl::new(wolf, Control::Stunned, 5.0);
    let cure = CrowdControl::clear(wolf, Control::Stunned);
    for (first, second, controls) in [(stun, cure, 0), (cure, stun, 1)] {
        game.world().write_message(first);
        game.send(second);
        assert_eq!(game.aggro().npc(wolf).unwrap().controls().count(), controls);
    }
}

#[test]
fn a_body_is_marked_for_as_long_as_it_should_run_in_fear() {
    let mut game = Game::new();
    let (wolf, _) = game.fight(20.0);
    let is_feared = |game: &Game| game.get::<Feared>(wolf).is_some();
    game.run(0.5);
    game.send(CrowdControl::new(wolf, Control::Feared, 2.0));
    assert!(is_feared(&game) && game.get::<MoveOrder>(wolf).is_none());
    game.send(CrowdControl::new(wolf, Control::Rooted, 0.5));
    assert!(!is_feared(&game));
    game.run(1.0);
    assert!(is_feared(&game));
    game.run(1.0);
    assert!(!is_feared(&game));

    game.world().resource_mut::<Aggro>().set_control(wolf, Control::Feared, 60.0);
    game.tick();
    assert!(is_feared(&game));
    game.send(Kill::new(None, wolf));
    assert!(!is_feared(&game));
}

#[test]
fn an_immune_npc_loses_no_health_on_its_way_home() {
    let mut game = Game::with(plugin(), r#"Npc(name: "cub", extends: "wolf", leash: (immune: false))"#);
    let player = game.player(25.0);
    for (definition, survives) in [("wolf", true), ("cub", false)] {
        let npc = game.spawn(Npc::new(definition), 0.0);
        game.send(Damage::new(player, npc, 10.0));
        assert_eq!(game.health(npc), 190.0);
        game.put(npc, Vec3::X * 20.0);
        Aggro::with_host(game.world(), |director, host| director.begin_leash(host, npc));
        game.send(Damage::new(player, npc, 1000.0));
        assert_eq!(game.state(npc), if survives { NpcState::Leashing } else { NpcState::Dead });
        assert_eq!(game.health(npc) >= 190.0, survives);
    }
}

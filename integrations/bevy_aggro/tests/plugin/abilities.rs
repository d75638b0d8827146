use bevy_aggro::aggro::{Ability, AbilityPhase, EventKind, Progress};
use bevy_aggro::*;
use bevy_ecs::prelude::*;

use crate::game::{Game, plugin};

#[test]
fn an_npc_waits_for_its_ability_to_end() {
    let mut game = Game::new();
    let (wolf, player) = game.fight(1.0);
    game.run(1.0);
    let [used] = game.log::<UseAbility>().to_vec().try_into().unwrap();
    assert_eq!((used.npc, used.ability.tag(), used.target), (wolf, "bite", Some(player)));
    assert_eq!(game.get::<Equipped>(wolf).unwrap().attribute("attack_power"), Some(12.0));

    game.send(ProgressReport::new(used.ticket, Progress::Underway));
    game.run(1.0);
    assert_eq!(game.log::<UseAbility>().len(), 1);
    game.send(ProgressReport::new(used.ticket, Progress::Done));
    game.run(2.0);
    assert!(game.saw(wolf, |kind| matches!(kind, EventKind::Ability { phase: AbilityPhase::End, .. })));
    assert_eq!(game.log::<UseAbility>().len(), 2);
}

#[test]
fn an_unready_ability_is_not_asked_for() {
    let mut game = Game::new();
    let wolf = game.spawn((Npc::new("wolf"), UnreadyAbilities(["bite".into()].into())), 0.0);
    game.player(1.0);
    game.run(2.0);
    assert!(game.log::<UseAbility>().is_empty());
    game.world().get_mut::<UnreadyAbilities>(wolf).unwrap().0.clear();
    game.run_until(1.0, |game| !game.log::<UseAbility>().is_empty());
}

#[test]
fn an_npc_closes_to_the_range_that_the_game_gives_and_is_told_why_it_is_refused() {
    struct Stubby;
    impl Senses for Stubby {
        fn range(&self, _: &World, _: Entity, _: &Ability) -> Option<f32> {
            Some(0.5)
        }
    }
    let mut game =
        Game::with(plugin().with_senses(Stubby).with_settings(|settings| settings.record = true), "[]");
    let (wolf, player) = game.fight(8.0);
    game.run_until(5.0, |game| !game.log::<UseAbility>().is_empty());
    assert!(game.at(wolf).distance(game.at(player)) <= 0.5);
    let ticket = game.log::<UseAbility>()[0].ticket;
    game.send(Refusal::new(ticket, "it is muzzled"));
    game.run(0.5);
    let why = game.aggro().npc(wolf).unwrap().why(|id| id.to_string()).to_string();
    assert!(why.contains("it is muzzled"), "{why}");
}

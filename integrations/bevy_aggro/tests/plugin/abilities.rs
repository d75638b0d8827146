use bevy_aggro::aggro::{AbilityPhase, EventKind, Progress};
use bevy_aggro::*;

use crate::game::Game;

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

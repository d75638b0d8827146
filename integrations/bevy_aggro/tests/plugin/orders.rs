use bevy_aggro::aggro::{EventKind, Stance, Value};
use bevy_aggro::*;

use crate::game::{Game, plugin};

#[test]
fn a_signal_brings_its_actor_and_its_value_to_a_reaction() {
    let content = r#"[
        Tree(name: "inn", blackboard: {"guest": Actor(None), "coins": Int(0)}, root: Wait(seconds: 60), on: [
            (signal: "pay", who: "guest", value: "coins", then: [Emit(name: "thanks", target_key: "guest")]),
        ]),
        Npc(name: "innkeeper", tree: "inn"),
    ]"#;
    let mut game = Game::with(plugin(), content);
    let (innkeeper, guest) = (game.spawn(Npc::new("innkeeper"), 0.0), game.player(2.0));
    game.send(SendSignal::new(guest, innkeeper, "pay").with_value(Value::Int(3)));
    assert!(
        game.saw(innkeeper, |kind| matches!(kind, EventKind::Emit { target, .. } if *target == Some(guest)))
    );
    assert_eq!(game.aggro().npc(innkeeper).unwrap().key("coins"), Some(Value::Int(3)));
}

#[test]
fn a_passive_npc_takes_no_threat_until_its_stance_changes() {
    let mut game = Game::new();
    let (wolf, player) = (game.wolf(0.0), game.player(3.0));
    game.world().write_message(SetStance::new(wolf, Stance::Passive));
    game.send(Damage::new(player, wolf, 10.0));
    game.run(1.0);
    assert_eq!((game.target(wolf), game.health(wolf)), (None, 190.0));
    game.send(SetStance::new(wolf, Stance::Aggressive));
    game.run_until(1.0, |game| game.target(wolf) == Some(player));
}

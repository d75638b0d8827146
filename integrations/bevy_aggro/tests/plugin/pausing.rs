use bevy_aggro::aggro::Progress;
use bevy_aggro::*;
use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;

use crate::game::Game;

#[derive(Resource)]
struct Paused;

fn pausable() -> Game {
    let mut game = Game::new();
    game.app.configure_sets(FixedUpdate, AggroSystems::Think.run_if(not(resource_exists::<Paused>)));
    game
}

#[test]
fn an_ability_that_ends_during_a_pause_has_ended_after_it() {
    let mut game = pausable();
    game.fight(1.0);
    game.run(1.0);
    let ticket = game.log::<UseAbility>()[0].ticket;
    game.world().insert_resource(Paused);
    for progress in [Progress::Underway, Progress::Underway, Progress::Done] {
        game.send(ProgressReport::new(ticket, progress));
    }
    game.run(1.0);
    game.world().remove_resource::<Paused>();
    game.run_until(2.0, |game| game.log::<UseAbility>().len() == 2);
}

#[test]
fn what_happens_in_a_fight_during_a_pause_counts_once_after_it() {
    let mut game = pausable();
    let (wolf, player) = game.fight(5.0);
    let (tank, victim) = (game.player(20.0), game.wolf(100.0));
    game.tick();
    game.world().insert_resource(Paused);
    game.send(Damage::new(player, wolf, 30.0));
    game.send(Damage::new(player, wolf, 30.0));
    game.send(Heal::new(None, wolf, 5.0));
    game.send(Taunt::new(tank, wolf, 3.0));
    game.send(Kill::new(None, victim));
    game.run(1.0);
    assert_eq!(game.health(wolf), 190.0);

    game.world().remove_resource::<Paused>();
    game.run(0.5);
    assert_eq!((game.health(wolf), game.target(wolf)), (135.0, Some(tank)));
    assert!(game.get::<Dead>(victim).is_some());
}

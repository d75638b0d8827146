use bevy_aggro::aggro::Attitude;
use bevy_ecs::prelude::*;

use crate::game::{Game, plugin};

#[derive(Component)]
struct Seems(Attitude);

fn game() -> Game {
    let plugin = plugin().with_attitudes(|world, _, toward| world.get::<Seems>(toward).map(|seems| seems.0));
    Game::with(plugin, "[]")
}

#[test]
fn a_disguise_fools_an_npc_until_it_comes_off() {
    let mut game = game();
    let (wolf, player) = (game.wolf(0.0), game.player(5.0));
    game.world().entity_mut(player).insert(Seems(Attitude::Friendly));
    game.run(2.0);
    assert_eq!(game.target(wolf), None);
    game.world().entity_mut(player).remove::<Seems>();
    game.run_until(1.0, |game| game.target(wolf) == Some(player));
}

#[test]
fn an_outcast_is_attacked_by_its_own_faction_and_not_the_other_way() {
    let mut game = game();
    let (wolf, outcast) = (game.wolf(0.0), game.wolf(5.0));
    game.run(1.0);
    assert_eq!(game.target(wolf), None);
    game.world().entity_mut(outcast).insert(Seems(Attitude::Hostile));
    game.run(1.0);
    assert_eq!((game.target(wolf), game.target(outcast)), (Some(outcast), None));
}

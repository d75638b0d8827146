use bevy_aggro::aggro::{Actor, Context, Status, Task};
use bevy_aggro::*;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::{Game, plugin};

#[derive(Resource)]
struct Moon {
    full: bool,
}

#[derive(Component)]
struct Mana(u32);

#[derive(Component, Debug, PartialEq)]
struct Cursed {
    by: Entity,
    power: u32,
}

struct CastCurse {
    on: Actor,
    power: u32,
}

#[derive(Serialize, Deserialize)]
struct Curse {
    factor: u32,
}

impl Task for Curse {
    const NAME: &str = "Curse";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let (Some(Moon { full: true }), Some(Mana(mana)), Some(on)) = (cx.data(), cx.data(), cx.target())
        else {
            return Status::Failure;
        };
        cx.command(CastCurse { on, power: mana * self.factor });
        Status::Success
    }
}

#[test]
fn a_games_node_reads_the_world_and_sends_a_command() {
    let content = r#"[
        Tree(name: "witch", root: Sequence(services: [UpdateThreat], children: [FindThreatTarget, Curse(factor: 2)])),
        Npc(name: "witch", tree: "witch", faction: "beasts"),
    ]"#;
    let mut game = Game::unloaded(plugin(), content);
    game.world().insert_resource(Moon { full: false });
    let mut nodes = game.world().resource_mut::<GameNodes>();
    nodes.registry().task::<Curse>();
    nodes.lend_component::<Mana>().lend_resource::<Moon>().on_command(|cast: &CastCurse, origin| {
        let (victim, cursed) = (origin.entity_of(cast.on), Cursed { by: origin.npc(), power: cast.power });
        move |world: &mut World| {
            world.entity_mut(victim.unwrap()).insert(cursed);
        }
    });
    let mut game = game.loaded();
    let (witch, player) = (game.spawn((Npc::new("witch"), Mana(21)), 0.0), game.player(5.0));
    game.run(1.0);
    assert_eq!(game.get::<Cursed>(player), None);
    game.world().resource_mut::<Moon>().full = true;
    game.run(1.0);
    assert_eq!(game.get(player), Some(&Cursed { by: witch, power: 42 }));
}

//! Lets a browser watch the game.

use aggro::Live;
use bevy_ecs::prelude::*;

use crate::{Aggro, Npc};

/// While this resource is there, the plugin shows each fixed tick in the live view. Removing it stops the
/// server. Needs the `live` feature.
///
/// The page calls an actor by its `Name`, or else by its definition and its entity.
///
/// ```no_run
/// # use bevy_aggro::{LiveView, aggro::Live};
/// # let mut app = bevy_app::App::new();
/// app.insert_resource(LiveView(Live::start("My game")?));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Resource, Debug)]
pub struct LiveView(pub Live<Entity>);

pub(crate) fn record(world: &mut World) {
    world.try_resource_scope(|world, mut view: Mut<LiveView>| {
        Aggro::with_host(world, |director, host| {
            view.0.record(director, host, |actor| name_of(host.world, actor));
        });
    });
}

fn name_of(world: &World, actor: Entity) -> String {
    if let Some(name) = world.get::<Name>(actor) {
        name.to_string()
    } else {
        format!("{} {actor}", world.get::<Npc>(actor).map_or("actor", Npc::definition))
    }
}

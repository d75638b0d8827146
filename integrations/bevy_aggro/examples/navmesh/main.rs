//! Two wolves chase a player round a wall, lose her when she climbs out of reach, and go home.
//!
//! It runs with no window, faster than real time, and prints what happens.

mod navigation;

use std::time::Duration;

use bevy_aggro::aggro::Progress;
use bevy_aggro::{
    AggroEvent, AggroPlugin, AggroSystems, ContentLoaded, Damage, Npc, Player, Problem, ProgressReport,
    UseAbility,
};
use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use navigation::{LEDGE, Navmesh, NavmeshSenses};

const TICKS_A_SECOND: u32 = 64;

fn main() -> Result<(), Problem> {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
        .add_plugins(
            AggroPlugin::new(["melee.ron", "wolf.ron"]).without_movement().with_senses(NavmeshSenses),
        )
        .insert_resource(Navmesh::walled_yard())
        .add_systems(FixedUpdate, navigation::follow_orders.in_set(AggroSystems::Move))
        .add_systems(FixedUpdate, (bite, narrate).after(AggroSystems::Move));

    let world = app.world_mut();
    let ann =
        world.spawn((Name::new("Ann"), Player::new("players"), Transform::from_xyz(10.0, 0.0, 0.0))).id();
    let wolves = [("Grey", -1.0), ("Fang", 1.0)].map(|(name, z)| {
        world.spawn((Name::new(name), Npc::new("wolf"), Transform::from_xyz(0.0, 0.0, z))).id()
    });
    wait_for_content(&mut app)?;

    println!("Ann shoots both wolves over the wall.");
    app.world_mut().write_message_batch(wolves.map(|wolf| Damage::new(ann, wolf, 30.0)));
    play(&mut app, 5);

    println!("Ann climbs onto a ledge.");
    app.world_mut().entity_mut(ann).insert(Transform::from_translation(LEDGE));
    play(&mut app, 10);
    Ok(())
}

/// Holds the clock meanwhile, so that every run is the same.
fn wait_for_content(app: &mut App) -> Result<(), Problem> {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    while app.world().resource::<Messages<ContentLoaded>>().is_empty() {
        app.update();
        if let Some(problem) = app.world_mut().resource_mut::<Messages<Problem>>().drain().next() {
            return Err(problem);
        }
    }
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    Ok(())
}

fn play(app: &mut App, seconds: u32) {
    for _ in 0..seconds * TICKS_A_SECOND {
        app.update();
    }
}

fn bite(mut uses: MessageReader<UseAbility>, mut reports: MessageWriter<ProgressReport>) {
    reports.write_batch(uses.read().map(|used| ProgressReport::new(used.ticket, Progress::Done)));
}

fn narrate(mut events: MessageReader<AggroEvent>, actors: Query<(&Name, &Transform)>) {
    for event in events.read() {
        if let Ok((name, Transform { translation: at, .. })) = actors.get(event.actor) {
            println!(
                "{:6.2}s  {name} at ({:4.1}, {:4.1})  {:?}",
                event.time.as_secs(),
                at.x,
                at.z,
                event.kind
            );
        }
    }
}

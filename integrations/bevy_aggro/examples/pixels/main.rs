//! A 2D game in pixels: a slime walks its round, chases a hero who passes by, and goes home.
//!
//! It runs with no window, and prints what happens. With one, add a `Camera2d` and give each body a `Sprite`.

use std::time::Duration;

use bevy_aggro::aggro::Progress;
use bevy_aggro::{
    AggroEvent, AggroPlugin, AggroSystems, ContentLoaded, Facing, Npc, Player, Problem, ProgressReport,
    UseAbility,
};
use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const TICKS_A_SECOND: u32 = 64;
const HERO_PIXELS_A_SECOND: f32 = 40.0;

fn main() -> Result<(), Problem> {
    let assets = AssetPlugin { file_path: "examples/pixels".into(), ..AssetPlugin::default() };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
        // The content's `Units` item makes the game 2D.
        .add_plugins(AggroPlugin::new(["pixels.ron"]).without_turning())
        .add_systems(FixedUpdate, (walk, splash, narrate).after(AggroSystems::Move));

    // Z is only the order of drawing.
    app.world_mut().spawn((Player::new("players"), Transform::from_xyz(-160.0, 48.0, 200.0)));
    app.world_mut().spawn((Npc::new("slime"), Transform::from_xyz(0.0, 0.0, 100.0)));

    // The clock is held while the file loads, so that every run is the same.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    while app.world().resource::<Messages<ContentLoaded>>().is_empty() {
        app.update();
        if let Some(problem) = app.world_mut().resource_mut::<Messages<Problem>>().drain().next() {
            return Err(problem);
        }
    }
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    for _ in 0..20 * TICKS_A_SECOND {
        app.update();
    }
    Ok(())
}

fn walk(mut hero: Single<&mut Transform, With<Player>>, time: Res<Time>) {
    hero.translation.x += HERO_PIXELS_A_SECOND * time.delta_secs();
}

fn splash(mut uses: MessageReader<UseAbility>, mut reports: MessageWriter<ProgressReport>) {
    reports.write_batch(uses.read().map(|used| ProgressReport::new(used.ticket, Progress::Done)));
}

fn narrate(mut events: MessageReader<AggroEvent>, slimes: Query<(&Transform, &Facing)>) {
    for event in events.read() {
        if let Ok((body, facing)) = slimes.get(event.actor) {
            // A game would set the sprite's `flip_x` by this.
            let side = if facing.direction().x < 0.0 { "left" } else { "right" };
            println!(
                "{:6.2}s  at {:.0}, facing {side}  {:?}",
                event.time.as_secs(),
                body.translation,
                event.kind
            );
        }
    }
}

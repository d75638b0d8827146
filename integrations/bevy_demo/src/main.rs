//! A hero, a pack of jackals and a boss, seen from above. Save a file in `assets` while it runs.

#![forbid(unsafe_code)]

mod abilities;
mod hero;
mod level;
mod screen;
mod view;

use bevy_aggro::{AggroGizmosPlugin, AggroPlugin};
use bevy_app::{App, AppExit};

fn main() -> AppExit {
    App::new()
        .add_plugins(screen::plugin)
        .add_plugins((AggroPlugin::new(["jackals.ron", "warden.ron", "quarry.ron"]), AggroGizmosPlugin))
        .add_plugins((level::plugin, hero::plugin, abilities::plugin, view::plugin))
        .run()
}

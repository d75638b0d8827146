//! The plugin as a game uses it. One binary, since each takes a while to link.

mod abilities;
mod cleanup;
mod combat;
mod content;
mod game;
mod movement;
#[path = "../../examples/navmesh/navigation.rs"]
mod navigation;
mod navmesh;
mod nodes;
mod spawning;

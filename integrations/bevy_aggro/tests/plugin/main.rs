//! The plugin as a game uses it. One binary, since each takes a while to link.

mod abilities;
mod attitudes;
mod bodies;
mod chaos;
mod cleanup;
mod combat;
mod content;
mod control;
mod disabled;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "live")]
mod live;
mod movement;
#[path = "../../examples/navmesh/navigation.rs"]
mod navigation;
mod navmesh;
mod nodes;
mod orders;
mod owners;
#[cfg(feature = "parallel")]
mod parallel;
mod pausing;
mod pixels;
mod placements;
mod queries;
mod reflection;
mod saves;
mod scene;
mod spawning;
mod teleports;
mod watching;
mod zones;

//! The built-in tasks, services and decorators, compiled as a game's own would be: against the public API alone.

// The node files reach the API by `crate::`.
pub use aggro::*;

#[path = "../src/nodes/decorators/mod.rs"]
mod decorators;
#[path = "../src/nodes/services/mod.rs"]
mod services;
#[path = "../src/nodes/shared.rs"]
mod shared;
#[path = "../src/nodes/tasks/mod.rs"]
#[allow(dead_code, unused_imports)]
mod tasks;

#[test]
fn copies_of_the_built_in_nodes_play_as_the_originals_do() {
    let mut copies = Registry::default();
    tasks::register(&mut copies);
    services::register(&mut copies);
    decorators::register(&mut copies);
    let play = |registry: Registry| {
        let content = Loader::from(registry).path("trees").load().unwrap();
        testing::Sandbox::scenario(&content, "dungeon").unwrap().play().trace()
    };
    assert_eq!(play(copies), play(Registry::default()));
}

//! Snapshot tests for trees, with no game running.
//!
//! A [`Sandbox`] is a small real game that hosts a director. Its [trace](Sandbox::trace) tells of the
//! branches entered, the tasks started and aborted and why, and each change of target and state. It is
//! the same from run to run, so give it to `insta::assert_snapshot!`.
//!
//! From a scenario:
//!
//! ```
//! use aggro::{Content, testing::Sandbox};
//!
//! let mut sandbox = Sandbox::scenario(&Content::load("trees")?, "camp")?;
//! assert!(sandbox.play().trace().contains("aborted: the leash triggered"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! By stepping in Rust, with a fake in place of one task:
//!
//! ```
//! use aggro::{Loader, Status, testing::Sandbox};
//!
//! let mut loader = Loader::new();
//! loader.registry().fake("MoveToTarget", [Status::Running, Status::Failure]);
//! let mut sandbox = Sandbox::new(&loader.path("trees").load()?)?;
//! sandbox.add_player("ann", [500.0, 0.0, 0.0])?.add_npc("grey", "wolf", [0.0; 3])?;
//! sandbox.damage("ann", "grey", 10.0)?.run_for(1.0);
//! assert!(sandbox.trace().contains("MoveToTarget failed"));
//! assert!(sandbox.unreached().contains("ReturnToSpawn"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod abilities;
mod body;
mod detail;
mod game;
mod host;
mod log;
mod narrator;
mod paths;
mod play;
mod sandbox;
mod save;
mod script;
mod setup;

pub use log::Entry;
pub use sandbox::Sandbox;
pub use setup::Options;

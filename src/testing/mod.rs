//! Snapshot tests for trees, with no game running.
//!
//! A [`Sandbox`] is a small real game that hosts a director. Its [trace](Sandbox::trace) tells of the
//! branches entered, the tasks started and aborted and why, and each change of target and state. It is
//! the same from run to run, so give it to `insta::assert_snapshot!`.
//!
//! A [`Suite`] plays the expectations that scenarios state, and a [`Playtest`] looks for exploits. A [`Hook`]
//! plays a game's own logic, and a [`Trace`] tells the same story for any other host.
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
//! loader.registry().fake("Attack", [Status::Running, Status::Failure]);
//! let mut sandbox = Sandbox::new(&loader.path("trees").load()?)?;
//! sandbox.add_player("ann", [500.0, 0.0, 0.0])?.add_npc("grey", "wolf", [0.0; 3])?;
//! sandbox.damage("ann", "grey", 10.0)?.run_for(1.0);
//! assert!(sandbox.trace().contains("Attack failed"));
//! assert!(sandbox.unreached().contains("ReturnToSpawn"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod abilities;
mod body;
mod counters;
mod expect;
mod game;
mod hook;
mod host;
mod log;
mod narrator;
mod paths;
mod play;
pub(crate) mod playtest;
pub(crate) mod report;
mod sandbox;
mod save;
mod script;
mod setup;
mod suite;
#[cfg(feature = "cli")]
pub(crate) mod sweep;
mod tally;
mod trace;
mod upsets;
#[cfg(feature = "cli")]
pub(crate) mod verdicts;
pub(crate) mod workers;

pub use hook::{Hook, Tick};
pub use log::Entry;
pub use playtest::{Finding, Findings, Playtest};
pub use report::Report;
pub use sandbox::Sandbox;
pub use setup::Options;
pub use suite::Suite;
pub use trace::Trace;

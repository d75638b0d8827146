//! The built-in nodes, one file each, and the registry that holds them beside a game's own.

mod behavior;
mod decorators;
mod fake;
pub(crate) mod for_each;
mod registry;
mod services;
mod shared;
mod tasks;

pub use registry::Registry;
pub(crate) use registry::{Built, Maker, Recipe};
pub(crate) use tasks::Wait;

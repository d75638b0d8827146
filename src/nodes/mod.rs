//! The built-in nodes, one file each, and the registry that holds them beside a game's own.

mod behavior;
mod decorators;
mod fake;
pub(crate) mod for_each;
mod manifest;
pub(crate) mod probe;
mod registry;
mod scripted;
mod services;
mod shared;
mod tasks;

pub use manifest::{Manifest, Setting, SettingKind};
pub use registry::Registry;
pub(crate) use registry::{Built, Echo, Maker, Recipe};
pub use scripted::Call;
pub(crate) use tasks::Wait;

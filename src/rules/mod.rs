//! The rules of a fight and of a world, as plain data and functions. None needs a tree or a director.

mod bounds;
mod control;
mod definition;
mod faction;
mod finding;
mod lane;
mod leash;
mod scaling;
mod senses;
mod spawn;
mod threat;

pub use bounds::*;
pub use control::*;
pub use definition::*;
pub use faction::*;
pub(crate) use finding::*;
pub(crate) use lane::*;
pub use leash::*;
pub use scaling::*;
pub(crate) use senses::*;
pub use spawn::*;
pub use threat::*;

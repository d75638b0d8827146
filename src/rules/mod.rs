//! The rules of a fight and of a world, as plain data and functions. None needs a tree or a director.

pub mod definition;
pub mod faction;
pub mod finding;
pub mod lane;
pub mod leash;
pub mod scaling;
pub mod senses;
pub mod spawn;
pub mod threat;

pub mod bounds;
pub mod control;

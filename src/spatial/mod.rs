//! Finding what is near: the grid, the occupancy bitmap in front of it, and level of detail.

pub mod cell;
pub mod grid;
pub mod layers;
pub mod lod;
pub mod occupancy;

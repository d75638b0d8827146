//! Finding what is near: the grid, the occupancy bitmap in front of it, and level of detail.

mod cell;
mod grid;
mod layers;
mod lod;
mod occupancy;

pub(crate) use cell::*;
pub(crate) use grid::*;
pub(crate) use layers::*;
pub(crate) use lod::*;
pub(crate) use occupancy::*;

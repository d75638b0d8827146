//! The level: a grid of metre squares with walls and doors, and paths across it.

use std::collections::BTreeSet;

use glam::Vec3;
use pathfinding::prelude::astar;
use serde::{Deserialize, Serialize};

/// X runs to the right and Z runs down. A letter is a door.
const ROWS: [&str; 10] = [
    "###############",
    "#......#......#",
    "#......N......#",
    "#......#......#",
    "#......#......#",
    "#......#......#",
    "#......#......#",
    "#......#......#",
    "#......S......#",
    "###############",
];

pub type Cell = (i32, i32);

pub fn cell_of(at: Vec3) -> Cell {
    (at.x.round() as i32, at.z.round() as i32)
}

pub fn centre_of((x, z): Cell) -> Vec3 {
    Vec3::new(x as f32, 0.0, z as f32)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Map {
    pub shut_doors: BTreeSet<char>,
}

impl Map {
    pub fn is_open(&self, (x, z): Cell) -> bool {
        let tile = ROWS.get(z as usize).and_then(|row| row.chars().nth(x as usize));
        tile.is_some_and(|tile| tile != '#' && !self.shut_doors.contains(&tile))
    }

    pub fn is_line_clear(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) * 4.0).ceil().max(1.0);
        (1..=steps as u32).all(|step| self.is_open(cell_of(from.lerp(to, step as f32 / steps))))
    }

    /// The cells to walk through, after the first.
    pub fn path(&self, from: Cell, to: Cell) -> Option<Vec<Cell>> {
        let neighbours = |&(x, z): &Cell| {
            let sides = [(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)];
            sides.into_iter().filter(|&cell| self.is_open(cell)).map(|cell| (cell, 1))
        };
        let estimate = |&(x, z): &Cell| u64::from(x.abs_diff(to.0)) + u64::from(z.abs_diff(to.1));
        let (cells, _) = astar(&from, neighbours, estimate, |&cell| cell == to)?;
        Some(cells[1..].into())
    }
}

//! Which parts of the world have a player near, for level of detail.

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::spatial::cell_of;

/// Cells are half the distance across, so a player warms this many on each side of its own.
const REACH: i32 = 2;

/// How often an NPC thinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
pub(crate) enum Pace {
    #[default]
    Full,
    Slow,
    Asleep,
}

/// The cells within one distance of any player. It changes only when a player changes cell.
pub(crate) struct LodRegion {
    cell_size: f32,
    warmth: FxHashMap<IVec2, u32>,
    players: FxHashMap<u32, IVec2>,
}

impl LodRegion {
    pub fn new(distance: f32) -> LodRegion {
        LodRegion {
            cell_size: distance / REACH as f32,
            warmth: FxHashMap::default(),
            players: FxHashMap::default(),
        }
    }

    pub fn distance(&self) -> f32 {
        self.cell_size * REACH as f32
    }

    #[inline]
    pub fn is_warm(&self, at: Vec2) -> bool {
        self.warmth.contains_key(&cell_of(at, self.cell_size.recip()))
    }

    /// Moves a player, or with `None` removes it. Lists the centre and reach of each cell newly warm.
    pub fn track(&mut self, player: u32, at: Option<Vec2>, warmed: &mut Vec<(Vec2, f32)>) {
        let new = at.map(|at| cell_of(at, self.cell_size.recip()));
        let old = match new {
            Some(cell) => self.players.insert(player, cell),
            None => self.players.remove(&player),
        };
        if new == old {
            return;
        }
        for cell in new.into_iter().flat_map(around) {
            let warmth = self.warmth.entry(cell).or_default();
            *warmth += 1;
            if *warmth == 1 {
                warmed.push(((cell.as_vec2() + 0.5) * self.cell_size, self.cell_size * 0.51));
            }
        }
        for cell in old.into_iter().flat_map(around) {
            match self.warmth.get_mut(&cell) {
                Some(warmth) if *warmth > 1 => *warmth -= 1,
                _ => _ = self.warmth.remove(&cell),
            }
        }
    }
}

fn around(centre: IVec2) -> impl Iterator<Item = IVec2> {
    (-REACH..=REACH).flat_map(move |y| (-REACH..=REACH).map(move |x| centre.saturating_add(IVec2::new(x, y))))
}

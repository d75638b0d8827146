//! Which cell of a grid a point is in.

use glam::{IVec2, IVec4, Vec2, Vec4};

/// All that is farther out counts as being in the last cell.
pub(crate) const LAST_CELL: f32 = 4e6;

/// Each part to its nearest whole number, within a limit of [`LAST_CELL`] at most. None may be NaN.
#[inline(always)]
pub(crate) fn nearest(parts: Vec4, limits: Vec4) -> IVec4 {
    // Adding 1.5 times 2 to the 23rd leaves a float's nearest whole number in its low bits. That is
    // several times faster than `round` and a saturating cast, and every think does it.
    const SHIFT: f32 = 12_582_912.0;
    let shifted = parts.max(-limits).min(limits) + SHIFT;
    shifted.to_array().map(|part| part.to_bits().wrapping_sub(SHIFT.to_bits()) as i32).into()
}

/// The cell that holds a point, given the inverse of the cells' size.
#[inline]
pub(crate) fn cell_of(point: Vec2, per_unit: f32) -> IVec2 {
    cells_of(point, point, per_unit).0
}

/// Returns the grid cells of `a` and `b`, computed together. Neither may hold a NaN.
#[inline(always)]
pub(crate) fn cells_of(a: Vec2, b: Vec2, per_unit: f32) -> (IVec2, IVec2) {
    let cells = nearest(Vec4::from((a, b)) * per_unit - 0.5, Vec4::splat(LAST_CELL));
    (IVec2::new(cells.x, cells.y), IVec2::new(cells.z, cells.w))
}

/// Lays cells out row by row in a table, so that those of any square that fits it each have their own place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    row: usize,
    mask: usize,
}

impl Layout {
    /// `size` is a power of two.
    pub fn new(size: usize) -> Layout {
        // An odd row lets a world that is one cell wide use the whole table too.
        Layout { row: size.isqrt() | 1, mask: size - 1 }
    }

    #[inline(always)]
    pub fn index(self, x: i32, y: i32) -> usize {
        (y as usize).wrapping_mul(self.row).wrapping_add(x as usize) & self.mask
    }
}

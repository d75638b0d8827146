//! A spatial hash over the ground. Moving a member never allocates, however far the world extends.

use glam::{IVec2, Vec2, Vec4};

const NONE: u32 = u32::MAX;

/// The cell that holds a point, given the inverse of the cells' size.
#[inline]
pub(crate) fn cell_of(point: Vec2, per_unit: f32) -> IVec2 {
    cells_of(point, point, per_unit).0
}

/// Returns the grid cells of `a` and `b`, computed together. Neither may hold a NaN.
#[inline(always)]
pub(crate) fn cells_of(a: Vec2, b: Vec2, per_unit: f32) -> (IVec2, IVec2) {
    // Adding 1.5 times 2 to the 23rd leaves a float's nearest whole number in its low bits. That is
    // several times faster than `floor` and a saturating cast, and every think does it.
    const SHIFT: f32 = 12_582_912.0;
    const FARTHEST: Vec4 = Vec4::splat(4e6);
    let shifted = (Vec4::from((a, b)) * per_unit - 0.5).max(-FARTHEST).min(FARTHEST) + SHIFT;
    let [ax, ay, bx, by] = shifted.to_array().map(|part| part.to_bits().wrapping_sub(SHIFT.to_bits()) as i32);
    (IVec2::new(ax, ay), IVec2::new(bx, by))
}

/// A hash under which cells side by side in a row stay side by side in memory.
#[inline(always)]
pub(crate) fn hash_cell(cell: IVec2) -> usize {
    let row = (cell.y as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    (row as usize).wrapping_add(cell.x as usize)
}

#[derive(Clone, Copy, Debug)]
struct Link {
    cell: IVec2,
    member: u32,
    previous: u32,
    next: u32,
}

/// Each bucket is a linked list through `links`. Unused links are a list too, from `free`.
#[derive(Debug)]
pub(crate) struct Grid {
    per_unit: f32,
    buckets: Vec<u32>,
    links: Vec<Link>,
    free: u32,
    len: usize,
}

impl Grid {
    pub fn new(cell_size: f32) -> Grid {
        Grid { per_unit: cell_size.recip(), buckets: vec![NONE; 16], links: Vec::new(), free: NONE, len: 0 }
    }

    /// Returns the member's place, by which it is moved and removed.
    pub fn insert(&mut self, member: u32, at: Vec2) -> u32 {
        self.len += 1;
        if self.len * self.buckets_per_member() > self.buckets.len() {
            self.buckets = vec![NONE; self.buckets.len() * 2];
            for place in 0..self.links.len() as u32 {
                if self.links[place as usize].member != NONE {
                    self.link(place);
                }
            }
        }
        let link = Link { cell: cell_of(at, self.per_unit), member, previous: NONE, next: NONE };
        // With no free link, `free` is `NONE` and the new link goes at the end.
        let place = self.free.min(self.links.len() as u32);
        if let Some(unused) = self.links.get_mut(place as usize) {
            self.free = unused.next;
            *unused = link;
        } else {
            self.links.push(link);
        }
        self.link(place);
        place
    }

    /// Small grids can afford to be sparse, so that an empty cell nearly always has an empty bucket.
    fn buckets_per_member(&self) -> usize {
        if self.len <= 8192 { 16 } else { 1 }
    }

    pub fn remove(&mut self, place: u32) {
        self.unlink(place);
        let link = &mut self.links[place as usize];
        link.member = NONE;
        link.next = self.free;
        self.free = place;
        self.len -= 1;
    }

    pub fn move_to(&mut self, place: u32, at: Vec2) {
        let cell = cell_of(at, self.per_unit);
        if cell != self.links[place as usize].cell {
            self.unlink(place);
            self.links[place as usize].cell = cell;
            self.link(place);
        }
    }

    /// Visits, in no set order, every member in a cell that the square around `centre` touches.
    #[inline(always)]
    pub fn near(&self, centre: Vec2, reach: f32, mut visit: impl FnMut(u32)) {
        let (low, high) = cells_of(centre - reach, centre + reach, self.per_unit);
        let across = high - low;
        if across.max_element() > 1 || across.min_element() < 0 {
            return self.within(low, high, &mut visit);
        }
        // The usual case is four cells at most, mostly empty. Finding the filled ones with no branch
        // for each lets their reads overlap.
        let corners = [low, IVec2::new(high.x, low.y), IVec2::new(low.x, high.y), high];
        let heads = corners.map(|cell| self.buckets[self.bucket(cell)]);
        // A bit for each corner that is a cell of its own: a square one cell wide or high repeats some.
        let distinct = [0b0001, 0b0011, 0b0101, 0b1111][(across.x | across.y << 1) as usize & 3];
        let mut filled = distinct & (0..4).fold(0u32, |mask, i| mask | u32::from(heads[i] != NONE) << i);
        while filled != 0 {
            let corner = filled.trailing_zeros() as usize & 3;
            self.walk(heads[corner], corners[corner], &mut visit);
            filled &= filled - 1;
        }
    }

    #[inline(never)]
    fn within(&self, low: IVec2, high: IVec2, visit: &mut impl FnMut(u32)) {
        let across = (high - low).as_i64vec2() + 1;
        if across.x * across.y > self.links.len() as i64 {
            // There are more cells than members, so it is quicker to look at each member.
            for link in &self.links {
                if link.member != NONE && link.cell.cmpge(low).all() && link.cell.cmple(high).all() {
                    visit(link.member);
                }
            }
            return;
        }
        for y in low.y..high.y + 1 {
            for cell in (low.x..high.x + 1).map(|x| IVec2::new(x, y)) {
                self.walk(self.buckets[self.bucket(cell)], cell, visit);
            }
        }
    }

    #[inline(always)]
    fn walk(&self, mut place: u32, cell: IVec2, visit: &mut impl FnMut(u32)) {
        while let Some(link) = self.links.get(place as usize) {
            if link.cell == cell {
                visit(link.member);
            }
            place = link.next;
        }
    }

    #[inline]
    fn bucket(&self, cell: IVec2) -> usize {
        hash_cell(cell) & (self.buckets.len() - 1)
    }

    fn link(&mut self, place: u32) {
        let bucket = self.bucket(self.links[place as usize].cell);
        let next = std::mem::replace(&mut self.buckets[bucket], place);
        let link = &mut self.links[place as usize];
        link.previous = NONE;
        link.next = next;
        if let Some(next) = self.links.get_mut(next as usize) {
            next.previous = place;
        }
    }

    fn unlink(&mut self, place: u32) {
        let Link { cell, previous, next, .. } = self.links[place as usize];
        let bucket = self.bucket(cell);
        match self.links.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.buckets[bucket] = next,
        }
        if let Some(next) = self.links.get_mut(next as usize) {
            next.previous = previous;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn a_query_finds_each_member_in_reach_once_after_any_changes() {
        let mut rng = Random::new(1, 1);
        let mut grid = Grid::new(10.0);
        let mut members: Vec<Option<(u32, Vec2)>> = vec![None; 300];
        for round in 0..5000 {
            let member = (rng.roll() * 300.0) as usize;
            let at = rng.in_disc() * 200.0;
            members[member] = match members[member] {
                None => Some((grid.insert(member as u32, at), at)),
                Some((place, _)) if round % 3 == 0 => {
                    grid.remove(place);
                    None
                }
                Some((place, _)) => {
                    grid.move_to(place, at);
                    Some((place, at))
                }
            };
            let reach = [4.0, 15.0, 1e30][round / 3 % 3];
            let mut visits = [0; 300];
            grid.near(at, reach, |member| visits[member as usize] += 1);
            for (member, visits) in members.iter().zip(visits) {
                let least = member.is_some_and(|(_, place)| place.distance(at) <= reach);
                assert!((u8::from(least)..=u8::from(member.is_some())).contains(&visits));
            }
        }
    }
}

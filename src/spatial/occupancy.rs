//! A table that answers most searches for a few scattered actors in one read: there is no one near, or only one or two.

use glam::Vec2;

use crate::spatial::{Layout, cell_of, cells_of};

/// A member fills nine cells, so this leaves about three in four empty.
const CELLS_FOR_EACH_MEMBER: usize = 32;
const EMPTY: u16 = u16::MAX;
const CROWDED: u16 = u16::MAX - 1;

/// For each cell of the ground, who is within reach of it. Cells far apart share an entry, so it may name one who is not.
#[derive(Default)]
pub(crate) struct Occupancy {
    /// The largest radius that it can answer for. Zero until it is filled.
    reach: f32,
    per_unit: f32,
    /// Places in `members`, the latest first. One that is `EMPTY` ends the list, and `CROWDED` stands for any more.
    cells: Vec<[u16; 2]>,
    members: Vec<u32>,
    layout: Layout,
}

impl Occupancy {
    /// Fills it afresh from at most `count` members, for queries with a radius of up to `reach`.
    pub fn survey(&mut self, reach: f32, members: impl Iterator<Item = (u32, Vec2)>, count: usize) {
        self.forget();
        if count > usize::from(CROWDED) {
            return;
        }
        self.cells.clear();
        self.cells.resize((count * CELLS_FOR_EACH_MEMBER).next_power_of_two(), [EMPTY; 2]);
        self.members.clear();
        self.layout = Layout::new(self.cells.len());
        self.per_unit = reach.recip();
        for (number, (member, place)) in (0..).zip(members) {
            // Slightly wider, so that no rounding can hide a place that is just within reach.
            let margin = reach + (reach + place.abs().max_element()) * 1e-5;
            let (low, high) = cells_of(place - margin, place + margin, self.per_unit);
            if (high - low).max_element() > 4 {
                // So far from the origin, the margin covers too many cells to be of use.
                return;
            }
            self.members.push(member);
            for y in low.y..high.y + 1 {
                for x in low.x..high.x + 1 {
                    let cell = &mut self.cells[self.layout.index(x, y)];
                    // In a small table, two of one member's cells can share an entry.
                    let is_full = cell[1] != EMPTY || cell[0] == number;
                    *cell = [number, if is_full { CROWDED } else { cell[0] }];
                }
            }
        }
        self.reach = reach;
    }

    /// Leaves [`Occupancy::near`] with no answer until it is filled again.
    pub fn forget(&mut self) {
        self.reach = 0.0;
    }

    /// The members that may be within `radius`, which must be above zero. `None` if it cannot tell.
    #[inline(always)]
    pub fn near(&self, centre: Vec2, radius: f32) -> Option<impl Iterator<Item = u32>> {
        if radius > self.reach {
            return None;
        }
        let cell = cell_of(centre, self.per_unit);
        let numbers = self.cells[self.layout.index(cell.x, cell.y)];
        let members = numbers.into_iter().map_while(|number| self.members.get(usize::from(number)).copied());
        (numbers[1] != CROWDED).then_some(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn it_never_hides_a_member_and_answers_most_searches() {
        let mut rng = Random::new(1, 1);
        let mut occupancy = Occupancy::default();
        for extent in [1e9, 100.0, 1e6, 2000.0] {
            let members: Vec<_> = (0..50).map(|member| (member, rng.in_disc() * extent)).collect();
            occupancy.survey(15.0, members.iter().copied(), members.len());
            for &(member, place) in members.iter().cycle().take(20_000) {
                let centre = place + rng.in_disc().normalize() * 15.0;
                let is_named = occupancy
                    .near(centre, 15.0)
                    .is_none_or(|near| near.filter(|&each| each == member).count() == 1);
                assert!(centre.distance(place) > 15.0 || is_named);
            }
        }
        let answered = (0..1000).filter(|_| occupancy.near(rng.in_disc() * 2000.0, 15.0).is_some()).count();
        assert!(answered > 950, "{answered}");
        assert!(occupancy.near(Vec2::splat(1e5), 16.0).is_none());
    }
}

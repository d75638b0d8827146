//! A bit set that quickly rules out empty ground, as most searches for nearby actors find no one.

use glam::{IVec2, Vec2};

use crate::spatial::grid::{cell_of, cells_of, hash_cell};

/// A place sets nine bits, so this leaves about one in ten set.
const BITS_FOR_EACH_PLACE: usize = 96;

/// A bit for each cell of the ground that is within reach of a place. Cells share bits, so it may say
/// "perhaps" where the truth is "no".
#[derive(Default)]
pub(crate) struct Occupancy {
    /// The largest radius that it can answer for. Zero until it is filled.
    reach: f32,
    per_unit: f32,
    words: Vec<u64>,
}

impl Occupancy {
    /// Fills it afresh from `count` places, for queries with a radius of up to `reach`.
    pub fn survey(&mut self, reach: f32, places: impl Iterator<Item = Vec2>, count: usize) {
        self.words.clear();
        self.words.resize((count * BITS_FOR_EACH_PLACE / 64).next_power_of_two(), 0);
        self.reach = reach;
        self.per_unit = reach.recip();
        for place in places {
            // Slightly wider, so that no rounding can hide a place that is just within reach.
            let margin = reach + (reach + place.abs().max_element()) * 1e-5;
            let (low, high) = cells_of(place - margin, place + margin, self.per_unit);
            if (high - low).max_element() > 4 {
                // So far from the origin, the margin covers too many cells to be of use.
                self.forget();
                return;
            }
            for y in low.y..high.y + 1 {
                for x in low.x..high.x + 1 {
                    let (word, bit) = self.bit(IVec2::new(x, y));
                    self.words[word] |= bit;
                }
            }
        }
    }

    /// Makes [`Occupancy::is_clear`] answer false until it is filled again.
    pub fn forget(&mut self) {
        self.reach = 0.0;
    }

    /// True only if no place is within `radius`, which must be above zero.
    #[inline(always)]
    pub fn is_clear(&self, centre: Vec2, radius: f32) -> bool {
        radius <= self.reach && {
            let (word, bit) = self.bit(cell_of(centre, self.per_unit));
            self.words[word] & bit == 0
        }
    }

    #[inline(always)]
    fn bit(&self, cell: IVec2) -> (usize, u64) {
        let index = hash_cell(cell);
        ((index / 64) & (self.words.len() - 1), 1 << (index % 64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn it_never_hides_a_place_and_rules_out_most_empty_ground() {
        let mut rng = Random::new(1, 1);
        let mut occupancy = Occupancy::default();
        for extent in [1e9, 1e6, 2000.0] {
            let places: Vec<_> = (0..50).map(|_| rng.in_disc() * extent).collect();
            occupancy.survey(15.0, places.iter().copied(), places.len());
            for &place in places.iter().cycle().take(20_000) {
                let centre = place + rng.in_disc().normalize() * 15.0;
                assert!(centre.distance(place) > 15.0 || !occupancy.is_clear(centre, 15.0));
            }
        }
        let clear = (0..1000).filter(|_| occupancy.is_clear(rng.in_disc() * 2000.0, 15.0)).count();
        assert!(clear > 850 && !occupancy.is_clear(Vec2::splat(1e5), 16.0), "{clear}");
    }
}

//! A spatial hash whose cells know of height and of layers. Moving a member never allocates, however far the world extends.
//!
//! The members of one cell, storey and layer are in one list. Each column of cells has a summary of what is in it, so a
//! search for enemies among friends ends after a few reads.

use glam::{IVec3, Vec2, Vec3, Vec4};

use super::cell::{LAST_CELL, Layout, cell_of, cells_of, nearest};
use super::layers::{FIRST_SHARED, Layers};
use crate::base::{bits, prefetch_start, put};

const NONE: u32 = u32::MAX;
/// How many lists a search walks side by side.
const RING: usize = 8;
/// All that is higher or lower counts as being on the last storey.
const LAST_STOREY: f32 = 511.0;
/// The steps to each column of a square of three by three, from its lowest corner.
const NINE: [IVec3; 9] = {
    let mut steps = [IVec3::ZERO; 9];
    let mut index = 0;
    while index < 9 {
        steps[index as usize] = IVec3::new(index % 3, index / 3, 0);
        index += 1;
    }
    steps
};

/// Where to search. Here Z is always the height.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub centre: Vec3,
    /// How far along each axis of the ground.
    pub reach: f32,
    /// How far up and down.
    pub rise: f32,
    pub layers: Layers,
}

/// A cell, a storey and a layer, in one number.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Key(u64);

impl Key {
    #[inline(always)]
    fn new(cell: IVec3, layer: u8) -> Key {
        let field = |part: i32, bits: u32| part as u64 & ((1 << bits) - 1);
        Key(field(cell.x, 23) << 41 | field(cell.y, 23) << 18 | field(cell.z, 10) << 8 | u64::from(layer))
    }

    #[inline]
    fn cell(self) -> IVec3 {
        let field = |above: u32, bits: u32| ((self.0 << above) as i64 >> (64 - bits)) as i32;
        IVec3::new(field(0, 23), field(23, 23), field(46, 10))
    }

    #[inline(always)]
    fn layer(self) -> u8 {
        self.0 as u8
    }

    /// The key of the list that it is in.
    #[inline(always)]
    fn list(self) -> Key {
        Key(self.0 & !0xff | u64::from(self.layer().min(FIRST_SHARED)))
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
struct Link {
    key: Key,
    member: u32,
    previous: u32,
    next: u32,
}

/// What may be in the columns that share it. It never says too little.
#[derive(Clone, Copy, Debug)]
struct Summary {
    layers: Layers,
    lowest: i16,
    highest: i16,
}

impl Summary {
    const EMPTY: Summary = Summary { layers: Layers::NONE, lowest: i16::MAX, highest: i16::MIN };
}

/// Each bucket is a linked list through `links`. Unused links are a list too, from `free`.
#[derive(Debug)]
pub(crate) struct Grid {
    per_unit: Vec4,
    buckets: Vec<u32>,
    links: Vec<Link>,
    free: u32,
    len: usize,
    columns: Vec<Summary>,
    /// For each column, the layers of it and of the eight round it.
    surroundings: Vec<Layers>,
    layout: Layout,
    /// The layers of all columns.
    layers: Layers,
    /// Since it was last tidied. Until then, a member that has left stays in the summaries.
    changes: usize,
}

impl Grid {
    pub fn new(cell_size: f32, storey_height: f32) -> Grid {
        Grid {
            per_unit: Vec4::new(cell_size.recip(), cell_size.recip(), storey_height.recip(), 0.0),
            buckets: vec![NONE; 16],
            links: Vec::new(),
            free: NONE,
            len: 0,
            columns: vec![Summary::EMPTY; 16],
            surroundings: vec![Layers::NONE; 16],
            layout: Layout::new(16),
            layers: Layers::NONE,
            changes: 0,
        }
    }

    /// Whether any of these layers may have a member.
    #[inline(always)]
    pub fn may_have(&self, layers: Layers) -> bool {
        layers.meets(self.layers)
    }

    /// The cell and the storey of a point. Height zero is in the middle of a storey, as flat ground often has it.
    #[inline(always)]
    pub fn cell_of(&self, at: Vec3) -> IVec3 {
        const LIMITS: Vec4 = Vec4::new(LAST_CELL, LAST_CELL, LAST_STOREY, 0.0);
        nearest(at.extend(0.0) * self.per_unit - Vec4::new(0.5, 0.5, 0.0, 0.0), LIMITS).truncate()
    }

    /// Returns the member's place, by which it is moved and removed.
    pub fn insert(&mut self, member: u32, at: Vec3, layer: u8) -> u32 {
        self.len += 1;
        // So that a zone is tidied as soon as it has been filled.
        self.changes += 3;
        // A small grid can afford to be sparse, so that few columns share a summary.
        if (self.len / 2).max((self.len * 8).min(1 << 15)) > self.buckets.len() {
            self.relink(self.buckets.len() * 2);
        }
        let link = Link { key: Key::new(self.cell_of(at), layer), member, previous: NONE, next: NONE };
        // With no free link, `free` is `NONE` and the new link goes at the end.
        let place = self.free.min(self.links.len() as u32);
        self.free = self.links.get(place as usize).map_or(NONE, |unused| unused.next);
        put(&mut self.links, place, link);
        self.link(place);
        place
    }

    pub fn remove(&mut self, place: u32) {
        self.unlink(place);
        let link = &mut self.links[place as usize];
        link.member = NONE;
        link.next = self.free;
        self.free = place;
        self.len -= 1;
        self.changes += 1;
    }

    /// Starts to fetch into the cache what a move will need.
    #[inline]
    pub fn prefetch(&self, place: u32) {
        prefetch_start(&self.links[place as usize]);
    }

    /// Starts to fetch into the cache what a search round this place will read first.
    #[inline(always)]
    pub fn prefetch_round(&self, at: Vec2) {
        // With one layer, all are friends and no one looks.
        if !self.layers.is_mixed() {
            return;
        }
        let cell = cell_of(at, self.per_unit.x);
        prefetch_start(self.surroundings.as_ptr().wrapping_add(self.layout.index(cell.x, cell.y)));
        for y in cell.y - 1..cell.y + 2 {
            prefetch_start(self.columns.as_ptr().wrapping_add(self.layout.index(cell.x, y)));
        }
    }

    pub fn move_to(&mut self, place: u32, at: Vec3) {
        let old = self.links[place as usize].key;
        let new = Key::new(self.cell_of(at), old.layer());
        if new != old {
            self.unlink(place);
            self.links[place as usize].key = new;
            self.link(place);
            self.changes += 1;
        }
    }

    /// A quick test that is true only if no member of these layers is in a cell within reach, at any height.
    #[inline(always)]
    pub fn is_plainly_clear(&self, centre: Vec2, reach: f32, layers: Layers) -> bool {
        if !self.may_have(layers) {
            return true;
        }
        let round = |x, y| self.surroundings[self.layout.index(x, y)];
        // Short of a whole cell, to allow for rounding.
        if reach * self.per_unit.x < 0.95 {
            let cell = cell_of(centre, self.per_unit.x);
            return !round(cell.x, cell.y).meets(layers);
        }
        let (low, high) = cells_of(centre - reach, centre + reach, self.per_unit.x);
        let found = match (high - low).max_element() {
            ..=2 => round(low.x + 1, low.y + 1),
            3..=5 => {
                let (low, high) = (low + 1, high - 1);
                round(low.x, low.y) | round(high.x, low.y) | round(low.x, high.y) | round(high.x, high.y)
            }
            _ => Layers::ALL,
        };
        !found.meets(layers)
    }

    /// Visits, in no set order, every member of the area's layers in a cell and storey that the area touches, with its layer.
    /// It may visit others there whose layers share a list with those.
    #[inline(always)]
    pub fn near(&self, area: Area, mut visit: impl FnMut(u32, u8)) {
        let extent = Vec3::new(area.reach, area.reach, area.rise);
        let low = self.cell_of(area.centre - extent);
        let high = self.cell_of(area.centre + extent);
        if !(0..3).contains(&(high.x - low.x)) || !(0..3).contains(&(high.y - low.y)) {
            return self.search_widely(low, high, area.layers, &mut visit);
        }
        // The usual search is three columns each way at most. Finding the filled ones with no branch for each, and
        // then all their lists before any is walked, lets the reads overlap.
        let mut filled = 0;
        for step in NINE.into_iter().rev() {
            let column = self.columns[self.layout.index(low.x + step.x, low.y + step.y)];
            filled = filled * 2 + u64::from(column.layers.meets(area.layers));
        }
        let [columns, rows] = (high - low).truncate().to_array().map(|span| span as usize);
        filled &= [0b001_001_001, 0b011_011_011, !0][columns] & [0b111, 0b111_111, !0][rows];
        // A ring of the lists' next links. Taking them in turn lets their reads overlap too.
        let mut ring = [(Key(0), NONE); RING];
        let (mut first, mut end) = (0, 0);
        for index in bits(filled) {
            self.lists_in(low + NINE[index as usize], high.z, area.layers, |key, head| {
                let Some(list) = ring.get_mut(end) else { return self.walk(key, head, &mut visit) };
                *list = (key, head);
                end += usize::from(head != NONE);
            });
        }
        while first < end {
            let (wanted, place) = ring[first % RING];
            let Link { key, member, next, .. } = self.links[place as usize];
            first += 1;
            ring[end % RING] = (wanted, next);
            end += usize::from(next != NONE);
            if key.list() == wanted {
                visit(member, key.layer());
            }
        }
    }

    #[inline(never)]
    fn search_widely(&self, low: IVec3, high: IVec3, layers: Layers, visit: &mut impl FnMut(u32, u8)) {
        let across = (high - low).as_i64vec3() + 1;
        if across.x * across.y > self.links.len() as i64 {
            // There are more columns than members, so it is quicker to look at each member.
            for &Link { key, member, .. } in &self.links {
                let is_inside = key.cell().cmpge(low).all() && key.cell().cmple(high).all();
                if member != NONE && is_inside && layers.meets(Layers::of(key.layer())) {
                    visit(member, key.layer());
                }
            }
            return;
        }
        for y in low.y..high.y + 1 {
            for x in low.x..high.x + 1 {
                self.lists_in(IVec3::new(x, y, low.z), high.z, layers, |key, head| {
                    self.walk(key, head, visit)
                });
            }
        }
    }

    /// Gives the key and the first link of each list of these layers that a column may have, from `bottom` up to `top`.
    #[inline(always)]
    fn lists_in(&self, bottom: IVec3, top: i32, layers: Layers, mut found: impl FnMut(Key, u32)) {
        let summary = self.columns[self.layout.index(bottom.x, bottom.y)];
        for layer in (layers & summary.layers).lists() {
            for storey in bottom.z.max(summary.lowest.into())..top.min(summary.highest.into()) + 1 {
                let cell = bottom.with_z(storey);
                found(Key::new(cell, layer), self.buckets[self.bucket(cell, layer)]);
            }
        }
    }

    #[inline(never)]
    fn walk(&self, wanted: Key, mut place: u32, visit: &mut impl FnMut(u32, u8)) {
        while let Some(&Link { key, member, next, .. }) = self.links.get(place as usize) {
            if key.list() == wanted {
                visit(member, key.layer());
            }
            place = next;
        }
    }

    /// Cells side by side have their buckets side by side.
    #[inline(always)]
    fn bucket(&self, cell: IVec3, layer: u8) -> usize {
        let shift = (cell.z * 32 + i32::from(layer.min(FIRST_SHARED))).wrapping_mul(0x3779_b97f) >> 8;
        self.layout.index(cell.x + shift, cell.y)
    }

    /// After many changes, puts neighbours side by side in memory and has the summaries forget those who have left.
    /// Then it tells each member's new place.
    pub fn tidy(&mut self, mut moved: impl FnMut(u32, u32)) {
        if self.changes <= self.links.len() * 2 {
            return;
        }
        self.changes = 0;
        self.links.retain(|link| link.member != NONE);
        self.free = NONE;
        self.links.sort_unstable_by_key(|link| link.key.0.rotate_right(8));
        self.relink(self.buckets.len());
        for (link, place) in self.links.iter().zip(0..) {
            moved(link.member, place);
        }
    }

    fn relink(&mut self, size: usize) {
        fn refill<T: Clone>(table: &mut Vec<T>, size: usize, value: T) {
            table.clear();
            table.reserve_exact(size);
            table.resize(size, value);
        }
        refill(&mut self.buckets, size, NONE);
        refill(&mut self.columns, size, Summary::EMPTY);
        refill(&mut self.surroundings, size, Layers::NONE);
        self.layers = Layers::NONE;
        self.layout = Layout::new(size);
        for place in 0..self.links.len() as u32 {
            if self.links[place as usize].member != NONE {
                self.link(place);
            }
        }
    }

    #[inline]
    fn summarise(&mut self, key: Key) {
        let cell = key.cell();
        let summary = &mut self.columns[self.layout.index(cell.x, cell.y)];
        summary.lowest = summary.lowest.min(cell.z as i16);
        summary.highest = summary.highest.max(cell.z as i16);
        let layer = Layers::of(key.layer());
        if summary.layers & layer != layer {
            summary.layers |= layer;
            self.layers |= layer;
            // The layout is linear, so columns that share a summary share their surroundings too.
            for step in NINE {
                self.surroundings[self.layout.index(cell.x + step.x - 1, cell.y + step.y - 1)] |= layer;
            }
        }
    }

    fn link(&mut self, place: u32) {
        let key = self.links[place as usize].key;
        self.summarise(key);
        let bucket = self.bucket(key.cell(), key.layer());
        let next = std::mem::replace(&mut self.buckets[bucket], place);
        let link = &mut self.links[place as usize];
        link.previous = NONE;
        link.next = next;
        if let Some(next) = self.links.get_mut(next as usize) {
            next.previous = place;
        }
    }

    fn unlink(&mut self, place: u32) {
        let Link { key, previous, next, .. } = self.links[place as usize];
        let bucket = self.bucket(key.cell(), key.layer());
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
    use crate::base::Random;

    #[test]
    fn a_search_finds_just_those_in_its_cells_and_layers_after_any_changes() {
        let mut rng = Random::new(1, 1);
        let mut grid = Grid::new(10.0, 5.0);
        let mut members: Vec<Option<(u32, Vec3)>> = vec![None; 300];
        let layer_of = |member: u32| (member % 30) as u8;
        let mut found = 0;
        for round in 0..5000 {
            let member = (rng.roll() * 300.0) as usize;
            let scale = if round % 50 == 0 { 1e9 } else { 1.0 };
            let at = (rng.in_disc() * 100.0).extend(rng.between(-20.0, 20.0) as f32) * scale;
            members[member] = match members[member] {
                None => Some((grid.insert(member as u32, at, layer_of(member as u32)), at)),
                Some((place, _)) if round % 3 == 0 => {
                    grid.remove(place);
                    None
                }
                Some((place, _)) => {
                    grid.move_to(place, at);
                    Some((place, at))
                }
            };
            let reach = [4.0, 9.0, 25.0, 1e30][round / 3 % 4];
            grid.tidy(|member, place| members[member as usize].as_mut().unwrap().0 = place);
            let rise = [reach, f32::INFINITY][round / 12 % 2];
            let unwanted = [(); 3].map(|()| (rng.roll() * 30.0) as u8);
            let layers = Layers::all_but(unwanted);
            let mut visited = Vec::new();
            grid.near(Area { centre: at, reach, rise, layers }, |member, _| visited.push(member));
            visited.retain(|&id| !unwanted.contains(&layer_of(id)));
            visited.sort_unstable();
            assert!(visited.is_empty() || !grid.is_plainly_clear(at.truncate(), reach, layers));

            let extent = Vec3::new(reach, reach, rise);
            let (low, high) = (grid.cell_of(at - extent), grid.cell_of(at + extent));
            let is_inside = |(_, place)| grid.cell_of(place).clamp(low, high) == grid.cell_of(place);
            let is_wanted =
                |&id: &u32| !unwanted.contains(&layer_of(id)) && members[id as usize].is_some_and(is_inside);
            assert_eq!(visited, Vec::from_iter((0..300).filter(is_wanted)));
            found += visited.len();
        }
        assert!(found > 100_000, "{found}");
    }

    #[test]
    fn a_layer_whose_members_have_left_is_soon_forgotten() {
        let mut grid = Grid::new(10.0, 5.0);
        let leaves = grid.insert(1, Vec3::ZERO, 2);
        let mut stays = grid.insert(0, Vec3::ZERO, 1);
        grid.remove(leaves);
        assert!(grid.may_have(Layers::of(2)));
        grid.tidy(|_, place| stays = place);
        assert_eq!(stays, 0);
        assert_eq!(grid.layers, Layers::of(1));
    }
}

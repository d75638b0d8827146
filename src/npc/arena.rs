//! Where the nodes' states are kept.
//!
//! The slots are in pages of 64. In a page, the NPCs that run one tree share an arena, which has a column for each node
//! that keeps a state and a row for each NPC. So neighbours' states lie side by side, and a thread can be lent whole pages.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Profile;
use crate::base::prefetch;
use crate::syntax::Remap;

pub(crate) const PAGE: usize = 64;

/// One node's state, for several NPCs.
pub(crate) trait Column: Any + Send + Sync {
    /// Gives a row the default state. It may be the next new row.
    fn reset(&mut self, row: usize);
    fn get(&self, row: usize) -> &dyn erased_serde::Serialize;
    fn load(&mut self, row: usize, text: &str, remap: &Remap) -> Result<(), String>;
    /// Does nothing if the other is of another type.
    fn swap(&mut self, row: usize, other: &mut dyn Column, other_row: usize);
    fn prefetch(&self, row: usize);
    fn type_name(&self) -> &'static str;
}

impl<S: Default + Serialize + DeserializeOwned + Send + Sync + 'static> Column for Vec<S> {
    fn reset(&mut self, row: usize) {
        if row == self.capacity() {
            self.reserve_exact((row / 2).clamp(1, PAGE - row));
        }
        match self.get_mut(row) {
            Some(state) => *state = S::default(),
            None => self.push(S::default()),
        }
    }

    fn get(&self, row: usize) -> &dyn erased_serde::Serialize {
        &self[row]
    }

    fn load(&mut self, row: usize, text: &str, remap: &Remap) -> Result<(), String> {
        remap.read(text).map(|state| self[row] = state)
    }

    fn swap(&mut self, row: usize, other: &mut dyn Column, other_row: usize) {
        if let Some(other) = (other as &mut dyn Any).downcast_mut::<Self>() {
            std::mem::swap(&mut self[row], &mut other[other_row]);
        }
    }

    fn prefetch(&self, row: usize) {
        prefetch(&self[row]);
    }

    fn type_name(&self) -> &'static str {
        std::any::type_name::<S>()
    }
}

/// An NPC's place in its page.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seat {
    arena: u8,
    row: u8,
}

impl Seat {
    #[inline]
    pub fn row(self) -> usize {
        self.row.into()
    }
}

struct Arena {
    /// The [`Profile::layout`] of its NPCs.
    layout: u32,
    /// A bit for each row that is in use.
    rows: u64,
    /// A column is taken out while its node is called.
    columns: Box<[Option<Box<dyn Column>>]>,
}

#[derive(Default)]
pub(crate) struct Page(Vec<Arena>);

impl Page {
    /// Gives an NPC a row of default states.
    pub fn add(&mut self, profile: &Profile) -> Seat {
        let arenas = &mut self.0;
        let place = arenas.iter().position(|arena| arena.layout == profile.layout).unwrap_or_else(|| {
            let columns = profile.programs().states().map(|plan| Some((plan.make)())).collect();
            let place = arenas.iter().position(|arena| arena.rows == 0).unwrap_or(arenas.len());
            arenas.reserve_exact((place + 1).saturating_sub(arenas.len()));
            crate::base::put(arenas, place as u32, Arena { layout: profile.layout, rows: 0, columns });
            place
        });
        let arena = &mut arenas[place];
        let seat = Seat { arena: place as u8, row: arena.rows.trailing_ones() as u8 };
        arena.rows |= 1 << seat.row;
        self.columns_mut(seat).for_each(|column| column.reset(seat.row()));
        seat
    }

    /// As [`Page::remove`], and returns the states as columns of one row.
    pub fn take(&mut self, seat: Seat, profile: &Profile) -> Vec<Box<dyn Column>> {
        let mut states = Vec::from_iter(profile.programs().states().map(super::StatePlan::one_row));
        for (column, state) in self.columns_mut(seat).zip(&mut states) {
            column.swap(seat.row(), &mut **state, 0);
        }
        self.remove(seat);
        states
    }

    pub fn remove(&mut self, seat: Seat) {
        self.columns_mut(seat).for_each(|column| column.reset(seat.row()));
        self.0[usize::from(seat.arena)].rows &= !(1 << seat.row);
    }

    /// In the order of the profile's states.
    #[inline]
    pub fn columns(&self, seat: Seat) -> impl Iterator<Item = &dyn Column> {
        self.0[usize::from(seat.arena)].columns.iter().flatten().map(|column| &**column)
    }

    pub fn columns_mut(&mut self, seat: Seat) -> impl Iterator<Item = &mut Box<dyn Column>> {
        self.0[usize::from(seat.arena)].columns.iter_mut().flatten()
    }

    #[inline]
    pub fn column(&mut self, seat: Seat, index: usize) -> &mut Option<Box<dyn Column>> {
        &mut self.0[usize::from(seat.arena)].columns[index]
    }

    #[inline]
    pub fn state<S: Any>(&self, seat: Seat, index: usize) -> Option<&S> {
        let column: &dyn Any = self.0[usize::from(seat.arena)].columns[index].as_deref()?;
        column.downcast_ref::<Vec<S>>()?.get(seat.row())
    }
}

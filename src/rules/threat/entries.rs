//! A table's entries, oldest first, and the finding of one by its source.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::StoredEntry;

/// Up to this many, looking through them is quicker than an index.
const MOST_WITHOUT_INDEX: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Entries<Id> {
    list: Vec<StoredEntry<Id>>,
    #[serde(skip, default = "Option::default")]
    index: Option<Box<Index<Id>>>,
    /// No source has come or gone since [`Entries::take_change`].
    #[serde(skip)]
    is_unchanged: bool,
    /// Counts the entries ever made, and wraps.
    #[serde(skip)]
    arrivals: u32,
}

#[derive(Clone, Debug)]
struct Index<Id> {
    /// A public table asks only `Eq` of its ids, so whoever knows more of them supplies this.
    number_of: fn(Id) -> u64,
    places: FxHashMap<u64, u32>,
}

impl<Id: Copy + Eq> Entries<Id> {
    #[inline(always)]
    pub fn position(&self, source: Id) -> Option<usize> {
        match &self.index {
            Some(index) => index.find(source),
            None => self.list.iter().position(|entry| entry.source == source),
        }
    }

    pub fn push(&mut self, entry: StoredEntry<Id>) {
        if let Some(index) = &mut self.index {
            index.places.insert((index.number_of)(entry.source), self.list.len() as u32);
        }
        self.list.push(entry);
        self.arrivals = self.arrivals.wrapping_add(1);
        self.is_unchanged = false;
    }

    /// Returns whether the source was there.
    pub fn remove(&mut self, source: Id) -> bool {
        let Some(place) = self.position(source) else { return false };
        self.list.remove(place);
        self.note_change();
        true
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.index = None;
        self.note_change();
    }

    /// Gives a long list an index. `number_of` must give each id a number of its own.
    #[inline]
    pub fn index_by(&mut self, number_of: fn(Id) -> u64) {
        if self.list.len() > MOST_WITHOUT_INDEX && self.index.is_none() {
            self.index = Some(Box::new(Index { number_of, places: FxHashMap::default() }));
            self.note_change();
        }
    }

    #[inline]
    pub fn arrivals(&self) -> u32 {
        self.arrivals
    }

    #[inline]
    pub fn is_unchanged(&self) -> bool {
        self.is_unchanged
    }

    /// Whether a source may have come or gone since the last asking.
    #[inline]
    pub fn take_change(&mut self) -> bool {
        !std::mem::replace(&mut self.is_unchanged, true)
    }

    fn note_change(&mut self) {
        self.is_unchanged = false;
        if let Some(Index { number_of, places }) = self.index.as_deref_mut() {
            places.clear();
            places.extend(self.list.iter().map(|entry| number_of(entry.source)).zip(0..));
        }
    }
}

impl<Id> Index<Id> {
    #[inline(never)]
    fn find(&self, source: Id) -> Option<usize> {
        self.places.get(&(self.number_of)(source)).map(|&place| place as usize)
    }
}

impl<Id> FromIterator<StoredEntry<Id>> for Entries<Id> {
    fn from_iter<I: IntoIterator<Item = StoredEntry<Id>>>(entries: I) -> Self {
        Entries { list: entries.into_iter().collect(), index: None, is_unchanged: false, arrivals: 0 }
    }
}

impl<Id> Deref for Entries<Id> {
    type Target = [StoredEntry<Id>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl<Id> DerefMut for Entries<Id> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.list
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Random, Time};

    #[test]
    fn the_index_agrees_with_the_list_after_any_changes() {
        let mut rng = Random::new(1, 1);
        let mut entries: Entries<u64> = Entries::from_iter([]);
        let mut indexed = 0;
        for round in 0..3000 {
            indexed += u32::from(entries.index.is_some());
            let source = (rng.roll() * 60.0) as u64;
            if round % 500 == 499 {
                entries.clear();
            } else if !entries.remove(source) {
                entries.push(StoredEntry::new(source, Time::ZERO));
            }
            entries.index_by(|id| id);
            assert!(entries.take_change() && !entries.take_change());
            for id in 0..60 {
                assert_eq!(entries.position(id), entries.iter().position(|entry| entry.source == id));
            }
        }

        assert!(indexed > 2000, "{indexed}");
    }
}

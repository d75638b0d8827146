//! Factions by number. A name has its number only while an actor or the content's table uses it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::rules::{Attitude, FactionTable};
use crate::spatial::Layers;

const NO_FACTION: u32 = 0;
/// Each faction below this has a layer of the spatial index to itself, and the rest share this one.
const SHARED_LAYER: u8 = u8::MAX;

#[derive(Default)]
struct Faction {
    name: Option<Arc<str>>,
    users: usize,
    /// The layers that may hold a faction which is hostile to this one, or to which this one is.
    foe_layers: Layers,
}

pub(crate) struct Factions {
    by_number: Vec<Faction>,
    numbers: FxHashMap<Arc<str>, u32>,
    free: BTreeSet<u32>,
    exceptions: FxHashMap<(u32, u32), Attitude>,
}

impl Factions {
    pub fn new() -> Factions {
        Factions {
            by_number: vec![Faction::default()],
            numbers: FxHashMap::default(),
            free: BTreeSet::new(),
            exceptions: FxHashMap::default(),
        }
    }

    pub fn set_table(&mut self, table: &FactionTable) {
        let old = std::mem::take(&mut self.exceptions);
        for (of, toward, attitude) in table.iter() {
            let pair = (self.join(Some(of)), self.join(Some(toward)));
            self.exceptions.insert(pair, attitude);
        }
        for number in old.into_keys().flat_map(<[u32; 2]>::from) {
            self.leave(number);
        }
        for number in 1..self.by_number.len() as u32 {
            self.find_foes(number);
        }
    }

    /// Counts one more user of a name, and returns its number.
    pub fn join(&mut self, name: Option<&str>) -> u32 {
        let Some(name) = name else { return NO_FACTION };
        let number = self.numbers.get(name).copied().unwrap_or_else(|| self.add(name.into()));
        self.by_number[number as usize].users += 1;
        number
    }

    /// Counts one user fewer. The last frees the name and the number.
    pub fn leave(&mut self, number: u32) {
        let faction = &mut self.by_number[number as usize];
        faction.users = faction.users.saturating_sub(1);
        if faction.users == 0
            && let Some(name) = faction.name.take()
        {
            self.numbers.remove(&name);
            self.free.insert(number);
        }
    }

    pub fn name(&self, number: u32) -> Option<&Arc<str>> {
        self.by_number[number as usize].name.as_ref()
    }

    #[inline]
    pub fn attitude(&self, of: u32, toward: u32) -> Attitude {
        let usual =
            Attitude::usual((of != NO_FACTION).then_some(of), (toward != NO_FACTION).then_some(toward));
        if self.exceptions.is_empty() {
            usual
        } else {
            self.exceptions.get(&(of, toward)).copied().unwrap_or(usual)
        }
    }

    pub fn layer(number: u32) -> u8 {
        number.try_into().unwrap_or(SHARED_LAYER)
    }

    /// The faction of a layer, unless several share it.
    #[inline]
    pub fn alone_in(layer: u8) -> Option<u32> {
        (layer < SHARED_LAYER).then_some(layer.into())
    }

    #[inline]
    pub fn foe_layers(&self, number: u32) -> Layers {
        self.by_number[number as usize].foe_layers
    }

    fn add(&mut self, name: Arc<str>) -> u32 {
        let number = self.free.pop_first().unwrap_or_else(|| {
            self.by_number.push(Faction::default());
            self.by_number.len() as u32 - 1
        });
        self.by_number[number as usize].name = Some(name.clone());
        self.numbers.insert(name, number);
        self.find_foes(number);
        number
    }

    /// A number that is not in use counts as hostile, as whoever gets it next will be.
    fn find_foes(&mut self, number: u32) {
        let is_peaceful = |&layer: &u8| {
            let pairs = Factions::alone_in(layer).map(|other| [(number, other), (other, number)]);
            pairs.is_some_and(|pairs| {
                pairs.iter().all(|&(of, toward)| self.attitude(of, toward) != Attitude::Hostile)
            })
        };
        // Its own comes first, as that is the one which it most needs to pass over.
        let layers = [Factions::layer(number)].into_iter().chain(0..SHARED_LAYER);
        self.by_number[number as usize].foe_layers = Layers::all_but(layers.filter(is_peaceful));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_freed_with_its_last_user_unless_the_table_has_it() {
        let mut table = FactionTable::default();
        table.set("guards", "traders", Attitude::Friendly);
        let mut factions = Factions::new();
        factions.set_table(&table);
        let guards = factions.join(Some("guards"));
        factions.leave(guards);
        for duel in 0..1000 {
            let side = factions.join(Some(&format!("duel {duel}")));
            assert_eq!(factions.attitude(guards, side), Attitude::Hostile);
            factions.leave(side);
        }
        assert_eq!((factions.by_number.len(), factions.numbers.len()), (4, 2));
        factions.set_table(&FactionTable::default());
        assert!(factions.numbers.is_empty());
    }
}

//! Keys that a band, or the whole world, shares.
//!
//! Each NPC holds a copy, so its own write shows at once. The director makes the tick's writes again, in NPC order, on one
//! value, and then gives every copy the result. Between ticks a band's keys live only in those copies.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::band::Band;
use crate::base::{Actor, NpcState};
use crate::blackboard::{BUILT_IN_KEYS, Change, Value};
use crate::content::Content;
use crate::director::population::Population;
use crate::npc::{Npc, Pace, SharedKey, Sharing};

#[derive(Default)]
pub(in crate::director) struct SharedKeys {
    /// In the content's order.
    pub world: Vec<Value>,
    /// For each, the NPCs that hold a copy.
    readers: Vec<FxHashSet<Actor>>,
    changed: Vec<u32>,
    /// What has been written to bands' keys, and is yet to be passed on. The order of that changes nothing.
    written: FxHashMap<(Band, Arc<str>), Value>,
    members: Vec<Actor>,
}

fn keys_of<'a>(population: &'a Population, npc: &Npc) -> &'a [SharedKey] {
    &population.world.profiles[npc.profile as usize].shared_keys
}

/// An NPC's copies of its band's keys.
fn band_keys(population: &Population, actor: Actor) -> impl Iterator<Item = (&SharedKey, Value)> {
    population.npcs.living(actor).into_iter().flat_map(|npc| {
        let keys = keys_of(population, npc).iter().filter(|key| key.sharing == Sharing::Band);
        keys.map(|key| (key, npc.key(key.index, &population.world)))
    })
}

impl Population {
    /// Sets an NPC's copies of one key, and wakes it if a guard reads that.
    fn set_copy(&mut self, actor: Actor, is_meant: impl Fn(&SharedKey) -> bool, value: &Value) {
        let Some(profile) = self.npcs.living(actor).map(|npc| npc.profile as usize) else { return };
        for key in self.world.profiles[profile].shared_keys.iter().filter(|key| is_meant(key)) {
            if self.npcs.living(actor).is_some_and(|npc| npc.key(key.index, &self.world) != *value)
                && let Some(npc) = self.npcs.living_mut(actor)
                && npc.set_key(key.index, value.clone())
                && key.is_observed
                && npc.pace != Pace::Asleep
            {
                self.npcs.schedule_think(actor);
            }
        }
    }

    fn set_band_copy(&mut self, actor: Actor, name: &str, value: &Value) {
        self.set_copy(actor, |key| key.sharing == Sharing::Band && *key.name == *name, value);
    }
}

impl SharedKeys {
    /// With the content's keys, each as `old` has it if that is of its type. The NPCs must then join.
    pub fn new(content: &Content, old: impl Fn(&str) -> Option<Value>) -> SharedKeys {
        let value = |(name, first): &(String, Value)| {
            old(name)
                .filter(|old| old.kind() == first.kind() && old.is_valid())
                .unwrap_or_else(|| first.clone())
        };
        let world = Vec::from_iter(content.0.world.0.iter().map(value));
        SharedKeys { readers: vec![FxHashSet::default(); world.len()], world, ..SharedKeys::default() }
    }

    /// The world's keys that have changed from their first values. The others follow the content.
    pub fn changes(&self, content: &Content) -> std::collections::BTreeMap<String, Value> {
        let keys = content.0.world.0.iter().zip(&self.world);
        keys.filter(|((_, first), value)| first != *value)
            .map(|((name, _), value)| (name.clone(), value.clone()))
            .collect()
    }

    /// Gives an NPC that is new, or has changed its band or its definition, what the others hold.
    pub fn join(&mut self, population: &mut Population, actor: Actor) {
        let keys = population.npcs.living(actor).map_or(Vec::new(), |npc| keys_of(population, npc).to_vec());
        for SharedKey { sharing, name, .. } in keys {
            if let Sharing::World(place) = sharing {
                self.readers[place as usize].insert(actor);
                population.set_copy(actor, |key| key.sharing == sharing, &self.world[place as usize]);
                continue;
            }
            Band::of_anyone(population, actor).list(population, &mut self.members);
            let others = self.members.iter().filter(|&&other| other != actor);
            let held =
                others.flat_map(|&other| band_keys(population, other)).find(|(key, _)| key.name == name);
            if let Some((_, value)) = held {
                population.set_band_copy(actor, &name, &value);
            }
        }
    }

    pub fn leave(&mut self, actor: Actor) {
        for readers in &mut self.readers {
            readers.remove(&actor);
        }
    }

    /// `old` is what the writer's copy held.
    pub fn write(
        &mut self,
        population: &Population,
        writer: Actor,
        key: &SharedKey,
        change: &Change,
        old: Value,
    ) {
        if let Sharing::World(place) = key.sharing {
            return self.write_world(place as usize, change);
        }
        let value =
            self.written.entry((Band::of_anyone(population, writer), key.name.clone())).or_insert(old);
        if let Some(new) = change.applied_to(value) {
            *value = new;
        }
    }

    pub fn write_world(&mut self, place: usize, change: &Change) {
        if let Some(new) = change.applied_to(&self.world[place]).filter(|new| *new != self.world[place]) {
            self.world[place] = new;
            self.changed.extend((!self.changed.contains(&(place as u32))).then_some(place as u32));
        }
    }

    /// An NPC has reset, and put its own copies back. That stands for its band, unless some of that fight on.
    pub fn after_reset(&mut self, population: &mut Population, actor: Actor) {
        if !population.world.is_in_band(actor) && self.written.is_empty() {
            return;
        }
        let band = Band::of_anyone(population, actor);
        band.list(population, &mut self.members);
        // Its own summons are about to go.
        let fights_on =
            |npc: &Npc| npc.me != actor && npc.state == NpcState::Combat && npc.summoner() != Some(actor);
        if self.members.iter().filter_map(|&member| population.npcs.living(member)).any(fights_on) {
            return self.join(population, actor);
        }
        // Where members differ on a first value, the earliest has the last word.
        for npc in self.members.iter().rev().filter_map(|&member| population.npcs.living(member)) {
            let profile = &population.world.profiles[npc.profile as usize];
            for (key, _) in band_keys(population, npc.me) {
                let declared = profile.programs().keys().nth(key.index as usize - BUILT_IN_KEYS.len());
                if let Some(declared) = declared.filter(|declared| !declared.outlives_reset) {
                    let first = declared.starting_value(npc.starting_values(), &profile.definition.0.with);
                    self.written.insert((band.clone(), key.name.clone()), first);
                }
            }
        }
    }

    #[inline]
    pub fn pass_on(&mut self, population: &mut Population) {
        if !(self.changed.is_empty() && self.written.is_empty()) {
            self.update_copies(population);
        }
    }

    fn update_copies(&mut self, population: &mut Population) {
        for place in self.changed.drain(..) {
            for &reader in &self.readers[place as usize] {
                population.set_copy(
                    reader,
                    |key| key.sharing == Sharing::World(place),
                    &self.world[place as usize],
                );
            }
        }
        for ((band, name), value) in self.written.drain() {
            band.list(population, &mut self.members);
            for &member in &self.members {
                population.set_band_copy(member, &name, &value);
            }
        }
    }
}

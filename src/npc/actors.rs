//! Every actor as others see it, and the spatial index over them.

use std::num::NonZeroU32;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::base::actor::{Actor, put};
use crate::base::space::Up;
use crate::base::time::Time;
use crate::rules::threat::Standing;
use crate::spatial::grid::{Grid, cells_of};
use crate::spatial::occupancy::Occupancy;

/// Over twice the usual aggro radius, so that a look around touches four cells at most.
const NON_NPC_CELL_METRES: f32 = 32.0;
/// NPCs crowd more than players do.
const NPC_CELL_METRES: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
pub(crate) enum Life {
    #[default]
    Alive,
    Dead,
    /// Removed. The slot rests for a while, so that late events can still name its actor.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
pub(crate) enum ActorKind {
    #[default]
    Npc,
    Player,
    /// Any other actor with no mind here, such as a pet or a turret of the host's.
    Other,
}

/// What the host has said of a source. Most actors have none of it.
#[derive(Clone, Default)]
pub(crate) struct ThreatModifiers {
    pub multiplier: Option<f64>,
    pub standing: Standing,
    /// To whom, what share, and until when.
    pub redirect: Option<(Actor, f64, Time)>,
    /// The last player that it hurt, and when.
    pub hurt_player: Option<(Actor, Time)>,
    /// A copy of a pet's owner, for others to read.
    pub owner: Option<Actor>,
}

#[derive(Clone)]
pub(crate) struct ActorRecord {
    pub generation: NonZeroU32,
    pub life: Life,
    pub kind: ActorKind,
    /// The host knows where it is.
    pub present: bool,
    pub is_asleep: bool,
    /// As of this tick for an actor that is not an NPC. For an NPC, as of its last change of cell.
    pub at: Vec3,
    pub faction: u32,
    pub profile: u32,
    /// One more than its place in its grid.
    place: Option<NonZeroU32>,
    pub modifiers: Option<Box<ThreatModifiers>>,
}

impl ActorRecord {
    pub fn new(generation: NonZeroU32, kind: ActorKind, faction: u32) -> ActorRecord {
        ActorRecord {
            generation,
            life: Life::Alive,
            kind,
            present: false,
            is_asleep: false,
            at: Vec3::ZERO,
            faction,
            profile: 0,
            place: None,
            modifiers: None,
        }
    }

    pub fn standing(&self) -> Standing {
        self.modifiers.as_ref().map_or(Standing::Normal, |modifiers| modifiers.standing)
    }
}

pub(crate) struct Actors {
    pub records: Vec<ActorRecord>,
    /// The slots of the actors that are not NPCs, living or dead, in order.
    pub non_npcs: Vec<u32>,
    /// The living ones among those.
    pub non_npc_grid: Grid,
    /// The ground near them, as of this tick.
    pub occupancy: Occupancy,
    /// The living NPCs, a grid to each faction, so that a look for enemies passes over all friends at once.
    pub layers: Vec<(u32, Grid)>,
    /// By slot: the slots of the NPCs that have that actor on their table or as their target, in order.
    holders: FxHashMap<u32, Vec<u32>>,
    npc_cell_size: f32,
    npc_cells_per_unit: f32,
    up: Up,
}

impl Actors {
    pub fn new(units_per_metre: f32, up: Up) -> Actors {
        let npc_cell_size = NPC_CELL_METRES * units_per_metre;
        Actors {
            records: vec![],
            non_npcs: vec![],
            non_npc_grid: Grid::new(NON_NPC_CELL_METRES * units_per_metre),
            occupancy: Occupancy::default(),
            layers: vec![],
            holders: FxHashMap::default(),
            npc_cell_size,
            npc_cells_per_unit: npc_cell_size.recip(),
            up,
        }
    }

    #[inline]
    pub fn actor(&self, slot: u32) -> Actor {
        Actor(slot, self.records[slot as usize].generation)
    }

    #[inline]
    pub fn get(&self, actor: Actor) -> Option<&ActorRecord> {
        self.records.get(actor.slot()).filter(|record| record.generation == actor.1)
    }

    #[inline]
    pub fn living(&self, actor: Actor) -> Option<&ActorRecord> {
        self.get(actor).filter(|record| record.life == Life::Alive)
    }

    /// Fills a slot, new or reused.
    pub fn insert(&mut self, slot: u32, record: ActorRecord) {
        if record.kind != ActorKind::Npc && record.life != Life::Gone {
            let place = self.non_npcs.partition_point(|&other| other < slot);
            self.non_npcs.insert(place, slot);
        }
        put(&mut self.records, slot, record);
    }

    pub fn is_player(&self, actor: Actor) -> bool {
        self.get(actor).is_some_and(|record| record.kind == ActorKind::Player)
    }

    pub fn owner_of(&self, actor: Actor) -> Option<Actor> {
        self.get(actor)?.modifiers.as_ref()?.owner
    }

    pub fn modifiers(&mut self, actor: Actor) -> Option<&mut ThreatModifiers> {
        self.living(actor)?;
        Some(self.records[actor.slot()].modifiers.get_or_insert_default())
    }

    /// Notes that an NPC has this actor on its table or as its target.
    pub fn hold(&mut self, actor: Actor, holder: u32) {
        if self.get(actor).is_some() {
            let holders = self.holders.entry(actor.0).or_default();
            if let Err(place) = holders.binary_search(&holder) {
                holders.insert(place, holder);
            }
        }
    }

    pub fn release(&mut self, actor: Actor, holder: u32) {
        if self.get(actor).is_some()
            && let Some(holders) = self.holders.get_mut(&actor.0)
            && let Ok(place) = holders.binary_search(&holder)
        {
            holders.remove(place);
        }
    }

    pub fn holders(&self, actor: Actor) -> &[u32] {
        self.holders.get(&actor.0).map_or(&[], Vec::as_slice)
    }

    /// Drops what was kept about an actor that has gone.
    pub fn clear(&mut self, actor: Actor) {
        self.records[actor.slot()].modifiers = None;
        self.holders.remove(&actor.0);
        if let Ok(place) = self.non_npcs.binary_search(&actor.0) {
            self.non_npcs.remove(place);
        }
    }

    /// Whether an NPC that goes from one place to the other stays where the index has it.
    #[inline]
    pub fn share_a_cell(&self, a: Vec3, b: Vec3) -> bool {
        let (a, b) = cells_of(self.up.flatten(a), self.up.flatten(b), self.npc_cells_per_unit);
        a == b
    }

    /// Says where an actor is, and puts it in the index if it is alive.
    pub fn place(&mut self, slot: u32, at: Vec3) {
        let flat = self.up.flatten(at);
        let record = &mut self.records[slot as usize];
        record.at = at;
        record.present = true;
        if record.kind != ActorKind::Npc {
            self.occupancy.forget();
        }
        match record.place {
            Some(place) => self.grid(slot).move_to(place.get() - 1, flat),
            None if record.life == Life::Alive => {
                self.records[slot as usize].place = NonZeroU32::new(self.grid(slot).insert(slot, flat) + 1);
            }
            None => {}
        }
    }

    /// Makes looks for those who are not NPCs quick, up to `reach`, until one of them is placed again.
    pub fn update_occupancy(&mut self, reach: f32) {
        let places = self.non_npcs.iter().map(|&slot| self.up.flatten(self.records[slot as usize].at));
        self.occupancy.survey(reach, places, self.non_npcs.len());
    }

    pub fn unindex(&mut self, slot: u32) {
        if let Some(place) = self.records[slot as usize].place.take() {
            self.grid(slot).remove(place.get() - 1);
        }
    }

    pub fn set_faction(&mut self, slot: u32, faction: u32) {
        self.unindex(slot);
        let record = &mut self.records[slot as usize];
        record.faction = faction;
        if let Some(at) = record.present.then_some(record.at) {
            self.place(slot, at);
        }
    }

    /// The living NPCs that may be within `reach` of a place, in slot order.
    pub fn npcs_near(&self, at: glam::Vec2, reach: f32, found: &mut Vec<u32>) {
        found.clear();
        for (_, grid) in &self.layers {
            grid.near(at, reach, |slot| found.push(slot));
        }
        found.sort_unstable();
    }

    fn grid(&mut self, slot: u32) -> &mut Grid {
        let ActorRecord { kind, faction, .. } = self.records[slot as usize];
        if kind != ActorKind::Npc {
            return &mut self.non_npc_grid;
        }
        let layer = self.layers.iter().position(|&(each, _)| each == faction).unwrap_or_else(|| {
            self.layers.push((faction, Grid::new(self.npc_cell_size)));
            self.layers.len() - 1
        });
        &mut self.layers[layer].1
    }
}

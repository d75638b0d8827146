//! Every actor as others see it, and the spatial index over them.

use std::num::NonZeroU32;

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::actor::Actor;
use crate::base::space::Up;
use crate::base::time::Time;
use crate::rules::threat::Standing;
use crate::spatial::grid::{Grid, cells_of};
use crate::spatial::occupancy::Occupancy;

/// Over twice the usual aggro radius, so that a look around touches four cells at most.
const VISITOR_CELL_METRES: f32 = 32.0;
/// NPCs crowd more than players do.
const NPC_CELL_METRES: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Life {
    Alive,
    Dead,
    /// Removed. The slot rests for a while, so that late events can still name its actor.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ActorKind {
    Npc,
    Player,
    /// Any other actor with no mind here, such as a pet or a turret of the host's.
    Other,
}

/// What the host has said of a source. Most actors have none of it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    pub multiplier: Option<f64>,
    pub standing: Standing,
    /// To whom, what share, and until when.
    pub redirect: Option<(Actor, f64, Time)>,
    /// The last player that it hurt, and when.
    pub hurt_player: Option<(Actor, Time)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ActorRecord {
    pub generation: NonZeroU32,
    pub life: Life,
    pub part: ActorKind,
    /// The host knows where it is.
    pub present: bool,
    /// As of this tick for a visitor; for an NPC, as of its last change of cell.
    pub at: Vec3,
    #[serde(skip)]
    pub faction: u32,
    #[serde(skip)]
    pub profile: u32,
    /// One more than its place in its grid.
    #[serde(skip)]
    place: Option<NonZeroU32>,
    pub marks: Option<Box<Marks>>,
}

impl ActorRecord {
    pub fn new(generation: NonZeroU32, part: ActorKind, faction: u32) -> ActorRecord {
        let (life, at) = (Life::Alive, Vec3::ZERO);
        ActorRecord {
            generation,
            life,
            part,
            present: false,
            at,
            faction,
            profile: 0,
            place: None,
            marks: None,
        }
    }

    pub fn standing(&self) -> Standing {
        self.marks.as_ref().map_or(Standing::Normal, |marks| marks.standing)
    }
}

pub(crate) struct Actors {
    pub records: Vec<ActorRecord>,
    /// The living actors that are not NPCs.
    pub non_npcs: Grid,
    /// The ground near them, as of this tick.
    pub occupancy: Occupancy,
    /// The living NPCs, a grid to each faction, so that a look for enemies never wades through friends.
    pub layers: Vec<(u32, Grid)>,
    /// By slot: the slots of the NPCs that have that actor on their table or as their target, in order.
    holders: FxHashMap<u32, Vec<u32>>,
    npc_cell_size: f32,
    npc_cells_per_unit: f32,
    up: Up,
}

impl Actors {
    pub fn new(units_per_metre: f32, up: Up) -> Actors {
        let (non_npcs, npc_cell_size) =
            (Grid::new(VISITOR_CELL_METRES * units_per_metre), NPC_CELL_METRES * units_per_metre);
        Actors {
            records: vec![],
            non_npcs,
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

    pub fn marks(&mut self, actor: Actor) -> Option<&mut Marks> {
        self.living(actor)?;
        Some(self.records[actor.slot()].marks.get_or_insert_default())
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
        self.records[actor.slot()].marks = None;
        self.holders.remove(&actor.0);
    }

    /// Whether an NPC that goes from one place to the other stays where the index has it.
    #[inline]
    pub fn share_a_cell(&self, a: Vec3, b: Vec3) -> bool {
        let (a, b) = cells_of(self.up.flatten(a), self.up.flatten(b), self.npc_cells_per_unit);
        a == b
    }

    /// Says where an actor is, and puts it in the index if it is alive.
    pub fn place(&mut self, slot: u32, at: Vec3) {
        let (record, flat) = (&mut self.records[slot as usize], self.up.flatten(at));
        (record.at, record.present) = (at, true);
        if record.part != ActorKind::Npc {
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

    /// Makes looks for these visitors quick, up to `reach`, until one of them is placed again.
    pub fn survey(&mut self, non_npcs: &[u32], reach: f32) {
        let places = non_npcs.iter().map(|&slot| self.up.flatten(self.records[slot as usize].at));
        self.occupancy.survey(reach, places, non_npcs.len());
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
        self.layers.iter().for_each(|(_, grid)| grid.near(at, reach, |slot| found.push(slot)));
        found.sort_unstable();
    }

    fn grid(&mut self, slot: u32) -> &mut Grid {
        let ActorRecord { part, faction, .. } = self.records[slot as usize];
        if part != ActorKind::Npc {
            return &mut self.non_npcs;
        }
        let layer = self.layers.iter().position(|&(each, _)| each == faction).unwrap_or_else(|| {
            self.layers.push((faction, Grid::new(self.npc_cell_size)));
            self.layers.len() - 1
        });
        &mut self.layers[layer].1
    }
}

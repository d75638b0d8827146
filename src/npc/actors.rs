//! Every actor as others see it, and the spatial index over them.

use std::num::NonZeroU32;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Factions;
use crate::base::{Actor, Label, NpcState, Time, Up, put};
use crate::rules::{Control, Standing};
use crate::spatial::{Area, Grid, Layers, Occupancy};

/// Over twice the usual aggro radius, so that a look around touches four cells at most.
const NON_NPC_CELL_METRES: f32 = 32.0;
/// NPCs crowd more than players do.
const NPC_CELL_METRES: f32 = 16.0;
const STOREY_METRES: f32 = 5.0;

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
    /// A thing that can be found and used, and never fights.
    Object,
}

/// What the host has said of a source. Most actors have none of it.
#[derive(Clone, Default)]
pub(crate) struct ThreatModifiers {
    pub multiplier: Option<f64>,
    pub standing: Standing,
    /// To whom, what share, and until when.
    pub redirect: Option<(Actor, f64, Time)>,

    pub ties: Ties,
}

/// A copy of whom an NPC belongs with, for others to read.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Ties {
    pub owner: Option<Actor>,
    /// The summoner whose fight it shares.
    pub summoner: Option<Actor>,
    pub pack: Option<std::sync::Arc<str>>,
    /// Where a member of a pack was placed, and which way it faced.
    pub placed: (Vec3, f32),
}

#[derive(Clone)]
pub(crate) struct ActorRecord {
    pub generation: NonZeroU32,
    pub life: Life,
    pub kind: ActorKind,
    /// The host knows where it is.
    pub present: bool,
    pub is_asleep: bool,
    /// Only `Combat` and `Leashing` are kept up to date. No one fights an NPC that is leashing.
    pub state: NpcState,
    /// As of this tick for an actor that is not an NPC. For an NPC, as of its last change of cell.
    pub at: Vec3,
    pub faction: u32,
    pub profile: u32,
    pub level: u32,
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
            state: NpcState::Idle,
            at: Vec3::ZERO,
            faction,
            profile: 0,
            level: 0,
            place: None,
            modifiers: None,
        }
    }

    fn is_still(&self) -> bool {
        self.life != Life::Alive || self.kind == ActorKind::Object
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
    /// The living NPCs. In both grids the layers are factions, so that a look for enemies passes over all friends at once.
    pub npc_grid: Grid,
    /// The dead, and the objects.
    pub still_grid: Grid,
    /// By slot: each object's kind.
    pub objects: FxHashMap<u32, Label>,
    /// By slot: where it was at the last tick, and how fast it had come. Kept only if some content asks.
    pub motions: FxHashMap<u32, (Vec3, f32)>,
    /// By slot: a copy of an NPC's crowd control, as of this tick, for others to read.
    pub controls: FxHashMap<u32, Vec<(Control, Time)>>,
    /// As `hurt_players`, for all other victims. Kept only if some content asks.
    pub hurt_others: FxHashMap<u32, (Actor, Time)>,
    /// By slot: the slots of the NPCs that have that actor on their table or as their target, in order.
    holders: FxHashMap<u32, Vec<u32>>,
    /// By slot: the last player that it hurt, and when.
    pub hurt_players: FxHashMap<u32, (Actor, Time)>,
    up: Up,
}

impl Actors {
    pub fn new(units_per_metre: f32, up: Up) -> Actors {
        let grid = |metres: f32| Grid::new(metres * units_per_metre, STOREY_METRES * units_per_metre);
        Actors {
            records: vec![],
            non_npcs: vec![],
            non_npc_grid: grid(NON_NPC_CELL_METRES),
            occupancy: Occupancy::default(),
            npc_grid: grid(NPC_CELL_METRES),
            still_grid: grid(NPC_CELL_METRES),
            objects: FxHashMap::default(),
            motions: FxHashMap::default(),
            controls: FxHashMap::default(),
            hurt_others: FxHashMap::default(),
            holders: FxHashMap::default(),
            hurt_players: FxHashMap::default(),
            up,
        }
    }

    /// Starts the index afresh. Each actor is in it again once it is placed.
    pub fn set_units(&mut self, units_per_metre: f32, up: Up) {
        let Actors { non_npc_grid, npc_grid, still_grid, .. } = Actors::new(units_per_metre, up);
        (self.non_npc_grid, self.npc_grid, self.still_grid, self.up) =
            (non_npc_grid, npc_grid, still_grid, up);
        self.occupancy.forget();
        for record in &mut self.records {
            record.place = None;
        }
    }

    #[inline]
    pub fn actor(&self, slot: u32) -> Actor {
        Actor(slot, self.records[slot as usize].generation)
    }

    #[inline]
    pub fn get(&self, actor: Actor) -> Option<&ActorRecord> {
        let record = self.records.get(actor.slot())?;
        (record.generation == actor.1).then_some(record)
    }

    #[inline]
    pub fn living(&self, actor: Actor) -> Option<&ActorRecord> {
        let record = self.get(actor)?;
        (record.life == Life::Alive).then_some(record)
    }

    /// Fills a slot, new or reused.
    pub fn insert(&mut self, slot: u32, record: ActorRecord) {
        if record.kind != ActorKind::Npc && record.life != Life::Gone {
            let place = self.non_npcs.partition_point(|&other| other < slot);
            self.non_npcs.insert(place, slot);
        }
        put(&mut self.records, slot, record);
    }

    #[inline]
    pub fn faction_of(&self, actor: Actor) -> u32 {
        self.records[actor.slot()].faction
    }

    pub fn is_player(&self, actor: Actor) -> bool {
        self.get(actor).is_some_and(|record| record.kind == ActorKind::Player)
    }

    #[inline]
    pub fn ties(&self, actor: Actor) -> Option<&Ties> {
        Some(&self.get(actor)?.modifiers.as_ref()?.ties)
    }

    pub fn owner_of(&self, actor: Actor) -> Option<Actor> {
        self.ties(actor)?.owner
    }

    /// The actor, its owner, that one's owner, and so on. The bound is for a ring in a corrupt save.
    pub fn owners_from(&self, actor: Actor) -> impl Iterator<Item = Actor> {
        std::iter::successors(Some(actor), |&pet| self.owner_of(pet)).take(self.records.len())
    }

    /// Whether an NPC is in combat, or anyone else is fought by one.
    pub fn is_fighting(&self, actor: Actor) -> bool {
        self.living(actor).is_some_and(|record| match record.kind {
            ActorKind::Npc => record.state == NpcState::Combat,
            _ => self.holders.get(&actor.0).is_some_and(|holders| !holders.is_empty()),
        })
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
        self.hurt_players.remove(&actor.0);
        self.hurt_others.remove(&actor.0);
        self.motions.remove(&actor.0);
        self.objects.remove(&actor.0);
        if let Ok(place) = self.non_npcs.binary_search(&actor.0) {
            self.non_npcs.remove(place);
        }
    }

    /// Whether an NPC that goes from one place to the other stays where the index has it.
    #[inline]
    pub fn share_a_cell(&self, a: Vec3, b: Vec3) -> bool {
        self.npc_grid.cell_of(self.up.to_z_up(a)) == self.npc_grid.cell_of(self.up.to_z_up(b))
    }

    /// Says where an actor is, and puts it in the index unless it has gone.
    pub fn place(&mut self, slot: u32, at: Vec3) {
        let upright = self.up.to_z_up(at);
        let record = &mut self.records[slot as usize];
        record.at = at;
        record.present = true;
        if record.kind != ActorKind::Npc {
            self.occupancy.forget();
        }
        match record.place {
            Some(place) => self.grid(slot).move_to(place.get() - 1, upright),
            None if record.life != Life::Gone => {
                let layer = Factions::layer(record.faction);
                self.records[slot as usize].place =
                    NonZeroU32::new(self.grid(slot).insert(slot, upright, layer) + 1);
            }
            None => {}
        }
    }

    /// As [`Actors::place`] for each of these NPCs, with their waits for memory overlapped.
    pub fn place_all(&mut self, moves: &[(u32, Vec3)]) {
        for batch in moves.chunks(16) {
            let living = batch
                .iter()
                .map(|&(slot, _)| &self.records[slot as usize])
                .filter(|each| each.life == Life::Alive);
            for place in living.filter_map(|record| record.place) {
                self.npc_grid.prefetch(place.get() - 1);
            }
            for &(slot, at) in batch {
                self.place(slot, at);
            }
        }
    }

    /// Readies the index for a tick's looks. Those for actors who are not NPCs are quick up to `reach`, until one of them moves or leaves.
    pub fn prepare_looks(&mut self, reach: f32) {
        for grid in [&mut self.npc_grid, &mut self.non_npc_grid, &mut self.still_grid] {
            grid.tidy(|slot, place| self.records[slot as usize].place = NonZeroU32::new(place + 1));
        }
        let records = self.non_npcs.iter().map(|&slot| (slot, &self.records[slot as usize]));
        let indexed = records.filter(|(_, record)| record.place.is_some() && !record.is_still());
        self.occupancy.survey(
            reach,
            indexed.map(|(slot, record)| (slot, self.up.flatten(record.at))),
            self.non_npcs.len(),
        );
    }

    pub fn unindex(&mut self, slot: u32) {
        if let Some(place) = self.records[slot as usize].place.take() {
            self.grid(slot).remove(place.get() - 1);
            if self.records[slot as usize].kind != ActorKind::Npc {
                self.occupancy.forget();
            }
        }
    }

    /// Moves an actor to the grid of the living or of the dead, or out of both.
    pub fn set_life(&mut self, slot: u32, life: Life) {
        self.unindex(slot);
        let record = &mut self.records[slot as usize];
        record.life = life;
        if let Some(at) = record.present.then_some(record.at) {
            self.place(slot, at);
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

    /// The living NPCs that may be within `reach` of a place at any height, in slot order.
    pub fn npcs_near(&self, at: glam::Vec2, reach: f32, found: &mut Vec<u32>) {
        found.clear();
        let area = Area { centre: at.extend(0.0), reach, rise: f32::INFINITY, layers: Layers::ALL };
        self.npc_grid.near(area, |slot, _| found.push(slot));
        found.sort_unstable();
    }

    fn grid(&mut self, slot: u32) -> &mut Grid {
        match &self.records[slot as usize] {
            record if record.is_still() => &mut self.still_grid,
            record if record.kind == ActorKind::Npc => &mut self.npc_grid,
            _ => &mut self.non_npc_grid,
        }
    }
}

//! Where other actors are, and how they regard each other.

use glam::Vec3;

use super::{ActorKind, ActorRecord, Factions, Senses, World};
use crate::base::{Actor, Up, bits, finite};
use crate::rules::Attitude;
use crate::spatial::{Area, Layers};

/// How far an NPC may have gone since its last think, and so since the index heard of it.
const DRIFT_METRES: f32 = 2.0;
const BATCH: usize = 16;

/// How far a look for hostiles reaches.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub radius: f32,
    pub ignores_height: bool,
}

impl Sight {
    pub const NONE: Sight = Sight { radius: 0.0, ignores_height: false };

    #[inline(always)]
    fn distance(self, from: Vec3, to: Vec3, up: Up) -> f32 {
        if self.ignores_height { up.ground_distance(to, from) } else { to.distance(from) }
    }
}

impl World {
    #[inline]
    pub fn may_be_hostile(&self, of: u32, toward: u32) -> bool {
        self.host_has_attitudes || self.factions.attitude(of, toward) == Attitude::Hostile
    }

    /// Where the index may have those in sight who are hostile to a faction, or to whom it is.
    #[inline]
    pub fn foe_area(&self, faction: u32, at: Vec3, sight: Sight) -> Area {
        let rise = sight.radius + DRIFT_METRES * self.units_per_metre;
        Area {
            centre: self.up.to_z_up(at),
            reach: sight.radius,
            rise: if sight.ignores_height { f32::INFINITY } else { rise },
            layers: self.foe_layers(faction),
        }
    }

    /// Visits, in no set order, the slot and distance of each actor in sight to whom a faction may be hostile.
    #[inline(always)]
    pub fn foes_in_sight(
        &self,
        senses: &dyn Senses,
        faction: u32,
        at: Vec3,
        sight: Sight,
        mut visit: impl FnMut(u32, f32),
    ) {
        let actors = &self.actors;
        let centre = self.up.flatten(at);
        match actors.occupancy.near(centre, sight.radius) {
            Some(slots) => {
                for slot in slots {
                    self.sight_non_npc(slot, faction, at, sight, &mut visit);
                }
            }
            None => self.non_npcs_in_sight(faction, at, sight, &mut visit),
        }
        if !actors.npc_grid.is_plainly_clear(centre, sight.radius, self.foe_layers(faction)) {
            self.npcs_in_sight(senses, faction, at, sight, &mut visit);
        }
    }

    #[inline(never)]
    fn non_npcs_in_sight(&self, faction: u32, at: Vec3, sight: Sight, visit: &mut impl FnMut(u32, f32)) {
        let area = self.foe_area(faction, at, sight);
        self.actors.non_npc_grid.near(area, |slot, _| self.sight_non_npc(slot, faction, at, sight, visit));
    }

    #[inline(always)]
    fn sight_non_npc(
        &self,
        slot: u32,
        faction: u32,
        at: Vec3,
        sight: Sight,
        visit: &mut impl FnMut(u32, f32),
    ) {
        let record = &self.actors.records[slot as usize];
        let distance = sight.distance(at, record.at, self.up);
        if distance <= sight.radius && self.may_be_hostile(faction, record.faction) {
            visit(slot, distance);
        }
    }

    #[inline(never)]
    fn npcs_in_sight(
        &self,
        senses: &dyn Senses,
        faction: u32,
        at: Vec3,
        sight: Sight,
        visit: &mut impl FnMut(u32, f32),
    ) {
        let records = &self.actors.records;
        // The places of a batch are all asked for before any is tested, so that their waits for memory overlap.
        let mut test = |slots: &[u32], layers: &[u8]| {
            let mut places = [None; BATCH];
            senses.positions(slots, &mut places);
            let mut distances = [0.0; BATCH];
            let mut within = 0;
            for (index, (&slot, place)) in slots.iter().zip(&places).enumerate() {
                let Some(place) = *place else { continue };
                let place = finite(place).unwrap_or_else(|| records[slot as usize].at);
                distances[index] = sight.distance(at, place, self.up);
                within |= u64::from(distances[index] <= sight.radius) << index;
            }
            for index in bits(within).map(|index| index as usize) {
                let slot = slots[index];
                let other =
                    Factions::alone_in(layers[index]).unwrap_or_else(|| records[slot as usize].faction);
                if self.may_be_hostile(faction, other) {
                    visit(slot, distances[index]);
                }
            }
        };
        let (mut slots, mut layers, mut count) = ([0; BATCH], [0; BATCH], 0);
        self.actors.npc_grid.near(
            self.foe_area(faction, at, sight),
            #[inline(always)]
            |slot, layer| {
                (slots[count], layers[count]) = (slot, layer);
                count += 1;
                if count == BATCH {
                    test(&slots, &layers);
                    count = 0;
                }
            },
        );
        test(&slots[..count], &layers);
    }

    /// Visits, in no set order, the slot and place of each living actor that may be near, or else of each corpse and object.
    pub fn anyone_near(
        &self,
        senses: &dyn Senses,
        at: Vec3,
        radius: f32,
        is_still: bool,
        mut visit: impl FnMut(u32, Vec3),
    ) {
        if radius.is_nan() || radius < 0.0 {
            return;
        }
        let reach = radius.min(f32::MAX) + DRIFT_METRES * self.units_per_metre;
        let area = Area { centre: self.up.to_z_up(at), reach, rise: reach, layers: Layers::ALL };
        if is_still {
            return self
                .actors
                .still_grid
                .near(area, |slot, _| visit(slot, self.actors.records[slot as usize].at));
        }
        for grid in [&self.actors.non_npc_grid, &self.actors.npc_grid] {
            grid.near(area, |slot, _| {
                if let Some(place) = self.position_of(senses, self.actors.actor(slot)) {
                    visit(slot, place);
                }
            });
        }
    }

    /// Whether any NPC may be hostile to a faction, or the faction to it.
    #[inline]
    pub fn has_npc_foes(&self, faction: u32) -> bool {
        self.actors.npc_grid.may_have(self.foe_layers(faction))
    }

    #[inline]
    fn foe_layers(&self, faction: u32) -> Layers {
        if self.host_has_attitudes { Layers::ALL } else { self.factions.foe_layers(faction) }
    }

    /// Where a living actor is. Those who are not NPCs were asked at the start of the tick.
    #[inline]
    pub fn position_of(&self, senses: &dyn Senses, actor: Actor) -> Option<Vec3> {
        self.place_in(self.actors.living(actor)?, senses, actor)
    }

    /// As [`World::position_of`], for a caller who has the actor's record.
    #[inline(always)]
    pub fn place_in(&self, record: &ActorRecord, senses: &dyn Senses, actor: Actor) -> Option<Vec3> {
        match record.kind {
            ActorKind::Npc => senses.position(actor.0).map(|at| finite(at).unwrap_or(record.at)),
            _ => record.present.then_some(record.at),
        }
    }

    /// Whether a player, or a hostile that is awake, is within an NPC's aggro radius, so that it may not sleep.
    pub fn is_disturbed(&self, senses: &dyn Senses, npc: &super::Npc) -> bool {
        let radius = self.profiles[npc.profile as usize].aggro_radius;
        if radius <= 0.0 {
            return false;
        }
        let sight = Sight { radius, ignores_height: true };
        let mut found = false;
        let area =
            Area { layers: Layers::ALL, ..self.foe_area(self.actors.faction_of(npc.me), npc.at, sight) };
        self.actors.non_npc_grid.near(area, |slot, _| {
            let record = &self.actors.records[slot as usize];
            found |= record.kind == ActorKind::Player && self.up.ground_distance(record.at, npc.at) <= radius;
        });
        self.foes_in_sight(senses, self.actors.faction_of(npc.me), npc.at, sight, |slot, _| {
            found |= slot != npc.me.0
                && !self.actors.records[slot as usize].is_asleep
                && self.attitude(senses, npc.me, self.actors.actor(slot)) == Some(Attitude::Hostile);
        });
        found
    }
}

//! Where other actors are, and how they regard each other.

use glam::{Vec2, Vec3};

use super::{ActorKind, Senses, World};
use crate::base::actor::Actor;
use crate::base::space::finite;
use crate::rules::faction::Attitude;
use crate::spatial::grid::Grid;

impl World {
    #[inline]
    pub fn may_be_hostile(&self, of: u32, toward: u32) -> bool {
        self.host_has_attitudes || self.factions.attitude(of, toward) == Attitude::Hostile
    }

    /// Visits, in no set order, the slot and place of each actor that may be near and may be hostile.
    #[inline(always)]
    pub fn foes_near(
        &self,
        senses: &dyn Senses,
        faction: u32,
        at: Vec3,
        radius: f32,
        mut visit: impl FnMut(u32, Vec3),
    ) {
        let actors = &self.actors;
        let centre = self.up.flatten(at);
        if !actors.occupancy.is_clear(centre, radius) {
            actors.non_npc_grid.near(centre, radius, |slot| {
                let record = &actors.records[slot as usize];
                if self.may_be_hostile(faction, record.faction) {
                    visit(slot, record.at);
                }
            });
        }
        for (_, grid) in actors.layers.iter().filter(|&&(other, _)| self.may_be_hostile(faction, other)) {
            self.npcs_in(grid, senses, centre, radius, &mut visit);
        }
    }

    /// Visits, in no set order, the slot and place of each actor that may be near.
    pub fn anyone_near(&self, senses: &dyn Senses, at: Vec3, radius: f32, mut visit: impl FnMut(u32, Vec3)) {
        if radius.is_nan() || radius < 0.0 {
            return;
        }
        let centre = self.up.flatten(at);
        let radius = radius.min(f32::MAX);
        self.actors
            .non_npc_grid
            .near(centre, radius, |slot| visit(slot, self.actors.records[slot as usize].at));
        // An NPC may have crossed into the next cell since its last think.
        let reach = radius + 2.0 * self.units_per_metre;
        for (_, grid) in &self.actors.layers {
            self.npcs_in(grid, senses, centre, reach, &mut visit);
        }
    }

    /// A quick test that is true only if [`World::foes_near`] would find no one within the radius.
    #[inline(always)]
    pub fn is_plainly_clear(&self, faction: u32, at: Vec3, radius: f32) -> bool {
        self.actors.occupancy.is_clear(self.up.flatten(at), radius)
            && !self.actors.layers.iter().any(|&(other, _)| self.may_be_hostile(faction, other))
    }

    #[inline(never)]
    fn npcs_in(
        &self,
        grid: &Grid,
        senses: &dyn Senses,
        centre: Vec2,
        radius: f32,
        visit: &mut impl FnMut(u32, Vec3),
    ) {
        grid.near(centre, radius, |slot| {
            if let Some(at) = self.position_of(senses, self.actors.actor(slot)) {
                visit(slot, at);
            }
        });
    }

    /// Where a living actor is. Those who are not NPCs were asked at the start of the tick.
    #[inline]
    pub fn position_of(&self, senses: &dyn Senses, actor: Actor) -> Option<Vec3> {
        let record = self.actors.living(actor)?;
        match record.kind {
            ActorKind::Npc => senses.position(actor).map(|at| finite(at).unwrap_or(record.at)),
            _ => record.present.then_some(record.at),
        }
    }

    pub fn attitude(&self, senses: &dyn Senses, of: Actor, toward: Actor) -> Option<Attitude> {
        let own = self.actors.get(of)?.faction;
        let other = self.actors.get(toward)?.faction;
        Some(senses.attitude(of, toward).unwrap_or_else(|| self.factions.attitude(own, other)))
    }

    /// Whether a player, or a hostile that is awake, is within an NPC's aggro radius, so that it may not sleep.
    pub fn is_disturbed(&self, senses: &dyn Senses, npc: &super::Npc) -> bool {
        let radius = self.profiles[npc.profile as usize].aggro_radius;
        if radius <= 0.0 {
            return false;
        }
        let is_near = |at| self.up.ground_distance(at, npc.at) <= radius;
        let mut found = false;
        self.actors.non_npc_grid.near(self.up.flatten(npc.at), radius, |slot| {
            let record = &self.actors.records[slot as usize];
            found |= record.kind == ActorKind::Player && is_near(record.at);
        });
        self.foes_near(senses, npc.faction, npc.at, radius, |slot, at| {
            found |= slot != npc.me.0
                && !self.actors.records[slot as usize].is_asleep
                && is_near(at)
                && self.attitude(senses, npc.me, self.actors.actor(slot)) == Some(Attitude::Hostile);
        });
        found
    }
}

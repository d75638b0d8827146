//! What the NPC knows of other actors.

use glam::{Vec2, Vec3};

use super::Context;
use crate::base::actor::Actor;
use crate::base::space::finite;
use crate::host::event::EventKind;
use crate::npc::{ActorKind, Senses, World};
use crate::rules::definition::Definition;
use crate::rules::faction::Attitude;
use crate::rules::threat::Standing;
use crate::spatial::grid::Grid;

impl World {
    #[inline]
    fn may_be_hostile(&self, of: u32, toward: u32) -> bool {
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
        let (actors, centre) = (&self.actors, self.up.flatten(at));
        if !actors.occupancy.is_clear(centre, radius) {
            actors.non_npcs.near(centre, radius, |slot| {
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
            self.position_of(senses, self.actors.actor(slot)).into_iter().for_each(|at| visit(slot, at));
        });
    }

    /// Where a living actor is. Visitors were asked at the start of the tick.
    #[inline]
    pub fn position_of(&self, senses: &dyn Senses, actor: Actor) -> Option<Vec3> {
        let record = self.actors.living(actor)?;
        match record.part {
            ActorKind::Npc => senses.position(actor).map(|at| finite(at).unwrap_or(record.at)),
            _ => record.present.then_some(record.at),
        }
    }

    pub fn attitude(&self, senses: &dyn Senses, of: Actor, toward: Actor) -> Option<Attitude> {
        let (own, other) = (self.actors.get(of)?.faction, self.actors.get(toward)?.faction);
        Some(senses.attitude(of, toward).unwrap_or_else(|| self.factions.attitude(own, other)))
    }
}

impl<'a> Context<'a> {
    /// Where the NPC is.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.npc.at.into()
    }

    /// Where an actor is, unless it is dead or gone.
    pub fn position_of(&self, actor: Actor) -> Option<[f32; 3]> {
        self.world.position_of(self.senses, actor).map(Into::into)
    }

    /// How far away an actor is, unless it is dead or gone.
    pub fn distance_to(&self, actor: Actor) -> Option<f32> {
        self.world.position_of(self.senses, actor).map(|at| at.distance(self.npc.at))
    }

    /// Whether an actor is neither dead nor gone.
    #[inline]
    pub fn is_alive(&self, actor: Actor) -> bool {
        self.world.actors.living(actor).is_some()
    }

    /// Whether an actor is a player.
    pub fn is_player(&self, actor: Actor) -> bool {
        self.world.actors.get(actor).is_some_and(|record| record.part == ActorKind::Player)
    }

    /// Another NPC's definition.
    pub fn definition_of(&self, actor: Actor) -> Option<&'a Definition> {
        let record = self.world.actors.living(actor).filter(|record| record.part == ActorKind::Npc)?;
        Some(&self.world.profiles[record.profile as usize].definition)
    }

    /// An actor's health as a share of full, which is zero if it is dead or gone.
    pub fn health_of(&self, actor: Actor) -> f64 {
        match self.is_alive(actor) {
            true if self.healed && actor == self.me() => 1.0,
            true => self.senses.health(actor),
            false => 0.0,
        }
    }

    /// The radius of an actor's body.
    #[inline]
    pub fn radius_of(&self, actor: Actor) -> f32 {
        let radius = if actor == self.me() || self.is_alive(actor) { self.senses.radius(actor) } else { 0.0 };
        if radius.is_finite() { radius.max(0.0) } else { 0.0 }
    }

    /// How the NPC regards an actor, unless it is dead or gone.
    pub fn attitude_to(&self, actor: Actor) -> Option<Attitude> {
        self.world.attitude(self.senses, self.me(), actor).filter(|_| self.is_alive(actor))
    }

    /// Whether the NPC has a line of sight to a living actor.
    #[inline]
    pub fn can_see(&self, actor: Actor) -> bool {
        self.is_alive(actor) && self.senses.has_line_of_sight(self.me(), actor)
    }

    /// Whether the host lets the NPC attack a living actor.
    pub fn can_attack(&self, actor: Actor) -> bool {
        self.is_alive(actor) && self.senses.can_attack(self.me(), actor)
    }

    /// The player that an actor has hurt within this many seconds, if any.
    pub fn player_hurt_by(&self, actor: Actor, within: f64) -> Option<Actor> {
        let (player, when) = self.world.actors.living(actor)?.marks.as_ref()?.hurt_player?;
        (self.now() <= when.after(within)).then_some(player)
    }

    /// How far the NPC notices hostiles. Zero is not at all.
    #[inline]
    pub fn aggro_radius(&self) -> f32 {
        self.profile.aggro_radius
    }

    /// Visits each hostile within `radius` with its distance, nearest first, line of sight or not.
    /// It leaves out the hidden, and those that the host says the NPC cannot sense.
    #[inline]
    pub fn hostiles_within(&mut self, radius: f32, visit: impl FnMut(&mut Self, Actor, f32)) {
        self.look(radius, Vec3::length, visit);
    }

    /// As [`Context::hostiles_within`], but ignoring height.
    pub fn hostiles_within_on_ground(&mut self, radius: f32, visit: impl FnMut(&mut Self, Actor, f32)) {
        let up = self.world.up;
        self.look(radius, |offset| up.flatten(offset).length(), visit);
    }

    /// Says who is in the NPC's sight now, so that the host hears of those who have entered or left it.
    pub fn set_in_sight(&mut self, seen: &mut [Actor]) {
        seen.sort_unstable();
        if self.npc.in_sight() == seen {
            return;
        }
        let mut before = std::mem::take(&mut self.npc.fight(&self.profile.threat).in_sight);
        for &other in before.iter().filter(|other| seen.binary_search(other).is_err()) {
            self.event(EventKind::SightLeave { other });
        }
        for &other in seen.iter().filter(|other| before.binary_search(other).is_err()) {
            self.event(EventKind::SightEnter { other });
        }
        before.clear();
        before.extend_from_slice(seen);
        self.npc.fight(&self.profile.threat).in_sight = before;
    }

    #[inline]
    fn look(
        &mut self,
        radius: f32,
        measure: impl Fn(Vec3) -> f32,
        mut visit: impl FnMut(&mut Self, Actor, f32),
    ) {
        if radius > 0.0 {
            self.dependencies.look(radius);
            self.gather_hostiles(radius, measure);
        }
        if self.out.sightings.is_empty() {
            return;
        }
        let mut found = std::mem::take(&mut self.out.sightings);
        // The index keeps no set order, and results must not depend on it.
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.iter().for_each(|&(distance, other)| visit(self, other, distance));
        found.clear();
        self.out.sightings = found;
        if self.threat_changed {
            self.choose_target();
        }
    }

    #[inline]
    fn gather_hostiles(&mut self, radius: f32, measure: impl Fn(Vec3) -> f32) {
        let (world, senses, npc) = (self.world, self.senses, &*self.npc);
        world.foes_near(senses, npc.faction, npc.at, radius, |slot, at| {
            let distance = measure(at - npc.at);
            if distance <= radius && slot != npc.me.0 {
                // The host may think better of it at any time.
                self.dependencies.veto();
                let other = world.actors.actor(slot);
                let is_hostile = !world.host_has_attitudes
                    || world.attitude(senses, npc.me, other) == Some(Attitude::Hostile);
                if is_hostile
                    && world.actors.records[slot as usize].standing() != Standing::Hidden
                    && senses.can_sense(npc.me, other)
                {
                    self.out.sightings.push((distance, other));
                }
            }
        });
    }
}

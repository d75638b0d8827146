//! What the NPC knows of other actors.

use glam::Vec3;

use super::Context;
use crate::base::{Actor, NpcState};
use crate::host::EventKind;
use crate::npc::{ActorKind, ActorRecord, Effect, Life, Sight, targeting};
use crate::rules::{Attitude, Definition, Standing};

impl<'a> Context<'a> {
    /// Where the NPC is.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.outside().npc.at.into()
    }

    /// Where an actor is, unless it is dead or gone. A corpse that a search of the NPC's has picked has a place.
    #[inline]
    pub fn position_of(&self, actor: Actor) -> Option<[f32; 3]> {
        if actor == self.me() {
            return Some(self.position());
        }
        self.whereabouts(actor).map(Into::into)
    }

    #[inline]
    fn whereabouts(&self, actor: Actor) -> Option<Vec3> {
        self.world.position_of(self.host(), actor).or_else(|| self.picked_corpse(actor))
    }

    /// Where an actor is, living or dead.
    pub(crate) fn place_of(&self, actor: Actor) -> Option<[f32; 3]> {
        self.position_of(actor).or_else(|| self.corpse(actor).map(Into::into))
    }

    /// Where an actor lies, if it is dead and this think has not used it.
    pub(crate) fn corpse(&self, actor: Actor) -> Option<Vec3> {
        let record = self.outside().world.actors.get(actor)?;
        (record.life == Life::Dead && record.present && !self.has_used(actor)).then_some(record.at)
    }

    /// Whether this think has raised or consumed it.
    pub(crate) fn has_used(&self, actor: Actor) -> bool {
        let mut own = self.out.effects.iter().rev().take_while(|(by, _)| *by == self.me());
        own.any(|(_, effect)| matches!(*effect, Effect::Revive { corpse: it, .. } | Effect::Consume(it) if it == actor))
    }

    /// It is lost again, as anyone is who has died.
    pub(crate) fn forget_corpse(&mut self, actor: Actor) {
        if self.npc.memory().is_some() {
            self.npc.memory_mut().corpses.retain(|&each| each != actor);
        }
    }

    /// Has searches pass over a corpse for so many seconds.
    pub(crate) fn ignore_corpse(&mut self, corpse: Actor, seconds: f64) {
        let (now, actors) = (self.now(), &self.world.actors);
        let is_there = |actor| actors.get(actor).is_some_and(|record| record.life == Life::Dead);
        let ignored = &mut self.npc.memory_mut().ignored_corpses;
        ignored.retain(|&(each, until)| each != corpse && until > now && is_there(each));
        ignored.push((corpse, now.after(seconds)));
        self.acts += 1;
    }

    pub(super) fn ignores_corpse(&self, corpse: Actor) -> bool {
        let mut ignored = self.npc.memory().into_iter().flat_map(|memory| &memory.ignored_corpses);
        ignored.any(|&(each, until)| each == corpse && until > self.now())
    }

    pub(crate) fn is_fighting(&self, other: Actor) -> bool {
        self.outside().world.actors.is_fighting(other)
    }

    pub(crate) fn is_leashing(&self, other: Actor) -> bool {
        self.living(other).is_some_and(|record| record.state == NpcState::Leashing)
    }

    /// As [`Context::corpse`], if the NPC has chosen it as a corpse. One who has died since being chosen is just lost.
    #[cold]
    pub(crate) fn picked_corpse(&self, actor: Actor) -> Option<Vec3> {
        let is_picked = self.npc.memory().is_some_and(|memory| memory.corpses.contains(&actor));
        self.corpse(actor).filter(|_| is_picked || self.corpse_in_question == Some(actor))
    }

    pub(crate) fn note_pick(&mut self, actor: Actor) {
        const MOST_CORPSES: usize = 8;
        let is_dead = self.corpse(actor).is_some();
        if is_dead || self.npc.memory().is_some() {
            let corpses = &mut self.npc.memory_mut().corpses;
            corpses.retain(|&each| each != actor);
            corpses.extend(is_dead.then_some(actor));
            corpses.drain(..corpses.len().saturating_sub(MOST_CORPSES));
        }
    }

    /// How far away an actor is, unless it is dead or gone.
    #[inline]
    pub fn distance_to(&self, actor: Actor) -> Option<f32> {
        self.whereabouts(actor).map(|at| at.distance(self.npc.at))
    }

    /// As [`Context::distance_to`], between the edges of the two bodies.
    pub fn gap_to(&self, actor: Actor) -> Option<f32> {
        Some((self.distance_to(actor)? - self.radius_of(self.me()) - self.radius_of(actor)).max(0.0))
    }

    /// Whether sight alone should pull the NPC to a hostile that it sees: one that it may attack, inside its leash, and
    /// that it can get at. `why` tells of one that it ignores.
    pub(crate) fn would_chase(&mut self, other: Actor) -> bool {
        let hindrance = match () {
            _ if !self.is_within_leash(other) => "ignored {}, who is outside its leash",
            _ if !self.can_attack(other) => "ignored {}, whom it may not attack",
            _ if self.has_no_path_to(other) || !self.can_get_at(other) => "ignored {}, whom it cannot reach",
            _ => return true,
        };
        self.notice(Some(other), hindrance);
        false
    }

    /// How far away a place is.
    pub(crate) fn distance_to_place(&self, place: [f32; 3]) -> f32 {
        Vec3::from(self.position()).distance(place.into())
    }

    /// Whether an actor is neither dead nor gone.
    #[inline]
    pub fn is_alive(&self, actor: Actor) -> bool {
        self.living(actor).is_some()
    }

    /// Whether an actor is dead, gone, hidden, or one that the host says the NPC cannot sense.
    #[inline]
    pub fn is_lost(&self, actor: Actor) -> bool {
        let is_sensed = |record: &ActorRecord| {
            record.standing() != Standing::Hidden && self.host().can_sense(self.me(), actor)
        };
        actor != self.me()
            && !self.living(actor).map_or_else(|| self.picked_corpse(actor).is_some(), is_sensed)
    }

    /// Which way a living actor faces, in degrees, if the host says. For the NPC itself it is otherwise the way it last turned.
    pub fn facing_of(&self, actor: Actor) -> Option<f32> {
        self.living(actor)?;
        let own = (actor == self.me()).then_some(self.npc.heading);
        own.filter(|_| self.has_turned)
            .or(self.host().facing(actor).filter(|degrees| degrees.is_finite()))
            .or(own)
    }

    /// Whether the host says that a living actor has a tag.
    pub fn has_tag(&self, actor: Actor, tag: &str) -> bool {
        self.is_alive(actor) && self.host().has_tag(actor, tag)
    }

    /// One of a living actor's numbers, if the host has it.
    pub fn stat(&self, actor: Actor, name: &str) -> Option<f64> {
        self.living(actor)?;
        self.host().stat(actor, name)
    }

    /// Whether an actor is a player.
    pub fn is_player(&self, actor: Actor) -> bool {
        self.world.actors.get(actor).is_some_and(|record| record.kind == ActorKind::Player)
    }

    /// Another NPC's definition.
    pub(crate) fn definition_of(&self, actor: Actor) -> Option<&'a Definition> {
        let record = self.living(actor).filter(|record| record.kind == ActorKind::Npc)?;
        Some(&self.world.profiles[record.profile as usize].definition)
    }

    /// An actor's health as a share of full, which is zero if it is dead or gone.
    #[inline]
    pub fn health_of(&self, actor: Actor) -> f64 {
        if !self.is_alive(actor) {
            0.0
        } else if self.healed && actor == self.me() {
            1.0
        } else {
            self.host().health(actor)
        }
    }

    /// The radius of an actor's body.
    #[inline]
    pub(crate) fn radius_of(&self, actor: Actor) -> f32 {
        let radius = if actor == self.me() || self.is_alive(actor) { self.host().radius(actor) } else { 0.0 };
        if radius.is_finite() { radius.max(0.0) } else { 0.0 }
    }

    /// How the NPC regards an actor, unless it is dead or gone.
    pub fn attitude_to(&self, actor: Actor) -> Option<Attitude> {
        self.attitude_to_anyone(actor).filter(|_| self.is_alive(actor) || self.picked_corpse(actor).is_some())
    }

    pub(crate) fn attitude_to_anyone(&self, actor: Actor) -> Option<Attitude> {
        self.world.attitude(self.host(), self.me(), actor)
    }

    /// Whether the NPC has a line of sight to a living actor.
    #[inline]
    pub fn can_see(&self, actor: Actor) -> bool {
        if self.is_alive(actor) {
            return self.host().has_line_of_sight(self.me(), actor);
        }
        self.has_sight_between(self.me(), actor)
    }

    #[cold]
    pub(crate) fn has_sight_between(&self, from: Actor, to: Actor) -> bool {
        if self.is_alive(from) && self.is_alive(to) {
            return self.host().has_line_of_sight(from, to);
        }
        self.position_of(from)
            .zip(self.position_of(to))
            .is_some_and(|(from, to)| self.is_line_clear(from, to))
    }

    /// Whether the host lets the NPC attack a living actor.
    pub fn can_attack(&self, actor: Actor) -> bool {
        self.is_alive(actor) && self.host().can_attack(self.me(), actor)
    }

    /// The last player, or else the last one who is no player, that an actor has hurt within this many seconds.
    pub(crate) fn victim_of(&self, actor: Actor, is_player: bool, within: f64) -> Option<Actor> {
        self.living(actor)?;
        let actors = &self.world.actors;
        let &(victim, when) =
            if is_player { &actors.hurt_players } else { &actors.hurt_others }.get(&actor.0)?;
        (self.now() <= when.after(within)).then_some(victim)
    }

    /// How far the NPC notices hostiles. Zero is not at all.
    #[inline]
    pub(crate) fn aggro_radius(&self) -> f32 {
        self.profile.aggro_radius
    }

    /// Visits each hostile within `radius` with its distance, nearest first, line of sight or not.
    /// It leaves out the hidden, those who are leashing, and those that the host says the NPC cannot sense.
    #[inline]
    pub fn hostiles_within(&mut self, radius: f32, visit: impl FnMut(&mut Self, Actor, f32)) {
        self.look(Sight { radius, ignores_height: false }, visit);
    }

    /// As [`Context::hostiles_within`], but ignoring height.
    pub(crate) fn hostiles_within_on_ground(
        &mut self,
        radius: f32,
        visit: impl FnMut(&mut Self, Actor, f32),
    ) {
        self.look(Sight { radius, ignores_height: true }, visit);
    }

    /// Says who is in the NPC's sight now, so that the host hears of those who have entered or left it.
    pub(crate) fn set_in_sight(&mut self, seen: &mut [Actor]) {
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

    /// Reads what others see of a living actor. That can change unannounced, so the node must be called again.
    #[inline]
    pub(in crate::npc) fn living(&self, actor: Actor) -> Option<&'a ActorRecord> {
        self.outside().world.actors.living(actor)
    }

    #[inline]
    fn look(&mut self, sight: Sight, mut visit: impl FnMut(&mut Self, Actor, f32)) {
        if sight.radius > 0.0 {
            self.dependencies.look(sight);
            self.gather_hostiles(sight);
        }
        if self.out.sightings.is_empty() {
            return;
        }
        let mut found = std::mem::take(&mut self.out.sightings);
        // The index keeps no set order, and results must not depend on it.
        found.sort_unstable_by_key(|(distance, other)| {
            u64::from(distance.to_bits()) << 32 | u64::from(other.0)
        });
        for &(distance, other) in &found {
            visit(self, other, distance);
        }
        found.clear();
        self.out.sightings = found;
        if self.threat_changed {
            targeting::choose_target(self);
        }
    }

    #[inline(always)]
    fn gather_hostiles(&mut self, sight: Sight) {
        let Context { world, senses, .. } = *self;
        let npc = &*self.npc;
        let mut is_anyone_near = false;
        world.foes_in_sight(
            senses,
            world.actors.faction_of(npc.me),
            npc.at,
            sight,
            #[inline(always)]
            |slot, distance| {
                if slot != npc.me.0 {
                    is_anyone_near = true;
                    let other = world.actors.actor(slot);
                    let record = &world.actors.records[slot as usize];
                    let is_hostile =
                        !(world.host_has_attitudes || npc.assignment.is_some() || record.modifiers.is_some())
                            || world.attitude(senses, npc.me, other) == Some(Attitude::Hostile);
                    if is_hostile
                        && record.state != NpcState::Leashing
                        && record.standing() != Standing::Hidden
                        && !npc.ignores(other, world.now)
                        && senses.can_sense(npc.me, other)
                    {
                        self.out.sightings.push((distance, other));
                    }
                }
            },
        );
        // What the host says of them can change at any time.
        if is_anyone_near {
            self.outside();
        }
    }
}

//! Actors joining and leaving.

use std::num::NonZeroU32;

use super::slots::put;
use super::{AnyHost, Director, Entry, Placement};
use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::base::random::Random;
use crate::base::space::finite;
use crate::base::state::NpcState;
use crate::host::Host;
use crate::host::event::EventKind;
use crate::npc::{ActorKind, ActorRecord, Interrupt, Life, Mind, Npc, Post, Skip};

impl<Id: ActorId> Director<Id> {
    /// Adds a player: one who keeps spawn volumes and NPCs awake, and earns rewards as a hero. Its
    /// position is asked of the host at every tick.
    pub fn add_player<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.add_visitor(id, ActorKind::Player, faction.into()).map(drop)
    }

    /// Adds an actor that NPCs can notice and fight, and that is neither a player nor one of them,
    /// such as a pet. Its position is asked of the host at every tick.
    pub fn add_actor<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.add_visitor(id, ActorKind::Other, faction.into()).map(drop)
    }

    /// Gives a mind to a body that the host has made, and has the host equip it.
    pub fn add_npc(
        &mut self,
        host: &mut impl Host<Id = Id>,
        id: Id,
        placement: impl Into<Placement>,
    ) -> Result<(), Error> {
        self.place(host, id, &placement.into()).map(drop)
    }

    /// Lets go of any actor, living or dead, and returns whether it was known. An NPC's tasks are
    /// aborted, and its spawner replaces it. The body is the host's to remove.
    pub fn remove(&mut self, host: &mut impl Host<Id = Id>, id: Id) -> bool {
        let known = self.actor_of(id).map(|actor| self.discard(host, actor)).is_some();
        self.settle(host);
        known
    }

    /// Whether an actor has been added and not removed.
    pub fn contains(&self, id: Id) -> bool {
        self.slots.of(id).is_some()
    }

    /// Whether an actor has been added, and has neither died nor been removed.
    pub fn is_alive(&self, id: Id) -> bool {
        self.actor_of(id).is_some_and(|actor| self.world.actors.living(actor).is_some())
    }

    /// Moves an actor to another faction, or to none.
    pub fn set_faction<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) {
        let Some(actor) = self.actor_of(id) else { return };
        let faction = self.world.factions.number(faction.into());
        self.world.actors.set_faction(actor.0, faction);
        if let Some(npc) = self.npc_mut(actor) {
            (npc.faction, npc.post().own_faction) = (faction, true);
        }
    }

    pub(super) fn add_visitor(
        &mut self,
        id: Id,
        part: ActorKind,
        faction: Option<&str>,
    ) -> Result<Actor, Error> {
        let actor = self.enrol(id, part, faction)?;
        self.non_npcs.insert(self.non_npcs.partition_point(|&slot| slot < actor.0), actor.0);
        Ok(actor)
    }

    /// The handle that the next actor will get.
    pub(super) fn next_actor(&self) -> Actor {
        let slot = self.slots.next(self.world.now);
        let before =
            self.world.actors.records.get(slot as usize).and_then(|old| old.generation.checked_add(1));
        Actor(slot, before.unwrap_or(NonZeroU32::MIN))
    }

    pub(super) fn enrol(&mut self, id: Id, part: ActorKind, faction: Option<&str>) -> Result<Actor, Error> {
        if self.contains(id) {
            return Err(Error::DuplicateId);
        }
        let (actor, faction) = (self.next_actor(), self.world.factions.number(faction));
        self.slots.claim(id, self.world.now);
        self.make_room(actor.0, ActorRecord::new(actor.1, part, faction));
        Ok(actor)
    }

    pub(super) fn make_room(&mut self, slot: u32, record: ActorRecord) {
        put(&mut self.world.actors.records, slot, record);
        put(&mut self.npcs, slot, None);
        put(&mut self.lulls, slot, Skip::NONE);
        self.schedule.reserve(slot);
    }

    pub(super) fn profile_of(&self, definition: &str) -> Result<u32, Error> {
        let known = self.content.definitions().map(|each| each.name());
        self.content
            .definition_index(definition)
            .ok_or_else(|| Error::unknown("definition", definition, known))
    }

    pub(super) fn next_dice(&mut self) -> Random {
        self.births = self.births.wrapping_add(1);
        Random::new(self.settings.seed, self.births)
    }

    pub(super) fn place(
        &mut self,
        host: &mut AnyHost<Id>,
        id: Id,
        placement: &Placement,
    ) -> Result<Actor, Error> {
        Error::check(|checks| placement.check(checks))?;
        let index = self.profile_of(&placement.npc)?;
        let route = placement.route.as_ref().map(|name| {
            self.routes
                .get(name)
                .cloned()
                .ok_or_else(|| Error::unknown("route", name, self.routes.keys().map(String::as_str)))
        });
        let post = Post {
            patrol_points: placement.patrol_points.as_deref().map(Into::into),
            roam_radius: placement.roam_radius,
            route: route.transpose()?,
            pack: placement.pack.as_deref().map(Into::into),
            own_faction: placement.faction.is_some(),
            ..Post::default()
        };
        let anchor = placement.anchor.and_then(finite);
        let at = host.position(id).and_then(finite).or(anchor).ok_or(Error::NoPosition)?;
        let definition = self.world.profiles[index as usize].definition.clone();
        let actor = self.enrol(id, ActorKind::Npc, placement.faction.as_deref().or(definition.faction()))?;

        let mut npc = Npc::new(actor, at, placement.facing, self.next_dice());
        let profile = &self.world.profiles[index as usize];
        npc.set_anchor(anchor.unwrap_or(at));
        npc.post = (post != Post::default()).then(|| Box::new(post));
        npc.roves = profile.patrol.walks_points() && !npc.patrol_points(profile).is_empty();
        npc.keys = profile.program.keys_from(|_| None);
        (npc.profile, npc.scaled_at) = (index, self.world.difficulty);
        npc.level = placement.level.unwrap_or(definition.level());
        self.install(Entry { npc, mind: Mind::new(&profile.program, self.settings.engine) });
        self.equip(host, actor);
        Ok(actor)
    }

    /// Enters an NPC, new or restored, in all the director's books. Its record must be there.
    pub(super) fn install(&mut self, mut entry: Entry) {
        let (npc, actors) = (&mut entry.npc, &mut self.world.actors);
        let (actor, pace, woken, alive) = (npc.me, npc.pace, npc.woken, npc.state != NpcState::Dead);
        actors.records[actor.slot()].profile = npc.profile;
        npc.faction = actors.records[actor.slot()].faction;
        actors.place(actor.0, npc.at);
        npc.fight.iter().flat_map(|fight| &fight.held).for_each(|&held| actors.hold(held, actor.0));
        npc.pack().filter(|_| alive).into_iter().for_each(|pack| self.packs.join(pack, actor));
        self.npcs[actor.slot()] = Some(entry);
        if alive {
            self.set_pace(actor, pace);
        }
        if woken {
            self.rouse(actor);
        }
    }

    /// Removes an actor, and has the host remove its body.
    pub(super) fn dismiss(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        if let Some(id) = self.world.actors.living(actor).and_then(|_| self.id_of(actor)) {
            self.discard(host, actor);
            host.despawn(id);
        }
    }

    pub(super) fn discard(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        let was_npc = self.handle(host, actor, |cx, mind, scratch| {
            mind.halt(cx, scratch, Interrupt::Despawn);
            cx.disengage();
        });
        if self.world.actors.living(actor).is_some() && (was_npc.is_some() || self.spawners.owns(actor)) {
            self.event(actor, EventKind::Despawn);
        }
        self.vacate(actor);
    }

    /// Frees the slot of an actor that has no tasks left to end.
    pub(super) fn vacate(&mut self, actor: Actor) {
        self.withdraw(actor, Life::Gone);
        self.track_interest(actor.0);
        if let Ok(place) = self.non_npcs.binary_search(&actor.0) {
            self.non_npcs.remove(place);
        }
        self.world.actors.clear(actor);
        self.npcs[actor.slot()] = None;
        self.history.forget(actor);
        self.slots.release(actor.0, self.world.now);
    }

    /// Takes an actor out of everything that only the living are in.
    pub(super) fn withdraw(&mut self, actor: Actor, life: Life) {
        if std::mem::replace(&mut self.world.actors.records[actor.slot()].life, life) != Life::Alive {
            return;
        }
        self.world.actors.unindex(actor.0);
        self.forget_everywhere(actor);
        self.release_slot(actor);
        let Some(Entry { npc, .. }) = &self.npcs[actor.slot()] else { return };
        self.schedule.leave(actor.0, npc.cohort);
        self.schedule.unmark(actor.0);
        npc.pack().into_iter().for_each(|pack| self.packs.leave(pack, actor));
        self.part_with_summons(actor);
    }
}

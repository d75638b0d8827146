//! Every actor of one director: who it is, where it is, and the only two ways to change an NPC outside its think.

mod locate;
mod pets;
mod sleep;
mod threat;
mod warnings;

use std::collections::VecDeque;
use std::num::NonZeroU32;

use super::inspect::History;
use super::npcs::{Mind, Npcs};
use super::profiles::{name_table, profiles};
use super::{AnyHost, AnyId, AnyIds};
use crate::base::{Actor, Error, NpcState, Random, Signal, Time, nanos};
use crate::blackboard::Value;
use crate::content::Content;
use crate::host::{Engine, Event, EventFilter, EventKind, Settings};
use crate::npc::{
    ActorKind, ActorRecord, Actors, Column, Context, Effect, Factions, HostCommand, LastKnown, Life,
    LodRegion, Message, Outbox, Senses, SharedKey, Skip, World, agenda, think,
};
use crate::tree::{Run, Scratch};

/// Seconds before a freed slot is used again, so that an NPC which thinks later can still say whom it lost.
const REST_SECONDS: f64 = 5.0;

pub(super) struct Population {
    pub world: World,
    /// Each free slot with the end of its rest, earliest first.
    pub resting: VecDeque<(Time, u32)>,
    pub npcs: Npcs,
    pub engine: Engine,
    pub seeds: Seeds,
    pub events: Vec<Event<Actor>>,
    pub history: History,
    pub warned: warnings::Warned,
    /// What the host has got wrong, apart from any one NPC.
    pub host_warnings: Vec<&'static str>,
    /// Too many events have been left undrained, so no more are kept.
    pub is_full: bool,
    /// The next slot to check for a sleeper that the game has moved.
    pub next_sleeper: u32,
    /// Each owner's living pets, in order of handle.
    pets: rustc_hash::FxHashMap<Actor, Vec<Actor>>,
    /// What NPCs have done to each other that is yet to be worked off.
    pub effects: VecDeque<(Actor, Effect)>,
    /// Commands that arose while no host was lent.
    pub waiting: VecDeque<(Actor, HostCommand)>,
    /// For edits. Both are empty between them.
    outbox: Outbox,
    scratch: Scratch,
    /// Lists of slots that keep their room. Each user takes one, and puts it back.
    spare_lists: Vec<Vec<u32>>,
}

/// Gives each new NPC and spawner a generator of its own.
pub(super) struct Seeds {
    seed: u64,
    pub given: u64,
}

impl Seeds {
    pub fn next(&mut self) -> Random {
        self.given = self.given.wrapping_add(1);
        Random::new(self.seed, self.given)
    }
}

/// Where NPCs think at full pace, and where they are awake.
fn regions(settings: &Settings) -> [Option<LodRegion>; 2] {
    let limits =
        settings.level_of_detail.map_or([None; 2], |detail| [detail.slow_beyond, detail.sleep_beyond]);
    limits.map(|limit| Some(LodRegion::new(limit?.resolve(settings.units_per_metre))))
}

impl Population {
    pub fn new(content: &Content, settings: &Settings) -> Result<Self, Error> {
        let units_per_metre = settings.units_per_metre;
        let detail = settings.level_of_detail;
        let [full_pace, awake] = regions(settings);
        let mut world = World {
            now: Time::ZERO,
            last_tick: Time(-1),
            names: name_table(content),
            packs: Default::default(),
            leaders: Default::default(),
            pack_settings: content.0.packs.clone(),
            broods: Default::default(),
            paths: Default::default(),
            ticket_timeout: settings.ticket_timeout,
            banded: Vec::new(),
            units_per_metre,
            up: settings.up,
            height_tolerance: settings.height_tolerance.resolve(units_per_metre),
            events: settings.events,
            record: settings.record,
            check_skips: settings.check_skips,
            host_has_attitudes: false,
            difficulty: Default::default(),
            profiles: Vec::new(),
            usual_sight: 0.0,
            minds_speeds: false,
            minds_victims: false,
            death_radius: 0.0,
            actors: Actors::new(units_per_metre, settings.up),
            factions: Factions::new(),
            full_pace,
            awake,
            slow_interval: detail.map_or(0, |detail| nanos(detail.slow_interval)),
            state_names: NpcState::NAMES.map(|(_, name)| name.into()),
        };
        world.set_profiles(profiles(content, settings)?);
        world.factions.set_table(content.factions());
        Ok(Population {
            world,
            resting: VecDeque::new(),
            npcs: Npcs::default(),
            engine: settings.engine,
            seeds: Seeds { seed: settings.seed, given: 0 },
            events: Vec::new(),
            history: History::default(),
            warned: Default::default(),
            host_warnings: Vec::new(),
            is_full: false,
            next_sleeper: 0,
            pets: Default::default(),
            effects: VecDeque::new(),
            waiting: VecDeque::new(),
            outbox: Outbox::default(),
            scratch: Scratch::default(),
            spare_lists: Vec::new(),
        })
    }

    /// There must be no NPCs. The other actors are found again at the next tick.
    pub fn set_units(&mut self, settings: &Settings) {
        let world = &mut self.world;
        world.units_per_metre = settings.units_per_metre;
        world.up = settings.up;
        world.height_tolerance = settings.height_tolerance.resolve(settings.units_per_metre);
        [world.full_pace, world.awake] = regions(settings);
        world.actors.set_units(settings.units_per_metre, settings.up);
    }

    pub fn is_alive(&self, actor: Actor) -> bool {
        self.world.actors.living(actor).is_some()
    }

    #[inline]
    pub fn emit(&mut self, actor: Actor, kind: EventKind<Actor>) {
        let group = kind.group();
        let is_news = group != EventFilter::WARNING || self.is_news(actor, &kind);
        if is_news && self.world.events.contains(group) && !self.is_full {
            self.events.push(Event { time: self.world.now, actor, kind });
        }
    }

    /// The handle that the next actor will get.
    pub fn next_actor(&self) -> Actor {
        let rested = self.resting.front().filter(|(until, _)| *until <= self.world.now);
        let slot = rested.map_or(self.world.actors.records.len() as u32, |&(_, slot)| slot);
        let previous = self.world.actors.records.get(slot as usize);
        Actor(slot, previous.and_then(|old| old.generation.checked_add(1)).unwrap_or(NonZeroU32::MIN))
    }

    /// Gives an id a slot. An NPC must then be given to [`Population::install`].
    pub fn add(
        &mut self,
        ids: &mut dyn AnyIds,
        id: &AnyId,
        kind: ActorKind,
        faction: Option<&str>,
    ) -> Result<Actor, Error> {
        if ids.find(id).is_some() {
            return Err(Error::DuplicateId);
        }
        let actor = self.next_actor();
        let faction = self.world.factions.join(faction);
        if actor.slot() < self.world.actors.records.len() {
            self.resting.pop_front();
        }
        ids.bind(actor, Some(id), true, &mut self.events);
        self.world.actors.insert(actor.0, ActorRecord::new(actor.1, kind, faction));
        self.npcs.clear_slot(actor.0);
        Ok(actor)
    }

    /// Enters an NPC, new or restored, in the indices and the schedule.
    pub fn install(&mut self, mut mind: Mind, states: Vec<Box<dyn Column>>) {
        let npc = &mut mind.npc;
        let actors = &mut self.world.actors;
        let record = &mut actors.records[npc.me.slot()];
        (record.profile, record.level) = (npc.profile, npc.level);
        record.state = npc.state;
        record.is_asleep = npc.pace == crate::npc::Pace::Asleep;
        let indexed = record.present.then_some(record.at);
        let at = indexed.filter(|&at| actors.share_a_cell(at, npc.at)).unwrap_or(npc.at);
        actors.place(npc.me.0, at);
        for &held in npc.fight.iter().flat_map(|fight| &fight.held) {
            actors.hold(held, npc.me.0);
        }
        let me = npc.me;
        actors.controls.extend(npc.controls(self.world.now).next().map(|_| (me.0, Vec::new())));
        self.npcs.insert(mind, states, &self.world);
        self.enlist_pet(me);
    }

    /// Frees the slot of an actor that is no longer alive.
    pub fn free(&mut self, actor: Actor) {
        self.world.actors.set_life(actor.0, Life::Gone);
        self.follow_player(actor.0);
        if let Some(fight) = self.npcs.npc(actor).and_then(|npc| npc.fight.as_ref()) {
            for &held in &fight.held {
                self.world.actors.release(held, actor.0);
            }
        }
        self.world.factions.leave(std::mem::take(&mut self.world.actors.records[actor.slot()].faction));
        self.world.actors.clear(actor);
        self.world.set_in_band(actor.0, false);
        self.npcs.clear_slot(actor.0);
        self.history.forget_soon(actor, self.world.now);
        self.resting.push_back((self.world.now.after(REST_SECONDS), actor.0));
    }

    pub fn set_faction(&mut self, actor: Actor, faction: Option<&str>) {
        let faction = self.world.factions.join(faction);
        self.world.factions.leave(self.world.actors.records[actor.slot()].faction);
        self.world.actors.set_faction(actor.0, faction);
        self.npcs.skips[actor.slot()] = Skip::NONE;
    }

    /// If the key is shared, returns it with its new value, to be passed on.
    pub fn set_key(
        &mut self,
        npc: Actor,
        key: &str,
        value: Value,
    ) -> Result<Option<(SharedKey, Value)>, Error> {
        let npc = self.npcs.living_mut(npc).ok_or(Error::NoSuchNpc)?;
        let profile = &self.world.profiles[npc.profile as usize];
        let Some(index) = profile.programs().key_index(key) else {
            return Err(Error::unknown("key", key, profile.programs().listed_keys().map(|(_, name)| name)));
        };
        let kind = npc.key(index, &self.world).kind();
        let Some(value) = value.into_kind(kind).filter(|value| npc.set_key(index, value.clone())) else {
            return Err(Error::Invalid(format!("key `{key}` holds {kind:?}, and cannot hold this value")));
        };
        Ok(profile.shared_keys.iter().find(|key| key.index == index).map(|key| (key.clone(), value)))
    }

    /// Gives a living NPC a signal, if its content names it.
    #[inline]
    pub fn signal(&mut self, actor: Actor, signal: Signal, who: Option<Actor>, value: Option<Value>) {
        self.tell(actor, signal, Message { who, value, at: None });
    }

    #[inline]
    pub fn tell(&mut self, actor: Actor, signal: Signal, message: Message) {
        if self
            .npcs
            .living(actor)
            .is_some_and(|npc| self.world.profiles[npc.profile as usize].listens_for(&signal))
        {
            self.edit_npc(actor, |cx| agenda::enqueue(cx, signal, message, 0));
        }
    }

    /// Changes a living NPC's threat, keys or state. It runs no node, so it needs no host.
    #[inline]
    pub fn edit_npc<R>(&mut self, actor: Actor, edit: impl FnOnce(&mut Context) -> R) -> Option<R> {
        let (mut edit, mut result) = (Some(edit), None);
        self.edit(None, actor, &mut |cx, _, _| {
            result = edit.take().map(|edit| edit(cx));
            true
        });
        result
    }

    /// Changes a living NPC in a way that may run its nodes or ask the host about it.
    pub fn edit_tree(&mut self, host: &mut AnyHost, actor: Actor, edit: Edit) -> Option<bool> {
        self.edit(Some(host), actor, edit)
    }

    fn edit(&mut self, host: Option<&mut AnyHost>, actor: Actor, edit: Edit) -> Option<bool> {
        self.npcs.living(actor)?;
        let (Mind { npc, run }, page) = self.npcs.with_page(actor)?;
        let last_known = LastKnown(&self.world.actors);
        let senses = host.as_deref().map_or(&last_known as &dyn Senses, |host| host);
        let cx = &mut Context::new(npc, page, &self.world, senses, &mut self.outbox);
        let (result, must_think) = think::edit(cx, |cx| edit(cx, run, &mut self.scratch));
        if must_think {
            self.npcs.schedule_think(actor);
        }
        if !self.outbox.is_empty() {
            let mut outbox = std::mem::take(&mut self.outbox);
            self.dispatch(host, &mut outbox);
            self.outbox = outbox;
        }
        Some(result)
    }

    /// Lends an empty list of slots, so that a steady tick allocates none.
    pub fn with_list<R>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<u32>) -> R) -> R {
        let mut list = self.spare_lists.pop().unwrap_or_default();
        let result = work(self, &mut list);
        list.clear();
        self.spare_lists.push(list);
        result
    }
}

type Edit<'a> = &'a mut dyn FnMut(&mut Context, &mut Run, &mut Scratch) -> bool;

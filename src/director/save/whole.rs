//! Saving and restoring a whole director.

use rustc_hash::FxHashMap;

use super::envelope::{Envelope, Opened, corrupt, write};
use super::format::*;
use super::npc::StateChecks;
use super::{Save, v1};
use crate::base::{Actor, ActorId, Clock, Error, NpcState, Time};
use crate::content::Content;
use crate::director::groups::{AbsentLink, SharedKeys};
use crate::director::{AnyHost, AnyId, AnyIds, Bridge, Core, Director};
use crate::host::{Engine, Host, Settings};
use crate::npc::{ActorKind, ActorRecord, HostCommand, Life, Pace};
use crate::syntax::Remap;

impl<Id: ActorId> Director<Id> {
    /// All that the director knows, less its content, its settings and any events not yet drained. It
    /// fails on the bonsai engine.
    pub fn save(&self) -> Result<Save<Id>, Error> {
        let here = self.ids.by_slot.iter().map(|each| each.map(|(_, id)| id));
        let absent = self.core.groups.absent.iter().map(|link| link.other.downcast_ref().copied());
        Ok(Save(Envelope::seal(here.chain(absent), self.core.save()?)))
    }

    /// A director that goes on from a save as the saved one would have.
    ///
    /// `remap` gives each saved id's present one, or `None` for an actor that is no longer there; pass
    /// `Some` to keep them. The content and settings given here apply, as after a reload: an NPC whose
    /// tree has changed begins it again and keeps the rest, and zones are brought up to date. Unless
    /// the host saved its tickets too, follow with [`Director::resend_requests`].
    ///
    /// It fails, without touching the host, if the save is corrupt or needs what the content lacks.
    pub fn restore<Saved: Clone>(
        host: &mut impl Host<Id = Id>,
        content: Content,
        settings: Settings,
        save: &Save<Saved>,
        remap: impl FnMut(Saved) -> Option<Id>,
    ) -> Result<Self, Error> {
        let mut director = Director::new(content, settings)?;
        director.core.require_flat()?;
        director.core.restore(&mut Bridge::new(host, &mut director.ids), save.0.open(remap)?)?;
        Ok(director)
    }

    /// Asks the host again for every move under way, and counts every ability under way as
    /// interrupted and every pending spawn as refused.
    ///
    /// Call it after [`Director::restore`], unless the host saved its own tickets.
    pub fn resend_requests(&mut self, host: &mut impl Host<Id = Id>) {
        self.lend(host, Core::resend_requests);
    }
}

impl Core {
    /// The state refers to the actors' ids by slot, and after those to the ids of the absent, in order.
    fn save(&self) -> Result<String, Error> {
        self.require_flat()?;
        let mut checks = StateChecks::default();
        let population = &self.population;
        let world = &population.world;
        let mut definitions = Vec::new();
        let mut places = FxHashMap::default();
        let mut npcs = Vec::new();
        for mind in population.npcs.iter() {
            let place = *places.entry(mind.npc.profile).or_insert_with(|| {
                definitions.push(SavedDefinition::of(&world.profiles[mind.npc.profile as usize]));
                definitions.len() as u32 - 1
            });
            npcs.push(SavedNpc::of(mind, place, population, &mut checks)?);
        }
        let mut absent_links = Vec::new();
        for (&AbsentLink { npc, relation, waits_until, .. }, other) in
            self.groups.absent.iter().zip(world.actors.records.len() as u32..)
        {
            absent_links.push(SavedLink { npc, relation, other, waits_until });
        }
        let saved_actor = |(record, slot): (&ActorRecord, u32)| SavedActor {
            generation: record.generation,
            kind: record.kind,
            life: record.life,
            at: record.at.into(),
            absent: !record.present,
            faction: world.factions.name(record.faction).cloned(),
            modifiers: SavedModifiers::of(&world.actors, slot),
        };
        let saved = SavedDirector {
            now: self.clock.now,
            carry: self.clock.carry,
            last_tick: population.npcs.thinks.thought_at,
            difficulty: world.difficulty,
            seeds_given: population.seeds.given,
            definitions,
            actors: world.actors.records.iter().zip(0..).map(saved_actor).collect(),
            npcs,
            spawners: SavedSpawners::of(&self.spawners),
            resting_slots: population.resting.iter().copied().collect(),
            waiting: population
                .waiting
                .iter()
                .filter_map(|&(actor, command)| Some((actor, SavedCommand::of(command)?)))
                .collect(),
            absent_links,
            packs: self.groups.host_packs.values().cloned().collect(),
            warned: population.warned.clone(),
            next_sleeper: population.next_sleeper,
            world_keys: self.groups.keys.changes(&self.content),
        };
        write(&saved)
    }

    fn restore(&mut self, host: &mut AnyHost, mut opened: Opened) -> Result<(), Error> {
        let saved: SavedDirector = if opened.is_version_1 {
            v1::read_director(&opened.state, &self.content)?
        } else {
            let mut npcs = Vec::new();
            let rest = Remap::none()
                .read_taking(&opened.state, "npcs", &mut |npc| npc.read().map(|npc| npcs.push(npc)));
            SavedDirector { npcs, ..rest.map_err(corrupt)? }
        };
        if !saved.is_sound() {
            return Err(corrupt("its parts do not agree"));
        }
        self.clock = Clock { now: saved.now, carry: saved.carry };
        self.spawners = saved.spawners.restore();
        self.groups.keys = SharedKeys::new(&self.content, |name| saved.world_keys.get(name).cloned());
        self.groups.host_packs = saved.packs.into_iter().map(|pack| (pack.name.clone(), pack)).collect();
        self.spawners.check_content(&self.content, self.settings.units_per_metre)?;

        let population = &mut self.population;
        population.world.now = saved.now;
        population.world.difficulty = saved.difficulty;
        population.warned = saved.warned;
        population.next_sleeper = saved.next_sleeper;
        population.npcs.set_last_tick(saved.last_tick);
        population.seeds.given = saved.seeds_given;
        population.resting = saved.resting_slots.into();
        population.waiting =
            saved.waiting.into_iter().map(|(actor, command)| (actor, command.restore())).collect();
        for (slot, actor) in saved.actors.into_iter().enumerate() {
            self.restore_actor(host.ids(), actor, (opened.id)(slot))?;
        }
        for SavedLink { npc, relation, other, waits_until } in saved.absent_links {
            if let Some(other) = (opened.id)(other as usize) {
                self.groups.absent.push(AbsentLink { npc, relation, other, waits_until });
            }
        }
        let mut all_losses = Vec::new();
        for npc in saved.npcs {
            let definition = &saved.definitions[npc.definition as usize];
            let (mind, states, losses) =
                npc.restore(definition, &self.content, &self.population.world, &Remap::none())?;
            self.install(mind, states);
            self.follow_settings(losses.npc);
            all_losses.push(losses);
        }

        // Nothing can fail from here on, so the host may be touched.
        self.spawners.follow_content(&self.content, &mut self.population.seeds, saved.now);
        self.share_places();
        self.note_all_pending_summons();
        self.settle(host);
        for losses in all_losses {
            losses.report(&mut self.population, host);
        }
        for slot in 0..self.population.world.actors.records.len() {
            let actor = self.population.world.actors.actor(slot as u32);
            if self.population.world.actors.records[slot].life != Life::Gone
                && host.ids().any_id_of(actor).is_none()
            {
                self.free(host.ids(), actor);
            }
        }
        self.settle(host);
        Ok(())
    }

    fn resend_requests(&mut self, host: &mut AnyHost) {
        for actor in self.population.npcs.actors() {
            self.population.resend_move(host, actor);
            self.population.interrupt_casts(actor);
        }
        for ticket in Vec::from_iter(self.spawners.requests().map(|(ticket, _)| ticket)) {
            self.answer_spawn(host, ticket, None);
        }
    }

    pub(super) fn require_flat(&self) -> Result<(), Error> {
        if self.settings.engine == Engine::Flat { Ok(()) } else { Err(Error::NeedsFlatEngine) }
    }

    fn restore_actor(
        &mut self,
        ids: &mut dyn AnyIds,
        saved: SavedActor,
        id: Option<AnyId>,
    ) -> Result<(), Error> {
        let population = &mut self.population;
        let (slot, is_in_use) = (population.world.actors.records.len() as u32, saved.life != Life::Gone);
        if is_in_use && id.as_ref().is_some_and(|id| ids.find(id).is_some()) {
            return Err(Error::DuplicateId);
        }
        ids.bind(Actor(slot, saved.generation), id.as_ref(), is_in_use, &mut population.events);
        let faction =
            population.world.factions.join(saved.faction.as_deref().filter(|_| saved.life != Life::Gone));
        let mut record = ActorRecord::new(saved.generation, saved.kind, faction);
        record.life = saved.life;
        record.at = saved.at.into();
        record.present = !saved.absent;
        population.world.actors.insert(slot, record);
        if let Some(modifiers) = saved.modifiers {
            modifiers.restore(&mut population.world.actors, slot);
        }
        population.npcs.clear_slot(slot);
        if saved.kind != ActorKind::Npc && !saved.absent {
            population.world.actors.place(slot, saved.at.into());
            population.follow_player(slot);
        }
        Ok(())
    }

    /// Brings a restored NPC in line with content and settings that may have changed.
    fn follow_settings(&mut self, actor: Actor) {
        let population = &mut self.population;
        population.follow_definition_faction(actor);
        if !population.world.has_level_of_detail() {
            population.set_pace(actor, Pace::Full);
        } else if population.npcs.living(actor).is_some_and(|npc| npc.pace == Pace::Asleep) {
            population.wake_if_pace_is_wrong(actor);
        }
    }
}

impl SavedDirector {
    /// Whether its parts agree well enough that nothing can index out of bounds.
    fn is_sound(&self) -> bool {
        let mut claims = vec![0; self.actors.len()];
        for npc in &self.npcs {
            let life = if npc.state == NpcState::Dead { Life::Dead } else { Life::Alive };
            let fits = |actor: &SavedActor| {
                actor.generation == npc.me.1 && actor.kind == ActorKind::Npc && actor.life == life
            };
            if !self.actors.get(npc.me.slot()).is_some_and(fits)
                || npc.definition as usize >= self.definitions.len()
            {
                return false;
            }
            claims[npc.me.slot()] += 1;
        }
        for &(_, slot) in &self.resting_slots {
            if self.actors.get(slot as usize).is_none_or(|actor| actor.life != Life::Gone) {
                return false;
            }
            claims[slot as usize] += 1;
        }
        let is_claimed_once = |(actor, claims): (&SavedActor, i32)| {
            claims == i32::from(actor.kind == ActorKind::Npc || actor.life == Life::Gone)
        };
        let members = self.spawners.running.values().flat_map(|spawner| &spawner.members);
        self.actors.iter().zip(claims).all(is_claimed_once)
            && self.actors.iter().all(|actor| actor.at.iter().all(|part| part.is_finite()))
            && members
                .chain(self.waiting.iter().map(|(actor, _)| actor))
                .all(|actor| actor.slot() < self.actors.len())
            && (Time(-1)..=self.now).contains(&self.last_tick)
            && self.now <= Clock::END
    }
}

impl SavedCommand {
    fn of(command: HostCommand) -> Option<SavedCommand> {
        match command {
            HostCommand::Stop => Some(SavedCommand::Stop),
            HostCommand::Cancel { serial } => Some(SavedCommand::Cancel { serial }),
            HostCommand::Equip => Some(SavedCommand::Equip),
            HostCommand::UndoHit => Some(SavedCommand::UndoHit),
            // The rest come from nodes and resets, which run only while a host is lent.
            _ => None,
        }
    }

    fn restore(self) -> HostCommand {
        match self {
            SavedCommand::Stop => HostCommand::Stop,
            SavedCommand::Cancel { serial } => HostCommand::Cancel { serial },
            SavedCommand::Equip => HostCommand::Equip,
            SavedCommand::UndoHit => HostCommand::UndoHit,
        }
    }
}

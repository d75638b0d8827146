//! Saving and restoring a whole director.

use std::collections::BTreeMap;

use super::envelope::{Envelope, corrupt, write};
use super::format::*;
use super::{Save, v1};
use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::base::state::NpcState;
use crate::base::time::{Clock, Time};
use crate::content::Content;
use crate::director::Director;
use crate::director::groups::{AbsentLink, Relation};
use crate::host::Host;
use crate::host::settings::{Engine, Settings};
use crate::npc::{ActorKind, ActorRecord, HostCommand, Life, Pace};
use crate::syntax::Remap;

impl<Id: ActorId> Director<Id> {
    /// All that the director knows, less its content, its settings and any events not yet drained. It
    /// fails on the bonsai engine.
    pub fn save(&self) -> Result<Save<Id>, Error> {
        self.require_flat()?;
        let population = &self.population;
        let world = &population.world;
        let mut definitions = Vec::new();
        let mut places = BTreeMap::new();
        let mut npcs = Vec::new();
        for agent in population.npcs.iter() {
            let place = *places.entry(agent.npc.profile).or_insert_with(|| {
                definitions.push(SavedDefinition::of(&world.profiles[agent.npc.profile as usize]));
                definitions.len() as u32 - 1
            });
            npcs.push(SavedNpc::of(agent, place, world)?);
        }
        let mut ids = population.ids.by_slot.clone();
        let mut absent_links = Vec::new();
        for &AbsentLink { npc, relation, other, waits_until } in &self.groups.absent {
            absent_links.push(SavedLink {
                npc,
                relation: relation.into(),
                other: ids.len() as u32,
                waits_until,
            });
            ids.push(Some(other));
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
            resting_slots: population.ids.resting.iter().copied().collect(),
            waiting: population
                .waiting
                .iter()
                .filter_map(|&(actor, command)| Some((actor, SavedCommand::of(command)?)))
                .collect(),
            absent_links,
            packs: self.groups.host_packs.values().cloned().collect(),
            warned: population.warned.clone(),
            next_sleeper: population.next_sleeper,
        };
        Ok(Save(Envelope::seal(ids, write(&saved)?)))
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
        mut remap: impl FnMut(Saved) -> Option<Id>,
    ) -> Result<Self, Error> {
        let mut director = Director::new(content, settings)?;
        director.require_flat()?;
        let opened = save.0.open()?;
        let saved: SavedDirector = if opened.is_version_1 {
            v1::read_director(&opened.state, &director.content)?
        } else {
            Remap::none().read(&opened.state).map_err(corrupt)?
        };
        if !saved.is_sound() {
            return Err(corrupt("its parts do not agree"));
        }
        director.clock = Clock { now: saved.now, carry: saved.carry };
        director.spawners = saved.spawners.restore();
        director.groups.host_packs = saved.packs.into_iter().map(|pack| (pack.name.clone(), pack)).collect();
        director.spawners.check_content(&director.content, director.settings.units_per_metre)?;

        let population = &mut director.population;
        population.world.now = saved.now;
        population.world.difficulty = saved.difficulty;
        population.warned = saved.warned;
        population.next_sleeper = saved.next_sleeper;
        population.npcs.set_last_tick(saved.last_tick);
        population.seeds.given = saved.seeds_given;
        population.ids.resting = saved.resting_slots.into();
        population.waiting =
            saved.waiting.into_iter().map(|(actor, command)| (actor, command.restore())).collect();
        for (slot, actor) in saved.actors.into_iter().enumerate() {
            director.restore_actor(actor, opened.id(slot).and_then(&mut remap))?;
        }
        for SavedLink { npc, relation, other, waits_until } in saved.absent_links {
            if let Some(other) = opened.id(other as usize).and_then(&mut remap) {
                director.groups.absent.push(AbsentLink {
                    npc,
                    relation: relation.into(),
                    other,
                    waits_until,
                });
            }
        }
        let mut all_losses = Vec::new();
        for npc in saved.npcs {
            let definition = &saved.definitions[npc.definition as usize];
            let (agent, losses) =
                npc.restore(definition, &director.content, &director.population.world, &Remap::none())?;
            director.step().install(agent);
            director.follow_settings(losses.npc);
            all_losses.push(losses);
        }

        // Nothing can fail from here on, so the host may be touched.
        director.spawners.follow_content(&director.content, &mut director.population.seeds, saved.now);
        director.share_places();
        director.step().note_all_pending_summons();
        director.with_host(host, |step, host| {
            for losses in all_losses {
                losses.report(step.population, host);
            }
            for slot in 0..step.population.ids.by_slot.len() {
                let is_in_use = step.population.world.actors.records[slot].life != Life::Gone;
                if is_in_use && step.population.ids.by_slot[slot].is_none() {
                    step.free(step.population.world.actors.actor(slot as u32));
                }
            }
        });
        Ok(director)
    }

    /// Asks the host again for every move under way, and counts every ability under way as
    /// interrupted and every pending spawn as refused.
    ///
    /// Call it after [`Director::restore`], unless the host saved its own tickets.
    pub fn resend_requests(&mut self, host: &mut impl Host<Id = Id>) {
        self.with_host(host, |step, host| {
            for actor in step.population.npcs.actors() {
                step.population.resend_move(host, actor);
                step.population.interrupt_casts(actor);
            }
            for ticket in Vec::from_iter(step.spawners.requests().map(|(ticket, _)| ticket)) {
                step.answer_spawn(host, ticket, None);
            }
        });
    }

    pub(super) fn require_flat(&self) -> Result<(), Error> {
        if self.settings.engine == Engine::Flat { Ok(()) } else { Err(Error::NeedsFlatEngine) }
    }

    fn restore_actor(&mut self, saved: SavedActor, id: Option<Id>) -> Result<(), Error> {
        let population = &mut self.population;
        let slot = population.ids.by_slot.len() as u32;
        if !population.ids.restore(id, saved.life != Life::Gone) {
            return Err(Error::DuplicateId);
        }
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

impl From<Relation> for SavedRelation {
    fn from(relation: Relation) -> SavedRelation {
        match relation {
            Relation::Summoner => SavedRelation::Summoner,
            Relation::Summons => SavedRelation::Summons,
            Relation::Owner => SavedRelation::Owner,
        }
    }
}

impl From<SavedRelation> for Relation {
    fn from(saved: SavedRelation) -> Relation {
        match saved {
            SavedRelation::Summoner => Relation::Summoner,
            SavedRelation::Summons => Relation::Summons,
            SavedRelation::Owner => Relation::Owner,
        }
    }
}

//! Saving and restoring a whole director.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Save;
use super::envelope::{Envelope, corrupt, read, unsavable};
use super::npc::SavedNpc;
use crate::base::actor::ActorId;
use crate::base::error::Error;
use crate::base::state::NpcState;
use crate::base::time::{Clock, Time};
use crate::content::Content;
use crate::director::Director;
use crate::director::spawners::Spawners;
use crate::host::Host;
use crate::host::settings::Settings;
use crate::npc::{ActorKind, ActorRecord, Life};
use crate::rules::scaling::Difficulty;

#[derive(Serialize, Deserialize)]
struct State {
    clock: Clock,
    thought_at: Time,
    difficulty: Difficulty,
    births: u64,
    /// By slot, each with its faction.
    actors: Vec<(ActorRecord, Option<Arc<str>>)>,
    resting: VecDeque<(Time, u32)>,
    npcs: Vec<SavedNpc>,
    routes: BTreeMap<String, Arc<[Vec3]>>,
    spawners: Spawners,
}

impl State {
    /// Whether its parts agree well enough that nothing can index out of bounds.
    fn is_sound(&self) -> bool {
        let mut claims = vec![0; self.actors.len()];
        let mut claim = |slot: u32, fits: &dyn Fn(&ActorRecord) -> bool| {
            let fitting = self.actors.get(slot as usize).is_some_and(|(record, _)| fits(record));
            fitting.then(|| claims[slot as usize] += 1).is_some()
        };
        let npcs_fit = self.npcs.iter().map(|saved| &saved.npc).all(|npc| {
            let life = if npc.state == NpcState::Dead { Life::Dead } else { Life::Alive };
            claim(npc.me.0, &|record| {
                (record.generation, record.part, record.life) == (npc.me.1, ActorKind::Npc, life)
            })
        });
        let rests_fit =
            self.resting.iter().all(|&(_, slot)| claim(slot, &|record| record.life == Life::Gone));
        let claimed_once = |((record, _), &count): (&(ActorRecord, _), &i32)| {
            count == i32::from(record.part == ActorKind::Npc || record.life == Life::Gone)
                && record.at.is_finite()
        };
        let times_fit =
            (Time(-1)..=self.clock.now).contains(&self.thought_at) && self.clock.now <= Clock::END;
        npcs_fit && rests_fit && times_fit && self.actors.iter().zip(&claims).all(claimed_once)
    }
}

impl<Id: ActorId> Director<Id> {
    /// All that the director knows, less its content, its settings and any events not yet drained. It
    /// fails on the bonsai engine.
    pub fn save(&self) -> Result<Save<Id>, Error> {
        self.require_flat()?;
        let with_faction =
            |record: &ActorRecord| (record.clone(), self.world.factions.name(record.faction).cloned());
        let state = State {
            clock: self.clock,
            thought_at: self.schedule.thought_at,
            difficulty: self.world.difficulty,
            births: self.births,
            actors: self.world.actors.records.iter().map(with_faction).collect(),
            resting: self.slots.resting.clone(),
            npcs: self.npcs.iter().flatten().map(|entry| self.pack_up(entry)).collect::<Result<_, _>>()?,
            routes: self.routes.clone(),
            spawners: self.spawners.clone(),
        };
        Ok(Save(Envelope::seal(self.slots.ids.clone(), ron::to_string(&state).map_err(unsavable)?)))
    }

    /// A director that goes on from a save as the saved one would have.
    ///
    /// `remap` gives each saved id's present one, or `None` for an actor that is no longer there; pass
    /// `Some` to keep them. An NPC whose tree has changed begins it again, and keeps the rest. Unless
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
        let state: State = read(save.0.open()?)?;
        if !state.is_sound() || state.actors.len() != save.0.ids.len() {
            return Err(corrupt("its parts do not agree"));
        }
        (director.clock, director.world.now, director.schedule.thought_at) =
            (state.clock, state.clock.now, state.thought_at);
        (director.world.difficulty, director.births) = (state.difficulty, state.births);
        (director.slots.resting, director.routes, director.spawners) =
            (state.resting, state.routes, state.spawners);
        director.spawners.index();
        director.check_restored_spawners()?;
        for ((record, faction), id) in state.actors.into_iter().zip(&save.0.ids) {
            director.restore_actor(record, faction.as_deref(), id.clone().and_then(&mut remap))?;
        }
        let mut restarts = Vec::new();
        for saved in state.npcs {
            let (entry, was_running) = director.unpack(saved, 0)?;
            restarts.extend(was_running.map(|tasks| (entry.npc.me, tasks)));
            director.install(entry);
        }
        restarts.into_iter().for_each(|(actor, tasks)| director.restart(host, actor, tasks));
        director.drop_unmapped();
        director.settle(host);
        Ok(director)
    }

    fn restore_actor(
        &mut self,
        mut record: ActorRecord,
        faction: Option<&str>,
        id: Option<Id>,
    ) -> Result<(), Error> {
        let (slot, in_use) = (self.npcs.len() as u32, record.life != Life::Gone);
        if !self.slots.restore(id, in_use) {
            return Err(Error::DuplicateId);
        }
        record.faction = self.world.factions.number(faction);
        let (visitor, at) = (in_use && record.part != ActorKind::Npc, record.present.then_some(record.at));
        self.make_room(slot, record);
        if visitor {
            self.non_npcs.push(slot);
            at.into_iter().for_each(|at| self.world.actors.place(slot, at));
            self.track_interest(slot);
        }
        Ok(())
    }

    fn drop_unmapped(&mut self) {
        for slot in 0..self.npcs.len() {
            if self.slots.ids[slot].is_none() && self.world.actors.records[slot].life != Life::Gone {
                let actor = self.world.actors.actor(slot as u32);
                self.release_held(actor);
                self.vacate(actor);
            }
        }
    }
}

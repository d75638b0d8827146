//! One NPC in a save, with names in place of all that indexes compiled content.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::envelope::{corrupt, unsavable};
use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::blackboard::Value;
use crate::director::{AnyHost, Director, Entry};
use crate::host::event::{AbortCause, EventKind, TaskPhase};
use crate::host::settings::Engine;
use crate::host::{Host, Progress, Ticket};
use crate::npc::{Mind, NodeKind, Npc};
use crate::tree::Run;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedNpc {
    definition: String,
    pub npc: Npc,
    keys: BTreeMap<String, Value>,
    /// The fingerprint of the tree that `cells` belong to.
    tree: u64,
    cells: Vec<i64>,
    /// By their nodes' identities.
    pub states: BTreeMap<u64, String>,
    /// The running tasks' names, to tell of their end if the tree has changed.
    running: Vec<String>,
}

/// An NPC ready to install. If it must begin its tree again, the tasks that it was running.
pub(super) type Unpacked = (Entry, Option<Vec<String>>);

impl<Id: ActorId> Director<Id> {
    /// Asks the host again for every move under way, and counts every ability under way as
    /// interrupted and every pending spawn as refused.
    ///
    /// Call it after [`Director::restore`], unless the host saved its own tickets.
    pub fn resend_requests(&mut self, host: &mut impl Host<Id = Id>) {
        for slot in 0..self.npcs.len() as u32 {
            self.resend(host, self.world.actors.actor(slot));
        }
        self.refuse_pending_spawns(host);
        self.settle(host);
    }

    pub(super) fn resend(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        let (Some(id), Some(npc)) = (self.id_of(actor), self.npc_mut(actor)) else { return };
        let casts: Vec<u32> =
            npc.fight.iter().flat_map(|fight| &fight.casts).map(|cast| cast.serial).collect();
        if let Some(order) = npc.order.filter(|order| order.progress.is_live()) {
            self.send_move(host, actor, id, order.serial);
        }
        casts
            .into_iter()
            .for_each(|serial| self.report_progress(Ticket { npc: actor, serial }, Progress::Failed));
    }

    pub(super) fn require_flat(&self) -> Result<(), Error> {
        if self.settings.engine == Engine::Flat { Ok(()) } else { Err(Error::NeedsFlatEngine) }
    }

    pub(super) fn pack_up(&self, Entry { npc, mind }: &Entry) -> Result<SavedNpc, Error> {
        let profile = &self.world.profiles[npc.profile as usize];
        let program = &profile.program;
        let active = mind.active_items(program).into_iter().map(|item| &program.outline[item as usize]);
        Ok(SavedNpc {
            definition: profile.definition.name().into(),
            npc: npc.clone(),
            keys: program.keys.iter().map(|key| key.name.clone()).zip(npc.keys.iter().cloned()).collect(),
            tree: program.fingerprint,
            cells: mind.run.cells().into(),
            states: mind
                .states
                .iter()
                .zip(&program.states)
                .map(|(state, plan)| state.save().map(|text| (plan.identity, text)))
                .collect::<Result<_, _>>()
                .map_err(unsavable)?,
            running: active
                .filter(|item| item.kind == NodeKind::Task)
                .map(|item| item.node.to_string())
                .collect(),
        })
    }

    /// `shift` is how many nanoseconds this clock is ahead of the one that it was saved by.
    pub(super) fn unpack(&self, saved: SavedNpc, shift: i64) -> Result<Unpacked, Error> {
        let mut npc = saved.npc;
        npc.profile = self.profile_of(&saved.definition).map_err(|error| Error::InUse(error.to_string()))?;
        if !(npc.at.is_finite() && npc.anchor.is_finite() && npc.home.is_finite()) {
            return Err(corrupt("an NPC is nowhere"));
        }
        let profile = &self.world.profiles[npc.profile as usize];
        let program = &profile.program;
        npc.keys = program.keys_from(|name| saved.keys.get(name).cloned());
        npc.fight.iter_mut().for_each(|fight| fight.table.set_rules(&profile.threat, self.world.now));
        let (mut mind, mut loaded) = (Mind::new(program, Engine::Flat), 0);
        for (state, plan) in mind.states.iter_mut().zip(&program.states) {
            loaded += usize::from(saved.states.get(&plan.identity).is_some_and(|text| state.load(text)));
        }
        let run = match saved.tree == program.fingerprint && loaded == saved.states.len() {
            true if program.outline.is_empty() => Some(Run::default()),
            true => Run::from_cells(&program.tree, &saved.cells, shift),
            false => None,
        };
        let was_running = run.map(|run| mind.run = run).is_none().then_some(saved.running);
        Ok((Entry { npc, mind }, was_running))
    }

    /// Ends what an NPC was doing in a tree that is no more.
    pub(super) fn restart(&mut self, host: &mut AnyHost<Id>, actor: Actor, was_running: Vec<String>) {
        for node in was_running {
            let cause = Some(AbortCause::Reload);
            self.event(actor, EventKind::Task { node: node.into(), phase: TaskPhase::Abort, cause });
        }
        self.handle(host, actor, |cx, _, _| cx.drop_requests());
        self.rouse(actor);
    }
}

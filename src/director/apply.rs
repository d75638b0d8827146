//! Carries out what NPCs ask of the host, and takes in the host's answers.

use super::{AnyHost, Director};
use crate::base::actor::{Actor, ActorId};
use crate::base::prefetch::{prefetch, prefetch_start};
use crate::base::resolve::Ability;
use crate::host::event::{AbilityPhase, EventFilter, EventKind};
use crate::host::{Activation, Command, Loadout, Progress, Report, Ticket};
use crate::npc::{Outbox, Output};

/// How many outputs ahead their NPCs are fetched into the cache.
const LEAD: usize = 12;

impl<Id: ActorId> Director<Id> {
    /// Tells how a move or an activation stands. A ticket that is stale, or already done or failed,
    /// is ignored. An arrival, and an ability's end, wake the NPC; a refusal does not.
    pub fn report_progress(&mut self, ticket: Ticket, progress: Progress) {
        let is_told = self.world.events.contains(EventFilter::ABILITY);
        let Some(npc) = self.npc_mut(ticket.npc).filter(|_| progress != Progress::Pending) else { return };
        if let Some(order) =
            npc.order.as_mut().filter(|order| order.serial == ticket.serial && order.progress.is_live())
        {
            order.progress = progress;
            if progress == Progress::Done {
                self.rouse(ticket.npc);
            }
            return;
        }
        let Some(casts) = npc.fight.as_mut().map(|fight| &mut fight.casts) else { return };
        let Some(index) =
            casts.iter().position(|cast| cast.serial == ticket.serial && cast.progress.is_live())
        else {
            return;
        };
        let before = std::mem::replace(&mut casts[index].progress, progress);
        let ability = is_told.then(|| casts[index].tag.clone());
        if casts[index].owner.is_none() && !progress.is_live() {
            casts.remove(index);
        }
        let start =
            (before == Progress::Pending && progress != Progress::Failed).then_some(AbilityPhase::Start);
        let end = match (before, progress) {
            (_, Progress::Done) => Some(AbilityPhase::End),
            (Progress::Underway, Progress::Failed) => Some(AbilityPhase::Cancel),
            _ => None,
        };
        if let Some(ability) = ability {
            for phase in start.into_iter().chain(end) {
                self.event(ticket.npc, EventKind::Ability { ability: ability.clone(), phase });
            }
        }
        if end.is_some() {
            self.rouse(ticket.npc);
        }
    }

    /// Empties an outbox: outputs go out now, and effects join the queue.
    pub(super) fn apply(&mut self, host: &mut AnyHost<Id>, out: &mut Outbox) {
        let mut outputs = out.outputs.drain(..);
        while let Some((actor, output)) = outputs.next() {
            outputs
                .as_slice()
                .get(LEAD)
                .into_iter()
                .for_each(|(actor, output)| self.fetch_for(*actor, output));
            let Some(id) = self.slots.ids[actor.slot()] else { continue };
            match output {
                Output::Event(kind) => self.event(actor, kind),
                Output::Result { item, result } => self.remember_result(actor, item, result),
                Output::Aborted { item, cause, culprit } => self.remember_abort(actor, item, cause, culprit),
                Output::ChangedCell(at) => self.world.actors.place(actor.0, at),
                Output::Hold(source) => self.world.actors.hold(source, actor.0),
                Output::Release(source) => self.world.actors.release(source, actor.0),
                Output::Move { serial } => self.send_move(host, actor, id, serial),
                Output::Stop => host.stop(id),
                Output::Face(degrees) => host.face(id, degrees),
                Output::Teleport(to) => host.teleport(id, to.into()),
                Output::Activate { serial } => self.send_activation(host, actor, id, serial),
                Output::Cancel { serial } => host.cancel(id, Ticket { npc: actor, serial }),
                Output::RestoreHealth(share) => host.restore_health(id, share),
                Output::Equip => self.equip(host, actor),
                Output::Command { queue, index } => {
                    let (value, type_name) = out.commands[queue].get(index);
                    let (actors, ids) = (&self.world.actors, &self.slots.ids);
                    let id_of = |actor: Actor| {
                        actors
                            .get(actor)
                            .filter(|r| r.life != crate::npc::Life::Gone)
                            .and_then(|_| ids[actor.slot()])
                    };
                    host.command(id, &Command { value, type_name, id_of: &id_of }, &mut self.reports);
                }
            }
        }
        drop(outputs);
        out.commands.iter_mut().for_each(|queue| queue.clear());
        self.effects.extend(out.effects.drain(..));
    }

    /// Starts to fetch into the cache what an output will need.
    #[inline]
    fn fetch_for(&self, actor: Actor, output: &Output) {
        prefetch_start(&self.slots.ids[actor.slot()]);
        match output {
            Output::Move { .. } | Output::Activate { .. } => prefetch(&self.npcs[actor.slot()]),
            Output::ChangedCell(_) => prefetch(&self.world.actors.records[actor.slot()]),
            _ => {}
        }
    }

    /// Works off the queued effects and reports, and those that they give rise to.
    pub(super) fn settle(&mut self, host: &mut AnyHost<Id>) {
        loop {
            if let Some((actor, effect)) = self.effects.pop_front() {
                self.take_effect(host, actor, effect);
                continue;
            }
            match self.reports.0.pop_front() {
                Some(Report::Damage { from, to, amount }) => _ = self.damage(from, to, amount),
                Some(Report::Heal { from, to, amount }) => _ = self.heal(from, to, amount),
                Some(Report::Death { who, by }) => self.die(host, who, by),
                Some(Report::Progress(ticket, progress)) => self.report_progress(ticket, progress),
                None => return,
            }
        }
    }

    /// Does nothing if a later order of the same think has replaced this one.
    pub(super) fn send_move(&mut self, host: &mut AnyHost<Id>, actor: Actor, id: Id, serial: u32) {
        let Some(order) =
            self.npc_mut(actor).and_then(|npc| npc.order.as_mut()).filter(|order| order.serial == serial)
        else {
            return;
        };
        order.sent = true;
        let order = *order;
        let goal =
            order.goal.try_map(|quarry| self.world.actors.living(quarry).and_then(|_| self.id_of(quarry)));
        let progress = goal
            .map_or(Progress::Failed, |goal| host.start_move(id, &order.to_move(actor, goal, &self.world)));
        self.report_progress(Ticket { npc: actor, serial }, progress);
    }

    /// Does nothing if the same think has called it off.
    fn send_activation(&mut self, host: &mut AnyHost<Id>, actor: Actor, id: Id, serial: u32) {
        let casts = self.npc_mut(actor).and_then(|npc| npc.fight.as_mut()).map(|fight| &mut fight.casts);
        let Some(cast) = casts.and_then(|casts| casts.iter_mut().find(|cast| cast.serial == serial)) else {
            return;
        };
        let Some(index) = cast.unsent.take() else { return };
        let (ticket, ability, target) =
            (Ticket { npc: actor, serial }, Ability { tag: cast.tag.clone(), index }, cast.target);
        let activation = Activation { ticket, ability, target: target.and_then(|target| self.id_of(target)) };
        let progress = host.activate(id, &activation, &mut self.reports);
        self.report_progress(ticket, progress);
    }

    pub(super) fn equip(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        if let Some((entry, id)) = self.entry(actor).zip(self.id_of(actor)) {
            let definition = &self.world.profiles[entry.npc.profile as usize].definition;
            host.equip(
                id,
                &Loadout {
                    definition,
                    level: entry.npc.level,
                    scaling: definition.scaling(entry.npc.scaled_at),
                },
            );
        }
    }
}

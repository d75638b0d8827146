//! Carries out what NPCs ask of the host, and takes in the host's answers.

use std::sync::Arc;

use super::AnyHost;
use super::population::Population;
use crate::base::{Ability, Actor, Gait, prefetch};
use crate::host::{AbilityPhase, Activation, EventKind, Goal, Loadout, Move, Progress, Ticket};
use crate::npc::{CommandQueue, HostCommand, Outbox, Output};

/// How many outputs ahead their NPCs are fetched into the cache.
const PREFETCH_AHEAD: usize = 12;
/// A smaller share of health than this is no wound.
const ROUNDING: f64 = 1e-6;

impl Population {
    /// Empties an outbox. Its commands go to the host, or wait for one, and its effects join the queue.
    pub fn dispatch(&mut self, mut host: Option<&mut AnyHost>, outbox: &mut Outbox) {
        if let Some(host) = host.as_deref_mut() {
            self.send_waiting(host);
        }
        self.world.actors.place_all(&outbox.moves);
        outbox.moves.clear();
        let mut outputs = outbox.outputs.drain(..);
        while let Some((actor, output)) = outputs.next() {
            if let Some((actor, output)) = outputs.as_slice().get(PREFETCH_AHEAD) {
                self.prefetch_for(*actor, output);
            }
            if let Some((actor, Output::Host(HostCommand::Activate { .. }))) =
                outputs.as_slice().get(PREFETCH_AHEAD / 2)
                && let Some(fight) = self.npcs.minds[actor.slot()].npc.fight.as_deref()
            {
                prefetch(&fight.casts);
            }
            match output {
                Output::Event(kind) => self.emit(actor, kind),
                Output::Recorded(recorded) => self.history.record(actor, recorded, &self.world),
                Output::Hold(source) => self.world.actors.hold(source, actor.0),
                Output::Release(source) => self.world.actors.release(source, actor.0),
                Output::Alarm { old, new } => self.npcs.set_alarm(actor, old, new),
                Output::ThinkAgain => self.npcs.schedule_think(actor),
                Output::State(state) => self.world.actors.records[actor.slot()].state = state,
                Output::Host(command) => match host.as_deref_mut() {
                    Some(host) => self.send(host, actor, command, &outbox.commands),
                    None => self.waiting.push_back((actor, command)),
                },
            }
        }
        drop(outputs);
        for queue in &mut outbox.commands {
            queue.clear();
        }
        self.effects.extend(outbox.effects.drain(..));
    }

    #[inline]
    pub fn send_waiting(&mut self, host: &mut AnyHost) {
        while let Some((actor, command)) = self.waiting.pop_front() {
            // Only nodes send a game's own commands, and nodes run only while a host is lent.
            self.send(host, actor, command, &[]);
        }
    }

    /// Takes in the host's word on a move or an ability. A stale ticket is ignored.
    pub fn report_progress(&mut self, ticket: Ticket, progress: Progress) {
        self.take_progress(ticket, progress, None);
    }

    /// As [`Population::report_progress`], with the reason if it is a refusal.
    pub fn take_progress(&mut self, ticket: Ticket, progress: Progress, reason: Option<Arc<str>>) {
        if progress == Progress::Pending {
            return;
        }
        let Some(npc) = self.npcs.get_mut(ticket.npc).map(|mind| &mut mind.npc) else { return };
        npc.fight.iter().for_each(|fight| prefetch(&fight.casts));
        if let Some(order) = &mut npc.order
            && order.serial == ticket.serial
            && order.progress.is_live()
        {
            if order.progress == Progress::Pending {
                order.stirred_at = self.world.now;
            }
            order.progress = progress;
            if progress == Progress::Done {
                self.npcs.schedule_think(ticket.npc);
            }
            return;
        }
        let Some(before) = npc.fight.as_mut().and_then(|fight| fight.casts.update(ticket.serial, progress))
        else {
            return;
        };
        if before.progress == Progress::Pending && progress != Progress::Failed {
            self.emit(ticket.npc, before.event(AbilityPhase::Start));
        }
        let phase = match (before.progress, progress) {
            (_, Progress::Done) => AbilityPhase::End,
            (Progress::Underway, Progress::Failed) => AbilityPhase::Cancel,
            (Progress::Pending, Progress::Failed) => {
                self.history.note_refusal(ticket.npc, &before.tag, reason.clone(), &self.world);
                return self.emit(ticket.npc, EventKind::Refused { ability: before.tag, reason });
            }
            _ => return,
        };
        self.emit(ticket.npc, before.event(phase));
        // A reaction does not disturb the tree. And an ability that ends at once would be used at every tick.
        if !before.is_lasting && before.started_at < self.world.now {
            self.npcs.schedule_think(ticket.npc);
        }
    }

    /// Counts every ability that an NPC is using as interrupted, with no word to the host.
    pub fn interrupt_casts(&mut self, actor: Actor) {
        let Some(npc) = self.npcs.npc(actor) else { return };
        for serial in Vec::from_iter(npc.casts().iter().map(|cast| cast.serial)) {
            self.report_progress(Ticket { npc: actor, serial }, Progress::Failed);
        }
    }

    /// Asks the host again for the move that an NPC is making.
    pub fn resend_move(&mut self, host: &mut AnyHost, actor: Actor) {
        if let Some(order) = self.npcs.living(actor).and_then(|npc| npc.order)
            && order.progress.is_live()
        {
            self.send(host, actor, HostCommand::Move { serial: order.serial }, &[]);
        }
    }

    pub fn equip(&mut self, host: &mut AnyHost, actor: Actor) {
        let Some(npc) = self.npcs.npc(actor) else { return };
        let definition = &self.world.profiles[npc.profile as usize].definition;
        host.equip(
            actor,
            &Loadout { definition, level: npc.level, scaling: definition.scaling(npc.scaled_at()) },
        );
    }

    #[inline]
    fn send(
        &mut self,
        host: &mut AnyHost,
        actor: Actor,
        command: HostCommand,
        custom: &[Box<dyn CommandQueue>],
    ) {
        match command {
            HostCommand::Move { serial } => self.send_move(host, Ticket { npc: actor, serial }),
            HostCommand::Stop => host.stop(actor),
            HostCommand::Face(degrees) => host.face(actor, degrees),
            HostCommand::Teleport(to) => host.teleport(actor, to.into()),
            HostCommand::Activate { serial } => self.send_activation(host, Ticket { npc: actor, serial }),
            HostCommand::Cancel { serial } => host.cancel(Ticket { npc: actor, serial }),
            HostCommand::RestoreHealth(share) => host.restore_health(actor, share),
            HostCommand::Equip => self.equip(host, actor),
            HostCommand::UndoHit => self.undo_hit(host, actor),
            HostCommand::Custom { queue, index } => {
                let (value, type_name) = custom[queue].get(index);
                host.command(actor, value, type_name);
            }
        }
    }

    /// Heals an immune NPC, unless the host has kept the hit from it.
    fn undo_hit(&self, host: &mut AnyHost, actor: Actor) {
        let Some(npc) = self.npcs.living(actor) else { return };
        let rules = &self.world.profiles[npc.profile as usize].leash;
        let due = npc.fight.as_ref().and_then(|fight| fight.health_going_home).unwrap_or(1.0);
        let missing = due - host.health(actor);
        // A host that tells nothing of health always seems to be at full.
        if rules.reset_health && !rules.reengage && (missing > ROUNDING || due >= 1.0) {
            host.restore_health(actor, 1.0);
        } else if missing > ROUNDING {
            host.restore_health(actor, missing);
        }
    }

    /// Does nothing if a later order of the same think has replaced this one.
    fn send_move(&mut self, host: &mut AnyHost, ticket: Ticket) {
        let order = self.npcs.living(ticket.npc).and_then(|npc| npc.order);
        let Some(order) = order.filter(|order| order.serial == ticket.serial) else { return };
        if matches!(order.goal, Goal::Actor(chased) if !self.is_alive(chased)) {
            return self.report_progress(ticket, Progress::Failed);
        }
        if let Some(order) = self.npcs.living_mut(ticket.npc).and_then(|npc| npc.order.as_mut()) {
            order.sent = true;
        }
        let profile = &self.world.profiles[self.world.actors.records[ticket.npc.slot()].profile as usize];
        let gait = profile.program.tasks[..].get(order.owner as usize).and_then(|task| task.gait.as_deref());
        let Gait { style, keeps_facing } = gait.copied().unwrap_or_default();
        let progress =
            host.start_move(Move { style, keeps_facing, ..order.to_move(ticket.npc, &self.world) });
        self.take_answer(ticket, progress);
    }

    fn take_answer(&mut self, ticket: Ticket, progress: Progress) {
        if progress == Progress::Pending
            && let Some(npc) = self.npcs.living_mut(ticket.npc)
        {
            npc.await_answer(ticket.serial, self.world.now);
        }
        self.report_progress(ticket, progress);
    }

    /// Does nothing if the same think has called it off.
    fn send_activation(&mut self, host: &mut AnyHost, ticket: Ticket) {
        let Some(fight) = self.npcs.get_mut(ticket.npc).and_then(|mind| mind.npc.fight.as_mut()) else {
            return;
        };
        let Some(cast) = fight.casts.list.iter_mut().find(|cast| cast.serial == ticket.serial) else {
            return;
        };
        let Some(index) = cast.unsent.take() else { return };
        let ability = Ability { tag: cast.tag.clone(), index };
        if let Some(progress) =
            host.activate(Activation { ticket, ability, target: cast.target, at: cast.at })
        {
            self.take_answer(ticket, progress);
        }
    }

    /// Starts to fetch into the cache what an output will need.
    #[inline]
    fn prefetch_for(&self, actor: Actor, output: &Output) {
        if let Output::Host(HostCommand::Move { .. } | HostCommand::Activate { .. }) = output {
            prefetch(&self.npcs.minds[actor.slot()].npc);
        }
    }
}

//! The host, as the core calls it: by handles, with no type parameter.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::sync::Arc;

use super::ids::{AnyId, AnyIds, Ids, Lookup};
use crate::base::{Ability, Actor, ActorId};
use crate::host::{
    Abilities, Activation, Command, Data, Host, Loadout, Move, Movement, Order, Progress, Spawn, Spawned,
    Ticket,
};
use crate::npc::Senses;
use crate::rules::Attitude;

pub(super) type AnyHost<'a> = dyn Actions + 'a;

/// What the core asks a host to do. Each method is the [`Host`]'s of that name.
pub(super) trait Actions: Senses {
    fn ids(&mut self) -> &mut dyn AnyIds;
    /// Its senses, if several threads may use them.
    fn shared(&self) -> Option<&(dyn Senses + Sync)>;
    fn has_attitudes(&self) -> bool;
    /// Where a body is that has no handle yet.
    fn position_of_body(&self, id: &AnyId) -> Option<[f32; 3]>;
    /// The oldest that its actions have reported.
    fn next_report(&mut self) -> Option<Order<Actor>>;
    fn start_move(&mut self, order: Move<Actor>) -> Progress;
    fn stop(&mut self, npc: Actor);
    fn face(&mut self, npc: Actor, degrees: f32);
    fn teleport(&mut self, npc: Actor, to: [f32; 3]);
    /// `None` if the answer is a refusal that waits among the reports, with its reason.
    fn activate(&mut self, activation: Activation<Actor>) -> Option<Progress>;
    fn cancel(&mut self, ticket: Ticket);
    fn restore_health(&mut self, npc: Actor, share: f64);
    fn revive(&mut self, actor: Actor, share: f64) -> bool;
    fn equip(&mut self, npc: Actor, loadout: &Loadout);
    fn command(&mut self, npc: Actor, value: &dyn Any, type_name: &'static str);
    fn spawn(&mut self, request: Spawn<Actor>) -> Spawned<AnyId>;
    fn despawn(&mut self, id: &AnyId);
}

/// `H` is a reference to a host.
pub(super) struct Bridge<'a, H, Id> {
    pub host: H,
    pub ids: &'a mut Ids<Id>,
    pub share: Option<fn(&Self) -> &(dyn Senses + Sync)>,
}

impl<'a, H, Id: ActorId> Bridge<'a, H, Id> {
    pub fn new(host: H, ids: &'a mut Ids<Id>) -> Self {
        Bridge { host, ids, share: None }
    }

    /// The core has checked that the handle is current.
    #[inline]
    fn id(&self, actor: Actor) -> Option<Id> {
        self.in_slot(actor.0)
    }

    #[inline]
    fn in_slot(&self, slot: u32) -> Option<Id> {
        self.ids.by_slot.get(slot as usize)?.map(|(_, id)| id)
    }

    #[inline]
    fn pair(&self, a: Actor, b: Actor) -> Option<(Id, Id)> {
        self.id(a).zip(self.id(b))
    }
}

impl<H: Deref<Target: Host<Id = Id>>, Id: ActorId> Senses for Bridge<'_, H, Id> {
    #[inline]
    fn position(&self, slot: u32) -> Option<[f32; 3]> {
        self.host.position(self.in_slot(slot)?)
    }

    fn radius(&self, actor: Actor) -> f32 {
        self.id(actor).map_or(0.0, |id| self.host.radius(id))
    }

    fn health(&self, actor: Actor) -> f64 {
        self.id(actor).map_or(0.0, |id| self.host.health(id))
    }

    fn can_reach(&self, npc: Actor, to: [f32; 3]) -> Option<bool> {
        self.host.can_reach(self.id(npc)?, to)
    }

    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        self.host.walkable(near)
    }

    fn is_ready(&self, npc: Actor, ability: &Ability) -> bool {
        self.id(npc).is_some_and(|id| self.host.is_ready(id, ability))
    }

    fn can_sense(&self, npc: Actor, other: Actor) -> bool {
        self.pair(npc, other).is_some_and(|(npc, other)| self.host.can_sense(npc, other))
    }

    fn has_line_of_sight(&self, npc: Actor, other: Actor) -> bool {
        self.pair(npc, other).is_some_and(|(npc, other)| self.host.has_line_of_sight(npc, other))
    }

    fn can_attack(&self, npc: Actor, other: Actor) -> bool {
        self.pair(npc, other).is_some_and(|(npc, other)| self.host.can_attack(npc, other))
    }

    fn attitude(&self, of: Actor, toward: Actor) -> Option<Attitude> {
        self.host.attitudes()?.attitude(self.id(of)?, self.id(toward)?)
    }

    fn range(&self, npc: Actor, ability: &Ability) -> Option<f32> {
        self.host.range(self.id(npc)?, ability)
    }

    fn data<'a>(
        &'a self,
        actor: Actor,
        wanted: TypeId,
        room: Option<&'a mut dyn Any>,
    ) -> Option<&'a dyn Any> {
        let mut data = Data { wanted, found: None, room };
        self.host.lend(self.id(actor)?, &mut data);
        data.found
    }

    fn facing(&self, actor: Actor) -> Option<f32> {
        self.host.facing(self.id(actor)?)
    }

    fn has_tag(&self, actor: Actor, tag: &str) -> bool {
        self.id(actor).is_some_and(|id| self.host.has_tag(id, tag))
    }

    fn stat(&self, actor: Actor, name: &str) -> Option<f64> {
        self.host.stat(self.id(actor)?, name)
    }

    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.host.is_line_clear(from, to)
    }

    fn actor_of(&self, id: &dyn Any) -> Option<Actor> {
        self.ids.actor_of(*id.downcast_ref()?)
    }
}

impl<H: Host<Id = Id>, Id: ActorId> Actions for Bridge<'_, &mut H, Id> {
    fn ids(&mut self) -> &mut dyn AnyIds {
        self.ids
    }

    fn shared(&self) -> Option<&(dyn Senses + Sync)> {
        self.share.map(|share| share(self))
    }

    fn has_attitudes(&self) -> bool {
        self.host.attitudes().is_some()
    }

    fn position_of_body(&self, id: &AnyId) -> Option<[f32; 3]> {
        self.host.position(*id.downcast_ref()?)
    }

    fn next_report(&mut self) -> Option<Order<Actor>> {
        Some(self.ids.reports.0.pop_front()?.with_handles(&|id| self.ids.actor_of(id)))
    }

    fn start_move(&mut self, order: Move<Actor>) -> Progress {
        let Move { ticket, goal, radius, speed_factor, style, keeps_facing, up, height_tolerance } = order;
        let Some((id, goal)) = self.id(ticket.npc).zip(goal.try_map(|chased| self.id(chased))) else {
            return Progress::Failed;
        };
        self.host.start_move(
            id,
            &Move { ticket, goal, radius, speed_factor, style, keeps_facing, up, height_tolerance },
        )
    }

    fn stop(&mut self, npc: Actor) {
        self.id(npc).inspect(|&id| self.host.stop(id));
    }

    fn face(&mut self, npc: Actor, degrees: f32) {
        self.id(npc).inspect(|&id| self.host.face(id, degrees));
    }

    fn teleport(&mut self, npc: Actor, to: [f32; 3]) {
        self.id(npc).inspect(|&id| self.host.teleport(id, to));
    }

    fn activate(
        &mut self,
        Activation { ticket, ability, target, at }: Activation<Actor>,
    ) -> Option<Progress> {
        let activation =
            Activation { ticket, ability, target: target.and_then(|target| self.ids.id_of(target)), at };
        let progress = self.host.activate(self.id(ticket.npc)?, &activation, &mut self.ids.reports);
        let gives_reason =
            |report: &Order<Id>| matches!(report, Order::Refusal { ticket: each, .. } if *each == ticket);
        (progress != Progress::Failed || !self.ids.reports.0.iter().rev().any(gives_reason))
            .then_some(progress)
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.id(ticket.npc).inspect(|&id| self.host.cancel(id, ticket));
    }

    fn restore_health(&mut self, npc: Actor, share: f64) {
        self.id(npc).inspect(|&id| self.host.restore_health(id, share));
    }

    fn revive(&mut self, actor: Actor, share: f64) -> bool {
        self.id(actor).is_some_and(|id| self.host.revive(id, share))
    }

    fn equip(&mut self, npc: Actor, loadout: &Loadout) {
        self.id(npc).inspect(|&id| self.host.equip(id, loadout));
    }

    fn command(&mut self, npc: Actor, value: &dyn Any, type_name: &'static str) {
        let Some(id) = self.id(npc) else { return };
        let mut reports = crate::Reports(std::mem::take(&mut self.ids.reports.0));
        let id_of = |actor| self.ids.id_of(actor).filter(|&id| self.ids.actor_of(id) == Some(actor));
        self.host.command(id, &Command { value, type_name, id_of: &id_of }, &mut reports);
        self.ids.reports = reports;
    }

    fn spawn(&mut self, request: Spawn<Actor>) -> Spawned<AnyId> {
        let Spawn { ticket, definition, class, at, facing, level, faction, placement, spawner, summoner } =
            request;
        let summoner = summoner.and_then(|summoner| self.ids.id_of(summoner));
        let request =
            Spawn { ticket, definition, class, at, facing, level, faction, placement, spawner, summoner };
        match self.host.spawn(&request) {
            Spawned::Created(id) => Spawned::Created(Arc::new(id)),
            Spawned::Pending => Spawned::Pending,
            Spawned::Refused => Spawned::Refused,
            Spawned::Unsupported => Spawned::Unsupported,
        }
    }

    fn despawn(&mut self, id: &AnyId) {
        id.downcast_ref().inspect(|&&id| self.host.despawn(id));
    }
}

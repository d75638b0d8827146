//! Asking the host for a body, and giving it a mind when it comes.

use serde::{Deserialize, Serialize};

use crate::base::actor::{Actor, ActorId};
use crate::director::{AnyHost, Director, Placement};
use crate::host::event::EventKind;
use crate::host::{Host, Spawn, SpawnTicket, Spawned};
use crate::npc::ActorKind;
use crate::rules::spawn::Spawner;

/// Seconds before a point or a factory asks again for a body that it was refused.
const RETRY_AFTER: f64 = 1.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    pub placement: Placement,
    /// A bare prefab with no mind, in place of the placement's definition.
    pub class: Option<String>,
    pub spawner: Option<u64>,
    pub summoner: Option<Actor>,
}

impl Request {
    pub fn new(placement: Placement) -> Request {
        Request { placement, class: None, spawner: None, summoner: None }
    }
}

impl<Id: ActorId> Director<Id> {
    /// Answers a spawn that the host left pending, with the body or with `None` for a refusal. If the
    /// body is no longer wanted, the host is told to despawn it.
    pub fn report_spawn(&mut self, host: &mut impl Host<Id = Id>, ticket: SpawnTicket, body: Option<Id>) {
        self.answer_spawn(host, ticket.0, body);
        self.settle(host);
    }

    /// Treats every pending spawn as refused.
    pub(in crate::director) fn refuse_pending_spawns(&mut self, host: &mut AnyHost<Id>) {
        while let Some(&ticket) = self.spawners.requests.keys().next() {
            self.answer_spawn(host, ticket, None);
        }
    }

    pub(super) fn request(&mut self, host: &mut AnyHost<Id>, request: Request) {
        let (ticket, placement) = (self.spawners.next_number(), &request.placement);
        let definition = self.content.definition(&placement.npc).filter(|_| request.class.is_none());
        if definition.is_none() && request.class.is_none() {
            return;
        }
        let spawner = request.spawner.and_then(|number| self.spawners.running.get(&number));
        let answer = host.spawn(&Spawn {
            ticket: SpawnTicket(ticket),
            definition,
            class: request.class.as_deref().or_else(|| definition?.class()),
            at: placement.anchor.unwrap_or_default(),
            facing: placement.facing,
            placement,
            level: placement.level.or(definition.map(|definition| definition.level())).unwrap_or(1),
            faction: placement.faction.as_deref().or_else(|| definition?.faction()),
            spawner: spawner.map(|running| running.spec.name()),
            summoner: request.summoner.and_then(|summoner| self.id_of(summoner)),
        });
        request.spawner.map(|number| self.spawners.edit(number, |running| running.pending += 1));
        self.spawners.requests.insert(ticket, request);
        match answer {
            Spawned::Created(id) => self.answer_spawn(host, ticket, Some(id)),
            Spawned::Refused => self.answer_spawn(host, ticket, None),
            Spawned::Pending => {}
        }
    }

    fn answer_spawn(&mut self, host: &mut AnyHost<Id>, ticket: u64, body: Option<Id>) {
        let (request, body) = (self.spawners.requests.remove(&ticket), body.filter(|&id| !self.contains(id)));
        let actor = request.as_ref().zip(body).and_then(|(request, id)| self.give_mind(host, request, id));
        if let (None, Some(id)) = (actor, body) {
            host.despawn(id);
        }
        let Some(Request { placement, spawner, summoner, .. }) = request else { return };
        if let Some((summoner, summons)) = summoner.zip(actor) {
            self.enlist(summoner, summons);
        }
        let (Some(number), retry_at) = (spawner, self.world.now.after(RETRY_AFTER)) else { return };
        self.spawners.owners.extend(actor.map(|actor| (actor, number)));
        self.spawners.edit(number, |running| {
            running.pending = running.pending.saturating_sub(1);
            match (actor, &*running.spec) {
                (Some(actor), _) => {
                    running.members.insert(running.members.partition_point(|&m| m < actor), actor)
                }
                (None, Spawner::Volume(_)) => {}
                (None, _) => running.enqueue(retry_at, Some(placement.npc)),
            }
        });
    }

    fn give_mind(&mut self, host: &mut AnyHost<Id>, request: &Request, id: Id) -> Option<Actor> {
        let placement = &request.placement;
        let actor = match request.class {
            Some(_) => self.add_visitor(id, ActorKind::Other, None).ok()?,
            None => self.place(host, id, placement).ok()?,
        };
        let definition = self.content.definition(&placement.npc).filter(|_| request.class.is_none());
        let spawn = EventKind::Spawn {
            definition: definition.map(|definition| definition.name().into()),
            class: request.class.as_deref().or_else(|| definition?.class()).map(Into::into),
            level: placement.level.or(definition.map(|definition| definition.level())).unwrap_or(1),
            at: placement.anchor.unwrap_or_default(),
        };
        self.event(actor, spawn);
        Some(actor)
    }
}

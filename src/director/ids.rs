//! The map between the host's ids and the core's handles. With `bridge.rs` and `api/`, it is all that knows the id's type.

use std::any::Any;
use std::num::NonZeroU32;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Actor, ActorId, put};
use crate::host::{Event, EventKind, Reports};

/// One of the host's ids, for the core to hold: that of a new body, or of an actor in another director.
pub(super) type AnyId = Arc<dyn Any + Send + Sync>;

/// The map, as the core sees it.
pub(super) trait AnyIds {
    fn find(&self, id: &AnyId) -> Option<Actor>;
    fn any_id_of(&self, actor: Actor) -> Option<AnyId>;
    /// Gives a slot its next id. `events` may still name the last, so they are given their ids first.
    fn bind(&mut self, actor: Actor, id: Option<&AnyId>, is_in_use: bool, events: &mut Vec<Event<Actor>>);
    fn release(&mut self, actor: Actor);
}

/// Both ways between handles and some type of id.
pub(super) trait Lookup<Id>: Sync {
    /// An actor that has gone keeps its id for a few seconds.
    fn id_of(&self, actor: Actor) -> Option<Id>;
    fn actor_of(&self, id: Id) -> Option<Actor>;
}

pub(super) struct Ids<Id> {
    pub by_slot: Vec<Option<(NonZeroU32, Id)>>,
    slots: FxHashMap<Id, u32>,
    /// Those that were given their ids before they were drained.
    pub events: Vec<Event<Id>>,
    pub reports: Reports<Id>,
}

impl<Id> Default for Ids<Id> {
    fn default() -> Self {
        let reports = Reports(Default::default());
        Ids { by_slot: Vec::new(), slots: FxHashMap::default(), events: Vec::new(), reports }
    }
}

impl<Id: ActorId> Ids<Id> {
    pub fn event_with_ids(by_slot: &[Option<(NonZeroU32, Id)>], event: Event<Actor>) -> Option<Event<Id>> {
        let id_of = |actor| id_in(by_slot, actor);
        let (actor, kind) = (id_of(event.actor)?, event.kind.map_ids(id_of)?);
        // The target of an NPC from another director may never have been known here.
        let is_empty = matches!(kind, EventKind::Target { target: None, old: None, .. });
        (!is_empty).then_some(Event { time: event.time, actor, kind })
    }
}

#[inline]
fn id_in<Id: Copy>(by_slot: &[Option<(NonZeroU32, Id)>], actor: Actor) -> Option<Id> {
    by_slot.get(actor.slot())?.filter(|&(generation, _)| generation == actor.1).map(|(_, id)| id)
}

impl<Id: ActorId> Lookup<Id> for Ids<Id> {
    #[inline]
    fn id_of(&self, actor: Actor) -> Option<Id> {
        id_in(&self.by_slot, actor)
    }

    #[inline]
    fn actor_of(&self, id: Id) -> Option<Actor> {
        let slot = *self.slots.get(&id)?;
        Some(Actor(slot, self.by_slot[slot as usize]?.0))
    }
}

/// For code that is to be compiled once, with handles for ids.
impl Lookup<Actor> for crate::npc::Actors {
    fn id_of(&self, actor: Actor) -> Option<Actor> {
        self.get(actor).map(|_| actor)
    }

    fn actor_of(&self, actor: Actor) -> Option<Actor> {
        self.get(actor).filter(|record| record.life != crate::npc::Life::Gone).map(|_| actor)
    }
}

impl<Id: ActorId> AnyIds for Ids<Id> {
    fn find(&self, id: &AnyId) -> Option<Actor> {
        self.actor_of(*id.downcast_ref()?)
    }

    fn any_id_of(&self, actor: Actor) -> Option<AnyId> {
        Some(Arc::new(self.id_of(actor)?))
    }

    fn bind(&mut self, actor: Actor, id: Option<&AnyId>, is_in_use: bool, events: &mut Vec<Event<Actor>>) {
        if actor.slot() < self.by_slot.len() {
            self.events
                .extend(events.drain(..).filter_map(|event| Ids::event_with_ids(&self.by_slot, event)));
        }
        let id = id.and_then(|id| id.downcast_ref().copied());
        put(&mut self.by_slot, actor.0, id.map(|id| (actor.1, id)));
        if let Some(id) = id.filter(|_| is_in_use) {
            self.slots.insert(id, actor.0);
        }
    }

    fn release(&mut self, actor: Actor) {
        if let Some(id) = self.id_of(actor) {
            self.slots.remove(&id);
        }
    }
}

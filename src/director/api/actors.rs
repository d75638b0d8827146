//! Actors joining, dying and leaving.

use std::sync::Arc;

use crate::director::{Director, Lookup};
use crate::npc::ActorKind;
use crate::{ActorId, Error, Host, Order, Placement};

impl<Id: ActorId> Director<Id> {
    /// Adds a player: one who keeps spawn volumes and NPCs awake, and earns rewards as a hero. Its
    /// position is asked of the host at every tick.
    pub fn add_player<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.core.add_mindless(&mut self.ids, &(Arc::new(id) as _), ActorKind::Player, faction.into())
    }

    /// Adds an actor that NPCs can notice and fight, and that is neither a player nor one of them,
    /// such as a pet. Its position is asked of the host at every tick.
    pub fn add_actor<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.core.add_mindless(&mut self.ids, &(Arc::new(id) as _), ActorKind::Other, faction.into())
    }

    /// Gives a mind to a body that the host has made, and has the host equip it.
    pub fn add_npc(
        &mut self,
        host: &mut impl Host<Id = Id>,
        id: Id,
        placement: impl Into<Placement>,
    ) -> Result<(), Error> {
        self.lend(host, |core, host| core.add_npc(host, &(Arc::new(id) as _), &placement.into())).map(drop)
    }

    /// Lets go of any actor, living or dead, and returns whether it was known. An NPC's tasks are
    /// aborted, and its spawner replaces it. The body is the host's to remove.
    pub fn remove(&mut self, host: &mut impl Host<Id = Id>, id: Id) -> bool {
        self.ids.actor_of(id).map(|actor| self.lend(host, |core, host| core.remove(host, actor))).is_some()
    }

    /// Tells of any actor's death. Every table forgets it. An NPC's tasks are aborted, its rewards
    /// are told, and its spawner's timer starts; it stays `Dead` until [`Director::remove`].
    pub fn report_death(&mut self, host: &mut impl Host<Id = Id>, who: Id, by: Option<Id>) {
        _ = self.apply(host, Order::Death { who, by });
    }

    /// Brings any actor back to life, and returns false for an unknown id. An NPC starts afresh where it lies, and then goes
    /// home. It rejoins its pack, and its spawner too unless that has replaced it. Its health is the host's to restore.
    pub fn revive(&mut self, id: Id) -> bool {
        self.tell(Order::Revive { who: id }) == 1.0
    }

    /// Whether an actor has been added and not removed.
    pub fn contains(&self, id: Id) -> bool {
        self.ids.actor_of(id).is_some()
    }

    /// Whether an actor has been added, and has neither died nor been removed.
    pub fn is_alive(&self, id: Id) -> bool {
        self.ids.actor_of(id).is_some_and(|actor| self.core.population.is_alive(actor))
    }

    /// Moves an actor and its pets to another faction, or to none. Those whom that makes friends leave each
    /// other's tables.
    pub fn set_faction<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) {
        self.tell(Order::SetFaction { who: id, faction: faction.into().map(Into::into) });
    }

    /// Makes an NPC another actor's pet, or with `None` no longer one. It fails if either is unknown, or that would make a ring.
    ///
    /// A pet has its owner's faction, measures its leash from its owner, joins its owner's fights, and earns it rewards. If the
    /// owner is removed or handed over, the pet is its again when that id is next added.
    /// It is out of its pack meanwhile. Set free, it has its old faction, pack and home again.
    pub fn set_owner(&mut self, npc: Id, owner: Option<Id>) -> Result<(), Error> {
        self.try_to_tell(Order::SetOwner { npc, owner }).map(drop)
    }
}

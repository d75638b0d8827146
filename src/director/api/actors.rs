//! Actors joining, dying and leaving.

use crate::base::actor::ActorId;
use crate::base::error::Error;
use crate::director::Director;
use crate::host::Host;
use crate::npc::{ActorKind, Life};
use crate::rules::spawn::Placement;

impl<Id: ActorId> Director<Id> {
    /// Adds a player: one who keeps spawn volumes and NPCs awake, and earns rewards as a hero. Its
    /// position is asked of the host at every tick.
    pub fn add_player<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.population.add(id, ActorKind::Player, faction.into()).map(drop)
    }

    /// Adds an actor that NPCs can notice and fight, and that is neither a player nor one of them,
    /// such as a pet. Its position is asked of the host at every tick.
    pub fn add_actor<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.population.add(id, ActorKind::Other, faction.into()).map(drop)
    }

    /// Gives a mind to a body that the host has made, and has the host equip it.
    pub fn add_npc(
        &mut self,
        host: &mut impl Host<Id = Id>,
        id: Id,
        placement: impl Into<Placement>,
    ) -> Result<(), Error> {
        self.with_host(host, |step, host| step.add_npc(host, id, &placement.into())).map(drop)
    }

    /// Lets go of any actor, living or dead, and returns whether it was known. An NPC's tasks are
    /// aborted, and its spawner replaces it. The body is the host's to remove.
    pub fn remove(&mut self, host: &mut impl Host<Id = Id>, id: Id) -> bool {
        let Some(actor) = self.population.actor_of(id) else { return false };
        self.with_host(host, |step, host| step.remove(host, actor));
        true
    }

    /// Tells of any actor's death. Every table forgets it. An NPC's tasks are aborted, its rewards
    /// are told, and its spawner's timer starts; it stays `Dead` until [`Director::remove`].
    pub fn report_death(&mut self, host: &mut impl Host<Id = Id>, who: Id, by: Option<Id>) {
        self.with_host(host, |step, host| step.kill(host, who, by));
    }

    /// Brings a player, or another actor that is not an NPC, back to life. Returns false for an NPC,
    /// which must be removed and added afresh, and for an unknown id.
    pub fn revive(&mut self, id: Id) -> bool {
        let Some(actor) = self.population.actor_of(id) else { return false };
        let record = &mut self.population.world.actors.records[actor.slot()];
        if record.kind == ActorKind::Npc {
            return false;
        }
        record.life = Life::Alive;
        true
    }

    /// Whether an actor has been added and not removed.
    pub fn contains(&self, id: Id) -> bool {
        self.population.actor_of(id).is_some()
    }

    /// Whether an actor has been added, and has neither died nor been removed.
    pub fn is_alive(&self, id: Id) -> bool {
        self.population.actor_of(id).is_some_and(|actor| self.population.is_alive(actor))
    }

    /// Moves an actor to another faction, or to none.
    pub fn set_faction<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) {
        if let Some(actor) = self.population.actor_of(id) {
            self.without_host(|population| population.change_faction(actor, faction.into()));
        }
    }
}

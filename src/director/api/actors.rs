//! Actors joining, dying and leaving.

use crate::base::actor::ActorId;
use crate::base::error::Error;
use crate::director::Director;
use crate::host::Host;
use crate::npc::ActorKind;
use crate::rules::spawn::Placement;

impl<Id: ActorId> Director<Id> {
    /// Adds a player: one who keeps spawn volumes and NPCs awake, and earns rewards as a hero. Its
    /// position is asked of the host at every tick.
    pub fn add_player<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.add_mindless(id, ActorKind::Player, faction.into())
    }

    /// Adds an actor that NPCs can notice and fight, and that is neither a player nor one of them,
    /// such as a pet. Its position is asked of the host at every tick.
    pub fn add_actor<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) -> Result<(), Error> {
        self.add_mindless(id, ActorKind::Other, faction.into())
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

    /// Brings any actor back to life, and returns false for an unknown id. An NPC starts afresh where it lies, and then goes
    /// home. It rejoins its pack, and its spawner too unless that has replaced it. Its health is the host's to restore.
    pub fn revive(&mut self, id: Id) -> bool {
        let Some(actor) = self.population.actor_of(id) else { return false };
        self.step().revive(actor);
        self.without_host(|_| true)
    }

    /// Whether an actor has been added and not removed.
    pub fn contains(&self, id: Id) -> bool {
        self.population.actor_of(id).is_some()
    }

    /// Whether an actor has been added, and has neither died nor been removed.
    pub fn is_alive(&self, id: Id) -> bool {
        self.population.actor_of(id).is_some_and(|actor| self.population.is_alive(actor))
    }

    /// Moves an actor and its pets to another faction, or to none. Those whom that makes friends leave each
    /// other's tables.
    pub fn set_faction<'a>(&mut self, id: Id, faction: impl Into<Option<&'a str>>) {
        if let Some(actor) = self.population.actor_of(id) {
            self.without_host(|population| population.change_faction(actor, faction.into()));
        }
    }

    /// Makes an NPC another actor's pet, or with `None` no longer one. It fails if either is unknown, or that would make a ring.
    ///
    /// A pet has its owner's faction, measures its leash from its owner, joins its owner's fights, and earns it rewards. If the
    /// owner is removed or handed over, the pet is its again when that id is next added.
    /// It is out of its pack meanwhile. Set free, it has its old faction, pack and home again.
    pub fn set_owner(&mut self, npc: Id, owner: Option<Id>) -> Result<(), Error> {
        let population = &self.population;
        let pet = population
            .actor_of(npc)
            .filter(|&pet| population.npcs.living(pet).is_some())
            .ok_or(Error::NoSuchNpc)?;
        let unknown = || Error::Invalid("the owner is unknown: add it first".into());
        let owner = owner.map(|id| population.actor_of(id).ok_or_else(unknown)).transpose()?;
        if !self.without_host(|population| crate::director::groups::set_owner(population, pet, owner)) {
            return Err(Error::Invalid(
                "this would make a ring of owners: a pet cannot own itself or its owner".into(),
            ));
        }
        self.groups.forget_owner(pet);
        Ok(())
    }

    fn add_mindless(&mut self, id: Id, kind: ActorKind, faction: Option<&str>) -> Result<(), Error> {
        let actor = self.population.add(id, kind, faction)?;
        self.groups.reunite_pets(&mut self.population, actor, id);
        Ok(())
    }
}

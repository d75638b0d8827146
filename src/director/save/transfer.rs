//! Moving one NPC, in mid-fight, from one director to another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Transfer;
use super::envelope::{Envelope, corrupt, read, unsavable};
use super::npc::SavedNpc;
use super::rewrite::rewrite;
use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::base::state::NpcState;
use crate::base::time::Time;
use crate::director::Director;
use crate::host::{Host, Ticket};
use crate::npc::{ActorKind, Marks, NodeState, Pace};

#[derive(Serialize, Deserialize)]
struct Parcel {
    now: Time,
    faction: Option<Arc<str>>,
    /// The handles that `luggage` uses, in the order of the envelope's ids. The NPC's own is first.
    actors: Vec<Actor>,
    /// A [`Luggage`], in RON with its type names.
    luggage: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Luggage(Option<(SavedNpc, Option<Box<Marks>>)>);

impl<Id: ActorId> Director<Id> {
    /// Takes a living NPC out, with its threat, keys, cooldowns and running tasks, for
    /// [`Director::take_over`] elsewhere.
    ///
    /// Its move is stopped and its abilities are cancelled on this host, and its spawner replaces it.
    /// No event tells of that: its tasks end in the other director. The body is the host's to remove.
    /// It fails on the bonsai engine.
    pub fn hand_over(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> Result<Transfer<Id>, Error> {
        self.require_flat()?;
        let entry = self.actor_of(npc).and_then(|actor| self.entry(actor));
        let entry = entry.filter(|entry| entry.npc.state != NpcState::Dead).ok_or(Error::NoSuchNpc)?;
        let (saved, actor) = (self.pack_up(entry)?, entry.npc.me);
        let (states, marks) = (saved.states.clone(), self.world.actors.records[actor.slot()].marks.clone());
        let luggage = Luggage(Some((saved, marks))).save().map_err(unsavable)?;
        let mut actors = vec![actor];
        for text in states.values().chain([&luggage]) {
            rewrite(text, 0, &mut |named| {
                actors.extend((!actors.contains(&named)).then_some(named));
                named
            });
        }
        let ids = actors
            .iter()
            .map(|&each| self.world.actors.living(each).and_then(|_| self.id_of(each)))
            .collect();
        let faction = self.world.factions.name(entry.npc.faction).cloned();
        let parcel =
            ron::to_string(&Parcel { now: self.world.now, faction, actors, luggage }).map_err(unsavable)?;

        if entry.npc.order.is_some() {
            host.stop(npc);
        }
        for cast in
            entry.npc.fight.iter().flat_map(|fight| &fight.casts).filter(|cast| cast.progress.is_live())
        {
            host.cancel(npc, Ticket { npc: actor, serial: cast.serial });
        }
        self.release_held(actor);
        self.vacate(actor);
        self.settle(host);
        Ok(Transfer(Envelope::seal(ids, parcel)))
    }

    /// Takes in an NPC that another director handed over, for a body that this host has made.
    ///
    /// `remap` gives the id here of each actor that the NPC knew; those that are not here are
    /// forgotten, so add them first. The host equips it, its timers go on where they stood, its move is
    /// asked for again, and an ability under way counts as interrupted. Places keep their coordinates.
    pub fn take_over<Sent: Clone>(
        &mut self,
        host: &mut impl Host<Id = Id>,
        id: Id,
        transfer: &Transfer<Sent>,
        mut remap: impl FnMut(Sent) -> Option<Id>,
    ) -> Result<(), Error> {
        self.require_flat()?;
        let parcel: Parcel = read(transfer.0.open()?)?;
        let (me, shift) = (self.next_actor(), self.world.now.0.saturating_sub(parcel.now.0));
        let others = transfer.0.ids.iter().skip(1).map(|sent| self.actor_of(remap(sent.clone()?)?));
        let here: Vec<Option<Actor>> = std::iter::once(Some(me)).chain(others).collect();
        let mut map = |sent| {
            let place = parcel.actors.iter().position(|&each| each == sent);
            place.and_then(|place| *here.get(place)?).unwrap_or(Actor::NOBODY)
        };
        let luggage =
            rewrite(&parcel.luggage, shift, &mut map).ok_or_else(|| corrupt("its NPC cannot be read"))?;
        let Luggage(contents) = read(&luggage)?;
        let is_sound = |(saved, _): &(SavedNpc, _)| saved.npc.me == me && saved.npc.state != NpcState::Dead;
        let (mut saved, marks) =
            contents.filter(is_sound).ok_or_else(|| corrupt("it holds no living NPC"))?;
        saved
            .states
            .values_mut()
            .for_each(|state| *state = rewrite(state, shift, &mut map).unwrap_or_default());
        let (mut entry, was_running) = self.unpack(saved, shift)?;
        self.enrol(id, ActorKind::Npc, parcel.faction.as_deref())?;

        self.world.actors.records[me.slot()].marks = marks;
        (entry.npc.pace, entry.npc.woken) = (Pace::Full, true);
        entry
            .npc
            .fight
            .iter_mut()
            .for_each(|fight| fight.summons.retain(|&summons| summons != Actor::NOBODY));
        self.install(entry);
        self.equip(host, me);
        was_running.into_iter().for_each(|tasks| self.restart(host, me, tasks));
        self.resend(host, me);
        self.settle(host);
        Ok(())
    }

    /// Takes an NPC off the lists of those it holds, with no word to anyone.
    pub(super) fn release_held(&mut self, actor: Actor) {
        let fight = self.npcs[actor.slot()].as_ref().and_then(|entry| entry.npc.fight.as_ref());
        fight.iter().flat_map(|fight| &fight.held).for_each(|&held| self.world.actors.release(held, actor.0));
    }
}

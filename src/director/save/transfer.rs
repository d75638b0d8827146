//! Moving one NPC, in mid-fight, from one director to another.

use std::cell::RefCell;

use super::envelope::{Envelope, Opened, corrupt, write};
use super::format::{SavedDefinition, SavedLink, SavedModifiers, SavedNpc, TransferBody, TransferHeader};
use super::{Transfer, v1};
use crate::base::{Actor, ActorId, Error, NpcState};
use crate::director::{AnyHost, AnyId, AnyIds, Bridge, Core, Director, Lookup};
use crate::host::{Host, Ticket};
use crate::npc::{ActorKind, Pace};
use crate::syntax::Remap;

impl<Id: ActorId> Director<Id> {
    /// Takes a living NPC out, with its threat, keys, cooldowns and running tasks, for
    /// [`Director::take_over`] elsewhere.
    ///
    /// Its move is stopped and its abilities are cancelled on this host, and its spawner replaces it.
    /// No event tells of that: its tasks end in the other director. The body is the host's to remove.
    /// Its summoner and its summons are linked to it again wherever they meet, whichever crosses first.
    /// It fails on the bonsai engine.
    pub fn hand_over(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> Result<Transfer<Id>, Error> {
        let actor = self.ids.actor_of(npc).unwrap_or(Actor::NOBODY);
        let (ids, state) = self.core.write_transfer(&self.ids, actor)?;
        self.lend(host, |core, host| core.hand_over(host, actor));
        Ok(Transfer(Envelope::seal(ids.iter().map(|id| id.as_ref()?.downcast_ref().copied()), state)))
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
        remap: impl FnMut(Sent) -> Option<Id>,
    ) -> Result<(), Error> {
        self.core.require_flat()?;
        let host = &mut Bridge::new(host, &mut self.ids);
        self.core.take_over(host, &(std::sync::Arc::new(id) as _), transfer.0.open(remap)?)
    }
}

impl Core {
    fn hand_over(&mut self, host: &mut AnyHost, actor: Actor) {
        let (Some(leaving), Some(id)) = (self.population.npcs.npc(actor), host.ids().any_id_of(actor)) else {
            return;
        };
        if leaving.order.is_some_and(|order| order.sent) {
            host.stop(actor);
        }
        for cast in leaving.casts().iter().filter(|cast| cast.progress.is_live()) {
            host.cancel(Ticket { npc: actor, serial: cast.serial });
        }
        self.groups.depart(&mut self.population, actor, &id);
        self.free(host.ids(), actor);
    }

    fn take_over(&mut self, host: &mut AnyHost, id: &AnyId, mut opened: Opened) -> Result<(), Error> {
        let header = if opened.is_version_1 {
            v1::read_transfer(&opened.state, &self.content)?
        } else {
            Remap::none().read::<TransferHeader>(&opened.state).map_err(corrupt)?
        };
        let me = self.population.next_actor();
        let id_here = &mut opened.id;
        let mut actors_here = vec![me];
        for place in 1..header.actors.len() {
            actors_here.push(id_here(place).and_then(|id| host.ids().find(&id)).unwrap_or(Actor::NOBODY));
        }
        let actor_here = |sent| {
            header
                .actors
                .iter()
                .position(|&each| each == sent)
                .map_or(Actor::NOBODY, |place| actors_here[place])
        };
        let remap = Remap::new(self.clock.now.0.saturating_sub(header.now.0), &actor_here);
        let body: TransferBody = remap.read(&header.body).map_err(corrupt)?;
        if body.npc.me != me || body.npc.state == NpcState::Dead {
            return Err(corrupt("it holds no living NPC"));
        }
        let links: Vec<_> = body
            .links
            .into_iter()
            .filter_map(|link| Some((link.relation, id_here(link.other as usize)?)))
            .collect();
        let (mut mind, states, mut losses) =
            body.npc.restore(&body.definition, &self.content, &self.population.world, &remap)?;
        mind.npc.pace = Pace::Full;
        mind.npc.woken = true;
        // This host has never heard of the move.
        if let Some(order) = &mut mind.npc.order {
            order.sent = false;
        }
        if let Some(fight) = &mut mind.npc.fight {
            fight.summons.retain(|&summons| summons != Actor::NOBODY);
        }

        self.population.add(host.ids(), id, ActorKind::Npc, body.faction.as_deref())?;
        if let Some(modifiers) = body.modifiers {
            modifiers.restore(&mut self.population.world.actors, me.0);
        }
        self.install(mind, states);
        self.settle(host);
        self.groups.arrive(&mut self.population, host.ids(), me, &links);
        self.population.equip(host, me);
        losses.is_redefined = false;
        // First, so that no abort can cancel a ticket that belongs to the other host.
        self.population.interrupt_casts(me);
        losses.report(&mut self.population, host);
        self.population.resend_move(host, me);
        self.settle(host);
        Ok(())
    }

    /// Returns the ids that the state refers to, and the state.
    fn write_transfer(&self, known: &dyn AnyIds, me: Actor) -> Result<(Vec<Option<AnyId>>, String), Error> {
        self.require_flat()?;
        let population = &self.population;
        let mind = population.npcs.get(me).filter(|_| population.is_alive(me)).ok_or(Error::NoSuchNpc)?;
        let profile = &population.world.profiles[mind.npc.profile as usize];
        let mut body = TransferBody {
            definition: SavedDefinition::of(profile),
            npc: SavedNpc::of(mind, 0, population, &mut Default::default())?,
            faction: population.world.factions.name(population.world.actors.faction_of(mind.npc.me)).cloned(),
            modifiers: SavedModifiers::of(&population.world.actors, me.0),
            links: Vec::new(),
        };

        // Reading it back through the adapter finds every actor that it names, in the nodes' states too.
        let named = RefCell::new(vec![me]);
        let note = |actor| {
            if !named.borrow().contains(&actor) {
                named.borrow_mut().push(actor);
            }
            actor
        };
        let finder = Remap::new(0, &note);
        finder.read::<TransferBody>(&write(&body)?).map_err(Error::Invalid)?;
        for plan in profile.programs().states() {
            plan.one_row().load(0, &body.npc.run.states[&plan.identity], &finder).map_err(Error::Invalid)?;
        }
        let actors = named.take();

        let mut ids: Vec<_> = actors
            .iter()
            .map(|&actor| known.any_id_of(actor).filter(|_| population.is_alive(actor)))
            .collect();
        for (relation, other) in self.groups.links_of(population, known, me) {
            body.links.push(SavedLink { npc: me, relation, other: ids.len() as u32, waits_until: None });
            ids.push(Some(other));
        }
        let header = TransferHeader { now: self.clock.now, actors, body: write(&body)? };
        Ok((ids, write(&header)?))
    }
}

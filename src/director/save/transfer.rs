//! Moving one NPC, in mid-fight, from one director to another.

use std::cell::RefCell;

use super::envelope::{Envelope, corrupt, write};
use super::format::{SavedDefinition, SavedLink, SavedModifiers, SavedNpc, TransferBody, TransferHeader};
use super::{Transfer, v1};
use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::base::state::NpcState;
use crate::director::Director;
use crate::director::npcs::Agent;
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
        self.require_flat()?;
        let actor = self.population.actor_of(npc).filter(|&actor| self.population.is_alive(actor));
        let agent = actor.and_then(|actor| self.population.npcs.get(actor)).ok_or(Error::NoSuchNpc)?;
        let actor = agent.npc.me;
        let transfer = self.write_transfer(agent)?;
        self.with_host(host, |step, host| {
            if let Some(leaving) = step.population.npcs.npc(actor) {
                if leaving.order.is_some_and(|order| order.sent) {
                    host.stop(npc);
                }
                for cast in leaving.casts().iter().filter(|cast| cast.progress.is_live()) {
                    host.cancel(npc, Ticket { npc: actor, serial: cast.serial });
                }
            }
            step.groups.depart(step.population, actor, npc);
            step.free(actor);
        });
        Ok(transfer)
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
        let opened = transfer.0.open()?;
        let header = if opened.is_version_1 {
            v1::read_transfer(&opened.state, &self.content)?
        } else {
            Remap::none().read::<TransferHeader>(&opened.state).map_err(corrupt)?
        };
        let me = self.population.next_actor();
        let mut id_here = |place: usize| opened.id(place).and_then(&mut remap);
        let mut actors_here = vec![me];
        for place in 1..header.actors.len() {
            actors_here
                .push(id_here(place).and_then(|id| self.population.actor_of(id)).unwrap_or(Actor::NOBODY));
        }
        let actor_here = |sent| {
            header
                .actors
                .iter()
                .position(|&each| each == sent)
                .map_or(Actor::NOBODY, |place| actors_here[place])
        };
        let remap = Remap::new(self.now().0.saturating_sub(header.now.0), &actor_here);
        let body: TransferBody = remap.read(&header.body).map_err(corrupt)?;
        if body.npc.me != me || body.npc.state == NpcState::Dead {
            return Err(corrupt("it holds no living NPC"));
        }
        let links: Vec<_> = body
            .links
            .into_iter()
            .filter_map(|link| Some((link.relation.into(), id_here(link.other as usize)?)))
            .collect();
        let (mut agent, mut losses) =
            body.npc.restore(&body.definition, &self.content, &self.population.world, &remap)?;
        agent.npc.pace = Pace::Full;
        agent.npc.woken = true;
        // This host has never heard of the move.
        if let Some(order) = &mut agent.npc.order {
            order.sent = false;
        }
        if let Some(fight) = &mut agent.npc.fight {
            fight.summons.retain(|&summons| summons != Actor::NOBODY);
        }

        self.population.add(id, ActorKind::Npc, body.faction.as_deref())?;
        if let Some(modifiers) = body.modifiers {
            modifiers.restore(&mut self.population.world.actors, me.0);
        }
        self.step().install(agent);
        self.with_host(host, |step, host| {
            step.groups.arrive(step.population, me, id, &links);
            step.population.equip(host, me);
            losses.is_redefined = false;
            // First, so that no abort can cancel a ticket that belongs to the other host.
            step.population.interrupt_casts(me);
            losses.report(step.population, host);
            step.population.resend_move(host, me);
        });
        Ok(())
    }

    fn write_transfer(&self, agent: &Agent) -> Result<Transfer<Id>, Error> {
        let population = &self.population;
        let me = agent.npc.me;
        let profile = &population.world.profiles[agent.npc.profile as usize];
        let mut body = TransferBody {
            definition: SavedDefinition::of(profile),
            npc: SavedNpc::of(agent, 0, &population.world)?,
            faction: population
                .world
                .factions
                .name(population.world.actors.faction_of(agent.npc.me))
                .cloned(),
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
            (plan.make)().load(&body.npc.run.states[&plan.identity], &finder).map_err(Error::Invalid)?;
        }
        let actors = named.take();

        let mut ids: Vec<_> = actors.iter().map(|&actor| population.living_id(actor)).collect();
        for (relation, other) in self.groups.links_of(population, me) {
            body.links.push(SavedLink {
                npc: me,
                relation: relation.into(),
                other: ids.len() as u32,
                waits_until: None,
            });
            ids.push(Some(other));
        }
        let header = TransferHeader { now: self.now(), actors, body: write(&body)? };
        Ok(Transfer(Envelope::seal(ids, write(&header)?)))
    }
}

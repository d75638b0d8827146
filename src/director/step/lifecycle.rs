//! Actors arriving, dying and leaving.

use super::Step;
use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::base::signal::Signal;
use crate::base::space::finite;
use crate::base::state::NpcState;
use crate::director::npcs::Agent;
use crate::director::{AnyHost, groups, profiles};
use crate::host::event::EventKind;
use crate::npc::{
    ActorKind, Assignment, Interrupt, Life, Npc, Pace, TreeState, state_machine, targeting, think,
};
use crate::rules::spawn::Placement;

impl<Id: ActorId> Step<'_, Id> {
    pub fn add_npc(&mut self, host: &mut AnyHost<Id>, id: Id, placement: &Placement) -> Result<Actor, Error> {
        Error::check(|checks| placement.check(checks))?;
        let index = profiles::index_of(self.content, &placement.npc)?;
        Error::check(|checks| self.content.check_starting_values(&placement.npc, &placement.with, checks))?;
        let assignment = Assignment {
            with: placement.with.clone(),
            patrol_points: placement.patrol_points.as_deref().map(Into::into),
            roam_radius: placement.roam_radius,
            route: placement.route.as_deref().map(|name| self.spawners.routes.get(name)).transpose()?,
            pack: placement.pack.as_deref().map(Into::into),
            own_faction: placement.faction.is_some(),
            path: placement.path.as_deref().map(|name| self.spawners.require_path(name)).transpose()?,
            bounds: placement.bounds.clone(),
            seniority: placement
                .pack
                .as_deref()
                .map_or(0, |pack| groups::next_seniority(self.population, pack)),
            ..Assignment::default()
        };
        let anchor = placement.anchor.and_then(finite);
        let at = host.position(id).and_then(finite).or(anchor).ok_or(Error::NoPosition)?;
        let definition = &self.content.0.definitions[index as usize];
        let population = &mut *self.population;
        let actor =
            population.add(id, ActorKind::Npc, placement.faction.as_deref().or(definition.faction()))?;

        let mut npc = Npc::new(actor, at, placement.facing, population.seeds.next());
        let profile = &population.world.profiles[index as usize];
        npc.set_anchor(anchor.unwrap_or(at));
        if assignment != Assignment::default() {
            npc.assignment = Some(Box::new(assignment));
        }

        npc.keys = profile.keys_for(&npc, |_| None);
        npc.profile = index;
        npc.home_follows = profile.patrol.walks_points() && npc.has_patrol(&population.world);
        npc.set_scaled_at(population.world.difficulty);
        npc.level = placement.level.unwrap_or(definition.level());
        let tree = TreeState::new(profile, population.engine);
        self.install(Agent { npc, tree });
        self.groups.reunite_pets(self.population, actor, id);
        self.population.equip(host, actor);
        self.population.signal(actor, Signal::Spawned, None, None);
        Ok(actor)
    }

    /// Enters an NPC, new or restored, in every part.
    pub fn install(&mut self, agent: Agent) {
        let actor = agent.npc.me;
        self.population.install(agent);
        self.groups.join(self.population, actor);
    }

    pub fn kill(&mut self, host: &mut AnyHost<Id>, who: Id, by: Option<Id>) {
        let Some(actor) = self.population.actor_of(who).filter(|&actor| self.population.is_alive(actor))
        else {
            return;
        };
        let by = by.and_then(|by| self.population.actor_of(by));
        self.population.emit(actor, EventKind::Death { by });
        if let Some(killer) = by.filter(|&killer| self.population.is_alive(killer)) {
            self.call_for_revenge(actor, killer);
        }
        self.population.edit_tree(host, actor, |cx, run, scratch| {
            cx.relocate();
            think::halt(cx, run, scratch, Interrupt::Death);
            state_machine::die(cx, by);
        });
        if let Some(killer) = by {
            self.population.signal(killer, Signal::Killed, Some(actor), None);
        }
        self.groups.tell_of_death(self.population, actor);
        self.pay_rewards(
            host,
            actor,
            by.and_then(|killer| self.population.world.actors.owners_from(killer).last()),
        );
        groups::pass_on_patrol(self.population, actor);
        self.end_life(actor, Life::Dead);
    }

    /// Brings the band and the pets of someone who is killed before a fight has begun.
    fn call_for_revenge(&mut self, victim: Actor, killer: Actor) {
        self.population.set_pets_on(victim, killer);
        let has_pets = !self.population.pets_of(victim).is_empty();
        let has_band = |npc: &Npc| {
            has_pets || npc.pack().is_some() || npc.master().is_some() || !npc.summons().is_empty()
        };
        if self.population.npcs.living(victim).is_some_and(|npc| npc.is_calm() && has_band(npc)) {
            self.population.edit_npc(victim, |cx| targeting::hear_of(cx, killer, true));
        }
        self.groups.share(self.population, victim, killer, true);
    }

    pub fn revive(&mut self, actor: Actor) {
        let population = &mut *self.population;
        let record = &mut population.world.actors.records[actor.slot()];
        if std::mem::replace(&mut record.life, Life::Alive) == Life::Alive {
            return;
        }
        let Some(npc) = population.npcs.get_mut(actor).map(|agent| &mut agent.npc) else { return };
        npc.state = NpcState::Idle;
        if let Some(agenda) = &mut npc.agenda {
            agenda.next_alarm = None;
        }
        let (at, summoner, pack) = (npc.at, npc.summoner(), npc.pack().cloned());
        let seniority = pack.map(|pack| groups::next_seniority(population, &pack));
        population.edit_npc(actor, |cx| {
            if let Some(seniority) = seniority {
                cx.npc.assignment_mut().seniority = seniority;
            }
            state_machine::revive(cx);
        });
        population.world.actors.place(actor.0, at);
        population.set_pace(actor, Pace::Full);
        population.npcs.schedule_think(actor);
        self.groups.join(population, actor);
        if let Some(summoner) = summoner.filter(|&summoner| population.is_alive(summoner)) {
            self.groups.link(population, summoner, actor);
        }
        self.spawners.take_back(actor);
    }

    /// Removes a living actor, and has the host remove its body.
    pub fn despawn(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        if let Some(id) = self.population.living_id(actor) {
            self.remove(host, actor);
            host.despawn(id);
        }
    }

    /// Ends an actor's tasks, and frees its slot.
    pub fn remove(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        let halted = self.population.edit_tree(host, actor, |cx, run, scratch| {
            think::halt(cx, run, scratch, Interrupt::Despawn);
            state_machine::disengage(cx);
        });
        if halted.is_some() || self.spawners.owns(actor) {
            self.population.emit(actor, EventKind::Despawn);
        }
        groups::pass_on_patrol(self.population, actor);
        self.free(actor);
    }

    /// Frees the slot of an actor whose tasks are not to be ended here.
    pub fn free(&mut self, actor: Actor) {
        self.end_life(actor, Life::Gone);
        self.groups.leave_pets(self.population, actor);
        self.population.discharge_pet(actor);
        self.population.free(actor);
    }

    /// The NPC's summons go, and so does the NPC if it is a summons whose summoner has.
    pub(super) fn after_reset(&mut self, host: &mut AnyHost<Id>, actor: Actor) {
        self.spawners.cancel_summons(actor);
        if let Some(fight) = self.population.npcs.living_mut(actor).and_then(|npc| npc.fight.as_mut()) {
            fight.pending_summons.clear();
        }
        self.respawn_pack(actor);
        if self.groups.after_reset(self.population, actor) {
            self.despawn(host, actor);
        }
    }

    /// Brings back the dead of a pack that asks for it, once none of its living fights on.
    fn respawn_pack(&mut self, actor: Actor) {
        let world = &self.population.world;
        let Some(pack) = self.population.npcs.npc(actor).and_then(Npc::pack) else { return };
        if !world.pack_settings.get(&**pack).is_some_and(|settings| settings.respawn_on_reset) {
            return;
        }
        if !self.population.is_pack_fighting(pack) {
            self.spawners.hasten_pack(pack, world.now);
        }
    }

    /// Takes an actor out of everything that only the living are in.
    fn end_life(&mut self, actor: Actor, life: Life) {
        let population = &mut *self.population;
        let was_alive = population.is_alive(actor);
        population.world.actors.records[actor.slot()].life = life;
        if !was_alive {
            return;
        }
        population.world.actors.unindex(actor.0);
        population.forget_everywhere(actor);
        population.npcs.unschedule(actor);
        self.spawners.release(actor, life == Life::Dead, self.content, population.world.now);
        self.spawners.cancel_summons(actor);
        self.groups.leave(population, actor);
    }
}

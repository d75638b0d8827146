//! Actors arriving, dying and leaving.

use super::Core;
use crate::base::{Actor, Error, NpcState, Signal, finite};
use crate::director::npcs::Mind;
use crate::director::{AnyHost, AnyId, AnyIds, groups, profiles};
use crate::host::EventKind;
use crate::npc::{
    ActorKind, Assignment, Column, Interrupt, Life, Npc, Pace, state_machine, targeting, think,
};
use crate::rules::Placement;

impl Core {
    pub fn add_mindless(
        &mut self,
        ids: &mut dyn AnyIds,
        id: &AnyId,
        kind: ActorKind,
        faction: Option<&str>,
    ) -> Result<Actor, Error> {
        let actor = self.population.add(ids, id, kind, faction)?;
        self.groups.reunite_pets(&mut self.population, ids, actor);
        Ok(actor)
    }

    pub fn add_npc(&mut self, host: &mut AnyHost, id: &AnyId, placement: &Placement) -> Result<Actor, Error> {
        Error::check(|checks| placement.check(checks))?;
        let index = profiles::index_of(&self.content, &placement.npc)?;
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
                .map_or(0, |pack| groups::next_seniority(&self.population, pack)),
            ..Assignment::default()
        };
        let anchor = placement.anchor.and_then(finite);
        let at = host.position_of_body(id).and_then(finite).or(anchor).ok_or(Error::NoPosition)?;
        let definition = &self.content.0.definitions[index as usize];
        let population = &mut self.population;
        let actor = population.add(
            host.ids(),
            id,
            ActorKind::Npc,
            placement.faction.as_deref().or(definition.faction()),
        )?;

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
        let run = profile.new_run(population.engine);
        self.install(Mind { npc, run }, Vec::new());
        self.groups.reunite_pets(&mut self.population, host.ids(), actor);
        self.population.equip(host, actor);
        self.population.signal(actor, Signal::Spawned, None, None);
        Ok(actor)
    }

    /// Enters an NPC, new or restored, in every part.
    pub fn install(&mut self, mind: Mind, states: Vec<Box<dyn Column>>) {
        let actor = mind.npc.me;
        self.population.install(mind, states);
        self.groups.join(&mut self.population, actor);
    }

    pub fn kill(&mut self, host: &mut AnyHost, actor: Actor, by: Option<Actor>) {
        if !self.population.is_alive(actor) {
            return;
        }
        let by = by.filter(|&by| by != Actor::NOBODY);
        self.population.emit(actor, EventKind::Death { by });
        if let Some(killer) = by.filter(|&killer| self.population.is_alive(killer)) {
            self.call_for_revenge(actor, killer);
        }
        self.population.edit_tree(host, actor, &mut |cx, run, scratch| {
            think::die(cx, run, scratch, by);
            true
        });
        if let Some(killer) = by {
            self.population.signal(killer, Signal::Killed, Some(actor), None);
        }
        self.groups.tell_of_death(&mut self.population, actor);
        self.pay_rewards(
            host,
            actor,
            by.and_then(|killer| self.population.world.actors.owners_from(killer).last()),
        );
        groups::pass_on_patrol(&mut self.population, actor);
        self.end_life(actor, Life::Dead);
        let population = &mut self.population;
        // The index has only an NPC's cell up to date.
        if let Some(at) = population.npcs.npc(actor).map(|npc| npc.at) {
            population.world.actors.place(actor.0, at);
        }
        let (record, radius) =
            (&population.world.actors.records[actor.slot()], population.world.death_radius);
        if radius > 0.0 && record.present && record.kind != ActorKind::Object {
            population.tell_near(Signal::DiedNearby, Some(actor), record.at, radius, |profile| {
                profile.aggro_radius
            });
        }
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
        self.groups.share(&mut self.population, victim, killer, true);
    }

    /// An NPC's `Revive`. One who has risen in this very tick stays dead, or two could kill and raise each other for ever.
    pub fn raise(
        &mut self,
        host: &mut AnyHost,
        by: Actor,
        corpse: Actor,
        health: f64,
        foes: &[(Actor, f64)],
    ) {
        let world = &self.population.world;
        let is_dead = world.actors.get(corpse).is_some_and(|record| record.life == Life::Dead);
        if !is_dead || self.groups.newcomers.has(corpse, world.now) || !host.revive(corpse, health) {
            return;
        }
        self.groups.newcomers.add(corpse, world.now);
        self.population.emit(corpse, EventKind::Revived { by: Some(by) });
        self.revive(corpse, by != corpse);
        self.population.edit_npc(corpse, |cx| {
            targeting::hear_of_all(cx, foes);
            if by == corpse {
                state_machine::fight_on(cx);
                targeting::inherit(cx, foes, 1.0);
            }
        });
    }

    pub fn revive(&mut self, actor: Actor, starts_afresh: bool) {
        let population = &mut self.population;
        if population.is_alive(actor) {
            return;
        }
        population.world.actors.set_life(actor.0, Life::Alive);
        let Some(npc) = population.npcs.get_mut(actor).map(|mind| &mut mind.npc) else { return };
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
            think::revive(cx, starts_afresh);
        });
        population.world.actors.place(actor.0, at);
        population.set_pace(actor, Pace::Full);
        population.npcs.schedule_think(actor);
        self.groups.join(population, actor);
        if let Some(summoner) = summoner.filter(|&summoner| population.is_alive(summoner)) {
            self.groups.link(population, summoner, actor);
            population.edit_npc(summoner, |cx| {
                for memory in cx.npc.agenda.iter_mut().flat_map(|agenda| &mut agenda.memory) {
                    memory.respawns.retain(|respawn| respawn.replaces != Some(actor));
                }
            });
        }
        self.spawners.take_back(actor);
    }

    /// Removes a living actor, and has the host remove its body.
    pub fn despawn(&mut self, host: &mut AnyHost, actor: Actor) {
        if let Some(id) = host.ids().any_id_of(actor).filter(|_| self.population.is_alive(actor)) {
            self.remove(host, actor);
            host.despawn(&id);
        }
    }

    /// As [`Core::despawn`], for a corpse or an object, unless another NPC has just used it.
    pub fn consume(&mut self, host: &mut AnyHost, thing: Actor) {
        let is_there = self.population.world.actors.get(thing).is_some_and(|record| match record.life {
            Life::Alive => record.kind == ActorKind::Object,
            life => life == Life::Dead,
        });
        if let Some(id) = host.ids().any_id_of(thing).filter(|_| is_there) {
            self.population.emit(thing, EventKind::Despawn);
            self.free(host.ids(), thing);
            host.despawn(&id);
        }
    }

    /// Ends an actor's tasks, and frees its slot.
    pub fn remove(&mut self, host: &mut AnyHost, actor: Actor) {
        let halted = self.population.edit_tree(host, actor, &mut |cx, run, scratch| {
            think::halt(cx, run, scratch, Interrupt::Despawn);
            state_machine::disengage(cx);
            true
        });
        if halted.is_some() || self.spawners.spawner_of(actor).is_some() {
            self.population.emit(actor, EventKind::Despawn);
        }
        groups::pass_on_patrol(&mut self.population, actor);
        self.free(host.ids(), actor);
    }

    /// Frees the slot of an actor whose tasks are not to be ended here.
    pub fn free(&mut self, ids: &mut dyn AnyIds, actor: Actor) {
        self.end_life(actor, Life::Gone);
        self.groups.leave_pets(&self.population, ids, actor);
        self.population.discharge_pet(actor);
        self.population.free(actor);
        ids.release(actor);
    }

    /// The NPC's summons go, and so does the NPC if it is a summons whose summoner has.
    pub fn after_reset(&mut self, host: &mut AnyHost, actor: Actor) {
        self.spawners.cancel_summons(actor, |terms| !terms.survives_reset);
        if self.population.npcs.living(actor).is_some_and(|npc| !npc.pending_summons().is_empty()) {
            self.note_pending_summons(Some(actor));
        }
        let memory = self.population.npcs.living(actor).and_then(Npc::memory);
        if let Some(first) =
            memory.and_then(|memory| self.content.definition_index(memory.first_form.as_deref()?))
        {
            self.transform(host, actor, first, true);
            self.population.edit_npc(actor, state_machine::start_afresh);
        }
        self.groups.keys.after_reset(&mut self.population, actor);
        self.respawn_pack(actor);
        if self.groups.after_reset(&mut self.population, actor) {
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
            self.spawners.respawn_pack_at(pack, world.now);
        }
    }

    /// Takes an actor out of everything that only the living are in.
    fn end_life(&mut self, actor: Actor, life: Life) {
        let population = &mut self.population;
        let was_alive = population.is_alive(actor);
        population.world.actors.set_life(actor.0, life);
        if !was_alive {
            return;
        }
        population.forget_everywhere(actor);
        population.npcs.unschedule(actor);
        self.spawners.release(actor, life == Life::Dead, &self.content, population.world.now);
        self.spawners.cancel_summons(actor, |_| true);
        self.groups.leave(population, actor);
        // The last of such a pack to go starts the wait for all.
        let world = &population.world;
        if let Some(pack) = population.npcs.npc(actor).and_then(Npc::pack)
            && world.pack_settings.get(&**pack).is_some_and(|settings| settings.respawn_together)
            && !world.packs.contains_key(pack)
            && let Some(due) = self.spawners.last_respawn_of(pack)
        {
            self.spawners.respawn_pack_at(pack, due);
        }
    }
}

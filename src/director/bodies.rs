//! Asking the host for a body, and making an actor of it when it comes.

use glam::Vec3;

use super::Core;
use crate::base::Actor;
use crate::director::spawners::{Request, Surroundings};
use crate::director::{AnyHost, AnyId};
use crate::host::{EventKind, Spawn, SpawnTicket, Spawned};
use crate::npc::{ActorKind, MAX_BROOD, SummonTerms};
use crate::rules::Placement;

impl Core {
    pub fn run_spawners(&mut self, host: &mut AnyHost) {
        if let Some(seconds) = self.population.world.ticket_timeout {
            for ticket in self.spawners.overdue(seconds, self.population.world.now) {
                let Some(request) = self.spawners.ask_again(ticket, self.population.world.now) else {
                    continue;
                };
                self.population.warn_host(
                    request.summoner,
                    "pending spawn",
                    "the host has left a spawn pending for too long, so it is asked again",
                );
                // The ticket is the same, so that a slow answer to the first asking still counts.
                self.ask_host(host, ticket, &request);
            }
        }
        self.check_gates(host);
        // Listing them first bounds the tick, whatever they schedule next.
        for number in self.spawners.due(self.population.world.now) {
            let around = Surroundings { content: &self.content, population: &self.population, host };
            for member in self.spawners.abandoned(number, &around) {
                self.despawn(host, member);
            }
            let around = Surroundings { content: &self.content, population: &self.population, host };
            for request in self.spawners.run(number, &around) {
                self.request_body(host, request);
            }
        }
    }

    fn check_gates(&mut self, host: &mut AnyHost) {
        for member in self.spawners.check_gates(&self.content, &self.groups.keys.world, &self.population) {
            let Some(spawner) = self.spawners.spawner_of(member) else { continue };
            self.despawn(host, member);
            self.spawners.forgive(member, spawner, self.population.world.now);
        }
    }

    /// Returns false if the spawner is unknown, shut or at its cap.
    pub fn spawn_now(&mut self, host: &mut AnyHost, spawner: &str) -> bool {
        self.check_gates(host);
        let around = Surroundings { content: &self.content, population: &self.population, host };
        let Some(requests) = self.spawners.run_out_of_turn(spawner, &around) else { return false };
        for request in requests {
            self.request_body(host, request);
        }
        true
    }

    /// What is summoned as a last act has no `owner`.
    pub fn summon(
        &mut self,
        host: &mut AnyHost,
        summoner: Actor,
        owner: Option<Actor>,
        (index, max_alive): (u32, u32),
        at: Vec3,
        terms: SummonTerms,
    ) {
        let world = &self.population.world;
        let (Some(npc), Some(profile)) =
            (self.population.npcs.npc(summoner), world.profiles.get(index as usize))
        else {
            return;
        };
        let name = profile.definition.name();
        let living = npc.summons().iter().filter_map(|&summons| world.actors.living(summons));
        let count = living.filter(|record| record.profile == index).count();
        if count + self.spawners.pending_summons(summoner, name) >= max_alive as usize {
            return;
        }
        if let Some(first) = terms.first_summoner
            && world.broods.get(&first).unwrap_or(&0) + self.spawners.pending_brood(first) >= MAX_BROOD
        {
            return;
        }
        let faction = world
            .factions
            .name(world.actors.faction_of(summoner))
            .filter(|_| !terms.own_faction)
            .map(|name| name.to_string());
        let placement =
            Placement { anchor: Some(at.into()), facing: npc.facing, faction, ..Placement::new(name) };
        if self.population.is_alive(summoner) || !self.groups.newcomers.has(summoner, world.now) {
            self.request_body(host, Request { summoner: owner, terms, ..Request::new(placement) });
        }
    }

    /// Takes the host's answer to a spawn: the body, or `None` for a refusal.
    pub fn answer_spawn(&mut self, host: &mut AnyHost, ticket: SpawnTicket, body: Option<AnyId>) {
        let request = self.spawners.take_request(ticket);
        let mut actor = None;
        if let Some(id) = body.as_ref().filter(|id| host.ids().find(id).is_none()) {
            actor = request.as_ref().and_then(|request| self.add_spawned(host, request, id));
            if actor.is_none() {
                host.despawn(id);
            }
        }
        let Some(request) = request else { return };
        if let Some(summons) = actor.filter(|_| request.summoner.or(request.terms.first_summoner).is_some()) {
            self.groups.add_summons(&mut self.population, request.summoner, summons, &request.terms);
        }
        if let Some(actor) = actor.filter(|_| request.summoner.is_none() && request.spawner.is_none()) {
            self.groups.newcomers.add(actor, self.population.world.now);
        }
        self.note_pending_summons(request.summoner);
        self.spawners.note_answer(request, actor, self.population.world.now);
    }

    /// Lets a summoner's thinks count the bodies that the host has yet to make.
    pub fn note_pending_summons(&mut self, summoner: Option<Actor>) {
        let Some(summoner) = summoner else { return };
        let requests = self.spawners.requests().filter(|(_, request)| request.summoner == Some(summoner));
        let pending =
            requests.filter_map(|(_, request)| self.content.definition_index(&request.placement.npc));
        let profiles = &self.population.world.profiles;
        if let Some(npc) = self.population.npcs.living_mut(summoner) {
            let list = &mut npc.fight(&profiles[npc.profile as usize].threat).pending_summons;
            list.clear();
            list.extend(pending);
        }
    }

    /// As [`Core::note_pending_summons`], for every summoner.
    pub fn note_all_pending_summons(&mut self) {
        for summoner in Vec::from_iter(self.spawners.requests().map(|(_, request)| request.summoner)) {
            self.note_pending_summons(summoner);
        }
    }

    fn request_body(&mut self, host: &mut AnyHost, request: Request) {
        let ticket = self.spawners.next_ticket();
        self.spawners
            .add_request(ticket, Request { asked_at: Some(self.population.world.now), ..request.clone() });
        self.ask_host(host, ticket, &request);
    }

    fn ask_host(&mut self, host: &mut AnyHost, ticket: SpawnTicket, request: &Request) {
        let placement = &request.placement;
        let definition = request.definition(&self.content);
        if definition.is_none() && request.class.is_none() {
            return self.answer_spawn(host, ticket, None);
        }
        let answer = host.spawn(Spawn {
            ticket,
            definition,
            class: request.class(&self.content),
            at: placement.anchor.unwrap_or_default(),
            facing: placement.facing,
            placement,
            level: request.level(&self.content),
            faction: placement.faction.as_deref().or_else(|| definition?.faction()),
            spawner: request.spawner.and_then(|number| self.spawners.name_of(number)),
            summoner: request.summoner,
        });
        match answer {
            Spawned::Created(id) => self.answer_spawn(host, ticket, Some(id)),
            Spawned::Refused => self.answer_spawn(host, ticket, None),
            Spawned::Pending => self.note_pending_summons(request.summoner),
            Spawned::Unsupported => {
                self.population.warn_host(
                    request.summoner,
                    "no spawn",
                    "the host has no `spawn`, so spawners and summons make nothing: implement `Host::spawn`",
                );
                self.answer_spawn(host, ticket, None);
            }
        }
    }

    fn add_spawned(&mut self, host: &mut AnyHost, request: &Request, id: &AnyId) -> Option<Actor> {
        let at = request.placement.anchor.unwrap_or_default();
        let actor = if request.class.is_some() {
            let actor = self.population.add(host.ids(), id, ActorKind::Other, None).ok()?;
            // Its volume goes by this, should the host never say where it is.
            self.population.world.actors.records[actor.slot()].at = at.into();
            actor
        } else {
            self.add_npc(host, id, &request.placement).ok()?
        };
        let spawn = EventKind::Spawn {
            definition: request.definition(&self.content).map(|definition| definition.name().into()),
            class: request.class(&self.content).map(Into::into),
            level: request.level(&self.content),
            at,
        };
        self.population.emit(actor, spawn);
        Some(actor)
    }
}

//! The spawners that a director runs: which there are, whom they hold, and when each next acts.

mod gates;
mod pools;
mod routes;
mod running;
mod volume;
mod zones;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) use routes::Routes;
pub(super) use running::{Running, Timer, Wait};
use rustc_hash::FxHashMap;

use super::AnyHost;
use super::population::Population;
use crate::base::{Actor, Random, Time};
use crate::content::Content;
use crate::host::SpawnTicket;
use crate::npc::{Paths, SummonTerms};
use crate::rules::{Definition, Placement, Spawner};

/// Seconds before a point or a factory asks again for a body that it was refused.
const RETRY_SECONDS: f64 = 1.0;

/// What a spawner reads when it acts.
pub(super) struct Surroundings<'a, 'h> {
    pub content: &'a Content,
    pub population: &'a Population,
    pub host: &'a AnyHost<'h>,
}

impl Surroundings<'_, '_> {
    fn holds_respawns_of(&self, pack: &str) -> bool {
        let settings = self.population.world.pack_settings.get(pack);
        settings.is_some_and(|settings| {
            (settings.respawn_on_reset && self.population.is_pack_fighting(pack))
                || (settings.respawn_together && self.population.world.packs.contains_key(pack))
        })
    }
}

/// A body that the host is asked for.
#[derive(Clone)]
pub(super) struct Request {
    pub placement: Placement,
    /// A bare prefab with no tree, in place of the placement's definition.
    pub class: Option<String>,
    pub spawner: Option<u64>,
    pub summoner: Option<Actor>,
    pub terms: SummonTerms,
    pub asked_at: Option<Time>,
}

impl Request {
    pub fn new(placement: Placement) -> Request {
        Request {
            placement,
            class: None,
            spawner: None,
            summoner: None,
            terms: SummonTerms::default(),
            asked_at: None,
        }
    }

    pub fn definition<'a>(&self, content: &'a Content) -> Option<&'a Definition> {
        content.definition(&self.placement.npc).filter(|_| self.class.is_none())
    }

    pub fn class<'a>(&'a self, content: &'a Content) -> Option<&'a str> {
        self.class.as_deref().or_else(|| self.definition(content)?.class())
    }

    pub fn level(&self, content: &Content) -> u32 {
        self.placement.level.or(self.definition(content).map(Definition::level)).unwrap_or(1)
    }
}

#[derive(Default)]
pub(super) struct Spawners {
    pub routes: Routes,
    pub paths: Arc<Paths>,
    /// The pool that each pooled point is in, by the point's name.
    pool_of: BTreeMap<String, u64>,
    /// The zones that have been added, each with the names of the spawners that the content gave it.
    pub zones: BTreeMap<String, BTreeSet<String>>,
    /// The last number given to a spawner or a ticket.
    pub counter: u64,
    /// By number, which is the order in which they were added.
    running: BTreeMap<u64, Running>,
    requests: BTreeMap<SpawnTicket, Request>,
    numbers: BTreeMap<String, u64>,
    owners: FxHashMap<Actor, u64>,
    /// When each spawner next acts.
    agenda: BTreeSet<(Time, u64)>,
    /// The `when` of each that has one, compiled. `None` when the list must be made again.
    gates: Option<Vec<(u64, Option<crate::expr::Expr>)>>,
}

impl Spawners {
    pub fn iter(&self) -> impl Iterator<Item = (u64, &Running)> {
        self.running.iter().map(|(&number, running)| (number, running))
    }

    pub fn get(&self, name: &str) -> Option<&Running> {
        self.running.get(self.numbers.get(name)?)
    }

    pub fn name_of(&self, number: u64) -> Option<&str> {
        self.running.get(&number).map(|running| running.spec.name())
    }

    pub fn spawner_of(&self, actor: Actor) -> Option<u64> {
        self.owners.get(&actor).copied()
    }

    pub fn start(&mut self, spec: Spawner, content: &Content, random: Random, now: Time) {
        let number = self.next_number();
        let name = spec.name().to_owned();
        self.insert(number, Running::new(spec, content, random, now));
        self.balance_pool(self.pool_of.get(&name).copied().unwrap_or(number), now);
    }

    /// Enters a spawner, new or restored, in the indices.
    pub fn insert(&mut self, number: u64, running: Running) {
        self.numbers.insert(running.spec.name().into(), number);
        self.owners.extend(running.members.iter().map(|&member| (member, number)));
        self.agenda.extend(running.due().map(|due| (due, number)));
        self.gates.take_if(|_| running.spec.when().is_some() || running.is_shut);
        self.running.insert(number, running);
        self.index_pool(number);
    }

    /// Returns whether there was one of that name.
    pub fn remove(&mut self, name: &str) -> bool {
        let Some(number) = self.numbers.remove(name) else { return false };
        let Some(running) = self.running.remove(&number) else { return false };
        if let Some(due) = running.due() {
            self.agenda.remove(&(due, number));
        }
        for member in &running.members {
            self.owners.remove(member);
        }
        self.requests.retain(|_, request| request.spawner != Some(number));
        if matches!(*running.spec, Spawner::Pool(_)) {
            self.pool_of.retain(|_, pool| *pool != number);
        }
        true
    }

    /// Changes a spawner by name.
    pub fn edit_named<R>(&mut self, name: &str, change: impl FnOnce(&mut Running) -> R) -> Option<R> {
        self.edit(*self.numbers.get(name)?, change)
    }

    /// Frees the slot of an actor that has died or gone.
    pub fn release(&mut self, actor: Actor, has_died: bool, content: &Content, now: Time) {
        let Some(number) = self.owners.remove(&actor) else { return };
        self.edit(number, |running| running.release((actor, number), has_died, content, now));
        self.hand_timers_to_pool(number);
    }

    /// Gives an actor that has been revived its slot again, in place of the respawn that was to fill it.
    pub fn take_back(&mut self, actor: Actor) {
        let slot_of =
            |timer: &Timer| timer.replaces.filter(|&(dead, _)| dead == actor).map(|(_, spawner)| spawner);
        let found = self
            .iter()
            .find_map(|(waiter, running)| Some((waiter, running.timers.iter().find_map(slot_of)?)));
        let Some((waiter, spawner)) = found else { return };
        self.edit(waiter, |running| running.timers.retain(|timer| slot_of(timer).is_none()));
        if self.edit(spawner, |running| running.add_member(actor)).is_some() {
            self.owners.insert(actor, spawner);
        }
    }

    fn points_of<'a>(&'a self, pack: &'a str) -> impl Iterator<Item = (u64, &'a Running)> {
        self.iter().filter(move |(_, running)| {
            matches!(&*running.spec, Spawner::Point(point) if point.pack.as_deref() == Some(pack))
        })
    }

    pub fn last_respawn_of(&self, pack: &str) -> Option<Time> {
        let timers = self.points_of(pack).flat_map(|(_, running)| &running.timers);
        timers.filter(|timer| matches!(timer.wait, Wait::Respawn { .. })).map(|timer| timer.due).max()
    }

    /// Has every dead member of a pack come back at one time.
    pub fn respawn_pack_at(&mut self, pack: &str, due: Time) {
        for number in Vec::from_iter(self.points_of(pack).map(|(number, _)| number)) {
            self.edit(number, |running| running.respawn_at(due));
        }
    }

    /// The spawns that the host has left unanswered for this many seconds.
    pub fn overdue(&self, seconds: f64, now: Time) -> Vec<SpawnTicket> {
        self.requests()
            .filter(|(_, request)| request.asked_at.is_none_or(|time| now >= time.after(seconds)))
            .map(|(ticket, _)| ticket)
            .collect()
    }

    pub fn pending_brood(&self, first_summoner: Actor) -> usize {
        self.requests.values().filter(|each| each.terms.first_summoner == Some(first_summoner)).count()
    }

    /// The numbers of the spawners whose time has come, earliest first.
    pub fn due(&self, now: Time) -> Vec<u64> {
        self.agenda.range(..=(now, u64::MAX)).map(|&(_, number)| number).collect()
    }

    /// The members that a volume lets go at this check.
    pub fn abandoned(&self, number: u64, around: &Surroundings) -> Vec<Actor> {
        self.running.get(&number).map_or(Vec::new(), |running| running.abandoned(around))
    }

    /// Lets a spawner act, and returns the bodies that it wants.
    pub fn run(&mut self, number: u64, around: &Surroundings) -> Vec<Request> {
        if self.pool(number).is_some() {
            return self.run_pool(number, around);
        }
        let requests = self.edit(number, |running| running.run(around)).unwrap_or_default();
        requests.into_iter().map(|request| Request { spawner: Some(number), ..request }).collect()
    }

    /// Returns `None` if the spawner is unknown or at its cap.
    pub fn run_out_of_turn(&mut self, name: &str, around: &Surroundings) -> Option<Vec<Request>> {
        let number = *self.numbers.get(name)?;
        let pool = self.pool_of.get(name).copied();
        if pool
            .into_iter()
            .chain([number])
            .any(|each| self.running.get(&each).is_some_and(|each| each.is_shut))
        {
            return None;
        }
        if self.pool(number).is_some() {
            return self.pick_out_of_turn(number, around);
        }
        if pool.is_some_and(|pool| self.room_in_pool(pool) == 0) {
            return None;
        }
        let requests = self.edit(number, |running| running.run_out_of_turn(around))??;
        Some(requests.into_iter().map(|request| Request { spawner: Some(number), ..request }).collect())
    }

    pub fn next_ticket(&mut self) -> SpawnTicket {
        SpawnTicket(self.next_number())
    }

    /// The spawns that the host has yet to answer.
    pub fn requests(&self) -> impl Iterator<Item = (SpawnTicket, &Request)> {
        self.requests.iter().map(|(&ticket, request)| (ticket, request))
    }

    pub fn add_request(&mut self, ticket: SpawnTicket, request: Request) {
        if let Some(number) = request.spawner {
            self.edit(number, |running| running.pending += 1);
        }
        self.requests.insert(ticket, request);
    }

    /// Notes that the host is being asked again, and returns what for.
    pub fn ask_again(&mut self, ticket: SpawnTicket, now: Time) -> Option<Request> {
        let request = self.requests.get_mut(&ticket)?;
        request.asked_at = Some(now);
        Some(request.clone())
    }

    /// Returns `None` if the body is no longer wanted. Follow it with [`Spawners::note_answer`].
    pub fn take_request(&mut self, ticket: SpawnTicket) -> Option<Request> {
        self.requests.remove(&ticket)
    }

    /// Gives a spawner the actor that it asked for, or with `None` has it ask again later.
    pub fn note_answer(&mut self, request: Request, actor: Option<Actor>, now: Time) {
        let Some(number) = request.spawner else { return };
        self.owners.extend(actor.map(|actor| (actor, number)));
        self.edit(number, |running| {
            running.pending = running.pending.saturating_sub(1);
            match actor {
                Some(actor) => running.add_member(actor),
                None => running.retry(request.placement.npc, now.after(RETRY_SECONDS)),
            }
        });
    }

    pub fn pending_summons(&self, summoner: Actor, definition: &str) -> usize {
        self.requests
            .values()
            .filter(|each| each.summoner == Some(summoner) && each.placement.npc == definition)
            .count()
    }

    pub fn cancel_summons(&mut self, summoner: Actor, is_meant: fn(&SummonTerms) -> bool) {
        self.requests.retain(|_, request| request.summoner != Some(summoner) || !is_meant(&request.terms));
    }

    /// Changes a spawner, and keeps the agenda true.
    fn edit<R>(&mut self, number: u64, change: impl FnOnce(&mut Running) -> R) -> Option<R> {
        let running = self.running.get_mut(&number)?;
        if let Some(due) = running.due() {
            self.agenda.remove(&(due, number));
        }
        let result = change(running);
        self.agenda.extend(running.due().map(|due| (due, number)));
        Some(result)
    }

    fn next_number(&mut self) -> u64 {
        self.counter = self.counter.wrapping_add(1);
        self.counter
    }
}

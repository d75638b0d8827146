//! The spawners that a director runs: adding and removing them, and when each next acts.

mod requests;
mod running;
mod summons;
mod zones;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Director;
use crate::base::actor::{Actor, ActorId};
use crate::base::error::Error;
use crate::base::random::Random;
use crate::base::time::Time;
use crate::host::Host;
use crate::rules::spawn::{Spawner, check_route};

/// One spawner at work.
#[derive(Clone, Serialize, Deserialize)]
struct Running {
    spec: Arc<Spawner>,
    dice: Random,
    /// Its living actors, in order.
    members: Vec<Actor>,
    /// Its spawns that the host has yet to answer.
    pending: usize,
    /// A point's timers, or a factory's waiting creeps with their definitions. Earliest first.
    queue: VecDeque<(Time, Option<String>)>,
    /// A volume's next check, or a factory's next wave.
    next_round: Option<Time>,
    waves: u64,
}

impl Running {
    fn due(&self) -> Option<Time> {
        self.queue.front().map(|&(due, _)| due).into_iter().chain(self.next_round).min()
    }

    fn population(&self) -> usize {
        self.members.len().saturating_add(self.pending)
    }

    fn enqueue(&mut self, due: Time, npc: Option<String>) {
        self.queue.insert(self.queue.partition_point(|&(other, _)| other <= due), (due, npc));
    }
}

/// Saves hold this as it is, less the indices.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Spawners {
    /// By number, which is the order in which they were added.
    running: BTreeMap<u64, Running>,
    /// By ticket.
    requests: BTreeMap<u64, requests::Request>,
    zones: BTreeSet<String>,
    /// The last number given to a spawner or a ticket.
    counter: u64,
    #[serde(skip)]
    by_name: BTreeMap<String, u64>,
    #[serde(skip)]
    owners: FxHashMap<Actor, u64>,
    #[serde(skip)]
    agenda: BTreeSet<(Time, u64)>,
}

impl Spawners {
    pub fn owns(&self, actor: Actor) -> bool {
        self.owners.contains_key(&actor)
    }

    pub fn specs(&self) -> impl Iterator<Item = &Spawner> {
        self.running.values().map(|running| &*running.spec)
    }

    /// Rebuilds what a save leaves out.
    pub fn index(&mut self) {
        for (&number, running) in &self.running {
            self.by_name.insert(running.spec.name().into(), number);
            self.owners.extend(running.members.iter().map(|&member| (member, number)));
            self.agenda.extend(running.due().map(|due| (due, number)));
        }
    }

    /// Changes a spawner, and keeps the agenda true.
    fn edit<R>(&mut self, number: u64, change: impl FnOnce(&mut Running) -> R) -> Option<R> {
        let running = self.running.get_mut(&number)?;
        running.due().map(|due| self.agenda.remove(&(due, number)));
        let result = change(running);
        self.agenda.extend(running.due().map(|due| (due, number)));
        Some(result)
    }

    fn next_number(&mut self) -> u64 {
        self.counter = self.counter.wrapping_add(1);
        self.counter
    }
}

impl<Id: ActorId> Director<Id> {
    /// Starts a spawn point, a spawn volume or a factory. It fails if the name is taken, a number is
    /// out of range, or a definition, table or route is unknown.
    pub fn add_spawner(&mut self, spawner: impl Into<Spawner>) -> Result<(), Error> {
        let spawner = spawner.into();
        self.check_spawner(&spawner, &self.content, &[])?;
        self.check_name_is_free(spawner.name())?;
        self.start_spawner(spawner);
        Ok(())
    }

    /// Stops a spawner, and returns whether there was one. What it spawned lives on.
    pub fn remove_spawner(&mut self, name: &str) -> bool {
        let Some(number) = self.spawners.by_name.remove(name) else { return false };
        if let Some(running) = self.spawners.running.remove(&number) {
            running.due().map(|due| self.spawners.agenda.remove(&(due, number)));
            running.members.iter().for_each(|member| _ = self.spawners.owners.remove(member));
        }
        self.spawners.requests.retain(|_, request| request.spawner != Some(number));
        true
    }

    /// Adds a route, or replaces one for those who set out from now on.
    pub fn add_route(&mut self, name: &str, points: &[[f32; 3]]) -> Result<(), Error> {
        Error::check(|checks| check_route("points", points, checks))?;
        self.routes.insert(name.into(), points.iter().map(|&point| point.into()).collect());
        Ok(())
    }

    /// The spawners, in the order in which they were added.
    pub fn spawners(&self) -> impl Iterator<Item = &Spawner> {
        self.spawners.specs()
    }

    /// The routes, in order of name.
    pub fn routes(&self) -> impl Iterator<Item = (&str, Vec<[f32; 3]>)> {
        self.routes
            .iter()
            .map(|(name, points)| (name.as_str(), points.iter().map(|&point| point.into()).collect()))
    }

    /// How many living actors a spawner has.
    pub fn active_count(&self, spawner: &str) -> usize {
        self.running(spawner).map_or(0, |(_, running)| running.members.len())
    }

    /// A spawner's living actors.
    pub fn spawned_by(&self, spawner: &str) -> impl Iterator<Item = Id> {
        let members = self.running(spawner).map_or(&[][..], |(_, running)| &running.members);
        members.iter().filter_map(|&member| self.id_of(member))
    }

    /// Has a spawner act out of turn: one NPC from a point or a volume, or a wave from a factory.
    /// Returns false, having done nothing, if it is at its cap.
    pub fn spawn_now(&mut self, host: &mut impl Host<Id = Id>, spawner: &str) -> bool {
        let roomy =
            self.running(spawner).filter(|(_, running)| running.population() < self.cap(&running.spec));
        let Some(number) = roomy.map(|(number, _)| number) else { return false };
        self.spawn_out_of_turn(host, number);
        self.settle(host);
        true
    }

    /// Starts a respawn timer at a spawn point. Returns false if every slot is filled or has one.
    pub fn start_respawn_timer(&mut self, point: &str) -> bool {
        let roomy = |running: &Running| running.population() + running.queue.len() < self.cap(&running.spec);
        self.running(point)
            .filter(|(_, running)| roomy(running))
            .map(|(number, _)| number)
            .is_some_and(|number| self.start_timer(number))
    }

    /// Cancels a spawn point's timers, and returns how many there were. Their slots stay empty until
    /// [`Director::spawn_now`] or [`Director::start_respawn_timer`].
    pub fn cancel_respawn_timers(&mut self, point: &str) -> usize {
        let number = self
            .running(point)
            .filter(|(_, running)| matches!(*running.spec, Spawner::Point(_)))
            .map(|(n, _)| n);
        number
            .and_then(|number| self.spawners.edit(number, |running| running.queue.drain(..).len()))
            .unwrap_or(0)
    }

    /// Frees the slot of an actor that has died or gone.
    pub(super) fn release_slot(&mut self, actor: Actor) {
        if let Some(number) = self.spawners.owners.remove(&actor) {
            self.spawners.edit(number, |running| {
                running.members.binary_search(&actor).map(|at| running.members.remove(at))
            });
            self.start_timer(number);
        }
    }

    fn running(&self, name: &str) -> Option<(u64, &Running)> {
        let number = *self.spawners.by_name.get(name)?;
        Some((number, self.spawners.running.get(&number)?))
    }

    fn check_name_is_free(&self, name: &str) -> Result<(), Error> {
        match self.running(name) {
            Some(_) => {
                Err(Error::Invalid(format!("duplicate spawner name `{name}`: remove the other first")))
            }
            None => Ok(()),
        }
    }
}

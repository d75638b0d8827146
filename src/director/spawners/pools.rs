//! Pools. A pool keeps the respawn timers of its points, and the points keep their own members.

use std::sync::Arc;

use super::{Request, Running, Spawners, Surroundings, Wait};
use crate::base::{Actor, Time};
use crate::rules::{SpawnPool, Spawner};

impl Spawners {
    /// A spawner's living actors. A pool's are those of its points.
    pub fn members_of(&self, name: &str) -> impl Iterator<Item = Actor> {
        let points = self
            .numbers
            .get(name)
            .and_then(|&number| self.pool(number))
            .into_iter()
            .flat_map(|pool| &pool.points);
        self.get(name)
            .into_iter()
            .chain(points.filter_map(|point| self.get(point)))
            .flat_map(|running| running.members.iter().copied())
    }

    /// The name of the pool that a point is in.
    pub fn pool_name(&self, point: &str) -> Option<&str> {
        self.name_of(*self.pool_of.get(point)?)
    }

    pub(super) fn pool(&self, number: u64) -> Option<&SpawnPool> {
        if let Spawner::Pool(pool) = &*self.running.get(&number)?.spec { Some(pool) } else { None }
    }

    pub(super) fn index_pool(&mut self, number: u64) {
        let points = self.pool(number).map(|pool| pool.points.clone()).unwrap_or_default();
        self.pool_of.extend(points.into_iter().map(|point| (point, number)));
    }

    /// After a change of content. A point that has left its pool fills as any other does.
    pub(super) fn rebuild_pools(&mut self, was_pooled: Vec<String>, now: Time) {
        self.pool_of.clear();
        self.gates = None;
        let pools =
            Vec::from_iter(self.running.keys().copied().filter(|&number| self.pool(number).is_some()));
        for number in pools {
            self.index_pool(number);
            self.balance_pool(number, now);
        }
        for point in was_pooled {
            if !self.pool_of.contains_key(&point) {
                self.edit_named(&point, |running| running.fill(now));
            }
        }
    }

    /// Stops a pool's points from spawning by themselves, and has the pool fill each slot that has no timer.
    pub(super) fn balance_pool(&mut self, number: u64, now: Time) {
        let Some(points) = self.pool(number).map(|pool| pool.points.clone()) else { return };
        for point in &points {
            // Only a retry after a refusal names its NPC, and the pool has already picked that.
            self.edit_named(point, |running| running.timers.retain(|timer| timer.npc.is_some()));
        }
        let room = self.room_in_pool(number);
        self.edit(number, |pool| pool.add_timers(room.saturating_sub(pool.timers.len()), now, Wait::Other));
    }

    /// After a death at a point: if it is in a pool, the wait is the pool's.
    pub(super) fn hand_timers_to_pool(&mut self, point: u64) {
        let Some(&pool) = self.name_of(point).and_then(|name| self.pool_of.get(name)) else { return };
        let timer = self.edit(point, |running| {
            let index = running.timers.iter().position(|timer| matches!(timer.wait, Wait::Respawn { .. }))?;
            running.timers.remove(index)
        });
        if let Some(timer) = timer.flatten() {
            self.edit(pool, |running| running.add_timer(timer));
        }
    }

    pub(super) fn room_in_pool(&self, number: u64) -> usize {
        let Some(pool) = self.pool(number) else { return 0 };
        let taken: usize =
            pool.points.iter().filter_map(|point| self.get(point)).map(Running::slots_taken).sum();
        (pool.max_alive as usize).min(pool.points.len()).saturating_sub(taken)
    }

    pub(super) fn run_pool(&mut self, number: u64, around: &Surroundings) -> Vec<Request> {
        let now = around.population.world.now;
        let due = self.edit(number, |pool| {
            pool.timers.drain(..pool.timers.partition_point(|timer| timer.due <= now)).len()
        });
        self.pick(number, due.unwrap_or(0), around)
    }

    pub(super) fn pick_out_of_turn(&mut self, number: u64, around: &Surroundings) -> Option<Vec<Request>> {
        let requests = self.pick(number, 1, around);
        if requests.is_empty() {
            return None;
        }
        self.edit(number, |pool| pool.timers.pop_front());
        Some(requests)
    }

    /// Picks so many of the empty points by weight, or as many as there is room for.
    fn pick(&mut self, number: u64, count: usize, around: &Surroundings) -> Vec<Request> {
        let Some(spec) = self.running.get(&number).map(|running| Arc::clone(&running.spec)) else {
            return Vec::new();
        };
        let Spawner::Pool(pool) = &*spec else { return Vec::new() };
        let mut empty = Vec::new();
        for (index, name) in pool.points.iter().enumerate() {
            let is_empty = |point: &Running| {
                matches!(*point.spec, Spawner::Point(_))
                    && point.cap > 0
                    && !point.is_shut
                    && point.slots_taken() == 0
            };
            if pool.weight(index) > 0.0 && self.get(name).is_some_and(is_empty) {
                empty.push((self.numbers[name], pool.weight(index)));
            }
        }
        let mut requests = Vec::new();
        for _ in 0..count.min(self.room_in_pool(number)).min(empty.len()) {
            let roll = self.edit(number, |running| running.random.roll()).unwrap_or_default();
            let mut rest = roll * empty.iter().map(|(_, weight)| weight).sum::<f64>();
            let drawn = empty.iter().position(|(_, weight)| {
                rest -= weight;
                rest < 0.0
            });
            let (point, _) = empty.remove(drawn.unwrap_or(empty.len() - 1));
            let wanted =
                self.edit(point, |running| running.run_out_of_turn(around)).flatten().unwrap_or_default();
            requests.extend(wanted.into_iter().map(|request| Request { spawner: Some(point), ..request }));
        }
        requests
    }
}

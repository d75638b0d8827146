//! The spawners, to and from a save.

use std::sync::Arc;

use super::format::{SavedPath, SavedRequest, SavedRoute, SavedSpawner, SavedSpawners, SavedTimer};
use crate::director::spawners::{Running, Spawners, Timer, Wait};
use crate::host::SpawnTicket;
use crate::rules::PathPoint;

impl SavedSpawners {
    pub fn of(spawners: &Spawners) -> SavedSpawners {
        let routes = spawners.routes.0.iter().map(|(name, route)| {
            let points = route.points.iter().map(|&point| point.into()).collect();
            (name.clone(), SavedRoute { points, from_zone: route.from_zone })
        });
        let paths = spawners.paths.iter().map(|(name, path)| {
            let points = path.points.iter().map(|point| (point.at, point.wait, point.facing)).collect();
            (name.clone(), SavedPath { points, from_zone: path.from_zone })
        });
        SavedSpawners {
            counter: spawners.counter,
            running: spawners.iter().map(|(number, running)| (number, SavedSpawner::of(running))).collect(),
            requests: spawners
                .requests()
                .map(|(ticket, request)| (ticket.0, SavedRequest::of(request)))
                .collect(),
            zones: spawners.zones.clone(),
            routes: routes.collect(),
            paths: paths.collect(),
        }
    }

    pub fn restore(self) -> Spawners {
        let mut spawners = Spawners::default();
        spawners.counter = self.counter;
        spawners.zones = self.zones;
        for (name, route) in self.routes {
            spawners.routes.insert(&name, &route.points, route.from_zone);
        }
        for (name, path) in self.paths {
            let points = Vec::from_iter(path.points.into_iter().map(|(at, wait, facing)| PathPoint {
                at,
                wait,
                facing,
            }));
            spawners.insert_path(&name, &points, path.from_zone);
        }
        for (number, saved) in self.running {
            spawners.insert(number, saved.restore());
        }
        for (ticket, saved) in self.requests {
            spawners.add_request(SpawnTicket(ticket), saved.restore());
        }
        spawners
    }
}

impl SavedSpawner {
    fn of(running: &Running) -> SavedSpawner {
        SavedSpawner {
            spec: (*running.spec).clone(),
            cap: running.cap,
            random: running.random.clone(),
            members: running.members.clone(),
            timers: running.timers.iter().map(SavedTimer::of).collect(),
            next_round: running.next_round,
            waves: running.waves,
            is_active: running.is_active,
            is_shut: running.is_shut,
        }
    }

    fn restore(self) -> Running {
        Running {
            spec: Arc::new(self.spec),
            cap: self.cap,
            random: self.random,
            members: self.members,
            // Counted as the requests are restored.
            pending: 0,
            timers: self.timers.into_iter().map(SavedTimer::restore).collect(),
            next_round: self.next_round,
            waves: self.waves,
            is_active: self.is_active,
            is_shut: self.is_shut,
        }
    }
}

impl SavedTimer {
    fn of(timer: &Timer) -> SavedTimer {
        let respawn_since = if let Wait::Respawn { since } = timer.wait { Some(since) } else { None };
        SavedTimer {
            due: timer.due,
            npc: timer.npc.clone(),
            is_initial: matches!(timer.wait, Wait::InitialDelay),
            respawn_since,
            replaces: timer.replaces,
        }
    }

    fn restore(self) -> Timer {
        let wait = match self.respawn_since {
            Some(since) => Wait::Respawn { since },
            None if self.is_initial => Wait::InitialDelay,
            None => Wait::Other,
        };
        Timer { due: self.due, wait, npc: self.npc, replaces: self.replaces }
    }
}

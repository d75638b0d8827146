//! What each kind of spawner does when its time comes.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;

use super::Running;
use super::requests::Request;
use crate::base::actor::ActorId;
use crate::base::random::Random;
use crate::base::space::finite;
use crate::base::time::{Time, nanos};
use crate::director::{AnyHost, Director, Placement};
use crate::npc::{ActorKind, HostSenses};
use crate::rules::spawn::{Factory, SpawnVolume, Spawner};

const RESPAWN_TIME: f64 = 60.0;
const TRIES_FOR_A_PLACE: u32 = 16;

impl<Id: ActorId> Director<Id> {
    pub(super) fn start_spawner(&mut self, spawner: Spawner) {
        let (now, number, dice) = (self.world.now, self.spawners.next_number(), self.next_dice());
        let (queue, next_round) = match &spawner {
            Spawner::Point(point) => {
                let slots = if point.spawn_on_start { self.cap(&spawner) } else { 0 };
                (vec![(now.after(point.initial_delay), None); slots].into(), None)
            }
            Spawner::Volume(_) => (VecDeque::new(), Some(now)),
            Spawner::Factory(factory) => (VecDeque::new(), Some(now.after(factory.spawn_interval))),
        };
        self.spawners.by_name.insert(spawner.name().into(), number);
        let running = Running {
            spec: Arc::new(spawner),
            dice,
            members: vec![],
            pending: 0,
            queue,
            next_round,
            waves: 0,
        };
        self.spawners.agenda.extend(running.due().map(|due| (due, number)));
        self.spawners.running.insert(number, running);
    }

    pub(super) fn cap(&self, spawner: &Spawner) -> usize {
        cap(spawner, &self.content)
    }

    /// Returns false unless it is a spawn point.
    pub(super) fn start_timer(&mut self, number: u64) -> bool {
        let Some(Spawner::Point(point)) = self.spawners.running.get(&number).map(|running| &*running.spec)
        else {
            return false;
        };
        let usual = self.content.definition(&point.npc).and_then(|definition| definition.0.respawn_time);
        let due = self.world.now.after(point.respawn_time.or(usual).unwrap_or(RESPAWN_TIME));
        self.spawners.edit(number, |running| running.enqueue(due, None)).is_some()
    }

    pub(in crate::director) fn run_spawners(&mut self, host: &mut AnyHost<Id>) {
        let now = self.world.now;
        // Listing them first bounds the tick, whatever they put back on the agenda.
        let due: Vec<u64> =
            self.spawners.agenda.range(..=(now, u64::MAX)).map(|&(_, number)| number).collect();
        for number in due {
            let Some(running) = self.spawners.running.get(&number) else { continue };
            if let Some(round) = running.next_round.filter(|&round| round <= now) {
                self.run_round(host, number, round);
            }
            self.run_queue(host, number);
        }
    }

    pub(super) fn spawn_out_of_turn(&mut self, host: &mut AnyHost<Id>, number: u64) {
        let Some(spec) = self.spawners.running.get(&number).map(|running| running.spec.clone()) else {
            return;
        };
        let (now, cap) = (self.world.now, self.cap(&spec));
        match &*spec {
            Spawner::Point(_) => {
                _ = self.spawners.edit(number, |running| {
                    // It fills the slot of the next timer, unless a slot has none.
                    if running.population() + running.queue.len() >= cap {
                        running.queue.pop_front();
                    }
                    running.enqueue(now, None);
                })
            }
            Spawner::Volume(volume) => self.spawn_in(host, number, volume, None),
            Spawner::Factory(factory) => self.queue_wave(number, factory, now),
        }
        self.run_queue(host, number);
    }

    fn run_round(&mut self, host: &mut AnyHost<Id>, number: u64, round: Time) {
        let Some(spec) = self.spawners.running.get(&number).map(|running| running.spec.clone()) else {
            return;
        };
        let interval = nanos(match &*spec {
            Spawner::Volume(volume) => volume.spawn_interval,
            Spawner::Factory(factory) => factory.spawn_interval,
            Spawner::Point(_) => return,
        });
        // Rounds keep their phase, and those that a huge tick passed over are not made up.
        let latest = Time(self.world.now.0 - self.world.now.0.saturating_sub(round.0) % interval.max(1));
        self.spawners.edit(number, |running| {
            running.next_round = Some(Time(latest.0.saturating_add(interval.max(1))))
        });
        match &*spec {
            Spawner::Volume(volume) => self.check_volume(host, number, volume),
            Spawner::Factory(factory) => self.queue_wave(number, factory, latest),
            Spawner::Point(_) => {}
        }
    }

    fn run_queue(&mut self, host: &mut AnyHost<Id>, number: u64) {
        let now = self.world.now;
        let take_due = |running: &mut Running| {
            let count = running.queue.partition_point(|&(due, _)| due <= now);
            (running.spec.clone(), running.queue.drain(..count).collect::<Vec<_>>())
        };
        let Some((spec, due)) = self.spawners.edit(number, take_due) else { return };
        for (_, npc) in due {
            let placement = match &*spec {
                _ if !self.has_room(number) => return,
                Spawner::Point(point) => Placement {
                    anchor: Some(point.at),
                    facing: point.facing,
                    patrol_points: point.patrol_points.clone(),
                    roam_radius: point.wander_radius,
                    pack: point.pack.clone(),
                    ..Placement::new(&point.npc)
                },
                Spawner::Factory(factory) => Placement {
                    anchor: Some(factory.at),
                    route: Some(factory.route.clone()),
                    faction: factory.faction.clone(),
                    ..Placement::new(npc.unwrap_or_default())
                },
                Spawner::Volume(_) => return,
            };
            self.request(host, Request { spawner: Some(number), ..Request::new(placement) });
        }
    }

    fn has_room(&self, number: u64) -> bool {
        self.spawners
            .running
            .get(&number)
            .is_some_and(|running| running.population() < self.cap(&running.spec))
    }

    fn queue_wave(&mut self, number: u64, factory: &Factory, start: Time) {
        self.spawners.edit(number, |running| {
            running.waves = running.waves.wrapping_add(1);
            let room =
                (factory.max_alive as usize).saturating_sub(running.population() + running.queue.len());
            for (place, npc) in factory.members(running.waves).take(room).enumerate() {
                running.enqueue(start.after(factory.wave_spacing * place as f64), Some(npc.into()));
            }
        });
    }

    fn check_volume(&mut self, host: &mut AnyHost<Id>, number: u64, volume: &SpawnVolume) {
        let (spawn_distance, despawn_distance) = volume.distances(self.world.units_per_metre);
        let members =
            self.spawners.running.get(&number).map(|running| running.members.clone()).unwrap_or_default();
        for member in members {
            let fighting = self
                .entry(member)
                .is_some_and(|entry| entry.npc.wary || entry.npc.state == crate::NpcState::Combat);
            let at = self.world.position_of(&HostSenses { host: &*host, ids: &self.slots.ids }, member);
            if !fighting && at.is_some_and(|at| self.player_near(at, at, despawn_distance).is_none()) {
                self.dismiss(host, member);
            }
        }
        if let Some(player) = self.player_near(volume.min.into(), volume.max.into(), spawn_distance) {
            self.spawn_in(host, number, volume, Some(player));
        }
    }

    /// Where the first player within `distance` of a box is.
    fn player_near(&self, min: Vec3, max: Vec3, distance: f32) -> Option<Vec3> {
        let (actors, up, mut first) = (&self.world.actors, self.world.up, u32::MAX);
        actors.non_npcs.near(
            up.flatten(min.midpoint(max)),
            distance + (max - min).max_element() / 2.0,
            |slot| {
                let record = &actors.records[slot as usize];
                if record.part == ActorKind::Player
                    && record.at.distance(record.at.max(min).min(max)) <= distance
                {
                    first = first.min(slot);
                }
            },
        );
        actors.records.get(first as usize).map(|record| record.at)
    }

    fn spawn_in(&mut self, host: &mut AnyHost<Id>, number: u64, volume: &SpawnVolume, player: Option<Vec3>) {
        let Some(mut dice) =
            self.spawners.running.get(&number).filter(|_| self.has_room(number)).map(|r| r.dice.clone())
        else {
            return;
        };
        let rolled = self.content.spawn_table(&volume.table).and_then(|table| table.roll(|| dice.roll()));
        let request =
            rolled.zip(self.place_in(host, volume, player, &mut dice)).map(|((entry, level), at)| {
                let (npc, facing) = (entry.npc.clone().unwrap_or_default(), dice.between(0.0, 360.0) as f32);
                let placement =
                    Placement { anchor: Some(at.into()), facing, level: Some(level), ..Placement::new(npc) };
                Request { spawner: Some(number), class: entry.class.clone(), ..Request::new(placement) }
            });
        self.spawners.edit(number, |running| running.dice = dice);
        request.into_iter().for_each(|request| self.request(host, request));
    }

    /// A walkable place in the box, and near enough a player not to be despawned at the next check.
    fn place_in(
        &self,
        host: &AnyHost<Id>,
        volume: &SpawnVolume,
        player: Option<Vec3>,
        dice: &mut Random,
    ) -> Option<Vec3> {
        let (min, max) = (Vec3::from(volume.min), Vec3::from(volume.max));
        let (_, keep_distance) = volume.distances(self.world.units_per_metre);
        (0..TRIES_FOR_A_PLACE).find_map(|tried| {
            // In a box far larger than a player's reach, later tries keep to the player's part of it.
            let (low, high) = match player.filter(|_| tried >= TRIES_FOR_A_PLACE / 2) {
                Some(player) => {
                    ((player - keep_distance).max(min).min(max), (player + keep_distance).max(min).min(max))
                }
                None => (min, max),
            };
            let at = low + (high - low) * Vec3::from_array([(); 3].map(|()| dice.roll() as f32));
            let at = if volume.check_navmesh { finite(host.walkable(at.into())?)? } else { at };
            (player.is_none() || self.player_near(at, at, keep_distance).is_some()).then_some(at)
        })
    }
}

pub(super) fn cap(spawner: &Spawner, content: &crate::Content) -> usize {
    let cap = match spawner {
        Spawner::Point(point) => {
            point.max_instances.or_else(|| content.definition(&point.npc)?.0.max_active).unwrap_or(1)
        }
        Spawner::Volume(volume) => volume.max_npcs,
        Spawner::Factory(factory) => factory.max_alive,
    };
    cap as usize
}

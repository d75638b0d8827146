//! A spawn volume fills while players are near, and empties when they have gone.

use glam::Vec3;

use super::{Request, Running, Surroundings};
use crate::base::{Actor, NpcState, finite};
use crate::npc::{ActorKind, World};
use crate::rules::{Placement, SpawnVolume, Spawner};
use crate::spatial::{Area, Layers};

const TRIES_FOR_A_PLACE: u32 = 16;
/// How far from its first member the rest of a group appear.
const GROUP_METRES: f32 = 3.0;

impl Running {
    /// A volume's members that have no player near and are not fighting.
    pub(super) fn abandoned(&self, around: &Surroundings) -> Vec<Actor> {
        let population = around.population;
        let world = &population.world;
        let Spawner::Volume(volume) = &*self.spec else { return Vec::new() };
        if self.next_round.is_none_or(|round| round > world.now) {
            return Vec::new();
        }
        let (_, despawn_distance) = volume.distances(world.units_per_metre);
        let is_abandoned = |&member: &Actor| {
            let npc = population.npcs.npc(member);
            match world.position_of(around.host, member) {
                Some(_) if npc.is_some_and(|npc| npc.has_sources || npc.state == NpcState::Combat) => false,
                Some(at) => player_near(world, at, at, despawn_distance).is_none(),
                // With no body it cannot think, so no fight of its own would ever end.
                None => {
                    let last_seen = npc.map_or(world.actors.records[member.slot()].at, |npc| npc.at);
                    player_near(world, last_seen, last_seen, despawn_distance).is_none()
                }
            }
        };
        self.members.iter().copied().filter(is_abandoned).collect()
    }

    pub(super) fn check_volume(&mut self, volume: &SpawnVolume, around: &Surroundings) -> Vec<Request> {
        let world = &around.population.world;
        let (spawn_distance, _) = volume.distances(world.units_per_metre);
        let player = player_near(world, volume.min.into(), volume.max.into(), spawn_distance);
        let was_active = std::mem::replace(&mut self.is_active, player.is_some() && volume.fill_on_start);
        let mut requests = Vec::new();
        if player.is_some() {
            let room = self.idle_slots();
            for _ in 0..if volume.fill_on_start && !was_active { room } else { 1 } {
                requests.extend(self.roll_in(volume, player, room - requests.len(), around));
            }
        }
        requests
    }

    /// Rolls on the volume's table, for as many as fit in `room`.
    pub(super) fn roll_in(
        &mut self,
        volume: &SpawnVolume,
        player: Option<Vec3>,
        room: usize,
        around: &Surroundings,
    ) -> Vec<Request> {
        if room == 0 {
            return Vec::new();
        }
        let rolled =
            around.content.spawn_table(&volume.table).and_then(|table| table.roll(|| self.random.roll()));
        let (Some((entry, level)), Some(at)) = (rolled, self.place_in(volume, player, around)) else {
            return Vec::new();
        };
        let spread = entry.count.end().saturating_sub(*entry.count.start());
        let extra = if spread > 0 { (self.random.roll() * (f64::from(spread) + 1.0)) as usize } else { 0 };
        let count = (*entry.count.start() as usize + extra).min(room);
        let pack = (count > 1).then(|| {
            self.waves = self.waves.wrapping_add(1);
            format!("{}#{}", volume.name, self.waves)
        });
        let mut requests = Vec::new();
        for index in 0..count {
            let at = if index == 0 { at } else { self.place_near(at, volume, around) };
            let placement = Placement {
                anchor: Some(at.into()),
                facing: self.random.between(0.0, 360.0) as f32,
                level: Some(level),
                pack: pack.clone(),
                ..Placement::new(entry.npc.clone().unwrap_or_default())
            };
            requests.push(Request { class: entry.class.clone(), ..Request::new(placement) });
        }
        requests
    }

    /// A place in the box for one more of a group, or else the group's own.
    fn place_near(&mut self, centre: Vec3, volume: &SpawnVolume, around: &Surroundings) -> Vec3 {
        let world = &around.population.world;
        let radius = GROUP_METRES * world.units_per_metre;
        let at = (centre + world.up.level(self.random.in_disc() * radius))
            .max(volume.min.into())
            .min(volume.max.into());
        let at =
            if volume.check_navmesh { around.host.walkable(at.into()).and_then(finite) } else { Some(at) };
        at.filter(|at| at.distance(centre) <= radius).unwrap_or(centre)
    }

    /// A walkable place in the box, near enough to a player not to be despawned at the next check.
    fn place_in(
        &mut self,
        volume: &SpawnVolume,
        player: Option<Vec3>,
        around: &Surroundings,
    ) -> Option<Vec3> {
        let world = &around.population.world;
        let min = Vec3::from(volume.min);
        let max = Vec3::from(volume.max);
        let (_, despawn_distance) = volume.distances(world.units_per_metre);
        (0..TRIES_FOR_A_PLACE).find_map(|tried| {
            // In a box far larger than a player's reach, later tries keep to the player's part of it.
            let (low, high) = match player {
                Some(player) if tried >= TRIES_FOR_A_PLACE / 2 => (
                    (player - despawn_distance).max(min).min(max),
                    (player + despawn_distance).max(min).min(max),
                ),
                _ => (min, max),
            };
            let mut at = low + (high - low) * Vec3::from_array([(); 3].map(|()| self.random.roll() as f32));
            if volume.check_navmesh {
                at = finite(around.host.walkable(at.into())?)?;
            }
            (player.is_none() || player_near(world, at, at, despawn_distance).is_some()).then_some(at)
        })
    }
}

/// Where the first player within `distance` of a box is.
fn player_near(world: &World, min: Vec3, max: Vec3, distance: f32) -> Option<Vec3> {
    let records = &world.actors.records;
    let reach = distance + (max - min).max_element() / 2.0;
    let mut first = u32::MAX;
    let area =
        Area { centre: world.up.to_z_up(min.midpoint(max)), reach, rise: f32::INFINITY, layers: Layers::ALL };
    world.actors.non_npc_grid.near(area, |slot, _| {
        let record = &records[slot as usize];
        if record.kind == ActorKind::Player && record.at.distance(record.at.max(min).min(max)) <= distance {
            first = first.min(slot);
        }
    });
    records.get(first as usize).map(|record| record.at)
}

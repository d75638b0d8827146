//! A spawn volume fills while players are near, and empties when they have gone.

use glam::Vec3;

use super::{Request, Running, Surroundings};
use crate::base::actor::{Actor, ActorId};
use crate::base::space::finite;
use crate::base::state::NpcState;
use crate::npc::{ActorKind, World};
use crate::rules::spawn::{Placement, SpawnVolume, Spawner};

const TRIES_FOR_A_PLACE: u32 = 16;

impl Running {
    /// A volume's members that have no player near and are not fighting.
    pub(super) fn abandoned<Id: ActorId>(&self, around: &Surroundings<Id>) -> Vec<Actor> {
        let population = around.population;
        let world = &population.world;
        let Spawner::Volume(volume) = &*self.spec else { return Vec::new() };
        if self.next_round.is_none_or(|round| round > world.now) {
            return Vec::new();
        }
        let (_, despawn_distance) = volume.distances(world.units_per_metre);
        let is_abandoned = |&member: &Actor| {
            let npc = population.npcs.npc(member);
            match world.position_of(&population.senses(around.host), member) {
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

    pub(super) fn check_volume<Id: ActorId>(
        &mut self,
        volume: &SpawnVolume,
        around: &Surroundings<Id>,
    ) -> Vec<Request> {
        let world = &around.population.world;
        let (spawn_distance, _) = volume.distances(world.units_per_metre);
        match player_near(world, volume.min.into(), volume.max.into(), spawn_distance) {
            Some(player) => self.roll_in(volume, Some(player), around),
            None => Vec::new(),
        }
    }

    /// Rolls on the volume's table, if there is room.
    pub(super) fn roll_in<Id: ActorId>(
        &mut self,
        volume: &SpawnVolume,
        player: Option<Vec3>,
        around: &Surroundings<Id>,
    ) -> Vec<Request> {
        if self.room() == 0 {
            return Vec::new();
        }
        let rolled =
            around.content.spawn_table(&volume.table).and_then(|table| table.roll(|| self.random.roll()));
        let (Some((entry, level)), Some(at)) = (rolled, self.place_in(volume, player, around)) else {
            return Vec::new();
        };
        let placement = Placement {
            anchor: Some(at.into()),
            facing: self.random.between(0.0, 360.0) as f32,
            level: Some(level),
            ..Placement::new(entry.npc.clone().unwrap_or_default())
        };
        vec![Request { class: entry.class.clone(), ..Request::new(placement) }]
    }

    /// A walkable place in the box, near enough to a player not to be despawned at the next check.
    fn place_in<Id: ActorId>(
        &mut self,
        volume: &SpawnVolume,
        player: Option<Vec3>,
        around: &Surroundings<Id>,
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
    world.actors.non_npc_grid.near(world.up.flatten(min.midpoint(max)), reach, |slot| {
        let record = &records[slot as usize];
        if record.kind == ActorKind::Player && record.at.distance(record.at.max(min).min(max)) <= distance {
            first = first.min(slot);
        }
    });
    records.get(first as usize).map(|record| record.at)
}

use serde::{Deserialize, Serialize};

use super::{Catalogue, Interval, MAX_POPULATION, Named};
use crate::base::{Checks, POSITIVE, yes};

/// A box that fills from a [`SpawnTable`](crate::SpawnTable) while players are near, and empties
/// when they have gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnVolume {
    /// Unique among a director's spawners.
    pub name: String,
    /// The lowest corner.
    pub min: [f32; 3],
    /// The highest corner.
    pub max: [f32; 3],
    /// The table to roll on.
    pub table: String,
    /// The cap.
    #[serde(default = "max_npcs")]
    pub max_npcs: u32,
    /// Seconds between checks. Each rolls on the table once.
    #[serde(default = "spawn_interval")]
    pub spawn_interval: f64,
    /// It spawns while a player is this near the box. `None` is 100 metres.
    pub spawn_distance: Option<f32>,
    /// An NPC with no player this near goes, unless it is fighting. `None` is 150 metres.
    pub despawn_distance: Option<f32>,
    /// Whether places are put through [`Movement::walkable`](crate::Movement::walkable).
    #[serde(default = "yes")]
    pub check_navmesh: bool,
    /// Whether it spawns all that fit at once, when a player comes near.
    #[serde(default)]
    pub fill_on_start: bool,
    /// Seconds for which a death keeps its slot empty.
    pub respawn_time: Option<Interval>,
    #[serde(rename = "respawn_time_max", skip_serializing_if = "Option::is_none")]
    pub(super) stored_top: Option<f64>,
    /// As [a point's](crate::SpawnPoint::when).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
}

fn max_npcs() -> u32 {
    10
}

fn spawn_interval() -> f64 {
    5.0
}

impl SpawnVolume {
    /// A volume with every other setting at its default.
    pub fn new(
        name: impl Into<String>,
        table: impl Into<String>,
        min: [f32; 3],
        max: [f32; 3],
    ) -> SpawnVolume {
        SpawnVolume {
            name: name.into(),
            min,
            max,
            table: table.into(),
            max_npcs: max_npcs(),
            spawn_interval: spawn_interval(),
            spawn_distance: None,
            despawn_distance: None,
            check_navmesh: true,
            fill_on_start: false,
            respawn_time: None,
            stored_top: None,
            when: None,
        }
    }

    /// The spawn distance and the despawn distance.
    pub(crate) fn distances(&self, units_per_metre: f32) -> (f32, f32) {
        let or_metres = |given: Option<f32>, metres: f32| given.unwrap_or(metres * units_per_metre);
        (or_metres(self.spawn_distance, 100.0), or_metres(self.despawn_distance, 150.0))
    }

    pub(crate) fn respawn_seconds(&self) -> Option<Interval> {
        Interval::with_top(self.respawn_time, self.stored_top)
    }

    pub(crate) fn check(&self, known: &dyn Catalogue, checks: &mut Checks) {
        known.require(Named::Table, &self.table, "table", checks);
        checks.point("min", &self.min);
        Interval::check_seconds("respawn_time", self.respawn_seconds(), checks);
        checks.point("max", &self.max);
        checks.corners("max", &self.min, &self.max);
        checks.range("max_npcs", self.max_npcs, 0.0..=MAX_POPULATION);
        checks.range("spawn_interval", self.spawn_interval, POSITIVE);
        checks.range_if_set("spawn_distance", self.spawn_distance, 0.0..);
        checks.range_if_set("despawn_distance", self.despawn_distance, ..);
        let (spawn, despawn) = self.distances(known.units_per_metre());
        if despawn < spawn {
            checks.error(
                if self.despawn_distance.is_some() { "despawn_distance" } else { "spawn_distance" },
                format!("`despawn_distance` ({despawn}) is below `spawn_distance` ({spawn})"),
                "raise `despawn_distance`, or NPCs would go as soon as they came",
            );
        }
    }
}

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Catalogue, Interval, MAX_POPULATION, Named};
use crate::base::{Checks, yes};
use crate::blackboard::{Value, starting_values};
use crate::rules::Bounds;

/// A place that keeps a number of one NPC alive.
///
/// It fills to its cap. Each death starts a timer of its own, and a living NPC holds its slot
/// wherever it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// Unique among a director's spawners.
    pub name: String,
    /// The definition to spawn.
    pub npc: String,
    /// Where.
    pub at: [f32; 3],
    /// In degrees, as [`Up`](crate::Up) says.
    #[serde(default)]
    pub facing: f32,
    /// Seconds from a death to its replacement. `None` takes the definition's.
    pub respawn_time: Option<Interval>,
    /// The cap. `None` takes the definition's `max_active`.
    pub max_instances: Option<u32>,
    /// Seconds before the first fill.
    #[serde(default)]
    pub initial_delay: f64,
    /// Replaces the definition's `roam_radius`.
    pub wander_radius: Option<f32>,
    /// Waypoints, relative to `at` and turned with `facing`. `None` takes the definition's.
    pub patrol_points: Option<Vec<[f32; 3]>>,
    /// False leaves it empty until the host asks for a spawn or starts a timer.
    #[serde(default = "yes")]
    pub spawn_on_start: bool,
    /// The pack that its NPCs join.
    pub pack: Option<String>,
    /// Starting values for the keys of its tree, over those of its definition.
    #[serde(default, with = "starting_values")]
    pub with: BTreeMap<String, Value>,
    #[serde(rename = "respawn_time_max", skip_serializing_if = "Option::is_none")]
    pub(super) stored_top: Option<f64>,
    /// The name of a path, which it walks in its patrol mode in place of any waypoints.
    pub path: Option<String>,
    /// Its room. `None` takes its pack's.
    pub bounds: Option<Bounds>,
    /// An expression over the world's keys. While it is false nothing spawns, and those who have go once they are at peace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
}

impl SpawnPoint {
    /// A point with every other setting at its default.
    pub fn new(name: impl Into<String>, npc: impl Into<String>, at: [f32; 3]) -> SpawnPoint {
        SpawnPoint {
            name: name.into(),
            npc: npc.into(),
            at,
            facing: 0.0,
            respawn_time: None,
            max_instances: None,
            initial_delay: 0.0,
            wander_radius: None,
            patrol_points: None,
            spawn_on_start: true,
            pack: None,
            with: BTreeMap::new(),
            stored_top: None,
            path: None,
            bounds: None,
            when: None,
        }
    }

    pub(crate) fn respawn_seconds(&self) -> Option<Interval> {
        Interval::with_top(self.respawn_time, self.stored_top)
    }

    pub(crate) fn check(&self, known: &dyn Catalogue, checks: &mut Checks) {
        known.require(Named::Definition, &self.npc, "npc", checks);
        known.check_starting_values(&self.npc, &self.with, checks);
        checks.point("at", &self.at);
        checks.range("facing", self.facing, ..);
        Interval::check_seconds("respawn_time", self.respawn_seconds(), checks);
        Bounds::check_if_set(&self.bounds, checks);
        if let Some(path) = &self.path {
            known.require(Named::Path, path, "path", checks);
        }
        checks.range_if_set("max_instances", self.max_instances, 0.0..=MAX_POPULATION);
        checks.range("initial_delay", self.initial_delay, 0.0..);
        checks.range_if_set("wander_radius", self.wander_radius, 0.0..);
        checks.points("patrol_points", self.patrol_points.as_deref().unwrap_or_default());
    }
}

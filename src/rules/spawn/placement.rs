use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::Checks;
use crate::blackboard::{Value, starting_values};
use crate::rules::Bounds;

/// How an NPC enters the world. A definition's name converts to one with nothing else set.
///
/// ```
/// let mut guard = aggro::Placement::new("guard");
/// guard.patrol_points = Some(vec![[0.0, 0.0, 0.0], [800.0, 0.0, 0.0]]);
/// guard.pack = Some("gate".into());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Placement {
    /// Its definition.
    pub npc: String,
    /// Its spawn anchor. `None` is where the host says it is.
    pub anchor: Option<[f32; 3]>,
    /// The anchor's facing, in degrees as [`Up`](crate::Up) says.
    pub facing: f32,
    /// Waypoints, relative to the anchor and turned with its facing. `None` takes the definition's.
    pub patrol_points: Option<Vec<[f32; 3]>>,
    /// `None` takes the definition's.
    pub roam_radius: Option<f32>,
    /// The pack that it joins.
    pub pack: Option<String>,
    /// The route that it walks. An NPC with a route never leashes or resets.
    pub route: Option<String>,
    /// `None` takes the definition's.
    pub faction: Option<String>,
    /// `None` takes the definition's.
    pub level: Option<u32>,
    /// Starting values for the keys of its tree, over those of its definition.
    #[serde(default, with = "starting_values")]
    pub with: BTreeMap<String, Value>,
    /// The name of a path, which it walks in its patrol mode in place of any waypoints.
    pub path: Option<String>,
    /// Its room. `None` takes its pack's.
    pub bounds: Option<Bounds>,
}

impl Placement {
    /// An NPC of this definition, with nothing else set.
    pub fn new(npc: impl Into<String>) -> Placement {
        Placement { npc: npc.into(), ..Placement::default() }
    }

    pub(crate) fn check(&self, checks: &mut Checks) {
        if let Some(anchor) = &self.anchor {
            checks.point("anchor", anchor);
        }
        checks.range("facing", self.facing, ..);
        Bounds::check_if_set(&self.bounds, checks);
        checks.points("patrol_points", self.patrol_points.as_deref().unwrap_or_default());
        checks.range_if_set("roam_radius", self.roam_radius, 0.0..);
    }
}

impl From<&str> for Placement {
    fn from(npc: &str) -> Placement {
        Placement::new(npc)
    }
}

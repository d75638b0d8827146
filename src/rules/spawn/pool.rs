use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Catalogue, MAX_POPULATION, Named};
use crate::base::{Checks, one};

/// Spawn points that take turns, as for a rare that may be in any of several places.
///
/// Its points spawn only when it picks them. After a death or a removal, and that point's respawn time, it picks again
/// among the empty ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnPool {
    /// Unique among a director's spawners.
    pub name: String,
    /// The names of its spawn points. Each may be in one pool.
    pub points: Vec<String>,
    /// How many of them are filled at once.
    #[serde(default = "one")]
    pub max_alive: u32,
    /// Each point's share of the picks. `None` is even.
    pub weights: Option<Vec<f64>>,
    /// As [a point's](crate::SpawnPoint::when), for all its points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
}

impl SpawnPool {
    /// A pool that keeps one of these points filled.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = impl Into<String>>) -> SpawnPool {
        SpawnPool {
            name: name.into(),
            points: points.into_iter().map(Into::into).collect(),
            max_alive: 1,
            weights: None,
            when: None,
        }
    }

    pub(crate) fn weight(&self, index: usize) -> f64 {
        self.weights.as_ref().and_then(|weights| weights.get(index)).copied().unwrap_or(1.0)
    }

    pub(crate) fn check(&self, known: &dyn Catalogue, checks: &mut Checks) {
        if self.points.is_empty() {
            checks.error("points", "a pool has no points", "name at least one spawn point");
        }
        let mut listed = FxHashSet::default();
        for (index, point) in self.points.iter().enumerate() {
            let setting = format!("points.{index}");
            known.require(Named::Point, point, &setting, checks);
            if !listed.insert(point) {
                checks.error(
                    &setting,
                    format!("spawn point `{point}` is listed twice"),
                    "use `weights` to favour it",
                );
            }
        }
        checks.range("max_alive", self.max_alive, 0.0..=MAX_POPULATION);
        let Some(weights) = &self.weights else { return };
        if weights.len() != self.points.len() {
            checks.error(
                "weights",
                format!("there are {} weights for {} points", weights.len(), self.points.len()),
                "give one weight for each point",
            );
        } else if weights.iter().all(|&weight| weight == 0.0) {
            checks.error("weights", "every weight is zero", "give at least one point a weight above zero");
        }
        for (index, &weight) in weights.iter().enumerate() {
            checks.range(&format!("weights.{index}"), weight, 0.0..=1e12);
        }
    }
}

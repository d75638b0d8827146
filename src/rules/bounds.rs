//! Rooms, and the settings that a pack shares.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::{Checks, Up};

/// A room, by the two ground coordinates of the world. An NPC that leaves it in combat leashes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Bounds {
    /// A box along the axes.
    Box {
        /// The lowest corner.
        min: [f32; 2],
        /// The highest corner.
        max: [f32; 2],
    },
    /// Three or more corners, in order round the edge.
    Polygon(Vec<[f32; 2]>),
}

impl Bounds {
    /// Whether a place is inside or on the edge, at any height.
    pub fn contains(&self, at: [f32; 3], up: Up) -> bool {
        let Vec2 { x, y } = up.ground(at.into());
        match self {
            Bounds::Box { min, max } => (min[0]..=max[0]).contains(&x) && (min[1]..=max[1]).contains(&y),
            Bounds::Polygon(corners) => encloses(corners, x.into(), y.into()),
        }
    }

    pub(crate) fn check_if_set(bounds: &Option<Bounds>, checks: &mut Checks) {
        match bounds {
            Some(Bounds::Box { min, max }) => {
                checks.point("bounds.min", min);
                checks.point("bounds.max", max);
                checks.corners("bounds.max", min, max);
            }
            Some(Bounds::Polygon(corners)) => {
                if corners.len() < 3 {
                    checks.error(
                        "bounds",
                        format!("a polygon needs three points, and this has {}", corners.len()),
                        "add a point, or use `Box(min: (x, y), max: (x, y))`",
                    );
                }
                checks.point("bounds", corners.as_flattened());
            }
            None => {}
        }
    }
}

/// Counts the edges that a ray toward +x crosses.
fn encloses(corners: &[[f32; 2]], x: f64, y: f64) -> bool {
    let mut is_inside = false;
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [ax, ay] = from.map(f64::from);
        let [bx, by] = to.map(f64::from);
        let side = (bx - ax) * (y - ay) - (by - ay) * (x - ax);
        if side == 0.0 && (x - ax) * (x - bx) <= 0.0 && (y - ay) * (y - by) <= 0.0 {
            return true;
        }
        if (ay > y) != (by > y) && (side > 0.0) == (by > ay) {
            is_inside = !is_inside;
        }
    }
    is_inside
}

/// The settings of one pack. A pack needs none to exist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pack {
    /// The name that its members give as their `pack`.
    pub name: String,
    /// Whether its dead come back from their spawn points when its living reset.
    #[serde(default)]
    pub respawn_on_reset: bool,
    /// Whether its dead wait until all are dead, and then come back at once.
    #[serde(default)]
    pub respawn_together: bool,
    /// The room of each member that has none of its own.
    pub bounds: Option<Bounds>,
}

impl Pack {
    /// A pack with every setting at its default.
    pub fn new(name: impl Into<String>) -> Pack {
        Pack { name: name.into(), respawn_on_reset: false, respawn_together: false, bounds: None }
    }
}

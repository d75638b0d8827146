use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::base::Checks;

/// One point of a path. A bare place converts to one with no wait.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathPoint {
    /// Where, in world coordinates.
    pub at: [f32; 3],
    /// Seconds to stand there.
    pub wait: f64,
    /// Which way to turn there, in degrees as [`Up`](crate::Up) says.
    pub facing: Option<f32>,
}

impl From<[f32; 3]> for PathPoint {
    fn from(at: [f32; 3]) -> PathPoint {
        PathPoint { at, wait: 0.0, facing: None }
    }
}

pub(crate) fn check_path(setting: &str, points: &[PathPoint], checks: &mut Checks) {
    if points.is_empty() {
        checks.error(setting, "a path has no points", "give it at least one");
    }
    checks.each(setting, points, |point, checks| {
        checks.point("at", &point.at);
        checks.range("wait", point.wait, 0.0..);
        checks.range_if_set("facing", point.facing, ..);
    });
}

/// Reads `(x, y, z)` or `(at: (x, y, z), wait: 5, facing: 90)`.
impl<'de> Deserialize<'de> for PathPoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PointVisitor)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LongForm {
    at: [f32; 3],
    #[serde(default)]
    wait: f64,
    facing: Option<f32>,
}

struct PointVisitor;

impl<'de> Visitor<'de> for PointVisitor {
    type Value = PathPoint;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a point such as (0, 0, 0) or (at: (0, 0, 0), wait: 5)")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<PathPoint, A::Error> {
        match Vec::<f32>::deserialize(SeqAccessDeserializer::new(parts))?[..] {
            [x, y, z] => Ok([x, y, z].into()),
            ref other => Err(de::Error::invalid_length(other.len(), &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<PathPoint, A::Error> {
        let LongForm { at, wait, facing } = LongForm::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(PathPoint { at, wait, facing })
    }
}

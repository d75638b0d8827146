//! A setting that a file may give as one number or as a range.

use std::ops::RangeInclusive;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::{Checks, Random};

/// One number, or a range that is rolled each time. In Rust, write `30.0.into()` or `(20.0..=60.0).into()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl From<f64> for Interval {
    fn from(number: f64) -> Interval {
        Interval { low: number, high: number }
    }
}

impl From<RangeInclusive<f64>> for Interval {
    fn from(range: RangeInclusive<f64>) -> Interval {
        Interval { low: *range.start(), high: *range.end() }
    }
}

impl Interval {
    /// As a time, one that never comes.
    pub const NEVER: Interval = Interval { low: f64::INFINITY, high: f64::INFINITY };

    /// Stored spawners may hold a range's top in a field of its own, `respawn_time_max`.
    pub(super) fn with_top(given: Option<Interval>, top: Option<f64>) -> Option<Interval> {
        top.map(|high| Interval { low: given.map_or(0.0, |given| given.low), high }).or(given)
    }

    /// One number uses up no roll.
    pub(crate) fn roll(self, random: &mut Random) -> f64 {
        if self.high > self.low { random.between(self.low, self.high) } else { self.low }
    }

    pub(crate) fn check_seconds(setting: &str, seconds: Option<Interval>, checks: &mut Checks) {
        if let Some(seconds) = seconds.filter(|&seconds| seconds != Interval::NEVER) {
            seconds.check(setting, 0.0.., checks);
        }
    }

    pub(crate) fn check(
        self,
        setting: &str,
        allowed: impl std::ops::RangeBounds<f64> + Clone,
        checks: &mut Checks,
    ) {
        let Interval { low, high } = self;
        checks.range(setting, low, allowed.clone());
        if low > high {
            checks.error(
                setting,
                "this range is backwards",
                format!("write the lower number first, as in ({high}, {low})"),
            );
        } else if allowed.contains(&low) {
            checks.range(setting, high, allowed);
        }
    }
}

impl Serialize for Interval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.low == self.high {
            self.low.serialize(serializer)
        } else {
            (self.low, self.high).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Interval {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IntervalVisitor)
    }
}

struct IntervalVisitor;

impl<'de> Visitor<'de> for IntervalVisitor {
    type Value = Interval;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a number, a range such as (20, 60), or for a time `Never`")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Interval, E> {
        Ok(number.into())
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Interval, E> {
        if word == "Never" {
            Ok(Interval::NEVER)
        } else {
            Err(de::Error::invalid_type(de::Unexpected::Str(word), &self))
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Interval, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Interval, E> {
        self.visit_f64(number as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, ends: A) -> Result<Interval, A::Error> {
        match Vec::<f64>::deserialize(SeqAccessDeserializer::new(ends))?[..] {
            [low, high] => Ok(Interval { low, high }),
            ref other => Err(de::Error::invalid_length(other.len(), &self)),
        }
    }
}

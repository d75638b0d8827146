//! A setting that a file may give as one number or as a range.

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::base::checks::Checks;
use crate::base::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    const NEVER: Interval = Interval { low: f64::INFINITY, high: f64::INFINITY };

    /// From the two fields that a public type keeps it in.
    pub fn of(low: Option<f64>, high: Option<f64>) -> Option<Interval> {
        let low = low.or(high.map(|_| 0.0))?;
        Some(Interval { low, high: high.unwrap_or(low) })
    }

    /// Its top, unless it is one number.
    pub fn top(self) -> Option<f64> {
        (self.high != self.low).then_some(self.high)
    }

    /// One number uses up no roll.
    pub fn roll(self, random: &mut Random) -> f64 {
        if self.high > self.low { random.between(self.low, self.high) } else { self.low }
    }

    pub fn check_seconds(setting: &str, seconds: Option<Interval>, checks: &mut Checks) {
        if let Some(seconds) = seconds.filter(|&seconds| seconds != Interval::NEVER) {
            seconds.check(setting, 0.0.., checks);
        }
    }

    pub fn check(self, setting: &str, allowed: impl std::ops::RangeBounds<f64> + Clone, checks: &mut Checks) {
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
        Ok(Interval { low: number, high: number })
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

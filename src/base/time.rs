//! Game time, in whole nanoseconds, so that deadlines are as sharp after a year as on the first tick.

use serde::{Deserialize, Serialize};

const NANOS_PER_SECOND: f64 = 1e9;
const SECONDS_PER_YEAR: f64 = 365.0 * 86_400.0;

/// A moment of game time.
///
/// ```
/// use aggro::Time;
///
/// let deadline = Time::from_secs(10.0).after(2.5);
/// assert_eq!(deadline.since(Time::ZERO), 12.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename = "AggroTime")]
pub struct Time(pub(crate) i64);

impl Time {
    /// The moment a director starts.
    pub const ZERO: Time = Time(0);

    /// The moment this many seconds after [`Time::ZERO`]. NaN counts as zero.
    pub fn from_secs(seconds: f64) -> Time {
        Time(nanos(seconds))
    }

    /// Seconds since [`Time::ZERO`].
    #[inline]
    pub fn as_secs(self) -> f64 {
        self.0 as f64 / NANOS_PER_SECOND
    }

    /// The moment this many seconds later. NaN counts as zero.
    #[must_use]
    #[inline]
    pub fn after(self, seconds: f64) -> Time {
        Time(self.0.saturating_add(nanos(seconds)))
    }

    /// Whether no clock will ever reach it.
    pub(crate) fn is_never(self) -> bool {
        self > Clock::END
    }

    /// This moment, moved on by the time from `start` to `end`.
    pub(crate) fn later_by(self, end: Time, start: Time) -> Time {
        Time(self.0.saturating_add(end.0.saturating_sub(start.0)))
    }

    /// Seconds from `earlier` to this moment, or zero if it is not earlier.
    #[inline]
    pub fn since(self, earlier: Time) -> f64 {
        Time(self.0.saturating_sub(earlier.0).max(0)).as_secs()
    }
}

#[inline]
pub(crate) fn nanos(seconds: f64) -> i64 {
    (seconds * NANOS_PER_SECOND + 0.5f64.copysign(seconds)) as i64
}

/// Sums the host's `dt`s, carrying the part of a nanosecond that each leaves over.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub now: Time,
    pub carry: f64,
}

impl Clock {
    /// Leaves room above the clock for any deadline to lie in its future.
    pub const END: Time = Time(i64::MAX / 4 * 3);

    /// Returns false, having done nothing, if `dt` is not positive and finite, or the clock is spent.
    pub fn advance(&mut self, dt: f64) -> bool {
        if !(dt > 0.0 && dt.is_finite()) || self.now >= Self::END {
            return false;
        }
        let exact = dt.min(SECONDS_PER_YEAR) * NANOS_PER_SECOND + self.carry;
        let whole = exact.round().max(0.0);
        self.carry = exact - whole;
        self.now = Time(self.now.0.saturating_add(whole as i64)).min(Self::END);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_steps_stay_exact_after_a_year() {
        let mut clock = Clock::default();
        clock.advance(SECONDS_PER_YEAR);
        let start = clock.now;
        for _ in 0..144 * 600 {
            clock.advance(1.0 / 144.0);
        }
        assert_eq!(clock.now.since(start), 600.0);
    }

    #[test]
    fn bad_steps_are_ignored() {
        let mut clock = Clock::default();
        for dt in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert!(!clock.advance(dt));
        }
        assert_eq!(clock.now, Time::ZERO);
    }
}

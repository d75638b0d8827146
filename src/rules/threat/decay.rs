//! How threat fades with time.

use serde::{Deserialize, Serialize};

use crate::base::Time;

/// How threat fades.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Decay {
    /// It does not.
    Off,
    /// By a share of what is left.
    Exponential {
        /// The share lost each second, from 0 to 1.
        per_second: f64,
    },
    /// By a fixed amount, once the source has gone quiet.
    Linear {
        /// The amount lost each second.
        per_second: f64,
        /// Seconds with nothing but proximity threat before it starts.
        #[serde(default)]
        after: f64,
    },
}

/// A [`Decay`] with its logarithm taken beforehand, since `pow` costs several times what `exp` does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fade {
    Off,
    /// `usual` is a common number of nanoseconds between two readings, with the share that is left after it.
    Exponential {
        exponent: f64,
        usual: (i64, f64),
    },
    Linear {
        per_second: f64,
        after: f64,
    },
}

impl Fade {
    pub fn new(decay: Decay, usual_step: i64) -> Fade {
        match decay {
            Decay::Exponential { per_second } if per_second > 0.0 => {
                let exponent = exponent(per_second);
                Fade::Exponential { exponent, usual: (usual_step, share_left(exponent, usual_step)) }
            }
            Decay::Linear { per_second, after } => Fade::Linear { per_second: per_second.max(0.0), after },
            _ => Fade::Off,
        }
    }
    /// What is left by `now` of a value stored at `stored_at`. It may be negative.
    #[inline(always)]
    pub fn apply(&self, value: f64, stored_at: Time, quiet_since: Time, now: Time) -> f64 {
        if now <= stored_at {
            return value;
        }
        let elapsed = now.0.saturating_sub(stored_at.0);
        match *self {
            Fade::Exponential { usual: (step, share), .. } if elapsed == step => value * share,
            Fade::Exponential { exponent, .. } => value * share_left(exponent, elapsed),
            Fade::Off => value,
            Fade::Linear { per_second, after } => {
                value - per_second * now.since(stored_at.max(quiet_since.after(after)))
            }
        }
    }
}

#[inline(never)]
fn share_left(exponent: f64, nanos: i64) -> f64 {
    libm::exp(exponent * Time(nanos).as_secs())
}

fn exponent(rate: f64) -> f64 {
    libm::log1p(-rate.min(1.0))
}

/// What is left of `threat` after losing the share `rate` each second for `dt` seconds.
///
/// The result is the same however the time is split. A `rate` or `dt` that is not above zero takes
/// nothing off, and a `threat` that is negative or not finite counts as zero.
///
/// ```
/// assert!((aggro::apply_decay(100.0, 0.05, 1.0) - 95.0).abs() < 1e-9);
/// ```
pub fn apply_decay(threat: f64, rate: f64, dt: f64) -> f64 {
    let threat = if threat.is_finite() { threat.max(0.0) } else { 0.0 };
    if rate > 0.0 && dt > 0.0 { threat * libm::exp(exponent(rate) * dt) } else { threat }
}

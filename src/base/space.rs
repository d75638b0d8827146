//! Units and axes: what "a metre", "up" and "facing" mean in the host's world.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The scale at which the manual and `aggro nodes` quote default distances.
pub(crate) const STANDARD_UNITS_PER_METRE: f32 = 100.0;

/// Which axis points at the sky.
///
/// A facing is in degrees about this axis, counter-clockwise from +X seen from above: toward +Y
/// with Z up, toward -Z with Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Up {
    /// The ground is X and Z.
    Y,
    /// The ground is X and Y.
    #[default]
    Z,
}

impl Up {
    /// The point seen from above.
    #[inline]
    pub(crate) fn flatten(self, point: Vec3) -> Vec2 {
        match self {
            Up::Y => Vec2::new(point.x, -point.z),
            Up::Z => Vec2::new(point.x, point.y),
        }
    }

    /// A level offset, given as seen from above.
    pub(crate) fn level(self, offset: Vec2) -> Vec3 {
        match self {
            Up::Y => Vec3::new(offset.x, 0.0, -offset.y),
            Up::Z => offset.extend(0.0),
        }
    }

    /// The place at height zero with these two ground coordinates.
    pub(crate) fn place(self, [a, b]: [f32; 2]) -> [f32; 3] {
        match self {
            Up::Y => [a, 0.0, b],
            Up::Z => [a, b, 0.0],
        }
    }

    /// The two coordinates by which an obstacle or a room is written: the reverse of `place`.
    pub(crate) fn ground(self, at: Vec3) -> Vec2 {
        Vec2::new(at.x, if self == Up::Y { at.z } else { at.y })
    }

    #[inline]
    pub(crate) fn height(self, point: Vec3) -> f32 {
        match self {
            Up::Y => point.y,
            Up::Z => point.z,
        }
    }

    /// The point turned so that X and Y are the ground and Z is the height.
    #[inline]
    pub(crate) fn to_z_up(self, point: Vec3) -> Vec3 {
        self.flatten(point).extend(self.height(point))
    }

    #[inline]
    pub(crate) fn ground_distance(self, a: Vec3, b: Vec3) -> f32 {
        self.flatten(a - b).length()
    }

    /// Turns an offset about the up axis. `libm` gives the same bits on every platform.
    #[inline]
    pub(crate) fn turn(self, offset: Vec3, degrees: f32) -> Vec3 {
        if degrees == 0.0 {
            return offset;
        }
        let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
        let flat = self.flatten(offset);
        offset - self.level(flat) + self.level(Vec2::new(cos as f32, sin as f32).rotate(flat))
    }

    /// The level direction, of length one, that a facing looks along.
    pub fn direction(self, degrees: f32) -> [f32; 3] {
        self.turn(Vec3::X, degrees).into()
    }

    /// The facing that looks along a direction, in degrees.
    pub fn facing(self, direction: [f32; 3]) -> f32 {
        let flat = self.flatten(direction.into());
        libm::atan2f(flat.y, flat.x).to_degrees()
    }

    /// The facing that looks from one place to another, in degrees.
    pub fn bearing(self, from: [f32; 3], to: [f32; 3]) -> f32 {
        self.facing((Vec3::from(to) - Vec3::from(from)).into())
    }

    /// The place at the same height that lies this far from `from`, along a facing.
    pub fn offset(self, from: [f32; 3], degrees: f32, distance: f32) -> [f32; 3] {
        (Vec3::from(from) + Vec3::from(self.direction(degrees)) * distance).into()
    }
}

/// A length in a node's settings: the host's units when a file gives it, metres when it is a default.
///
/// Read it with [`Context::length`](crate::Context::length). A negative one is a load error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    amount: f32,
    in_metres: bool,
}

impl Distance {
    /// A length that scales with [`Settings::units_per_metre`](crate::Settings::units_per_metre).
    pub const fn metres(amount: f32) -> Distance {
        Distance { amount, in_metres: true }
    }

    /// A length in the host's own units.
    pub const fn units(amount: f32) -> Distance {
        Distance { amount, in_metres: false }
    }

    #[inline]
    pub(crate) fn resolve(self, units_per_metre: f32) -> f32 {
        if self.in_metres { self.amount * units_per_metre } else { self.amount }
    }
}

impl Serialize for Distance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f32(self.resolve(STANDARD_UNITS_PER_METRE))
    }
}

impl<'de> Deserialize<'de> for Distance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f32::deserialize(deserializer)? {
            amount if amount >= 0.0 => Ok(Distance::units(amount)),
            amount => Err(de::Error::custom(format!("{amount} is out of range: a distance is 0 or more"))),
        }
    }
}

/// A position from outside, unless part of it is NaN or infinite.
#[inline]
pub(crate) fn finite(point: [f32; 3]) -> Option<Vec3> {
    // Any part that is not finite makes this sum a NaN, so one test serves for three.
    let point = Vec3::from(point);
    (point.element_sum() * 0.0 == 0.0 || point.is_finite()).then_some(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_is_counter_clockwise_and_keeps_height() {
        assert!(Up::Z.turn(Vec3::new(1.0, 0.0, 5.0), 90.0).abs_diff_eq(Vec3::new(0.0, 1.0, 5.0), 1e-6));
        assert!(Up::Y.turn(Vec3::new(1.0, 5.0, 0.0), 90.0).abs_diff_eq(Vec3::new(0.0, 5.0, -1.0), 1e-6));
        assert_eq!(Up::Y.facing([0.0, 0.0, -1.0]), 90.0);
    }
}

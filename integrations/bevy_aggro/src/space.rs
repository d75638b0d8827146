//! The director's units, and what they mean for a `Transform`.

use aggro::{Settings, Up};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};

/// A copy of the director's units, as [`Aggro`](crate::Aggro) is out of the world while it calls the host.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub per_metre: f32,
    /// Y in 3D, and Z in 2D.
    pub up: Up,
}

impl Space {
    /// For content that states no units.
    pub const DEFAULT: Space = Space { per_metre: 1.0, up: Up::Y };

    pub fn new(settings: &Settings) -> Space {
        Space { per_metre: settings.units_per_metre, up: settings.up }
    }

    pub fn of(world: &World) -> Space {
        world.get_resource().copied().unwrap_or(Space::DEFAULT)
    }

    pub fn is_2d(self) -> bool {
        self.up == Up::Z
    }

    /// A place as the director is to see it. In 2D, Z is the order of drawing and no height.
    pub fn ground(self, at: Vec3) -> Vec3 {
        if self.is_2d() { at.with_z(0.0) } else { at }
    }

    /// Where a body that is not turned looks.
    pub fn forward(self) -> Vec3 {
        if self.is_2d() { Vec3::X } else { Vec3::NEG_Z }
    }

    /// The facing that looks along a direction, unless that is straight up or down.
    pub fn heading(self, direction: Vec3) -> Option<f32> {
        let level = if self.is_2d() { direction.with_z(0.0) } else { direction.with_y(0.0) };
        level.try_normalize().map(|level| self.up.facing(level.into()))
    }

    /// The rotation of a body with this facing.
    pub fn rotation(self, degrees: f32) -> Quat {
        let turn = degrees - self.up.facing(self.forward().into());
        // `aggro`'s sine and cosine are the same on every platform, and those behind `Quat`'s own are not.
        let [cos, sin, _] = Up::Z.direction(turn / 2.0);
        unit(if self.is_2d() {
            Quat::from_xyzw(0.0, 0.0, sin, cos)
        } else {
            Quat::from_xyzw(0.0, sin, 0.0, cos)
        })
    }
}

pub(crate) fn unit(rotation: Quat) -> Quat {
    bevy_math::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

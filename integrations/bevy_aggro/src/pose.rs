//! Where entities are and which way they face, in world space.
//!
//! `GlobalTransform` is a frame behind in `FixedUpdate`, and unset on a new entity, so this works from
//! the `Transform`s.

use aggro::Up;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Quat, Vec3};
use bevy_transform::components::Transform;

use crate::disabled::is_disabled;

/// Ends the climb if parents form a loop.
const MOST_ANCESTORS: usize = 256;
/// `aggro` measures a facing from +X, and Bevy's forward is -Z.
const FORWARD_DEGREES: f32 = 90.0;

/// `None` for an entity that is gone, is disabled, or has no finite place.
pub(crate) fn position(world: &World, entity: Entity) -> Option<Vec3> {
    if is_disabled(world, entity) {
        return None;
    }
    let local = world.get::<Transform>(entity)?.translation;
    Some(parent_space(world, entity).transform_point3(local)).filter(|at| at.is_finite())
}

pub(crate) fn set_position(world: &mut World, entity: Entity, to: Vec3) {
    let Some(space) = from_world_space(world, entity) else { return };
    let local = space.transform_point3(to);
    if local.is_finite()
        && let Some(mut transform) = world.get_mut::<Transform>(entity)
    {
        transform.translation = local;
    }
}

pub(crate) fn facing(world: &World, entity: Entity) -> f32 {
    // `mul_vec3` may assert that a quaternion is normalised, and the game's need not be.
    let rotation = world.get::<Transform>(entity).map(|transform| unit(transform.rotation));
    let forward = rotation.unwrap_or_default() * Vec3::NEG_Z;
    heading(parent_space(world, entity).transform_vector3(forward)).unwrap_or(FORWARD_DEGREES)
}

pub(crate) fn set_facing(world: &mut World, entity: Entity, degrees: f32) {
    let forward = rotation(degrees) * Vec3::NEG_Z;
    if let Some(space) = from_world_space(world, entity)
        && let Some(local) = heading(space.transform_vector3(forward))
        && let Some(mut transform) = world.get_mut::<Transform>(entity)
    {
        transform.rotation = rotation(local);
    }
}

/// The facing that looks along a direction, unless that is straight up or down.
pub(crate) fn heading(direction: Vec3) -> Option<f32> {
    direction.with_y(0.0).try_normalize().map(|level| Up::Y.facing(level.into()))
}

pub(crate) fn rotation(degrees: f32) -> Quat {
    unit(Quat::from_rotation_y((degrees - FORWARD_DEGREES).to_radians()))
}

fn unit(rotation: Quat) -> Quat {
    bevy_math::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

fn parent_space(world: &World, entity: Entity) -> Affine3A {
    let mut space = Affine3A::IDENTITY;
    let mut child = entity;
    for _ in 0..MOST_ANCESTORS {
        let Some(&ChildOf(parent)) = world.get(child) else { break };
        let Some(above) = world.get::<Transform>(parent) else { break };
        space = above.with_rotation(unit(above.rotation)).compute_affine() * space;
        child = parent;
    }
    space
}

/// `None` under a parent that is scaled to nothing.
fn from_world_space(world: &World, entity: Entity) -> Option<Affine3A> {
    let space = parent_space(world, entity);
    space.matrix3.determinant().is_normal().then(|| space.inverse())
}

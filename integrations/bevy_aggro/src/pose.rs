//! Where entities are and which way they face, in world space.
//!
//! `GlobalTransform` is a frame behind in `FixedUpdate`, and unset on a new entity, so this works from
//! the `Transform`s.

use aggro::Up;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Quat, Vec3};
use bevy_transform::components::Transform;

/// Ends the climb if parents form a loop.
const MOST_ANCESTORS: usize = 256;
/// `aggro` measures a facing from +X, and Bevy's forward is -Z.
const FORWARD_DEGREES: f32 = 90.0;

pub(crate) fn position(world: &World, entity: Entity) -> Option<Vec3> {
    let local = world.get::<Transform>(entity)?.translation;
    Some(parent_space(world, entity).transform_point3(local)).filter(|at| at.is_finite())
}

pub(crate) fn set_position(world: &mut World, entity: Entity, to: Vec3) {
    let local = from_world_space(world, entity).map(|space| space.transform_point3(to));
    if let Some((local, mut transform)) =
        local.filter(|at| at.is_finite()).zip(world.get_mut::<Transform>(entity))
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
    let local = from_world_space(world, entity).and_then(|space| heading(space.transform_vector3(forward)));
    if let Some((local, mut transform)) = local.zip(world.get_mut::<Transform>(entity)) {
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
    let parent = |&child: &Entity| world.get::<ChildOf>(child).map(ChildOf::parent);
    std::iter::successors(parent(&entity), parent)
        .take(MOST_ANCESTORS)
        .map_while(|ancestor| world.get::<Transform>(ancestor))
        .fold(Affine3A::IDENTITY, |space, above| {
            above.with_rotation(unit(above.rotation)).compute_affine() * space
        })
}

/// `None` under a parent that is scaled to nothing.
fn from_world_space(world: &World, entity: Entity) -> Option<Affine3A> {
    Some(parent_space(world, entity))
        .filter(|space| space.matrix3.determinant().is_normal())
        .map(|space| space.inverse())
}

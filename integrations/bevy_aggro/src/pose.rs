//! Where entities are and which way they face, in world space.
//!
//! `GlobalTransform` is a frame behind in `FixedUpdate`, and unset on a new entity, so this works from
//! the `Transform`s.

use aggro::Up;
use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

use crate::disabled::is_disabled;
use crate::space::{Space, unit};

/// Ends the climb if parents form a loop.
const MOST_ANCESTORS: usize = 256;

/// Which way an actor faces, in degrees from +X as [`Up`] says. On an entity that has it, the plugin reads and
/// writes this in place of the `Transform`'s rotation, so a sprite stays upright.
///
/// After [`AggroPlugin::without_turning`](crate::AggroPlugin::without_turning), every NPC has one.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct Facing(pub f32);

impl Facing {
    /// The direction that it looks along in a 2D game, of length one.
    pub fn direction(self) -> Vec2 {
        Vec3::from(Up::Z.direction(self.0)).truncate()
    }
}

/// It exists if new bodies get a [`Facing`].
#[derive(Resource, Default)]
pub(crate) struct NoTurning;

/// `None` for an entity that is gone, is disabled, or has no finite place. In 2D, its Z is zero.
pub(crate) fn position(world: &World, entity: Entity) -> Option<Vec3> {
    Some(Space::of(world).ground(translation(world, entity)?))
}

/// As [`position`], with the Z that it is drawn at.
pub(crate) fn translation(world: &World, entity: Entity) -> Option<Vec3> {
    if is_disabled(world, entity) {
        return None;
    }
    let local = world.get::<Transform>(entity)?.translation;
    Some(parent_space(world, entity).transform_point3(local)).filter(|at| at.is_finite())
}

/// In 2D, the entity keeps its Z.
pub(crate) fn set_position(world: &mut World, entity: Entity, to: Vec3) {
    let is_2d = Space::of(world).is_2d();
    let Some(space) = from_world_space(world, entity) else { return };
    let local = space.transform_point3(to);
    if local.is_finite()
        && let Some(mut transform) = world.get_mut::<Transform>(entity)
    {
        transform.translation = if is_2d { local.with_z(transform.translation.z) } else { local };
    }
}

pub(crate) fn facing(world: &World, entity: Entity) -> f32 {
    if let Some(&Facing(degrees)) = world.get(entity) {
        return if degrees.is_finite() { degrees } else { 0.0 };
    }
    let space = Space::of(world);
    // `mul_vec3` may assert that a quaternion is normalised, and the game's need not be.
    let rotation = world.get::<Transform>(entity).map(|transform| unit(transform.rotation));
    let forward =
        parent_space(world, entity).transform_vector3(rotation.unwrap_or_default() * space.forward());
    space.heading(forward).or(space.heading(space.forward())).unwrap_or_default()
}

pub(crate) fn set_facing(world: &mut World, entity: Entity, degrees: f32) {
    if let Some(mut facing) = world.get_mut::<Facing>(entity) {
        facing.set_if_neq(Facing(degrees));
        return;
    }
    let space = Space::of(world);
    if let Some(to_local) = from_world_space(world, entity)
        && let Some(local) = space.heading(to_local.transform_vector3(space.up.direction(degrees).into()))
        && let Some(mut transform) = world.get_mut::<Transform>(entity)
    {
        transform.rotation = space.rotation(local);
    }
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
    let mut space = parent_space(world, entity);
    if Space::of(world).is_2d() {
        // A 2D game may scale Z to nothing, and that loses no place on the ground.
        space.matrix3.z_axis = bevy_math::Vec3A::Z;
    }
    space.matrix3.determinant().is_normal().then(|| space.inverse())
}

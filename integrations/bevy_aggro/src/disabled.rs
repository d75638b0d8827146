//! A disabled entity is out of the world: it has no position, so it neither thinks nor is seen.

use bevy_ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy_ecs::prelude::*;

use crate::Aggro;

/// Whether the entity has `Disabled`, or a disabling component of the game's own.
pub(crate) fn is_disabled(world: &World, entity: Entity) -> bool {
    let Some(filters) = world.get_resource::<DefaultQueryFilters>() else { return false };
    let Ok(body) = world.get_entity(entity) else { return false };
    filters.disabling_ids().any(|component| body.contains_id(component))
}

/// It may have been moved while it was away, and a sleeping NPC would not notice.
pub(crate) fn wake_when_enabled(enabled: On<Remove<Disabled>>, mut aggro: If<ResMut<Aggro>>) {
    aggro.wake(enabled.entity);
}

//! Pets and their owners.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::{Aggro, Problem};

/// Makes an [`Npc`](crate::Npc) the pet of another actor, from the first fixed tick at which both have
/// joined. Removing it frees the pet.
///
/// A pet has its owner's faction, measures its leash from its owner, joins its owner's fights, and earns
/// it rewards. One that would make a ring of owners is removed, with a [`Problem`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct Owner(#[entities] pub Entity);

/// Compares on every tick, as either actor may join late, or start afresh.
pub(crate) fn sync(mut aggro: ResMut<Aggro>, pets: Query<(Entity, &Owner)>, mut commands: Commands) {
    let is_new = |&(pet, &Owner(owner)): &(Entity, &Owner)| {
        aggro.is_alive(pet)
            && aggro.contains(owner)
            && aggro.npc(pet).is_some_and(|npc| npc.owner() != Some(owner))
    };
    let changed: Vec<_> = pets.iter().filter(is_new).collect();
    // All are freed first, so that a link which is going away makes no ring.
    for &(pet, _) in &changed {
        free(&mut aggro, pet);
    }
    for (pet, &Owner(owner)) in changed {
        if let Err(error) = aggro.set_owner(pet, Some(owner)) {
            commands.entity(pet).try_remove::<Owner>();
            commands.queue(move |world: &mut World| Problem::Entity { entity: pet, error }.report(world));
        }
    }
}

pub(crate) fn free_when_removed(removal: On<Remove<Owner>>, mut aggro: If<ResMut<Aggro>>) {
    free(&mut aggro, removal.entity);
}

fn free(aggro: &mut Aggro, pet: Entity) {
    // It fails only for what is no living NPC, and so is no one's pet.
    _ = aggro.set_owner(pet, None);
}

//! Abilities are the game's: NPCs ask for them by message.

use std::collections::BTreeSet;

use aggro::{Ability, Ticket};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;

/// Out: an NPC wants to use one of its definition's abilities.
///
/// The NPC waits until a [`ProgressReport`](crate::ProgressReport) with this ticket says `Done` or
/// `Failed`. Report `Underway` first for one that takes time.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct UseAbility {
    /// Who.
    pub npc: Entity,
    /// Which ability.
    pub ability: Ability,
    /// On whom, if the NPC has a target.
    pub target: Option<Entity>,
    /// At what place, for an ability that is cast on the ground.
    pub at: Option<Vec3>,
    /// Names this use in reports and in [`CancelAbility`].
    pub ticket: Ticket,
}

/// Out: an NPC has broken off an ability. Later reports of the ticket are ignored.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CancelAbility {
    /// Who. The entity may have been despawned.
    pub npc: Entity,
    /// The ticket of the [`UseAbility`].
    pub ticket: Ticket,
}

/// The tags of the abilities that an NPC cannot use now, as during a cooldown. The game keeps it.
///
/// `AbilityReady` is false for them, and `PlayAbility` fails without asking.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
pub struct UnreadyAbilities(pub BTreeSet<String>);

//! What the game says has happened in a fight. Messages about the dead, or about entities that the
//! director does not know, are ignored, and so are amounts that are negative or not finite.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

use crate::inbox::Inbound;
use crate::{Aggro, Health, health};

/// In: hurts an actor. It lowers [`Health`], adds threat, and kills at zero.
///
/// It takes no health from an NPC that [is immune](aggro::NpcView::is_immune).
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Damage {
    /// Who is to blame. `None` is a fall or a trap, which adds no threat.
    pub from: Option<Entity>,
    /// Who is hurt.
    pub to: Entity,
    /// How much, after the game's own armour and resistances.
    pub amount: f64,
}

impl Damage {
    /// Damage from an entity, or from `None`.
    pub fn new(from: impl Into<Option<Entity>>, to: Entity, amount: f64) -> Damage {
        Damage { from: from.into(), to, amount }
    }
}

/// In: raises a living actor's [`Health`]. The NPCs that fight it share threat for what was restored,
/// or for the whole amount if it has no `Health`.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Heal {
    /// The healer. `None` adds no threat.
    pub from: Option<Entity>,
    /// Who is healed.
    pub to: Entity,
    /// How much.
    pub amount: f64,
}

impl Heal {
    /// A heal from an entity, or from `None`.
    pub fn new(from: impl Into<Option<Entity>>, to: Entity, amount: f64) -> Heal {
        Heal { from: from.into(), to, amount }
    }
}

/// In: makes an actor an NPC's target for a time.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Taunt {
    /// Who taunts.
    pub from: Entity,
    /// The NPC.
    pub to: Entity,
    /// For how long.
    pub seconds: f64,
}

impl Taunt {
    /// A taunt that lasts `seconds`.
    pub fn new(from: Entity, to: Entity, seconds: f64) -> Taunt {
        Taunt { from, to, seconds }
    }
}

/// In: kills an actor, whatever its health.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Kill {
    /// The killer.
    pub from: Option<Entity>,
    /// Who dies.
    pub to: Entity,
}

impl Kill {
    /// A kill by an entity, or by `None`.
    pub fn new(from: impl Into<Option<Entity>>, to: Entity) -> Kill {
        Kill { from: from.into(), to }
    }
}

/// Put on an actor that [`Damage`] or [`Kill`] has killed. The body is the game's to despawn.
///
/// To revive it, insert its [`Npc`](crate::Npc), [`Player`](crate::Player) or
/// [`Combatant`](crate::Combatant) again.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Clone, Debug, no_auto_register)]
#[non_exhaustive]
pub struct Dead;

impl Inbound for Damage {
    fn apply(self, world: &mut World) {
        let Damage { from, to, amount } = self;
        if !(is_amount(amount) && is_living_actor(world, to)) {
            return;
        }
        let is_hurt = !is_immune(world, to);
        if is_hurt {
            health::change(world, to, from, -amount);
        }
        if let Some(from) = from
            && let Some(mut aggro) = world.get_resource_mut::<Aggro>()
        {
            aggro.report_damage(from, to, amount);
        }
        if is_hurt && world.get::<Health>(to).is_some_and(|health| health.current() == 0.0) {
            Kill { from, to }.apply(world);
        }
    }
}

impl Inbound for Heal {
    fn apply(self, world: &mut World) {
        let Heal { from, to, amount } = self;
        if !(is_amount(amount) && is_living_actor(world, to)) {
            return;
        }
        let restored = health::change(world, to, from, amount).unwrap_or(amount);
        if let Some(from) = from
            && let Some(mut aggro) = world.get_resource_mut::<Aggro>()
        {
            aggro.report_heal(from, to, restored);
        }
    }
}

impl Inbound for Taunt {
    fn apply(self, world: &mut World) {
        if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
            aggro.taunt(self.to, self.from, self.seconds);
        }
    }
}

impl Inbound for Kill {
    fn apply(self, world: &mut World) {
        let Kill { from, to } = self;
        if !is_living_actor(world, to) {
            return;
        }
        health::change(world, to, from, f64::NEG_INFINITY);
        Aggro::with_host(world, |director, host| {
            director.report_death(host, to, from);
            host.insert_later(to, Dead);
        });
    }
}

fn is_amount(amount: f64) -> bool {
    amount >= 0.0 && amount.is_finite()
}

fn is_immune(world: &World, entity: Entity) -> bool {
    world.get_resource::<Aggro>().and_then(|aggro| aggro.npc(entity)).is_some_and(|npc| npc.is_immune())
}

fn is_living_actor(world: &World, entity: Entity) -> bool {
    world.get::<Dead>(entity).is_none()
        && world.get_resource::<Aggro>().is_some_and(|aggro| aggro.contains(entity))
}

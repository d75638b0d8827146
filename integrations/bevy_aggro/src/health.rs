//! Hit points.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

/// An actor's hit points. An NPC whose definition has a `health` attribute is given them.
///
/// An actor with none counts as unhurt, and dies only by [`Kill`](crate::Kill). Setting them adds no
/// threat and kills no one, so a game with health of its own can mirror it here.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct Health {
    // A scene or an inspector can write any number here, so read both through their methods.
    current: f64,
    max: f64,
}

impl Health {
    /// Full health. A negative or NaN `max` counts as zero.
    pub fn new(max: f64) -> Health {
        let max = limit(max, f64::MAX);
        Health { current: max, max }
    }

    /// What is left.
    pub fn current(&self) -> f64 {
        limit(self.current, self.max())
    }

    /// What there is when unhurt.
    pub fn max(&self) -> f64 {
        limit(self.max, f64::MAX)
    }

    /// What is left, from 0 to 1. With a `max` of zero there is nothing to lose, so it is 1.
    pub fn share(&self) -> f64 {
        if self.max() > 0.0 { self.current() / self.max() } else { 1.0 }
    }

    /// Sets what is left, between zero and `max`. NaN is ignored.
    pub fn set(&mut self, current: f64) {
        if !current.is_nan() {
            self.current = limit(current, self.max());
        }
    }
}

/// Keeps a number between zero and `most`. NaN counts as zero.
fn limit(value: f64, most: f64) -> f64 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

/// Out: damage, a heal, a kill or a leash has changed an actor's [`Health`].
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HealthChanged {
    /// Whose.
    pub actor: Entity,
    /// Who did it.
    pub by: Option<Entity>,
    /// What was gained, without overkill or overhealing. Damage is negative.
    pub amount: f64,
}

/// Returns what was gained, or `None` if the actor has no health.
pub(crate) fn change(world: &mut World, actor: Entity, by: Option<Entity>, wanted: f64) -> Option<f64> {
    let mut health = world.get_mut::<Health>(actor)?;
    let before = health.current();
    let mut after = *health;
    after.set(before + wanted);
    let amount = after.current() - before;
    if health.set_if_neq(after) {
        world.write_message(HealthChanged { actor, by, amount });
    }
    Some(amount)
}

//! What the game tells one NPC. Messages to anything but a living NPC are ignored.

use aggro::{Signal, Stance, Value};
use bevy_ecs::prelude::*;

use crate::Aggro;
use crate::inbox::Inbound;

/// In: sends an NPC a signal, which its reactions and `On` guards can answer.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SendSignal {
    /// The signal's actor, which content reads as `who`.
    pub from: Option<Entity>,
    /// The NPC.
    pub to: Entity,
    /// Which signal.
    pub signal: Signal,
    /// The signal's value.
    pub value: Option<Value<Entity>>,
}

impl SendSignal {
    /// A signal with no value, from an entity or from `None`.
    pub fn new(from: impl Into<Option<Entity>>, to: Entity, signal: impl Into<Signal>) -> SendSignal {
        SendSignal { from: from.into(), to, signal: signal.into(), value: None }
    }

    /// The same signal, with a value.
    #[must_use]
    pub fn with_value(self, value: Value<Entity>) -> SendSignal {
        SendSignal { value: Some(value), ..self }
    }
}

/// In: changes how readily an NPC fights, until the game or its tree changes that again.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SetStance {
    /// The NPC.
    pub to: Entity,
    /// Its new stance.
    pub stance: Stance,
}

impl SetStance {
    /// A new stance for an NPC.
    pub fn new(to: Entity, stance: Stance) -> SetStance {
        SetStance { to, stance }
    }
}

impl Inbound for SendSignal {
    fn apply(self, world: &mut World) {
        if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
            aggro.signal(self.to, self.signal, self.from, self.value);
        }
    }
}

impl Inbound for SetStance {
    fn apply(self, world: &mut World) {
        if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
            aggro.set_stance(self.to, self.stance);
        }
    }
}

//! What concerns no one actor: the world's keys, and noises.

use crate::director::{Director, Lookup};
use crate::{ActorId, Error, Order, Value};

impl<Id: ActorId> Director<Id> {
    /// Writes a key of the content's `World`, and wakes the NPCs whose guards read it. It fails if there is no such key,
    /// or that cannot hold the value.
    pub fn set_world_key(&mut self, key: &str, value: Value<Id>) -> Result<(), Error> {
        self.try_to_tell(Order::SetWorldKey { key: key.into(), value }).map(drop)
    }

    /// What a key of the content's `World` holds.
    pub fn world_key(&self, key: &str) -> Option<Value<Id>> {
        let value = self.core.groups.keys.world[self.core.content.0.world.index_of(key)?].clone();
        Some(
            value.map_actor(|actor| self.ids.id_of(actor).filter(|&id| self.ids.actor_of(id) == Some(actor))),
        )
    }

    /// Gives the signal `Heard`, with this place and with `who` made it, to each NPC that was within `radius` at its
    /// last think. Walls do not stop it.
    pub fn noise(&mut self, at: [f32; 3], radius: f32, who: Option<Id>) {
        self.tell(Order::Noise { who, at, radius });
    }
}

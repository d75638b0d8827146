//! What the game lends to its NPCs.
//!
//! A think only reads, so queries take `&self`. Actions take `&mut self`, and come after every NPC
//! has thought, in NPC order.

mod abilities;
mod custom;
mod event;
mod event_filter;
mod movement;
mod order;
mod phases;
mod reports;
mod settings;
mod spawning;

pub use abilities::{Abilities, Activation};
pub use custom::{Command, Data};
pub use event::*;
pub use movement::{Goal, Move, Movement};
pub use order::Order;
pub use reports::{Progress, Reports, Ticket};
pub use settings::*;
pub use spawning::{Loadout, Spawn, SpawnTicket, Spawned};

use crate::rules::Attitude;

/// The optional half of a host. Every method has a default, so `impl Host for Game {}` will do.
///
/// The host is lent to the director for each call and never stored, so it may be a bundle of borrows
/// that lasts one frame.
#[allow(unused_variables)]
pub trait Host: Movement + Abilities {
    /// Whether the NPC is aware of the other at all. False for stealth or another phase.
    fn can_sense(&self, npc: Self::Id, other: Self::Id) -> bool {
        true
    }

    /// Whether nothing blocks the NPC's view of the other.
    fn has_line_of_sight(&self, npc: Self::Id, other: Self::Id) -> bool {
        true
    }

    /// Whether nothing blocks the view between two places, for `PickPlace` and for `CanSee` of a place.
    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        true
    }

    /// Whether the NPC may attack the other. False for an invulnerable tower, which is then not noticed, and on a threat
    /// table ranks below the rest.
    fn can_attack(&self, npc: Self::Id, other: Self::Id) -> bool {
        true
    }

    /// The host's own say on who is hostile, which beats factions. Most return `Some(self)`.
    ///
    /// With `None`, an NPC that looks around skips whole factions that it is not hostile to.
    fn attitudes(&self) -> Option<&dyn Attitudes<Self::Id>> {
        None
    }

    /// An actor's health, as a share of full.
    fn health(&self, actor: Self::Id) -> f64 {
        1.0
    }

    /// Whether an actor has a tag, such as an aura or "casting", for the `HasTag` guard.
    fn has_tag(&self, actor: Self::Id, tag: &str) -> bool {
        false
    }

    /// One of an actor's numbers, such as its mana, for the `Stat` guard.
    fn stat(&self, actor: Self::Id, name: &str) -> Option<f64> {
        None
    }

    /// Gives back a share of the NPC's full health, while it leashes and when it resets.
    fn restore_health(&mut self, npc: Self::Id, share: f64) {}

    /// An NPC's `Revive` raises this corpse, with this share of its health. Return false to refuse.
    fn revive(&mut self, actor: Self::Id, share: f64) -> bool {
        self.restore_health(actor, share);
        true
    }

    /// Grants the NPC its abilities and attributes: when it is added or taken over, and whenever
    /// its scaling or its definition changes. A reload or a transfer can do that in mid-fight.
    fn equip(&mut self, npc: Self::Id, loadout: &Loadout) {}

    /// Makes a body, for a spawner or a summons. A spawner that is refused asks again later.
    fn spawn(&mut self, request: &Spawn<Self::Id>) -> Spawned<Self::Id> {
        Spawned::Unsupported
    }

    /// Removes the body of an actor that the director has let go.
    fn despawn(&mut self, actor: Self::Id) {}

    /// Offers the game's own data, about the world or about `actor`, to the game's own nodes.
    fn lend<'a>(&'a self, actor: Self::Id, data: &mut Data<'a>) {}

    /// Carries out a command from one of the game's own nodes.
    fn command(&mut self, npc: Self::Id, command: &Command<Self::Id>, reports: &mut Reports<Self::Id>) {}
}

/// A host's own rule for who is hostile to whom. See [`Host::attitudes`].
pub trait Attitudes<Id> {
    /// How one actor regards another, or `None` to leave it to their factions.
    fn attitude(&self, of: Id, toward: Id) -> Option<Attitude>;
}

//! What a host tells a director about the actors that it has added, as one type.

use std::sync::Arc;

use super::{Progress, Ticket};
use crate::base::{Actor, Signal};
use crate::blackboard::Value;
use crate::rules::{Control, Difficulty, PatrolMode, Stance, Standing, ThreatReason};

/// In each order, the fields before the semicolon hold the host's ids.
macro_rules! orders {
    ($($method:literal $name:ident { $($who:ident: $holder:ty),*; $($field:ident: $type:ty),* })*) => {
        /// Something that a host tells a director. Each is a method of [`Director`](crate::Director) too, with the same
        /// arguments. As a value, it can wait in a queue, cross threads, or come from a script.
        ///
        /// Give it to [`Director::apply`](crate::Director::apply), or from inside a host's action to [`Reports::push`](crate::Reports::push).
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum Order<Id> {$(
            #[doc = concat!("See [`Director::", $method, "`](crate::Director::", $method, ").")]
            $name { $($who: $holder,)* $($field: $type,)* },
        )*}

        impl<Id> Order<Id> {
            #[inline(always)]
            pub(crate) fn with_handles(self, find: &impl Fn(Id) -> Option<Actor>) -> Order<Actor> {
                match self {$(
                    Order::$name { $($who,)* $($field,)* } => Order::$name { $($who: Holder::<Id>::with_handles($who, find),)* $($field,)* },
                )*}
            }
        }
    };
}

orders! {
    "report_damage" Damage { from: Id, to: Id; amount: f64 }
    "report_heal" Heal { from: Id, to: Id; amount: f64 }
    "report_death" Death { who: Id, by: Option<Id>; }
    "report_teleport" Teleport { npc: Id; }
    "report_progress" Progress { ; ticket: Ticket, progress: Progress }
    "report_refusal" Refusal { ; ticket: Ticket, reason: Arc<str> }
    "add_threat" AddThreat { npc: Id, source: Id; amount: f64, reason: ThreatReason }
    "taunt" Taunt { npc: Id, source: Id; seconds: f64 }
    "fixate" Fixate { npc: Id, source: Id; seconds: f64 }
    "clear_taunts" ClearTaunts { npc: Id; }
    "set_threat" SetThreat { npc: Id, source: Id; value: f64 }
    "multiply_threat" MultiplyThreat { npc: Id, source: Id; factor: f64 }
    "transfer_threat" TransferThreat { npc: Id, from: Id, to: Id; fraction: f64 }
    "remove_threat" RemoveThreat { npc: Id, source: Id; }
    "clear_threat" ClearThreat { npc: Id; }
    "forget" Forget { source: Id; }
    "set_threat_multiplier" SetThreatMultiplier { source: Id; factor: f64 }
    "set_standing" SetStanding { source: Id; standing: Standing }
    "redirect_threat" RedirectThreat { from: Id, to: Id; share: f64, seconds: f64 }
    "revive" Revive { who: Id; }
    "set_faction" SetFaction { who: Id; faction: Option<Arc<str>> }
    "set_owner" SetOwner { npc: Id, owner: Option<Id>; }
    "wake" Wake { npc: Id; }
    "begin_leash" BeginLeash { npc: Id; }
    "reset" Reset { npc: Id; }
    "set_anchor" SetAnchor { npc: Id; at: [f32; 3], facing: f32 }
    "set_patrol" SetPatrol { npc: Id; mode: PatrolMode }
    "set_control" SetControl { npc: Id; kind: Control, seconds: f64 }
    "clear_control" ClearControl { npc: Id; kind: Control }
    "set_stance" SetStance { npc: Id; stance: Stance }
    "set_key" SetKey { npc: Id, value: Value<Id>; key: String }
    "signal" Signal { npc: Id, who: Option<Id>, value: Option<Value<Id>>; signal: Signal }
    "set_world_key" SetWorldKey { value: Value<Id>; key: String }
    "noise" Noise { who: Option<Id>; at: [f32; 3], radius: f32 }
    "set_npc_difficulty" SetDifficulty { npc: Id; difficulty: Option<Difficulty> }
}

/// A field that holds ids. One that is unknown becomes a handle of no one.
trait Holder<Id> {
    type Handles;

    fn with_handles(self, find: &impl Fn(Id) -> Option<Actor>) -> Self::Handles;
}

impl<Id> Holder<Id> for Id {
    type Handles = Actor;

    fn with_handles(self, find: &impl Fn(Id) -> Option<Actor>) -> Actor {
        find(self).unwrap_or(Actor::NOBODY)
    }
}

impl<Id> Holder<Id> for Option<Id> {
    type Handles = Option<Actor>;

    fn with_handles(self, find: &impl Fn(Id) -> Option<Actor>) -> Option<Actor> {
        self.map(|id| find(id).unwrap_or(Actor::NOBODY))
    }
}

impl<Id> Holder<Id> for Value<Id> {
    type Handles = Value;

    fn with_handles(self, find: &impl Fn(Id) -> Option<Actor>) -> Value {
        self.map_actor(find)
    }
}

impl<Id> Holder<Id> for Option<Value<Id>> {
    type Handles = Option<Value>;

    fn with_handles(self, find: &impl Fn(Id) -> Option<Actor>) -> Option<Value> {
        self.map(|value| value.map_actor(find))
    }
}

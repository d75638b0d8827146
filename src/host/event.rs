//! What the director tells the host has happened.

use std::sync::Arc;

use serde::Serialize;

pub use super::event_filter::EventFilter;
pub use super::phases::{AbilityPhase, AbortCause, TaskPhase};
use crate::base::{NpcState, Signal, Time};
use crate::blackboard::{Value, serialize_bare};
use crate::rules::{LeashReason, SwitchReason, ThreatReason};

/// Something that happened to one actor.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event<Id> {
    /// When.
    pub time: Time,
    /// To whom: an NPC, but for a death or a reward.
    pub actor: Id,
    /// What.
    pub kind: EventKind<Id>,
}

/// What happened. Variants with fields may gain more, so match them with `..`.
#[derive(Clone, Debug, PartialEq, Serialize, strum::EnumDiscriminants)]
#[serde(tag = "event", rename_all = "snake_case", bound = "Id: Serialize")]
// `EventName` has each kind's name in JSON, for scenarios that count events.
#[strum_discriminants(name(EventName), vis(pub(crate)), derive(strum::IntoStaticStr, strum::VariantNames))]
#[strum_discriminants(strum(serialize_all = "snake_case"))]
#[non_exhaustive]
pub enum EventKind<Id> {
    /// Its state changed.
    #[non_exhaustive]
    State {
        /// The new state.
        state: NpcState,
    },
    /// Its target changed.
    #[non_exhaustive]
    Target {
        /// The new target.
        target: Option<Id>,
        /// The target before.
        old: Option<Id>,
        /// Why.
        reason: SwitchReason,
    },
    /// It was taunted, or fixated.
    #[non_exhaustive]
    Taunt {
        /// By whom, or on whom.
        source: Id,
    },
    /// It entered a branch that has a name or guards.
    #[non_exhaustive]
    Branch {
        /// The branch's name, or else its guards.
        name: Arc<str>,
    },
    /// A task started or ended.
    #[non_exhaustive]
    Task {
        /// The node's name, such as `Patrol`.
        node: Arc<str>,
        /// Which.
        phase: TaskPhase,
        /// Why, for an abort.
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<AbortCause>,
    },
    /// An ability started or ended.
    #[non_exhaustive]
    Ability {
        /// Its tag.
        ability: Arc<str>,
        /// Which.
        phase: AbilityPhase,
        /// On whom.
        target: Option<Id>,
        /// At what place.
        at: Option<[f32; 3]>,
    },
    /// The host refused an ability.
    #[non_exhaustive]
    Refused {
        /// Its tag.
        ability: Arc<str>,
        /// Why, if the host said.
        reason: Option<Arc<str>>,
    },
    /// Its tree ran `Emit`.
    #[non_exhaustive]
    Emit {
        /// The name emitted.
        name: Arc<str>,
        /// Whom it is about, living or dead.
        target: Option<Id>,
        /// Its value. It serialises bare, as `3` and not as `Int(3)`.
        #[serde(serialize_with = "serialize_bare")]
        value: Option<Value<Id>>,
    },
    /// It was sent a signal that its content names.
    #[non_exhaustive]
    Signal {
        /// Which.
        #[serde(rename = "name", serialize_with = "signal_name")]
        signal: Signal,
        /// The signal's actor.
        who: Option<Id>,
        /// The signal's value. It serialises bare.
        #[serde(serialize_with = "serialize_bare")]
        value: Option<Value<Id>>,
    },
    /// Something is amiss that the game's author should put right. It is told once for each definition, until it has
    /// stopped for a minute.
    #[non_exhaustive]
    Warning {
        /// Which kind, such as `"searches"`.
        name: &'static str,
        /// What happened, in a sentence.
        text: Arc<str>,
    },
    /// Too many signals of one name were waiting or being passed on, and some were dropped. It is told as a `Warning` is.
    #[non_exhaustive]
    SignalDropped {
        /// Which.
        #[serde(rename = "name", serialize_with = "signal_name")]
        signal: Signal,
    },
    /// A node picked an actor or a place.
    #[non_exhaustive]
    Pick {
        /// The key that it wrote.
        key: Arc<str>,
        /// What it picked. It serialises bare.
        #[serde(serialize_with = "serialize_bare")]
        value: Option<Value<Id>>,
    },
    /// It began leashing.
    #[non_exhaustive]
    Leash {
        /// Why.
        reason: LeashReason,
        /// How far it was from home.
        distance: f32,
    },
    /// Its reset began.
    ResetBegin,
    /// Its reset is over, and it can be pulled again.
    ResetComplete,
    /// A spawner or a summons made it.
    #[non_exhaustive]
    Spawn {
        /// Its definition, unless it is a bare class.
        definition: Option<Arc<str>>,
        /// The host's prefab.
        class: Option<Arc<str>>,
        /// Its level.
        level: u32,
        /// Where.
        at: [f32; 3],
    },
    /// It was removed alive.
    Despawn,
    /// It died.
    #[non_exhaustive]
    Death {
        /// Its killer.
        by: Option<Id>,
    },
    /// An NPC's `Revive` has raised it.
    #[non_exhaustive]
    Revived {
        /// That NPC.
        by: Option<Id>,
    },
    /// It has changed its definition, by `Become` or at the reset after that.
    #[non_exhaustive]
    Became {
        /// The new one.
        definition: Arc<str>,
    },
    /// A hero earned something, for the host to pay.
    #[non_exhaustive]
    Reward {
        /// For the last hit.
        money: f64,
        /// The hero's share.
        xp: f64,
        /// One for killing a creep of its own side.
        denies: u32,
    },
    /// A source's threat was changed by something other than decay.
    #[non_exhaustive]
    Threat {
        /// Whose.
        source: Id,
        /// By how much.
        amount: f64,
        /// Why.
        reason: ThreatReason,
    },
    /// Its threat table became empty.
    ThreatEmpty,
    /// Another source came to the top of its table.
    #[non_exhaustive]
    NewHighest {
        /// Who.
        source: Id,
    },
    /// A hostile came into `UpdateSight`'s view.
    #[non_exhaustive]
    SightEnter {
        /// Who.
        other: Id,
    },
    /// A hostile left it.
    #[non_exhaustive]
    SightLeave {
        /// Who.
        other: Id,
    },
    /// It reached the end of its route.
    RouteEnd,
    /// A node's state could not be carried through a restore, a transfer or a reload, and began afresh.
    #[non_exhaustive]
    StateLost {
        /// The node's name.
        node: Arc<str>,
        /// What went wrong.
        why: Arc<str>,
    },
    /// A think that would have been skipped changed something. See [`Settings::check_skips`](crate::Settings::check_skips).
    #[non_exhaustive]
    WrongSkip {
        /// The task that was running.
        node: Arc<str>,
    },
}

fn signal_name<S: serde::Serializer>(signal: &Signal, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(signal.name())
}

impl<Id> EventKind<Id> {
    #[inline(always)]
    pub(crate) fn group(&self) -> EventFilter {
        use EventKind as E;
        match self {
            E::State { .. } | E::Leash { .. } | E::ResetBegin | E::ResetComplete | E::RouteEnd => {
                EventFilter::STATE
            }
            E::Target { .. } | E::Taunt { .. } => EventFilter::TARGET,
            E::Branch { .. } | E::Task { .. } | E::Refused { .. } => EventFilter::TRACE,
            E::Ability { .. } => EventFilter::ABILITY,
            E::Emit { .. } => EventFilter::EMIT,
            E::Spawn { .. } | E::Despawn | E::Death { .. } | E::Revived { .. } | E::Became { .. } => {
                EventFilter::LIFE
            }
            E::Reward { .. } => EventFilter::REWARD,
            E::Threat { .. } | E::ThreatEmpty | E::NewHighest { .. } => EventFilter::THREAT,
            E::SightEnter { .. } | E::SightLeave { .. } => EventFilter::SIGHT,
            E::Signal { .. } => EventFilter::SIGNAL,
            E::Pick { .. } => EventFilter::DETAIL,
            E::StateLost { .. } | E::WrongSkip { .. } | E::SignalDropped { .. } | E::Warning { .. } => {
                EventFilter::WARNING
            }
        }
    }

    /// The same event with other ids, unless one that it cannot do without has none.
    pub(crate) fn map_ids<To>(self, map: impl Fn(Id) -> Option<To>) -> Option<EventKind<To>> {
        use EventKind as E;
        let map_value = |value: Option<Value<Id>>| value.map(|value| value.map_actor(&map));
        Some(match self {
            E::State { state } => E::State { state },
            E::Target { target, old, reason } => {
                E::Target { target: target.and_then(&map), old: old.and_then(&map), reason }
            }
            E::Taunt { source } => E::Taunt { source: map(source)? },
            E::Branch { name } => E::Branch { name },
            E::Task { node, phase, cause } => E::Task { node, phase, cause },
            E::Ability { ability, phase, target, at } => {
                E::Ability { ability, phase, target: target.and_then(&map), at }
            }
            E::Emit { name, target, value } => {
                E::Emit { name, target: target.and_then(&map), value: map_value(value) }
            }
            E::Signal { signal, who, value } => {
                E::Signal { signal, who: who.and_then(&map), value: map_value(value) }
            }
            E::SignalDropped { signal } => E::SignalDropped { signal },
            E::Pick { key, value } => E::Pick { key, value: map_value(value) },
            E::Leash { reason, distance } => E::Leash { reason, distance },
            E::ResetBegin => E::ResetBegin,
            E::ResetComplete => E::ResetComplete,
            E::Spawn { definition, class, level, at } => E::Spawn { definition, class, level, at },
            E::Despawn => E::Despawn,
            E::Revived { by } => E::Revived { by: by.and_then(&map) },
            E::Became { definition } => E::Became { definition },
            E::Death { by } => E::Death { by: by.and_then(&map) },
            E::Reward { money, xp, denies } => E::Reward { money, xp, denies },
            E::Threat { source, amount, reason } => E::Threat { source: map(source)?, amount, reason },
            E::ThreatEmpty => E::ThreatEmpty,
            E::NewHighest { source } => E::NewHighest { source: map(source)? },
            E::SightEnter { other } => E::SightEnter { other: map(other)? },
            E::SightLeave { other } => E::SightLeave { other: map(other)? },
            E::RouteEnd => E::RouteEnd,
            E::Refused { ability, reason } => E::Refused { ability, reason },
            E::Warning { name, text } => E::Warning { name, text },
            E::StateLost { node, why } => E::StateLost { node, why },
            E::WrongSkip { node } => E::WrongSkip { node },
        })
    }
}

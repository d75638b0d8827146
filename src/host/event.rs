//! What the director tells the host has happened.

use std::sync::Arc;

use serde::Serialize;

pub use super::event_filter::EventFilter;
use crate::base::state::NpcState;
use crate::base::time::Time;
use crate::rules::leash::LeashReason;
use crate::rules::threat::{SwitchReason, ThreatReason};

/// A point in a task's life. Each `Start` is followed by exactly one of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TaskPhase {
    /// It started.
    Start,
    /// It succeeded.
    Success,
    /// It failed.
    Failure,
    /// It was aborted.
    Abort,
}

/// A point in an ability's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AbilityPhase {
    /// The host accepted it.
    Start,
    /// It ran to its end.
    End,
    /// It was cancelled or interrupted.
    Cancel,
}

/// Why a task was aborted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AbortCause {
    /// This guard turned false.
    Guard(Arc<str>),
    /// This branch, of higher priority, took over.
    Preempted(Arc<str>),
    /// The `Parallel` above it ended.
    ParallelEnded,
    /// The `Timeout` above it ran out.
    Timeout,
    /// The NPC began leashing.
    Leash,
    /// The NPC went back to its fight.
    Reengage,
    /// The NPC was reset.
    Reset,
    /// The NPC died.
    Death,
    /// The NPC was removed.
    Despawn,
    /// Its content was replaced.
    Reload,
    /// No player is near, and the NPC went to sleep.
    Sleep,
}

impl std::fmt::Display for AbortCause {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            AbortCause::Guard(guard) => return write!(f, "{guard} turned false"),
            AbortCause::Preempted(branch) => return write!(f, "{branch} took over"),
            AbortCause::ParallelEnded => "its Parallel ended",
            AbortCause::Timeout => "its Timeout ran out",
            AbortCause::Leash => "the leash triggered",
            AbortCause::Reengage => "the fight resumed",
            AbortCause::Reset => "the NPC was reset",
            AbortCause::Death => "the NPC died",
            AbortCause::Despawn => "the NPC was removed",
            AbortCause::Reload => "the content was reloaded",
            AbortCause::Sleep => "the NPC fell asleep",
        })
    }
}

impl Serialize for AbortCause {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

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
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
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
    },
    /// Its tree ran `Emit`.
    #[non_exhaustive]
    Emit {
        /// The name emitted.
        name: Arc<str>,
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

impl<Id> EventKind<Id> {
    #[inline]
    pub(crate) fn group(&self) -> EventFilter {
        use EventKind as E;
        match self {
            E::State { .. } | E::Leash { .. } | E::ResetBegin | E::ResetComplete | E::RouteEnd => {
                EventFilter::STATE
            }
            E::Target { .. } | E::Taunt { .. } => EventFilter::TARGET,
            E::Branch { .. } | E::Task { .. } => EventFilter::TRACE,
            E::Ability { .. } => EventFilter::ABILITY,
            E::Emit { .. } => EventFilter::EMIT,
            E::Spawn { .. } | E::Despawn | E::Death { .. } => EventFilter::LIFE,
            E::Reward { .. } => EventFilter::REWARD,
            E::Threat { .. } | E::ThreatEmpty | E::NewHighest { .. } => EventFilter::THREAT,
            E::SightEnter { .. } | E::SightLeave { .. } => EventFilter::SIGHT,
            E::StateLost { .. } | E::WrongSkip { .. } => EventFilter::WARNING,
        }
    }

    /// The same event with other ids, unless one that it cannot do without has none.
    pub(crate) fn map_ids<To>(self, map: impl Fn(Id) -> Option<To>) -> Option<EventKind<To>> {
        use EventKind as E;
        Some(match self {
            E::State { state } => E::State { state },
            E::Target { target, old, reason } => {
                E::Target { target: target.and_then(&map), old: old.and_then(&map), reason }
            }
            E::Taunt { source } => E::Taunt { source: map(source)? },
            E::Branch { name } => E::Branch { name },
            E::Task { node, phase, cause } => E::Task { node, phase, cause },
            E::Ability { ability, phase } => E::Ability { ability, phase },
            E::Emit { name } => E::Emit { name },
            E::Leash { reason, distance } => E::Leash { reason, distance },
            E::ResetBegin => E::ResetBegin,
            E::ResetComplete => E::ResetComplete,
            E::Spawn { definition, class, level, at } => E::Spawn { definition, class, level, at },
            E::Despawn => E::Despawn,
            E::Death { by } => E::Death { by: by.and_then(&map) },
            E::Reward { money, xp, denies } => E::Reward { money, xp, denies },
            E::Threat { source, amount, reason } => E::Threat { source: map(source)?, amount, reason },
            E::ThreatEmpty => E::ThreatEmpty,
            E::NewHighest { source } => E::NewHighest { source: map(source)? },
            E::SightEnter { other } => E::SightEnter { other: map(other)? },
            E::SightLeave { other } => E::SightLeave { other: map(other)? },
            E::RouteEnd => E::RouteEnd,
            E::StateLost { node, why } => E::StateLost { node, why },
            E::WrongSkip { node } => E::WrongSkip { node },
        })
    }
}

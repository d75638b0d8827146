//! The points in the life of a task or an ability that events tell of.

use std::sync::Arc;

use serde::Serialize;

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
    /// It was in a reaction or a `Finally`, which gets one think.
    ReactionEnded,
    /// The NPC was stunned or feared.
    Control,
    /// The NPC became a pet, or was set free.
    Side,
    /// The NPC took another definition.
    Became,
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
            AbortCause::ReactionEnded => "a reaction cannot wait",
            AbortCause::Control => "the NPC was stunned or feared",
            AbortCause::Side => "the NPC changed sides",
            AbortCause::Became => "the NPC became another",
            AbortCause::Sleep => "the NPC fell asleep",
        })
    }
}

impl Serialize for AbortCause {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

//! Which events are kept.

use std::ops::{BitOr, Sub};

/// Which events a director keeps. Join groups with `|`. The rest are never made.
///
/// The default is `STATE`, `TARGET`, `ABILITY`, `EMIT`, `LIFE`, `REWARD` and `WARNING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventFilter(u32);

impl EventFilter {
    /// No events.
    pub const NONE: EventFilter = EventFilter(0);
    /// Every group but `DETAIL`.
    pub const ALL: EventFilter = EventFilter(!Self::DETAIL.0);
    /// `State`, `Leash`, `ResetBegin`, `ResetComplete` and `RouteEnd`.
    pub const STATE: EventFilter = EventFilter(1);
    /// `Target` and `Taunt`.
    pub const TARGET: EventFilter = EventFilter(1 << 1);
    /// `Ability`.
    pub const ABILITY: EventFilter = EventFilter(1 << 2);
    /// `Emit`.
    pub const EMIT: EventFilter = EventFilter(1 << 3);
    /// `Spawn`, `Despawn` and `Death`.
    pub const LIFE: EventFilter = EventFilter(1 << 4);
    /// `Reward`.
    pub const REWARD: EventFilter = EventFilter(1 << 5);
    /// `Branch`, `Task` and `Refused`.
    pub const TRACE: EventFilter = EventFilter(1 << 6);
    /// `Threat`, `ThreatEmpty` and `NewHighest`.
    pub const THREAT: EventFilter = EventFilter(1 << 7);
    /// `SightEnter` and `SightLeave`.
    pub const SIGHT: EventFilter = EventFilter(1 << 8);
    /// `Warning`, `StateLost`, `WrongSkip` and `SignalDropped`.
    pub const WARNING: EventFilter = EventFilter(1 << 9);
    /// `Signal`.
    pub const SIGNAL: EventFilter = EventFilter(1 << 10);
    /// `Pick`, for the detailed trace.
    pub const DETAIL: EventFilter = EventFilter(1 << 31);

    /// Whether it keeps all that `other` does.
    #[inline]
    pub fn contains(self, other: EventFilter) -> bool {
        self.0 & other.0 == other.0
    }
}

impl Default for EventFilter {
    fn default() -> Self {
        Self::STATE | Self::TARGET | Self::ABILITY | Self::EMIT | Self::LIFE | Self::REWARD | Self::WARNING
    }
}

impl BitOr for EventFilter {
    type Output = EventFilter;

    fn bitor(self, other: EventFilter) -> EventFilter {
        EventFilter(self.0 | other.0)
    }
}

impl Sub for EventFilter {
    type Output = EventFilter;

    fn sub(self, other: EventFilter) -> EventFilter {
        EventFilter(self.0 & !other.0)
    }
}

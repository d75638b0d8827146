//! Which events are kept.

bitflags::bitflags! {
    /// Which events a director keeps. Join groups with `|`. The rest are never made.
    ///
    /// The default is `STATE`, `TARGET`, `ABILITY`, `EMIT`, `LIFE`, `REWARD` and `WARNING`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct EventFilter: u32 {
        /// `State`, `Leash`, `ResetBegin`, `ResetComplete` and `RouteEnd`.
        const STATE = 1;
        /// `Target` and `Taunt`.
        const TARGET = 1 << 1;
        /// `Ability`.
        const ABILITY = 1 << 2;
        /// `Emit`.
        const EMIT = 1 << 3;
        /// `Spawn`, `Despawn` and `Death`.
        const LIFE = 1 << 4;
        /// `Reward`.
        const REWARD = 1 << 5;
        /// `Branch`, `Task` and `Refused`.
        const TRACE = 1 << 6;
        /// `Threat`, `ThreatEmpty` and `NewHighest`.
        const THREAT = 1 << 7;
        /// `SightEnter` and `SightLeave`.
        const SIGHT = 1 << 8;
        /// `Warning`, `StateLost`, `WrongSkip` and `SignalDropped`.
        const WARNING = 1 << 9;
        /// `Signal`.
        const SIGNAL = 1 << 10;
        /// `Pick`, for the detailed trace.
        const DETAIL = 1 << 11;
    }
}

impl EventFilter {
    /// No events.
    pub const NONE: EventFilter = EventFilter::empty();
    /// Every event.
    pub const ALL: EventFilter = EventFilter::all();
}

impl Default for EventFilter {
    fn default() -> Self {
        Self::STATE | Self::TARGET | Self::ABILITY | Self::EMIT | Self::LIFE | Self::REWARD | Self::WARNING
    }
}

//! The states of an NPC.

use serde::{Deserialize, Serialize};

/// What an NPC is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NpcState {
    /// At peace, and going nowhere.
    Idle,
    /// At peace, on its rounds or its route.
    Patrol,
    /// In a fight.
    Combat,
    /// Walking home.
    Leashing,
    /// Home, and being restored.
    Resetting,
    /// Dead.
    Dead,
}

impl NpcState {
    pub(crate) const NAMES: [(NpcState, &str); 6] = [
        (NpcState::Idle, "Idle"),
        (NpcState::Patrol, "Patrol"),
        (NpcState::Combat, "Combat"),
        (NpcState::Leashing, "Leashing"),
        (NpcState::Resetting, "Resetting"),
        (NpcState::Dead, "Dead"),
    ];

    pub(crate) fn named(name: &str) -> Option<NpcState> {
        NpcState::NAMES.iter().find(|(_, each)| *each == name).map(|&(state, _)| state)
    }

    /// Whether it is `Idle` or `Patrol`.
    #[inline]
    pub fn is_peaceful(self) -> bool {
        matches!(self, NpcState::Idle | NpcState::Patrol)
    }
}

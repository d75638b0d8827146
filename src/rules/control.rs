//! What can be done to an NPC's will: crowd control, and stances.

use serde::{Deserialize, Serialize};

/// A kind of crowd control. Under any, the NPC still takes threat, and neither leashes nor forgets by time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// Its tasks are aborted, and its tree stands still.
    Stunned,
    /// The same, while the host moves its body.
    Feared,
    /// Its tree runs, but its moves wait, and it prefers those in melee range.
    Rooted,
}

/// How readily an NPC fights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stance {
    /// It attacks hostiles that it notices.
    #[default]
    Aggressive,
    /// It notices no one by sight, and fights back.
    Defensive,
    /// It takes no threat, and drops what it has.
    Passive,
}

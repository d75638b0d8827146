//! Whom to attack. Plain data and functions, usable with no tree and no director.

mod choice;
mod decay;
mod entries;
mod entry;
mod fight;
mod rules;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use choice::{Choice, Verdict};
pub use choice::{Presence, Standing, SwitchReason, TargetChange, should_switch_target};
pub use decay::{Decay, apply_decay};
pub use entry::ThreatEntry;
pub(crate) use entry::{LastHit, StoredEntry};
pub(crate) use rules::{SharedRules, TAUNT_SECONDS};
pub use rules::{TauntPolicy, ThreatOverrides, ThreatPreset, ThreatReason, ThreatRules};
pub use table::{ThreatStats, ThreatTable};

//! The events that the timeline marks.

use crate::{ActorId, EventKind, LeashReason, NpcState, SwitchReason};

/// The mark's kind, and the words that follow the actor's name.
pub(super) fn describe<Id: ActorId>(
    event: &EventKind<Id>,
    name: &dyn Fn(Id) -> String,
) -> Option<(&'static str, String)> {
    Some(match event {
        EventKind::State { state: NpcState::Combat } => ("pull", "is pulled".into()),
        EventKind::Taunt { source } => ("taunt", format!("is taunted by {}", name(*source))),
        EventKind::Target { old: Some(_), target: Some(new), reason } if *reason != SwitchReason::Taunt => {
            ("switch", format!("turns to {}", name(*new)))
        }
        EventKind::Leash { reason, .. } => ("leash", format!("leashes: {}", in_words(*reason))),
        EventKind::Death { by } => {
            ("death", by.map_or("dies".into(), |by| format!("is killed by {}", name(by))))
        }
        _ => return None,
    })
}

fn in_words(reason: LeashReason) -> &'static str {
    match reason {
        LeashReason::Distance => "too far from home",
        LeashReason::NoTargets => "no one left to fight",
        LeashReason::Unreachable => "no path to anyone",
        LeashReason::Pack => "a packmate leashed",
        LeashReason::Script => "told to",
        LeashReason::Timeout => "no damage for too long",
        LeashReason::Bounds => "out of its room",
    }
}

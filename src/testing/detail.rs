//! What the detailed trace adds to the plain one.

use std::sync::Arc;

use super::log::Entry;
use super::narrator::{self, Line};
use crate::base::format::{Rounded, place};
use crate::{AbilityPhase, EventKind};

pub(super) fn line(entry: &Entry) -> Option<Line> {
    let text = |value: &Option<crate::Value<Arc<str>>>| {
        value.as_ref().map(|value| value.describe(|name| name.to_string()))
    };
    let with = |who: &Option<Arc<str>>, value| {
        let parts = who.iter().map(|who| who.to_string()).chain(text(value));
        parts.map(|part| format!(", {part}")).collect::<String>()
    };
    Some(match entry.event() {
        Some(EventKind::Ability { ability, phase: AbilityPhase::Start, .. }) => {
            ("ability", format!("{ability} started{}", aim(entry)))
        }
        Some(EventKind::Ability { ability, phase: AbilityPhase::End, .. }) if !entry.hits.is_empty() => {
            ("ability", format!("{ability} ended: {}", hits(entry)))
        }
        Some(EventKind::Emit { name, target, value }) => ("emit", format!("{name}{}", with(target, value))),
        Some(EventKind::Signal { signal, who, value }) => ("signal", format!("{signal}{}", with(who, value))),
        Some(EventKind::Pick { key, value }) => ("pick", format!("{key} is {}", text(value)?)),
        _ => return narrator::line(entry),
    })
}

/// What an `again` line counts an entry as. A cast at another target counts apart.
pub(super) fn counted(entry: &Entry) -> Option<String> {
    match entry.event() {
        Some(EventKind::Signal { signal, .. }) => Some(format!("signal {signal}")),
        _ => narrator::started(entry).map(|name| format!("{name}{}", aim(entry))),
    }
}

fn aim(entry: &Entry) -> String {
    match entry.event() {
        Some(EventKind::Ability { at: Some(at), .. }) => format!(" at {}", place(*at)),
        Some(EventKind::Ability { target: Some(target), .. }) => format!(" on {target}"),
        _ => String::new(),
    }
}

fn hits(entry: &Entry) -> String {
    let hit = |(name, lost): &(Arc<str>, f64)| {
        if *lost < 0.0 {
            format!("heals {name} for {}", Rounded(-lost))
        } else {
            format!("{} to {name}", Rounded(*lost))
        }
    };
    Vec::from_iter(entry.hits.iter().map(hit)).join(", ")
}

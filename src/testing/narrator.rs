//! The log as text for a person.
//!
//! An NPC's actions in one tick form a group. A group that has already been shown since the NPC's last
//! change of state is only counted. No line is ever taken back, so a run can be told in parts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::log::{Entry, Probe, What};
use crate::base::{Rounded, place};
use crate::{AbilityPhase, EventKind, SwitchReason, TaskPhase, Value};

/// A line's kind and its text.
type Line = (&'static str, String);

/// The groups that one NPC has shown, and those that it has repeated.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Repeats {
    /// The text of each group that has been shown.
    seen: BTreeSet<String>,
    /// What the repeated groups started, and how often, in order of first appearance.
    folded: Vec<(String, u64)>,
    /// The time of the first repeat in `folded`.
    since: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Narrator {
    width: usize,
    #[serde(rename = "habits")]
    repeats: BTreeMap<String, Repeats>,
    last_time: f64,
}

impl Narrator {
    pub fn new(longest_name: usize) -> Narrator {
        Narrator { width: longest_name.clamp(8, 24), repeats: BTreeMap::new(), last_time: 0.0 }
    }

    pub fn tell(&mut self, entries: &[Entry], is_over: bool, detail: bool) -> String {
        let mut text = String::new();
        let told: Vec<&Entry> = entries.iter().filter(|entry| line(entry, detail).is_some()).collect();
        for group in told.chunk_by(|a, b| is_action(a) && is_action(b) && a.t == b.t && a.who() == b.who()) {
            let first = group[0];
            let who = first.who().unwrap_or_default();
            self.last_time = first.t;
            let lines = lines(group, detail);
            if is_action(first) && self.count_if_repeat(who, group, &lines, detail) {
                continue;
            }
            if !matches!(first.what, What::Probe(_) | What::Step { .. } | What::ExpectFailed { .. }) {
                self.write_repeats(who, &mut text);
            }
            if matches!(first.event(), Some(EventKind::State { .. } | EventKind::Despawn)) {
                self.repeats.remove(who);
            }
            for line in &lines {
                self.write(who, line, &mut text);
            }
        }
        if is_over {
            let names: Vec<String> = self.repeats.keys().cloned().collect();
            for who in &names {
                self.write_repeats(who, &mut text);
            }
        }
        text
    }

    /// Counts a group that has been told before, and returns whether it had.
    fn count_if_repeat(&mut self, who: &str, group: &[&Entry], lines: &[Line], detail: bool) -> bool {
        let repeats = self.repeats.entry(who.into()).or_default();
        if repeats.seen.insert(lines.iter().map(|(kind, text)| format!("{kind} {text}\n")).collect()) {
            return false;
        }
        if repeats.folded.is_empty() {
            repeats.since = self.last_time;
        }
        for name in group.iter().filter_map(|entry| counted(entry, detail)) {
            match repeats.folded.iter_mut().find(|(each, _)| *each == name) {
                Some((_, count)) => *count += 1,
                None => repeats.folded.push((name, 1)),
            }
        }
        true
    }

    fn write_repeats(&mut self, who: &str, text: &mut String) {
        let Some(repeats) = self.repeats.get_mut(who).filter(|repeats| !repeats.folded.is_empty()) else {
            return;
        };
        let counts: Vec<_> =
            repeats.folded.drain(..).map(|(name, count)| format!("{name} x{count}")).collect();
        let line = ("again", format!("since {:.2}: {}", repeats.since, counts.join(", ")));
        self.write(who, &line, text);
    }

    fn write(&self, who: &str, (kind, detail): &Line, text: &mut String) {
        let line = format!(
            "{:>7.2}  {who:<width$}  {kind:<7}  {detail}",
            self.last_time,
            width = self.width.min(24)
        );
        // A name must not be able to forge a line, or drive a terminal.
        let safe: String =
            line.trim_end().chars().map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
        _ = writeln!(text, "{safe}");
    }
}

fn is_action(entry: &Entry) -> bool {
    use EventKind as E;
    matches!(entry.what, What::Command { .. })
        || matches!(
            entry.event(),
            Some(
                E::Task { .. }
                    | E::Branch { .. }
                    | E::Ability { .. }
                    | E::Emit { .. }
                    | E::Refused { .. }
                    | E::Pick { .. }
                    | E::Signal { .. }
            )
        )
}

/// What an `again` line counts an entry as. In detail, a cast at another target counts apart.
fn counted(entry: &Entry, detail: bool) -> Option<String> {
    match &entry.what {
        What::Command { name } => Some(name.to_string()),
        What::Director(EventKind::Signal { signal, .. }) if detail => Some(format!("signal {signal}")),
        What::Director(
            EventKind::Task { node: name, phase: TaskPhase::Start, .. }
            | EventKind::Ability { ability: name, phase: AbilityPhase::Start, .. }
            | EventKind::Emit { name, .. },
        ) => Some(format!("{name}{}", if detail { aim(entry) } else { String::new() })),
        _ => None,
    }
}

/// A task that starts and ends with nothing between is one line.
fn lines(group: &[&Entry], detail: bool) -> Vec<Line> {
    let ends_at_once =
        |index: usize| match (group[index].event(), group.get(index + 1).and_then(|next| next.event())) {
            (
                Some(EventKind::Task { node, phase: TaskPhase::Start, .. }),
                Some(EventKind::Task { node: next, phase, .. }),
            ) => node == next && *phase != TaskPhase::Start,
            _ => false,
        };
    let mut lines = Vec::new();
    for (index, entry) in group.iter().enumerate() {
        if ends_at_once(index) {
            continue;
        }
        let Some((kind, mut text)) = line(entry, detail) else { continue };
        if index > 0 && ends_at_once(index - 1) {
            text += " at once";
        }
        lines.push((kind, text));
    }
    lines
}

/// `detail` adds aims, hits, signals and picks.
fn line(entry: &Entry, detail: bool) -> Option<Line> {
    use EventKind as E;
    let event = match &entry.what {
        What::Probe(probe) => return Some(("probe", probe_text(probe))),
        What::Step { text } => return Some(("script", text.clone())),
        What::Command { name } => return Some(("command", (*name).into())),
        What::ExpectFailed { text, mismatch } => return Some(("FAILED", format!("{text}: {mismatch}"))),
        What::Director(event) => event,
    };
    Some(match event {
        E::State { state } => ("state", format!("{state:?}")),
        E::Target { target, reason, .. } => {
            ("target", format!("{}{}", target.as_deref().unwrap_or("no one"), because(*reason)))
        }
        E::Branch { name } => ("branch", name.to_string()),
        E::Task { node, phase: TaskPhase::Start, .. } => ("task", format!("{node} started")),
        E::Task { node, phase: TaskPhase::Success, .. } => ("task", format!("{node} succeeded")),
        E::Task { node, phase: TaskPhase::Failure, .. } => ("task", format!("{node} failed")),
        E::Task { node, cause, .. } => ("task", format!("{node} aborted: {}", cause.as_ref()?)),
        E::Ability { ability, phase: AbilityPhase::Start, .. } if detail => {
            ("ability", format!("{ability} started{}", aim(entry)))
        }
        E::Ability { ability, phase: AbilityPhase::End, .. } if detail && !entry.hits.is_empty() => {
            ("ability", format!("{ability} ended: {}", hits(entry)))
        }
        E::Emit { name, target, value } if detail => ("emit", format!("{name}{}", with(target, value))),
        E::Signal { signal, who, value } if detail => ("signal", format!("{signal}{}", with(who, value))),
        E::Pick { key, value: Some(value) } if detail => ("pick", format!("{key} is {}", text(value))),
        E::Ability { ability, phase: AbilityPhase::Start, .. } => ("ability", format!("{ability} started")),
        E::Ability { ability, phase: AbilityPhase::End, .. } => ("ability", format!("{ability} ended")),
        E::Ability { ability, phase: AbilityPhase::Cancel, .. } => {
            ("ability", format!("{ability} cancelled"))
        }
        E::Emit { name, .. } => ("emit", name.to_string()),
        E::Refused { ability, reason: None } => ("ability", format!("{ability} refused")),
        E::Refused { ability, reason: Some(reason) } => ("ability", format!("{ability} refused: {reason}")),
        E::Leash { reason, distance } => {
            ("leash", format!("{reason:?}, {} from home", Rounded((*distance).into())))
        }
        E::ResetComplete => ("reset", "complete".into()),
        E::Spawn { definition, class, level, at } => (
            "spawn",
            format!("{}, level {level}, at {}", definition.as_ref().or(class.as_ref())?, place(*at)),
        ),
        E::Despawn => ("despawn", String::new()),
        E::Became { definition } => ("became", definition.to_string()),
        E::Revived { by } => ("revived", by.as_ref().map_or(String::new(), |by| format!("by {by}"))),
        E::Death { by } => ("death", by.as_ref().map_or(String::new(), |by| format!("by {by}"))),
        E::Reward { denies: 1.., .. } => ("reward", "a deny".into()),
        E::Reward { money, xp, .. } => ("reward", format!("{} money, {} XP", Rounded(*money), Rounded(*xp))),
        E::RouteEnd => ("route", "at its end".into()),
        E::Warning { text, .. } => ("warning", text.to_string()),
        E::SignalDropped { signal } => ("warning", format!("too many signals, so {signal} was dropped")),
        E::StateLost { node, why } => ("warning", format!("{node} lost its state: {why}")),
        _ => return None,
    })
}

fn text(value: &Value<Arc<str>>) -> String {
    value.describe(|name| name.to_string())
}

fn with(who: &Option<Arc<str>>, value: &Option<Value<Arc<str>>>) -> String {
    let parts = who.iter().map(|who| who.to_string()).chain(value.iter().map(text));
    parts.map(|part| format!(", {part}")).collect()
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

fn because(reason: SwitchReason) -> &'static str {
    match reason {
        SwitchReason::Overtaken => ", who has more threat",
        SwitchReason::Taunt => ", who taunted",
        SwitchReason::Fixate => ", by fixation",
        SwitchReason::TauntEnded => ", as the taunt or fixation ended",
        SwitchReason::Lost => ", having lost the last",
        SwitchReason::Unavailable => ", as the last cannot be chosen",
        SwitchReason::Acquired | SwitchReason::Disengaged | SwitchReason::Sight => "",
    }
}

fn probe_text(probe: &Probe) -> String {
    let mut text =
        format!("at {}, health {}/{}", place(probe.at), Rounded(probe.health), Rounded(probe.max_health));
    if let Some(npc) = &probe.npc {
        text += &format!(", {:?}", npc.state);
        if let Some(target) = &npc.target {
            text += &format!(" with {target}");
        }
        let threat: Vec<_> =
            npc.threat.iter().map(|(source, value)| format!("{source} {}", Rounded(*value))).collect();
        if !threat.is_empty() {
            text += &format!(", threat [{}]", threat.join("; "));
        }
    }
    text
}

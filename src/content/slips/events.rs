//! Expectations of an event by a name that nothing can give. With `at_most`, such a one would always hold.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::{Written, texts};
use crate::base::{NpcState, cure_for_unknown};
use crate::blackboard::BUILT_IN_KEYS;
use crate::content::diagnostic::Report;
use crate::content::library::MOST_SUGGESTIONS;
use crate::rules::{LeashReason, Named, SwitchReason, ThreatReason};
use crate::syntax::{De, Syntax, Unlinked};

/// For each kind of event, the names that are expected of it and that it cannot have.
pub(crate) type ImpossibleEvents = BTreeMap<String, BTreeSet<String>>;

const NAMELESS: [&str; 13] = [
    "revived",
    "taunt",
    "reset_begin",
    "reset_complete",
    "despawn",
    "death",
    "reward",
    "threat_empty",
    "new_highest",
    "sight_enter",
    "sight_leave",
    "route_end",
    "probe",
];

const WARNINGS: [&str; 7] = [
    "searches",
    "no spawn",
    "pending spawn",
    "pending ticket",
    "still move",
    "long cast",
    "undrained events",
];

pub(super) fn check(written: &Written, report: &mut Report) -> ImpossibleEvents {
    let mut impossible = ImpossibleEvents::new();
    let mut known = FxHashMap::default();
    let mut warnings = 0;
    let steps = written.groups.iter().filter(|group| group.owner == Named::Scenario);
    for step in steps.filter(|step| step.syntax.name() == "ExpectEvents") {
        let event = step.syntax.field("event").and_then(Syntax::text).unwrap_or_default();
        let Some(at) = step.syntax.field("name") else { continue };
        let name = at.text().unwrap_or_default();
        let cure = match event {
            "leash" => cure_for_variant::<LeashReason>(name),
            "target" => cure_for_variant::<SwitchReason>(name),
            "threat" => cure_for_variant::<ThreatReason>(name),
            _ if NAMELESS.contains(&event) => {
                Some("remove `name`, or for an actor write `npc` or `target`".into())
            }
            _ => match known.entry(event).or_insert_with(|| names_of(event, written)) {
                // The sandbox adds the reason to a step that it skips.
                Some(_) if event == "step" && name.starts_with("skipped ") => None,
                Some(names) if !names.contains(name) => Some(match warnings {
                    _ if names.is_empty() => "add what gives that event, or remove this expectation".into(),
                    ..MOST_SUGGESTIONS => cure_for_unknown("name", name, names.iter().copied()),
                    _ => "mend the name".into(),
                }),
                _ => None,
            },
        };
        if let Some(cure) = cure {
            warnings += 1;
            report.warn(
                step.place(at),
                format!("nothing can give the event `{event}` with the name `{name}`"),
                cure,
            );
            impossible.entry(event.into()).or_default().insert(name.into());
        }
    }
    impossible
}

fn cure_for_variant<T: DeserializeOwned>(name: &str) -> Option<String> {
    let word = Syntax::group(name, Vec::new(), Default::default());
    De::new(&word, &Unlinked).read::<T>().err().map(|mistake| mistake.0.cure)
}

/// Every name that this kind of event can have. `None` if there is no telling, or a wrong one is an error anyway.
fn names_of<'a>(event: &str, written: &Written<'a>) -> Option<BTreeSet<&'a str>> {
    let content = written.content;
    let programs = || content.all_programs();
    let outline = || programs().flat_map(|program| &program.outline);
    let texts_of = |label| written.fields(label).flat_map(|(_, value)| texts(value)).map(|(text, _)| text);
    let has_own_nodes = || written.groups.iter().any(|group| written.is_games_own(group.syntax));
    Some(match event {
        "emit" | "command" if has_own_nodes() => return None,
        "command" => BTreeSet::new(),
        "emit" => {
            let names = written.nodes("Emit").filter_map(|emit| emit.syntax.field("name"));
            let (fixed, keyed): (Vec<_>, Vec<_>) = names.map(Syntax::text).partition(Option::is_some);
            let mut names = BTreeSet::from_iter(fixed.into_iter().flatten());
            if !keyed.is_empty() {
                names.extend(["blackboard", "with", "value"].into_iter().flat_map(texts_of));
                names.extend(NpcState::NAMES.map(|(_, name)| name));
            }
            names
        }
        "signal" | "signal_dropped" => {
            let awaited = programs().flat_map(|program| &program.awaited).map(|(signal, _)| signal);
            let answered = programs().flat_map(|program| &program.reactions).flat_map(|each| &each.signal);
            awaited.chain(answered).map(|signal| signal.name()).collect()
        }
        "branch" => outline().filter_map(|item| item.title.as_deref()).collect(),
        "wrong_skip" | "state_lost" => outline().map(|item| &*item.node).collect(),
        "pick" => {
            let own = programs().flat_map(|program| &program.keys).filter(|key| !key.is_hidden);
            own.map(|key| key.name.as_str()).chain(BUILT_IN_KEYS.map(|(_, name, _)| name)).collect()
        }
        "warning" => WARNINGS.into(),
        "refused" => {
            let granted = content.definitions.iter().flat_map(|each| each.abilities());
            ["ability", "blackboard", "with"]
                .into_iter()
                .flat_map(texts_of)
                .chain(granted)
                .chain(["out of range", "not ready"])
                .collect()
        }
        "spawn" | "became" => {
            content.definitions.iter().map(|each| each.name()).chain(texts_of("class")).collect()
        }
        "step" => content.scenarios.values().flat_map(|each| &each.script_text).map(String::as_str).collect(),
        _ => return None,
    })
}

//! Counts the events that a script's `ExpectEvents` steps ask about, as they happen.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::body::Body;
use crate::EventKind;
use crate::content::{ExpectEvents, Scenario, Step};
use crate::host::EventName;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Counters {
    #[serde(skip)]
    scenario: Arc<Scenario>,
    /// For each kind of event, the places in the script of the steps that count it.
    #[serde(skip)]
    steps: BTreeMap<String, Vec<usize>>,
    /// By the step's text, so that a save still fits a script that has gained a line.
    counts: BTreeMap<String, u64>,
}

/// What a step can ask of an event, besides its kind and its subject.
#[derive(Default)]
struct Details {
    names: Vec<String>,
    phase: Option<String>,
    target: Option<Arc<str>>,
}

impl Counters {
    /// Counts for this scenario's steps from now on.
    pub fn watch(&mut self, scenario: &Arc<Scenario>) {
        self.scenario = scenario.clone();
        let mut by_text = BTreeMap::new();
        for (index, (_, step)) in scenario.script.iter().enumerate() {
            if let Step::ExpectEvents(expect) = step {
                by_text.insert(&scenario.script_text[index], (index, &expect.event));
            }
        }
        self.steps.clear();
        for (index, event) in by_text.into_values() {
            self.steps.entry(event.clone()).or_default().push(index);
        }
    }

    pub fn watches(&self, event: &str) -> bool {
        self.steps.contains_key(event)
    }

    /// How many events have matched the step at this place in the script.
    pub fn count(&self, step: usize) -> u64 {
        self.counts.get(&self.scenario.script_text[step]).copied().unwrap_or(0)
    }

    pub fn note_event(&mut self, time: f64, who: &str, kind: &EventKind<u32>, bodies: &[Body]) {
        self.note(time, EventName::from(kind).into(), Some(who), || Details::of(kind, bodies));
    }

    /// For an event of the sandbox's own, which has one name at most.
    pub fn note_own(&mut self, time: f64, event: &str, who: Option<&str>, name: Option<&str>) {
        self.note(time, event, who, || Details {
            names: Vec::from_iter(name.map(String::from)),
            ..Details::default()
        });
    }

    fn note(&mut self, time: f64, event: &str, who: Option<&str>, read: impl Fn() -> Details) {
        let Some(steps) = self.steps.get(event) else { return };
        let scenario = &self.scenario;
        let mut details = None;
        for &index in steps {
            let Step::ExpectEvents(expect) = &scenario.script[index].1 else { continue };
            if scenario.tick_at(time) >= scenario.tick_at(expect.since)
                && expect.npc.as_deref().is_none_or(|npc| who == Some(npc))
                && details.get_or_insert_with(&read).fit(expect)
            {
                *self.counts.entry(scenario.script_text[index].clone()).or_default() += 1;
            }
        }
    }
}

impl Details {
    fn of(kind: &EventKind<u32>, bodies: &[Body]) -> Details {
        use EventKind as E;
        let text = |text: &str| Some(text.to_owned());
        let if_any = |name: &Option<Arc<str>>| name.as_deref().map(String::from);
        let (names, target) = match kind {
            E::State { state } => ([word(state), None], None),
            E::Target { target, reason, .. } => ([word(reason), None], *target),
            E::Leash { reason, .. } => ([word(reason), None], None),
            E::Threat { source, reason, .. } => ([word(reason), None], Some(*source)),
            E::Task { node, cause, .. } => ([text(node), cause.as_ref().and_then(|cause| word(cause))], None),
            E::Ability { ability: name, target, .. } | E::Emit { name, target, .. } => {
                ([text(name), None], *target)
            }
            E::Refused { ability, reason } => ([text(ability), if_any(reason)], None),
            E::Signal { signal, who, .. } => ([text(signal.name()), None], *who),
            E::SignalDropped { signal } => ([text(signal.name()), None], None),
            E::Warning { name, text: words } => ([text(name), text(words)], None),
            E::Branch { name } | E::Pick { key: name, .. } | E::WrongSkip { node: name } => {
                ([text(name), None], None)
            }
            E::StateLost { node, why } => ([text(node), text(why)], None),
            E::Spawn { definition, class, .. } => ([if_any(definition), if_any(class)], None),
            E::Became { definition } => ([text(definition), None], None),
            E::Death { by } | E::Revived { by } => ([None, None], *by),
            E::Taunt { source: other }
            | E::NewHighest { source: other }
            | E::SightEnter { other }
            | E::SightLeave { other } => ([None, None], Some(*other)),
            E::ResetBegin
            | E::ResetComplete
            | E::Despawn
            | E::Reward { .. }
            | E::ThreatEmpty
            | E::RouteEnd => {
                return Details::default();
            }
        };
        Details {
            names: names.into_iter().flatten().collect(),
            phase: match kind {
                E::Task { phase, .. } => word(phase),
                E::Ability { phase, .. } => word(phase),
                _ => None,
            },
            target: target.and_then(|id| Some(bodies.get(id as usize)?.name.clone())),
        }
    }

    fn fit(&self, expect: &ExpectEvents) -> bool {
        expect.name.as_ref().is_none_or(|name| self.names.contains(name))
            && (expect.phase.is_none() || expect.phase == self.phase)
            && expect.target.as_deref().is_none_or(|target| self.target.as_deref() == Some(target))
    }
}

/// A variant's name, as JSON has it.
fn word(variant: &dyn erased_serde::Serialize) -> Option<String> {
    crate::syntax::to_ron(variant).ok()
}

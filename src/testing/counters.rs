//! Counts the events that a script's `ExpectEvents` steps ask about, as they happen.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_value::Value;

use super::body::Body;
use crate::EventKind;
use crate::content::{ExpectEvents, Scenario, Step};
use crate::host::event::EventName;

/// The fields that can hold the other party to an event. The first that an event has is its target.
const TARGET_FIELDS: [&str; 5] = ["target", "source", "other", "by", "who"];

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
    /// Reads the event as it serialises, so that a new kind of event needs no line here. Actors are
    /// numbers there, so every text is the name of something else.
    fn of(kind: &EventKind<u32>, bodies: &[Body]) -> Details {
        let mut details = Details::default();
        let Ok(Value::Map(fields)) = serde_value::to_value(kind) else { return details };
        let target = TARGET_FIELDS.iter().find_map(|&field| fields.get(&Value::String(field.into())));
        if let Some(&Value::U32(id)) = target.map(unwrapped) {
            details.target = bodies.get(id as usize).map(|body| body.name.clone());
        }
        for (field, value) in &fields {
            let (Value::String(field), Value::String(text)) = (field, unwrapped(value)) else { continue };
            let text = text.clone();
            match field.as_str() {
                "event" | "value" => {}
                "phase" => details.phase = Some(text),
                _ => details.names.push(text),
            }
        }
        details
    }

    fn fit(&self, expect: &ExpectEvents) -> bool {
        expect.name.as_ref().is_none_or(|name| self.names.contains(name))
            && (expect.phase.is_none() || expect.phase == self.phase)
            && expect.target.as_deref().is_none_or(|target| self.target.as_deref() == Some(target))
    }
}

fn unwrapped(value: &Value) -> &Value {
    if let Value::Option(Some(inner)) = value { inner } else { value }
}

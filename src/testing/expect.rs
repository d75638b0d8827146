//! Judges the steps that say what must hold.

use std::sync::Arc;

use glam::Vec3;

use super::Sandbox;
use super::body::Body;
use crate::base::{Rounded, place};
use crate::content::{Expect, ExpectEvents, Step};
use crate::rules::FindingKind;
use crate::{Explanation, NpcState, NpcView, Value};

/// What was expected and what was found, each as a person reads it.
#[derive(Clone, Debug, serde::Serialize, thiserror::Error)]
#[error("expected {expected}, got {got}")]
pub(super) struct Mismatch {
    pub expected: String,
    pub got: String,
}

/// An expectation that did not hold.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    /// Its place in the script.
    pub step: usize,
    pub time: f64,
    pub mismatch: Mismatch,
    /// The NPC that the step names, and what it was thinking.
    pub why: Option<(String, Explanation)>,
}

/// The parts of one expectation that do not hold.
#[derive(Default)]
struct Misses {
    expected: Vec<String>,
    got: Vec<String>,
}

impl Misses {
    fn add(&mut self, expected: String, got: String) {
        self.expected.push(expected);
        if !self.got.contains(&got) {
            self.got.push(got);
        }
    }
}

impl Sandbox {
    /// Judges the script's step at this index. It leaves no mark on the trace if it holds.
    pub(super) fn run_expectation(&mut self, index: usize) {
        let (mismatch, npc) = match &self.scenario.script[index].1 {
            Step::Expect(expect) => (self.judge(expect), Some(&expect.npc)),
            Step::ExpectEvents(expect) => (self.judge_events(expect, index), expect.npc.as_ref()),
            Step::ExpectNoFinding { name, npc } => (self.judge_findings(*name, npc.as_deref()), npc.as_ref()),
            _ => return,
        };
        let Some(mismatch) = mismatch else { return };
        let why = npc.and_then(|name| {
            let why = self.npc(name).ok()?.why(|id| self.name(id).into());
            Some((name.clone(), why))
        });
        #[cfg(feature = "replay")]
        if let Some(recorder) = &mut self.recorder {
            let text = format!("fails a check: {mismatch}");
            recorder.add_mark(npc.and_then(|name| self.game.id(name)), &text);
        }
        let time = self.time();
        self.log.failure(time, &self.scenario.script_text[index], mismatch.clone());
        self.failures.push(Failure { step: index, time, mismatch, why });
    }

    pub(super) fn judge(&self, expect: &Expect) -> Option<Mismatch> {
        let name = &expect.npc;
        let Some(id) = self.game.id(name) else {
            let got = "no one of that name so far".into();
            return Some(Mismatch { expected: format!("`{name}` to have spawned"), got });
        };
        let body = &self.game.bodies[id as usize];
        let mut misses = Misses::default();
        judge_body(expect, body, &mut misses);
        match (self.director.npc(id), expect.field_of_npcs()) {
            (_, None) => {}
            (Some(npc), _) => self.judge_mind(expect, npc, &mut misses),
            // A corpse that has been cleared away is still dead.
            (None, _) if body.gone && self.log.tally.has_died(name) && expects_only_death(expect) => {}
            (None, Some(field)) => {
                let got = if body.gone { "one that is gone" } else { "a player" };
                misses.add(format!("an NPC with a {field}"), got.into());
            }
        }
        if misses.expected.is_empty() {
            return None;
        }
        Some(Mismatch { expected: misses.expected.join(" and "), got: misses.got.join(" and ") })
    }

    fn judge_mind(&self, expect: &Expect, npc: NpcView<u32>, misses: &mut Misses) {
        if let Some(state) = expect.state
            && state != npc.state()
        {
            misses.add(format!("state {state:?}"), format!("state {:?}", npc.state()));
        }
        let target = npc.target().map(|id| self.name(id));
        if let Some(wanted) = &expect.target
            && wanted.as_deref() != target
        {
            let describe =
                |name: Option<&str>| name.map_or("no target".into(), |name| format!("target {name}"));
            misses.add(describe(wanted.as_deref()), describe(target));
        }
        let Some(key) = &expect.key else { return };
        match npc.key(key) {
            Some(value) => {
                let value = value.map_actor(|id| Some(self.game.bodies[id as usize].name.clone()));
                judge_key(expect, key, &value, misses);
            }
            None => misses.add(format!("a key `{key}`"), "a tree with no such key".into()),
        }
    }

    fn judge_findings(&self, kind: Option<FindingKind>, npc: Option<&str>) -> Option<Mismatch> {
        let mut all = self.log.watch.iter().flat_map(|watch| &watch.found);
        let found = all.find(|found| {
            kind.is_none_or(|kind| kind == found.cause.kind) && npc.is_none_or(|npc| npc == found.npc)
        })?;
        Some(Mismatch {
            expected: format!("no {}", kind.map_or("finding", FindingKind::name)),
            got: format!("{} at {:.2} s: {} {}", found.cause.kind.name(), found.time, found.npc, found.what),
        })
    }

    fn judge_events(&self, expect: &ExpectEvents, index: usize) -> Option<Mismatch> {
        let count = self.log.counters.count(index);
        let impossible = self.director.content().0.impossible_events.get(&expect.event);
        // A hook may still give what the content cannot.
        if let Some(name) = expect.name.as_ref().filter(|_| count == 0 && expect.fewest() == 0)
            && impossible.is_some_and(|names| names.contains(name))
        {
            let expected = format!("a name that the event `{}` can have", expect.event);
            return Some(Mismatch { expected, got: format!("`{name}`, which nothing gives") });
        }
        let fewest = expect.fewest();
        if count >= fewest && expect.at_most.is_none_or(|most| count <= most) {
            return None;
        }
        let (amount, last_number) = match expect.at_most {
            None => (format!("at least {fewest}"), fewest),
            Some(0) => ("no".into(), 0),
            Some(most) if most == fewest => (format!("exactly {most}"), most),
            Some(most) if fewest == 0 => (format!("at most {most}"), most),
            Some(most) => (format!("{fewest} to {most}"), most),
        };
        let noun = if last_number == 1 { "event" } else { "events" };
        Some(Mismatch {
            expected: format!("{amount} such `{}` {noun}", expect.event),
            got: count.to_string(),
        })
    }
}

fn expects_only_death(expect: &Expect) -> bool {
    expect.state == Some(NpcState::Dead) && expect.target.is_none() && expect.key.is_none()
}

fn judge_body(expect: &Expect, body: &Body, misses: &mut Misses) {
    let is_alive = body.is_alive();
    if expect.alive.is_some_and(|alive| alive != is_alive) {
        let (expected, got) = match (is_alive, body.gone) {
            (true, _) => ("dead", "alive"),
            (false, true) => ("alive", "gone"),
            (false, false) => ("alive", "dead"),
        };
        misses.add(expected.into(), got.into());
    }
    let health = || format!("health {} of {}", Rounded(body.health), Rounded(body.max_health));
    if let Some(bound) = expect.health_above.filter(|&bound| body.health <= bound) {
        misses.add(format!("health above {bound}"), health());
    }
    if let Some(bound) = expect.health_below.filter(|&bound| body.health >= bound) {
        misses.add(format!("health below {bound}"), health());
    }
    if let Some(near) = expect.near {
        let distance = body.at.distance(Vec3::from(near.at));
        let expected = format!("within {} of {}", near.within, place(near.at));
        if body.gone {
            misses.add(expected, "gone".into());
        } else if distance > near.within {
            misses.add(expected, format!("{} away, at {}", Rounded(distance.into()), place(body.at.into())));
        }
    }
}

/// As the `Check` node compares, except that an actor is written as its name.
fn judge_key(expect: &Expect, key: &str, value: &Value<Arc<str>>, misses: &mut Misses) {
    let describe = |value: &Value<Arc<str>>| match value {
        // Rounding could make a number that misses look like one that holds.
        Value::Float(number) => number.to_string(),
        _ => value.describe(|name| name.to_string()),
    };
    let got = || format!("{key} = {}", describe(value));
    if !expect.compares_key() && !value.is_set() {
        misses.add(format!("{key} to be set"), got());
    }
    for (literal, must_equal, sign) in
        [(&expect.equals, true, "="), (&expect.not_equals, false, "other than")]
    {
        let Some(literal) = literal else { continue };
        let other = match (&literal.0, value) {
            (Value::Text(name), Value::Actor(_)) => Value::Actor(Some(name.clone())),
            (other, _) => other.clone().map_actor(|_| None),
        };
        let is_equal = other.clone().into_kind(value.kind()).as_ref() == Some(value);
        if is_equal != must_equal {
            misses.add(format!("{key} {sign} {}", describe(&other)), got());
        }
    }
    let bounds = [expect.above, expect.below, expect.at_least, expect.at_most];
    let words = ["above", "below", "at least", "at most"];
    let tests: [fn(&f64, &f64) -> bool; 4] = [f64::gt, f64::lt, f64::ge, f64::le];
    for ((bound, word), test) in bounds.into_iter().zip(words).zip(tests) {
        if let Some(bound) = bound
            && !value.as_number().is_some_and(|number| test(&number, &bound))
        {
            misses.add(format!("{key} {word} {bound}"), got());
        }
    }
}

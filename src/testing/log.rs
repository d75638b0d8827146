//! What has happened in a sandbox, by name.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use strum::VariantNames;

use super::body::Body;
use super::counters::Counters;
use super::expect::Mismatch;
use super::narrator::Narrator;
use super::playtest::watch::Watch;
use super::tally::Tally;
use crate::blackboard::Bare;
use crate::content::Scenario;
use crate::{AbilityPhase, Event, EventKind, NpcState, NpcView, Value};

/// What the summary counts. Saves hold the counts in this order, so a new one goes last.
#[derive(Clone, Copy, VariantNames)]
#[strum(serialize_all = "lowercase")]
enum Total {
    Spawns,
    Despawns,
    Deaths,
    Pulls,
    Targets,
    Abilities,
    Emits,
    Leashes,
    Resets,
    Rewards,
}

/// One thing that happened in a [`Sandbox`](super::Sandbox). It serialises as a line of
/// `aggro run --format jsonl` does.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub(super) t: f64,
    #[serde(flatten)]
    pub(super) what: What,
    #[serde(flatten)]
    pub(super) subject: Option<Subject>,
    /// For the end of an ability: each body with the health that it lost, which is negative for a heal.
    #[serde(skip)]
    pub(super) hits: Vec<(Arc<str>, f64)>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    Npc(Arc<str>),
    Who(Arc<str>),
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum What {
    Probe(Box<Probe>),
    Step {
        text: String,
    },
    Command {
        name: &'static str,
    },
    ExpectFailed {
        text: String,
        #[serde(flatten)]
        mismatch: Mismatch,
    },
    #[serde(untagged)]
    Director(EventKind<Arc<str>>),
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Probe {
    pub at: [f32; 3],
    pub health: f64,
    pub max_health: f64,
    #[serde(flatten)]
    pub npc: Option<ProbedNpc>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct ProbedNpc {
    pub state: NpcState,
    pub target: Option<Arc<str>>,
    #[serde(serialize_with = "as_map")]
    pub threat: Vec<(Arc<str>, f64)>,
    attack_power: f64,
    facing: f32,
    #[serde(serialize_with = "keys_as_map")]
    keys: Vec<(String, Value<Arc<str>>)>,
}

fn as_map<S: Serializer>(pairs: &[(Arc<str>, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn keys_as_map<S: Serializer>(keys: &[(String, Value<Arc<str>>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(keys.iter().map(|(name, value)| (name, Bare(value))))
}

impl Probe {
    pub fn new(body: &Body, npc: Option<NpcView<u32>>, bodies: &[Body]) -> Probe {
        let name = |id: u32| bodies[id as usize].name.clone();
        let npc = npc.map(|npc| ProbedNpc {
            state: npc.state(),
            target: npc.target().map(name),
            threat: npc.threat().iter().map(|entry| (name(entry.source), entry.value)).collect(),
            attack_power: body.attack_power,
            facing: body.heading.unwrap_or(body.facing),
            keys: npc.keys().map(|(key, value)| (key.into(), value.map_actor(|id| Some(name(id))))).collect(),
        });
        Probe { at: body.at.into(), health: body.health, max_health: body.max_health, npc }
    }
}

impl Entry {
    /// A director's event, with names for ids.
    pub(super) fn of<Id: Copy>(t: f64, event: Event<Id>, name: impl Fn(Id) -> Arc<str>) -> Option<Entry> {
        // Players die and are rewarded too, so those events do not call their subject an NPC.
        let subject = match event.kind {
            EventKind::Death { .. } | EventKind::Reward { .. } => Subject::Who(name(event.actor)),
            _ => Subject::Npc(name(event.actor)),
        };
        let kind = event.kind.map_ids(|id| Some(name(id)))?;
        Some(Entry { t, what: What::Director(kind), subject: Some(subject), hits: Vec::new() })
    }

    /// When, in seconds.
    pub fn time(&self) -> f64 {
        self.t
    }

    /// To whom, unless it is a step of the script.
    pub fn who(&self) -> Option<&str> {
        self.subject.as_ref().map(|(Subject::Npc(name) | Subject::Who(name))| &**name)
    }

    /// The director's event, with names for ids, if it is one.
    pub fn event(&self) -> Option<&EventKind<Arc<str>>> {
        if let What::Director(kind) = &self.what { Some(kind) } else { None }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Log {
    #[serde(skip)]
    pub keeps_entries: bool,
    #[serde(skip)]
    pub entries: Vec<Entry>,
    narrator: Narrator,
    /// Indexed by [`Total`]. Empty until something is counted.
    totals: Vec<u64>,
    #[serde(default)]
    pub counters: Counters,
    #[serde(default)]
    pub tally: Tally,
    /// Only for a script that has an `ExpectNoFinding`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watch: Option<Watch>,
}

impl Log {
    pub fn new(keeps_entries: bool, longest_name: usize) -> Log {
        Log { keeps_entries, narrator: Narrator::new(longest_name), ..Log::default() }
    }

    /// Keeps from now on whatever this scenario's expectations ask about.
    pub fn prepare_for(&mut self, scenario: &Arc<Scenario>) {
        self.counters.watch(scenario);
        self.watch = Watch::is_needed_by(scenario).then(|| self.watch.take().unwrap_or_default());
    }

    pub fn event(&mut self, t: f64, event: Event<u32>, hits: &[(u32, f64)], bodies: &[Body]) {
        self.count(&event.kind);
        if !self.keeps_entries {
            return;
        }
        let name = |id: u32| bodies[id as usize].name.clone();
        if let Some(entry) = Entry::of(t, event, name) {
            let hits = hits.iter().map(|&(id, amount)| (name(id), amount)).collect();
            self.entries.push(Entry { hits, ..entry });
        }
    }

    pub fn step(&mut self, t: f64, text: &str) {
        self.counters.note_own(t, "step", None, Some(text));
        self.push(t, What::Step { text: text.into() }, None);
    }

    pub fn failure(&mut self, t: f64, text: &str, mismatch: Mismatch) {
        self.push(t, What::ExpectFailed { text: text.into(), mismatch }, None);
    }

    pub fn command(&mut self, t: f64, npc: &Arc<str>, type_name: &'static str) {
        let name = type_name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(type_name);
        self.counters.note_own(t, "command", Some(npc), Some(name));
        self.push(t, What::Command { name }, Some(Subject::Npc(npc.clone())));
    }

    pub fn probe(&mut self, t: f64, body: &Body, probe: Probe) {
        self.counters.note_own(t, "probe", Some(&body.name), None);
        self.push(t, What::Probe(Box::new(probe)), Some(Subject::Who(body.name.clone())));
    }

    pub fn trace(&self, detail: bool) -> String {
        self.narrator.clone().tell(&self.entries, true, detail)
    }

    pub fn drain_trace(&mut self, is_over: bool, detail: bool) -> String {
        let text = self.narrator.tell(&self.entries, is_over, detail);
        self.entries.clear();
        text
    }

    pub fn totals(&self) -> impl Iterator<Item = (&'static str, u64)> {
        Total::VARIANTS.iter().copied().zip(self.totals.iter().copied().chain(std::iter::repeat(0)))
    }

    fn push(&mut self, t: f64, what: What, subject: Option<Subject>) {
        if self.keeps_entries {
            self.entries.push(Entry { t, what, subject, hits: Vec::new() });
        }
    }

    fn count(&mut self, kind: &EventKind<u32>) {
        let total = match kind {
            EventKind::Spawn { .. } => Total::Spawns,
            EventKind::Despawn => Total::Despawns,
            EventKind::Death { .. } => Total::Deaths,
            EventKind::State { state: NpcState::Combat } => Total::Pulls,
            EventKind::Target { target: Some(_), .. } => Total::Targets,
            EventKind::Ability { phase: AbilityPhase::Start, .. } => Total::Abilities,
            EventKind::Emit { .. } => Total::Emits,
            EventKind::Leash { .. } => Total::Leashes,
            EventKind::ResetComplete => Total::Resets,
            EventKind::Reward { .. } => Total::Rewards,
            _ => return,
        };
        self.totals.resize(Total::VARIANTS.len(), 0);
        self.totals[total as usize] += 1;
    }
}

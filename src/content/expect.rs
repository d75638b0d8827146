//! The steps that say what must hold, and their checks at load.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use strum::VariantNames;

use super::step::ScriptNames;
use super::{Compiled, Scenario};
use crate::base::{Checks, NpcState};
use crate::blackboard::{BUILT_IN_KEYS, Literal, Value, ValueKind};
use crate::host::EventName;
use crate::rules::Definition;

/// The JSON events that come from the sandbox, and not from the director.
const SANDBOX_EVENTS: [&str; 3] = ["command", "probe", "step"];

/// What must be true of one body now.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Expect {
    pub npc: String,
    pub state: Option<NpcState>,
    /// `Some(None)` is "no one".
    #[serde(default, deserialize_with = "given")]
    pub target: Option<Option<String>>,
    pub alive: Option<bool>,
    pub health_above: Option<f64>,
    pub health_below: Option<f64>,
    #[serde(default, deserialize_with = "near")]
    pub near: Option<Near>,
    pub key: Option<String>,
    pub equals: Option<Literal>,
    pub not_equals: Option<Literal>,
    pub above: Option<f64>,
    pub below: Option<f64>,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Near {
    pub at: [f32; 3],
    pub within: f32,
}

/// How many events of one sort must have happened.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ExpectEvents {
    pub event: String,
    pub npc: Option<String>,
    pub name: Option<String>,
    pub target: Option<String>,
    pub phase: Option<String>,
    #[serde(default)]
    pub since: f64,
    pub at_least: Option<u64>,
    pub at_most: Option<u64>,
}

fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// Reads the pair with or without its field names.
fn near<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Near>, D::Error> {
    struct Pair;

    impl<'de> Visitor<'de> for Pair {
        type Value = Option<Near>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("`(at: (x, y, z), within: distance)`")
        }

        fn visit_none<E>(self) -> Result<Option<Near>, E> {
            Ok(None)
        }

        fn visit_seq<S: SeqAccess<'de>>(self, values: S) -> Result<Option<Near>, S::Error> {
            Near::deserialize(SeqAccessDeserializer::new(values)).map(Some)
        }

        fn visit_map<M: MapAccess<'de>>(self, fields: M) -> Result<Option<Near>, M::Error> {
            Near::deserialize(MapAccessDeserializer::new(fields)).map(Some)
        }
    }

    deserializer.deserialize_any(Pair)
}

impl Expect {
    /// The values to compare the key with, by field.
    fn literals(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let fields = [("equals", &self.equals), ("not_equals", &self.not_equals)];
        fields.into_iter().filter_map(|(field, literal)| Some((field, &literal.as_ref()?.0)))
    }

    fn has_bounds(&self) -> bool {
        [self.above, self.below, self.at_least, self.at_most].iter().any(Option::is_some)
    }

    pub fn compares_key(&self) -> bool {
        self.has_bounds() || self.literals().next().is_some()
    }

    /// The first field that is given and that a player does not have.
    pub fn field_of_npcs(&self) -> Option<&'static str> {
        let fields =
            [("state", self.state.is_some()), ("target", self.target.is_some()), ("key", self.key.is_some())];
        fields.into_iter().find(|&(_, is_given)| is_given).map(|(field, _)| field)
    }

    pub(super) fn check_names(&self, names: &ScriptNames, checks: &mut Checks) {
        names.require_body("npc", &self.npc, checks);
        if let Some(Some(target)) = &self.target {
            names.require_body("target", target, checks);
        }
    }

    /// This runs only when all else has loaded, as a field that has a mistake is read as left out.
    pub(super) fn check_is_whole(&self, checks: &mut Checks) {
        let is_about_body =
            self.alive.is_some() || self.health_above.or(self.health_below).is_some() || self.near.is_some();
        if self.key.is_none() && self.compares_key() {
            checks.error("", "there is a comparison and no `key`", "add `key: \"...\"`");
        } else if !is_about_body && self.field_of_npcs().is_none() {
            checks.error(
                "",
                "this expects nothing",
                "add `state`, `target`, `alive`, `health_above`, `health_below`, `near` or `key`",
            );
        }
    }

    pub(super) fn check_settings(&self, checks: &mut Checks) {
        if let Some(near) = self.near {
            checks.within("near", |checks| {
                checks.point("at", &near.at);
                checks.range("within", near.within, 0.0..);
            });
        }
    }

    /// The checks that need the NPC's tree.
    pub(super) fn check_against(&self, scenario: &Scenario, content: &Compiled, checks: &mut Checks) {
        self.check_is_whole(checks);
        if let Some(field) = self.field_of_npcs()
            && scenario.actors.iter().any(|actor| actor.name == self.npc)
        {
            let cure = "name an NPC, or expect `alive`, `health_above`, `health_below` or `near`";
            checks.error(field, format!("`{}` is a player, and has no `{field}`", self.npc), cure);
        }
        let (Some(key), Some(definition)) = (&self.key, definition_of(&self.npc, scenario, content)) else {
            return;
        };
        let programs = content.programs_of(definition);
        let Some(index) = programs.key_index(key) else {
            return checks.unknown("key", "key", key, programs.listed_keys().map(|(_, name)| name));
        };
        let own = programs.keys().map(|key| key.initial.kind());
        if let Some(kind) = BUILT_IN_KEYS.iter().map(|&(.., kind)| kind).chain(own).nth(index as usize) {
            self.check_comparisons(key, kind, scenario, checks);
        }
    }

    fn check_comparisons(&self, key: &str, kind: ValueKind, scenario: &Scenario, checks: &mut Checks) {
        if self.has_bounds() && !matches!(kind, ValueKind::Int | ValueKind::Float) {
            let message = format!("this key is of the wrong type: it holds {kind:?}, which has no order");
            checks.error("key", message, "name an Int or Float key, or use `equals`");
        }
        for (field, value) in self.literals() {
            match value {
                // A spawned body has a `#` in its name, and is known only once the scenario plays.
                Value::Text(name) if kind == ValueKind::Actor && name.contains('#') => {}
                Value::Text(name) if kind == ValueKind::Actor => {
                    let players = scenario.actors.iter().map(|actor| actor.name.as_str());
                    let npcs = scenario.npcs.iter().map(|npc| npc.name.as_str());
                    checks.one_of(field, "actor", name, players.chain(npcs));
                }
                _ if value.clone().into_kind(kind).is_none() => checks.error(
                    field,
                    format!(
                        "this value is of the wrong type: key `{key}` holds {kind:?}, not {:?}",
                        value.kind()
                    ),
                    format!("write a value of type {kind:?}"),
                ),
                _ => {}
            }
        }
    }
}

/// The definition of a placed NPC, of one from a spawn point, or of a summons.
fn definition_of<'a>(body: &str, scenario: &Scenario, content: &'a Compiled) -> Option<&'a Definition> {
    if let Some(placed) = scenario.npcs.iter().find(|npc| npc.name == body) {
        return content.definition(&placed.npc);
    }
    let (prefix, _) = body.rsplit_once('#')?;
    let own = scenario.own_zone();
    let shared = scenario.zone.as_ref().and_then(|zone| content.zones.get(zone));
    for zone in [&own].into_iter().chain(shared) {
        if let Some(point) = zone.spawn_points.iter().find(|point| point.name == prefix) {
            return content.definition(&point.npc);
        }
        if zone.spawners().any(|spawner| spawner.name() == prefix) {
            return None;
        }
    }
    content.definition(prefix)
}

impl ExpectEvents {
    /// The fewest events that will do.
    pub fn fewest(&self) -> u64 {
        self.at_least.unwrap_or(if self.at_most.is_some() { 0 } else { 1 })
    }

    pub(super) fn check_names(&self, names: &ScriptNames, checks: &mut Checks) {
        for (field, name) in [("npc", &self.npc), ("target", &self.target)] {
            if let Some(name) = name {
                names.require_body(field, name, checks);
            }
        }
    }

    pub(super) fn check_settings(&self, checks: &mut Checks) {
        let events = EventName::VARIANTS.iter().copied().chain(SANDBOX_EVENTS);
        checks.one_of("event", "event", &self.event, events);
        checks.range("since", self.since, 0.0..);
        if self.at_most.is_some_and(|most| most < self.fewest()) {
            checks.error("at_most", "`at_most` is below `at_least`", "swap them, or remove one");
        }
        if let (Some(name), "state") = (&self.name, self.event.as_str()) {
            checks.one_of("name", "state", name, NpcState::NAMES.map(|(_, name)| name));
        }
        match (&self.phase, self.event.as_str()) {
            (Some(phase), "ability") => checks.one_of("phase", "phase", phase, ["start", "end", "cancel"]),
            (Some(phase), "task") => {
                checks.one_of("phase", "phase", phase, ["start", "success", "failure", "abort"])
            }
            _ => {}
        }
    }

    /// The checks that need the rest of the content. `time` is the step's own.
    pub(super) fn check_against(&self, time: f64, content: &Compiled, checks: &mut Checks) {
        if self.since > time {
            checks.error("since", "`since` is later than this step", format!("write {time} or less"));
        }
        let Some(name) = &self.name else { return };
        match self.event.as_str() {
            "ability" => {
                let granted = content.definitions.iter().flat_map(|definition| definition.abilities());
                checks.one_of("name", "ability", name, BTreeSet::from_iter(granted));
            }
            "task" => {
                let nodes =
                    content.all_programs().flat_map(|program| &program.outline).map(|item| &*item.node);
                checks.one_of("name", "task", name, BTreeSet::from_iter(nodes));
            }
            _ => {}
        }
    }
}

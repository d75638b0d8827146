//! Settings that vary, time, signals, searches, places and the remaining guards and tasks.
//!
//! Every scenario here is played on both engines, and once more through a chain of saves.

mod actors;
mod expressions;
mod footwork;
mod guards;
mod hosts;
mod lives;
mod misuse;
mod places;
pub mod random;
mod reactions;
mod sandbox;
mod scores;
mod senses;
mod settings;
mod shared;
mod signals;
mod targets;
mod time;
mod why;

use aggro::Content;
use aggro::testing::Sandbox;
use serde_json::Value;

use crate::stage::*;

/// `d` is far away, and is there because the number of actors sets when `n` first thinks.
const PLAYERS: &str = r#"actors: [(name: "a", at: (400, 0, 0)), (name: "b", at: (0, 800, 0)), (name: "c", at: (-1200, 0, 0)),
    (name: "d", at: (90000, 0, 0))]"#;

/// Makes `a`, `b` and `c` first, second and third on `n`'s threat.
const PULL: &str = r#"(0, Damage(from: "a", to: "n", amount: 30)), (0, Damage(from: "b", to: "n", amount: 20)),
    (0, Damage(from: "c", to: "n", amount: 10)),"#;

/// An NPC called `n` at the origin, with three players round it. It thinks at 0.05 s, 0.25 s and so on.
#[derive(Clone, Default)]
struct Scene {
    tree: String,
    definition: String,
    placement: String,
    items: String,
    npcs: String,
    fields: String,
}

/// A scene in which `n` has a tree with these fields.
fn scene(tree: &str) -> Scene {
    Scene { tree: tree.into(), ..Scene::default() }
}

/// A scene in which `n` runs these nodes once, and says `failed` if one fails.
fn once(keys: &str, nodes: &str) -> Scene {
    scene(&format!(
        r#"blackboard: {{{keys}}}, root: Sequence(services: [UpdateThreat], children: [
        Selector(children: [Sequence(children: [{nodes}]), Emit(name: "failed")]),
        Wait(seconds: 999)])"#
    ))
}

/// A scene in which `n` has these branches above an idle one.
fn branches(keys: &str, branches: &str) -> Scene {
    scene(&format!("blackboard: {{{keys}}}, root: Selector(children: [{branches}, Wait(seconds: 999)])"))
}

impl Scene {
    /// More fields of `n`'s definition.
    fn definition(self, fields: &str) -> Scene {
        Scene { definition: fields.into(), ..self }
    }

    /// More fields of `n`'s entry in the scenario.
    fn placed(self, fields: &str) -> Scene {
        Scene { placement: fields.into(), ..self }
    }

    fn items(self, items: &str) -> Scene {
        Scene { items: items.into(), ..self }
    }

    fn npcs(self, npcs: &str) -> Scene {
        Scene { npcs: npcs.into(), ..self }
    }

    /// More fields of the scenario.
    fn fields(self, fields: &str) -> Scene {
        Scene { fields: fields.into(), ..self }
    }

    fn text(&self, duration: f64, script: &str) -> String {
        let Scene { tree, definition, placement, items, npcs, fields } = self;
        format!(
            r#"Tree(name: "own", {tree}),
            Npc(name: "armed", extends: "orc", abilities: ["club", "bolt", "mend"]),
            Npc(name: "dummy", faction: "horde", attributes: {{"health": 100}}),
            Npc(name: "n", extends: "armed", tree: "own", {definition}),
            Scenario(name: "test", duration: {duration}, probe_every: 0.25, {PLAYERS}, script: [{script}],
                npcs: [(name: "n", npc: "n", at: (0, 0, 0), pack: {pack}, {placement}), {npcs}], {fields}),
            {items}"#,
            pack = if npcs.contains("pack:") { "\"p\"" } else { "None" }
        )
    }

    fn play(&self, duration: f64, script: &str) -> Played {
        play_with_saves(&content(&self.text(duration, script)), "test")
    }

    /// What the loader says of it.
    fn mistakes(&self) -> String {
        loader(&self.text(1.0, "")).load().map(drop).unwrap_err().to_string()
    }

    fn why(&self, time: f64, script: &str) -> String {
        let mut sandbox = self.sandbox(time, script);
        let sandbox = sandbox.play();
        sandbox.npc("n").unwrap().why(|id| sandbox.name(id).to_string()).to_string()
    }

    fn sandbox(&self, duration: f64, script: &str) -> Sandbox {
        Sandbox::scenario(&content(&self.text(duration, script)), "test").unwrap()
    }
}

/// As [`play_content`], and checks that a run which is saved and resumed a dozen times gives the same events.
pub fn play_with_saves(content: &Content, name: &str) -> Played {
    let played = play_content(content, name);
    let mut sandbox = Sandbox::with_options(content, Some(name), options(|_| {})).unwrap();
    let mut told = Vec::new();
    for part in 0..12 {
        let time = sandbox.duration() * f64::from(part) / 12.0;
        told.extend(events(sandbox.run_until(time)));
        sandbox = Sandbox::resume(content, sandbox.save().unwrap(), options(|_| {})).unwrap();
    }
    told.extend(events(sandbox.play()));
    for (resumed, unbroken) in told.iter().zip(&played.0) {
        assert_eq!(resumed, unbroken, "a save changes the run");
    }
    assert_eq!(told.len(), played.0.len());
    played
}

/// The fields that an event has among these, joined by colons.
fn joined(event: &Value, fields: &[&str]) -> String {
    let given = fields.iter().map(|&field| &event[field]).filter(|value| !value.is_null());
    Vec::from_iter(given.map(|value| value.as_str().map_or(value.to_string(), String::from))).join(":")
}

impl Played {
    /// Each `Emit`, as `name:target:value`.
    pub fn said(&self) -> String {
        let emits = self.all("emit", "").into_iter();
        Vec::from_iter(emits.map(|emit| joined(emit, &["name", "target", "value"]))).join(" ")
    }

    /// When something was emitted, rounded to hundredths.
    pub fn said_at(&self, name: &str) -> Vec<f64> {
        Played(self.0.iter().filter(|event| event["name"] == name).cloned().collect()).times("emit", "")
    }

    /// Each ability that started, as `ability:target` or `ability:[place]`.
    pub fn casts(&self) -> String {
        let starts = self.all("ability", "").into_iter().filter(|event| event["phase"] == "start");
        Vec::from_iter(starts.map(|event| joined(event, &["ability", "target", "at"]))).join(" ")
    }

    fn values(&self) -> Vec<f64> {
        self.all("emit", "").iter().map(|emit| number(&emit["value"])).collect()
    }
}

fn set(time: f64, key: &str, value: &str) -> String {
    format!(r#"({time}, SetKey(npc: "n", key: "{key}", value: {value})),"#)
}

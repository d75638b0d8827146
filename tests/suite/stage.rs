//! Plays a small scenario on both engines, and answers questions about its events.

use aggro::testing::{Options, Sandbox};
use aggro::{Content, Engine, EventFilter, Loader};
use serde_json::Value;

/// `orc` notices no one and forgets nothing, so its table holds only what a test puts there.
const CAST: &str = r#"[
    Tree(name: "brawler", root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [FindThreatTarget, MoveToTarget, PlayAbility(ability: "club")]),
        Patrol,
    ])),
    Npc(name: "scout", tree: "brawler", faction: "horde", abilities: ["club"], attributes: {"health": 1000, "attack_power": 10}),
    Npc(name: "deaf", extends: "scout", aggro_radius: 0),
    Npc(name: "orc", extends: "deaf", threat: (decay: Off, forget_after: 0)),
]"#;

pub const TWO_PLAYERS: &str = r#"actors: [(name: "a", at: (400, 0, 0)), (name: "b", at: (0, 800, 0))]"#;

pub fn loader(items: &str) -> Loader {
    let mut loader = Loader::new();
    loader.text("cast.ron", CAST).text("test.ron", format!("[{items}]"));
    loader
}

pub fn content(items: &str) -> Content {
    loader(items).load().unwrap()
}

pub fn shipped() -> Content {
    Content::load("trees").unwrap()
}

pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.events = EventFilter::ALL;
    // No think is skipped while recording.
    options.record = false;
    change(&mut options);
    options
}

pub fn events(sandbox: &mut Sandbox) -> Vec<Value> {
    sandbox.drain_entries().map(|entry| serde_json::to_value(entry).unwrap()).collect()
}

pub struct Played(pub Vec<Value>);

pub fn play(items: &str, scenario: &str) -> Played {
    play_content(&content(&format!(r#"Scenario(name: "test", {scenario}), {items}"#)), "test")
}

/// One NPC called `n` at the origin, an `orc` but for `definition`, against players `a` and `b`. Its
/// scheduled thinks are at 0.05 s, 0.25 s and so on.
pub fn duel(definition: &str, duration: f64, script: &str) -> Played {
    duel_with("", definition, duration, script)
}

pub fn duel_with(items: &str, definition: &str, duration: f64, script: &str) -> Played {
    let npcs = r#"npcs: [(name: "n", npc: "n", at: (0, 0, 0))]"#;
    let scenario =
        format!("duration: {duration}, probe_every: 0.25, {TWO_PLAYERS}, {npcs}, script: [{script}]");
    play(&format!(r#"Npc(name: "n", extends: "orc", {definition}), {items}"#), &scenario)
}

/// A duel in which `n` runs a tree with these fields.
pub fn tree(fields: &str, duration: f64, script: &str) -> Played {
    duel_with(&format!(r#"Tree(name: "own", {fields})"#), r#"tree: "own""#, duration, script)
}

/// Plays as a game would, then on the bonsai engine, and then with each skipped think checked.
pub fn play_content(content: &Content, name: &str) -> Played {
    let play = |change: fn(&mut Options)| {
        events(Sandbox::with_options(content, Some(name), options(change)).unwrap().play())
    };
    let flat = play(|_| {});
    let bonsai = play(|options| options.engine = Engine::Bonsai);
    for (flat, bonsai) in flat.iter().zip(&bonsai) {
        assert_eq!(flat, bonsai, "the engines differ");
    }
    assert_eq!(flat.len(), bonsai.len());
    let checked = options(|options| {
        options.check_skips = true;
        options.log = false;
    });
    Sandbox::with_options(content, Some(name), checked).unwrap().play();
    Played(flat)
}

/// How many cases a property test tries: `usual`, unless the variable `AGGRO_SEEDS` says.
pub fn seeds(usual: u32) -> u32 {
    std::env::var("AGGRO_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

pub fn distance(probe: &Value, x: f64, y: f64) -> f64 {
    (number(&probe["at"][0]) - x).hypot(number(&probe["at"][1]) - y)
}

#[track_caller]
pub fn assert_near(value: f64, wanted: f64, within: f64) {
    assert!((value - wanted).abs() <= within, "{value} is not within {within} of {wanted}");
}

impl Played {
    /// An empty `who` is anyone.
    pub fn all(&self, event: &str, who: &str) -> Vec<&Value> {
        self.0
            .iter()
            .filter(|each| {
                each["event"] == event && (who.is_empty() || each["npc"] == who || each["who"] == who)
            })
            .collect()
    }

    /// One field of each such event, joined by spaces.
    pub fn list(&self, event: &str, who: &str, field: &str) -> String {
        let text = |each: &&Value| each[field].as_str().map_or(each[field].to_string(), String::from);
        self.all(event, who).iter().map(text).collect::<Vec<_>>().join(" ")
    }

    /// Rounded to hundredths.
    pub fn times(&self, event: &str, who: &str) -> Vec<f64> {
        self.all(event, who).iter().map(|each| (number(&each["t"]) * 100.0).round() / 100.0).collect()
    }

    pub fn probe(&self, who: &str, time: f64) -> &Value {
        self.all("probe", who)
            .into_iter()
            .find(|probe| (number(&probe["t"]) - time).abs() < 0.01)
            .expect("no such probe")
    }

    pub fn threat(&self, time: f64, source: &str) -> f64 {
        number(&self.probe("n", time)["threat"][source])
    }

    /// Each start and end of one of `n`'s tasks, as `start success`.
    pub fn phases(&self, node: &str) -> String {
        let own = self.all("task", "n").into_iter().filter(|each| each["node"] == node);
        own.map(|each| each["phase"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    pub fn emits(&self) -> String {
        self.list("emit", "", "name")
    }

    pub fn abort_causes(&self) -> Vec<&str> {
        self.0.iter().filter_map(|each| each["cause"].as_str()).collect()
    }
}

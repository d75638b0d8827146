//! The playtester: it finds planted mistakes, and finds nothing in sound content.

#[cfg(feature = "cli")]
mod command;
mod fair;
mod planted;
mod random;
mod shipped;
mod steps;

use aggro::testing::{Finding, Findings, Playtest, Suite};
use aggro::{Content, Loader};

const HOME: &str = "Sequence(when: [IsLeashing], children: [ReturnToSpawn])";
const BITE: &str = r#"Sequence(children: [MoveToTarget, PlayAbility(ability: "bite")])"#;

/// A wolf whose fight is these branches, with more fields for its definition.
fn wolf(fight: &str, fields: &str) -> String {
    format!(
        r#"[Tree(name: "wolf", blackboard: {{"who": Actor(None)}}, root: Selector(services: [UpdateThreat, CheckLeash], children: [
            {HOME},
            Selector(when: [HasThreat], children: [{fight}]),
            Patrol,
        ])),
        Npc(name: "wolf", tree: "wolf", faction: "beasts", abilities: ["bite", "howl"], {fields})]"#
    )
}

fn loader(text: &str) -> Loader {
    let mut loader = Loader::new();
    loader.text("a.ron", text);
    loader
}

fn playtest(text: &str, seeds: u32) -> Findings {
    Playtest::new(&Content::from_ron(text).unwrap()).seeds(seeds).run().unwrap()
}

/// What `aggro test` makes of a finding's scenario, beside this content.
fn test(loader: &Loader, finding: &Finding) -> aggro::testing::Report {
    let scenario = finding.scenario();
    let content =
        loader.clone().text("finding.ron", &scenario).load().unwrap_or_else(|error| panic!("{error}"));
    let name = scenario.split("name: \"").nth(1).unwrap().split('"').next().unwrap();
    Suite::new(&content).scenario(name).run().unwrap()
}

#[track_caller]
fn assert_fails_again(loader: &Loader, finding: &Finding) {
    let report = test(loader, finding).to_string();
    assert!(report.contains(&format!("got:      {} at ", finding.name())), "{}{report}", finding.scenario());
}

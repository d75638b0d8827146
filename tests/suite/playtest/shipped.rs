//! It finds nothing in what the crate ships. `AGGRO_SEEDS` plays more runs.

use super::*;
use crate::stage::seeds;

#[test]
fn it_finds_nothing_in_the_shipped_trees() {
    Playtest::new(&Content::load("trees").unwrap()).seeds(seeds(4)).assert();
}

#[test]
fn what_it_has_found_stays_mended() {
    let content = aggro::Loader::new().path("trees").path("tests/fixtures/findings").load().unwrap();
    let shipped = Content::load("trees").unwrap();
    for name in content.scenarios().filter(|&name| shipped.scenarios().all(|other| other != name)) {
        aggro::testing::Suite::new(&content).scenario(name).assert();
    }
}

#[test]
fn it_finds_nothing_in_the_starter() {
    Playtest::new(&Content::load("src/cli/starter").unwrap()).seeds(seeds(30)).assert();
}

/// The cookbook's tree, and each recipe with its title and the word that says where it goes.
pub fn cookbook() -> (&'static str, Vec<[&'static str; 3]>) {
    let block = |text: &'static str| {
        let (kind, rest) = text.split_once("```ron").unwrap().1.split_once('\n').unwrap();
        [text.lines().next().unwrap(), kind.trim(), rest.split_once("```").unwrap().0]
    };
    let mut sections = include_str!("../../../docs/cookbook.md").split("\n### ").map(block);
    (sections.next().unwrap()[2], sections.collect())
}

pub const ABILITIES: &str = r#"abilities: {"swing": (damage: 20), "cleave": (damage: 30), "bolt": (damage: 30, duration: 2),
    "heal": (heal: 30), "blast": (damage: 10, radius: 500)}"#;

/// Puts a recipe where the cookbook's tree says, and leaves room there for another.
pub fn add_recipe(text: &str, kind: &str, recipe: &str) -> String {
    let place = match kind {
        "fight" => "// Fight branches go here.",
        "peace" => "// Peaceful branches go here.",
        "reaction" => "// Reactions go here.",
        _ => "// Fields go here.",
    };
    assert!(text.contains(place));
    text.replace(place, &format!("{recipe}\n{place}"))
}

#[test]
fn it_finds_nothing_in_the_cookbook() {
    let (tree, recipes) = cookbook();
    let camp = format!(
        r#"{tree} Scenario(name: "camp", duration: 1, {ABILITIES},
        npcs: [(name: "ogre", npc: "ogre", at: (0, 0, 0), pack: "camp"), (name: "pal", npc: "ogre", at: (0, -500, 0), pack: "camp")],
        script: [(0, SetStat(who: "ogre", name: "mana", value: 50)), (2, Signal(npc: "ogre", signal: "hello", who: "pal")),
            (9, SetStat(who: "ogre", name: "mana", value: 10)), (22, SetStat(who: "ogre", name: "mana", value: 95))],
        // Fields go here.
        )"#
    );
    assert!(recipes.len() > 20);
    let mut report = String::new();
    for (seed, [title, kind, recipe]) in recipes.into_iter().enumerate() {
        // Each recipe meets other parties, so that a few runs of each add up to many.
        let text = add_recipe(&camp, kind, recipe)
            .replace("duration: 1,", &format!("duration: 1, seed: {seed}000,"));
        let findings = playtest(&text, seeds(3));
        if !findings.is_empty() {
            report += &format!("\n## {title}\n{findings}");
        }
    }
    assert!(report.is_empty(), "{report}");
}

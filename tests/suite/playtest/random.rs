//! Random content. `AGGRO_SEEDS` grows more.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::shipped::{ABILITIES, add_recipe, cookbook};
use super::*;
use crate::stage::seeds;

/// Settings that a designer may well choose, none of which is a mistake.
const DEFINITION: [&[&str]; 5] = [
    &[
        "",
        "patrol: RandomRoam, roam_radius: 600,",
        "patrol: Waypoint, patrol_points: [(700, 0, 0), (0, 700, 0)],",
    ],
    &["", "", "threat: (preset: Raid),", "threat: (taunt: MatchTop),"],
    &["", "", "leash: (radius: 2000),", "leash: (can_leash: false),", "leash: (after_fight: Resume),"],
    &["", "aggro_radius: 600,", "stance: Defensive,"],
    &["", "", "think_interval: 0.5,"],
];

const GROUND: &[&str] = &[
    "",
    "obstacles: [(min: (900, -1500), max: (1100, 1500))],",
    "obstacles: [(min: (-1900, -400), max: (-1100, 400), blocks_sight: false), (min: (0, 1200), max: (300, 1500))],",
    "level_of_detail: (slow_beyond: 3000, sleep_beyond: 6000),",
    "step: 0.1,",
];

/// A camp of ogres, whose tree is a few of the cookbook's recipes and whose imps can fight.
fn sound_content(seed: u64) -> String {
    let mut random = Pcg32::seed_from_u64(seed);
    let (tree, recipes) = cookbook();
    let mut text = tree.to_owned();
    for (wanted, most) in [("fight", 3), ("peace", 1), ("reaction", 1)] {
        let choices = Vec::from_iter(recipes.iter().filter(|[_, kind, _]| *kind == wanted));
        let count = random.random_range(0..=most);
        for [_, kind, recipe] in choices.sample(&mut random, count) {
            text = add_recipe(&text, kind, recipe);
        }
    }
    let settings = String::from_iter(DEFINITION.map(|choices| *choices.choose(&mut random).unwrap()));
    let imp = r#"Npc(name: "imp", "#;
    assert!(text.contains(imp));
    text = text.replace(imp, &format!(r#"{imp}tree: "imp", abilities: ["swing"], "#));
    let npcs = String::from_iter((0..random.random_range(1..=4)).map(|n| {
        let ties = [r#"pack: "camp""#, r#"pack: "camp""#, r#"pack: "hall""#, ""].choose(&mut random).unwrap();
        format!(
            r#"(name: "n{n}", npc: "brute", at: ({}, {}, 0), {ties}),"#,
            random.random_range(-600..600),
            n * -300
        )
    }));
    format!(
        r#"{text}
        Tree(name: "imp", root: Selector(services: [UpdateThreat, CheckLeash], children: [{HOME},
            Sequence(when: [HasThreat], children: [MoveToTarget, PlayAbility(ability: "swing")]), Follow, Patrol]))
        Npc(name: "brute", extends: "ogre", {settings})
        Pack(name: "hall", bounds: Box(min: (-2500, -2500), max: (2500, 2500)))
        Scenario(name: "camp", duration: 1, seed: {seed}000, {ABILITIES}, {} npcs: [{npcs}])"#,
        GROUND.choose(&mut random).unwrap()
    )
}

#[test]
fn it_finds_nothing_in_random_sound_content() {
    let mut report = String::new();
    for seed in 0..seeds(15).into() {
        let text = sound_content(seed);
        let findings =
            Playtest::new(&Content::from_ron(&text).unwrap()).scenario("camp").seeds(4).run().unwrap();
        if !findings.is_empty() {
            report += &format!("\n## Seed {seed}\n{text}\n{findings}");
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn whatever_it_finds_in_random_nonsense_fails_again_as_a_scenario() {
    let mut found = 0;
    for seed in 0..seeds(12).into() {
        let loader = crate::stage::loader(&crate::language::random::nonsense(seed));
        for finding in &Playtest::new(&loader.load().unwrap()).scenario("test").seeds(2).run().unwrap() {
            assert_fails_again(&loader, finding);
            found += 1;
        }
    }
    assert!(found > 0);
}

//! What is offered where. Each text is tried cut off at the cursor too, as it is while being typed.

use serde_json::Value;

use super::client::{Editor, range_text};
use super::in_the_wood;

fn labels(offered: &Value) -> Vec<&str> {
    offered.as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap()).collect()
}

/// Each of `wanted` is offered, unless it starts with `!`, and then it is not.
#[track_caller]
fn expect(editor: &mut Editor, marked: &str, wanted: &str) {
    for text in [marked, &marked[..=marked.find('|').unwrap()]] {
        let offered = editor.ask_at_mark("completion", "new.ron", text);
        let offered = labels(&offered);
        for word in wanted.split(' ') {
            let is_right = offered.contains(&word.trim_start_matches('!')) != word.starts_with('!');
            assert!(is_right, "{text}: wanted {word}, in {offered:?}");
        }
    }
}

fn tree(root: &str) -> String {
    format!(r#"Tree(name: "t", blackboard: {{"ally": Actor(None), "count": Int(0)}}, root: {root})"#)
}

#[test]
fn in_a_tree() {
    let mut editor = in_the_wood();
    for (root, wanted) in [
        ("|", "Selector Patrol HasThreat !UpdateThreat !Npc"),
        ("Selector(children: [Patrol, Mo|])", "MoveTo Invert !CheckLeash"),
        ("Selector(services: [|])", "CheckLeash !Patrol !HasThreat"),
        ("Selector(when: [Not(Any([|]))])", "HasThreat Not !Patrol"),
        ("Selector(name: \"a\", |)", "children when abort !name !Patrol"),
        ("Selector(chi|ldren: [])", "children services"),
        ("Selector(abort: |)", "Own LowerPriority"),
        ("Parallel(until: |)", "FirstEnds"),
        ("Selector(services: [CheckLeash(|)])", "interval deviation"),
        ("Invert(child: Patrol(|))", "mode wait_min"),
        ("Patrol((wait_min: 1, |))", "mode !wait_min"),
        ("Patrol(mode: Some(|))", "PingPong RandomRoam"),
        ("Patrol(during_combat: |)", "true false"),
        ("Patrol(index_key: \"|\")", "count PatrolIndex !ally !phase"),
        ("MoveToTarget(target_key: |)", "ally TargetActor !count !prey"),
        ("Check(key: \"c|\")", "ally count HasThreat"),
        ("PlayAbility(ability: \"h|\")", "bite howl !h"),
        ("Summon(npc: \"|\")", "wolf alpha !grey"),
        ("Subtree(tree: \"|\")", "hunt rest !wolf"),
        ("Subtree(tree: \"rest\", with: {\"|\": 1})", "phase bed !count !TargetActor"),
        ("Subtree(tree: \"rest\", with: {\"phase\": Key(\"|\")})", "count !bed"),
        ("Patrol // Mo|\n", "!MoveTo"),
        ("Emit(name: \"|\")", "!wolf !Patrol"),
    ] {
        expect(&mut editor, &tree(root), wanted);
    }
}

#[test]
fn in_the_other_items() {
    let mut editor = in_the_wood();
    let scenario = |rest: &str| format!(r#"Scenario(name: "s", extends: "pull", {rest})"#);
    for (text, wanted) in [
        ("|".into(), "Tree Npc Scenario !Patrol"),
        ("[Npc(name: \"a\"), Z|]".into(), "Zone"),
        ("Tree(|)".into(), "name root blackboard"),
        ("Tree(blackboard: {\"a\": |})".into(), "Int Actor"),
        ("Npc(name: \"a\", |)".into(), "tree leash !name"),
        ("Npc(tree: \"|\")".into(), "hunt rest"),
        ("Npc(extends: |)".into(), "wolf !hunt"),
        ("Npc(category: |)".into(), "Elite Boss"),
        ("Npc(leash: (|))".into(), "radius soft_radius"),
        ("Npc(tier_scaling: {|})".into(), "Hard Mythic"),
        ("Npc(abilities: [\"|\"])".into(), "bite howl"),
        ("Npc(faction: \"|\")".into(), "beasts"),
        ("SpawnTable(entries: [(npc: \"|\")])".into(), "wolf"),
        ("Zone(spawn_points: [(name: \"p\", |)])".into(), "npc at respawn_time"),
        ("Factions(one_way: [(\"a\", \"b\", |)])".into(), "Hostile"),
        (scenario("npcs: [(route: \"|\")]"), "trail"),
        (scenario("script: [(1, |)]"), "Damage ProbeAll"),
        (scenario("script: [(1, Damage(from: \"ann\", |))]"), "to amount !from"),
        (scenario("script: [(1, Damage(to: \"|\"))]"), "ann grey !wolf"),
        (scenario("script: [(1, Leash(npc: \"|\"))]"), "grey !wolf"),
        (scenario("script: [(1, SpawnNow(spawner: \"|\"))]"), "den"),
        (scenario("script: [(1, AddSpawner(Point(|)))]"), "npc at"),
        (scenario("script: [(1, AddSpawner(Point(npc: \"|\")))]"), "wolf !grey"),
    ] {
        expect(&mut editor, &text, wanted);
    }
}

#[test]
fn in_varying_settings_reactions_and_starting_values() {
    let mut editor = in_the_wood();
    let keys = r#"blackboard: {"special": Ability("bite"), "add": Npc("wolf"), "every": Range(1, 2), "foe": Actor(None)}"#;
    let brute = format!(
        r#"Tree(name: "brute", {keys}, root: Send(to: Pack, signal: "rally")) Npc(name: "ogre", tree: "brute")"#
    );
    editor.open("brute.ron", &brute);
    let tree = |rest: &str| format!(r#"Tree(name: "t", {keys}, {rest})"#);
    let ogre = |rest: &str| format!(r#"Npc(name: "n", extends: "ogre", {rest})"#);
    for (text, wanted) in [
        (tree("root: Wait(seconds: |)"), r#"Key("every") !Key("foe")"#),
        (tree(r#"root: Wait(seconds: Key("|"))"#), "every PatrolIndex !special"),
        (tree(r#"root: Timeout(seconds: Key("|"))"#), "every !foe"),
        (tree(r#"root: Parallel(until: Succeed(Key("|")))"#), "every !foe"),
        (tree(r#"root: Sequence(services: [CheckLeash(interval: Key("|"))])"#), "every !foe"),
        (tree("root: Sequence(interruptible: |)"), "true false"),
        (tree("root: PlayAbility(ability: |)"), r#"howl Key("special") !Key("add")"#),
        (tree("root: SelectTarget(where: [|])"), "HealthBelow All !Patrol"),
        (tree(r#"root: Found(where: [Not(HealthBelow(target_key: "|"))])"#), "foe Me !every"),
        (tree("root: ForEach(from: |)"), "Hostiles Pack"),
        (tree("root: ForEach(where: [CanSee(|)])"), "target_key"),
        (tree("root: ForEach(child: |)"), "Patrol"),
        (tree("root: Finally(then: [|])"), "Emit"),
        (tree(r#"root: Send(to: Key("|"))"#), "foe !every"),
        (tree("root: On(signal: |)"), "Died rally"),
        (tree(r#"keep: ["|"]"#), "special foe"),
        (tree("on: [(|)]"), "signal who value when then"),
        (tree(r#"on: [(signal: "|")]"#), "rally !Died"),
        (tree("on: [(signal: Died, when: [|])]"), "HasThreat !Emit"),
        (r#"Tree(blackboard: {"a": Npc("|")})"#.into(), "wolf ogre"),
        (ogre("on: [(signal: Died, |)]"), "then !signal"),
        (ogre(r#"on: [(who: "|")]"#), "foe !every"),
        (ogre(r#"on: [(then: [PlayAbility(ability: Key("|"))])]"#), "special !foe"),
        (ogre(r#"with: {"|": 1}"#), "special every !Me !phase"),
        (ogre(r#"with: {"special": "|"}"#), "howl !wolf"),
        (r#"Zone(spawn_points: [(npc: "ogre", with: {"|": 1})])"#.into(), "special !phase"),
        (r#"Scenario(npcs: [(npc: "ogre", with: {"add": "|"})])"#.into(), "wolf !howl"),
        ("Scenario(script: [(1, Signal(signal: |))])".into(), "Died rally"),
    ] {
        expect(&mut editor, &text, wanted);
    }
}

#[test]
fn after_other_mistakes_and_before_the_keys_are_declared() {
    let text = r#"[
    Npc(name: "unfinished", level: 5s, leash: (radius
    Tree(
        name = "t"
        root: Sequence(children: [
            Emit(name: "never closed),
            MoveToTarget(target_key: "a|
            Patrol,
        ]),
        blackboard: {"ally": Actor(None)},
    ),
]"#;
    let offered = in_the_wood().ask_at_mark("completion", "new.ron", text);
    assert_eq!(labels(&offered)[..2], ["ally", "TargetActor"]);
}

#[test]
fn a_choice_replaces_what_is_typed_and_brings_its_own_punctuation() {
    let mut editor = in_the_wood();
    editor.open("odd.ron", r#"Tree(name: "a \"b\"", root: Patrol)"#);
    for (marked, label, wanted) in [
        ("Npc(tr|)", "tree", "0:4-0:6 tree: "),
        ("Npc(name: \"n\", tr|: \"hunt\")", "tree", "0:15-0:17 tree"),
        ("Npc(tree: hu|)", "hunt", "0:10-0:12 \"hunt\""),
        ("Npc(tree: \"hu|\")", "hunt", "0:11-0:13 hunt"),
        ("Npc(tree: \"|\")", "a \"b\"", "0:11-0:11 a \\\"b\\\""),
    ] {
        let offered = editor.ask_at_mark("completion", "new.ron", marked);
        let edit =
            &offered.as_array().unwrap().iter().find(|item| item["label"] == label).unwrap()["textEdit"];
        assert_eq!(format!("{} {}", range_text(&edit["range"]), edit["newText"].as_str().unwrap()), wanted);
    }
}

#[test]
fn in_units() {
    let mut editor = in_the_wood();
    expect(&mut editor, "Un|", "Units");
    expect(&mut editor, "Units(|)", "per_metre up");
    expect(&mut editor, "Units(per_metre: 1, up: |)", "Y Z");
}

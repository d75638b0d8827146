//! Each misuse is told at load, with its place and a cure.

use aggro::{Diagnostics, Loader, Status};

const KEYS: &str = r#"{"n": 1, "f": 1.5, "text": "x", "who": Actor(None), "spot": Vector(0, 0, 0), "span": Range(1, 2), "spell": Ability("zap")}"#;

fn in_tree(root: &str) -> String {
    format!(r#"Tree(name: "t", blackboard: {KEYS}, root: {root})"#)
}

fn beside_tree(item: &str) -> String {
    format!("[{}, {item}]", in_tree("Patrol"))
}

/// Each diagnostic, after the text that it points at.
fn tell(text: &str, diagnostics: &Diagnostics) -> String {
    let mut told = String::new();
    for each in diagnostics.iter() {
        let column = each.location.as_ref().expect("a place").column;
        let there: String = text.chars().skip(column - 1).take(24).collect();
        assert!(!each.cure.is_empty());
        told += &format!("  at `{there}`: {} | {}\n", each.message, each.cure);
    }
    told
}

fn errors(cases: &[&str], whole: fn(&str) -> String) -> String {
    let refusal = |case: &&str| {
        let text = whole(case);
        match Loader::new().text("a.ron", &text).load() {
            Ok(_) => panic!("{case} loads"),
            Err(diagnostics) => format!("{case}\n{}", tell(&text, &diagnostics)),
        }
    };
    cases.iter().map(refusal).collect()
}

#[test]
fn of_a_node() {
    let cases = [
        r#"Wait(seconds: Key("text"))"#,
        r#"Wait(seconds: Key("spn"))"#,
        r#"Wait(seconds: Key)"#,
        r#"Repeat(times: Key("f"), child: Succeed)"#,
        r#"PlayAbility(ability: Key("text"))"#,
        r#"MoveTo(at: Key("who"))"#,
        "Wait(seconds: (3, 1))",
        "Wait(seconds: (-1, 1))",
        "Wait(seconds: (1, 2, 3))",
        "Wait(seconds: 1..2)",
        r#"Emit(name: "x", target_key: Key("who"))"#,
        "Repeat(times: (1, 2.5), child: Succeed)",
        "Chance(probability: (0, 1))",
        r#"TargetWithin(distance: Key("span"))"#,
        r#"Set(key: "Me", value: Key("who"))"#,
        r#"SelectTarget(key: "Owner")"#,
        r#"FindThreatTarget(target_key: "Me")"#,
        r#"Set(key: "n", value: Key("text"))"#,
        r#"Add(key: "text", by: 1)"#,
        r#"Add(key: "n", by: 0.5)"#,
        r#"Add(key: "n", by: 1, modulo: 0)"#,
        "Every(seconds: -1)",
        "Once(counts: [Sucess])",
        "On(signal: Dead)",
        r#"On(signal: "x", who: "n")"#,
        r#"On(signal: Damaged, value: "text")"#,
        r#"Send(to: Everyone, signal: "x")"#,
        r#"Send(to: Key("n"), signal: "x")"#,
        "SelectTarget(from: Freinds)",
        "SelectTarget(where: [Patrol])",
        r#"Found(npc: "nobody")"#,
        r#"ForEach(key: "who")"#,
        r#"PickPlace(key: "who", distance: 1)"#,
        "MoveTo",
        "MoveToTarget(speed: 0)",
        "All([])",
        "Parallel(until: Succeed(3), children: [Succeed, Fail])",
        "Finally(child: Succeed, then: [Wait(seconds: 1)])",
        "Finally(child: Succeed)",
        "Wait(seconds: 1, interruptible: false)",
    ];
    insta::assert_snapshot!(errors(&cases, in_tree));
}

#[test]
fn of_an_item() {
    let cases = [
        r#"Npc(name: "x", tree: "t", with: {"spel": "zap"}, abilities: ["zap"])"#,
        r#"Npc(name: "x", tree: "t", with: {"n": "one"}, abilities: ["zap"])"#,
        r#"Npc(name: "x", tree: "t", with: {"span": (2, 1)}, abilities: ["zap"])"#,
        r#"Npc(name: "x", tree: "t", with: {"Me": 1}, abilities: ["zap"])"#,
        r#"Npc(name: "x"), Zone(name: "z", spawn_points: [(name: "p", npc: "x", at: (0, 0, 0), with: {"n": 1})])"#,
        r#"Npc(name: "x", tree: "t", abilities: ["zap"]), Scenario(name: "s", duration: 1, npcs: [(name: "p", npc: "x", at: (0, 0, 0), with: {"m": 1})])"#,
        r#"Tree(name: "u", blackboard: {"kind": Npc("nobody")}, root: Summon(npc: Key("kind")))"#,
        r#"Tree(name: "u", blackboard: {"r": Range(2, 1)}, root: Patrol)"#,
        r#"Tree(name: "u", keep: ["nothing"], root: Patrol)"#,
        r#"Npc(name: "x", on: [(signal: Died, then: [Wait(seconds: 1), MoveToTarget, Flee, Patrol, Repeat(child: Succeed)])])"#,
        r#"Npc(name: "x", on: [(signal: Died, then: [ReturnToSpawn, FollowRoute, Subtree(tree: "t")])])"#,
        r#"Npc(name: "x", on: [(signal: Died, who: "killer", then: [Succeed])])"#,
        r#"Npc(name: "x", on: [(signal: Died, then: [])])"#,
        r#"Npc(name: "x", on: [(then: [Succeed])])"#,
        r#"Npc(name: "x", on: [(signal: Died)])"#,
        r#"Npc(name: "x", on: [Died])"#,
        r#"Scenario(name: "s", duration: 1, abilities: {"zap": (heal: -1, tag_seconds: 1)})"#,
    ];
    insta::assert_snapshot!(errors(&cases, beside_tree));
}

#[test]
fn that_is_only_a_warning() {
    let warned = |text: &str| {
        format!("{text}\n{}", tell(text, Loader::new().text("a.ron", text).load().unwrap().warnings()))
    };
    let cases = [
        r#"[Tree(name: "t", root: Patrol), Npc(name: "x", tree: "t", patrol_points: [(1, 0, 0)])]"#,
        r#"Tree(name: "t", blackboard: {"on": false}, root: Check(key: "on"))"#,
        r#"Tree(name: "t", root: On(signal: Died))"#,
        r#"Tree(name: "t", root: On(signal: "Died"))"#,
        r#"Tree(name: "t", root: Sequence(services: [UpdateThreat], children: [SelectTarget]))"#,
        r#"[Tree(name: "t", blackboard: {"s": Ability("zap")}, root: PlayAbility(ability: Key("s"))), Npc(name: "x", tree: "t", abilities: ["zap"], with: {"s": "zip"})]"#,
    ];
    insta::assert_snapshot!(cases.map(warned).concat());
    let mut loader = Loader::new();
    loader.registry().fake("Patrl", [Status::Success]);
    let content = loader.text("a.ron", r#"Tree(name: "t", root: Patrol)"#).load().unwrap();
    assert!(content.warnings().to_string().contains("no tree uses the fake `Patrl`"));
}

//! `why` explains each node.

use super::*;

const KEYS: &str = r#""x": Actor(None), "spot": Vector(0, 0, 0), "bad": -1, "half": 0.5"#;

/// What `why` says of the branch after a second.
fn explain(scene: &Scene, script: &str) -> String {
    let mut sandbox = scene.sandbox(1.0, script);
    sandbox.play();
    let why = sandbox.npc("n").unwrap().why(|id| sandbox.name(id).into());
    why.branch.iter().map(|reason| format!("  {}\n", reason.text)).collect()
}

#[test]
fn each_guard_that_keeps_a_branch_out_is_named() {
    for guard in [
        "Every(seconds: 5)",
        "InCombatFor(seconds: 5)",
        r#"On(signal: "go")"#,
        r#"Found(key: "x", from: Pack)"#,
        "CanSee",
        "CanReach",
        "TargetInCone(degrees: 90)",
        "All([HasThreat, CanSee])",
        "SummonsBelow(count: 0)",
        "TierAtLeast(tier: Hard)",
        "PlayersAtLeast(count: 2)",
        r#"HasTag(tag: "wet")"#,
        r#"Stat(name: "mana")"#,
    ] {
        let why = explain(
            &branches(KEYS, &format!(r#"Sequence(name: "it", when: [{guard}], children: [Succeed])"#)),
            "",
        );
        assert!(why.contains(&format!("it is kept out: {guard} is false.")), "{why}");
    }
}

#[test]
fn each_failure_timer_signal_and_reaction_is_told() {
    let cases = [
        r#"Sequence(when: [Every(seconds: 5)], children: [Succeed])"#,
        r#"Sequence(when: [Every(seconds: 0.5)], children: [Fail])"#,
        r#"Sequence(when: [On(signal: "go"), HasThreat], children: [Succeed])"#,
        r#"Sequence(name: "chant", interruptible: false, children: [Check(key: "Me"), Wait(seconds: 9)])"#,
        r#"Wait(seconds: Key("bad"))"#,
        r#"Timeout(seconds: Key("bad"), child: Succeed)"#,
        r#"Sequence(when: [Chance(probability: Key("bad"))], children: [Succeed])"#,
        r#"Add(key: "bad", by: Key("half"))"#,
        r#"SelectTarget(key: "x", from: Pack)"#,
        r#"ForEach(key: "x", from: Pack, child: Succeed)"#,
        r#"PickPlace(key: "spot", distance: 9, around_key: "x")"#,
        r#"AddThreat(amount: 1)"#,
        r#"Finally(child: Fail, then: [Succeed])"#,
        r#"Parallel(until: Succeed(2), children: [Fail, Wait(seconds: 9)])"#,
    ];
    let go = r#"(0.5, Signal(npc: "n", signal: "go"))"#;
    let mut told = cases.map(|branch| format!("{branch}\n{}", explain(&branches(KEYS, branch), go))).concat();
    let reactions = r#"on: [(signal: "go", then: [Succeed]), (signal: "go", then: [Fail]), (signal: "go", when: [HasThreat], then: [Succeed])]"#;
    told += &format!("{reactions}\n{}", explain(&scene("root: Wait(seconds: 9)").definition(reactions), go));
    insta::assert_snapshot!(told);
}

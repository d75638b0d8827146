//! Settings from keys and ranges, starting values, and sums.

use std::collections::BTreeSet;

use super::*;

#[test]
fn each_kind_of_setting_can_come_from_a_key() {
    let played = once(
        r#""pause": 1.0, "near": 100, "adds": 2, "spell": Ability("bolt"), "kind": Npc("dummy"), "line": "hail", "spot": Vector(0, -500, 0)"#,
        r#"Wait(seconds: Key("pause")), Emit(name: Key("line")), Summon(npc: Key("kind"), count: Key("adds")),
        MoveTo(at: Key("spot"), acceptance_radius: Key("near")), PlayAbility(ability: Key("spell"), at: Key("spot"))"#,
    )
    .play(4.0, "");
    assert_eq!(played.said_at("hail"), [1.05]);
    assert_eq!(played.list("spawn", "", "definition"), "dummy dummy");
    assert_near(distance(played.probe("n", 4.0), 0.0, -500.0), 90.0, 15.0);
    assert_eq!(played.casts(), "bolt:[0.0,-500.0,0.0]");
}

#[test]
fn a_range_is_rolled_evenly_at_each_start_and_a_range_of_counts_has_both_ends() {
    let roll = |key: &str, range: &str| {
        let nodes = format!(r#"Set(key: "x", value: {range}), Emit(name: "x", value: Key("x"))"#);
        scene(&format!(r#"blackboard: {{"x": {key}}}, root: Sequence(children: [{nodes}])"#))
            .play(60.0, "")
            .values()
    };
    let floats = roll("Float(0)", "(2, 4)");
    assert!(floats.iter().all(|value| (2.0..=4.0).contains(value)));
    assert_near(floats.iter().sum::<f64>() / floats.len() as f64, 3.0, 0.1);
    let counts = roll("Int(0)", "(1, 3)");
    assert_eq!(BTreeSet::from_iter(counts.iter().map(|&count| count as u32)), [1, 2, 3].into());
    for end in [1.0, 3.0] {
        assert_near(counts.iter().filter(|&&count| count == end).count() as f64, 100.0, 25.0);
    }
}

#[test]
fn a_task_or_a_wrapper_reads_at_its_start_and_a_guard_whenever_it_is_asked() {
    let change = set(0.5, "x", "9");
    let said_at = |nodes: &str| {
        once(r#""x": 2"#, &format!(r#"{nodes}, Emit(name: "end")"#)).play(3.0, &change).said_at("end")
    };
    assert_eq!(said_at(r#"Wait(seconds: Key("x"))"#), [2.05]);
    assert_eq!(said_at(r#"Repeat(times: Key("x"), child: Wait(seconds: 1))"#), [2.05]);
    assert_eq!(
        said_at(r#"Invert(child: Retry(times: Key("x"), child: ForceFailure(child: Wait(seconds: 1))))"#),
        [2.05]
    );
    assert_eq!(said_at(r#"Invert(child: Timeout(seconds: Key("x"), child: Wait(seconds: 99)))"#), [2.05]);
    let guarded = r#"Invert(child: Sequence(when: [Check(key: "PatrolIndex", above: Key("y"))], children: [Wait(seconds: 99)]))"#;
    let played =
        once(r#""y": -1"#, &format!(r#"{guarded}, Emit(name: "end")"#)).play(1.0, &set(0.5, "y", "5"));
    assert_eq!(played.said_at("end"), [0.65]);
}

#[test]
fn weights_and_a_service_s_interval_can_come_from_keys() {
    let played = scene(
        r#"blackboard: {"w": 0}, root: RandomSelector(weights: [Key("w"), 0.000001], children: [Emit(name: "x"), Emit(name: "y")])"#,
    )
    .play(1.0, &set(0.5, "w", "1000"));
    assert_eq!(played.said(), "y y y x x");
    let slow = scene(r#"blackboard: {"i": 2}, root: Sequence(services: [UpdateThreat(interval: Key("i"))], children: [Wait(seconds: 99)])"#)
        .definition("aggro_radius: 100")
        .play(3.0, r#"(0.5, Teleport(who: "a", to: (50, 0, 0)))"#);
    assert_eq!(slow.times("target", "n"), [2.05]);
}

#[test]
fn a_value_out_of_bounds_fails_its_node() {
    for node in [
        r#"Wait(seconds: Key("x"))"#,
        r#"Timeout(seconds: Key("x"), child: Succeed)"#,
        r#"Repeat(times: Key("x"), child: Succeed)"#,
        r#"MoveTo(at: (9, 9, 0), acceptance_radius: Key("x"))"#,
        r#"Summon(npc: "dummy", count: Key("x"))"#,
        r#"Chance(probability: Key("x"))"#,
        r#"Every(seconds: Key("x"), first: 0)"#,
        r#"PlayAbility(ability: Key("none"))"#,
    ] {
        let played = once(r#""x": -1, "none": Ability("")"#, node).play(0.5, "");
        assert_eq!(played.said(), "failed", "{node}");
    }
}

#[test]
fn one_number_serves_as_a_range() {
    let played = once(r#""pause": Range(5, 9)"#, r#"Wait(seconds: Key("pause")), Emit(name: "x")"#)
        .definition(r#"with: {"pause": 1}"#)
        .play(2.0, "");
    assert_eq!(played.said_at("x"), [1.05]);
}

#[test]
fn with_merges_from_tree_to_parent_to_definition_to_placement_and_a_reset_returns_to_it() {
    let played = scene(r#"blackboard: {"p": 0, "q": 0, "r": 0, "s": 0, "line": ""}, root: Wait(seconds: 999)"#)
        .items(
            r#"Npc(name: "parent", extends: "n", with: {"q": 1, "r": 1, "s": 1, "line": "hi"}),
            Npc(name: "child", extends: "parent", with: {"r": 2, "s": 2})"#,
        )
        .npcs(r#"(name: "m", npc: "child", at: (0, 0, 0), with: {"s": 3})"#)
        .fields(r#"spawn_points: [(name: "den", npc: "child", at: (0, 0, 0), with: {"s": 4})]"#)
        .play(2.0, r#"(0.5, SetKey(npc: "m", key: "s", value: 9)), (0.5, SetKey(npc: "m", key: "q", value: 9)), (1, Reset(npc: "m"))"#);
    let keys = |who, time| joined(&played.probe(who, time)["keys"], &["p", "q", "r", "s", "line"]);
    assert_eq!(keys("m", 0.25), "0:1:2:3:hi");
    assert_eq!(keys("m", 0.75), "0:9:2:9:hi");
    assert_eq!(keys("m", 2.0), "0:1:2:3:hi");
    assert_eq!(keys("den#1", 2.0), "0:1:2:4:hi");
}

#[test]
fn bare_text_is_a_value_for_an_ability_or_a_definition() {
    let played = once(
        r#""spell": Ability("club"), "kind": Npc("orc")"#,
        r#"Summon(npc: Key("kind")), PlayAbility(ability: Key("spell"))"#,
    )
    .definition(r#"with: {"spell": "bolt", "kind": "dummy"}"#)
    .play(1.0, "");
    assert_eq!(played.casts(), "bolt");
    assert_eq!(played.list("spawn", "", "definition"), "dummy");
}

#[test]
fn a_reset_leaves_the_keys_that_the_tree_keeps() {
    let script = format!(r#"{} {} (1, Reset(npc: "n"))"#, set(0.5, "wipes", "3"), set(0.5, "phase", "3"));
    let played = scene(r#"blackboard: {"wipes": 0, "phase": 1}, keep: ["wipes"], root: Wait(seconds: 999)"#)
        .play(2.0, &script);
    assert_eq!(joined(&played.probe("n", 2.0)["keys"], &["wipes", "phase"]), "3:1");
}

#[test]
fn me_is_the_npc_and_owner_its_summoner_and_leader_the_first_of_its_pack() {
    let played = once("", r#"Emit(name: "me", target_key: "Me"), Summon(npc: "imp")"#)
        .items(
            r#"Npc(name: "imp", tree: "imp"), Tree(name: "imp", root: Sequence(children: [Wait(seconds: 0.4),
                Emit(name: "owner", target_key: "Owner"), Wait(seconds: 99)])),
            Npc(name: "cub", tree: "cub"), Tree(name: "cub", root: Sequence(children: [Wait(seconds: 1),
                Emit(name: "leader", target_key: "Leader"), Wait(seconds: 99)]))"#,
        )
        .npcs(r#"(name: "m", npc: "cub", at: (0, 0, 0), pack: "p")"#)
        .play(2.0, "");
    assert_eq!(played.said(), "me:n owner:n leader:n");
}

#[test]
fn set_and_check_take_a_key_for_any_value() {
    let played = once(
        r#""x": 1, "y": 7, "foe": Actor(None), "spot": Vector(1, 1, 1)"#,
        r#"Set(key: "x", value: Key("y")), Check(key: "x", equals: Key("y"), at_least: Key("y")), Not(Check(key: "x", below: Key("y"))),
        Set(key: "foe", value: Key("TargetActor")), Check(key: "foe", not_equals: Key("Me")),
        Set(key: "spot", value: Key("HomeLocation")), Check(key: "spot", equals: Key("SpawnLocation")),
        Emit(name: "x", target_key: "foe", value: Key("x"))"#,
    )
    .play(0.5, PULL);
    assert_eq!(played.said(), "x:a:7");
}

#[test]
fn sums_wrap_and_saturate() {
    for (start, sum, result) in [
        ("Int(1)", r#"Add(key: "x", by: 2)"#, "3"),
        ("Int(2)", r#"Add(key: "x", by: 1, modulo: 3)"#, "0"),
        ("Int(0)", r#"Add(key: "x", by: -1, modulo: 3)"#, "2"),
        ("Int(4)", r#"Add(key: "x", by: Key("x"))"#, "8"),
        ("Int(9223372036854775800)", r#"Add(key: "x", by: 100)"#, "9223372036854775807"),
        ("Int(-9223372036854775800)", r#"Multiply(key: "x", by: 2)"#, "-9223372036854775808"),
        ("Int(5)", r#"Multiply(key: "x", by: 0.5)"#, "3"),
        ("Float(1)", r#"Add(key: "x", by: 0.5)"#, "1.5"),
        ("Float(350)", r#"Add(key: "x", by: 20, modulo: 360)"#, "10.0"),
        ("Float(3)", r#"Multiply(key: "x", by: 0.5)"#, "1.5"),
    ] {
        let played =
            once(&format!(r#""x": {start}"#), &format!(r#"{sum}, Emit(name: "x", value: Key("x"))"#))
                .play(0.25, "");
        assert_eq!(played.said(), format!("x:{result}"), "{start} {sum}");
    }
}

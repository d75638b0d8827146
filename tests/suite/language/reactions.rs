//! The built-in signals, and the reactions that answer signals without disturbing the tree.

use super::*;

const KEYS: &str = r#"blackboard: {"who": Actor(None), "amount": 0}"#;

/// `n` runs `root`, and emits `heard` with the actor of each such signal.
fn hearing(signal: &str, root: &str) -> Scene {
    scene(&format!(
        r#"{KEYS}, root: {root}, on: [(signal: {signal}, who: "who", then: [Emit(name: "heard", target_key: "who")])]"#
    ))
}

fn reacting(reactions: &str) -> Scene {
    scene(&format!("{KEYS}, root: Wait(seconds: 999), on: [{reactions}]"))
}

const IDLE: &str = "Wait(seconds: 999)";
const FIGHT: &str = r#"Subtree(tree: "brawler")"#;
const GO: &str = r#"(1, Signal(npc: "n", signal: "go", who: "b", value: 7)),"#;

#[test]
fn each_built_in_signal_comes_once_with_its_actor() {
    let summons = r#"Sequence(children: [Summon(npc: "dummy"), Wait(seconds: 999)])"#;
    let hit = r#"(0.5, Damage(from: "b", to: "n", amount: 5)),"#;
    for (signal, root, script, said) in [
        ("Spawned", IDLE, "", "heard"),
        ("Engaged", FIGHT, r#"(0.5, Damage(from: "b", to: "n", amount: 5, every: 0.5))"#, "heard:b"),
        ("Disengaged", FIGHT, &format!(r#"{hit} (1, Remove(who: "b"))"#), "heard"),
        ("Disengaged", FIGHT, &format!(r#"{hit} (1, Reset(npc: "n"))"#), "heard"),
        ("Disengaged", FIGHT, &format!(r#"{hit} (1, Kill(who: "n"))"#), ""),
        ("Damaged", IDLE, hit, "heard:b"),
        ("Killed", FIGHT, &format!(r#"{hit} (1, Kill(who: "b", by: "n"))"#), "heard:b"),
        ("Died", IDLE, r#"(1, Kill(who: "n", by: "c"))"#, "heard:c"),
        ("Reset", IDLE, r#"(1, Reset(npc: "n"))"#, "heard"),
        ("Summoned", summons, "", "heard:dummy#1"),
        ("SummonDied", summons, r#"(1, Kill(who: "dummy#1"))"#, "heard:dummy#1"),
        ("PackmateDied", IDLE, r#"(1, Kill(who: "m"))"#, "heard:m"),
    ] {
        let scene = hearing(signal, root).npcs(r#"(name: "m", npc: "dummy", at: (0, -900, 0), pack: "p")"#);
        assert_eq!(scene.play(5.0, script).said(), said, "{signal} after {script}");
    }
}

#[test]
fn damaged_has_the_amount_and_waypoint_the_index() {
    let tell =
        |signal| format!(r#"on: [(signal: {signal}, value: "x", then: [Emit(name: "x", value: Key("x"))])]"#);
    let hurt = scene(&format!(r#"blackboard: {{"x": 0.0}}, root: {IDLE}, {}"#, tell("Damaged")));
    assert_eq!(hurt.play(1.0, PULL).values(), [30.0, 20.0, 10.0]);
    let walks = scene(&format!(r#"blackboard: {{"x": 0}}, root: Patrol, {}"#, tell("Waypoint")))
        .definition("patrol: Once, patrol_points: [(300, 0, 0), (300, 300, 0), (0, 300, 0)]");
    assert_eq!(walks.play(15.0, "").values(), [0.0, 1.0, 2.0]);
}

#[test]
fn a_signal_wakes_only_an_npc_that_names_it() {
    let ticking = r#"Emit(name: "think")"#;
    let other = r#"(0.5, Signal(npc: "n", signal: "other"))"#;
    assert_eq!(hearing(r#""go""#, ticking).play(0.7, other).said_at("think"), [0.05, 0.25, 0.45, 0.65]);
    assert_eq!(
        hearing(r#""other""#, ticking).play(0.7, other).said_at("think"),
        [0.05, 0.25, 0.45, 0.5, 0.65]
    );
}

#[test]
fn reactions_run_signal_by_signal_and_the_tree_s_before_the_definition_s() {
    let on = |by: &str| {
        format!(r#"(signal: "x", then: [Emit(name: "{by}x")]), (signal: "y", then: [Emit(name: "{by}y")])"#)
    };
    let played = reacting(&on("tree."))
        .definition(&format!("on: [{}]", on("own.")))
        .play(2.0, r#"(1, Signal(npc: "n", signal: "y")), (1, Signal(npc: "n", signal: "x"))"#);
    assert_eq!(played.said(), "tree.y own.y tree.x own.x");
    assert_eq!(played.phases("Wait"), "start");
}

#[test]
fn the_keys_are_written_before_when_is_asked() {
    let played = reacting(
        r#"(signal: "go", who: "who", value: "amount", when: [Check(key: "amount", above: 5), TargetWithin(distance: 900, target_key: "who")],
        then: [Emit(name: "x", target_key: "who", value: Key("amount"))])"#,
    )
    .play(2.0, &format!(r#"(0.5, Signal(npc: "n", signal: "go", who: "b", value: 2)), {GO} (1.5, Signal(npc: "n", signal: "go", who: "c", value: 9))"#));
    assert_eq!(played.said(), "x:b:7");
}

#[test]
fn then_is_a_sequence_that_may_hold_branches_and_guards_with_state() {
    let played = reacting(
        r#"(signal: "go", when: [Cooldown(seconds: 0.7)], then: [
        RandomSelector(weights: [1, 0.000001], children: [Emit(name: "x"), Emit(name: "y")]), Once, Emit(name: "first")])"#,
    )
    .play(3.0, &[1.0, 1.5, 2.0].map(|time| format!(r#"({time}, Signal(npc: "n", signal: "go")),"#)).concat());
    assert_eq!(played.said(), "x first x");
}

#[test]
fn a_cast_in_a_reaction_does_not_wait_and_is_not_cancelled() {
    let scene = reacting(r#"(signal: "go", who: "who", then: [PlayAbility(ability: "bolt", target_key: "who"), Emit(name: "x")])"#)
        .fields(r#"abilities: {"bolt": (duration: 1, damage: 100)}"#);
    for step in [r#"Wake(npc: "n")"#, r#"Leash(npc: "n")"#, r#"Reset(npc: "n")"#] {
        let played = scene.play(3.0, &format!("{GO} (1.5, {step})"));
        assert_eq!(played.said_at("x"), [1.0]);
        assert_eq!(played.list("ability", "n", "phase"), "start end", "{step}");
        assert_eq!(played.probe("n", 3.0)["health"], 1000.0);
    }
}

#[test]
fn a_reaction_leaves_the_tree_s_move_and_cast_alone() {
    let played = once("", r#"Parallel(children: [MoveTo(at: (0, -1500, 0)), PlayAbility(ability: "club")]), Emit(name: "there")"#)
        .definition(r#"on: [(signal: "go", then: [Face(degrees: 90), PlayAbility(ability: "bolt")])]"#)
        .fields(r#"abilities: {"club": (duration: 2)}"#)
        .play(4.0, GO);
    assert_eq!(played.said(), "there");
    assert_eq!(played.list("ability", "n", "phase"), "start start end end");
}

#[test]
fn the_dying_can_cast_send_and_summon_and_what_they_summon_stays() {
    let played = reacting(
        r#"(signal: Died, who: "who", then: [PlayAbility(ability: "bolt", target_key: "who"), Send(to: Pack, signal: "avenge", who: "who"),
        Summon(npc: "ooze", count: 2)])"#,
    )
    .items(
        r#"Npc(name: "ooze", extends: "orc"), Npc(name: "mate", tree: "mate"), Tree(name: "mate", blackboard: {"foe": Actor(None)},
        root: Wait(seconds: 99), on: [(signal: "avenge", who: "foe", then: [Emit(name: "avenge", target_key: "foe")])])"#,
    )
    .npcs(r#"(name: "m", npc: "mate", at: (0, -900, 0), pack: "p")"#)
    .fields(r#"abilities: {"bolt": (duration: 0, damage: 100)}"#)
    .play(30.0, r#"(1, Kill(who: "n", by: "a")), (2, Probe(who: "a")), (3, Remove(who: "n"))"#);
    assert_eq!(played.probe("a", 2.0)["health"], 900.0);
    assert_eq!(played.said(), "avenge:a");
    assert_eq!(played.probe("ooze#2", 30.0)["target"], "a");
}

#[test]
fn an_npc_with_no_tree_can_react_and_a_child_definition_inherits_reactions() {
    let played = scene("root: Wait(seconds: 99)")
        .items(
            r#"Npc(name: "barrel", on: [(signal: Died, then: [Emit(name: "boom")]), (signal: Damaged, then: [Emit(name: "creak")])]),
            Npc(name: "keg", extends: "barrel")"#,
        )
        .npcs(r#"(name: "m", npc: "keg", at: (0, 0, 0))"#)
        .play(2.0, r#"(0.5, Damage(from: "a", to: "m", amount: 1)), (1, Kill(who: "m"))"#);
    assert_eq!(played.said(), "creak boom");
}

#[test]
fn a_subtree_s_reactions_use_its_own_keys() {
    let played = scene(r#"root: Subtree(tree: "greeter", with: {"line": "hail"})"#)
        .items(
            r#"Tree(name: "greeter", blackboard: {"line": "hi"}, root: Wait(seconds: 99), on: [(signal: "go", then: [Emit(name: Key("line"))])])"#,
        )
        .play(2.0, GO);
    assert_eq!(played.said(), "hail");
}

#[test]
fn at_most_256_of_one_own_signal_wait_and_one_event_tells_that_some_went() {
    let script: String =
        (0..259).map(|value| format!(r#"(1, Signal(npc: "n", signal: "go", value: {value})),"#)).collect();
    let played =
        reacting(r#"(signal: "go", value: "amount", then: [Emit(name: "x", value: Key("amount"))])"#)
            .play(2.0, &script);
    assert_eq!(played.values(), Vec::from_iter((3..259).map(f64::from)));
    assert_eq!(played.all("signal_dropped", "n").len(), 1);
}

#[test]
fn two_who_kill_and_summon_as_they_die_cannot_hang_a_tick() {
    let ooze = r#"Npc(name: "ooze", faction: "green", abilities: ["bolt"], on: [(signal: Died, then: [
        Summon(npc: "ooze", radius: 0), PlayAbility(ability: "bolt", target_key: "Me")])])"#;
    let played = reacting("")
        .items(ooze)
        .npcs(r#"(name: "green", npc: "ooze", at: (0, -900, 0)), (name: "red", npc: "ooze", at: (0, -900, 0), faction: "red")"#)
        .fields(r#"abilities: {"bolt": (duration: 0, damage: 999, radius: 50)}"#)
        .play(2.0, r#"(1, Kill(who: "green"))"#);
    assert_eq!(played.list("death", "", "who"), "green red ooze#1 ooze#2");
}

#[test]
fn a_sleeper_wakes_for_a_signal() {
    let played = hearing(r#""go""#, IDLE)
        .items(r#"Npc(name: "far", extends: "n")"#)
        .npcs(r#"(name: "m", npc: "far", at: (0, -50000, 0))"#)
        .fields("level_of_detail: (slow_beyond: 2000, sleep_beyond: 9000)")
        .play(4.0, r#"(3, Signal(npc: "m", signal: "go"))"#);
    assert_eq!(played.said_at("heard"), [3.0]);
}

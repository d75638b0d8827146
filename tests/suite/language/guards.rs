//! The remaining guards, tasks and wrappers.

use super::*;

fn holds(guard: &str, fields: &str, script: &str) -> bool {
    let played =
        once(r#""spot": Vector(0, 300, 0)"#, &format!("Wait(seconds: 0.4), {guard}, Emit(name: \"ok\")"))
            .fields(fields)
            .play(0.5, &format!("{PULL} {script}"));
    assert_ne!(played.said(), "");
    played.said() == "ok"
}

#[test]
fn each_guard_holds_when_it_should_and_not_otherwise() {
    let wall = "obstacles: [(min: (150, -200), max: (250, 200))]";
    let cell = "obstacles: [(min: (300, -100), max: (500, 100))]";
    let hurt = r#"(0, Damage(from: "b", to: "a", amount: 600))"#;
    let behind = r#"(0, Teleport(who: "a", to: (100, 200, 0)))"#;
    let tag = |who| format!(r#"(0, SetTag(who: "{who}", tag: "wet"))"#);
    let untag = format!(r#"{}, (0.1, SetTag(who: "n", tag: "wet", on: false))"#, tag("n"));
    let mana = |who, value| format!(r#"(0, SetStat(who: "{who}", name: "mana", value: {value}))"#);
    for (guard, yes, no) in [
        (r#"HealthBelow(fraction: 0.5, target_key: "TargetActor")"#, ("", hurt), ("", "")),
        ("HealthBelow(fraction: 0.5)", ("", r#"(0, Damage(from: "a", to: "n", amount: 600))"#), ("", hurt)),
        ("CanSee", ("", ""), (wall, "")),
        (r#"CanSee(target_key: "spot")"#, (wall, ""), ("obstacles: [(min: (-50, 100), max: (50, 200))]", "")),
        (
            r#"CanReach(target_key: "spot")"#,
            (cell, ""),
            ("obstacles: [(min: (-200, 100), max: (200, 500))]", ""),
        ),
        ("TargetInCone(degrees: 90)", ("", ""), ("", behind)),
        ("All([HasThreat, CanSee])", ("", ""), (wall, "")),
        ("TierAtLeast(tier: Hard)", ("tier: Mythic", ""), ("", "")),
        ("PlayersAtLeast(count: 3)", ("players: 3", ""), ("players: 2", "")),
        (r#"HasTag(tag: "wet")"#, ("", &tag("n")), ("", &untag)),
        (r#"HasTag(tag: "wet", target_key: "TargetActor")"#, ("", &tag("a")), ("", &tag("n"))),
        (r#"Stat(name: "mana", below: 20)"#, ("", &mana("n", 19)), ("", &mana("n", 20))),
        (r#"Stat(name: "mana", at_most: 20)"#, ("", &mana("n", 20)), ("", "")),
        (r#"Stat(name: "mana", above: 1, not_equals: 5)"#, ("", &mana("n", 2)), ("", &mana("n", 5))),
        (r#"Stat(name: "mana", target_key: "TargetActor")"#, ("", &mana("a", 1)), ("", &mana("a", 0))),
    ] {
        assert!(holds(guard, yes.0, yes.1), "{guard} with {yes:?}");
        assert!(!holds(guard, no.0, no.1), "{guard} with {no:?}");
    }
}

#[test]
fn summons_below_counts_the_living_of_one_definition_or_of_all() {
    let nodes = r#"Summon(npc: "dummy", count: 2), Summon(npc: "orc"), Wait(seconds: 0.4), Not(SummonsBelow(count: 3)),
        SummonsBelow(count: 3, npc: "dummy"), Wait(seconds: 1), SummonsBelow(count: 3)"#;
    assert_eq!(once("", nodes).play(2.0, r#"(1, Kill(who: "dummy#1"))"#).said(), "");
    assert_eq!(once("", nodes).play(2.0, "").said(), "failed");
}

#[test]
fn any_all_and_not_keep_a_chance_s_roll_and_observe_the_rest() {
    let ends = |guard: &str| {
        let root = format!(
            r#"blackboard: {{"on": true}}, root: Sequence(children: [Retry(child: Sequence(when: [{guard}],
            children: [Wait(seconds: 20)])), Wait(seconds: 99)])"#
        );
        let played = scene(&root).play(15.0, &set(10.0, "on", "false"));
        let aborts = played.all("task", "n").into_iter().filter(|event| event["phase"] == "abort");
        aborts.map(|event| number(&event["t"]).round()).next()
    };
    assert_eq!(ends(r#"All([Chance(probability: 0.5), Check(key: "on")])"#), Some(10.0));
    assert_eq!(ends(r#"Not(Any([Chance(probability: 0.5), Not(Check(key: "on"))]))"#), Some(10.0));
    assert_eq!(ends(r#"Any([Chance(probability: 0), Check(key: "on")])"#), Some(10.0));
    assert_eq!(ends(r#"Any([Check(key: "on"), Chance(probability: 1)])"#), None);
    assert_eq!(ends(r#"Any([Chance(probability: 0.5), Check(key: "PatrolIndex")])"#), None);
    assert_eq!(ends("Not(Chance(probability: 0.5))"), None);
}

#[test]
fn a_timer_or_a_signal_works_inside_any() {
    let either = r#"Sequence(when: [Any([On(signal: "now"), Every(seconds: 2)])], children: [Emit(name: "x"), Wait(seconds: 0.4)])"#;
    assert_eq!(
        branches("", either).play(4.5, r#"(1, Signal(npc: "n", signal: "now"))"#).said_at("x"),
        [1.0, 2.05, 4.05]
    );
}

#[test]
fn a_tree_can_add_and_scale_threat() {
    let played = once(
        r#""x": Actor(None)"#,
        r#"Wait(seconds: 0.4), ScaleThreat(factor: 0.5), SelectTarget(key: "x", by: Farthest), AddThreat(amount: 90, target_key: "x"),
        Emit(name: "now", target_key: "TargetActor")"#,
    )
    .play(1.0, PULL);
    assert_eq!(["a", "b", "c"].map(|who| played.threat(1.0, who)), [15.0, 20.0, 100.0]);
    assert_eq!(once("", "AddThreat(amount: 1)").play(0.5, "").said(), "failed");
    assert_eq!(once("", "ScaleThreat(factor: 1)").play(0.5, "").said(), "failed");
}

#[test]
fn set_faction_changes_who_is_a_friend() {
    let friend = r#"Found(key: "x", from: Friends, within: 500)"#;
    let nodes = format!(
        r#"Not({friend}), SetFaction(faction: "players"), Wait(seconds: 0.4), {friend}, Emit(name: "x", target_key: "x")"#
    );
    assert_eq!(once(r#""x": Actor(None)"#, &nodes).play(1.0, "").said(), "x:a");
}

#[test]
fn a_reset_returns_to_the_home_that_set_home_made() {
    let played = once("", "Once, MoveTo(at: (0, -900, 0), acceptance_radius: 1), SetHome")
        .play(3.0, r#"(2.5, Teleport(who: "n", to: (0, 0, 0))), (3, Reset(npc: "n"))"#);
    assert_near(distance(played.probe("n", 3.0), 0.0, -900.0), 0.0, 2.0);
}

#[test]
fn finally_runs_once_however_its_child_ends_and_keeps_the_result() {
    let said = |child: &str, script: &str| {
        once("", &format!(r#"Finally(child: {child}, then: [Emit(name: "tidy"), Fail]), Emit(name: "ok")"#))
            .play(1.0, script)
            .said()
    };
    assert_eq!(said("Succeed", ""), "tidy ok");
    assert_eq!(said("Fail", ""), "tidy failed");
    assert_eq!(said("Wait(seconds: 0.4)", ""), "tidy ok");
    for step in [r#"Leash(npc: "n")"#, r#"Reset(npc: "n")"#, r#"Kill(who: "n")"#] {
        assert_eq!(said("Wait(seconds: 9)", &format!("(0.9, {step})")), "tidy", "{step}");
    }
    let timed_out = r#"Timeout(seconds: 0.5, child: Finally(child: Wait(seconds: 9), then: [PlayAbility(ability: "bolt")]))"#;
    assert_eq!(once("", timed_out).play(2.0, "").list("ability", "n", "phase"), "start end");
}

#[test]
fn finally_leaves_a_branch_above_it_able_to_take_over() {
    let guarded = r#"Finally(child: Sequence(when: [Check(key: "on")], children: [Emit(name: "x"), Wait(seconds: 9)]), then: [Emit(name: "tidy")])"#;
    let played =
        branches(r#""on": false"#, guarded).play(3.0, &(set(1.0, "on", "true") + &set(2.0, "on", "false")));
    assert_eq!(played.said_at("x"), [1.05]);
    assert!(played.said_at("tidy").contains(&2.05));
}

#[test]
fn a_parallel_can_wait_for_so_many_successes_or_for_all_to_end() {
    let ends = |until: &str, results: [&str; 3]| {
        let child =
            |index: usize| format!("Sequence(children: [Wait(seconds: {}), {}]),", index + 1, results[index]);
        let children: String = (0..3).map(child).collect();
        let played =
            once("", &format!(r#"Parallel(until: {until}, children: [{children}]), Emit(name: "ok")"#))
                .play(4.0, "");
        format!("{} {:?}", played.said(), played.times("emit", "n"))
    };
    assert_eq!(ends("Succeed(2)", ["Succeed", "Succeed", "Fail"]), "ok [2.05]");
    assert_eq!(ends("Succeed(2)", ["Succeed", "Fail", "Succeed"]), "ok [3.05]");
    assert_eq!(ends("Succeed(2)", ["Fail", "Fail", "Succeed"]), "failed [2.05]");
    assert_eq!(ends("AllEnd", ["Fail", "Succeed", "Fail"]), "ok [3.05]");
}

//! Deadlines, timers, and branches that cannot be broken off.

use super::*;

fn every(settings: &str, nodes: &str) -> Scene {
    branches("", &format!("Sequence(when: [Every({settings})], children: [{nodes}])"))
}

const X: &str = r#"Emit(name: "x")"#;

#[test]
fn a_wait_ends_on_its_tick_and_one_that_is_not_exact_at_a_scheduled_think() {
    let looped =
        |wait: &str| scene(&format!("root: Sequence(children: [{X}, {wait}])")).play(1.3, "").said_at("x");
    assert_eq!(looped("Wait(seconds: 0.5, exact: false)"), [0.05, 0.65, 1.25]);
    assert_eq!(looped("Wait(seconds: 0.5)"), [0.05, 0.55, 1.05]);
}

#[test]
fn a_timeout_wakes_its_npc_and_beats_a_child_that_ends_later() {
    let run = |child: &str| once("", &format!("Timeout(seconds: 0.5, child: {child}), {X}")).play(1.0, "");
    assert_eq!(run("Wait(seconds: 9)").said_at("failed"), [0.55]);
    assert_eq!(run("Wait(seconds: 0.5, exact: true)").said(), "x");
    let coarse =
        once("", &format!("Timeout(seconds: 0.5, child: Wait(seconds: 0.7)), {X}")).fields("step: 1");
    assert_eq!(coarse.play(4.0, "").said(), "failed");
}

#[test]
fn every_is_first_due_after_one_period_or_after_first() {
    assert_eq!(every("seconds: 1.1", X).play(3.5, "").said_at("x"), [1.15, 2.25, 3.35]);
    assert_eq!(every("seconds: 1.1, first: 0.3", X).play(2.0, "").said_at("x"), [0.35, 1.45]);
    assert_eq!(every("seconds: 1.1, first: 0", X).play(2.0, "").said_at("x"), [0.05, 1.15]);
}

#[test]
fn every_second_is_120_times_in_two_minutes_at_any_tick_rate() {
    for step in [1.0 / 60.0, 0.05, 0.07, 0.3, 0.9] {
        let played = every("seconds: 1", X).fields(&format!("step: {step}")).play(120.0, "");
        assert_near(played.said_at("x").len() as f64, 120.0, if step > 0.5 { 2.0 } else { 1.0 });
    }
}

#[test]
fn every_rolls_its_range_for_each_period() {
    let times = every("seconds: (1, 3)", X).play(60.0, "").said_at("x");
    let gaps = Vec::from_iter(times.windows(2).map(|pair| pair[1] - pair[0]));
    assert!(gaps.iter().all(|gap| (0.94..=3.06).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|&gap| gap < 1.5) && gaps.iter().any(|&gap| gap > 2.5), "{gaps:?}");
}

#[test]
fn every_runs_unvisited_and_stays_due_and_counts_from_a_late_start() {
    let both = format!(
        r#"Sequence(when: [Check(key: "busy")], children: [Wait(seconds: 99)]), Sequence(when: [Every(seconds: 1)], children: [{X}])"#
    );
    let played = branches(r#""busy": false"#, &both)
        .play(5.0, &(set(0.5, "busy", "true") + &set(3.5, "busy", "false")));
    assert_eq!(played.said_at("x"), [3.65, 4.65]);
}

#[test]
fn every_holds_while_its_branch_runs_and_a_reset_stops_its_clock() {
    let played = every("seconds: 2", &format!("Wait(seconds: 1), {X}")).play(5.5, "");
    assert_eq!(played.said_at("x"), [3.05, 5.05]);
    assert_eq!(every("seconds: 2", X).play(4.0, r#"(1.6, Reset(npc: "n"))"#).said_at("x"), [3.6]);
}

#[test]
fn a_failure_leaves_every_due_unless_an_ability_was_accepted() {
    let gated = branches(
        r#""open": false"#,
        &format!(r#"Sequence(when: [Every(seconds: 1)], children: [Check(key: "open"), {X}])"#),
    );
    assert_eq!(gated.play(3.0, &set(1.5, "open", "true")).said_at("x"), [1.65, 2.65]);
    let cast = every("seconds: 2", &format!(r#"{X}, PlayAbility(ability: "club")"#));
    assert_eq!(cast.play(4.5, r#"(2.5, Interrupt(npc: "n"))"#).said_at("x"), [2.05, 4.05]);
    let refused = every("seconds: 2", &format!(r#"{X}, PlayAbility(ability: "bolt")"#))
        .definition(r#"abilities: ["club"]"#);
    // It has spoken, so it waits for a period before it tries again.
    assert_eq!(refused.play(5.0, "").said_at("x"), [2.05, 4.05]);
}

#[test]
fn in_combat_for_counts_from_the_pull_wherever_it_stands() {
    let late = format!(
        "Wait(seconds: 2.4), Not(InCombatFor(seconds: 2)), Wait(seconds: 0.8), InCombatFor(seconds: 2), {X}"
    );
    assert_eq!(once("", &late).play(4.0, r#"(1, Damage(from: "a", to: "n", amount: 1))"#).said(), "x");
    let guard = branches("", &format!("Sequence(when: [InCombatFor(seconds: 2), Once], children: [{X}])"));
    assert_eq!(guard.play(4.0, r#"(1, Damage(from: "a", to: "n", amount: 1))"#).said_at("x"), [3.05]);
    assert_eq!(guard.play(4.0, "").said(), "");
}

#[test]
fn counts_lists_the_endings_that_use_up_a_cooldown_or_a_once() {
    let broken_off = set(0.5, "stop", "true") + &set(0.7, "stop", "false");
    let interrupted = r#"(0.5, Interrupt(npc: "n"))"#;
    for guard in ["Once(", "Cooldown(seconds: 9, "] {
        let starts = |counts: &str, script: &str| {
            let root = format!(
                r#"blackboard: {{"stop": false}}, root: Selector(children: [
                Sequence(when: [Check(key: "stop")], children: [Wait(seconds: 9)]),
                Sequence(when: [{guard}{counts})], children: [{X}, PlayAbility(ability: "club")]), Succeed])"#
            );
            scene(&root).play(3.0, script).said_at("x").len()
        };
        assert_eq!(starts("", &broken_off), 1, "{guard}");
        assert_eq!(starts("counts: [Success]", &broken_off), 2, "{guard}");
        assert_eq!(starts("", interrupted), 2, "{guard}");
        assert_eq!(starts("counts: [Success, Abort, Failure]", interrupted), 1, "{guard}");
    }
}

#[test]
fn once_holds_so_many_times_until_a_reset() {
    let thrice = scene(&format!("root: Sequence(when: [Once(times: 3)], children: [{X}])"));
    assert_eq!(thrice.play(3.0, r#"(2, Reset(npc: "n"))"#).said_at("x"), [0.05, 0.25, 0.45, 2.0, 2.05, 2.25]);
}

#[test]
fn cooldowns_of_one_name_are_one_and_a_range_is_rolled_for_each_period() {
    let pair = |second: &str| {
        let root = format!(
            r#"root: Selector(children: [Sequence(when: [Cooldown(seconds: 1, name: "shout")], children: [{X}]),
            Sequence(when: [Cooldown(seconds: 1, name: "{second}")], children: [Emit(name: "y")])])"#
        );
        scene(&root).play(1.5, "").said()
    };
    assert_eq!(pair("shout"), "x x");
    assert_eq!(pair("other"), "x y x y");
    let times = scene(&format!("root: Sequence(when: [Cooldown(seconds: (1, 3))], children: [{X}])"))
        .play(60.0, "")
        .said_at("x");
    let gaps = Vec::from_iter(times.windows(2).map(|pair| pair[1] - pair[0]));
    assert!(gaps.iter().all(|gap| (0.99..=3.21).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|&gap| gap < 1.5) && gaps.iter().any(|&gap| gap > 2.5), "{gaps:?}");
}

const CHANT: &str = r#"children: [Wait(seconds: 2), Emit(name: "done")]"#;

#[test]
fn no_guard_aborts_an_uninterruptible_branch_and_what_changed_takes_effect_at_its_end() {
    let high = r#"Sequence(when: [Check(key: "alarm")], children: [Emit(name: "high"), Wait(seconds: 99)])"#;
    for low in [
        format!("Sequence(interruptible: false, {CHANT})"),
        format!(r#"Sequence(when: [Not(Check(key: "alarm"))], interruptible: false, {CHANT})"#),
        r#"Subtree(tree: "chant", interruptible: false)"#.into(),
        format!(r#"Sequence(children: [Sequence(interruptible: false, {CHANT}), Emit(name: "next")])"#),
    ] {
        let played =
            scene(&format!(r#"blackboard: {{"alarm": false}}, root: Selector(children: [{high}, {low}])"#))
                .items(&format!(r#"Tree(name: "chant", root: Sequence({CHANT}))"#))
                .play(3.0, &set(0.5, "alarm", "true"));
        assert_eq!(played.said(), "done high", "{low}");
        assert_eq!(played.said_at("high"), [2.05], "{low}");
    }
}

#[test]
fn a_leash_a_reset_a_death_a_reload_or_a_timeout_still_aborts_it() {
    let chant = format!("Sequence(interruptible: false, {CHANT})");
    let alone = scene(&format!("root: {chant}"));
    for step in [r#"Leash(npc: "n")"#, r#"Reset(npc: "n")"#, r#"Kill(who: "n")"#] {
        assert!(alone.play(1.5, &format!("(1, {step})")).phases("Wait").starts_with("start abort"), "{step}");
    }
    assert_eq!(once("", &format!("Timeout(seconds: 1, child: {chant})")).play(3.0, "").said(), "failed");
    let mut sandbox = alone.sandbox(3.0, "");
    sandbox
        .run_until(1.0)
        .reload(&content(
            &alone.text(3.0, "").replace("interruptible: false", "interruptible: false, abort: Never"),
        ))
        .unwrap();
    assert_eq!(Played(events(&mut sandbox)).phases("Wait"), "start abort");
}

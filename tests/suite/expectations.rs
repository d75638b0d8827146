//! `Expect`, `ExpectEvents`, and the suite that plays them.

use std::collections::BTreeMap;

use aggro::testing::{Sandbox, Suite};
use aggro::{Content, EventFilter, Loader};

use crate::stage::*;

/// `a` pulls `n` at 1 s. It shouts once, and then hits him for 10 each second.
fn fight(steps: &str) -> Loader {
    loader(&format!(
        r#"Tree(name: "t", blackboard: {{"phase": Int(2), "foe": Actor(None)}}, root: Selector(children: [
            Sequence(name: "fight", when: [HasThreat], children: [
                SelectTarget(key: "foe"),
                ForceSuccess(child: Sequence(when: [Once], abort: Never, children: [Emit(name: "roar")])),
                PlayAbility(ability: "club", target_key: "foe"),
            ]),
            Sequence(name: "never", when: [Check(key: "phase", equals: 9)], children: [Flee]),
            Patrol,
        ])),
        Npc(name: "n", extends: "orc", tree: "t", with: {{"phase": 2}}),
        Scenario(name: "s", duration: 6, {TWO_PLAYERS}, abilities: {{"club": (damage: 10)}},
            npcs: [(name: "n", npc: "n", at: (0, 0, 0))],
            spawn_points: [(name: "den", npc: "orc", at: (9000, 0, 0), respawn_time: 100)],
            script: [(0.5, Kill(who: "b")), (1, Damage(from: "a", to: "n", amount: 100)),
                {steps}])"#
    ))
}

fn failures(sandbox: &mut Sandbox) -> Vec<String> {
    let failed = events(sandbox.play()).into_iter().filter(|each| each["event"] == "expect_failed");
    failed.map(|each| format!("{}, got {}", each["expected"], each["got"]).replace('"', "")).collect()
}

/// Each line is a step's fields, then `=>`, and then its failure if it has one. No event is kept.
#[track_caller]
fn assert_verdicts(step: &str, lines: &str) {
    for line in lines.trim().lines() {
        let (fields, wanted) = line.split_once("=>").unwrap();
        let content = fight(&format!("(4.5, {step}({fields}))")).load().unwrap();
        let silent = options(|options| options.events = EventFilter::NONE);
        let mut sandbox = Sandbox::with_options(&content, Some("s"), silent).unwrap();
        assert_eq!(failures(&mut sandbox).concat(), wanted.trim(), "{fields}");
    }
}

#[test]
fn each_field_of_expect_can_hold_and_can_fail() {
    assert_verdicts(
        "Expect",
        r#"
        npc: "n", state: Combat, target: "a", alive: true, health_above: 899, health_below: 901 =>
        npc: "n", state: Idle, target: "b" => state Idle and target b, got state Combat and target a
        npc: "n", target: None => no target, got target a
        npc: "den#1", target: None, alive: true =>
        npc: "den#2", alive: false => `den#2` to have spawned, got no one of that name so far
        npc: "b", alive: false =>
        npc: "b", alive: true => alive, got dead
        npc: "a", health_above: 970 => health above 970, got health 970 of 1,000
        npc: "a", health_below: 970 => health below 970, got health 970 of 1,000
        npc: "a", near: (at: (400, 30, 0), within: 30) =>
        npc: "a", near: ((400, 30, 0), 29) => within 29 of (400, 30, 0), got 30 away, at (400, 0, 0)
        npc: "n", key: "phase", equals: 2.0, not_equals: 3, above: 1, below: 3, at_least: 2, at_most: 2 =>
        npc: "n", key: "phase", above: 2, below: 2 => phase above 2 and phase below 2, got phase = 2
        npc: "n", key: "phase", at_least: 3, at_most: 1 => phase at least 3 and phase at most 1, got phase = 2
        npc: "n", key: "phase", not_equals: 2 => phase other than 2, got phase = 2
        npc: "n", key: "foe", equals: "a", not_equals: Actor(None) =>
        npc: "n", key: "foe", equals: "b" => foe = b, got foe = a
        npc: "n", key: "NpcState", equals: Combat =>
        npc: "n", key: "foe" =>
        npc: "den#1", key: "HasThreat" => HasThreat to be set, got HasThreat = false
        "#,
    );
}

#[test]
fn each_field_of_expect_events_narrows_the_count() {
    assert_verdicts(
        "ExpectEvents",
        r#"
        event: "emit", name: "roar" =>
        event: "emit", name: "purr" => at least 1 such `emit` event, got 0
        event: "emit", since: 2, at_most: 0 =>
        event: "emit", since: 1, at_most: 0 => no such `emit` events, got 1
        event: "ability", name: "club", at_most: 2 => at most 2 such `ability` events, got 7
        event: "ability", phase: "end", target: "a", at_least: 4, at_most: 9 => 4 to 9 such `ability` events, got 3
        event: "ability", target: "b", at_most: 0 =>
        event: "death", npc: "b" =>
        event: "death", npc: "a", at_least: 1, at_most: 1 => exactly 1 such `death` event, got 0
        event: "state", name: "Combat", at_least: 1, at_most: 1 =>
        event: "threat", npc: "n", target: "a", name: "Damage" =>
        event: "pick", name: "foe" =>
        "#,
    );
}

#[test]
fn every_kind_of_event_in_a_run_is_counted_under_its_json_name() {
    let source = std::fs::read_to_string("trees/scenarios/village.ron").unwrap();
    let mut counts = BTreeMap::<String, u32>::new();
    for event in play_content(&shipped(), "village").0 {
        *counts.entry(event["event"].as_str().unwrap().into()).or_default() += 1;
    }
    assert!(counts.len() >= 14, "{counts:?}");
    // The copy lasts one tick longer, so that its last steps come after all those events.
    let expect = |(event, count)| {
        format!("(30.05, ExpectEvents(event: {event:?}, at_least: {count}, at_most: {count})),")
    };
    let script = format!("script: [{}", counts.iter().map(expect).collect::<String>());
    let copy = source
        .replace("\"village\"", "\"copy\"")
        .replace("duration: 30", "duration: 30.05")
        .replace("script: [", &script);
    Suite::new(&Loader::new().path("trees").text("copy", copy).load().unwrap()).scenario("copy").assert();
}

#[test]
fn a_wrong_expectation_is_a_mistake_at_load_with_a_cure() {
    let cases = r#"
        (1, Expect(npc: "nn", alive: true)) => did you mean `n`?
        (1, Expect(npc: "n", target: "den")) => the first that it spawns is `den#1`
        (1, Expect(npc: "n", state: Combt)) => did you mean `Combat`?
        (1, Expect(npc: "n", key: "phaze")) => did you mean `phase`?
        (1, Expect(npc: "den#1", key: "phase")) => unknown key `phase`
        (1, Expect(npc: "n", key: "phase", equals: "two")) => write a value of type Int
        (1, Expect(npc: "n", key: "foe", above: 1)) => has no order
        (1, Expect(npc: "n", key: "foe", equals: "zed")) => unknown actor `zed`
        (1, Expect(npc: "n", equals: 1)) => add `key:
        (1, Expect(npc: "n")) => this expects nothing
        (1, Expect(npc: "a", state: Idle)) => `a` is a player
        (1, Expect(npc: "a", near: (at: (0, 0, 0), witin: 1))) => did you mean `within`?
        (7, Expect(npc: "a", alive: true)) => raise `duration`
        (1, ExpectEvents(event: "Death")) => did you mean `death`?
        (1, ExpectEvents(event: "death", target: "zed")) => unknown actor `zed`
        (1, ExpectEvents(event: "state", name: "combat")) => did you mean `Combat`?
        (1, ExpectEvents(event: "ability", name: "clb")) => did you mean `club`?
        (1, ExpectEvents(event: "task", name: "Patrl")) => did you mean `Patrol`?
        (1, ExpectEvents(event: "ability", phase: "ended")) => did you mean `end`?
        (1, ExpectEvents(event: "death", at_least: 2, at_most: 1)) => swap them
        (1, ExpectEvents(event: "death", since: 2)) => write 1 or less
    "#;
    for line in cases.trim().lines() {
        let (step, says) = line.split_once(" => ").unwrap();
        let mistakes = fight(step).load().unwrap_err();
        let first = mistakes.iter().next().unwrap();
        assert!(format!("{}: {}", first.message, first.cure).contains(says), "{step}: {mistakes}");
        assert_eq!((mistakes.iter().count(), first.location.as_ref().unwrap().line), (1, 15), "{mistakes}");
    }
}

#[test]
fn expectations_that_hold_change_no_event_and_keep_no_corpse() {
    let play = |steps: &str| events(Sandbox::scenario(&fight(steps).load().unwrap(), "s").unwrap().play());
    assert_eq!(
        play(r#"(2, Expect(npc: "den#1", alive: true)), (3, ExpectEvents(event: "threat"))"#),
        play("")
    );

    // The sandbox clears a spawned body away 5 s after its death, unless a step acts on it.
    let content = content(
        r#"Npc(name: "wisp", faction: "wisps"),
        Scenario(name: "s", duration: 20, abilities: {"club": (damage: 500)},
            npcs: [(name: "n", npc: "scout", at: (0, 0, 0))],
            spawn_points: [(name: "den", npc: "wisp", at: (100, 0, 0), respawn_time: 100)],
            script: [(20, Expect(npc: "den#1", state: Dead, alive: false))]),
        Factions(hostile: [("horde", "wisps")])"#,
    );
    let mut sandbox = Sandbox::scenario(&content, "s").unwrap();
    assert_eq!(failures(&mut sandbox), [""; 0]);
    assert!(sandbox.npc("den#1").is_err());
}

#[test]
fn a_count_goes_on_through_a_save() {
    let content = fight(r#"(4.5, ExpectEvents(event: "ability", phase: "end", at_most: 0))"#).load().unwrap();
    let save = Sandbox::scenario(&content, "s").unwrap().run_until(3.5).save().unwrap();
    let mut resumed = Sandbox::resume(&content, save, Default::default()).unwrap();
    assert_eq!(failures(&mut resumed), ["no such `ability` events, got 3"]);
}

#[test]
fn an_expectation_applied_from_rust_is_a_result() {
    let mut sandbox = Sandbox::scenario(&fight("").load().unwrap(), "s").unwrap();
    sandbox.play().apply(r#"Expect(npc: "n", target: "a")"#).unwrap();
    let error = sandbox.apply(r#"Expect(npc: "n", target: None)"#).unwrap_err();
    assert!(error.to_string().ends_with("expected no target, got target a"), "{error}");
    assert!(sandbox.apply(r#"ExpectEvents(event: "death", at_most: 0)"#).is_err());
}

fn failing() -> Content {
    fight(r#"(2, Expect(npc: "n", alive: true)), (3, Expect(npc: "n", target: "b"))"#).load().unwrap()
}

#[test]
fn a_report_tells_where_what_why_how_to_replay_and_what_was_never_reached() {
    let report = Suite::new(&failing()).seeds(3).run().unwrap();
    assert!(!report.passed());
    insta::assert_snapshot!(report);
}

#[test]
#[should_panic(expected = "expected: target b")]
fn a_failed_suite_fails_its_test() {
    Suite::new(&failing()).assert();
}

#[test]
#[should_panic(expected = "no scenario has an expectation")]
fn a_suite_with_nothing_to_check_fails_too() {
    Suite::new(&fight("").load().unwrap()).assert();
}

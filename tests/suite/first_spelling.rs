//! Trees do what they appear to say. Most rules have a scenario in `tests/fixtures/combat/trees.ron`; these need more.

use aggro::testing::Sandbox;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::stage::*;

const HIT: &str = r#"(0, Damage(from: "a", to: "n", amount: 10))"#;

/// Tasks that succeed at once, and some that fail at once, for an orc who has one enemy.
const QUICK: [&str; 8] = [
    r#"Emit(name: "x")"#,
    r#"Add(key: "count", by: 1)"#,
    r#"SelectTarget(key: "who", from: Anyone, within: 9000, by: Farthest)"#,
    r#"SelectTarget(from: Anyone, within: 9000, by: Farthest)"#,
    r#"Send(to: Pack, signal: "hi")"#,
    "MoveToTarget(acceptance_radius: 9000)",
    "Timeout(seconds: 3, child: Succeed)",
    "Parallel(until: AnySucceeds, children: [Wait(seconds: 5), Succeed])",
];
const FAILING: [&str; 6] = [
    r#"SelectTarget(key: "who", by: Nearest, skip: 5)"#,
    r#"Summon(npc: "orc", max_alive: 0)"#,
    r#"PlayAbility(ability: "unknown")"#,
    r#"MoveTo(key: "nobody")"#,
    "Parallel(children: [MoveTo(at: (0, -900, 0)), Fail])",
    r#"Timeout(seconds: 2, child: Flee(target_key: "nobody"))"#,
];
const TIMERS: [&str; 3] = [
    "Every(seconds: 0.7)",
    "Cooldown(seconds: 1.3), InCombatFor(seconds: 1)",
    "HasThreat, Every(seconds: 0.2)",
];
const BELOW: [&str; 3] = [
    r#"MoveToTarget, PlayAbility(ability: "club")"#,
    r#"SelectTarget(key: "who", by: Nearest), MoveTo(key: "who", speed: 0.2), PlayAbility(ability: "club", target_key: "who")"#,
    r#"Parallel(children: [MoveToTarget(speed: 0.3), PlayAbility(ability: "club")])"#,
];

/// What the branch below does to the world, over nine seconds. It never ends, so the one above can only take over.
fn deeds(above: &str, below: &str) -> Vec<Value> {
    let fields = format!(
        r#"blackboard: {{"who": Actor, "nobody": Actor, "count": 0}}, root: Selector(services: [UpdateThreat], children: [
            Selector(when: [HasThreat], children: [{above} Repeat(child: Sequence(children: [{below}]))])])"#
    );
    let played = tree(&fields, 9.0, HIT);
    let places = played.all("probe", "n").into_iter().map(|probe| probe["at"].clone());
    played.all("ability", "n").into_iter().cloned().chain(places).collect()
}

fn quick_tasks() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&QUICK[..]), 1..4).prop_map(|tasks| tasks.join(", "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeds(24), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_branch_that_fails_at_once_disturbs_nothing(
        guard in prop::sample::select([&TIMERS[..], &["InCombatFor(seconds: 1)"]].concat()),
        first in quick_tasks(),
        last in prop::sample::select(&FAILING[..]),
        below in prop::sample::select(&BELOW[..]),
    ) {
        prop_assert_eq!(deeds(&format!("Sequence(when: [{guard}], children: [{first}, {last}]),"), below), deeds("", below));
    }

    #[test]
    fn a_timer_s_branch_that_succeeds_at_once_disturbs_nothing(
        timer in prop::sample::select(&TIMERS[..]),
        tasks in quick_tasks(),
        below in prop::sample::select(&BELOW[..]),
    ) {
        prop_assert_eq!(deeds(&format!("Sequence(when: [{timer}], children: [{tasks}]),"), below), deeds("", below));
    }

    #[test]
    fn a_change_of_phase_runs_once_to_its_end_however_it_is_stunned(
        setting in prop::sample::select(&["", "interruptible: false,"][..]),
        stuns in prop::collection::vec((0..80u32, 1..30u32, prop::sample::select(&["Stunned", "Feared", "Rooted"][..])), 0..4),
    ) {
        let fields = format!(r#"blackboard: {{"phase": 1}}, root: Selector(services: [UpdateThreat], children: [
            Sequence(when: [HasThreat, Check(key: "phase", equals: 1)], {setting} children: [
                Set(key: "phase", value: 2), Emit(name: "first"), PlayAbility(ability: "club"), Wait(seconds: 1), Emit(name: "last")]),
            Wait(seconds: 99)])"#);
        let stun = |&(at, length, kind): &(u32, u32, &str)| {
            format!(r#", ({}, Control(npc: "n", kind: {kind}, seconds: {}))"#, f64::from(at) / 20.0, f64::from(length) / 20.0)
        };
        prop_assert_eq!(tree(&fields, 9.0, &format!("{HIT}{}", String::from_iter(stuns.iter().map(stun)))).emits(), "first last");
    }
}

#[test]
fn a_roll_is_made_once_a_period_however_it_is_written() {
    for branch in [
        r#"Sequence(when: [Every(seconds: 1), Chance(probability: 0.25)], children: [X])"#,
        r#"Sequence(when: [Chance(probability: 0.25), Every(seconds: 1)], children: [X])"#,
        r#"Sequence(when: [Cooldown(seconds: 1), Chance(probability: 0.25)], children: [X])"#,
        r#"Sequence(when: [Every(seconds: 1)], children: [Chance(probability: 0.25), X])"#,
        r#"Sequence(when: [Every(seconds: 1)], children: [Sequence(when: [Chance(probability: 0.25)], children: [X])])"#,
        r#"Sequence(when: [Any([IsLeashing, All([Every(seconds: 1), Chance(probability: 0.25)])])], children: [X])"#,
    ] {
        for below in ["Wait(seconds: 0.2)", "Wait(seconds: 999)"] {
            let root =
                format!("Selector(children: [{}, {below}])", branch.replace('X', r#"Emit(name: "x")"#));
            let items = format!(r#"Tree(name: "t", root: {root}), Npc(name: "n", tree: "t")"#);
            let count = play(&items, r#"duration: 200, npcs: [(name: "n", npc: "n", at: (0, 0, 0))]"#)
                .all("emit", "")
                .len();
            assert!((30..=70).contains(&count), "{count} in {root}");
        }
    }
}

#[test]
fn an_abort_seems_to_come_before_the_branch_that_took_over() {
    let played = tree(
        r#"blackboard: {"mode": "none"}, root: Selector(children: [
            Sequence(when: [HasThreat], children: [Set(key: "mode", value: "fight"), Emit(name: "up"), Wait(seconds: 1), Emit(name: Key("mode")), Wait(seconds: 9)]),
            Sequence(children: [Set(key: "mode", value: "rest"),
                Finally(child: Wait(seconds: 9), then: [Emit(name: Key("mode")), Set(key: "mode", value: "none")])])])"#,
        3.0,
        r#"(1, Damage(from: "a", to: "n", amount: 10))"#,
    );
    assert_eq!(played.emits(), "rest up fight");
}

#[test]
fn three_hundred_hits_are_three_hundred_and_push_out_no_other_signal() {
    let hits = r#"(1, Damage(from: "a", to: "n", amount: 1)),"#.repeat(300);
    let played = tree(
        r#"on: [(signal: Damaged, then: [Emit(name: "ow")]), (signal: "gate", then: [Emit(name: "open")])], root: Wait(seconds: 9)"#,
        2.0,
        &format!(r#"(1, Signal(npc: "n", signal: "gate")), {hits}"#),
    );
    assert_eq!(played.emits(), format!("open{}", " ow".repeat(300)));
}

#[test]
fn a_relay_in_a_crowd_is_bounded_and_says_so_once_by_default() {
    let npcs = String::from_iter(
        (0..80).map(|index| format!(r#"(name: "n{index}", npc: "crier", at: ({index}, 0, 0)),"#)),
    );
    let content = content(&format!(
        r#"Tree(name: "crier", on: [(signal: "alarm", then: [Send(to: Friends(900), signal: "alarm")])], root: Wait(seconds: 9)),
        Npc(name: "crier", tree: "crier", faction: "town"),
        Scenario(name: "s", duration: 0.5, npcs: [{npcs}], script: [(0, Signal(npc: "n0", signal: "alarm"))])"#
    ));
    let played = Played(events(Sandbox::with_options(&content, Some("s"), options(|_| {})).unwrap().play()));
    assert!((80 * 79..=80 * 79 * 11).contains(&played.all("signal", "").len()));
    assert_eq!(Sandbox::scenario(&content, "s").unwrap().play().trace().matches("was dropped").count(), 1);
}

#[test]
fn a_search_that_meets_the_limit_says_so() {
    let nested = (0..15).fold("HasThreat".to_owned(), |inner, _| {
        format!(r#"Found(key: "who", from: Anyone, within: 9000, where: [{inner}])"#)
    });
    let content = content(&format!(
        r#"Tree(name: "t", blackboard: {{"who": Actor}}, root: {nested}), Npc(name: "n", tree: "t"),
        Scenario(name: "s", duration: 0.5, {TWO_PLAYERS}, npcs: [(name: "n", npc: "n", at: (0, 0, 0))])"#
    ));
    let mut sandbox = Sandbox::scenario(&content, "s").unwrap();
    assert_eq!(sandbox.play().trace().matches("a search gave up").count(), 1);
    assert!(sandbox.npc("n").unwrap().why(|_| String::new()).to_string().contains("a search gave up"));
}

/// A club takes a second. Wherever the mishap falls, the branch that swings it must land it just once.
#[test]
fn an_ability_that_has_ended_counts_whatever_comes_at_that_moment() {
    let once = "when: [HasThreat, Once(counts: [Success])";
    let club = r#"PlayAbility(ability: "club")"#;
    let stun = r#"Control(npc: "n", kind: Stunned, seconds: 0.5)"#;
    for step in 0..8 {
        let at = 0.9 + 0.05 * f64::from(step);
        let rival =
            format!(r#"Sequence(when: [If("time() >= {at} && time() < 3")], children: [Wait(seconds: 1)])"#);
        for (branches, mishap) in [
            (format!("{rival}, Sequence({once}], children: [{club}])"), ""),
            (format!("{rival}, Sequence({once}], children: [Timeout(seconds: 5, child: {club})])"), ""),
            (format!(r#"Sequence({once}, If("time() < {at} || time() > 3")], children: [{club}])"#), ""),
            (format!("Sequence(when: [HasThreat, Once], children: [{club}])"), stun),
            (
                format!(
                    "Sequence(when: [HasThreat, Once], interruptible: false, children: [{club}, Wait(seconds: 1)])"
                ),
                stun,
            ),
        ] {
            let root = format!(
                "root: Selector(services: [UpdateThreat], children: [{branches}, Wait(seconds: 0.1)])"
            );
            let script = if mishap.is_empty() { HIT.into() } else { format!("{HIT}, ({at}, {mishap})") };
            let phases = tree(&root, 8.0, &script).list("ability", "n", "phase");
            assert_eq!(phases.matches("end").count(), 1, "{at}: {branches}: {phases}");
        }
    }
}

const GREETINGS: &str = r#"(0, SetTag(who: "a", tag: "outlaw")),
    (1, Signal(npc: "n", signal: "hi", who: "a", value: 1)), (1, Signal(npc: "n", signal: "hi", who: "b", value: 2)),
    (2, Signal(npc: "n", signal: "hi", who: "b", value: 3))"#;

/// Whom a branch with these guards welcomes. `below` is the next branch.
fn welcomed(guards: &str, below: &str) -> String {
    let fields = format!(
        r#"blackboard: {{"who": Actor, "other": Actor, "count": 0}}, root: Selector(children: [
            Sequence(when: [{guards}], children: [Emit(name: "welcome", target_key: "who"), Wait(seconds: 0.3)]), {below} Wait(seconds: 60)])"#
    );
    tree(&fields, 3.0, GREETINGS).list("emit", "n", "target")
}

#[test]
fn a_guard_after_an_on_is_asked_about_each_waiting_signal() {
    let (on, is_honest) = (
        r#"On(signal: "hi", who: "who", value: "count")"#,
        r#"Not(HasTag(tag: "outlaw", target_key: "who"))"#,
    );
    for guards in [
        format!("{on}, {is_honest}"),
        format!(r#"{on}, If("count >= 2")"#),
        format!("{on}, Cooldown(seconds: 0.1), {is_honest}"),
        format!("All([{on}, {is_honest}])"),
        format!(r#"Any([Not(Found(key: "other", from: Players, within: 900)), {on}]), {is_honest}"#),
        format!(
            r#"{on}, Found(key: "other", from: Players, around_key: "who", within: 2000), HasTag(tag: "outlaw", target_key: "other")"#
        ),
    ] {
        assert_eq!(welcomed(&guards, ""), "b b", "{guards}");
    }
    let shoos = r#"Sequence(when: [On(signal: "hi", who: "other")], children: [Emit(name: "shoo", target_key: "other")]),"#;
    assert_eq!(
        welcomed(&format!("{on}, {is_honest}"), shoos),
        "b a b",
        "another branch takes what it leaves"
    );
}

#[test]
fn a_guard_after_a_found_is_asked_about_who_was_found() {
    let guards = |by| {
        format!(
            r#"Once, Found(key: "who", from: Players, within: 900, by: {by}), HasTag(tag: "outlaw", target_key: "who")"#
        )
    };
    assert_eq!(welcomed(&guards("Nearest"), ""), "a");
    assert_eq!(welcomed(&guards("Farthest"), ""), "");
}

#[test]
fn a_guard_after_a_random_found_chooses_among_the_candidates() {
    let guards = r#"Found(key: "who", from: Players, within: 900), HasTag(tag: "outlaw", target_key: "who")"#;
    assert_eq!(welcomed(guards, ""), ["a"; 10].join(" "));
}

/// The values that `n` emits, when it has this branch and that subtree.
fn paid(branch: &str, subtree: &str) -> String {
    let items = format!(
        r#"Tree(name: "own", blackboard: {{"who": Actor, "count": 0}}, root: Selector(children: [{branch}, Wait(seconds: 60)])),
        Tree(name: "pay", blackboard: {{"sum": 0}}, root: {subtree})"#
    );
    let script = format!(r#"{GREETINGS}, (2.5, SetKey(npc: "n", key: "count", value: 7))"#);
    duel_with(&items, r#"tree: "own""#, 3.0, &script).list("emit", "n", "value")
}

#[test]
fn a_subtree_s_settings_and_guards_see_what_is_written_on_entry() {
    let (on, pay) = (
        r#"when: [On(signal: "hi", who: "who", value: "count")]"#,
        r#"Emit(name: "pay", value: Key("sum"))"#,
    );
    let bound = format!(r#"Subtree(tree: "pay", {on}, with: {{"sum": Key("count")}})"#);
    let computed =
        format!(r#"Subtree(tree: "pay", {on}, with: {{"sum": Expr("count * 10 * health(who)")}})"#);
    assert_eq!(paid(&computed, pay), "10 20 30");
    assert_eq!(paid(&bound, &format!(r#"Sequence(when: [If("sum > 1")], children: [{pay}])"#)), "2 3");
    assert_eq!(paid(&bound, &format!(r#"Repeat(times: Key("sum"), child: {pay})"#)).matches('2').count(), 2);
    let watchful = format!(r#"Sequence(when: [If("sum > 10")], children: [{pay}, Wait(seconds: 9)])"#);
    assert_eq!(paid(r#"Subtree(tree: "pay", with: {"sum": Expr("count * 2")})"#, &watchful), "14");
}

#[test]
fn a_retry_that_begins_after_its_branch_s_own_write_waits_for_its_success() {
    let fields = r#"blackboard: {"phase": 0, "is_over": false}, root: Selector(children: [
        Sequence(when: [Check(key: "phase", equals: 0)], children: [
            Set(key: "phase", value: 1), Retry(child: Check(key: "is_over")), Emit(name: "done")]),
        Wait(seconds: 60)])"#;
    let played = tree(fields, 4.0, r#"(3, SetKey(npc: "n", key: "is_over", value: true))"#);
    assert_eq!(played.emits(), "done");
    assert_near(played.times("emit", "n")[0], 3.1, 0.15);
}

#[test]
fn a_branch_whose_target_dies_goes_on_to_the_next_at_once() {
    let found = r#"Found(key: "who", by: HighestThreat)"#;
    for (guard, task) in [
        ("HasThreat", r#"PlayAbility(ability: "club")"#),
        ("HasThreat", r#"Attack(ability: "club", range: 900)"#),
        (found, r#"Attack(ability: "club", target_key: "who", speed: 0.5)"#),
        (found, r#"Wait(seconds: 0.6), PlayAbility(ability: "club", target_key: "who")"#),
        ("HasThreat", r#"SelectTarget(key: "who", by: HighestThreat), MoveTo(key: "who", speed: 0.1)"#),
    ] {
        let fields = format!(
            r#"blackboard: {{"who": Actor}}, root: Selector(services: [UpdateThreat], children: [
                Sequence(when: [{guard}], children: [Emit(name: "begin"), {task}]), Wait(seconds: 30)])"#
        );
        let script = format!(r#"{HIT}, (0, Damage(from: "b", to: "n", amount: 5)), (0.5, Kill(who: "a"))"#);
        let times = tree(&fields, 1.0, &script).times("emit", "n");
        assert!(matches!(times[..], [_, again] if (0.5..=0.8).contains(&again)), "{task}: {times:?}");
    }
}

#[test]
fn a_fight_branch_that_found_no_path_is_tried_again_for_a_new_target_or_a_new_path() {
    let items = r#"Npc(name: "n", extends: "orc", tree: "t"), Tree(name: "t", root: Selector(services: [UpdateThreat], children: [
        Sequence(when: [HasThreat], children: [Attack(ability: "club")]), Wait(seconds: 30)]))"#;
    for (step, victim) in
        [(r#"Damage(from: "b", to: "n", amount: 5)"#, "b"), (r#"Teleport(who: "a", to: (0, -400))"#, "a")]
    {
        let scenario = format!(
            r#"duration: 4, {TWO_PLAYERS}, npcs: [(name: "n", npc: "n", at: (0, 0))],
            obstacles: [(min: (200, -200), max: (600, 200))], script: [{HIT}, (2, {step})]"#
        );
        let played = play(items, &scenario);
        assert_eq!(played.all("ability", "n").first().map(|cast| &cast["target"]), Some(&victim.into()));
    }
}

#[test]
fn errands_do_not_keep_an_npc_leashing_whose_tree_has_no_way_home() {
    let fields = "root: Sequence(children: [MoveTo(at: (900, 0, 0)), MoveTo(at: (900, 900, 0))])";
    let played = tree(fields, 15.0, &format!(r#"{HIT}, (3, Remove(who: "a"))"#));
    assert_eq!(played.list("state", "n", "state"), "Combat Leashing Resetting Idle");
}

#[test]
fn a_pet_can_go_for_whoever_its_owner_last_hurt() {
    let items = r#"Npc(name: "hound", extends: "orc", on: [(every: 0.5, when: [If("victim(Owner) && victim(Owner) != TargetActor")], then: [
        Set(key: "TargetActor", value: Expr("victim(Owner)")), SetTarget])])"#;
    let scenario = r#"duration: 4, actors: [(name: "a", at: (0, 0, 0))],
        npcs: [(name: "n", npc: "hound", at: (100, 0, 0), owner: "a"), (name: "x", npc: "post", at: (500, 0, 0)), (name: "y", npc: "post", at: (0, 500, 0))],
        script: [(0, Damage(from: "a", to: "x", amount: 1)), (1.5, Damage(from: "a", to: "y", amount: 1)), (3, Damage(from: "a", to: "x", amount: 1))]"#;
    let played = play(&format!(r#"{items}, Npc(name: "post", faction: "horde")"#), scenario);
    assert_eq!(played.list("target", "n", "target"), "x y x");
}

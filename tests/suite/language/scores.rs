//! `UtilitySelector`, and searches by score.

use super::*;

fn choice(name: &str, fields: &str) -> String {
    format!(
        r#"Sequence(name: "{name}", score: Key("{name}"), {fields} children: [Emit(name: "{name}"), Wait(seconds: 99)])"#
    )
}

fn weighing(margin: &str, first: &str) -> Scene {
    let children = [first.into(), choice("y", ""), choice("z", "")].join(", ");
    branches(
        r#""x": 0.2, "y": 0.5, "z": 0.3, "open": false"#,
        &format!("UtilitySelector({margin} children: [{children}])"),
    )
}

#[test]
fn the_highest_runs_and_another_takes_over_only_by_the_margin() {
    let script =
        [set(1.0, "x", "0.54"), set(2.0, "x", "0.56"), set(3.0, "z", "0.7"), set(3.0, "y", "0.8")].concat();
    let played = weighing("", &choice("x", "")).play(4.0, &script);
    assert_eq!((played.said(), played.said_at("x")), ("y x y".into(), vec![2.05]));
    assert_eq!(weighing("margin: 0,", &choice("x", "")).play(1.5, &script).said(), "y x");
}

#[test]
fn one_at_or_below_zero_is_passed_over_and_with_none_left_it_fails() {
    let children = r#"Sequence(score: 0, children: [Emit(name: "zero")]), Sequence(score: 1, children: [Emit(name: "low"), Fail]),
        Sequence(score: Expr("-1"), children: [Emit(name: "minus")]), Sequence(score: 2, children: [Emit(name: "high"), Fail])"#;
    assert_eq!(
        once("", &format!("UtilitySelector(children: [{children}])")).play(1.0, "").said(),
        "high low failed"
    );
}

#[test]
fn a_higher_child_that_cannot_run_disturbs_nothing_and_comes_when_it_can() {
    let script = [set(0.0, "x", "0.9"), set(2.0, "open", "true")].concat();
    let as_step =
        r#"Sequence(score: Key("x"), children: [Check(key: "open"), Emit(name: "x"), Wait(seconds: 99)])"#;
    for first in [&choice("x", r#"when: [Check(key: "open")],"#), as_step] {
        let played = weighing("", first).play(3.0, &script);
        assert_eq!((played.said(), played.said_at("x")), ("y x".into(), vec![2.05]));
    }
}

#[test]
fn one_that_fails_noisily_is_not_tried_at_every_think() {
    let first = r#"Sequence(score: Key("x"), children: [Emit(name: "x"), Fail])"#;
    let script = [set(1.0, "x", "0.9"), set(2.0, "x", "0.1"), set(3.0, "x", "0.9")].concat();
    assert_eq!(weighing("", first).play(4.0, &script).said(), "y x x");
}

#[test]
fn why_shows_every_score() {
    let why = weighing("", &choice("x", "")).why(1.0, "");
    for line in ["x scores 0.2.", "y scores 0.5, and is running.", "z scores 0.3."] {
        assert!(why.contains(line), "{why}");
    }
}

#[test]
fn scores_are_checked() {
    for (node, wanted) in [
        ("UtilitySelector(children: [Sequence(children: [Succeed])])", "add `score: 0.5`"),
        ("UtilitySelector(children: [Patrol])", "wrap it"),
        ("Sequence(score: 1, children: [Succeed])", "only a `UtilitySelector`"),
        ("UtilitySelector(children: [Sequence(score: (0, 1), children: [Succeed])])", "cannot be a range"),
        ("UtilitySelector(margin: -1, children: [Sequence(score: 1, children: [Succeed])])", "out of range"),
    ] {
        assert!(once("", node).mistakes().contains(wanted), "{}", once("", node).mistakes());
    }
}

#[test]
fn a_search_takes_the_highest_score_and_passes_over_those_with_none() {
    let order = |score: &str, script: &str| {
        let nodes = format!(
            r#"ForEach(key: "x", by: Score(Expr("{score}")), child: Emit(name: "is", target_key: "x"))"#
        );
        once(r#""x": Actor(None)"#, &nodes).play(1.0, &format!("{PULL} {script}")).said()
    };
    assert_eq!(order("-abs(distance(Me, x) - 900)", ""), "is:b is:c is:a");
    assert_eq!(order("stat(x, 'mana')", r#"(0, SetStat(who: "c", name: "mana", value: 1))"#), "is:c");
}

#[test]
fn a_score_sees_whom_its_own_branch_would_find() {
    let heal = r#"Sequence(when: [Found(key: "x", from: Players, within: 900, by: LowestHealth)], score: Expr("1 - health(x)"),
        children: [Emit(name: "heal", target_key: "x"), Wait(seconds: 99)])"#;
    let tree = format!(
        r#"UtilitySelector(children: [{heal}, Sequence(score: 0.3, children: [Wait(seconds: 99)])])"#
    );
    let script =
        r#"(1, Damage(from: "a", to: "b", amount: 200)), (2, Damage(from: "a", to: "b", amount: 200))"#;
    let played = branches(r#""x": Actor(None)"#, &tree).play(3.0, script);
    assert_eq!((played.said_at("heal"), played.list("emit", "n", "target")), (vec![2.05], "b".into()));
}

#[test]
fn a_running_child_stops_at_zero_unless_it_has_written_that_itself() {
    let tree = |children: &str| {
        let child = format!(
            r#"Sequence(score: Key("x"), children: [{children}, Wait(seconds: 2), Emit(name: "done")])"#
        );
        branches(r#""x": 1.0"#, &format!("UtilitySelector(children: [{child}])"))
            .play(3.0, &set(1.0, "x", "0"))
    };
    let stopped = tree("Succeed");
    assert_eq!((stopped.said(), stopped.abort_causes().len()), (String::new(), 1));
    assert_eq!(tree(r#"Set(key: "x", value: 0)"#).said(), "done");
}

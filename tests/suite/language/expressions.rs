//! `Expr` and `If`.

use super::*;

fn value_of(text: &str, script: &str) -> String {
    once(
        r#""n": 7, "x": Actor(None)"#,
        &format!(r#"Wait(seconds: 1), Emit(name: "is", value: Expr("{text}"))"#),
    )
    .definition("level: 12")
    .play(1.2, &format!("{PULL} {script}"))
    .said()
}

#[test]
fn each_function_reads_the_fight() {
    let script = r#"(0, SetStat(who: "a", name: "mana", value: 40)), (0, SetStat(who: "a", name: "level", value: 3)),
        (0, SetTag(who: "a", tag: "wet")), (0, SetDifficulty(players: 1))"#;
    for (text, wanted) in [
        ("round(health(Me) * 100)", "94"),
        ("floor(threat(TargetActor))", "30"),
        ("level(Me) - level(TargetActor)", "9"),
        ("stat(TargetActor, 'mana')", "40.0"),
        ("has_tag(TargetActor, 'wet') && !has_tag(Me, 'wet')", "true"),
        ("round(distance(Me, TargetActor))", "400"),
        ("place(TargetActor) / 2 + HomeLocation", "[200.0,0.0,0.0]"),
        ("players() + summons() + awareness(TargetActor)", "2.0"),
        ("round(time() * 100) - round(combat_time() * 100)", "0"),
        ("NpcState == 'Combat' ? n : 0", "7"),
    ] {
        assert_eq!(value_of(text, script), format!("is:{wanted}"), "{text}");
    }
}

#[test]
fn speed_is_how_fast_someone_is_moving() {
    assert_eq!(value_of("round(speed(TargetActor))", ""), "is:0");
    assert_eq!(
        value_of("round(speed(TargetActor))", r#"(0.5, Move(who: "a", to: (400, 3000, 0)))"#),
        "is:600"
    );
}

#[test]
fn an_expression_with_no_value_fails_its_node_and_why_says_so() {
    for (text, wanted) in [
        ("1 / (n - 7)", "`1 / (n - 7)` divides by zero"),
        ("health(x)", "`x` is no one"),
        ("stat(Me, 'mana')", "`stat(Me, 'mana')` is not known"),
    ] {
        let scene =
            once(r#""n": 7, "x": Actor(None)"#, &format!(r#"Emit(name: "is", value: Expr("{text}"))"#));
        assert_eq!(scene.play(0.5, "").said(), "failed");
        assert!(scene.why(0.5, "").contains(wanted), "{}", scene.why(0.5, ""));
    }
}

#[test]
fn a_count_and_an_int_key_round_down_and_a_comparison_does_not() {
    let nodes = r#"Set(key: "n", value: Expr("7 / 2")), Repeat(times: Expr("n / 2 + 1"), child: Emit(name: "x", value: Key("n"))),
        Check(key: "n", equals: Expr("7 / 2"))"#;
    assert_eq!(once(r#""n": 0"#, nodes).play(1.0, "").said(), "x:3 x:3 failed");
}

#[test]
fn an_expression_can_choose_an_ability_a_definition_a_place_and_a_subtree_s_key() {
    let nodes = r#"PlayAbility(ability: Expr("health(Me) < 1 ? 'bolt' : 'club'"), at: Expr("place(TargetActor) * 2")),
        Summon(npc: Expr("'dummy'")), Subtree(tree: "say", with: {"n": Expr("threat(TargetActor) / 4")})"#;
    let say = r#"Tree(name: "say", blackboard: {"n": 0}, root: Emit(name: "n", value: Key("n")))"#;
    let played = once("", nodes).items(say).play(2.0, PULL);
    assert_eq!((played.casts(), played.said()), ("bolt:[800.0,0.0,0.0]".into(), "n:7".into()));
    assert_eq!(played.list("spawn", "", "definition"), "dummy");
}

#[test]
fn an_if_takes_over_and_lets_go_as_the_world_changes_and_why_shows_its_values() {
    let scene = branches(
        "",
        r#"Sequence(when: [If("time() > 1 && health(Me) > 0.5")], children: [Emit(name: "on"), Wait(seconds: 99)])"#,
    );
    let hit = r#"(2, Damage(from: "a", to: "n", amount: 620))"#;
    let played = scene.play(3.0, hit);
    assert_eq!(
        (played.said_at("on"), played.phases("Wait")),
        (vec![1.05], "start abort start abort start".into())
    );
    assert!(
        scene.why(3.0, hit).contains("is kept out: `health(Me) > 0.5` is false: 0.38."),
        "{}",
        scene.why(3.0, hit)
    );
}

#[test]
fn a_branch_s_own_write_does_not_abort_it_through_an_if() {
    let branch = r#"Sequence(when: [If("n < 1")], children: [Add(key: "n", by: 1), Wait(seconds: 1), Emit(name: "done")])"#;
    assert_eq!(branches(r#""n": 0"#, branch).play(3.0, "").said(), "done");
}

#[test]
fn a_slip_is_shown_at_its_column_in_the_text() {
    let text = "Tree(name: \"t\", root: Sequence(when: [If(\"1 < helth(Me)\")], children: [Patrol]))";
    let told = aggro::Loader::new().text("t.ron", text).load().map(drop).unwrap_err().to_string();
    assert!(told.contains(&format!("t.ron:1:{}", text.find("helth").unwrap() + 1)), "{told}");
    for (node, wanted) in [
        (r#"If("health(Me)")"#, "compare it"),
        ("If(true)", "one expression, in quotes"),
        (r#"If("nn > 1")"#, "unknown key `nn`"),
        (r#"Wait(seconds: Expr("n > 1"))"#, "make it give a number"),
        (r#"Summon(npc: Expr("n > 1 ? 'dummy' : 'dumy'"))"#, "did you mean `dummy`"),
        (r#"Set(key: "n", value: Expr("place(Me)"))"#, "wrong type"),
        (r#"FaceTarget(target_key: Expr("Me"))"#, "cannot be an expression"),
        (r#"SelectTarget(by: Score(3))"#, "one expression"),
    ] {
        let told = once(r#""n": 0"#, node).mistakes();
        assert!(told.contains(wanted), "{node}: {told}");
    }
}

#[test]
fn adding_what_may_be_a_fraction_to_an_int_gets_a_warning() {
    let warnings = |by: &str| {
        let add = once(r#""n": 0"#, &format!(r#"Add(key: "n", by: Expr("{by}"))"#));
        content(&add.text(1.0, "")).warnings().to_string().matches("may be a fraction").count()
    };
    assert_eq!(["-0.1", "round(health(Me))", "n + 1"].map(warnings), [1, 0, 0]);
}

#[test]
fn a_misspelt_state_is_a_slip_and_a_place_too_far_away_fails_its_node() {
    let slip = aggro::Content::from_ron(r#"Tree(name: "t", root: If("NpcState == 'idle'"))"#)
        .unwrap_err()
        .to_string();
    assert!(slip.contains("unknown state `idle`") && slip.contains("did you mean `Idle`?"), "{slip}");
    let teleport = |scale| {
        once(r#""x": Vector(1, 0, 0)"#, &format!(r#"Teleport(at: Expr("x * {scale}"))"#)).play(1.0, "").said()
    };
    assert_eq!((teleport("1e30").as_str(), teleport("100") != "failed"), ("failed", true));
}

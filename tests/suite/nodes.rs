//! The built-in tasks and decorators that belong to no larger subject.

use crate::stage::*;

const HIT: &str = r#"(1, Damage(from: "a", to: "n", amount: 100))"#;

fn fighting(children: &str) -> String {
    format!(
        r#"blackboard: {{"pick": Actor, "spot": Vector(0, -700, 0)}}, root: Selector(services: [UpdateThreat], children: [
        Sequence(when: [HasThreat], children: [{children}, Wait(seconds: 99)]), Wait(seconds: 99)])"#
    )
}

#[test]
fn once_and_cooldown_count_from_success_or_abort_and_a_reset_clears_them() {
    let guarded = |guard, body| {
        format!(
            r#"root: Selector(children: [Sequence(when: [{guard}], children: [Emit(name: "x"), {body}]), Wait(seconds: 99)])"#
        )
    };
    assert_eq!(
        tree(&guarded("Cooldown(seconds: 2)", "Wait(seconds: 1)"), 7.0, "").times("emit", "n"),
        [0.05, 3.05, 6.05]
    );
    for guard in ["Once", "Cooldown(seconds: 50)"] {
        assert_eq!(
            tree(&guarded(guard, "Wait(seconds: 1)"), 7.0, r#"(4, Reset(npc: "n"))"#).times("emit", "n"),
            [0.05, 4.0]
        );
        let failing = format!(r#"root: Sequence(when: [{guard}], children: [Emit(name: "x"), HasThreat])"#);
        assert_eq!(tree(&failing, 0.5, "").emits(), "x x x");
        let timed_out = format!(
            r#"root: Timeout(seconds: 1, child: Sequence(when: [{guard}], children: [Emit(name: "x"), Wait(seconds: 9)]))"#
        );
        assert_eq!(tree(&timed_out, 4.0, "").emits(), "x");
    }
}

#[test]
fn low_health_is_not_seen_again_in_the_think_that_resets() {
    let fields = r#"root: Selector(children: [
        Sequence(when: [HealthBelow(fraction: 0.5), Once], children: [Emit(name: "enrage")]),
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]), Wait(seconds: 99)])"#;
    let script = r#"(1, Damage(from: "a", to: "n", amount: 900)), (2, Teleport(who: "n", to: (300, 0, 0))), (2, Kill(who: "a"))"#;
    let played = tree(fields, 5.0, script);
    assert_eq!((played.emits(), played.all("reset_complete", "n").len()), ("enrage".into(), 1));
}

#[test]
fn an_ability_is_cancelled_if_its_target_dies_and_finishes_if_the_target_changes() {
    let hits = r#"(1, Damage(from: "a", to: "n", amount: 10)), (1, Damage(from: "b", to: "n", amount: 1))"#;
    let phases = |step| duel("", 2.7, &format!("{hits}, (2, {step})")).list("ability", "n", "phase");
    assert_eq!(phases(r#"Kill(who: "a")"#), "start cancel");
    assert_eq!(phases(r#"Taunt(from: "b", to: "n")"#), "start end");
    assert_eq!(phases(r#"Interrupt(npc: "n")"#), "start cancel start");
}

#[test]
fn an_ability_that_is_not_awaited_runs_on_and_ability_ready_holds_while_its_branch_runs() {
    let unawaited =
        tree(&fighting(r#"PlayAbility(ability: "club", wait_for_end: false), Emit(name: "next")"#), 3.0, HIT);
    assert_eq!(
        (unawaited.times("emit", "n"), unawaited.list("ability", "n", "phase")),
        (vec![1.05], "start end".into())
    );
    let ready = tree(
        r#"root: Sequence(when: [AbilityReady(ability: "club")], children: [PlayAbility(ability: "club")])"#,
        1.5,
        "",
    );
    assert_eq!(ready.phases("PlayAbility"), "start success start");
    assert_eq!(
        tree(r#"root: PlayAbility(ability: "ungranted")"#, 0.3, "").phases("PlayAbility"),
        "start failure start failure"
    );
}

#[test]
fn bodies_count_toward_arrival_only_with_stop_on_overlap() {
    for (overlap, gap) in [(true, 250.0), (false, 100.0)] {
        let items = format!(
            r#"Tree(name: "own", {})"#,
            fighting(&format!("MoveToTarget(stop_on_overlap: {overlap})"))
        );
        let played = duel_with(&items, r#"tree: "own", attributes: {"radius": 150}"#, 3.0, HIT);
        assert_near(distance(played.probe("n", 3.0), 400.0, 0.0), gap, 1.0);
    }
}

#[test]
fn select_target_picks_by_each_rule() {
    let hits = r#"(1, Damage(from: "a", to: "n", amount: 100)), (1, Damage(from: "b", to: "n", amount: 1))"#;
    for (by, x, y) in [
        ("Nearest", 400.0, 0.0),
        ("Farthest", 0.0, 800.0),
        ("LowestThreat", 0.0, 800.0),
        ("NotCurrent", 0.0, 800.0),
    ] {
        let played = tree(
            &fighting(&format!(r#"SelectTarget(by: {by}, key: "pick"), MoveTo(key: "pick")"#)),
            4.0,
            hits,
        );
        assert!(distance(played.probe("n", 4.0), x, y) <= 100.0, "{by}");
    }
    let alone = tree(&fighting("SelectTarget(by: NotCurrent)"), 2.0, HIT).phases("SelectTarget");
    assert!(alone.starts_with("start failure") && !alone.contains("success"), "{alone}");
}

#[test]
fn it_moves_to_a_place_faces_its_target_flees_wipes_threat_and_despawns() {
    let after = |children| tree(&fighting(children), 4.0, r#"(1, Damage(from: "b", to: "n", amount: 100))"#);
    assert!(distance(after(r#"MoveTo(key: "spot")"#).probe("n", 4.0), 0.0, -700.0) <= 100.0);
    assert_eq!(after("FaceTarget").probe("n", 4.0)["facing"], 90.0);
    assert!(distance(after("Flee").probe("n", 4.0), 0.0, -1000.0) <= 50.0);
    let wiped = after("ResetThreat");
    assert_eq!((wiped.threat(4.0, "b"), wiped.list("state", "n", "state")), (0.0, "Combat".into()));
    let gone = after(r#"Despawn, Emit(name: "ghost")"#);
    assert_eq!((gone.times("despawn", "n"), gone.emits()), (vec![1.0], String::new()));
}

#[test]
fn conditions_hold_when_they_should() {
    for (guard, holds) in [
        ("TargetWithin(distance: 400)", true),
        ("TargetWithin(distance: 399)", false),
        ("HasTarget", true),
        (r#"HasTarget(target_key: "pick")"#, false),
        ("HasThreat(query_directly: false)", true),
        ("HealthBelow(fraction: 0.91)", true),
        ("HealthBelow(fraction: 0.9)", false),
        ("FactionAttitude", true),
        ("FactionAttitude(required: Friendly)", false),
        (r#"FactionAttitude(target_key: "pick", required: Neutral)"#, false),
        (r#"Check(key: "NpcState", equals: "Combat")"#, true),
        (r#"Check(key: "PatrolIndex", at_least: 0, below: 1, not_equals: 5.0)"#, true),
        (r#"Check(key: "PatrolIndex", above: 0)"#, false),
    ] {
        let played = tree(&fighting(&format!(r#"{guard}, Emit(name: "held")"#)), 1.0, HIT);
        assert_eq!(!played.emits().is_empty(), holds, "{guard}");
    }
}

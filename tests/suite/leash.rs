//! Giving up, going home and resetting.

use crate::stage::*;

const KITE: &str = r#"(1, Damage(from: "a", to: "n", amount: 600)), (1, Move(who: "a", to: (6000, 0, 0)))"#;

#[test]
fn it_slows_in_the_soft_zone_leashes_beyond_refuses_threat_and_heals_on_the_way() {
    let played = duel(
        "",
        20.0,
        &format!(r#"{KITE}, (11, Threat(from: "b", to: "n", amount: 9)), (11, Taunt(from: "b", to: "n"))"#),
    );
    let covered =
        |from, to| distance(played.probe("n", to), 0.0, 0.0) - distance(played.probe("n", from), 0.0, 0.0);
    let health = |time| number(&played.probe("n", time)["health"]);
    assert_near(covered(2.0, 3.0), 600.0, 1.0);
    assert_near(covered(7.0, 8.0), 360.0, 1.0);
    assert_near(covered(10.0, 11.0), -600.0, 1.0);
    assert_near(health(12.0) - health(10.0), 100.0, 0.01);
    assert_eq!(played.list("state", "n", "state"), "Combat Leashing Resetting Idle");
    assert_eq!((played.list("target", "n", "target"), health(20.0)), ("a null".into(), 1000.0));
    assert_eq!(played.phases("ReturnToSpawn"), "start success");
}

#[test]
fn a_boss_follows_anywhere_and_goes_home_when_no_one_is_left() {
    let played = duel(
        "leash: (can_leash: false, reset_health: false, regen: 0)",
        26.0,
        &format!(r#"{KITE}, (12, Kill(who: "a"))"#),
    );
    assert!(distance(played.probe("n", 11.0), 6000.0, 0.0) <= 100.0);
    assert_eq!(played.list("leash", "n", "reason"), "NoTargets");
    assert_eq!(
        (&played.probe("n", 26.0)["state"], &played.probe("n", 26.0)["health"]),
        (&"Idle".into(), &400.0.into())
    );
}

#[test]
fn with_reengage_the_fight_resumes_only_inside_the_soft_radius() {
    let played = duel(
        "leash: (reengage: true)",
        14.0,
        &format!(r#"{KITE}, (9.5, Damage(from: "b", to: "n", amount: 1))"#),
    );
    assert_eq!(played.list("state", "n", "state"), "Combat Leashing Combat");
    assert_near(played.times("state", "n")[2] - played.times("leash", "n")[0], 1.8, 0.21);
    assert_eq!(
        (played.phases("ReturnToSpawn"), played.list("target", "n", "target")),
        ("start abort".into(), "a null b".into())
    );
}

#[test]
fn an_npc_that_comes_no_nearer_is_teleported_home_whatever_its_tree_does() {
    let script = r#"(1, Teleport(who: "n", to: (900, 0, 0))), (1, Leash(npc: "n"))"#;
    let lame = duel(r#"attributes: {"speed": 0}"#, 10.0, script);
    let idle = tree("root: Sequence(abort: Never, children: [Wait(seconds: 99)])", 10.0, script);
    for played in [&lame, &idle] {
        assert_eq!(
            (played.times("reset_complete", "n"), distance(played.probe("n", 10.0), 0.0, 0.0)),
            (vec![9.05], 0.0)
        );
    }
    assert_eq!(lame.phases("ReturnToSpawn"), "start success");
    assert_eq!(idle.abort_causes(), ["the leash triggered", "the NPC was reset"]);
}

#[test]
fn a_chase_checks_the_leash_itself_and_return_to_spawn_begins_one() {
    let chase = tree("root: Sequence(children: [FindThreatTarget, MoveToTarget])", 10.0, KITE);
    assert_eq!(
        (chase.list("leash", "n", "reason"), chase.phases("MoveToTarget")),
        ("Distance".into(), "start abort".into())
    );
    let fields = r#"blackboard: {"x": 0}, root: Sequence(children: [
        Wait(seconds: 1), Set(key: "x", value: 1), ReturnToSpawn, Check(key: "x", equals: 0), Emit(name: "home"), Wait(seconds: 99)])"#;
    let sent = tree(fields, 4.0, r#"(0, SetAnchor(npc: "n", at: (0, -600, 0), facing: 45))"#);
    assert_eq!(
        (sent.list("leash", "n", "reason"), sent.emits(), sent.abort_causes().len()),
        ("Script".into(), "home".into(), 0)
    );
    assert!(distance(sent.probe("n", 4.0), 0.0, -600.0) <= 50.0 && sent.probe("n", 4.0)["facing"] == 45.0);
}

#[test]
fn include_soft_holds_in_the_soft_zone() {
    let fields = r#"root: Selector(children: [
        Sequence(when: [IsLeashing(include_soft: true)], children: [Wait(seconds: 99)]), Sequence(children: [FindThreatTarget, MoveToTarget])])"#;
    assert_near(distance(tree(fields, 12.0, KITE).probe("n", 12.0), 0.0, 0.0), 3060.0, 60.0);
}

fn walled(script: &str) -> Played {
    let obstacles = "obstacles: [(min: (1000, -500), max: (1200, 0)), (min: (1000, 0), max: (1200, 500))]";
    let npcs = r#"npcs: [(name: "n", npc: "orc", at: (0, 0, 0))]"#;
    let hit = r#"(1, Damage(from: "a", to: "n", amount: 100))"#;
    play(
        "",
        &format!(
            "duration: 12, probe_every: 0.05, {obstacles}, {TWO_PLAYERS}, {npcs}, script: [{script}, {hit}]"
        ),
    )
}

#[test]
fn it_walks_round_a_wall_and_not_through_the_seam() {
    let played = walled(r#"(0, Teleport(who: "a", to: (1250, 0, 0)))"#);
    let inside = |probe: &&serde_json::Value| {
        (1000.0..=1200.0).contains(&number(&probe["at"][0])) && number(&probe["at"][1]).abs() <= 500.0
    };
    assert!(!played.all("probe", "n").iter().any(inside));
    assert!(distance(played.probe("n", 5.0), 1250.0, 0.0) <= 100.0);
}

#[test]
fn with_no_path_it_prefers_another_and_with_none_for_long_enough_it_leashes() {
    let perch = r#"(0, Teleport(who: "a", to: (1100, 0, 0)))"#;
    for alone in [walled(perch), walled(r#"(0, Teleport(who: "a", to: (1100, 0, 400)))"#)] {
        assert_eq!(
            (alone.list("leash", "n", "reason"), alone.times("leash", "n")),
            ("Unreachable".into(), vec![6.05])
        );
    }
    let other = walled(&format!(
        r#"{perch}, (1, Damage(from: "b", to: "n", amount: 1)), (9, Teleport(who: "a", to: (0, 0, 0)))"#
    ));
    assert_eq!((other.list("target", "n", "target"), other.all("leash", "n").len()), ("a b a".into(), 0));
}

#[test]
fn with_only_hidden_sources_it_waits_and_then_goes_home() {
    let hide = r#"(1, Damage(from: "a", to: "n", amount: 100)), (2, Hide(who: "a"))"#;
    assert_eq!(duel("", 9.0, hide).times("leash", "n"), [7.05]);
    let back = duel("", 9.0, &format!(r#"{hide}, (5, Hide(who: "a", on: false))"#));
    assert_eq!((back.list("target", "n", "target"), back.threat(9.0, "a")), ("a null a".into(), 100.0));
}

#[test]
fn going_home_by_choice_is_not_aborted_by_its_own_leashing_but_may_be_by_a_later_alarm() {
    let fields = r#"blackboard: {"alarm": false}, root: Selector(children: [
        Sequence(when: [Check(key: "alarm")], children: [Wait(seconds: 9)]),
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat, HealthBelow(fraction: 0.5)], children: [ReturnToSpawn, Emit(name: "safe")]),
        Patrol,
    ])"#;
    let script =
        r#"(1, Teleport(who: "n", to: (2000, 0, 0))), (1, Damage(from: "a", to: "n", amount: 510)),"#;
    let played = tree(fields, 6.0, script);
    assert_eq!((&*played.phases("ReturnToSpawn"), &*played.emits()), ("start success", "safe"));
    let alarmed = tree(fields, 6.0, &format!(r#"{script} (2, SetKey(npc: "n", key: "alarm", value: true))"#));
    assert_eq!(alarmed.phases("ReturnToSpawn"), "start abort");
}

#[test]
fn home_may_come_from_another_key() {
    let fields = r#"blackboard: {"den": (0, -900, 0)}, root: Selector(children: [
        Sequence(when: [Check(key: "NpcState", equals: Leashing)], children: [ReturnToSpawn(home_key: "den")]),
        Patrol,
    ])"#;
    let played = tree(fields, 4.0, r#"(1, Leash(npc: "n"))"#);
    assert!(distance(played.probe("n", 4.0), 0.0, -900.0) <= 50.0);
    assert_eq!(played.phases("ReturnToSpawn"), "start success");
}

#[test]
fn a_packmate_that_loses_its_table_rejoins_a_fight_that_is_still_fresh() {
    let played = play(
        "",
        &format!(
            r#"duration: 4, probe_every: 1, {TWO_PLAYERS},
        npcs: [(name: "n", npc: "orc", at: (0, 0, 0), pack: "p"), (name: "m", npc: "orc", at: (0, 100, 0), pack: "p")],
        script: [(1, Damage(from: "a", to: "n", amount: 9)), (2, ClearThreat(npc: "m"))]"#
        ),
    );
    assert!(played.all("leash", "").is_empty());
    assert_eq!(played.probe("m", 4.0)["target"], "a");
}

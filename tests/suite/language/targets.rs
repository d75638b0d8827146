//! Choosing and ignoring targets, corpses and objects, and asking from elsewhere.

use super::*;

fn targets(played: &Played) -> String {
    let list = played.all("target", "n").into_iter();
    Vec::from_iter(
        list.map(|event| {
            format!("{}@{:.0}", event["target"].as_str().unwrap_or("none"), number(&event["t"]))
        }),
    )
    .join(" ")
}

#[test]
fn set_target_lasts_for_its_seconds_or_else_until_a_taunt() {
    let play = |fields: &str| {
        let nodes = format!(r#"Wait(seconds: 1), SelectTarget(by: Farthest), SetTarget({fields})"#);
        targets(&once("", &nodes).play(9.0, &format!(r#"{PULL} (3, Taunt(from: "b", to: "n", seconds: 1))"#)))
    };
    assert_eq!(play("seconds: 5"), "a@0 c@1 a@6");
    assert_eq!(play(""), "a@0 c@1 b@3 a@4");
}

#[test]
fn set_target_starts_a_fight() {
    let played = once("", "SelectTarget(from: Players, within: 900, by: Farthest), SetTarget").play(1.0, "");
    assert_eq!((targets(&played), played.list("state", "n", "state")), ("b@0".into(), "Combat".into()));
}

#[test]
fn one_who_is_ignored_is_passed_over_and_keeps_its_threat() {
    let nodes = r#"Wait(seconds: 1), Ignore(seconds: 3), SelectTarget(key: "x", from: Players, within: 999, by: Nearest), Emit(name: "is", target_key: "x")"#;
    let scene = once(r#""x": Actor(None)"#, nodes);
    let played = scene.play(6.0, PULL);
    assert_eq!((targets(&played), played.said()), ("a@0 b@1 a@4".into(), "is:b".into()));
    assert!(scene.why(2.0, PULL).contains("but is ignored"));
}

#[test]
fn where_says_whom_a_service_notices() {
    for service in ["UpdateThreat", "UpdateSight"] {
        let root = format!(
            r#"root: Sequence(services: [{service}(where: [HasTag(tag: "thief")])], children: [Wait(seconds: 99)])"#
        );
        let played =
            scene(&root).definition("aggro_radius: 1500").play(3.0, r#"(2, SetTag(who: "b", tag: "thief"))"#);
        assert_eq!(targets(&played), "b@2", "{service}");
    }
}

fn tower(fields: &str, script: &str) -> String {
    let root = format!(
        r#"root: Sequence(services: [UpdateSight({fields} priorities: [Attacking(Hero), Attacking(Kind("creep")), Kind("creep"), Hero])], children: [Wait(seconds: 99)])"#
    );
    let scene = scene(&root)
        .definition("aggro_radius: 900")
        .items(r#"Npc(name: "creep", kind: "creep", faction: "horde")"#)
        .npcs(r#"(name: "own", npc: "creep", at: (0, 50, 0)), (name: "foe", npc: "creep", at: (300, 0, 0), faction: "players")"#);
    targets(&scene.play(9.0, script))
}

#[test]
fn a_sticky_target_keeps_its_rank_and_only_a_higher_attacker_replaces_it() {
    let dive =
        r#"(0, SetFaction(who: "b", faction: "horde")), (1, Damage(from: "a", to: "own", amount: 1)),"#;
    assert_eq!(tower("", dive), "foe@0 a@1 foe@3");
    assert_eq!(tower("sticky: true,", dive), "foe@0 a@1");
    let later =
        r#"(5, Damage(from: "foe", to: "own", amount: 1)), (7, Damage(from: "foe", to: "b", amount: 1))"#;
    assert_eq!(tower("sticky: true,", &format!("{dive} {later}")), "foe@0 a@1 foe@7");
    let arrival =
        r#"(0, Teleport(who: "foe", to: (5000, 0, 0))), (2, Teleport(who: "foe", to: (100, 0, 0)))"#;
    assert_eq!((tower("", arrival), tower("sticky: true,", arrival)), ("a@0 foe@2".into(), "a@0".into()));
}

#[test]
fn a_corpse_that_a_search_has_picked_can_be_walked_to_and_cast_at() {
    let branch = r#"Sequence(when: [Once, Found(key: "x", from: Corpses, within: 2000, npc: "dummy", where: [CanSee, FactionAttitude(required: Friendly)])],
        children: [MoveTo(key: "x"), PlayAbility(ability: "mend", target_key: "x"), Emit(name: "fed", target_key: "x")])"#;
    let scene =
        branches(r#""x": Actor(None)"#, branch).npcs(r#"(name: "m", npc: "dummy", at: (0, -900, 0))"#);
    let played = scene.play(5.0, r#"(0.5, Kill(who: "a")), (1, Kill(who: "m"))"#);
    assert_eq!((played.casts(), played.said()), ("mend:m".into(), "fed:m".into()));
    assert_near(distance(played.probe("n", 5.0), 0.0, -900.0), 100.0, 1.0);
}

#[test]
fn objects_are_found_by_kind_and_never_noticed_or_fought() {
    let list = |from: &str| {
        let nodes = format!(
            r#"Wait(seconds: 1), ForEach(key: "x", from: {from}, by: Nearest, child: Emit(name: "is", target_key: "x"))"#
        );
        let objects = r#"objects: [(name: "far", kind: "loot", at: (0, 200, 0)), (name: "near", kind: "loot", at: (0, 100, 0)),
            (name: "used", kind: "loot", at: (0, 50, 0)), (name: "door", kind: "lever", at: (0, 10, 0))]"#;
        let scene = once(r#""x": Actor(None)"#, &nodes).definition("aggro_radius: 300").fields(objects);
        let played =
            scene.play(2.0, r#"(0, Kill(who: "used")), (0, Damage(from: "door", to: "n", amount: 0))"#);
        assert_eq!(targets(&played), "");
        played.said()
    };
    assert_eq!([r#"Objects("loot")"#, "Anyone", "Corpses"].map(list), ["is:near is:far", "failed", "failed"]);
}

#[test]
fn guards_and_searches_can_ask_from_elsewhere() {
    let holds = |node: &str| {
        let scene = once(r#""spot": Vector(400, 300, 0)"#, node)
            .fields("obstacles: [(min: (300, 100), max: (500, 150))]");
        scene.play(1.0, PULL).said().is_empty()
    };
    assert!(
        holds(r#"TargetWithin(distance: 300, from_key: "spot")"#) && !holds("TargetWithin(distance: 300)")
    );
    assert!(
        !holds(r#"CanSee(from_key: "spot")"#)
            && holds(r#"CanSee(target_key: "Me", from_key: "TargetActor")"#)
    );
    let faces =
        |key| holds(&format!(r#"TargetInCone(degrees: 90, target_key: "{key}", from_key: "TargetActor")"#));
    assert!(faces("Me") && !faces("spot"));
    assert!(
        holds(r#"Found(from: Players, within: 350, around_key: "spot")"#)
            && !holds("Found(from: Players, within: 350)")
    );
}

const PACKMATE: &str = r#"(name: "m", npc: "dummy", at: (0, -100, 0))"#;

#[test]
fn set_target_succeeds_just_when_that_actor_becomes_the_target() {
    let turn = |from: &str, script: &str| {
        let steps = format!(
            r#"Wait(seconds: 1), SelectTarget(key: "x", from: {from}, within: 500), SetTarget(key: "x"), Emit(name: "on")"#
        );
        let played = once(r#""x": Actor(None)"#, &steps).npcs(PACKMATE).play(2.0, script);
        format!("{} {}", played.said(), played.probe("n", 2.0)["target"])
    };
    assert_eq!(turn("Players", ""), r#"on "a""#);
    assert_eq!(turn("Friends", PULL), r#"on "m""#);
    assert_eq!(turn("Players", &format!(r#"{PULL} (0, Suppress(who: "a"))"#)), r#"failed "b""#);
}

#[test]
fn with_friendly_fire_a_friend_is_chosen_by_its_threat() {
    let scene = once("", "Succeed").definition("threat: (friendly_fire: true)").npcs(PACKMATE);
    let played = scene.play(2.0, &format!(r#"{PULL} (1, Damage(from: "m", to: "n", amount: 99))"#));
    assert_eq!(played.probe("n", 2.0)["target"], "m");
}

#[test]
fn to_ignore_its_only_foe_outlasts_the_reset_that_follows() {
    let root = r#"on: [(signal: Engaged, then: [Emit(name: "pull"), SelectTarget, Ignore(seconds: 12)])],
        root: Selector(services: [UpdateThreat], children: [Sequence(when: [IsLeashing], children: [ReturnToSpawn]), Wait(seconds: 99)])"#;
    let played = scene(root).definition("aggro_radius: 500").play(14.0, "");
    assert_eq!(played.said_at("pull").iter().map(|time| time.floor()).collect::<Vec<_>>(), [0.0, 12.0]);
}

#[test]
fn what_follows_a_surrender_still_runs() {
    let root = r#"root: Selector(services: [UpdateThreat], children: [Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [SetStance(stance: Passive), Emit(name: "mercy")]), Wait(seconds: 99)])"#;
    let played = scene(root).play(2.0, PULL);
    assert_eq!((played.said(), played.times("leash", "n")), ("mercy".into(), vec![0.05]));
}

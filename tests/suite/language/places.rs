//! Places, speeds, casts at a place, and actors who are lost.

use super::*;

const KEYS: &str = r#""spot": Vector(0, 0, 0), "foe": Actor(None)"#;
const WALL: &str = "obstacles: [(min: (150, -2000), max: (250, 2000))]";

/// The places that a `PickPlace` gives over ten seconds.
fn picks(settings: &str, placement: &str, fields: &str) -> Vec<(f64, f64)> {
    let root = format!(
        r#"blackboard: {{{KEYS}, "centre": Vector(0, 500, 0)}}, root: Sequence(children: [ForceSuccess(child: SelectTarget(key: "foe", from: Friends, within: 5000)),
        PickPlace(key: "spot", {settings}), Emit(name: "x", value: Key("spot"))])"#
    );
    let played = scene(&root)
        .placed(placement)
        .fields(fields)
        .npcs(r#"(name: "m", npc: "dummy", at: (0, 1000, 0), facing: 0)"#)
        .play(10.0, "");
    played
        .all("emit", "n")
        .iter()
        .map(|emit| (number(&emit["value"][0]), number(&emit["value"][1])))
        .collect()
}

#[test]
fn a_place_is_at_its_distance_and_by_default_at_any_angle() {
    let places = picks("distance: (200, 400)", "", "");
    assert!(places.iter().all(|(x, y)| (199.9..=400.1).contains(&x.hypot(*y))));
    for (east, north) in [(true, true), (true, false), (false, true), (false, false)] {
        assert!(places.iter().any(|&(x, y)| (x > 0.0, y > 0.0) == (east, north)));
    }
}

#[test]
fn angles_count_from_an_actor_s_facing_or_from_the_line_to_the_npc() {
    for (settings, placement, x, y) in [
        ("angle: 0", "facing: 90", 0.0, 100.0),
        (r#"angle: 180, around_key: "foe""#, "", -100.0, 1000.0),
        (r#"angle: 180, around_key: "centre""#, "", 0.0, 600.0),
    ] {
        let place = picks(&format!("distance: 100, {settings}"), placement, "")[0];
        assert_near((place.0 - x).hypot(place.1 - y), 0.0, 0.1);
    }
    assert!(
        picks(r#"distance: 100, angle: (150, 210), around_key: "foe""#, "", "")
            .iter()
            .all(|place| place.0 < -86.0)
    );
}

#[test]
fn a_place_is_reachable_and_if_asked_in_sight() {
    assert!(
        picks("distance: 200, angle: 0", "", WALL).iter().all(|place| !(150.1..249.9).contains(&place.0))
    );
    assert!(picks("distance: 400", "", WALL).iter().any(|place| place.0 > 250.0));
    let in_sight = picks("distance: 400, in_sight: true", "", WALL);
    assert!(in_sight.len() > 40 && in_sight.iter().all(|place| place.0 <= 150.0));
    assert_eq!(picks("distance: 400, angle: 0, in_sight: true", "", WALL), []);
}

#[test]
fn it_walks_to_a_place_and_measures_to_one_and_turns_to_a_heading() {
    let played = once(
        r#""spot": Vector(0, -600, 0)"#,
        r#"Not(TargetWithin(distance: 200, target_key: "spot")), MoveTo(at: (0, -600, 0)), TargetWithin(distance: 200, target_key: "spot"),
        Face(degrees: 135), Emit(name: "there")"#,
    )
    .play(2.0, "");
    assert_eq!(played.said(), "there");
    assert_near(number(&played.probe("n", 2.0)["facing"]), 135.0, 0.01);
}

#[test]
fn every_task_that_moves_takes_a_share_of_full_speed() {
    let far = r#"(0, Teleport(who: "a", to: (2000, 0, 0))), (0, Damage(from: "a", to: "n", amount: 1))"#;
    for (task, placement, script) in [
        ("MoveTo(at: (2000, 0, 0),", "", ""),
        ("MoveToTarget(", "", far),
        ("Flee(", "", far),
        ("Patrol(mode: Waypoint,", "patrol_points: [(2000, 0, 0)]", ""),
        ("FollowRoute(", r#"route: "road""#, ""),
        ("ReturnToSpawn(", "", r#"(0, Teleport(who: "n", to: (2000, 0, 0)))"#),
    ] {
        let covered = |speed: f64| {
            let played = scene(&format!(
                "root: Sequence(services: [UpdateThreat], children: [{task} speed: {speed})])"
            ))
            .placed(placement)
            .fields(r#"routes: {"road": [(2000, 0, 0)]}"#)
            .play(1.0, script);
            (number(&played.probe("n", 0.75)["at"][0]) - number(&played.probe("n", 0.25)["at"][0])).abs()
        };
        assert_near(covered(0.5) / covered(1.0), 0.5, 0.01);
    }
}

#[test]
fn it_casts_at_a_place_or_on_itself_or_with_an_empty_key_on_no_one() {
    let nodes = r#"PlayAbility(ability: "bolt", at: (1, 2, 0)), PlayAbility(ability: "mend", target_key: "Me"),
        PlayAbility(ability: "club", target_key: "foe")"#;
    assert_eq!(once(KEYS, nodes).play(4.0, PULL).casts(), "bolt:[1.0,2.0,0.0] mend:n club");
}

#[test]
fn no_move_or_new_cast_goes_to_someone_who_is_lost() {
    for step in [r#"Kill(who: "c")"#, r#"Remove(who: "c")"#, r#"Hide(who: "c")"#] {
        for nodes in [
            r#"MoveTo(key: "foe")"#,
            r#"MoveToTarget(target_key: "foe")"#,
            r#"Wait(seconds: 1), PlayAbility(ability: "bolt", target_key: "foe")"#,
        ] {
            let scene = once(KEYS, &format!(r#"SelectTarget(key: "foe", by: Farthest), {nodes}"#));
            let played = scene.play(1.5, &format!("{PULL} (0.5, {step})"));
            assert_eq!(played.said() + &played.casts(), "failed", "{nodes} after {step}");
        }
    }
}

//! Strafing, cover, teleports and styles of moving.

use super::*;
use crate::puppet::set_up;

fn ends_at(scene: &Scene, x: f64, y: f64) {
    let played = scene.play(5.0, PULL);
    assert_eq!(played.said(), "");
    assert_near(distance(played.probe("n", 5.0), x, y), 0.0, 15.0);
}

#[test]
fn a_strafe_goes_round_its_target_on_its_own_side_facing_it() {
    ends_at(&once("", "Strafe(degrees: 90, side: Left)"), 400.0, 400.0);
    ends_at(&once("", "Strafe(degrees: 180, side: Right, distance: 200)"), 600.0, 0.0);
    let played = once("", "Strafe(degrees: 360)").play(3.0, PULL);
    for probe in played.all("probe", "n").into_iter().skip(2) {
        assert_near(distance(probe, 400.0, 0.0), 390.0, 20.0);
        let bearing = (-number(&probe["at"][1])).atan2(400.0 - number(&probe["at"][0])).to_degrees();
        assert_near((number(&probe["facing"]) - bearing + 180.0).rem_euclid(360.0), 180.0, 20.0);
    }
}

#[test]
fn a_strafe_takes_the_open_side_if_it_may_and_else_fails() {
    let wall = "obstacles: [(min: (-100, 50), max: (200, 300))]";
    for seed in 0..4 {
        ends_at(&once("", "Strafe(degrees: 90)").fields(&format!("seed: {seed}, {wall}")), 400.0, -400.0);
    }
    assert_eq!(once("", "Strafe(degrees: 90, side: Left)").fields(wall).play(1.0, PULL).said(), "failed");
}

fn picks(fields: &str, scenario: &str) -> Vec<[f64; 2]> {
    let nodes = format!(
        r#"Repeat(times: 60, child: Sequence(children: [PickPlace(key: "spot", {fields}), Emit(name: "at", value: Key("spot"))]))"#
    );
    let played = once(r#""spot": Vector(0, 0, 0)"#, &nodes).fields(scenario).play(13.0, PULL);
    assert!(!played.said().contains("failed"));
    played.all("emit", "").iter().map(|emit| [0, 1].map(|axis| number(&emit["value"][axis]))).collect()
}

#[test]
fn cover_over_a_tenth_of_the_area_is_found_every_time() {
    // Its shadow is a wedge of 36 degrees, less the wall and what is before it.
    let found = picks(
        r#"distance: (0, 1000), around_key: "TargetActor", hidden_from: "TargetActor""#,
        "obstacles: [(min: (500, -32), max: (510, 32))]",
    );
    assert_eq!(found.len(), 60);
    assert!(found.iter().all(|[x, y]| *x > 500.0 && y.abs() <= 0.32 * (x - 400.0)), "{found:?}");
}

#[test]
fn among_a_path_it_never_takes_the_same_point_twice_running() {
    let found = picks(r#"among: "posts""#, r#"paths: {"posts": [(100, 0, 0), (200, 0, 0), (300, 0, 0)]}"#);
    assert!(found.windows(2).all(|pair| pair[0] != pair[1]));
    assert!([100.0, 200.0, 300.0].iter().all(|&x| found.contains(&[x, 0.0])));
}

#[test]
fn a_place_can_be_filtered_and_scored() {
    let far = picks(r#"distance: (0, 500), by: Score(Expr("distance(spot, TargetActor)"))"#, "");
    assert!(far.iter().all(|[x, _]| *x < -350.0), "{far:?}");
    let near =
        picks(r#"distance: (0, 500), where: [TargetWithin(distance: 200, from_key: "TargetActor")]"#, "");
    assert!(near.iter().all(|[x, y]| (x - 400.0).hypot(*y) <= 200.01), "{near:?}");
}

#[test]
fn it_flees_from_a_place_or_from_someone_dead() {
    let keys = r#""spot": Vector(0, 100, 0), "x": Actor(None)"#;
    ends_at(&once(keys, r#"Flee(target_key: "spot", distance: 500, acceptance_radius: 1)"#), 0.0, -500.0);
    let nodes = r#"SelectTarget(key: "x", by: Nearest), Wait(seconds: 1), PickPlace(key: "spot", around_key: "x", distance: 9),
        Flee(target_key: "x", distance: 500, acceptance_radius: 1)"#;
    let played = once(keys, nodes).play(4.0, &format!(r#"{PULL} (0.5, Kill(who: "a"))"#));
    assert_near(distance(played.probe("n", 4.0), -500.0, 0.0), 0.0, 2.0);
}

#[test]
fn a_teleport_is_seen_at_once_and_needs_ground() {
    ends_at(&once("", r#"Teleport(at: (0, 900, 0)), Not(TargetWithin(distance: 500))"#), 0.0, 900.0);
    ends_at(&once("", r#"Teleport(key: "TargetActor")"#), 400.0, 0.0);
    let walled =
        once("", "Teleport(at: (0, -900, 0))").fields("obstacles: [(min: (-9, -999), max: (9, -800))]");
    assert_eq!(walled.play(1.0, "").said(), "failed");
}

#[test]
fn the_host_gets_each_move_s_style() {
    let tree = r#"Tree(name: "t", root: Sequence(children: [MoveTo(at: (900, 0, 0), style: "fly"), MoveTo(at: (0, 900, 0))])), Npc(name: "t", tree: "t")"#;
    let (mut director, mut host) = set_up(content(tree), "t");
    host.answer = Some(aggro::Progress::Done);
    host.run(&mut director, 0.3);
    assert_eq!([0, 1].map(|index| host.moves[index].style.as_deref()), [Some("fly"), None]);
    assert!(once("", &format!(r#"Patrol(style: "{}")"#, "x".repeat(32))).mistakes().contains("31 bytes"));
}

#[test]
fn a_teleport_on_a_timer_breaks_off_the_blow_below() {
    let scene = branches(
        "",
        r#"Sequence(when: [Every(seconds: 9, first: 0.5)], children: [Teleport(at: (-900, 0, 0))]),
        Sequence(when: [Once], children: [PlayAbility(ability: "club")])"#,
    );
    assert_eq!(scene.play(2.0, "").list("ability", "n", "phase"), "start cancel");
}

#[test]
fn the_nearest_cover_hides_one_who_walks_to_it() {
    let steps = r#"Wait(seconds: 0.5), PickPlace(key: "p", distance: (0, 1200), hidden_from: "TargetActor", by: Nearest),
        MoveTo(key: "p"), Not(CanSee), Emit(name: "hidden")"#;
    for seed in 0..8 {
        let fields = format!("seed: {seed}, obstacles: [(min: (200, 200), max: (300, 900))]");
        assert_eq!(once(r#""p": Vector(0, 0, 0)"#, steps).fields(&fields).play(5.0, PULL).said(), "hidden");
    }
}

#[test]
fn it_can_face_a_place() {
    let played = once(r#""p": Vector(0, 500, 0)"#, r#"FaceTarget(target_key: "p")"#).play(1.0, "");
    assert_eq!(number(&played.probe("n", 1.0)["facing"]), 90.0);
}

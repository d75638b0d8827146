//! Every patrol mode.

use crate::stage::*;

const POINTS: &str = "patrol_points: [(600, 0, 0), (600, 600, 400), (0, 600, 0)]";
const PLACES: [(f64, f64); 3] = [(600.0, 0.0), (600.0, 600.0), (0.0, 600.0)];

/// The places that `n` came to, in order, by number.
fn visits(played: &Played, places: [(f64, f64); 3]) -> String {
    let near = |probe| places.iter().position(|&(x, y)| distance(probe, x, y) <= 101.0);
    let mut seen: Vec<_> = played.all("probe", "n").into_iter().filter_map(near).collect();
    seen.dedup();
    seen.iter().take(6).map(usize::to_string).collect()
}

#[test]
fn each_mode_walks_its_points_in_its_own_order() {
    for (mode, order, states) in [
        ("Waypoint", "012012", "Patrol"),
        ("PingPong", "012101", "Patrol"),
        ("Once", "012", "Patrol Idle"),
        ("None", "", ""),
    ] {
        let played = duel(&format!("patrol: {mode}, {POINTS}"), 40.0, "");
        assert_eq!(
            (visits(&played, PLACES), played.list("state", "n", "state")),
            (order.into(), states.into()),
            "{mode}"
        );
    }
    assert_eq!(duel("patrol: Waypoint", 9.0, "").list("state", "n", "state"), "");
}

#[test]
fn points_turn_with_the_spawn_and_an_unreachable_one_is_skipped() {
    let scenario = format!(
        r#"duration: 30, probe_every: 0.25, obstacles: [(min: (300, 500), max: (500, 700))],
        npcs: [(name: "n", npc: "n", at: (1000, 0, 0), facing: 90, {POINTS})]"#
    );
    let played =
        play(r#"Npc(name: "n", extends: "orc", patrol: Waypoint, patrol_points: [(9, 9, 0)])"#, &scenario);
    assert_eq!(visits(&played, [(1000.0, 600.0), (400.0, 600.0), (400.0, 0.0)]), "020202");
}

#[test]
fn the_node_beats_the_definition_and_the_host_can_change_a_live_npc() {
    let own = r#"Tree(name: "own", root: Patrol(mode: None))"#;
    assert_eq!(
        visits(&duel_with(own, &format!(r#"tree: "own", patrol: Waypoint, {POINTS}"#), 9.0, ""), PLACES),
        ""
    );
    let changed = duel(
        POINTS,
        9.0,
        r#"(1, SetPatrol(npc: "n", mode: Waypoint)), (1.5, SetPatrol(npc: "n", mode: None))"#,
    );
    assert_eq!(
        (changed.times("state", "n"), distance(changed.probe("n", 9.0), 0.0, 0.0).round()),
        (vec![1.05, 1.65], 360.0)
    );
}

#[test]
fn a_patroller_s_home_is_where_the_fight_began_and_it_then_heads_for_the_same_point() {
    let script = r#"(9.5, Teleport(who: "a", to: (4500, 600, 0))), (9.5, Damage(from: "a", to: "n", amount: 1)), (13, Kill(who: "a"))"#;
    let items = r#"Tree(name: "own", root: Selector(services: [UpdateThreat, CheckLeash], children: [
        Sequence(when: [IsLeashing], children: [ReturnToSpawn]), Sequence(when: [HasThreat], children: [MoveToTarget, Wait(seconds: 9)]),
        Patrol(wait_min: 0, wait_max: 0, points: [(4000, 0, 0), (4000, -9000, 0)])]))"#;
    let played = duel_with(items, r#"tree: "own", patrol: Waypoint"#, 32.0, script);
    assert_eq!(played.list("leash", "n", "reason"), "NoTargets");
    assert!(distance(played.probe("n", 28.0), 4000.0, -9000.0) < 600.0);
}

#[test]
fn a_roam_covers_its_disc_evenly() {
    let items = r#"Tree(name: "own", root: Patrol(wait_min: 0.3, wait_max: 0.3, acceptance_radius: 1))"#;
    let played = duel_with(
        items,
        r#"tree: "own", patrol: RandomRoam, roam_radius: 800, attributes: {"speed": 1e6}"#,
        400.0,
        "",
    );
    let radii: Vec<f64> =
        played.all("probe", "n").into_iter().map(|probe| distance(probe, 0.0, 0.0)).collect();
    assert!(radii.iter().all(|&radius| radius <= 800.0));
    assert_near(
        radii.iter().filter(|&&radius| radius < 400.0).count() as f64 / radii.len() as f64,
        0.25,
        0.05,
    );
}

#[test]
fn a_fighter_whose_ability_is_on_cooldown_does_not_stroll_unless_told_to() {
    let strays = |during_combat: bool| {
        let items = format!(
            r#"Npc(name: "n", extends: "orc", tree: "own", patrol: RandomRoam),
            Tree(name: "own", root: Selector(children: [PlayAbility(ability: "club"), Patrol(during_combat: {during_combat})]))"#
        );
        let scenario = format!(
            r#"duration: 9, probe_every: 1, abilities: {{"club": (cooldown: 99)}}, {TWO_PLAYERS},
            npcs: [(name: "n", npc: "n", at: (0, 0, 0))], script: [(0, Damage(from: "a", to: "n", amount: 1))]"#
        );
        distance(play(&items, &scenario).probe("n", 9.0), 0.0, 0.0) > 0.0
    };
    assert_eq!([strays(false), strays(true)], [false, true]);
}

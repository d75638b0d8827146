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

/// Writes a point, given by its two ground coordinates and its height, for this up axis.
fn point(up: &str, [a, b, height]: [f64; 3]) -> String {
    if up == "Y" { format!("({a}, {height}, {b})") } else { format!("({a}, {b}, {height})") }
}

/// Where `n` was at each probe, as two ground coordinates and a height.
fn track(played: &Played, up: &str) -> Vec<[f64; 3]> {
    let axes = if up == "Y" { [0, 2, 1] } else { [0, 1, 2] };
    played.all("probe", "n").iter().map(|probe| axes.map(|axis| number(&probe["at"][axis]))).collect()
}

fn gap(a: [f64; 3], b: [f64; 3]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

/// The track of an NPC that starts 7,000 up, and walks to one point at this offset.
fn climb(up: &str, offset: [f64; 3], radius: f64, obstacles: &str) -> Vec<[f64; 3]> {
    let items = format!(
        r#"Npc(name: "n", extends: "orc", tree: "own", patrol: Once, patrol_points: [{}]),
        Tree(name: "own", root: Patrol(acceptance_radius: {radius}))"#,
        point(up, offset)
    );
    let scenario = format!(
        r#"duration: 30, up: {up}, probe_every: 0.25, obstacles: [{obstacles}],
        npcs: [(name: "n", npc: "n", at: {})]"#,
        point(up, [0.0, 0.0, 7000.0])
    );
    track(&play(&items, &scenario), up)
}

#[test]
fn a_walker_goes_straight_up_or_down_a_slope_at_its_own_speed() {
    for up in ["Z", "Y"] {
        let level = climb(up, [2000.0, 0.0, 0.0], 10.0, "");
        for rise in [1500.0, -1500.0] {
            let track = climb(up, [2000.0, 0.0, rise], 10.0, "");
            for &[along, _, height] in &track {
                assert_near(height, 7000.0 + along * rise / 2000.0, 0.5);
            }
            assert!(gap(level[4], level[5]) > 50.0);
            assert_near(gap(track[4], track[5]), gap(level[4], level[5]), 0.5);
            assert_near(gap(*track.last().unwrap(), [2000.0, 0.0, 7000.0 + rise]), 10.0, 0.5);
        }
    }
}

#[test]
fn a_walker_climbs_on_its_way_round_an_obstacle() {
    for up in ["Z", "Y"] {
        let track = climb(up, [2000.0, 0.0, 1500.0], 10.0, "(min: (800, -400), max: (1200, 400))");
        let beside: Vec<_> = track.iter().filter(|at| (800.0..1200.0).contains(&at[0])).collect();
        assert!(!beside.is_empty());
        for [_, across, height] in beside {
            assert!(across.abs() > 400.0);
            assert_near(*height, 7750.0, 150.0);
        }
        assert_near(gap(*track.last().unwrap(), [2000.0, 0.0, 8500.0]), 10.0, 0.5);
    }
}

#[test]
fn a_wide_radius_does_not_end_a_climb_before_the_height_is_near_enough() {
    for up in ["Z", "Y"] {
        let track = climb(up, [0.0, 0.0, 2000.0], 900.0, "");
        assert_near(gap(*track.last().unwrap(), [0.0, 0.0, 8500.0]), 0.0, 0.5);
    }
}

#[test]
fn a_roamer_on_a_hill_roams_at_its_own_height() {
    for up in ["Z", "Y"] {
        let home = [300.0, -200.0, 6400.0];
        let scenario = format!(
            r#"duration: 30, up: {up}, probe_every: 0.25, npcs: [(name: "n", npc: "n", at: {})]"#,
            point(up, home)
        );
        let items = r#"Npc(name: "n", extends: "orc", patrol: RandomRoam, roam_radius: 800)"#;
        let track = track(&play(items, &scenario), up);
        assert!(track.iter().all(|&at| at[2] == 6400.0 && gap(at, home) <= 800.0));
        assert!(track.iter().any(|&at| gap(at, home) > 200.0));
    }
}

#[test]
fn a_fighter_climbs_to_a_target_above_it() {
    for up in ["Z", "Y"] {
        let ledge = [600.0, 0.0, 1200.0];
        let scenario = format!(
            r#"duration: 6, up: {up}, probe_every: 0.25, actors: [(name: "a", at: {})],
            npcs: [(name: "n", npc: "orc", at: (0, 0, 0))], script: [(0, Damage(from: "a", to: "n", amount: 1))]"#,
            point(up, ledge)
        );
        let played = play("", &scenario);
        assert!(gap(*track(&played, up).last().unwrap(), ledge) < 300.0);
        assert!(!played.all("ability", "n").is_empty());
    }
}

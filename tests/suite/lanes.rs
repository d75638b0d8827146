//! Factories, routes, sight and rewards.

use std::collections::BTreeMap;

use aggro::testing::Sandbox;
use aggro::{EventKind, NpcState};

use crate::stage::*;

const CREEP: &str = r#"
    Tree(name: "creep", root: Selector(services: [UpdateSight(chase_limit: 700, priorities: [AttackingFriendlyHero, Kind("creep")])], children: [
        Sequence(when: [HasTarget], children: [MoveToTarget, PlayAbility(ability: "club")]), FollowRoute])),
    Npc(name: "creep", kind: "creep", tree: "creep", abilities: ["club"], aggro_radius: 600, faction: "red", rewards: (money: 30, xp: 90)),
    Npc(name: "post", extends: "creep", faction: "blue", aggro_radius: 0, rewards: (xp: 10, xp_without_last_hit: true))"#;

fn lane(bodies: &str, script: &str) -> Played {
    play(
        CREEP,
        &format!(
            r#"duration: 14, probe_every: 0.25, routes: {{"r": [(1000, 0, 0), (2000, 0, 400), (3000, 0, 0)]}},
        factories: [(name: "f", npc: "creep", at: (0, 0, 0), route: "r", spawn_interval: 1, max_alive: 1)], {bodies}, script: [{script}]"#
        ),
    )
}

#[test]
fn waves_are_spaced_and_capped_and_some_members_come_only_every_nth() {
    let played = play(
        CREEP,
        r#"duration: 45, routes: {"r": [(900, 0, 0)]}, script: [(35, Kill(who: "f#1"))],
        factories: [(name: "f", at: (0, 0, 0), route: "r", faction: "green", spawn_interval: 10, max_alive: 6, wave_spacing: 1,
            wave: [(npc: "creep", count: 2), (npc: "post", every: 2)])]"#,
    );
    assert_eq!(played.times("spawn", ""), [10.0, 11.0, 20.0, 21.0, 22.0, 30.0, 40.0]);
    assert_eq!(played.list("spawn", "", "definition"), "creep creep creep creep post creep creep");
    assert!(played.all("target", "").is_empty(), "the factory's faction is theirs");
}

#[test]
fn after_a_chase_it_heads_for_the_next_point_ahead_and_says_once_that_it_has_arrived() {
    let played = lane(
        r#"actors: [(name: "a", at: (500, 200, 300), speed: 550)]"#,
        r#"(1.1, Teleport(who: "a", to: (500, 200, 0))), (1.1, Move(who: "a", to: (2500, 200, 0))), (7, Kill(who: "a"))"#,
    );
    let along: Vec<f64> = played.all("probe", "f#1").iter().map(|probe| number(&probe["at"][0])).collect();
    assert!(along.is_sorted() && along[along.len() - 1] >= 2900.0, "{along:?}");
    assert_eq!(played.list("state", "f#1", "state"), "Combat Patrol Idle");
    assert_eq!(
        ["route_end", "sight_enter", "sight_leave", "leash"].map(|event| played.all(event, "f#1").len()),
        [1, 1, 1, 0]
    );
}

#[test]
fn sight_keeps_its_target_until_a_higher_one_comes_or_it_is_lost() {
    let bodies = r#"actors: [(name: "a", at: (300, 0, 0)), (name: "b", at: (0, 500, 0)), (name: "ally", at: (0, 0, 0), faction: "red")],
        npcs: [(name: "post", npc: "post", at: (0, -3000, 0))]"#;
    let targets = |step| lane(bodies, &format!("(4, {step})")).list("target", "f#1", "target");
    assert_eq!(targets(r#"Teleport(who: "b", to: (210, 0, 0))"#), "a");
    assert_eq!(targets(r#"Damage(from: "b", to: "f#1", amount: 9)"#), "a");
    assert_eq!(targets(r#"Damage(from: "b", to: "ally", amount: 9)"#), "a b");
    assert_eq!(targets(r#"Teleport(who: "post", to: (200, -500, 0))"#), "a post");
    assert_eq!(targets(r#"Invulnerable(who: "a")"#), "a b");
    assert_eq!(targets(r#"Move(who: "a", to: (300, -900, 0))"#), "a null");
}

#[test]
fn a_last_hit_pays_a_deny_does_not_and_anything_else_pays_only_if_told_to() {
    let bodies = r#"actors: [(name: "a", at: (0, 900, 5000)), (name: "b", at: (0, -900, 0)), (name: "far", at: (0, 9000, 0)),
        (name: "ally", at: (0, 100, 0), faction: "red")], npcs: [(name: "post", npc: "post", at: (0, 1500, 0))], tier: Mythic"#;
    let paid = |kill| {
        let played = lane(bodies, &format!("(1.5, Kill({kill}))"));
        let line = |each: &&serde_json::Value| {
            format!("{} {} {} {}", each["who"].as_str().unwrap(), each["money"], each["xp"], each["denies"])
        };
        played.all("reward", "").iter().map(line).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(paid(r#"who: "f#1", by: "b""#), "a 0.0 135.0 0, b 30.0 135.0 0");
    assert_eq!(paid(r#"who: "f#1", by: "far""#), "a 0.0 135.0 0, b 0.0 135.0 0, far 30.0 0.0 0");
    assert_eq!(paid(r#"who: "f#1", by: "ally""#), "ally 0.0 0.0 1");
    assert_eq!(paid(r#"who: "f#1", by: "post""#), "");
    assert_eq!(paid(r#"who: "post""#), "a 0.0 15.0 0, ally 0.0 15.0 0");
}

#[test]
fn in_the_shipped_moba_no_creep_walks_back_or_is_stuck() {
    let mut sandbox = Sandbox::scenario(&shipped(), "moba").unwrap();
    // Each creep's way left to go when last looked at, if it has had no target since.
    let mut left = BTreeMap::<String, f32>::new();
    let mut compared = 0;
    while !sandbox.has_reached(600.0) {
        for entry in sandbox
            .run_for(1.0)
            .drain_entries()
            .filter(|entry| matches!(entry.event(), Some(EventKind::Target { .. })))
        {
            left.remove(entry.who().unwrap());
        }
        let routes: BTreeMap<_, _> = sandbox.director().routes().collect();
        for npc in
            sandbox.director().npcs().filter(|npc| npc.target().is_none() && npc.state() != NpcState::Dead)
        {
            let Some((factory, _)) = sandbox.name(npc.id()).split_once('#') else { continue };
            let way = way_left(npc.anchor().0, &routes[factory], npc.position());
            if let Some(before) = left.insert(sandbox.name(npc.id()).into(), way) {
                assert!(
                    way < before || way <= 100.0,
                    "{} at {}: {before} to {way}",
                    sandbox.name(npc.id()),
                    sandbox.time()
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 5000);
}

/// The length of the lane from the nearest place on it to its end.
fn way_left(start: [f32; 3], route: &[[f32; 3]], at: [f32; 3]) -> f32 {
    let points: Vec<glam::Vec3> = std::iter::once(&start).chain(route).map(|&point| point.into()).collect();
    let (at, mut beyond, mut best) = (glam::Vec3::from(at), 0.0, (f32::MAX, 0.0));
    for leg in points.windows(2).rev() {
        let nearest = leg[0].lerp(
            leg[1],
            ((at - leg[0]).dot(leg[1] - leg[0]) / leg[0].distance_squared(leg[1])).clamp(0.0, 1.0),
        );
        if nearest.distance(at) < best.0 {
            best = (nearest.distance(at), beyond + nearest.distance(leg[1]));
        }
        beyond += leg[0].distance(leg[1]);
    }
    best.1
}

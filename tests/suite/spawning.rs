//! Spawn points, volumes, summons and scaling.

use aggro::{Difficulty, SpawnPoint, Spawned, Tier};

use crate::puppet::*;
use crate::stage::*;

fn camp(fields: &str, script: &str) -> Vec<f64> {
    let scenario = format!(
        r#"duration: 30, spawn_points: [(name: "p", npc: "n", at: (0, 0, 0), {fields})], script: [{script}]"#
    );
    play(r#"Npc(name: "n", extends: "orc", respawn_time: 10, max_active: 2)"#, &scenario).times("spawn", "")
}

#[test]
fn a_point_fills_to_its_cap_and_each_death_starts_its_own_timer() {
    let kills = r#"(3, Kill(who: "p#1")), (5, Remove(who: "p#2"))"#;
    assert_eq!(camp("initial_delay: 1", kills), [1.0, 1.0, 13.0, 15.0]);
    assert_eq!(
        camp(
            "max_instances: 1, respawn_time: 0",
            r#"(3, Kill(who: "p#1")), (4, Teleport(who: "p#2", to: (1e6, 0, 0)))"#
        ),
        [0.0, 3.0]
    );
    assert_eq!(
        camp("", &format!(r#"{kills}, (6, CancelTimer(spawner: "p")), (7, StartTimer(spawner: "p"))"#)),
        [0.0, 0.0, 17.0]
    );
    assert_eq!(
        camp("", &format!(r#"(1, SpawnNow(spawner: "p")), {kills}, (6, SpawnNow(spawner: "p"))"#)),
        [0.0, 0.0, 6.0, 15.0]
    );
    assert_eq!(camp("spawn_on_start: false", r#"(2, SpawnNow(spawner: "p"))"#), [2.0]);
    let swap =
        r#"(4, RemoveSpawner(spawner: "p")), (6, AddSpawner(Point(name: "q", npc: "orc", at: (0, 0, 0))))"#;
    assert_eq!(camp("", &format!("{kills}, {swap}")), [0.0, 0.0, 6.0]);
}

#[test]
fn a_refused_spawn_is_tried_again_and_a_pending_one_holds_its_slot() {
    let (mut director, mut host) = set_up(content(""), "orc");
    host.spawn_answer = Some(Spawned::Refused);
    director.add_spawner(SpawnPoint::new("p", "orc", [0.0; 3])).unwrap();
    host.run(&mut director, 2.5);
    host.spawn_answer = Some(Spawned::Pending);
    host.run(&mut director, 9.0);
    assert_eq!(
        (host.spawns.len(), director.active_count("p"), director.spawn_now(&mut host, "p")),
        (4, 0, false)
    );
    let ticket = host.spawns[3];
    director.report_spawn(&mut host, ticket, Some(50));
    director.report_spawn(&mut host, ticket, Some(51));
    assert_eq!((director.active_count("p"), host.take_calls()), (1, "equip:1000 despawn".into()));
    assert!(director.add_spawner(SpawnPoint::new("p", "orc", [0.0; 3])).is_err());
    assert!(
        director
            .add_spawner(SpawnPoint::new("q", "ork", [0.0; 3]))
            .unwrap_err()
            .to_string()
            .contains("did you mean `orc`?")
    );
}

#[test]
fn a_volume_fills_while_a_player_is_near_and_empties_of_all_but_fighters() {
    let items = r#"SpawnTable(name: "t", min_level: 3, entries: [(npc: "n", min_level: 1, max_level: 4), (npc: "scout", weight: 99)]),
        Npc(name: "n", extends: "orc", leash: (can_leash: false), threat: (forget_beyond: 0), attributes: {"speed": 0})"#;
    let played = play(
        items,
        r#"duration: 40, obstacles: [(min: (0, -9), max: (900, 2000))], actors: [(name: "a", at: (11001, 0, 0))],
        spawn_volumes: [(name: "v", table: "t", min: (0, 0, 0), max: (1000, 1000, 0), max_npcs: 3)],
        script: [(7, Teleport(who: "a", to: (11000, 0, 0))), (29, Damage(from: "a", to: "v#2", amount: 1)), (29, Teleport(who: "a", to: (17000, 0, 0)))]"#,
    );
    assert!(
        played
            .all("spawn", "")
            .iter()
            .all(|spawn| number(&spawn["at"][0]) > 900.0 && (3.0..=4.0).contains(&number(&spawn["level"])))
    );
    assert_eq!(
        (played.list("spawn", "", "definition"), played.times("spawn", "")[0]),
        ("n n n".into(), 10.0)
    );
    assert_eq!(
        (played.list("despawn", "", "npc"), played.times("despawn", "")),
        ("v#1 v#3".into(), vec![30.0; 2])
    );
}

#[test]
fn summons_are_capped_join_the_fight_and_go_when_their_summoner_resets_or_after_it_dies() {
    let items = r#"Tree(name: "own", root: Selector(children: [Sequence(when: [IsLeashing], children: [ReturnToSpawn]),
        Sequence(when: [HasThreat], children: [Summon(npc: "orc", count: 2, radius: 200, max_alive: 3), Wait(seconds: 1)])]))"#;
    let run = |end| {
        duel_with(
            items,
            r#"tree: "own""#,
            12.0,
            &format!(r#"(1, Damage(from: "a", to: "n", amount: 1)), (4, Kill(who: "orc#1")), {end}"#),
        )
    };
    let reset = run(r#"(6, Leash(npc: "n"))"#);
    assert_eq!(
        (reset.times("spawn", ""), reset.times("despawn", "")),
        (vec![1.0, 1.0, 2.0, 4.05], vec![6.0; 3])
    );
    assert_eq!(reset.list("target", "orc#3", "target"), "a null");
    let orphaned = run(r#"(6, Kill(who: "n")), (8, Kill(who: "a"))"#).times("despawn", "");
    assert!(orphaned.len() == 3 && orphaned.iter().all(|&time| time >= 8.0));
}

#[test]
fn scaling_never_compounds_and_reaches_a_fighter_only_at_its_reset() {
    let script = r#"(1, SetDifficulty(tier: Hard, players: 5)), (2, SetDifficulty(tier: Mythic, players: 3)), (3, Damage(from: "a", to: "n", amount: 1)),
        (4, SetDifficulty(tier: Normal, players: 2)), (6, Reset(npc: "n")), (7, SetDifficulty(npc: "n", tier: Hard, players: 1))"#;
    let played = duel("tier_scaling: {Mythic: (hp: 10, expected_players: 3)}", 8.0, script);
    let stats =
        |time| ["max_health", "attack_power"].map(|field| number(&played.probe("n", time)[field]).round());
    assert_eq!(
        [1.5, 2.5, 5.0, 6.5, 8.0].map(stats),
        [[4400.0, 21.0], [10000.0, 25.0], [10000.0, 25.0], [1300.0, 11.0], [2000.0, 15.0]]
    );
    assert_eq!(content("").definition("orc").unwrap().scaling(Difficulty::new(Tier::Mythic, 0)).xp, 3.0);
}

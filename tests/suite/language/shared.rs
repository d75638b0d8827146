//! Keys that a band or a whole director shares, and spawners that follow them.

use aggro::{Director, Error, Settings, Value as Held};

use super::*;
use crate::puppet::{NPC, set_up};

const MATES: &str =
    r#"(name: "m", npc: "n", at: (0, 100, 0), pack: "p"), (name: "o", npc: "n", at: (0, 200, 0), pack: "q")"#;

fn counting(reactions: &str) -> Scene {
    scene(&format!(
        r#"shared: {{"count": Int(0)}}, on: [{reactions}], root: Selector(services: [UpdateThreat, CheckLeash], children: [
            Sequence(when: [IsLeashing], children: [ReturnToSpawn]), Wait(seconds: 999)])"#
    ))
    .npcs(MATES)
}

fn counts(played: &Played, time: f64) -> [f64; 3] {
    ["n", "m", "o"].map(|who| number(&played.probe(who, time)["keys"]["count"]))
}

fn go(time: f64, who: &str) -> String {
    format!(r#"({time}, Signal(npc: "{who}", signal: "go")),"#)
}

#[test]
fn a_writer_sees_its_write_at_once_and_two_adds_in_one_tick_both_count() {
    let reaction =
        r#"(signal: "go", then: [Add(key: "count", by: 1), Emit(name: "is", value: Key("count"))])"#;
    let played = counting(reaction).play(2.0, &[go(1.0, "n"), go(1.0, "m"), go(1.5, "m")].concat());
    assert_eq!(played.said(), "is:1 is:1 is:3");
    assert_eq!(counts(&played, 2.0), [3.0, 3.0, 0.0]);
}

#[test]
fn of_two_sets_in_one_tick_the_later_npc_s_stands_even_if_it_changed_nothing_for_its_writer() {
    let scene = counting(r#"(signal: "go", then: [Set(key: "count", value: Expr("Leader ? 0 : 5"))])"#);
    assert_eq!(counts(&scene.play(2.0, &[go(1.0, "n"), go(1.0, "m")].concat()), 2.0), [0.0; 3]);
    assert_eq!(counts(&scene.play(2.0, &go(1.0, "n")), 2.0), [5.0, 5.0, 0.0]);
}

#[test]
fn they_go_back_when_the_band_resets_and_not_while_some_of_it_fight() {
    let scene = counting(r#"(signal: "go", then: [Add(key: "count", by: 1)])"#);
    let script = format!(r#"{PULL} {} (1, Reset(npc: "m")), (2, Leash(npc: "n")),"#, go(0.5, "n"));
    let played = scene.play(4.0, &script);
    assert_eq!((counts(&played, 1.5), counts(&played, 4.0)), ([1.0, 1.0, 0.0], [0.0; 3]));
}

#[test]
fn a_summons_takes_its_band_s_values_and_its_last_write_counts() {
    let add = r#"Tree(name: "add", shared: {"count": Int(0)}, root: Wait(seconds: 99), on: [
        (signal: Spawned, then: [Emit(name: "born", value: Key("count"))]), (signal: Died, then: [Add(key: "count", by: 10)])]),
        Npc(name: "add", tree: "add")"#;
    let scene = counting(r#"(signal: "go", then: [Summon(npc: "add")])"#).items(add);
    let played =
        scene.play(3.0, &format!(r#"{} {} (2, Kill(who: "add#1"))"#, set(0.5, "count", "4"), go(1.0, "m")));
    assert_eq!((played.said(), counts(&played, 3.0)), ("born:4".into(), [14.0, 14.0, 0.0]));
}

const WORLD: &str = r#"World(keys: {"hour": Float(12), "bells": Int(0), "unread": 0})"#;

fn at_hour(time: f64, hour: u32) -> String {
    format!(r#"({time}, SetWorldKey(key: "hour", value: {hour})),"#)
}

#[test]
fn a_change_of_a_world_key_wakes_only_those_whose_guards_read_it() {
    let sleeper = r#"Tree(name: "deaf", root: Sequence(children: [Emit(name: "hour", value: Key("hour")), Wait(seconds: 0, exact: false)])),
        Npc(name: "slow", tree: "deaf", think_interval: 100)"#;
    let scene = branches("", r#"Sequence(when: [If("hour >= 20")], children: [Emit(name: "night"), Add(key: "bells", by: 1), Wait(seconds: 99)])"#)
        .definition("think_interval: 100")
        .items(&format!("{WORLD}, {sleeper}"))
        .npcs(r#"(name: "m", npc: "n", at: (0, 9, 0)), (name: "s", npc: "slow", at: (0, 9, 0))"#);
    let played = scene.play(3.0, &format!("(0, Wake(npc: \"s\")), {}", at_hour(2.0, 21)));
    assert_eq!((played.said_at("night"), played.said_at("hour")), (vec![2.0, 2.0], vec![0.0]));
    let keys = &played.probe("n", 3.0)["keys"];
    assert_eq!((&keys["bells"], &keys["unread"]), (&2.into(), &Value::Null));
}

#[test]
fn the_host_sets_and_reads_world_keys_and_they_outlast_a_reload_a_restore_and_a_transfer() {
    let items = |keys: &str| {
        content(&format!(
            r#"World(keys: {{{keys}}}), Tree(name: "t", root: If("hour > 0")), Npc(name: "t", tree: "t")"#
        ))
    };
    let (mut director, mut host) = set_up(items(r#""hour": 12.0, "tide": 1"#), "t");
    director.set_world_key("hour", Held::Int(3)).unwrap();
    assert!(
        matches!(director.set_world_key("huor", Held::Int(3)), Err(Error::Invalid(text)) if text.contains("`hour`"))
    );
    assert!(director.set_world_key("hour", Held::Float(f64::NAN)).is_err());
    director.reload(&mut host, items(r#""alarm": false, "hour": 12.0, "tide": 2"#)).unwrap();
    let (save, content) = (director.save().unwrap(), director.content().clone());
    let mut director =
        Director::restore(&mut host, content.clone(), Settings::default(), &save, Some).unwrap();
    assert_eq!(
        (director.world_key("hour"), director.world_key("tide")),
        (Some(Held::Float(3.0)), Some(Held::Int(2)))
    );
    assert_eq!(director.npc(NPC).unwrap().key("hour"), Some(Held::Float(3.0)));
    let mut other = Director::new(content, Settings::default()).unwrap();
    let transfer = director.hand_over(&mut host, NPC).unwrap();
    other.take_over(&mut host, NPC, &transfer, Some).unwrap();
    assert_eq!(other.npc(NPC).unwrap().key("hour"), Some(Held::Float(12.0)));
}

fn with_spawners(fields: &str) -> Scene {
    scene("root: Wait(seconds: 999)").items(WORLD).fields(fields)
}

#[test]
fn a_spawner_runs_while_its_when_holds_and_its_npcs_go_once_at_peace() {
    let scene = with_spawners(
        r#"spawn_points: [(name: "bat", npc: "orc", at: (0, 0, 0), max_instances: 2, when: "hour >= 20")]"#,
    );
    let hit = r#"(1.5, Damage(from: "a", to: "bat#1", amount: 1)), (3, Kill(who: "a")), (0.5, SpawnNow(spawner: "bat")),"#;
    let played = scene.play(9.0, &[hit, &at_hour(1.0, 21), &at_hour(2.0, 6), &at_hour(8.0, 22)].concat());
    assert_eq!(played.times("spawn", ""), [1.0, 1.0, 8.0, 8.0]);
    assert_eq!(played.list("despawn", "", "npc"), "bat#2 bat#1");
    assert!(played.times("despawn", "bat#1")[0] > 3.0);
}

#[test]
fn a_pool_a_volume_and_a_factory_have_a_when_too() {
    let scene = with_spawners(
        r#"spawn_points: [(name: "p", npc: "dummy", at: (0, 0, 0))], pools: [(name: "pool", points: ["p"], when: "hour > 20")],
        spawn_volumes: [(name: "v", table: "t", min: (0, 0, 0), max: (9, 9, 0), max_npcs: 1, when: "hour > 20")],
        routes: {"r": [(0, 0, 0), (9, 0, 0)]},
        factories: [(name: "f", npc: "dummy", at: (0, 0, 0), route: "r", spawn_interval: 9, initial_delay: 0, when: "hour > 20")]"#,
    )
    .items(&format!(r#"{WORLD}, SpawnTable(name: "t", entries: [(npc: "dummy")])"#));
    let played = scene.play(3.0, &[at_hour(1.0, 21), at_hour(2.0, 6)].concat());
    assert_eq!((played.times("spawn", ""), played.times("despawn", "")), (vec![1.0; 3], vec![2.0; 3]));
}

#[test]
fn their_slips_are_found_at_load() {
    let point = |when| {
        with_spawners(&format!(r#"spawn_points: [(name: "p", npc: "orc", at: (0, 0, 0), when: "{when}")]"#))
    };
    for (scene, wanted) in [
        (point("huor > 1"), "did you mean `hour`"),
        (point("hour"), "compare it"),
        (point("combat_time() > 1"), "only an NPC"),
        (scene(r#"blackboard: {"k": 0}, shared: {"k": 0}, root: Patrol"#), "in both"),
        (scene(r#"root: If("huor > 1")"#).items(WORLD), "did you mean `hour`"),
        (scene("root: Patrol").items(&format!("{WORLD}, {WORLD}")), "duplicate key `hour`"),
    ] {
        assert!(scene.mistakes().contains(wanted), "{}", scene.mistakes());
    }
    let step = loader(&with_spawners("").text(1.0, r#"(0, SetWorldKey(key: "hour", value: "x"))"#)).load();
    assert!(step.map(drop).unwrap_err().to_string().contains("holds Float"));
}

#[test]
fn an_initial_delay_counts_from_when_the_spawner_opens() {
    let spawners = r#"spawn_points: [(name: "p", npc: "dummy", at: (0, 0, 0), initial_delay: 3, when: "open")], routes: {"r": [(900, 0, 0)]},
        factories: [(name: "f", npc: "dummy", at: (0, 0, 0), route: "r", initial_delay: 2, spawn_interval: 9, when: "open")]"#;
    let scene =
        scene("root: Wait(seconds: 99)").items(r#"World(keys: {"open": Bool(false)})"#).fields(spawners);
    assert_eq!(
        scene.play(8.0, r#"(4, SetWorldKey(key: "open", value: true))"#).times("spawn", ""),
        [6.0, 7.0]
    );
}

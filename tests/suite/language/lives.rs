//! Timed reactions, summons that come back, and NPCs that change or rise.

use super::*;

const LEASHED: &str = r#"root: Selector(services: [UpdateThreat, CheckLeash], children: [
    Sequence(when: [IsLeashing], children: [ReturnToSpawn]), Wait(seconds: 999)])"#;

fn reacting(reactions: &str) -> Scene {
    scene(&format!(r#"blackboard: {{"x": Actor(None), "n": 0}}, {LEASHED}, on: [{reactions}]"#))
}

#[test]
fn a_timed_reaction_counts_from_when_its_guards_hold_and_waits_out_a_stun() {
    let scene = reacting(r#"(every: 2, first: 1, when: [HasThreat], then: [Emit(name: "x"), Fail])"#);
    let script = r#"(2, Damage(from: "a", to: "n", amount: 1)), (6, Control(npc: "n", kind: Stunned, seconds: 2)), (9, Leash(npc: "n"))"#;
    let played = scene.play(14.0, script);
    assert_eq!(played.said_at("x"), [3.0, 5.0, 8.0]);
    assert_eq!(played.abort_causes().len(), 2, "only the stun and the leash abort anything");
}

#[test]
fn its_chance_is_rolled_once_a_period() {
    let said = reacting(r#"(every: 1, chance: 0.25, then: [Emit(name: "x")])"#).play(200.0, "").said_at("x");
    assert_near(said.len() as f64, 50.0, 15.0);
}

#[test]
fn a_reaction_has_a_signal_or_a_timer() {
    for (fields, wanted) in [
        ("", "missing field `signal`"),
        ("signal: Died, every: 2,", "has no `every`"),
        (r#"every: 2, who: "x","#, "has no `who`"),
    ] {
        let told = reacting(&format!("({fields} then: [Succeed])")).mistakes();
        assert!(told.contains(wanted), "{told}");
    }
}

#[test]
fn a_summons_respawns_while_its_summoner_lives_and_has_not_reset() {
    let spawns = |fields: &str, script: &str| {
        let scene =
            reacting(&format!(r#"(signal: Engaged, then: [Summon(npc: "dummy", respawn: 2, {fields})])"#));
        scene.play(9.0, &format!(r#"{PULL} (1, Kill(who: "dummy#1")), {script}"#)).times("spawn", "")
    };
    assert_eq!(spawns("", r#"(4, Kill(who: "dummy#2"))"#), [0.0, 3.0, 6.0]);
    assert_eq!(spawns("", r#"(2, Kill(who: "n"))"#), [0.0]);
    assert_eq!(spawns("", r#"(2, Reset(npc: "n"))"#), [0.0]);
    assert_eq!(spawns("survives_reset: true", r#"(2, Reset(npc: "n"))"#), [0.0, 3.0]);
}

#[test]
fn one_that_survives_a_reset_stays() {
    let scene = reacting(
        r#"(signal: Engaged, then: [Summon(npc: "dummy"), Summon(npc: "dummy", survives_reset: true)])"#,
    );
    assert_eq!(
        scene.play(3.0, &format!(r#"{PULL} (1, Reset(npc: "n"))"#)).list("despawn", "", "npc"),
        "dummy#1"
    );
}

fn changing(fields: &str) -> Scene {
    let beast = format!(
        r#"Tree(name: "beast", blackboard: {{"n": 0}}, {LEASHED}, on: [(signal: "say", then: [Emit(name: "grr", value: Key("n"))])]),
        Npc(name: "beast", extends: "armed", tree: "beast", attributes: {{"health": 4000}})"#
    );
    reacting(&format!(r#"(signal: "go", then: [Become(npc: "beast", {fields}), Set(key: "n", value: 3)])"#))
        .items(&beast)
}

#[test]
fn one_that_becomes_another_keeps_its_fight_its_keys_and_its_share_of_health() {
    let script =
        format!(r#"{PULL} (1, Signal(npc: "n", signal: "go")), (2, Signal(npc: "n", signal: "say"))"#);
    let played = changing("").play(3.0, &script);
    let probe = played.probe("n", 3.0);
    assert_eq!((number(&probe["health"]), &probe["target"]), (3760.0, &"a".into()));
    assert_eq!((played.said(), played.abort_causes()), ("grr:3".into(), vec!["the NPC became another"]));
}

#[test]
fn a_reset_undoes_only_a_change_that_was_made_in_a_fight() {
    let forms = |fields: &str, pull: &str| {
        let script = format!(r#"{pull} (1, Signal(npc: "n", signal: "go")), (2, Reset(npc: "n"))"#);
        changing(fields).play(3.0, &script).list("became", "n", "definition")
    };
    assert_eq!(
        [forms("", PULL), forms("", ""), forms("survives_reset: true", PULL)],
        ["beast n", "beast", "beast"]
    );
}

#[test]
fn a_raised_friend_joins_the_fight_and_its_spawner_makes_no_other() {
    let scene = reacting(r#"(signal: DiedNearby, who: "x", then: [Revive(target_key: "x", health: 0.5)])"#)
        .definition("aggro_radius: 300")
        .fields(r#"spawn_points: [(name: "m", npc: "orc", at: (0, 200, 0), respawn_time: 1)]"#);
    let played = scene.play(4.0, &format!(r#"{PULL} (1, Kill(who: "m#1"))"#));
    let probe = played.probe("m#1", 4.0);
    assert_eq!((number(&probe["health"]), &probe["target"]), (500.0, &"a".into()));
    assert_eq!((played.all("spawn", "").len(), played.list("revived", "", "by")), (1, "n".into()));
}

#[test]
fn one_that_raises_itself_once_dies_the_second_time() {
    let scene = reacting(r#"(signal: Died, when: [Once], then: [Revive(target_key: "Me", health: 0.25)])"#);
    let played =
        scene.play(3.0, &format!(r#"{PULL} (1, Kill(who: "n", by: "a")), (2, Kill(who: "n", by: "a"))"#));
    assert_eq!(played.list("state", "n", "state"), "Combat Dead Idle Combat Dead");
    assert_eq!(number(&played.probe("n", 1.5)["health"]), 250.0);
}

#[test]
fn one_that_leaves_its_pack_is_not_called_to_its_fights() {
    let scene = reacting(r#"(signal: "go", then: [LeavePack])"#)
        .npcs(r#"(name: "m", npc: "orc", at: (0, 100, 0), pack: "p")"#);
    let hit = r#"(1, Damage(from: "a", to: "m", amount: 1)),"#;
    let states = |script: &str| scene.play(2.0, &format!("{hit} {script}")).list("state", "n", "state");
    assert_eq!([states(""), states(r#"(0, Signal(npc: "n", signal: "go"))"#)], ["Combat", ""]);
}

#[test]
fn one_that_raises_itself_goes_on_with_the_same_fight() {
    let scene = reacting(
        r#"(signal: Died, then: [Revive(target_key: "Me")]),
        (signal: Engaged, then: [Emit(name: "pull"), Summon(npc: "dummy", respawn: 2)]),
        (every: 3, first: 3, when: [HasThreat], then: [Emit(name: "time", value: Expr("round(combat_time())"))])"#,
    );
    let script = format!(r#"{PULL} (1, Kill(who: "dummy#1")), (2, Kill(who: "n", by: "c"))"#);
    let played = scene.play(4.0, &script);
    assert_eq!(played.said(), "pull time:3");
    assert_eq!(["a", "b", "c"].map(|who| played.threat(2.5, who)), [30.0, 20.0, 10.0]);
    assert_eq!(played.times("spawn", ""), [0.0, 3.0]);
}

#[test]
fn a_raised_summons_keeps_its_wounds_and_is_not_replaced() {
    let scene = reacting(
        r#"(signal: Spawned, then: [Summon(npc: "deaf", respawn: 2)]),
        (signal: SummonDied, who: "x", then: [Revive(target_key: "x", health: 0.3)])"#,
    );
    let played = scene.play(5.0, r#"(1, Kill(who: "deaf#1"))"#);
    assert_eq!((played.all("spawn", "").len(), number(&played.probe("deaf#1", 5.0)["health"])), (1, 300.0));
}

#[test]
fn what_is_summoned_at_a_death_or_a_despawn_joins_the_fight() {
    let split = r#"Summon(npc: "orc", inherit_threat: 0.5)"#;
    for (reaction, end) in [
        (format!("(signal: Died, then: [{split}])"), r#"Kill(who: "n")"#),
        (format!(r#"(signal: "go", then: [{split}, Despawn])"#), r#"Signal(npc: "n", signal: "go")"#),
    ] {
        let played = reacting(&reaction).play(2.0, &format!("{PULL} (1, {end})"));
        let probe = played.probe("orc#1", 2.0);
        assert_eq!((&probe["target"], number(&probe["threat"]["b"])), (&"a".into(), 10.0), "{reaction}");
    }
}

#[test]
fn a_pack_that_respawns_together_waits_from_its_last_death() {
    let points = r#"spawn_points: [(name: "x", npc: "dummy", at: (0, 0, 0), respawn_time: 3, pack: "camp", max_instances: 2),
        (name: "y", npc: "dummy", at: (0, 0, 0), respawn_time: 3, pack: "camp")]"#;
    let scene = scene("root: Wait(seconds: 99)").items(r#"Pack(name: "camp", respawn_together: true)"#);
    let script = r#"(1, Kill(who: "x#1")), (2, Kill(who: "y#1")), (7, Kill(who: "x#2"))"#;
    assert_eq!(scene.fields(points).play(14.0, script).times("spawn", "")[3..], [10.0; 3]);
}

const FALLEN: &str = r#"(name: "v", npc: "dummy", at: (0, -600, 0))"#;

#[test]
fn a_corpse_is_used_once() {
    for last in [r#"Revive(target_key: "x")"#, r#"Ignore(target_key: "x", seconds: 99)"#] {
        let branch = format!(
            r#"Sequence(when: [Found(key: "x", from: Corpses, within: 900)], children: [PlayAbility(ability: "mend", target_key: "x"), {last}])"#
        );
        let played =
            branches(r#""x": Actor(None)"#, &branch).npcs(FALLEN).play(6.0, r#"(1, Kill(who: "v"))"#);
        assert_eq!(played.casts(), "mend:v", "{last}");
    }
}

#[test]
fn a_corpse_that_a_signal_names_can_be_acted_on_while_that_is_answered() {
    let cast = r#"PlayAbility(ability: "mend", target_key: "x")"#;
    let branch = format!(
        r#"Sequence(when: [On(signal: DiedNearby, who: "x")], children: [MoveTo(key: "x"), {cast}]),
        Sequence(when: [Every(seconds: 9, first: 5)], children: [{cast}])"#
    );
    let reaction = format!(r#"(signal: DiedNearby, who: "x", then: [{cast}])"#);
    for scene in [branches(r#""x": Actor(None)"#, &branch), reacting(&reaction)] {
        let played = scene.definition("aggro_radius: 700").npcs(FALLEN).play(7.0, r#"(1, Kill(who: "v"))"#);
        assert_eq!(played.casts(), "mend:v");
    }
}

#[test]
fn one_that_becomes_a_friend_stops_fighting() {
    let scene = reacting(r#"(signal: "cure", then: [Become(npc: "man", survives_reset: true)])"#)
        .items(r#"Npc(name: "man", extends: "orc", faction: "players")"#);
    let played = scene.play(3.0, &format!(r#"{PULL} (1, Signal(npc: "n", signal: "cure"))"#));
    assert!(played.probe("n", 1.5)["target"].is_null());
}

#[test]
fn an_independent_summons_outlives_its_summoner() {
    let scene = reacting(
        r#"(signal: Spawned, then: [Summon(npc: "dummy"), Summon(npc: "dummy", independent: true)])"#,
    );
    assert_eq!(scene.play(3.0, r#"(1, Kill(who: "n"))"#).list("despawn", "", "npc"), "dummy#1");
}

#[test]
fn a_branch_that_ends_in_a_change_runs_once_and_summons_change_sides_too() {
    for change in [r#"Become(npc: "wolf")"#, r#"SetFaction(faction: "beasts")"#] {
        let items = format!(
            r#"Npc(name: "witch", extends: "scout", tree: "turns", on: [(signal: Spawned, then: [Summon(npc: "scout")])]),
            Npc(name: "wolf", extends: "scout", faction: "beasts"),
            Tree(name: "turns", root: Selector(children: [
                Sequence(when: [Found(from: Friends, npc: "orc"), If("time() > 1")], children: [Emit(name: "roar"), {change}]), Wait(seconds: 99)]))"#
        );
        let npcs =
            r#"npcs: [(name: "n", npc: "witch", at: (0, 0)), (name: "kin", npc: "orc", at: (500, 0))]"#;
        let played = crate::stage::play(&items, &format!("duration: 3, {npcs}"));
        assert_eq!(
            (played.emits().as_str(), played.list("target", "scout#1", "target").as_str()),
            ("roar", "kin"),
            "{change}"
        );
    }
}

#[test]
fn of_two_who_consume_one_thing_in_one_tick_only_one_succeeds() {
    let items = r#"Npc(name: "thief", tree: "grabs", think_interval: 0), Tree(name: "grabs", root: Selector(children: [
        Sequence(when: [Found(from: Objects("loot"))], children: [Consume, Emit(name: "got")]), Wait(seconds: 99)]))"#;
    let scenario = r#"duration: 1, objects: [(name: "gem", kind: "loot", at: (0, 0))],
        npcs: [(name: "n", npc: "thief", at: (50, 0)), (name: "m", npc: "thief", at: (-50, 0))]"#;
    assert_eq!(crate::stage::play(items, scenario).emits(), "got");
}

//! `SelectTarget`, `Found` and `ForEach`.

use super::*;

const KEY: &str = r#""x": Actor(None)"#;
const TELL: &str = r#"Emit(name: "x", target_key: "x")"#;

/// `n` with a packmate, a hurt friend and a rebel, and the three players on its threat.
fn crowd(nodes: &str, script: &str) -> Played {
    once(KEY, nodes)
        .items(r#"Npc(name: "totem", extends: "dummy")"#)
        .npcs(
            r#"(name: "mate", npc: "dummy", at: (0, -3000, 0), pack: "p"), (name: "hurt", npc: "totem", at: (0, -600, 0)),
            (name: "rebel", npc: "dummy", at: (0, -200, 0), faction: "rebels")"#,
        )
        .play(4.0, &format!(r#"{PULL} (0, Damage(from: "a", to: "hurt", amount: 60)), (0, Damage(from: "c", to: "b", amount: 500)), {script}"#))
}

/// All whom a search finds, in its order.
fn found(settings: &str, script: &str) -> String {
    crowd(&format!(r#"Wait(seconds: 0.4), ForEach(key: "x", {settings}, child: {TELL})"#), script)
        .said()
        .replace("x:", "")
}

#[test]
fn a_search_looks_where_it_is_told_and_orders_what_it_finds() {
    for (settings, wanted) in [
        ("by: HighestThreat", "a b c"),
        ("by: LowestThreat", "c b a"),
        ("by: Farthest", "c b a"),
        ("by: HighestThreat, skip: 1", "b c"),
        ("by: HighestThreat, skip: 3", "failed"),
        ("by: HighestThreat, count: 2", "a b"),
        ("by: Nearest, within: 900", "a b"),
        ("by: LowestHealth, count: 1", "b"),
        ("by: HighestHealth, skip: 2", "b"),
        ("from: Pack", "mate"),
        ("from: Pack, include_self: true, by: Nearest", "n mate"),
        ("from: Summons", "failed"),
        ("from: Hostiles, within: 900, by: Nearest", "rebel a b"),
        ("from: Players, within: 900, by: Nearest", "a b"),
        ("from: Friends, within: 5000, by: LowestHealth, include_self: true", "hurt n mate"),
        ("from: Anyone, within: 700, by: Nearest", "rebel a hurt"),
        (r#"from: Anyone, within: 5000, npc: "totem""#, "hurt"),
        (r#"by: Nearest, where: [Not(TargetWithin(distance: 500, target_key: "x"))], skip: 1"#, "c"),
    ] {
        assert_eq!(found(settings, ""), wanted, "{settings}");
    }
}

#[test]
fn select_target_takes_the_first_of_the_same_list() {
    let played = crowd(
        &format!(
            r#"Summon(npc: "dummy"), Wait(seconds: 0.4), SelectTarget(key: "x", by: HighestThreat, skip: 1), {TELL},
        SelectTarget(key: "x", from: Summons), {TELL}"#
        ),
        "",
    );
    assert_eq!(played.said(), "x:b x:dummy#1");
}

#[test]
fn those_nearby_are_sought_within_the_aggro_radius_by_default() {
    let nodes = format!(r#"ForEach(key: "x", from: Players, by: Nearest, child: {TELL})"#);
    assert_eq!(once(KEY, &nodes).definition("aggro_radius: 900").play(0.5, "").said(), "x:a x:b");
}

#[test]
fn a_search_never_picks_someone_who_is_lost() {
    for step in [r#"Kill(who: "a")"#, r#"Remove(who: "a")"#, r#"Hide(who: "a")"#] {
        for from in ["Threat", "Players, within: 5000"] {
            assert_eq!(
                found(&format!("by: Nearest, from: {from}"), &format!("(0.2, {step})")),
                "b c",
                "{step} {from}"
            );
        }
    }
}

#[test]
fn the_key_is_left_as_it_was_if_no_one_is_picked() {
    let nodes = format!(
        r#"SelectTarget(key: "x", by: Farthest), Invert(child: SelectTarget(key: "x", where: [HasTag(tag: "none", target_key: "x")])), {TELL}"#
    );
    assert_eq!(crowd(&nodes, "").said(), "x:c");
}

#[test]
fn found_takes_over_and_writes_its_key_on_entry_and_holds_while_its_branch_runs() {
    let branch = format!(
        r#"Sequence(when: [Found(key: "x", from: Players, within: 300)], children: [{TELL}, Wait(seconds: 1), Emit(name: "bye", target_key: "x")])"#
    );
    let played = branches(KEY, &branch)
        .play(3.0, r#"(1, Teleport(who: "b", to: (100, 0, 0))), (1.5, Teleport(who: "b", to: (900, 0, 0)))"#);
    assert_eq!(played.said(), "x:b bye:b");
    let shut =
        r#"Sequence(when: [Found(key: "x"), Check(key: "PatrolIndex", equals: 9)], children: [Succeed])"#;
    assert_eq!(branches(KEY, shut).play(1.0, PULL).probe("n", 1.0)["keys"]["x"], Value::Null);
}

#[test]
fn for_each_keeps_its_first_list_and_passes_over_the_dead_whatever_the_results() {
    let nodes = format!(
        r#"ForEach(key: "x", by: HighestThreat, child: Sequence(children: [{TELL}, Wait(seconds: 1), Fail])), Emit(name: "end")"#
    );
    let played = crowd(&nodes, r#"(0.5, Kill(who: "b")), (0.5, Damage(from: "rebel", to: "n", amount: 99))"#);
    assert_eq!(played.said(), "x:a x:c end");
}

#[test]
fn children_that_end_at_once_chain_within_the_think() {
    assert_eq!(crowd(&format!(r#"ForEach(key: "x", child: {TELL})"#), "").said_at("x"), [0.0; 3]);
}

#[test]
fn searches_inside_searches_cannot_hang_a_think() {
    let mut filter = String::from("CanSee");
    let mut each = String::from("Succeed");
    for _ in 0..18 {
        filter = format!(r#"Found(key: "x", where: [Not({filter})])"#);
        each = format!(r#"ForEach(key: "x", child: Finally(child: Succeed, then: [{each}]))"#);
    }
    for nodes in [filter, each] {
        let mut sandbox =
            once(KEY, &format!(r#"ForceSuccess(child: {nodes}), SelectTarget(key: "x")"#)).sandbox(0.1, PULL);
        assert_eq!(Played(events(sandbox.play())).said(), "failed");
    }
}

#[test]
fn a_search_that_must_find_no_one_is_watched_but_for_its_own_summons() {
    let alone = |from: &str, first: &str| {
        let branch = format!(
            r#"Sequence(when: [Once, Not(Found(from: {from}, within: 350))], children: [{first}, Wait(seconds: 2), Emit(name: "x")])"#
        );
        branches("", &branch).play(3.0, r#"(1, Teleport(who: "a", to: (100, 0, 0)))"#).said()
    };
    assert_eq!(alone("Players", "Succeed"), "");
    assert_eq!(alone("Friends", r#"Summon(npc: "dummy")"#), "x");
}

#[test]
fn in_where_a_state_is_the_candidate_s() {
    let found = |guard: &str| {
        let search = format!(
            r#"ForEach(key: "x", from: Anyone, within: 1000, by: Nearest, where: [{guard}], child: Emit(name: "is", target_key: "x"))"#
        );
        let others = r#"(name: "held", npc: "orc", at: (0, -100, 0)), (name: "busy", npc: "orc", at: (0, -200, 0)),
            (name: "homing", npc: "orc", at: (0, -300, 0))"#;
        let script = r#"(0, Damage(from: "a", to: "busy", amount: 1)), (0, Control(npc: "held", kind: Rooted, seconds: 9)),
            (0.9, Teleport(who: "homing", to: (0, 950, 0))), (0.9, Leash(npc: "homing"))"#;
        once(r#""x": Actor(None)"#, &format!("Wait(seconds: 1), {search}"))
            .npcs(others)
            .play(1.5, script)
            .said()
    };
    assert_eq!(found("IsControlled(kind: Rooted)"), "is:held");
    assert_eq!(found("IsControlled(kind: Stunned)"), "failed");
    assert_eq!(found("HasThreat"), "is:busy is:a");
    assert_eq!(found("IsLeashing"), "is:homing");
    assert_eq!(found(r#"HasThreat(target_key: "Me")"#), "failed");
}

#[test]
fn a_claim_is_on_what_the_branch_has_picked() {
    let root = r#"root: Sequence(children: [SelectTarget(from: Objects("chair"), within: 900),
        Claim(name: "sit", child: Sequence(children: [Emit(name: "sat"), Wait(seconds: 99)]))])"#;
    let chairs = r#"objects: [(name: "left", kind: "chair", at: (0, 50, 0)), (name: "right", kind: "chair", at: (0, 90, 0))]"#;
    let others = r#"(name: "m", npc: "n", at: (0, 0, 0)), (name: "o", npc: "n", at: (0, 0, 0))"#;
    assert_eq!(scene(root).npcs(others).fields(chairs).play(9.0, "").said(), "sat sat");
}

#[test]
fn a_search_round_an_actor_passes_that_one_over() {
    let keys = r#""x": Actor(None), "y": Actor(None)"#;
    let steps = r#"SelectTarget(key: "x", from: Players, within: 2000, by: Nearest,
        where: [Not(Found(key: "y", from: Players, around_key: "x", within: 1000))]), Emit(name: "alone", target_key: "x")"#;
    assert_eq!(once(keys, steps).play(1.0, "").said(), "alone:c");
}

#[test]
fn found_goes_on_searching_only_where_abort_is_written_out() {
    let said = |abort: &str| {
        let branch = format!(
            r#"Sequence({abort} when: [Once, Found(from: Players, within: 500)], children: [Wait(seconds: 2), Emit(name: "x")])"#
        );
        branches("", &branch).play(3.0, r#"(1, Teleport(who: "a", to: (900, 0, 0)))"#).said()
    };
    assert_eq!(["", "abort: Both,", "abort: Own,"].map(said), ["x", "", ""]);
}

#[test]
fn a_corpse_or_an_object_is_consumed_for_everyone() {
    for from in ["Corpses", r#"Objects("meat")"#] {
        let branch = format!(
            r#"Sequence(when: [Found(key: "x", from: {from}, within: 2000)], children: [MoveTo(key: "x"), Consume(target_key: "x"), Emit(name: "ate")])"#
        );
        let played = branches(r#""x": Actor(None)"#, &branch)
            .npcs(r#"(name: "late", npc: "n", at: (0, 900, 0)), (name: "v", npc: "dummy", at: (0, -300, 0))"#)
            .fields(r#"objects: [(name: "ham", kind: "meat", at: (0, -300, 0))]"#)
            .play(9.0, r#"(1, Kill(who: "v"))"#);
        assert_eq!(
            (played.list("emit", "", "npc"), played.all("despawn", "").len()),
            ("n".into(), 1),
            "{from}"
        );
    }
}

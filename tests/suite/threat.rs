//! Threat through the director: sight, the host's operations, packs and calls for help.

use aggro::testing::Sandbox;

use crate::stage::*;

const HITS: &str =
    r#"(1, Damage(from: "a", to: "n", amount: 100)), (1, Damage(from: "b", to: "n", amount: 10))"#;

#[test]
fn each_step_changes_the_table_as_it_says() {
    for (steps, a, b, target) in [
        (r#"SetThreat(npc: "n", who: "b", value: 500)"#, Some(100.0), 500.0, "b"),
        (r#"ModifyThreat(npc: "n", who: "a", factor: 0.05)"#, Some(5.0), 10.0, "b"),
        (r#"TransferThreat(npc: "n", from: "a", to: "b", fraction: 0.25)"#, Some(75.0), 35.0, "a"),
        (r#"RemoveThreat(npc: "n", who: "a")"#, None, 10.0, "b"),
        (r#"Forget(who: "a")"#, None, 10.0, "b"),
        (r#"Kill(who: "a"); Threat(from: "a", to: "n", amount: 900)"#, None, 10.0, "b"),
        (
            r#"Kill(who: "a"); Revive(who: "a"); Threat(from: "a", to: "n", amount: 900)"#,
            Some(900.0),
            10.0,
            "a",
        ),
        (r#"Threat(from: "b", to: "n", amount: 40, reason: Healing)"#, Some(100.0), 30.0, "a"),
        (r#"Threat(from: "b", to: "n", amount: 40, reason: Proximity)"#, Some(100.0), 25.0, "a"),
        (r#"Threat(from: "b", to: "n", amount: 40, reason: Taunt)"#, Some(100.0), 10.0, "b"),
        (r#"Taunt(from: "b", to: "n"); ClearTaunts(npc: "n")"#, Some(100.0), 10.0, "a"),
        (r#"Fixate(npc: "n", who: "b"); Taunt(from: "a", to: "n")"#, Some(100.0), 10.0, "b"),
        (r#"Suppress(who: "a")"#, Some(100.0), 10.0, "b"),
        (r#"Hide(who: "a"); Suppress(who: "b")"#, Some(100.0), 10.0, "b"),
        (
            r#"ThreatMultiplier(who: "b", factor: 3); Damage(from: "b", to: "n", amount: 5); Threat(from: "b", to: "n", amount: 1)"#,
            Some(100.0),
            26.0,
            "a",
        ),
        (
            r#"Redirect(from: "a", to: "b", share: 0.5, seconds: 9); Redirect(from: "b", to: "a", share: 1, seconds: 9); Damage(from: "a", to: "n", amount: 20)"#,
            Some(110.0),
            20.0,
            "a",
        ),
        (
            r#"Broadcast(from: "b", at: (0, 0, 0), radius: 900, amount: 99); Broadcast(from: "b", at: (0, 0, 2000), radius: 900, amount: 99)"#,
            Some(100.0),
            109.0,
            "a",
        ),
    ] {
        let played = duel(
            "",
            3.0,
            &steps.split(';').fold(HITS.to_owned(), |script, step| format!("{script}, (2, {step})")),
        );
        let probe = played.probe("n", 3.0);
        assert_eq!(
            (probe["threat"]["a"].as_f64(), played.threat(3.0, "b"), probe["target"].as_str()),
            (a, b, Some(target)),
            "{steps}"
        );
    }
}

#[test]
fn a_taunt_turns_the_npc_at_once_and_every_change_is_an_event() {
    let played = duel(
        "",
        5.0,
        &format!(
            r#"{HITS}, (2, Taunt(from: "b", to: "n", seconds: 1)), (2, Probe(who: "n")), (4, ClearThreat(npc: "n"))"#
        ),
    );
    assert_eq!(played.probe("n", 2.0)["target"], "b");
    assert_eq!(played.list("target", "n", "reason"), "Acquired Taunt TauntEnded Lost");
    assert_eq!(played.list("threat", "n", "amount"), "100.0 10.0 -100.0 -10.0");
    assert_eq!(
        (played.list("new_highest", "n", "source"), played.times("threat_empty", "n")),
        ("a".into(), vec![4.0])
    );
}

#[test]
fn rules_come_from_the_defaults_the_parent_and_the_definition_in_turn() {
    let items = r#"Defaults(threat: (preset: Raid, max_entries: 7)), Npc(name: "fresh", extends: "orc", threat: (preset: Classic))"#;
    let mut sandbox = Sandbox::new(&content(items)).unwrap();
    sandbox.add_npc("scout", "scout", [0.0; 3]).unwrap().add_npc("fresh", "fresh", [0.0; 3]).unwrap();
    let rules = |name| *sandbox.npc(name).unwrap().threat_rules();
    assert_eq!((rules("scout").max_entries, rules("scout").ranged_switch_margin), (7, 1.3));
    assert_eq!(rules("fresh"), aggro::ThreatRules::preset(aggro::ThreatPreset::Classic, 100.0));
}

#[test]
fn steady_threat_decays_and_is_forgotten_unless_its_source_is_in_sight() {
    let played = duel("threat: (preset: Steady)", 17.0, HITS);
    assert_near(played.threat(3.0, "a"), 90.25, 1e-6);
    assert_eq!(
        (played.times("leash", "n"), played.list("leash", "n", "reason")),
        (vec![16.05], "NoTargets".into())
    );
    assert!(duel("threat: (preset: Steady), aggro_radius: 1500", 30.0, HITS).all("leash", "n").is_empty());
}

#[test]
fn sight_needs_a_hostile_in_range_in_view_and_inside_the_leash() {
    let notices = |definition: &str, items: &str, at: &str| {
        let scenario = format!(
            r#"duration: 1, obstacles: [(min: (-300, -50), max: (-200, 50))],
            actors: [(name: "a", at: {at})], npcs: [(name: "n", npc: "n", at: (0, 0, 0))]"#
        );
        !play(&format!(r#"Npc(name: "n", extends: "scout", {definition}), {items}"#), &scenario)
            .all("target", "n")
            .is_empty()
    };
    assert!(notices("", "", "(1500, 0, 0)"));
    assert!(!notices("", "", "(1400, 0, 600)"));
    assert!(!notices("", "", "(-500, 0, 0)"));
    assert!(notices("aggro_radius: 0, threat: (proximity_radius: 600)", "", "(-500, 0, 0)"));
    assert!(!notices("leash: (radius: 1000)", "", "(1100, 0, 0)"));
    assert!(!notices(r#"faction: "players""#, "", "(500, 0, 0)"));
    assert!(!notices("", r#"Factions(neutral: [("players", "horde")])"#, "(500, 0, 0)"));
    assert!(notices("", r#"Factions(one_way: [("players", "horde", Friendly)])"#, "(500, 0, 0)"));
}

#[test]
fn the_trickle_feeds_only_those_already_on_the_table() {
    let played = duel("threat: (trickle: true)", 6.0, r#"(1, Damage(from: "a", to: "n", amount: 2))"#);
    assert_near(played.threat(6.0, "a"), 7.0, 0.21);
    assert!(played.probe("n", 6.0)["threat"]["b"].is_null());
}

fn band(npc: &str, pack: &str, items: &str, duration: u32, script: &str) -> Played {
    let member = |(name, y)| format!(r#"(name: "{name}", npc: "{npc}", at: (0, {y}, 0), {pack}),"#);
    let npcs: String = [("n", 0), ("m", -900), ("o", -1800)].map(member).concat();
    play(
        items,
        &format!("duration: {duration}, probe_every: 1, {TWO_PLAYERS}, npcs: [{npcs}], script: [{script}]"),
    )
}

#[test]
fn healing_is_split_among_those_who_hold_the_healed_and_counts_only_what_is_restored() {
    let script = r#"(1, Damage(from: "a", to: "n", amount: 1)), (1, Damage(from: "a", to: "m", amount: 1)),
        (2, Heal(from: "b", to: "a", amount: 50)), (3, Damage(from: "n", to: "a", amount: 80)), (4, Heal(from: "b", to: "a", amount: 500))"#;
    let played = band("orc", "", "", 5, script);
    assert!(played.probe("n", 3.0)["threat"]["b"].is_null());
    assert_eq!(
        ["n", "m", "o"].map(|npc| played.probe(npc, 5.0)["threat"]["b"].as_f64()),
        [Some(20.0), Some(20.0), None]
    );
}

#[test]
fn a_pack_engages_remembers_and_leashes_together() {
    let pack = r#"pack: "band""#;
    let kept = band(
        "deaf",
        pack,
        "",
        40,
        r#"(1, Damage(from: "a", to: "m", amount: 1)), (12, Damage(from: "a", to: "n", amount: 1))"#,
    );
    for npc in ["n", "m", "o"] {
        assert_near(kept.times("target", npc)[0], 1.0, 0.05);
        assert_near(kept.times("leash", npc)[0], 27.1, 0.15);
    }
    let sent =
        band("orc", pack, "", 4, r#"(1, Damage(from: "a", to: "n", amount: 1)), (3, Leash(npc: "m"))"#);
    assert_eq!(sent.list("leash", "", "reason"), "Script Pack Pack");
}

#[test]
fn a_call_for_help_wakes_idle_friends_and_does_not_chain() {
    let items = r#"Npc(name: "crier", extends: "orc", tree: "crier"),
        Tree(name: "crier", root: Sequence(when: [HasThreat], children: [CallForHelp(radius: 1000)]))"#;
    let targets = |script: &str| {
        let played =
            band("crier", "", items, 3, &format!(r#"{script} (1, Damage(from: "a", to: "n", amount: 1))"#));
        ["m", "o"].map(|npc| played.list("target", npc, "target"))
    };
    assert_eq!(targets(""), ["a", ""]);
    assert_eq!(targets(r#"(0, SetFaction(who: "m", faction: "strangers")),"#), ["", ""]);
    assert_eq!(targets(r#"(0, Damage(from: "b", to: "o", amount: 1)),"#), ["b", "b"]);
}

#[test]
fn one_fight_gives_the_same_order_of_targets_at_any_tick_rate() {
    let targets = [10.0, 30.0, 144.0].map(|rate| {
        let options = options(|options| options.step = Some(1.0 / rate));
        Played(events(Sandbox::with_options(&shipped(), Some("dungeon"), options).unwrap().play()))
            .list("target", "morvane", "target")
    });
    assert_eq!(targets, ["tank knight tank mage tank null"; 3]);
}

#[test]
fn why_gives_the_numbers_the_guards_and_the_last_abort() {
    let mut sandbox = Sandbox::new(&content("")).unwrap();
    sandbox.add_player("tank", [300.0, 0.0, 0.0]).unwrap().add_player("mage", [900.0, 0.0, 0.0]).unwrap();
    sandbox
        .add_npc("n", "orc", [0.0; 3])
        .unwrap()
        .run_for(1.0)
        .apply(r#"Threat(from: "tank", to: "n", amount: 1000)"#)
        .unwrap();
    sandbox.run_for(1.0).apply(r#"Threat(from: "mage", to: "n", amount: 1080)"#).unwrap().run_for(0.2);
    insta::assert_snapshot!(sandbox.npc("n").unwrap().why(|id| sandbox.name(id).into()));
}

//! Each kind of finding fires for a planted mistake, names its place, and is written as a scenario that fails
//! until the mistake is mended.

use super::*;

/// `place` is the text at which the finding must point, and `mended` is the content without the mistake.
#[track_caller]
fn check(name: &str, text: &str, place: &str, mended: &str, seeds: u32) -> Finding {
    let loader = loader(text);
    let findings = Playtest::new(&loader.load().unwrap()).seeds(seeds).run().unwrap();
    let is_there =
        |at: aggro::Location| text.lines().nth(at.line - 1).unwrap()[at.column - 1..].starts_with(place);
    let finding = findings.iter().find(|each| each.name() == name && is_there(each.location()));
    let finding = finding.unwrap_or_else(|| panic!("{findings}"));
    assert_fails_again(&loader, finding);
    let report = test(&super::loader(mended), finding);
    assert!(report.passed(), "{}{report}", finding.scenario());
    finding.clone()
}

fn sound() -> String {
    wolf(BITE, "")
}

fn steps(finding: &Finding) -> usize {
    finding.scenario().split("script: [").nth(1).unwrap().matches("\n        (").count() - 1
}

#[test]
fn free_kill() {
    let text = wolf(BITE, "leash: (unreachable_after: 1000)");
    let finding = check("free-kill", &text, "Sequence(children: [MoveToTarget", &sound(), 40);
    assert!(finding.to_string().contains("where it has no path"), "{finding}");
    let scenario = finding.scenario();
    assert!(steps(&finding) == 1 && scenario.matches("(min: ").count() == 1, "{scenario}");
}

#[test]
fn stuck() {
    let text = wolf(r#"Sequence(children: [MoveToTarget, PlayAbility(ability: "claw")])"#, "");
    let finding = check("stuck", &text, "PlayAbility", &sound(), 10);
    assert!(steps(&finding) <= 1, "{}", finding.scenario());
}

#[test]
fn never_lands() {
    let text = wolf(&format!("Timeout(seconds: 0.8, child: {BITE})"), "");
    check("never-lands", &text, "Timeout", &sound(), 10);
}

#[test]
fn reset_loop() {
    let text =
        wolf(&format!("Sequence(when: [InCombatFor(seconds: 2)], children: [ReturnToSpawn]), {BITE}"), "");
    let finding = check("reset-loop", &text, "Npc(", &sound(), 40);
    assert!(!finding.scenario().contains("Damage"), "{}", finding.scenario());
}

#[test]
fn runaway() {
    let mended = wolf(&BITE.replace("MoveToTarget", r#"MoveTo(key: "TargetActor")"#), "leash: (radius: 900)");
    check("runaway", &mended.replace(", CheckLeash", ""), "Selector(services", &mended, 10);
}

#[test]
fn never_home() {
    let mended = wolf(BITE, "leash: (reset_delay: 1000)");
    let text = mended.replace("[ReturnToSpawn]", "[Wait(seconds: 1)]");
    check("never-home", &text, "Wait", &mended, 10);
}

#[test]
fn flicker() {
    let text = wolf(BITE, "threat: (switch_margin: 1, min_switch_gap: 0)");
    let finding = check("flicker", &text, "(switch_margin", &sound(), 40);
    assert_eq!(steps(&finding), 2, "{}", finding.scenario());
}

#[test]
fn friend_fight() {
    let curse = r#"Sequence(when: [Every(seconds: 3), Found(key: "who", from: Anyone, within: 9000)],
        children: [PlayAbility(ability: "howl", target_key: "who")])"#;
    let text = wolf(&format!("{curse}, {BITE}"), "")
        + r#"Scenario(name: "den", duration: 1, abilities: {"howl": (damage: 1)}, npcs: [
            (name: "a", npc: "wolf", at: (0, 0, 0)), (name: "b", npc: "wolf", at: (300, 0, 0)), (name: "c", npc: "wolf", at: (0, 300, 0))])"#;
    let finding =
        check("friend-fight", &text, r#"PlayAbility(ability: "howl""#, &text.replace("Anyone", "Threat"), 4);
    assert_eq!(finding.scenario().matches(r#"npc: "wolf""#).count(), 2, "{}", finding.scenario());
}

#[test]
fn lost_step() {
    let mended = wolf(
        &format!(
            r#"Sequence(when: [Every(seconds: 2)], children: [PlayAbility(ability: "howl")]),
            Sequence(when: [Once], interruptible: false, children: [Wait(seconds: 3), Emit(name: "phase two")]), {BITE}"#
        ),
        "",
    );
    check("lost-step", &mended.replace("interruptible: false, ", ""), "Sequence(when: [Once]", &mended, 4);
}

#[test]
fn flood_of_summons() {
    let text = r#"[Tree(name: "t", root: Summon(npc: "slime", count: 40)), Npc(name: "slime", tree: "t")]"#;
    check("flood", text, "Summon", &text.replace("Summon(npc: \"slime\", count: 40)", "Patrol"), 1000);
}

#[test]
fn flood_of_signals() {
    let criers =
        String::from_iter((0..100).map(|n| format!(r#"(name: "n{n}", npc: "crier", at: ({n}, 0, 0)),"#)));
    let text = format!(
        r#"[Tree(name: "t", on: [(signal: "alarm", then: [Send(to: Friends(3000), signal: "alarm")])], root: Patrol),
        Npc(name: "crier", tree: "t", faction: "town"),
        Scenario(name: "s", duration: 3, script: [(1, Signal(npc: "n0", signal: "alarm"))], npcs: [{criers}])]"#
    );
    let finding = check("flood", &text, "Send", &text.replace("then:", "when: [Once], then:"), 1000);
    assert!(finding.scenario().matches(r#"npc: "crier""#).count() < 20, "{}", finding.scenario());
}

#[test]
fn a_definition_may_allow_a_finding_and_its_children_inherit_that() {
    let fight = format!("Timeout(seconds: 0.8, child: {BITE})");
    let names = |allowed: &str| {
        let text =
            wolf(&fight, &format!("playtest: (allow: [{allowed}])")) + r#"Npc(name: "cub", extends: "wolf")"#;
        Vec::from_iter(playtest(&text, 3).iter().map(Finding::name))
    };
    // Two definitions and six runs, and it is one cause.
    assert_eq!(names(r#""free-kill""#), ["never-lands"]);
    assert_eq!(names(r#""free-kill", "never-lands""#), [""; 0]);
    let mistake = Content::from_ron(&wolf(BITE, r#"playtest: (allow: ["freekill"])"#)).unwrap_err();
    assert!(mistake.to_string().contains("did you mean `free-kill`?"), "{mistake}");
}

#[test]
fn names_stay_text_in_the_report_and_in_the_scenario() {
    let odd = r#"../w\u{1b}[2J\u{202e}\n\"),"#;
    let text = wolf(&format!("Timeout(seconds: 0.8, child: {BITE})"), "")
        .replace(r#"Npc(name: "wolf""#, &format!(r#"Npc(name: "{odd}""#));
    let findings = playtest(&text, 2);
    let report = findings.to_string();
    assert!(report.chars().all(|c| matches!(c, ' '..='~' | '\n' | '\u{fffd}')), "{report:?}");
    assert!(report.contains(r#"name: "never-lands----w--2j-"#), "{report}");
    assert_fails_again(&loader(&text), findings.iter().find(|each| each.name() == "never-lands").unwrap());
}

#[test]
fn it_plays_in_metres_with_y_up() {
    let text = wolf(BITE, "leash: (unreachable_after: 1000)")
        + r#"Scenario(name: "s", duration: 1, units_per_metre: 1, up: Y,
            npcs: [(name: "w", npc: "wolf", at: (3, 7, -40), with: {}), (name: "far", npc: "wolf", at: (900, 0, 0))])"#;
    let findings = playtest(&text, 40);
    let finding = findings.iter().find(|each| each.name() == "free-kill").unwrap();
    assert_fails_again(&loader(&text), finding);
}

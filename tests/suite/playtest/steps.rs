//! The steps that a finding's scenario may hold.

use aggro::testing::{Options, Sandbox};

use super::*;

fn fight(branches: &str, script: &str) -> Content {
    let scenario = format!(
        r#"Scenario(name: "s", duration: 20, abilities: {{"bite": (damage: 1)}}, actors: [(name: "ann", at: (600, 0, 0))],
        npcs: [(name: "w", npc: "wolf", at: (0, 0, 0))], script: [(0, Damage(from: "ann", to: "w", amount: 1, every: 1)), {script}])"#
    );
    Content::from_ron(&(wolf(branches, "") + &scenario)).unwrap()
}

#[test]
fn refused_casts_do_not_start_until_the_time_is_up() {
    let script = r#"(0, RefuseCasts(npc: "w", seconds: 5)), (4.9, ExpectEvents(event: "ability", at_most: 0)),
        (8, ExpectEvents(event: "ability", phase: "end"))"#;
    Suite::new(&fight(BITE, script)).assert();
}

#[test]
fn a_save_and_restore_in_mid_fight_changes_nothing() {
    let story = |script: &str| {
        let mut sandbox = Sandbox::scenario(&fight(BITE, script), "s").unwrap();
        let entries = sandbox.play().drain_entries().filter(|entry| entry.event().is_some());
        Vec::from_iter(entries.map(|entry| format!("{entry:?}")))
    };
    assert_eq!(story("(0.5, SaveAndRestore), (3.3, SaveAndRestore)"), story(""));
    assert!(story("").len() > 20);
}

#[test]
fn an_expectation_of_no_finding_asks_only_about_its_kind_and_its_npc_so_far() {
    let broken = r#"Sequence(children: [MoveToTarget, PlayAbility(ability: "claw")])"#;
    for (step, holds) in [
        ("(20, ExpectNoFinding())", false),
        (r#"(20, ExpectNoFinding(name: "stuck", npc: "w"))"#, false),
        (r#"(9, ExpectNoFinding(name: "stuck"))"#, true),
        (r#"(20, ExpectNoFinding(name: "flood"))"#, true),
        (r#"(20, ExpectNoFinding(npc: "ann"))"#, true),
    ] {
        assert_eq!(Suite::new(&fight(broken, step)).run().unwrap().passed(), holds, "{step}");
    }
}

#[test]
fn a_signal_whose_branch_ends_with_a_change_of_sides_is_no_lost_step() {
    let branches = format!(
        r#"Sequence(when: [On(signal: "go")], children: [Wait(seconds: 5), Emit(name: "done")]), {BITE}"#
    );
    let script = r#"(1, Signal(npc: "w", signal: "go")), (2, SetOwner(npc: "w", owner: "ann")), (2, SetOwner(npc: "w")),
        (20, ExpectEvents(event: "emit", at_most: 0)), (20, ExpectNoFinding(name: "lost-step"))"#;
    Suite::new(&fight(&branches, script)).assert();
}

#[test]
fn a_reload_at_any_tick_of_a_branch_or_just_after_it_loses_no_step() {
    let branches =
        format!(r#"Sequence(when: [Once], children: [Wait(seconds: 0.3), Emit(name: "done")]), {BITE}"#);
    for tick in 0..16 {
        let script = format!(
            r#"({}, Reload), (6, ExpectEvents(event: "emit")), (6, ExpectNoFinding(name: "lost-step"))"#,
            f64::from(tick) / 20.0
        );
        Suite::new(&fight(&branches, &script)).assert();
    }
}

#[test]
fn a_resumed_run_finds_what_the_whole_one_does() {
    let content = fight(
        r#"Sequence(children: [MoveToTarget, PlayAbility(ability: "claw")])"#,
        "(20, ExpectNoFinding())",
    );
    let failure = |sandbox: &mut Sandbox| {
        sandbox.play().trace().lines().find(|line| line.contains("FAILED")).map(String::from)
    };
    let whole = failure(&mut Sandbox::scenario(&content, "s").unwrap());
    let save = Sandbox::scenario(&content, "s").unwrap().run_until(7.0).save().unwrap();
    assert_eq!(failure(&mut Sandbox::resume(&content, save, Options::default()).unwrap()), whole);
    assert!(whole.unwrap().contains("stuck at 1"));
}

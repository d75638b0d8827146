//! The files in `trees/`.

use aggro::testing::{Options, Sandbox, Suite};

use crate::stage::*;

#[test]
fn they_load_with_no_warning() {
    assert_eq!(shipped().warnings().to_string(), "");
}

#[test]
fn every_scenario_has_expectations_and_they_hold() {
    let content = shipped();
    let report = Suite::new(&content).run().unwrap().to_string();
    assert!(report.contains(&format!("\n{} passed, 0 failed", content.scenarios().len())), "{report}");
}

#[test]
fn every_scenario_tells_its_story_and_tells_it_on_both_engines() {
    let content = shipped();
    for name in content.scenarios() {
        play_content(&content, name);
        let mut detailed = Options::default();
        detailed.detail = true;
        let mut sandbox = Sandbox::with_options(&content, Some(name), detailed).unwrap();
        let trace = sandbox.play().trace();
        // The long ones keep their turning points and their totals.
        let keeps = |line: &&str| match name {
            "moba" => line.contains("  death  ") && !line.split("death").next().unwrap().contains('#'),
            "dungeon-hard" | "dungeon-mythic" => ["target", "death", "emit", "leash", "reset"]
                .iter()
                .any(|kind| line.contains(&format!("  {kind}  "))),
            _ => true,
        };
        let story: String = trace.lines().filter(keeps).flat_map(|line| [line, "\n"]).collect();
        insta::assert_snapshot!(name, format!("{story}\n{}", sandbox.summary()));
    }
}

#[test]
fn the_same_seed_gives_the_same_bytes_and_another_gives_another_roam() {
    let run = |seed| {
        Sandbox::with_options(&shipped(), Some("patrols"), options(|options| options.seed = Some(seed)))
            .unwrap()
            .play()
            .trace()
    };
    let roam = |seed| {
        run(seed).lines().rfind(|line| line.contains("roams") && line.contains("probe")).unwrap().to_owned()
    };
    assert_eq!(run(1), run(1));
    assert_ne!(roam(1), roam(2));
}

#[test]
fn a_graph_keeps_the_user_s_text_as_text() {
    let tree = r#"Tree(name: "t", root: Sequence(name: "a\"] -> &amp; \\N", when: [Once], services: [CheckLeash], children: [Emit(name: "x")]))"#;
    insta::assert_snapshot!(content(tree).to_dot("t").unwrap());
}

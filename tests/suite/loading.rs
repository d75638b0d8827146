//! Files as people type and save them, and files damaged at random.

use aggro::testing::Sandbox;
use aggro::{Content, Loader};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PLAIN: &str = r#"[Tree(name: "волк", root: Patrol), // a comment
Npc(name: "狼", tree: "волк", patrol: Waypoint, level: 5),
Scenario(name: "s", duration: 5, probe_every: 1, npcs: [(name: "n", npc: "狼", at: (0, 10, 0), patrol_points: [(500, 0, 0)])])]"#;

fn story(bytes: impl AsRef<[u8]>) -> String {
    Sandbox::scenario(&Loader::new().text("a.ron", bytes).load().unwrap(), "s").unwrap().play().trace()
}

#[test]
fn every_way_of_typing_and_saving_a_file_means_the_same() {
    let wanted = story(PLAIN);
    assert!(wanted.contains("at (400, 10, 0)"));
    for (plain, other) in [
        ("Patrol)", "Patrol(),)"),
        ("Patrol)", "Patrol((wait_min: Some(2))) /* a /* nested */ comment */)"),
        ("level: 5", "level:\t5.0, faction: None"),
        ("(0, 10, 0)", "[0.0, 1e1, -0,]"),
        ("500", "0x1_F4"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("[Tree", "\u{feff}#![enable(implicit_some)]\n[Tree"),
        ("[Tree", "# ! [ enable(implicit_some, /* ] */ unwrap_newtypes) ]\n#![type = \"Vec<[u8; 2]>\"][Tree"),
        ("level: 5", "level:\u{200e}5u32"),
        ("(0, 10, 0)", "Vec3(0f32, 10i8, 0.0f64)"),
        ("name: \"s\"", "name: \"\\\r\n    s\""),
        ("\"волк\"", "\"во\nлк\""),
        ("name: \"n\"", "name:\u{a0}r#\"n\"#"),
        ("npc: \"狼\"", r#"npc: "\u{72fc}""#),
    ] {
        assert_eq!(story(PLAIN.replace(plain, other)), wanted, "{other}");
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            story(format!("\u{feff}{PLAIN}").encode_utf16().flat_map(order).collect::<Vec<u8>>()),
            wanted
        );
    }
}

#[test]
fn none_means_not_given_in_every_field() {
    let wanted = story(PLAIN);
    for (plain, other) in [
        ("level: 5", "level: 5, leash: None, threat: (decay: None), attributes: None"),
        ("duration: 5", "duration: 5, step: None, units_per_metre: None, actors: None, script: None"),
        ("at: (0, 10, 0)", "at: (0, 10, 0), facing: None"),
        ("root: Patrol", "blackboard: None, root: Patrol(wait_min: None, wait_max: Some(None))"),
    ] {
        assert_eq!(story(PLAIN.replace(plain, other)), wanted, "{other}");
    }
    let branch =
        |fields: &str| story(PLAIN.replace("Patrol)", &format!("Sequence({fields}children: [Patrol]))")));
    assert_eq!(branch("when: None, services: None, abort: None, name: None, "), branch(""));

    let crowd: String =
        (0..2000).map(|n| format!(r#"(name: "{n}", npc: "n", at: (0, 0, 0), facing: None),"#)).collect();
    let content = Content::from_ron(&format!(
        r#"[Npc(name: "n"), Scenario(name: "parent", duration: 1, step: 0.5, probe_every: 1, npcs: [{crowd}]),
        Scenario(name: "s", extends: "parent", step: None, npcs: None, probe_every: None)]"#
    ));
    let mut sandbox = Sandbox::scenario(&content.unwrap(), "s").unwrap();
    assert!(sandbox.play().summary().contains("ticks:     3\nnpcs:      2000"), "{}", sandbox.summary());
    assert!(!sandbox.trace().contains("probe"));
}

#[test]
fn a_definition_inherits_field_by_field() {
    let content = Content::from_ron(r#"[
        Npc(name: "child", extends: "parent", patrol: None, attributes: {"health": 0}, leash: (radius: 2000)),
        Npc(name: "parent", class: "Orc", category: Elite, patrol: Waypoint, attributes: {"health": 9, "speed": 3}, leash: (regen: 0)),
    ]"#).unwrap();
    let mut sandbox = Sandbox::new(&content).unwrap();
    let npc = sandbox.add_npc("n", "child", [0.0; 3]).unwrap().npc("n").unwrap();
    let (definition, leash) = (npc.definition(), *npc.leash().rules());
    assert_eq!(
        (definition.class(), definition.category(), npc.patrol_mode()),
        (Some("Orc"), aggro::Category::Elite, aggro::PatrolMode::None)
    );
    assert!(definition.attributes().eq([("health", 0.0), ("speed", 3.0)]));
    assert_eq!((leash.radius, leash.soft_radius, leash.regen), (2000.0, 1500.0, 0.0));
}

#[test]
fn a_folder_is_read_to_any_depth_and_each_file_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("deep")).unwrap();
    for (name, text) in [
        ("deep/A.RON", r#"Npc(name: "n", tree: "t")"#),
        ("t.ron", r#"Tree(name: "t", root: Patrol)"#),
        (".#t.ron", "?"),
        ("notes.txt", "?"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let content = Loader::new().path(folder.path()).path(folder.path().join("t.ron")).load().unwrap();
    assert_eq!(content.definitions().len(), 1);
    assert!(Content::load(folder.path().join("absent")).unwrap_err().to_string().contains("cannot read"));
}

pub fn shipped_files() -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new("trees").sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().display().to_string(), std::fs::read(file.path()).unwrap())).collect()
}

const SPLINTERS: [&str; 20] = [
    "",
    "(",
    ")",
    "[",
    "]",
    "{",
    ",",
    ":",
    "\"",
    "\\",
    "/*",
    "-",
    "0",
    "9999999999999999999999",
    "1e38",
    "NaN",
    "None",
    "é",
    "Patrol",
    "\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mutated_file_loads_and_runs_or_gives_a_diagnostic(
        file in any::<prop::sample::Index>(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12usize, prop::sample::select(&SPLINTERS[..]), any::<bool>()), 1..3),
    ) {
        let mut files = shipped_files();
        let (_, bytes) = file.get_mut(&mut files);
        for (place, length, splinter, whole_word) in edits {
            let in_word = |at: &usize| bytes[*at].is_ascii_alphanumeric();
            let at = place.index(bytes.len());
            let word = (0..at).rev().take_while(in_word).last().unwrap_or(at)..(at..bytes.len()).find(|at| !in_word(at)).unwrap_or(at);
            bytes.splice(if whole_word { word } else { at..(at + length).min(bytes.len()) }, splinter.bytes());
        }
        let mut loader = Loader::new();
        files.iter().for_each(|(name, bytes)| _ = loader.text(name, bytes));
        match loader.load() {
            Ok(content) => content.scenarios().for_each(|name| _ = Sandbox::scenario(&content, name).unwrap().run_for(1.5)),
            Err(mistakes) => {
                prop_assert!(mistakes.iter().all(|each| each.location.is_some() && !each.cure.is_empty()));
                prop_assert!(mistakes.to_string().contains("error: "));
            }
        }
    }
}

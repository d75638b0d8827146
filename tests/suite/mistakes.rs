//! Each kind of mistake is found, placed and given a cure, and brings no false ones in its wake.

use aggro::{Content, Diagnostics, Loader};

fn briefly(diagnostics: &Diagnostics) -> String {
    let place = |each: &aggro::Diagnostic| each.location.as_ref().map_or(String::new(), ToString::to_string);
    diagnostics.iter().map(|each| format!("{} {} | {}\n", place(each), each.message, each.cure)).collect()
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    briefly(&Loader::new().text("a.ron", text).load().unwrap_err())
}

#[test]
fn every_mistake_of_every_file_is_told_in_one_pass() {
    insta::assert_snapshot!(
        briefly(&Content::load("tests/fixtures/mistakes").unwrap_err())
            .replace("tests/fixtures/mistakes/", "")
    );
}

#[test]
fn broken_syntax_is_told_in_plain_words() {
    let texts: [&[u8]; 19] = [
        b"Tree(name: \"t\", root: Sequence(children: [Patrol))",
        b"Tree(name: \"t\" root: Patrol)",
        b"Tree(name: \"t,\nroot: Emit(name: \"x\"))",
        b"Tree(name = \"t\")",
        b"Tree(name: 'wolf')",
        b"Tree(name: 't', root: Patrol)",
        b"Npc(name: \"n\", level: 5s)",
        b"# a comment",
        b"[Npc(name: \"n\") /* open",
        b"[Npc(name: \"n\"),",
        b"\nNpc(name: \"caf\xe9\")",
        b"[\0]\0",
        b"/\0/\0 \0",
        b"\xff\xfe\0\0[\0\0\0]\0\0\0",
        b"\xff\xfe[\0]",
        b"#![enable(implicit_some)\nTree(name: \"t\", root: Patrol)",
        b"#![enable(implicit_some)\n[Tree(name: \"t\", root: Patrol)]",
        b"Npc(name: \"n\", level: 5s,\nclass: ,\nkind: \"\\q\";\ntree:\nfaction: \"f\")",
        b"Npc(name: \"n\"))",
    ];
    insta::assert_snapshot!(texts.map(refusal).concat());
}

#[test]
fn a_diagnostic_shows_its_source_line_even_in_a_huge_one() {
    let text = |padding| format!("Tree(name: \"é\",{}\troot: patrol)", " ".repeat(padding));
    let shown = |padding| Content::from_ron(&text(padding)).unwrap_err().to_string();
    insta::assert_snapshot!(format!("{}\n\n{}", shown(0), shown(100_000)));
}

#[test]
fn a_diagnostic_cannot_drive_a_terminal() {
    let name = "\u{1b}[2J\u{9b}\u{202e}\u{2028}\u{2067}";
    let text = format!(r#"[Tree(name: "{name}a", root: Patrol), Npc(name: "n", tree: "{name}\n")]"#);
    let shown = Loader::new().text(name, text).load().unwrap_err().to_string();
    assert!(shown.chars().all(|c| matches!(c, ' '..='~' | '\n' | '\u{fffd}')), "{shown:?}");
    assert!(
        shown.starts_with("error: unknown tree `\u{fffd}[2J\u{fffd}\u{fffd}\u{fffd}\u{fffd}\u{fffd}`\n"),
        "{shown}"
    );
}

#[test]
fn a_field_that_must_be_given_cannot_be_none() {
    for (text, field) in [
        (r#"Tree(name: "t", root: None)"#, "root"),
        (r#"Tree(name: "t", root: Invert(child: None))"#, "child"),
        (r#"Tree(name: "t", root: Subtree(tree: None))"#, "tree"),
        (r#"Tree(name: "t", root: Emit(name: None))"#, "name"),
        (r#"Scenario(name: "s", duration: 1, actors: [(name: "a", at: None)])"#, "at"),
    ] {
        let refusal = refusal(text);
        assert!(
            refusal.contains(&format!("missing field `{field}`")) && refusal.lines().count() == 1,
            "{refusal}"
        );
    }
}

#[test]
fn a_broken_file_brings_no_false_mistakes_however_many_use_its_names() {
    let users: String = (0..300).map(|n| format!(r#"Npc(name: "{n}", tree: "t"),"#)).collect();
    let mistakes = Loader::new().text("a.ron", r#"Tree(name: "t", root: "#).text("b.ron", users).load();
    assert_eq!(
        briefly(&mistakes.unwrap_err()),
        "a.ron:1:23 the file ends where a value should be | finish the item\n"
    );
}

#[test]
fn a_file_of_nothing_but_mistakes_is_read_to_its_end() {
    for line in ["\\\"\n", "r#\"\n", "(]\n", "@\n", "'", "a: ", "{1\n"] {
        let mistakes = refusal(format!("[{}", line.repeat(100_000)));
        assert!((1..=100).contains(&mistakes.lines().count()), "{line}");
    }
}

#[test]
fn warnings_do_not_stop_the_load() {
    let content = Content::from_ron(
        r#"[
        Tree(name: "t", root: Selector(services: [CheckLeash], children: [
            Sequence(when: [HasThreat], children: [Repeat(child: PlayAbility(ability: "bite")), Emit(name: "never")]),
            ForceSuccess(child: Patrol),
            Wait(seconds: 1),
        ])),
        Npc(name: "n", tree: "t", abilities: ["Bite"]),
    ]"#,
    );
    insta::assert_snapshot!(briefly(content.unwrap().warnings()));
}

#[test]
fn the_limits_are_exact_and_refused_by_name() {
    let nested = |levels: usize| {
        format!(
            r#"Tree(name: "t", root: {}Patrol{})"#,
            "Invert(child: ".repeat(levels - 1),
            ")".repeat(levels - 1)
        )
    };
    let wide = |nodes: usize| {
        format!(r#"Tree(name: "t", root: Sequence(children: [{}]))"#, "Despawn,".repeat(nodes - 1))
    };
    assert!(Content::from_ron(&nested(64)).is_ok() && Content::from_ron(&wide(65_535)).is_ok());
    let doubled = format!("{}Patrol{}", "Sequence((children: Some([".repeat(63), "])))".repeat(63));
    Content::from_ron(&format!(r#"[Tree((name: "t", root: {doubled}))]"#)).unwrap();
    assert!([65, 100_000].iter().all(|&levels| refusal(nested(levels)).contains("64 levels")));
    assert!(refusal(wide(65_536)).contains("65,535 nodes"));
    assert!(refusal(vec![b' '; (16 << 20) + 1]).contains("16 MiB"));

    let link = |n| {
        format!(
            r#"Tree(name: "t{n}", root: Sequence(children: [Subtree(tree: "t{0}"), Subtree(tree: "t{0}")])),"#,
            n + 1
        )
    };
    let doubling =
        refusal(format!(r#"[{} Tree(name: "t200", root: Patrol)]"#, (0..200).map(link).collect::<String>()));
    assert!(doubling.contains("65,535 nodes") && doubling.lines().count() == 1, "{doubling}");
}

#[test]
fn a_small_file_cannot_multiply_into_all_the_memory_there_is() {
    let long = "x".repeat(1 << 20);
    let heirs =
        |kind: &str| String::from_iter((0..200).map(|i| format!(r#"{kind}(name: "{i}", extends: "a"),"#)));
    let uses = r#"Subtree(tree: "a"),"#.repeat(200);
    for items in [
        format!(r#"Npc(name: "a", attributes: {{"{long}": 1}}), {}"#, heirs("Npc")),
        format!(r#"Scenario(name: "a", duration: 1, abilities: {{"{long}": ()}}), {}"#, heirs("Scenario")),
        format!(
            r#"Tree(name: "a", root: Emit(name: "{long}")), Tree(name: "b", root: Sequence(children: [{uses}]))"#
        ),
    ] {
        let refusal = aggro::Content::from_ron(&format!("[{items}]")).unwrap_err().to_string();
        assert_eq!(refusal.matches("the limit is 128 MiB").count(), 1, "{refusal:.300}");
    }
}

#[test]
fn a_script_s_unknown_key_is_found_at_load() {
    let text = r#"Npc(name: "n"), Scenario(name: "s", duration: 1, npcs: [(name: "n", npc: "n", at: (0, 0, 0))],
script: [(0, SetKey(npc: "n", key: "patrolindex", value: 1))])"#;
    assert_eq!(
        refusal(format!("[{text}]")),
        "a.ron:2:36 unknown key `patrolindex` | did you mean `PatrolIndex`?\n"
    );
}

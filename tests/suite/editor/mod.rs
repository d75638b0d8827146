//! `aggro lsp`, driven over standard input and output.

mod client;
mod completion;
mod damaged;
mod protocol;
mod refactoring;

use serde_json::{Value, json};

use client::{Editor, range_text};

const TREES: &str = r#"[
    Tree(name: "hunt", blackboard: {"prey": Actor(None), "phase": Int(1)}, root: Selector(children: [
        Sequence(name: "bite", when: [Check(key: "phase")], children: [PlayAbility(ability: "bite")]),
        Subtree(tree: "rest", with: {"phase": Key("phase")}),
    ])),
    Tree(name: "rest", blackboard: {"phase": Int(0), "bed": Vector(0, 0, 0)}, root: Set(key: "phase", value: 2)),
]"#;

const NPCS: &str = r#"Npc(name: "wolf", tree: "hunt", abilities: ["bite", "howl"], faction: "beasts")
Npc(name: "alpha", extends: "wolf")
Zone(name: "wood", routes: {"trail": [(0, 0, 0)]}, spawn_points: [(name: "den", npc: "wolf", at: (0, 0, 0))])
Scenario(name: "pull", duration: 1, zone: "wood", actors: [(name: "ann", at: (0, 0, 0))],
    npcs: [(name: "grey", npc: "alpha", at: (0, 0, 0))],
    script: [(0, SetKey(npc: "grey", key: "phase", value: 2))])"#;

fn in_the_wood() -> Editor {
    Editor::start(&[("trees.ron", TREES), ("deep/npcs.ron", NPCS)])
}

#[test]
fn diagnostics_follow_unsaved_buffers_and_the_disk_across_files() {
    let mut editor = Editor::start(&[("npc.ron", r#"Npc(name: "n", tree: "t")"#)]);
    let unknown = ["npc.ron 0:21-0:24 unknown tree `t`"];
    editor.expect_diagnostics(&unknown);
    editor.open("new/tree.ron", r#"Tree(name: "t", root: Patroll)"#);
    editor.expect_diagnostics(&["new/tree.ron 0:22-0:29 unknown node `Patroll`"]);
    editor.edit("new/tree.ron", r#"Tre(name: "t", root: Patrol)"#);
    editor.expect_diagnostics(&["new/tree.ron 0:0-0:3 unknown item `Tre`"]);
    editor.edit("new/tree.ron", r#"Tree(name: "t", root: Patrol)"#);
    editor.expect_diagnostics(&[]);
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("new/tree.ron")}}));
    editor.expect_diagnostics(&unknown);

    editor.save("tree.ron", r#"Tree(name: "t", root: Selector(children: [Repeat(child: Patrol), ForceSuccess(child: Patrol), Despawn]))"#);
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    editor.expect_diagnostics(&["tree.ron 0:94-0:101 this branch can never run"]);
    editor.save("tree.ron", b"Tree(name: \"t\", root: Patrol) // caf\xe9");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    editor.expect_diagnostics(&["tree.ron 0:36-0:37 this is not UTF-8, or UTF-16 with a byte-order mark"]);
    std::fs::remove_file(editor.path("tree.ron")).unwrap();
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.uri("npc.ron")}}));
    editor.expect_diagnostics(&unknown);
}

#[test]
fn files_that_are_not_the_content_are_left_alone() {
    let broken = r#"Npc(name: "n", level: -1)"#;
    let scene = r#"(entities: {1: (components: {"Tree": Tree(name: "oak")})"#;
    let files = [
        ("ai/a.ron", broken),
        ("ai/scene.scn.ron", scene),
        ("ai/forest.ron", "[Tree(height: 5, leaves: 100), Rock(size: 1)]"),
        ("ai/.old/a.ron", broken),
        ("ai/target/CACHEDIR.TAG", ""),
        ("ai/target/a.ron", broken),
        ("fixtures/a.ron", broken),
    ];
    let mut editor = Editor::start_with(&["ai"], Some(""), &files);
    for (name, text) in &files[1..] {
        editor.open(name, text);
        for method in ["completion", "hover", "documentSymbol"] {
            assert_eq!(editor.ask(method, name, (0, 2)), Value::Null, "{name}");
        }
    }
    editor.open("ai/a.ron", &format!("\n{broken}"));
    editor.expect_diagnostics(&["ai/a.ron 1:22-1:24 -1 is out of range"]);
}

#[test]
fn with_no_workspace_a_file_is_checked_with_its_folder() {
    let files = [("ai/trees.ron", TREES), ("other/trees.ron", TREES)];
    let mut editor = Editor::start_with(&[], None, &files);
    editor.open("ai/npc.ron", r#"Npc(name: "a", tree: "rest") Npc(name: "b", tree: "x")"#);
    editor.expect_diagnostics(&["ai/npc.ron 0:50-0:53 unknown tree `x`"]);
}

#[test]
fn positions_count_utf_16_units_whatever_the_line_ending() {
    for (start, newline) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
        let text = format!(
            r#"{start}Npc(name: "é狼🐺", tree: "🐺"){newline}// 🐺{newline}Tree(name: "🐺", root: /* é狼🐺 */ Patroll){newline}"#
        );
        let mut editor = Editor::start(&[("a.ron", &text)]);
        editor.expect_diagnostics(&["a.ron 2:34-2:41 unknown node `Patroll`"]);
        editor.open("a.ron", &text.replace("Patroll", "Patrol"));
        editor.expect_diagnostics(&[]);

        let shift = start.chars().count() as u32;
        let found = editor.ask("references", "a.ron", (2, 12));
        assert_eq!(
            places(&editor, &found),
            [format!("a.ron 0:{}-0:{}", 24 + shift, 28 + shift), "a.ron 2:11-2:15".into()]
        );
        assert_eq!(range_text(&editor.ask("hover", "a.ron", (2, 34))["range"]), "2:34-2:40");
        assert_eq!(editor.ask("hover", "a.ron", (2, 33)), Value::Null);
        let offered = editor.ask("completion", "a.ron", (2, 37));
        assert_eq!(range_text(&offered[0]["textEdit"]["range"]), "2:34-2:37");
    }
}

fn places(editor: &Editor, locations: &Value) -> Vec<String> {
    let place = |each: &Value| format!("{} {}", editor.name_of(&each["uri"]), range_text(&each["range"]));
    locations.as_array().unwrap().iter().map(place).collect()
}

/// Asks with the cursor at `|`, which `marked` puts in a part of the file's text.
fn ask_in(editor: &mut Editor, method: &str, marked: &str) -> Value {
    let plain = marked.replace('|', "");
    let (name, text) = if TREES.contains(&plain) { ("trees.ron", TREES) } else { ("deep/npcs.ron", NPCS) };
    editor.ask_at_mark(method, name, &text.replacen(&plain, marked, 1))
}

#[test]
fn a_name_leads_to_its_declaration_in_any_file() {
    let mut editor = in_the_wood();
    for (marked, wanted) in [
        (r#"tree: "h|unt""#, "trees.ron 1:15-1:21"),
        (r#"tree: "|rest""#, "trees.ron 5:15-5:21"),
        (r#"extends: "wolf|""#, "deep/npcs.ron 0:10-0:16"),
        (r#"zone: "w|ood""#, "deep/npcs.ron 2:11-2:17"),
        (r#"SetKey(npc: "g|rey""#, "deep/npcs.ron 4:18-4:24"),
        (r#""grey", key: "p|hase""#, "trees.ron 1:57-1:64"),
        (r#"Key("p|hase")"#, "trees.ron 1:57-1:64"),
        (r#"with: {"p|hase""#, "trees.ron 5:36-5:43"),
        (r#"ability: "b|ite""#, "deep/npcs.ron 0:44-0:50"),
    ] {
        let found = ask_in(&mut editor, "definition", marked);
        assert_eq!(places(&editor, &found), [wanted], "{marked}");
    }
}

#[test]
fn references_are_to_one_thing_and_not_to_all_of_that_name() {
    let mut editor = in_the_wood();
    for (marked, wanted) in [
        (
            r#"name: "w|olf""#,
            &["deep/npcs.ron 0:10-0:16", "deep/npcs.ron 1:28-1:34", "deep/npcs.ron 2:85-2:91"][..],
        ),
        (r#"Set(key: "p|hase""#, &["trees.ron 3:37-3:44", "trees.ron 5:36-5:43", "trees.ron 5:93-5:100"]),
        (
            r#"Check(key: "p|hase""#,
            &["deep/npcs.ron 5:42-5:49", "trees.ron 1:57-1:64", "trees.ron 2:49-2:56", "trees.ron 3:50-3:57"],
        ),
    ] {
        let found = ask_in(&mut editor, "references", marked);
        assert_eq!(places(&editor, &found), wanted, "{marked}");
    }
}

#[test]
fn hover_explains_nodes_fields_and_names() {
    let mut editor = in_the_wood();
    for (marked, says) in [
        ("Play|Ability", "wait_for_end: true"),
        ("Sele|ctor", "Composite. Tries its children in order"),
        ("abi|lity:", "It must be given."),
        ("wh|en:", "Takes decorators. The default is `[]`."),
        ("dura|tion:", "Takes a number."),
        ("Set|Key", "SetKey(npc, key, value, actor)"),
        (r#"Check(key: "ph|ase""#, "```ron\n\"phase\": Int(1)\n```"),
        (r#"extends: "w|olf""#, r#"Npc(name: "wolf", tree: "hunt""#),
    ] {
        let hover = ask_in(&mut editor, "hover", marked);
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|text| text.contains(says)),
            "{marked}: {hover}"
        );
    }
}

#[test]
fn the_outline_has_items_keys_and_nodes_even_with_a_bracket_left_open() {
    fn briefly(symbols: &Value) -> String {
        let one = |symbol: &Value| match (symbol["name"].as_str().unwrap(), briefly(&symbol["children"])) {
            (name, inner) if inner.is_empty() => name.to_owned(),
            (name, inner) => format!("{name}({inner})"),
        };
        symbols.as_array().into_iter().flatten().map(one).collect::<Vec<_>>().join(" ")
    }
    let mut editor = in_the_wood();
    assert_eq!(
        briefly(&editor.ask("documentSymbol", "deep/npcs.ron", (0, 0))),
        "wolf alpha wood(trail den) pull(ann grey)"
    );
    for text in [TREES.into(), TREES.replace(r#""bite")]),"#, r#""bi"#), TREES.replace("    ])),\n", "")] {
        editor.edit("trees.ron", &text);
        assert_eq!(
            briefly(&editor.ask("documentSymbol", "trees.ron", (0, 0))),
            "hunt(prey phase Selector(bite(PlayAbility) rest)) rest(phase bed Set)"
        );
    }
}

#[test]
fn a_bad_message_gets_an_error_and_the_exit_code_tells_of_a_shutdown() {
    let mut editor = in_the_wood();
    assert_eq!(editor.request("textDocument/formatting", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!({"position": 1})).unwrap_err().code, -32602);
    editor.notify("textDocument/didChange", json!([]));
    assert_eq!(editor.ask("hover", "absent.ron", (0, 0)), Value::Null);
    assert_eq!(editor.ask("hover", "trees.ron", (u32::MAX, u32::MAX)), Value::Null);
    editor.request("shutdown", Value::Null).unwrap();
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(in_the_wood().exit(), Some(1));
}

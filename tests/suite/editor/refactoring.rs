//! Rename, quick fixes and workspace symbols.

use serde_json::{Value, json};

use super::client::{Editor, range_text};
use super::{NPCS, TREES, in_the_wood};

/// What a workspace edit makes of a file, whose text is ASCII.
fn edited(editor: &Editor, edit: &Value, name: &str, text: &str) -> String {
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    let mut changes = edit["changes"][editor.uri(name).as_str()].as_array().cloned().unwrap_or_default();
    changes.sort_by_key(|change| offset(&change["range"]["start"]));
    let mut result = text.to_owned();
    for change in changes.iter().rev() {
        let range = offset(&change["range"]["start"])..offset(&change["range"]["end"]);
        result.replace_range(range, change["newText"].as_str().unwrap());
    }
    result
}

/// Renames what is at the first `old` in a file.
fn rename(editor: &mut Editor, name: &str, text: &str, old: &str, new: &str) -> Result<Value, String> {
    let before = &text[..text.find(&format!("{old:?}")).unwrap()];
    let position = json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len() + 1});
    let params = json!({"textDocument": {"uri": editor.uri(name)}, "position": position, "newName": new});
    editor.request("textDocument/rename", params).map_err(|error| error.message)
}

#[test]
fn a_rename_changes_one_thing_in_every_file_and_no_namesake() {
    let mut editor = in_the_wood();
    let edit = rename(&mut editor, "trees.ron", TREES, "phase", "stage").unwrap();
    let wanted = TREES.replacen("phase", "stage", 2).replace(r#"Key("phase")"#, r#"Key("stage")"#);
    assert_eq!(edited(&editor, &edit, "trees.ron", TREES), wanted);
    assert_eq!(edited(&editor, &edit, "deep/npcs.ron", NPCS), NPCS.replace("phase", "stage"));
    for (old, new, says) in [
        ("phase", "prey", "is taken"),
        ("phase", "TargetActor", "is taken"),
        ("hunt", "rest", "is taken"),
        ("hunt", "", "empty"),
    ] {
        assert!(rename(&mut editor, "trees.ron", TREES, old, new).unwrap_err().contains(says), "{new}");
    }
}

#[test]
fn a_rename_follows_a_name_into_spawned_names_keys_and_expectations() {
    let text = r#"Tree(name: "t", blackboard: {"spell": Ability("zap"), "foe": Actor(None), "line": Text("")}, root: Sequence(children: [
        Set(key: "spell", value: "zap"), Set(key: "line", value: "ann"), PlayAbility(ability: Key("spell")), Summon(npc: "imp"), Face(degrees: 0), FaceTarget(target_key: "TargetActor"),
    ]))
    Npc(name: "imp", tree: "t", abilities: ["zap"], with: {"spell": "zap"})
    Scenario(name: "s", duration: 1, actors: [(name: "ann", at: (0, 0))], npcs: [(name: "red", npc: "imp", at: (0, 0))],
        spawn_points: [(name: "pit", npc: "imp", at: (0, 0))],
        script: [(1, Kill(who: "pit#1")), (1, Kill(who: "imp#2")), (1, ExpectEvents(event: "ability", name: "zap")),
            (1, Expect(npc: "red", key: "foe", equals: "ann"))])"#;
    let mut editor = Editor::start(&[("a.ron", text)]);
    for old in ["zap", "imp", "pit"] {
        let edit = rename(&mut editor, "a.ron", text, old, "new").unwrap();
        assert_eq!(edited(&editor, &edit, "a.ron", text), text.replace(&format!("\"{old}"), "\"new"));
    }
    let (tree, rest) = text.split_once("Npc(").unwrap();
    let edit = rename(&mut editor, "a.ron", &text.replacen("ann", "___", 1), "ann", "bo").unwrap();
    assert_eq!(edited(&editor, &edit, "a.ron", text), format!("{tree}Npc({}", rest.replace("ann", "bo")));
    assert!(
        rename(&mut editor, "a.ron", text, "TargetActor", "x").unwrap_err().contains("cannot be renamed")
    );
}

#[test]
fn each_did_you_mean_has_a_fix() {
    let right =
        r#"Tree(name: "hunt", root: Wait(seconds: 1)) Npc(name: "wolf", tree: "hunt", category: Boss)"#;
    let mut editor = Editor::start(&[("a.ron", right)]);
    for (word, slip) in [
        ("Wait", "Wiat"),
        ("seconds", "secnds"),
        ("tree: \"hunt\"", "tree: \"hunts\""),
        ("Boss", "Bos"),
        ("Npc", "NPC"),
    ] {
        let wrong = right.replace(word, slip);
        editor.edit("a.ron", &wrong);
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}});
        let params = json!({"textDocument": {"uri": editor.uri("a.ron")}, "range": range, "context": {"diagnostics": []}});
        let actions = editor.request("textDocument/codeAction", params).unwrap();
        assert_eq!(edited(&editor, &actions[0]["edit"], "a.ron", &wrong), right, "{actions}");
    }
}

#[test]
fn workspace_symbols_are_found_by_some_of_their_letters() {
    let mut editor = in_the_wood();
    let found = editor.request("workspace/symbol", json!({"query": "Pe"})).unwrap();
    let briefly = |each: &Value| {
        let place = &each["location"];
        format!(
            "{} in {} {} {}",
            each["name"],
            each["containerName"],
            editor.name_of(&place["uri"]),
            range_text(&place["range"])
        )
    };
    assert_eq!(
        Vec::from_iter(found.as_array().unwrap().iter().map(briefly)),
        [
            r#""prey" in "hunt" trees.ron 1:36-1:42"#,
            r#""phase" in "hunt" trees.ron 1:57-1:64"#,
            r#""phase" in "rest" trees.ron 5:36-5:43"#
        ]
    );
}

#[test]
fn a_rename_follows_shared_and_world_keys_into_expressions() {
    let text = r#"World(keys: {"hour": Float(1)})
    Tree(name: "t", shared: {"min": Int(0)}, root: UtilitySelector(children: [
        Sequence(score: "min + hour", when: [If("min (min, 2) < hour || has_tag(Me, 'min')")], children: [Wait(seconds: Expr("min"))]),
    ]))
    Npc(name: "imp", tree: "t")
    Scenario(name: "s", duration: 1, spawn_points: [(name: "pit", npc: "imp", at: (0, 0), when: "hour > 2")],
        script: [(1, SetWorldKey(key: "hour", value: 3))])"#;
    let mut editor = Editor::start(&[("a.ron", text)]);
    let edit = rename(&mut editor, "a.ron", text, "hour", "clock").unwrap();
    assert_eq!(edited(&editor, &edit, "a.ron", text), text.replace("hour", "clock"));
    let edit = rename(&mut editor, "a.ron", text, "min", "low").unwrap();
    let wanted = text.replace("\"min\"", "\"low\"").replace("min +", "low +").replace("(min,", "(low,");
    assert_eq!(edited(&editor, &edit, "a.ron", text), wanted);
    assert!(rename(&mut editor, "a.ron", text, "min", "so low").unwrap_err().contains("one word"));
}

const CHOOSER: &str = r##"Tree(name: "t", blackboard: {"spell": Ability("zap"), "line": Text(""), "odd": Bool(false), "spot": Vector(0, 0, 0)}, root: Sequence(
        when: [If("spell == 'zap' &&\t\u{20}\x20 odd && \
            line != '\u{e9}' && odd"), If(r#"odd || has_tag(Me, 'imp')"#)],
        children: [
            PlayAbility(ability: Expr("odd ? \'zap\' : 'jab'")), Set(key: "spell", value: Expr("odd ? 'jab' : 'zap'")),
            Summon(npc: Expr("odd ? 'imp' : 'elf'")), Set(key: "line", value: Expr("odd ? 'jab' : 'elf'")),
            PickPlace(key: "spot", among: "posts"), Patrol(path: "posts"),
        ]))
    Npc(name: "imp", tree: "t", abilities: ["zap", "jab"]) Npc(name: "elf", extends: "imp")
    Zone(name: "a", paths: {"posts": [(at: (0, 0, 0))], "own": [(at: (0, 0, 0))]})
    Zone(name: "b", paths: {"posts": [(at: (9, 0, 0))], "own": [(at: (0, 0, 0))]})"##;

#[test]
fn a_rename_follows_a_name_past_escapes_and_into_an_expressions_quotes() {
    let mut editor = Editor::start(&[("a.ron", CHOOSER)]);
    let mut renamed = |old, new| {
        let edit = rename(&mut editor, "a.ron", CHOOSER, old, new)?;
        Ok::<_, String>(edited(&editor, &edit, "a.ron", CHOOSER))
    };
    assert_eq!(renamed("line", "words"), Ok(CHOOSER.replace("line", "words")));
    assert_eq!(renamed("odd", "even"), Ok(CHOOSER.replace("odd", "even")));
    assert_eq!(renamed("zap", "big zap"), Ok(CHOOSER.replace(r"\'zap\'", "'zap'").replace("zap", "big zap")));
    assert_eq!(renamed("imp", "orc"), Ok(CHOOSER.replace("\"imp", "\"orc").replace("? 'imp", "? 'orc")));
    assert!(renamed("zap", "it's").unwrap_err().contains("no quotation mark"));
    // The tree ties the two zones' paths of one name together.
    assert_eq!(renamed("posts", "rounds"), Ok(CHOOSER.replace("posts", "rounds")));
    assert_eq!(renamed("own", "mine"), Ok(CHOOSER.replacen("own", "mine", 1)));
}

#[test]
fn a_did_you_mean_in_an_expression_has_a_fix() {
    let mut editor = Editor::start(&[("a.ron", CHOOSER)]);
    for (word, slip) in [("' && odd", "' && oddd"), ("has_tag", "hastag"), ("? 'imp'", "? 'impp'")] {
        let wrong = CHOOSER.replace(word, slip);
        editor.edit("a.ron", &wrong);
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}});
        let params = json!({"textDocument": {"uri": editor.uri("a.ron")}, "range": range, "context": {"diagnostics": []}});
        let actions = editor.request("textDocument/codeAction", params).unwrap();
        assert_eq!(edited(&editor, &actions[0]["edit"], "a.ron", &wrong), CHOOSER, "{actions}");
    }
}

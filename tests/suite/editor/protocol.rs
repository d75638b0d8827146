//! What an editor may send, leave out or get wrong.

use serde_json::{Value, json};

use super::client::Editor;
use super::{TREES, in_the_wood};

#[test]
fn a_file_whose_only_item_is_misspelt_is_content() {
    let files = [
        ("a.ron", r#"NPC(name: "bear")"#),
        ("b.ron", r#"Creature(name: "boar", faction: "beasts", aggro_radius: 5)"#),
        ("c.ron", r#"Tile(name: "grass")"#),
    ];
    Editor::start(&files)
        .expect_diagnostics(&["a.ron 0:0-0:3 unknown item `NPC`", "b.ron 0:0-0:8 unknown item `Creature`"]);
}

#[test]
fn a_missing_path_is_told_and_folders_may_come_and_go() {
    let mut editor = Editor::start_with(&["nowhere"], Some(""), &[]);
    let told = editor.wait_for(|message| message["method"] == "window/showMessage");
    assert!(told["params"]["message"].as_str().unwrap().ends_with("nowhere`: check the path"), "{told}");

    let files =
        [("one/a.ron", r#"Npc(name: "n", tree: "t")"#), ("two/b.ron", r#"Tree(name: "t", root: Patrol)"#)];
    let mut editor = Editor::start_with(&[], Some("one"), &files);
    let unknown = ["one/a.ron 0:21-0:24 unknown tree `t`"];
    editor.open("two/b.ron", r#"Tree(name: "t", root: Patroll)"#);
    editor.expect_diagnostics(&unknown);
    let two = json!([{"uri": editor.uri("two"), "name": "two"}]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": two, "removed": []}}));
    editor.expect_diagnostics(&["two/b.ron 0:22-0:29 unknown node `Patroll`"]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": two}}));
    editor.expect_diagnostics(&unknown);
}

#[test]
fn it_asks_to_hear_of_a_deleted_folder() {
    let capabilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::start_as(capabilities, &[], Some(""), &[]);
    let request = editor.wait_for(|message| message["method"] == "client/registerCapability");
    let watchers = request["params"]["registrations"][0]["registerOptions"]["watchers"].as_array().unwrap();
    assert!(
        watchers.iter().any(|each| each["globPattern"] == "**/*" && each["kind"].as_u64().unwrap() & 4 != 0)
    );
}

#[test]
fn no_message_ends_it_but_exit() {
    let mut editor = in_the_wood();
    for (text, id, code) in [
        ("{\"id\": 7, ", Value::Null, -32700),
        (r#"{"id": 7}"#, json!(7), -32600),
        ("\"\\", Value::Null, -32700),
    ] {
        editor.send_text(text);
        let refusal = editor.wait_for(|message| message.get("error").is_some());
        assert_eq!((&refusal["id"], &refusal["error"]["code"]), (&id, &json!(code)));
    }
    let document = json!({"uri": editor.uri("a.ron"), "languageId": "ron", "version": 0, "text": r#"/* HALF WHOLE \ud83d */ Npc(name: "n", tree: "x")"#});
    let open = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}).to_string();
    editor.send_text(&open.replace("HALF", r"\ud83d").replace("WHOLE", r"\ud83d\udc3a"));
    editor.expect_diagnostics(&["a.ron 0:39-0:42 unknown tree `x`"]);

    editor.request("shutdown", Value::Null).unwrap();
    assert_eq!(editor.request("workspace/symbol", json!({"query": ""})).unwrap_err().code, -32600);
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn an_editor_gets_markdown_nesting_and_snippets_only_if_it_asks() {
    let offered = |editor: &mut Editor, root: &str, label: &str| {
        let all = editor.ask_at_mark("completion", "a.ron", &format!(r#"Tree(name: "t", root: {root})"#));
        let item = all.as_array().unwrap().iter().find(|item| item["label"] == label).unwrap().clone();
        (item["textEdit"]["newText"].as_str().unwrap().to_owned(), item["insertTextFormat"] == 2)
    };
    let mut plain = Editor::start_as(json!({}), &[], Some(""), &[("trees.ron", TREES)]);
    let hover = plain.ask("hover", "trees.ron", (2, 45));
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(
        hover["contents"]["value"]
            .as_str()
            .is_some_and(|text| text.starts_with("key") && !text.contains("```")),
        "{hover}"
    );
    let symbols = plain.ask("documentSymbol", "trees.ron", (0, 0));
    assert_eq!((&symbols[1]["name"], &symbols[1]["containerName"]), (&json!("prey"), &json!("hunt")));
    assert!(symbols[0]["children"].is_null() && symbols[0]["location"]["uri"].is_string());
    assert_eq!(offered(&mut plain, "Se|", "Set"), ("Set".into(), false));

    let capabilities = json!({"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}});
    let mut rich = Editor::start_as(capabilities, &[], Some(""), &[]);
    for (root, label, text, is_snippet) in [
        ("Se|", "Set", r#"Set(key: "$1", value: $2)"#, true),
        ("Se|", "Selector", "Selector(children: [$1])", true),
        ("N|", "Not", "Not($1)", true),
        ("Pa|", "Patrol", "Patrol", false),
        ("Se|l(children: [])", "Selector", "Selector", false),
    ] {
        assert_eq!(offered(&mut rich, root, label), (text.into(), is_snippet));
    }
}

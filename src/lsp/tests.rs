//! The server knows a game's own nodes. All else is tested from outside, through the `aggro` binary.

use gen_lsp_types::{Position, TextDocumentIdentifier, TextDocumentPositionParams, Uri};
use serde::{Deserialize, Serialize};

use super::workspace::Workspace;
use super::{completion, hover};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Pose {
    CrossLegged,
    Floating { height_key: Key<f64> },
}

#[derive(Serialize, Deserialize)]
struct Meditate {
    #[serde(default)]
    mana: u32,
    poses: Vec<Pose>,
}

impl Task for Meditate {
    const NAME: &str = "Meditate";
    const ABOUT: &str = "Sits until its mana is back.";
    type State = ();

    fn tick(&self, _: &mut (), _: &mut Context) -> Status {
        Status::Running
    }
}

/// Opens a tree with this root, in which `|` is the cursor.
fn open(root: &str) -> (Workspace, TextDocumentPositionParams) {
    let folder = tempfile::tempdir().unwrap();
    let mut loader = Loader::new();
    loader.registry().task::<Meditate>();
    let mut workspace = Workspace::new(loader, vec![folder.path().into()]);
    let uri = Uri::from_file_path(folder.path().join("a.ron")).unwrap();
    let text = format!(r#"Tree(name: "t", blackboard: {{"lift": Float(1), "mood": Int(0)}}, root: {root})"#);
    workspace.edit(uri.clone(), &text.replace('|', ""));
    let position = Position::new(0, text.find('|').unwrap() as u32);
    (workspace, TextDocumentPositionParams::new(TextDocumentIdentifier::new(uri), position))
}

fn offered(root: &str) -> Vec<String> {
    let (workspace, at) = open(root);
    completion::complete(&workspace, &at, false).unwrap().into_iter().map(|item| item.label).collect()
}

#[test]
fn a_game_s_own_node_completes_down_to_its_innermost_setting() {
    assert!(offered("Med|").contains(&"Meditate".into()));
    assert_eq!(offered("Meditate(|"), ["mana", "poses"]);
    assert_eq!(offered("Meditate(poses: [|"), ["cross-legged", "floating"]);
    assert_eq!(offered("Meditate(poses: [floating(|"), ["height_key"]);
    assert_eq!(offered(r#"Meditate(poses: [r#cross-legged, floating(height_key: "|"#), ["lift"]);
}

#[test]
fn a_game_s_own_node_is_checked_and_explained() {
    let (workspace, at) = open("Medi|tate(poses: [])");
    assert_eq!(workspace.load().unwrap().warnings().to_string(), "");
    let hover = serde_json::to_value(hover::hover(&workspace, &at, true)).unwrap();
    assert_eq!(
        hover["contents"]["value"],
        "```ron\nMeditate(mana: 0, poses)\n```\n\nTask. Sits until its mana is back."
    );
}

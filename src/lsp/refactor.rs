//! Rename, and quick fixes.

use std::collections::BTreeMap;

use gen_lsp_types::{Range, TextDocumentPositionParams, TextEdit, Uri};
use serde_json::{Value, json};

use super::diagnostics;
use super::document::Document;
use super::navigation::mention_at;
use super::workspace::Workspace;
use crate::content::Diagnostics;
use crate::edit::names::Mention;
use crate::edit::{Splice, Text, quick_fix};
use crate::syntax::Span;

fn name_at<'a>(
    workspace: &'a Workspace,
    at: &TextDocumentPositionParams,
) -> Result<(&'a Document, &'a Mention), String> {
    let found = workspace
        .cursor(at)
        .and_then(|(document, at)| Some((document, mention_at(workspace, document, at)?)));
    found.ok_or("there is no name here: put the cursor on one in quotes".into())
}

pub fn prepare_rename(workspace: &Workspace, at: &TextDocumentPositionParams) -> Result<Value, String> {
    let (document, mention) = name_at(workspace, at)?;
    workspace.index().check_is_own(mention)?;
    Ok(json!({"range": document.range(mention.span), "placeholder": mention.name}))
}

pub fn rename(workspace: &Workspace, at: &TextDocumentPositionParams, new: &str) -> Result<Value, String> {
    let (_, mention) = name_at(workspace, at)?;
    // An editor that offers the word under the cursor may offer its quotation marks too.
    let new = new.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(new);
    let changes = workspace.index().rename(mention, new)?;
    let edit = workspace_edit(&changes);
    if workspace.load().is_ok() {
        check_still_loads(workspace, changes)?;
    }
    Ok(edit)
}

/// A name may be used where no rename can follow it, as in a reaction that several trees share.
fn check_still_loads(workspace: &Workspace, mut changes: Vec<(&Document, Splice)>) -> Result<(), String> {
    let mut loader = workspace.empty_loader();
    for document in workspace.all_content() {
        let own = changes.extract_if(.., |(changed, _)| std::ptr::eq(*changed, document));
        let splices = Vec::from_iter(own.map(|(_, splice)| splice));
        if splices.is_empty() {
            document.add_to(&mut loader);
        } else {
            let mut text = Text::decode(&document.source.name, document.source.text.as_bytes())?;
            text.splice(splices)?;
            loader.text(&document.source.name, text.encode());
        }
    }
    let Err(mistakes) = loader.load() else { return Ok(()) };
    let first = mistakes.iter().find(|each| each.severity == crate::Severity::Error);
    let told = first.map(|each| (&each.message, each.location.as_ref().map(ToString::to_string)));
    let (message, place) = told.ok_or("the content would not load")?;
    Err(format!("the content would not load: {message}, at {}", place.unwrap_or_default()))
}

/// A fix for each "did you mean" on these lines.
pub fn quick_fixes(workspace: &Workspace, found: &Diagnostics, uri: &Uri, range: Range) -> Vec<Value> {
    let Some(document) = workspace.content(uri) else { return Vec::new() };
    let mut actions = Vec::new();
    for diagnostic in
        found.iter().filter(|each| each.location.as_ref().is_some_and(|at| at.file == document.source.name))
    {
        let shown = diagnostics::convert(diagnostic, document);
        let is_asked_for =
            shown.range.start.line <= range.end.line && range.start.line <= shown.range.end.line;
        if let Some(fix) = quick_fix(&document.source.text, diagnostic).filter(|_| is_asked_for) {
            actions.push(json!({
                "title": format!("Change to {}", fix.text),
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [shown],
                "edit": workspace_edit(&[(document, fix)]),
            }));
        }
    }
    actions
}

fn workspace_edit(changes: &[(&Document, Splice)]) -> Value {
    let mut by_file = BTreeMap::<&str, Vec<TextEdit>>::new();
    for (document, Splice { range, text }) in changes {
        let range = document.range(Span { start: range.start as u32, end: range.end as u32 });
        by_file.entry(document.uri.as_str()).or_default().push(TextEdit::new(range, text.clone()));
    }
    json!({"changes": by_file})
}

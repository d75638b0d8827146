//! Goes from a name to its declaration and its uses, and lists what the workspace declares.

use gen_lsp_types::{Location, SymbolKind, TextDocumentPositionParams};
use serde_json::{Value, json};

use super::document::Document;
use super::workspace::Workspace;
use crate::base::printable;
use crate::edit::names::{Mention, Namespace};
use crate::edit::{Found, Indexed};

/// More would only slow the editor, whose user goes on typing.
const MOST_SYMBOLS: usize = 1000;

pub fn definition(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Vec<Location>> {
    let (document, offset) = workspace.cursor(at)?;
    let mention = mention_at(workspace, document, offset)?;
    Some(workspace.index().declarations(&mention.name, &mention.meaning).into_iter().map(location).collect())
}

pub fn references(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
    with_declarations: bool,
) -> Option<Vec<Location>> {
    let (document, offset) = workspace.cursor(at)?;
    let mut found = workspace.index().references(mention_at(workspace, document, offset)?);
    found.retain(|found| with_declarations || !found.mention.meaning.declares);
    Some(found.into_iter().map(location).collect())
}

/// The declared names that have the query's letters in order, in either case.
pub fn symbols(workspace: &Workspace, query: &str) -> Vec<Value> {
    let query = query.to_lowercase();
    let mut symbols = Vec::new();
    for document in workspace.all_content() {
        for Mention { name, span, meaning, .. } in document.mentions(&workspace.schema) {
            let mut letters = name.chars().flat_map(char::to_lowercase);
            if let Some(kind) =
                symbol_kind(meaning.namespace).filter(|_| meaning.declares && !name.trim().is_empty())
                && query.chars().all(|wanted| letters.any(|letter| letter == wanted))
            {
                let container = match (&meaning.scope, meaning.namespace) {
                    (Some((_, item)), _) => item,
                    (None, Namespace::Item(kind)) => kind.noun(),
                    (None, _) => "",
                };
                symbols.push((name.len(), name, kind, container, document, *span));
            }
        }
    }
    // The shortest are the nearest matches.
    symbols.sort_by_key(|symbol| symbol.0);
    symbols.truncate(MOST_SYMBOLS);
    let mut listed = Vec::new();
    for (_, name, kind, container, document, span) in symbols {
        listed.push(flat_symbol(&printable(name), kind, &printable(container), document.location(span)));
    }
    listed
}

pub fn flat_symbol(name: &str, kind: SymbolKind, container: &str, location: Location) -> Value {
    json!({"name": name, "kind": kind, "containerName": container, "location": location})
}

pub fn symbol_kind(namespace: Namespace) -> Option<SymbolKind> {
    match namespace {
        Namespace::Item(_) | Namespace::Pack => Some(SymbolKind::Class),
        Namespace::Key => Some(SymbolKind::Variable),
        Namespace::Body | Namespace::Spawner => Some(SymbolKind::Object),
        Namespace::Route | Namespace::Path => Some(SymbolKind::Array),
        Namespace::Ability | Namespace::Faction | Namespace::Signal => None,
    }
}

pub fn mention_at<'a>(workspace: &Workspace, document: &'a Document, offset: u32) -> Option<&'a Mention> {
    document.mentions(&workspace.schema).iter().find(|mention| mention.span.touches(offset))
}

fn location(found: Found<Document>) -> Location {
    found.file.location(found.mention.span)
}

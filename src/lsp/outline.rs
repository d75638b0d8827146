//! A document's items, each with what it declares and with its nodes.

use gen_lsp_types::{DocumentSymbol, Location, SymbolKind};
use serde_json::{Value, json};

use super::document::Document;
use super::navigation::{flat_symbol, symbol_kind};
use super::workspace::Workspace;
use crate::base::printable;
use crate::content::schema::{NodeSlot, Schema, Slot};
use crate::edit::names::{self, text_of};
use crate::syntax::{PathStep, Span, Syntax};

/// In values. Some editors refuse JSON that is nested much deeper.
const MAX_DEPTH: usize = 50;

/// Unless the editor takes them `nested`, the symbols are one list, in which each names its container.
pub fn outline(workspace: &Workspace, document: &Document, nested: bool) -> Value {
    let outliner = Outliner { schema: &workspace.schema, document };
    let items = document.items.iter().filter(|item| Schema::item_kind(item).is_some());
    let symbols = Vec::from_iter(items.map(|item| outliner.item(item)));
    if nested { json!(symbols) } else { flattened(&symbols, "", document).into() }
}

fn flattened(symbols: &[DocumentSymbol], container: &str, document: &Document) -> Vec<Value> {
    let mut flat = Vec::new();
    for DocumentSymbol { name, kind, range, children, .. } in symbols {
        flat.push(flat_symbol(name, *kind, container, Location::new(document.uri.clone(), *range)));
        flat.extend(flattened(children.as_deref().unwrap_or_default(), name, document));
    }
    flat
}

struct Outliner<'a> {
    schema: &'a Schema,
    document: &'a Document,
}

impl<'a> Outliner<'a> {
    fn item(&self, item: &'a Syntax) -> DocumentSymbol {
        let mut children = Vec::new();
        let mentions = names::mentions(self.schema, item, &self.document.source.text);
        for mention in mentions.iter().filter(|mention| mention.meaning.declares) {
            if let Some(kind) = symbol_kind(mention.meaning.namespace)
                && mention.meaning.scope.is_some()
                && !mention.name.trim().is_empty()
            {
                children.push(self.symbol(&mention.name, kind, mention.extent, mention.span));
            }
        }
        children.extend(self.nodes(item, &mut Vec::new()));
        self.group(item, SymbolKind::Class, children)
    }

    /// Returns the topmost nodes inside a value, with their children.
    fn nodes(&self, value: &'a Syntax, path: &mut Vec<PathStep<'a>>) -> Vec<DocumentSymbol> {
        let mut symbols = Vec::new();
        if path.len() >= MAX_DEPTH {
            return symbols;
        }
        for step in value.steps() {
            path.push(step);
            let inner = self.nodes(step.child, path);
            if !step.child.name().is_empty() && self.schema.slot(path) == Slot::Node(NodeSlot::Child) {
                symbols.push(self.group(step.child, SymbolKind::Function, inner));
            } else {
                symbols.extend(inner);
            }
            path.pop();
        }
        symbols
    }

    /// An item or a node goes by its `name`, or else by its first word.
    fn group(&self, group: &Syntax, kind: SymbolKind, children: Vec<DocumentSymbol>) -> DocumentSymbol {
        let name = text_of(group, "name").or(text_of(group, "tree")).filter(|name| !name.trim().is_empty());
        let mut symbol = self.symbol(name.unwrap_or(group.name()), kind, group.span, group.head());
        symbol.detail = name.map(|_| group.name().into());
        symbol.children = Some(children);
        symbol
    }

    fn symbol(&self, name: &str, kind: SymbolKind, extent: Span, head: Span) -> DocumentSymbol {
        let range = self.document.range(extent);
        DocumentSymbol::new(
            printable(name).into(),
            None,
            kind,
            None,
            None,
            range,
            self.document.range(head),
            None,
        )
    }
}

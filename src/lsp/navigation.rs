//! Finds a name's declaration and its uses, across files.

use std::collections::BTreeMap;

use gen_lsp_types::{Location, TextDocumentPositionParams};

use super::document::Document;
use super::names::{ItemId, Meaning, Mention, Namespace, item_id, text_of};
use super::workspace::Workspace;
use crate::rules::spawn::Named;
use crate::syntax::Syntax;

pub fn definition(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Vec<Location>> {
    let (document, offset) = workspace.cursor(at)?;
    let mention = mention_at(workspace, document, offset)?;
    let declarations = Index::new(workspace, mention.meaning.namespace).declarations(mention);
    Some(declarations.iter().map(Found::location).collect())
}

pub fn references(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
    with_declarations: bool,
) -> Option<Vec<Location>> {
    let (document, offset) = workspace.cursor(at)?;
    let wanted = mention_at(workspace, document, offset)?;
    let mut index = Index::new(workspace, wanted.meaning.namespace);
    index.mentions.retain(|found| found.mention.name == wanted.name);
    let declaring: Vec<&ItemId> =
        index.declared().filter_map(|found| found.mention.meaning.scope.as_ref()).collect();
    // Two mentions are of one thing if the same item declares them, or none does.
    let home = |mention: &Mention| {
        index.scopes(&mention.meaning).into_iter().find(|scope| declaring.contains(&scope))
    };
    let wanted_home = home(wanted);
    let is_wanted = |found: &&Found| {
        (with_declarations || !found.mention.meaning.declares) && home(found.mention) == wanted_home
    };
    Some(index.mentions.iter().filter(is_wanted).map(Found::location).collect())
}

pub fn mention_at<'a>(workspace: &Workspace, document: &'a Document, offset: u32) -> Option<&'a Mention> {
    document.mentions(&workspace.schema).iter().find(|mention| mention.span.touches(offset))
}

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub document: &'a Document,
    pub mention: &'a Mention,
}

impl Found<'_> {
    fn location(&self) -> Location {
        self.document.location(self.mention.span)
    }
}

/// All the mentions of one namespace.
pub struct Index<'a> {
    mentions: Vec<Found<'a>>,
    items: BTreeMap<ItemId, &'a Syntax>,
}

impl<'a> Index<'a> {
    pub fn new(workspace: &'a Workspace, namespace: Namespace) -> Index<'a> {
        let mut index = Index { mentions: Vec::new(), items: BTreeMap::new() };
        for document in workspace.all_content() {
            index.items.extend(document.items.iter().filter_map(|item| Some((item_id(item)?, &**item))));
            for mention in document.mentions(&workspace.schema) {
                if mention.meaning.namespace == namespace {
                    index.mentions.push(Found { document, mention });
                }
            }
        }
        index
    }

    /// Returns the names that may stand at a place. Those that need no declaration are known by their uses.
    pub fn choices(&self, meaning: &Meaning) -> Vec<Found<'a>> {
        match meaning.namespace {
            Namespace::Ability | Namespace::Faction | Namespace::Pack | Namespace::Signal => {
                self.mentions.clone()
            }
            _ if meaning.declares => Vec::new(),
            _ => self.visible(meaning),
        }
    }

    /// Returns the nearest declaration. An ability may have several: each grant, and each scenario's.
    pub fn declarations(&self, mention: &Mention) -> Vec<Found<'a>> {
        let mut found = self.visible(&mention.meaning);
        found.retain(|each| each.mention.name == mention.name);
        if mention.meaning.scope.is_some() {
            found.truncate(1);
        }
        found
    }

    fn declared(&self) -> impl Iterator<Item = Found<'a>> {
        self.mentions.iter().copied().filter(|found| found.mention.meaning.declares)
    }

    /// Returns the declarations that can be seen from a place, the nearest first.
    fn visible(&self, meaning: &Meaning) -> Vec<Found<'a>> {
        if meaning.scope.is_none() {
            return self.declared().collect();
        }
        let mut visible = Vec::new();
        for scope in self.scopes(meaning) {
            visible
                .extend(self.declared().filter(|found| found.mention.meaning.scope.as_ref() == Some(&scope)));
        }
        visible
    }

    /// Returns a name's scope, and then the items that it draws on: a zone, its parents, and their tree.
    fn scopes(&self, meaning: &Meaning) -> Vec<ItemId> {
        let mut scopes = Vec::new();
        let mut next = meaning.scope.clone();
        while let Some(id) = next.take().filter(|id| !scopes.contains(id)) {
            scopes.push(id.clone());
            let Some(item) = self.items.get(&id) else { break };
            let named = |kind, field| Some((kind, text_of(item, field)?.to_owned()));
            scopes.extend(named(Named::Zone, "zone"));
            next = named(Named::Tree, "tree").or_else(|| named(id.0, "extends"));
        }
        scopes
    }
}

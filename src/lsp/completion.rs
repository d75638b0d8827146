//! Offers what may be written at the cursor.

use std::collections::BTreeSet;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Kind, InsertTextFormat, TextDocumentPositionParams, TextEdit,
};

use super::document::Document;
use super::workspace::Workspace;
use crate::base::{BUILT_IN_SIGNALS, NameKind, ValueKind};
use crate::blackboard::BUILT_IN_KEYS;
use crate::content::items_in;
use crate::content::schema::{Schema, Slot, kinds_for};
use crate::edit::names::{self, Meaning, Mention, Namespace};
use crate::nodes::{Manifest, SettingKind};
use crate::npc::NodeKind;
use crate::rules::Named;
use crate::syntax::{Edge, Form, PathStep, Span, Syntax, Wanted, parse_half_typed, raw_prefix};

/// Typed in at the cursor before the text is parsed, so that even an empty place holds a word.
const MARK: &str = "cursor";

/// One thing that may be written.
struct Choice {
    label: String,
    /// What is typed for it.
    text: String,
    /// The same with a node's required settings, for an editor that takes snippets.
    snippet: Option<String>,
    kind: Kind,
    detail: Option<String>,
    about: Option<String>,
}

impl Choice {
    fn word(label: &str, kind: Kind) -> Choice {
        Choice {
            label: label.into(),
            text: format!("{}{label}", raw_prefix(label)),
            snippet: None,
            kind,
            detail: None,
            about: None,
        }
    }

    fn quoted(label: &str, kind: Kind) -> Choice {
        Choice { text: crate::syntax::to_ron(&label).unwrap_or_default(), ..Choice::word(label, kind) }
    }
}

pub fn complete(
    workspace: &Workspace,
    at: &TextDocumentPositionParams,
    snippets: bool,
) -> Option<Vec<CompletionItem>> {
    let document = workspace.document(&at.text_document.uri)?;
    let cursor = document.offset(at.position);
    let (before, after) = document.source.text.split_at(cursor as usize);
    let items = items_in(parse_half_typed(&format!("{before}{MARK}{after}")));
    // Inside the mark, and so in no neighbour of it.
    let inside = cursor + 1;
    let item = items.iter().find(|item| item.span.touches(inside))?;
    // A new file is not content yet, while its first word is being typed.
    let is_first_word = items.len() == 1 && item.args().is_empty();
    if !document.is_content && !is_first_word {
        return None;
    }

    let completer = Completer { workspace, document, cursor };
    let path = item.path_to(inside);
    let value = path.last().map_or(&**item, |step| step.child);
    let (start, choices) = match (path.split_last(), &value.form) {
        (Some((PathStep { parent, edge: Edge::Field(arg), .. }, above)), _) if arg.span.touches(inside) => {
            (arg.span.start, fields(&workspace.schema, parent, above, ""))
        }
        (_, Form::Text(_)) => {
            let start = value.span.start + before.get(value.span.start as usize..)?.find('"')? as u32 + 1;
            (start, completer.names_in_quotes(&path))
        }
        (_, Form::Group { name, .. }) if !name.is_empty() && value.head().touches(inside) => {
            (value.span.start, completer.for_word(&path))
        }
        _ => return None,
    };

    let range = document.range(Span { start: start.min(cursor), end: cursor });
    let mut seen = BTreeSet::new();
    let unique = choices.into_iter().filter(|choice| seen.insert(choice.label.clone()));
    // A word that has its brackets already needs no more.
    let takes_snippet =
        snippets && !after.trim_start_matches(char::is_alphanumeric).trim_start().starts_with('(');
    let convert = |choice: Choice| {
        let snippet = choice.snippet.filter(|_| takes_snippet);
        CompletionItem {
            label: choice.label,
            kind: Some(choice.kind),
            detail: choice.detail,
            documentation: choice.about.map(Into::into),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::Snippet),
            text_edit: Some(TextEdit::new(range, snippet.unwrap_or(choice.text)).into()),
            ..Default::default()
        }
    };
    Some(unique.map(convert).collect())
}

struct Completer<'a> {
    workspace: &'a Workspace,
    document: &'a Document,
    cursor: u32,
}

impl Completer<'_> {
    /// The cursor is in a bare word, which may become a field's name or any value.
    fn for_word(&self, path: &[PathStep]) -> Vec<Choice> {
        let schema = &self.workspace.schema;
        let slot = schema.slot(path);
        let mut choices = values(schema, slot.clone());
        choices.extend(self.names(path));
        if let (Slot::Name(NameKind::Param(kind)), Some(first)) = (slot, path.first()) {
            for key in self.keys(&Meaning::key(first.parent, kinds_for(kind)), true) {
                let text = format!("Key({})", key.text);
                choices.push(Choice { label: text.clone(), text, ..key });
            }
        }
        if let Some((PathStep { parent, edge: Edge::Position(_), .. }, above)) = path.split_last()
            && choices.is_empty()
        {
            return fields(schema, parent, above, ": ");
        }
        choices
    }

    fn names_in_quotes(&self, path: &[PathStep]) -> Vec<Choice> {
        let mut choices = self.names(path);
        for choice in &mut choices {
            choice.text.pop();
            choice.text.remove(0);
        }
        choices
    }

    /// Returns the names that may stand at the end of a path, with their quotation marks.
    fn names(&self, path: &[PathStep]) -> Vec<Choice> {
        let Some(meaning) =
            names::meaning(&self.workspace.schema, path).or_else(|| self.starting_value(path))
        else {
            return Vec::new();
        };
        if meaning.namespace == Namespace::Key {
            // A built-in key can be neither declared nor bound by `with`.
            let is_map_key = matches!(path.last(), Some(PathStep { edge: Edge::Key, .. }));
            return self.keys(&meaning, !is_map_key);
        }
        self.declared(&meaning).iter().map(|mention| Choice::quoted(&mention.name, Kind::Reference)).collect()
    }

    fn declared(&self, meaning: &Meaning) -> Vec<&Mention> {
        let mut all = self.workspace.index().choices(meaning);
        // The name that is being typed is no choice.
        all.retain(|found| {
            !(std::ptr::eq(found.file, self.document) && found.mention.span.touches(self.cursor))
        });
        all.into_iter().map(|found| found.mention).collect()
    }

    fn keys(&self, meaning: &Meaning, with_built_in: bool) -> Vec<Choice> {
        let mut keys = Vec::new();
        for mention in self.declared(meaning) {
            keys.push((&*mention.name, mention.meaning.key_kinds.first().copied()));
        }
        if with_built_in {
            keys.extend(BUILT_IN_KEYS.iter().map(|&(_, name, kind)| (name, Some(kind))));
        }
        let mut choices = Vec::new();
        for (name, kind) in keys {
            if meaning.key_kinds.is_empty() || kind.is_some_and(|kind| meaning.key_kinds.contains(&kind)) {
                let detail = kind.map(|kind| format!("{kind:?}"));
                choices.push(Choice { detail, ..Choice::quoted(name, Kind::Variable) });
            }
        }
        choices
    }

    /// In a `with`, text is an ability or a definition if the key is declared so.
    fn starting_value(&self, path: &[PathStep]) -> Option<Meaning> {
        let (&PathStep { parent, edge: Edge::Value(key), .. }, above) = path.split_last()? else {
            return None;
        };
        let to_key = [above, &[PathStep { parent, edge: Edge::Key, child: key }]].concat();
        let keys = self.declared(&names::meaning(&self.workspace.schema, &to_key)?);
        match keys.iter().find(|each| Some(&*each.name) == key.text())?.meaning.key_kinds[..] {
            [ValueKind::Ability] => Some(Meaning::global(Namespace::Ability)),
            [ValueKind::Npc] => Some(Meaning::global(Namespace::Item(Named::Definition))),
            _ => None,
        }
    }
}

/// Returns the fields that a group may have and has not.
fn fields(schema: &Schema, group: &Syntax, path: &[PathStep], suffix: &str) -> Vec<Choice> {
    let is_described = matches!(schema.slot(path), Slot::Node(_));
    let mut choices = Vec::new();
    for field in schema.fields(group, path) {
        if group.written_field(&field.name).is_none() {
            let mut choice = Choice::word(&field.name, Kind::Field);
            choice.text += suffix;
            choice.detail = is_described.then(|| field.to_string());
            choices.push(choice);
        }
    }
    choices
}

fn values(schema: &Schema, slot: Slot) -> Vec<Choice> {
    let words = |words: &[&str], kind| words.iter().map(|word| Choice::word(word, kind)).collect();
    match slot {
        Slot::Item => Schema::item_words().map(|word| Choice::word(word, Kind::Struct)).collect(),
        Slot::Node(slot) => {
            let nodes = schema.nodes().iter().filter(|node| slot.takes(node.kind));
            nodes
                .map(|node| Choice {
                    detail: Some(node.to_string()),
                    about: Some(node.about.clone()),
                    snippet: snippet(node),
                    ..Choice::word(&node.name, Kind::Function)
                })
                .collect()
        }
        Slot::Value(Wanted::Bool) => words(&["true", "false"], Kind::Keyword),
        Slot::Value(Wanted::Signal) => words(&BUILT_IN_SIGNALS.map(|(_, name)| name), Kind::Event),
        Slot::Choice(choices) => choices.iter().map(|word| Choice::word(word, Kind::EnumMember)).collect(),
        _ => Vec::new(),
    }
}

/// A node with a stop for each setting that it must have, unless it has none.
fn snippet(node: &Manifest) -> Option<String> {
    use SettingKind as K;
    let mut fields = Vec::new();
    for setting in node.settings.iter().filter(|setting| setting.required) {
        let stop = format!("${}", fields.len() + 1);
        let value = match setting.kind {
            K::Text | K::Key(_) | K::Ability | K::Definition | K::Tree => format!("\"{stop}\""),
            K::Children | K::Guards | K::Services | K::List(_) => format!("[{stop}]"),
            K::Place | K::Offset => format!("({stop})"),
            _ => stop,
        };
        // As in `Not(HasThreat)`.
        let is_operand = node.kind == NodeKind::Decorator
            && matches!(setting.name.as_str(), "child" | "children" | "expr");
        let label = format!("{}{}: ", raw_prefix(&setting.name), setting.name);
        fields.push(if is_operand { value } else { label + &value });
    }
    (!fields.is_empty()).then(|| format!("{}{}({})", raw_prefix(&node.name), node.name, fields.join(", ")))
}

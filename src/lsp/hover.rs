//! Explains the node, field or name under the cursor.

use gen_lsp_types::{Hover, MarkupContent, MarkupKind, TextDocumentPositionParams};

use super::navigation::mention_at;
use super::workspace::Workspace;
use crate::base::{NameKind, ParamKind, printable};
use crate::blackboard::BUILT_IN_KEYS;
use crate::content::schema::{NodeSlot, Schema, Slot};
use crate::edit::names::{Mention, Namespace};
use crate::syntax::{Edge, PathStep, Syntax, Wanted};

/// How much of a declaration is shown.
const MOST_LINES: usize = 12;
const MOST_BYTES: usize = 1000;

pub fn hover(workspace: &Workspace, at: &TextDocumentPositionParams, markdown: bool) -> Option<Hover> {
    let (document, offset) = workspace.cursor(at)?;
    let schema = &workspace.schema;
    let (span, value) = if let Some(mention) = mention_at(workspace, document, offset) {
        (mention.span, about_name(workspace, mention)?)
    } else {
        let item = document.items.iter().find(|item| item.span.touches(offset))?;
        let path = item.path_to(offset);
        let value = path.last().map_or(&**item, |step| step.child);
        match path.last().map(|step| step.edge) {
            Some(Edge::Field(arg)) if arg.span.touches(offset) => (arg.span, about_field(schema, &path)?),
            _ if !value.name().is_empty() && value.head().touches(offset) => {
                (value.head(), about_group(schema, value, &path)?)
            }
            _ => return None,
        }
    };
    let contents = if markdown {
        MarkupContent { kind: MarkupKind::Markdown, value }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: without_fence(&value) }
    };
    Some(Hover { contents: contents.into(), range: Some(document.range(span)) })
}

/// The fence is longer than any run of backticks in the code, so the code stays text.
fn code_block(code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}ron\n{code}\n{fence}")
}

/// A text that starts with a code block, as plain text.
fn without_fence(markdown: &str) -> String {
    match markdown.split_once("ron\n").filter(|(fence, _)| fence.starts_with("```")) {
        Some((fence, rest)) => rest.replacen(&format!("\n{fence}"), "", 1),
        None => markdown.into(),
    }
}

fn about_group(schema: &Schema, group: &Syntax, path: &[PathStep]) -> Option<String> {
    match schema.slot(path) {
        Slot::Node(_) => {
            let node = schema.node(group.name())?;
            Some(format!("{}\n\n{:?}. {}", code_block(&node.to_string()), node.kind, node.about))
        }
        _ => {
            let fields: Vec<_> = schema.fields(group, path).into_iter().map(|field| field.name).collect();
            (!fields.is_empty()).then(|| code_block(&format!("{}({})", group.name(), fields.join(", "))))
        }
    }
}

fn about_field(schema: &Schema, path: &[PathStep]) -> Option<String> {
    let (step, above) = path.split_last()?;
    let field = schema.fields(step.parent, above).into_iter().find(|field| field.name == step.label())?;
    let mut text = code_block(&field.name) + "\n\n";
    if let Some(takes) = what_it_takes(schema.slot(path)) {
        text += &format!("Takes {takes}. ");
    }
    if let Some(default) = &field.default {
        text += &format!("The default is `{default}`.");
    } else if field.required {
        text += "It must be given.";
    }
    Some(text.trim_end().into())
}

fn what_it_takes(slot: Slot) -> Option<String> {
    let list = |names: &[&str]| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    Some(match slot {
        Slot::Node(NodeSlot::Child) => "tasks, decorators or branches".into(),
        Slot::Node(NodeSlot::Guard) | Slot::Name(NameKind::Conditions) => "decorators".into(),
        Slot::Node(NodeSlot::Service) => "services".into(),
        Slot::Name(NameKind::Key(Some(kind))) => format!("the name of a key of type {kind:?}"),
        Slot::Name(NameKind::Key(None)) | Slot::ParamKey(_) => "the name of a key".into(),
        Slot::Name(NameKind::Ability) => "an ability's tag".into(),
        Slot::Name(NameKind::Definition) => "the name of a definition".into(),
        Slot::Name(NameKind::Param(kind)) => {
            let fixed = match kind {
                ParamKind::Number | ParamKind::Score => "a number",
                ParamKind::Count => "a whole number",
                ParamKind::Distance => "a distance",
                ParamKind::Ability => "an ability's tag",
                ParamKind::Definition => "the name of a definition",
                ParamKind::Text => "text",
                ParamKind::Place => "a position",
                ParamKind::Value => "a value",
            };
            format!("{fixed}, `Key(\"name\")` or `Expr(\"...\")`")
        }
        Slot::Expr => "an expression, in quotes".into(),
        Slot::Reaction => "reactions".into(),
        Slot::Value(Wanted::Signal) => "a built-in signal, or a game's own in quotes".into(),
        Slot::Value(Wanted::Bool) => "`true` or `false`".into(),
        Slot::Value(Wanted::Number) => "a number".into(),
        Slot::Value(Wanted::Text) => "text".into(),
        Slot::Value(Wanted::List) => "a list".into(),
        Slot::Value(Wanted::Map) => "a map".into(),
        Slot::Value(Wanted::Tuple(length)) => format!("{length} values in brackets"),
        Slot::Value(Wanted::Struct(fields)) => format!("the fields {}", list(fields)),
        Slot::Choice(words) => format!("one of `{}`", words.join("`, `")),
        Slot::Value(Wanted::Field(_) | Wanted::Variant(_) | Wanted::Any) | Slot::Item | Slot::Unknown => {
            return None;
        }
    })
}

/// Shows the start of the name's declaration.
fn about_name(workspace: &Workspace, mention: &Mention) -> Option<String> {
    let namespace = mention.meaning.namespace;
    let Some(&declared) = workspace.index().declarations(&mention.name, &mention.meaning).first() else {
        let (_, _, kind) = BUILT_IN_KEYS.iter().find(|(_, name, _)| *name == mention.name)?;
        return (namespace == Namespace::Key).then(|| format!("A built-in key of type {kind:?}."));
    };
    let whole = &declared.file.source.text[declared.mention.extent.range()];
    let start = &whole[..whole.floor_char_boundary(MOST_BYTES)];
    let mut lines: Vec<String> =
        start.lines().map(|line| printable(&line.replace('\t', "    ")).into()).collect();
    if lines.len() > MOST_LINES || start.len() < whole.len() {
        lines.truncate(MOST_LINES);
        lines.push("…".into());
    }
    Some(code_block(&lines.join("\n")))
}

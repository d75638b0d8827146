//! The names that content declares and uses: what each is of, and where it is to be looked up.

use crate::base::{NameKind, ParamKind, ValueKind};
use crate::blackboard::Literal;
use crate::content::schema::{Schema, Slot, kinds_for};
use crate::rules::Named;
use crate::syntax::{De, Edge, PathStep, Span, Syntax, Unlinked, Wanted};

/// What a name is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Namespace {
    Item(Named),
    Ability,
    Faction,
    Pack,
    Signal,
    Key,
    /// A player or a placed NPC.
    Body,
    Spawner,
    Route,
    Path,
}

impl Namespace {
    /// Whether a name in it needs no declaration.
    pub fn is_open(self) -> bool {
        matches!(self, Namespace::Ability | Namespace::Faction | Namespace::Pack | Namespace::Signal)
    }
}

/// An item, by its kind and name.
pub type ItemId = (Named, String);

/// What a name at some place would mean.
#[derive(Clone, Debug)]
pub struct Meaning {
    pub namespace: Namespace,
    /// The item in which to start looking, unless the name means the same everywhere.
    pub scope: Option<ItemId>,
    pub declares: bool,
    /// The type that a key is declared with, or those that it may have here. Empty for any.
    pub key_kinds: Vec<ValueKind>,
}

impl Meaning {
    pub fn global(namespace: Namespace) -> Meaning {
        local(namespace, None)
    }

    /// A key of an item's tree.
    pub fn key(item: &Syntax, kinds: &[ValueKind]) -> Meaning {
        Meaning { key_kinds: kinds.into(), ..local(Namespace::Key, item_id(item)) }
    }
}

/// One name in a document.
#[derive(Debug)]
pub struct Mention {
    pub name: String,
    /// With its quotation marks, which a key in an expression has none of.
    pub span: Span,
    pub is_in_expression: bool,
    /// Of all that it declares: the item, the entry or the group.
    pub extent: Span,
    pub meaning: Meaning,
    /// For a key, the texts that are given to it or compared with it here.
    pub given: Vec<Given>,
}

#[derive(Debug)]
pub struct Given {
    pub text: String,
    pub span: Span,
    pub item: Option<ItemId>,
}

/// Returns every name in an item, in order.
pub fn mentions(schema: &Schema, item: &Syntax) -> Vec<Mention> {
    let mut found = Vec::new();
    collect(schema, item, &mut Vec::new(), &mut found);
    found
}

fn collect<'a>(schema: &Schema, value: &'a Syntax, path: &mut Vec<PathStep<'a>>, found: &mut Vec<Mention>) {
    let steps = value.steps();
    for (index, step) in steps.iter().enumerate() {
        path.push(*step);
        if let Some(expression) = expression(step) {
            found.extend(keys_in(expression, step.child.span, path[0].parent));
        } else if let Some(name) = step.child.text()
            && let Some(mut meaning) = meaning(schema, path)
        {
            let mut extent = step.parent.span;
            if let (Edge::Key, Some(entry)) = (step.edge, steps.get(index + 1)) {
                extent = Span { start: step.child.span.start, end: entry.child.span.end };
                if meaning.namespace == Namespace::Key
                    && meaning.declares
                    && let Ok(Literal(value)) = De::new(entry.child, &Unlinked).read()
                {
                    meaning.key_kinds.push(value.kind());
                }
            }
            let values = match step.edge {
                _ if meaning.namespace != Namespace::Key => Vec::new(),
                Edge::Key => Vec::from_iter(steps.get(index + 1).map(|entry| entry.child)),
                _ if step.label() != "key" => Vec::new(),
                _ => ["value", "equals", "not_equals"]
                    .iter()
                    .filter_map(|field| step.parent.field(field))
                    .collect(),
            };
            let given = values.into_iter().filter_map(|value| {
                Some(Given {
                    text: value.text()?.into(),
                    span: value.unwrapped().span,
                    item: item_id(path[0].parent),
                })
            });
            found.push(Mention {
                name: name.into(),
                span: step.child.span,
                is_in_expression: false,
                extent,
                meaning,
                given: given.collect(),
            });
        }
        collect(schema, step.child, path, found);
        path.pop();
    }
}

/// The fields of an item that declare keys, each with its first value.
pub const KEY_MAPS: [&str; 3] = ["blackboard", "shared", "keys"];

pub fn world() -> ItemId {
    (Named::World, String::new())
}

fn expression<'a>(step: &PathStep<'a>) -> Option<&'a str> {
    let is_one = matches!(step.parent.name(), "Expr" | "If") || matches!(step.label(), "score" | "when");
    step.child.text().filter(|_| is_one)
}

/// `span` is that of the string. An escape would shift what follows it, so a string with one gives no keys.
fn keys_in(expression: &str, span: Span, item: &Syntax) -> Vec<Mention> {
    if span.range().len() != expression.len() + 2 {
        return Vec::new();
    }
    let is_key = |word: &&str| {
        let (before, rest) = expression.split_at(word.as_ptr().addr() - expression.as_ptr().addr());
        let is_quoted = before.matches('\'').count() % 2 == 1;
        is_bare_key(word) && !is_quoted && !rest[word.len()..].trim_start().starts_with('(')
    };
    let mention = |word: &str| {
        let start = span.start + 1 + (word.as_ptr().addr() - expression.as_ptr().addr()) as u32;
        Mention {
            name: word.into(),
            span: Span { start, end: start + word.len() as u32 },
            is_in_expression: true,
            extent: span,
            meaning: Meaning::key(item, &[]),
            given: Vec::new(),
        }
    };
    crate::expr::words(expression).filter(is_key).map(mention).collect()
}

/// Whether an expression would read this as a key's name.
pub fn is_bare_key(name: &str) -> bool {
    crate::expr::words(name).eq([name])
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && !matches!(name, "true" | "false")
}

/// Returns what a name would mean at the end of a path that starts at an item.
pub fn meaning(schema: &Schema, path: &[PathStep]) -> Option<Meaning> {
    let item = path.first()?.parent;
    match schema.slot(path) {
        Slot::Name(NameKind::Key(kind)) => Some(Meaning::key(item, kind.as_slice())),
        Slot::ParamKey(kind) => Some(Meaning::key(item, kinds_for(kind))),
        Slot::Name(NameKind::Ability | NameKind::Param(ParamKind::Ability)) => {
            Some(Meaning::global(Namespace::Ability))
        }
        Slot::Name(NameKind::Definition | NameKind::Param(ParamKind::Definition)) => {
            Some(Meaning::global(Namespace::Item(Named::Definition)))
        }
        Slot::Value(Wanted::Signal) => Some(Meaning::global(Namespace::Signal)),
        Slot::Value(Wanted::Text) => by_field(path),
        _ if item.name() == "World" && matches!(path, [_, PathStep { edge: Edge::Key, .. }]) => {
            Some(Meaning { declares: true, ..local(Namespace::Key, Some(world())) })
        }
        _ => None,
    }
}

pub fn item_id(item: &Syntax) -> Option<ItemId> {
    Some((Schema::item_kind(item)?, text_of(item, "name").unwrap_or_default().into()))
}

pub fn text_of<'a>(group: &'a Syntax, field: &str) -> Option<&'a str> {
    group.field(field)?.text()
}

fn local(namespace: Namespace, scope: Option<ItemId>) -> Meaning {
    Meaning { namespace, scope, declares: false, key_kinds: Vec::new() }
}

/// Outside a node's settings a name is a plain `String`, and its field's name tells what it is of. So a
/// new item or step that uses the usual names for its fields needs no line here.
fn by_field(path: &[PathStep]) -> Option<Meaning> {
    use Namespace as N;
    let item = path[0].parent;
    let kind = Schema::item_kind(item)?;
    let fields: Vec<&PathStep> = path.iter().filter(|step| !step.label().is_empty()).collect();
    let labels: Vec<&str> = fields.iter().map(|step| step.label()).collect();
    let group = fields.last()?.parent;
    let is_map_key = matches!(path.last()?.edge, Edge::Key);
    // `AddSpawner(Point(npc: ..))` holds a spawner's fields, and not a step's.
    let is_in_step = labels[0] == "script" && path.len() == 4;

    let global = Meaning::global;
    let here = |namespace| local(namespace, item_id(item));
    let declared = |meaning| Meaning { declares: true, ..meaning };
    let key_of = |kind, name: Option<&str>| Some(local(N::Key, Some((kind, name?.into()))));
    Some(match labels[..] {
        ["name"] if kind == Named::Pack => declared(global(N::Pack)),
        ["name"] => declared(global(N::Item(kind))),
        ["extends"] => global(N::Item(kind)),
        ["blackboard" | "shared"] => declared(here(N::Key)),
        ["with"] if is_map_key => here(N::Key),
        [.., "with"] if is_map_key && group.field("tree").is_some() => {
            key_of(Named::Tree, text_of(group, "tree"))?
        }
        [.., "with"] if is_map_key => key_of(Named::Definition, text_of(group, "npc"))?,
        [.., "tree"] => global(N::Item(Named::Tree)),
        [.., "faction"] => global(N::Faction),
        _ if kind == Named::Tree => return None,
        _ if kind == Named::Factions => declared(global(N::Faction)),
        ["abilities"] => declared(global(N::Ability)),
        ["actors" | "npcs" | "objects", "name"] => declared(here(N::Body)),
        ["spawn_points" | "spawn_volumes" | "factories", "name"] => declared(here(N::Spawner)),
        ["script", "name"] if !is_in_step => declared(here(N::Spawner)),
        ["script", "name"] if text_of(group, "event") == Some("ability") => global(N::Ability),
        ["script", "name"] if text_of(group, "event") == Some("signal") => global(N::Signal),
        ["routes"] => declared(here(N::Route)),
        ["paths"] => declared(here(N::Path)),
        [_, "npc" | "who" | "from" | "to" | "by" | "actor" | "target"] if is_in_step => here(N::Body),
        [_, "key"] if group.name() == "SetWorldKey" => local(N::Key, Some(world())),
        [_, "key"] if is_in_step => key_of(Named::Definition, definition_of(item, text_of(group, "npc")?))?,
        [.., "owner"] => here(N::Body),
        [.., "spawner"] | ["pools", "points"] => here(N::Spawner),
        [.., "route"] => here(N::Route),
        [.., "path"] => here(N::Path),
        [.., "pack"] => global(N::Pack),
        [.., "npc"] => global(N::Item(Named::Definition)),
        [.., "table"] => global(N::Item(Named::Table)),
        [.., "zone"] => global(N::Item(Named::Zone)),
        _ => return None,
    })
}

/// Returns the definition of an NPC that a scenario places.
fn definition_of<'a>(scenario: &'a Syntax, body: &str) -> Option<&'a str> {
    let placed = scenario.field("npcs")?;
    let mut npcs = (0..placed.len()).filter_map(|index| placed.element(index));
    text_of(npcs.find(|npc| text_of(npc, "name") == Some(body))?, "npc")
}

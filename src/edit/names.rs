//! The names that content declares and uses: what each is of, and where it is to be looked up.

use crate::base::resolve::{NameKind, ParamKind, ValueKind};
use crate::blackboard::Literal;
use crate::content::schema::{Schema, Slot, kinds_for};
use crate::rules::spawn::Named;
use crate::syntax::source::Span;
use crate::syntax::{De, Edge, PathStep, Syntax, Unlinked, Wanted};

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
    /// With its quotation marks.
    pub span: Span,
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
        if let Some(name) = step.child.text()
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
                extent,
                meaning,
                given: given.collect(),
            });
        }
        collect(schema, step.child, path, found);
        path.pop();
    }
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
        ["blackboard"] => declared(here(N::Key)),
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
        ["actors" | "npcs", "name"] => declared(here(N::Body)),
        ["spawn_points" | "spawn_volumes" | "factories", "name"] => declared(here(N::Spawner)),
        ["script", "name"] if !is_in_step => declared(here(N::Spawner)),
        ["script", "name"] if text_of(group, "event") == Some("ability") => global(N::Ability),
        ["script", "name"] if text_of(group, "event") == Some("signal") => global(N::Signal),
        ["routes"] => declared(here(N::Route)),
        ["paths"] => declared(here(N::Path)),
        [_, "npc" | "who" | "from" | "to" | "by" | "actor" | "target"] if is_in_step => here(N::Body),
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

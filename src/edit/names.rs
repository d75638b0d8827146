//! The names that content declares and uses: what each is of, and where it is to be looked up.

use super::quoted;
use crate::base::{NameKind, ParamKind, ValueKind};
use crate::blackboard::Literal;
use crate::content::schema::{Schema, Slot, kinds_for};
use crate::expr::Expr;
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
    pub span: Span,
    pub quotes: Quotes,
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
    pub quotes: Quotes,
    pub item: Option<ItemId>,
}

/// What a name is written in. Its span takes them in.
#[derive(Clone, Copy, Debug)]
pub enum Quotes {
    Double,
    /// A text in an expression.
    Single,
    /// A key in an expression.
    None,
}

impl Quotes {
    /// A name as it is written, or why it cannot be.
    pub fn round(self, name: &str) -> Result<String, &'static str> {
        match self {
            Quotes::Double => Ok(quoted(name)),
            Quotes::Single if !name.contains(['\'', '"', '\\', '\n', '\r']) => Ok(format!("'{name}'")),
            Quotes::Single => Err("can have no quotation mark, backslash or line break"),
            Quotes::None if is_bare_key(name) => Ok(name.into()),
            Quotes::None => Err("must be one word, such as `my_key`"),
        }
    }
}

/// Returns every name in an item, in order. `source` is the text of its file.
pub fn mentions(schema: &Schema, item: &Syntax, source: &str) -> Vec<Mention> {
    let mut finder = Finder { schema, item, source, found: Vec::new() };
    finder.collect(item, &mut Vec::new());
    finder.found.sort_by_key(|mention| mention.span.start);
    finder.found
}

struct Finder<'a> {
    schema: &'a Schema,
    item: &'a Syntax,
    source: &'a str,
    found: Vec<Mention>,
}

impl<'a> Finder<'a> {
    fn collect(&mut self, value: &'a Syntax, path: &mut Vec<PathStep<'a>>) {
        let steps = value.steps();
        for (index, step) in steps.iter().enumerate() {
            path.push(*step);
            if is_expression(step) {
                self.collect_in_expression(path);
            } else if let Some(name) = step.child.text()
                && let Some(meaning) = meaning(self.schema, path)
            {
                let entry = steps.get(index + 1).filter(|_| matches!(step.edge, Edge::Key));
                self.found.push(self.mention(name, meaning, step, entry.map(|entry| entry.child)));
            }
            self.collect(step.child, path);
            path.pop();
        }
    }

    /// `entry` is the value of the name, if that is a map's key.
    fn mention(&self, name: &str, mut meaning: Meaning, step: &PathStep, entry: Option<&Syntax>) -> Mention {
        let span = step.child.span;
        let extent = entry.map_or(step.parent.span, |entry| Span { end: entry.span.end, ..span });
        let mut given = Vec::new();
        if meaning.namespace == Namespace::Key {
            let first =
                entry.filter(|_| meaning.declares).and_then(|entry| De::new(entry, &Unlinked).read().ok());
            meaning.key_kinds.extend(first.map(|Literal(value)| value.kind()));
            let fields = ["value", "equals", "not_equals"].iter().filter(|_| step.label() == "key");
            let values = fields.filter_map(|field| step.parent.field(field)).chain(entry);
            given.extend(values.flat_map(|value| self.texts_of(value.unwrapped())));
        }
        Mention { name: name.into(), span, quotes: Quotes::Double, extent, meaning, given }
    }

    /// The text that a value is, or those that it can give if it is an `Expr`.
    fn texts_of(&self, value: &Syntax) -> Vec<Given> {
        if let Some(text) = value.text() {
            return vec![Given {
                text: text.into(),
                span: value.span,
                quotes: Quotes::Double,
                item: item_id(self.item),
            }];
        }
        let Some(literal) = value.only_value().filter(|_| value.name() == "Expr") else { return Vec::new() };
        let expr = literal.text().and_then(Expr::unchecked);
        expr.iter().flat_map(Expr::possible_texts).map(|text| self.given_in(literal, text)).collect()
    }

    fn given_in(&self, literal: &Syntax, (text, bytes): (&str, std::ops::Range<usize>)) -> Given {
        let span = literal.span.within(self.source, bytes);
        Given { text: text.into(), span, quotes: Quotes::Single, item: item_id(self.item) }
    }

    /// Its keys, and the abilities or definitions that it chooses between.
    fn collect_in_expression(&mut self, path: &[PathStep]) {
        let Some((&PathStep { parent, child: literal, .. }, setting)) = path.split_last() else { return };
        let text = literal.text().unwrap_or_default();
        let Some(expr) = Expr::unchecked(text) else { return };
        let extent = literal.span;
        for (bytes, compared) in expr.key_names() {
            let given = compared.into_iter().map(|text| self.given_in(literal, text)).collect();
            let (name, meaning) = (text[bytes.clone()].into(), Meaning::key(self.item, &[]));
            let span = extent.within(self.source, bytes);
            self.found.push(Mention { name, span, quotes: Quotes::None, extent, meaning, given });
        }
        if let Some(meaning) = meaning(self.schema, setting).filter(|_| parent.name() == "Expr") {
            for Given { text: name, span, quotes, .. } in self.texts_of(parent) {
                self.found.push(Mention {
                    name,
                    span,
                    quotes,
                    extent,
                    meaning: meaning.clone(),
                    given: Vec::new(),
                });
            }
        }
    }
}
/// The fields of an item that declare keys, each with its first value.
pub const KEY_MAPS: [&str; 3] = ["blackboard", "shared", "keys"];

pub fn world() -> ItemId {
    (Named::World, String::new())
}

fn is_expression(step: &PathStep) -> bool {
    let is_its_place =
        matches!(step.parent.name(), "Expr" | "If") || matches!(step.label(), "score" | "when");
    is_its_place && step.child.text().is_some()
}

/// Whether an expression would read this as a key's name.
fn is_bare_key(name: &str) -> bool {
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
        // A tree or a definition may be placed in any zone, and means the path of that name there.
        [.., "path" | "among"] if matches!(kind, Named::Tree | Named::Definition | Named::Defaults) => {
            global(N::Path)
        }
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

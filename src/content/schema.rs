//! What belongs at a place in an item, for an editor.
//!
//! It is asked of the nodes' manifests and of the serde types that a load reads, so a new node, field, variant or step
//! needs no line here.

use serde::de::DeserializeOwned;

use super::Scenario;
pub(crate) use super::compile::settings::kinds_for;
use super::items::{Defaults, FactionsSpec};
use super::language::{REACTION_FIELDS, TREE_FIELDS};
use super::library::ITEMS;
use crate::base::{NameKind, ParamKind, ValueKind};
use crate::blackboard::Param;
use crate::nodes::probe::{self, Reader};
use crate::nodes::{Manifest, Registry, Setting, SettingKind};
use crate::npc::NodeKind;
use crate::rules::{Named, NpcSpec, TableSpec, Zone};
use crate::syntax::{Arg, De, Edge, Form, Mistake, PathStep, Span, Syntax, Unlinked, Wanted};

/// What belongs at one place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Slot {
    Item,
    Node(NodeSlot),
    /// A name that the loader looks up as it reads a node.
    Name(NameKind),
    /// The name in `Key("name")`, for a setting that may vary.
    ParamKey(ParamKind),
    /// The text of an expression.
    Expr,
    Reaction,
    /// One of these words.
    Choice(Vec<String>),
    Value(Wanted),
    Unknown,
}

/// Which nodes may stand at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NodeSlot {
    Child,
    Guard,
    Service,
}

impl NodeSlot {
    pub fn takes(self, kind: NodeKind) -> bool {
        match self {
            NodeSlot::Child => kind != NodeKind::Service,
            NodeSlot::Guard => kind == NodeKind::Decorator,
            NodeSlot::Service => kind == NodeKind::Service,
        }
    }
}

fn read<T: DeserializeOwned>(de: De) -> Result<(), Mistake> {
    de.read::<T>().map(drop)
}

pub(crate) struct Schema {
    registry: Registry,
    nodes: Vec<Manifest>,
}

impl Schema {
    pub fn new(registry: Registry) -> Schema {
        Schema { nodes: registry.manifests(), registry }
    }

    pub fn nodes(&self) -> &[Manifest] {
        &self.nodes
    }

    pub fn node(&self, name: &str) -> Option<&Manifest> {
        self.nodes.iter().find(|node| node.name == name)
    }

    /// The word that starts each kind of item.
    pub fn item_words() -> impl Iterator<Item = &'static str> {
        ITEMS.iter().map(|&(word, _)| word)
    }

    pub fn item_kind(item: &Syntax) -> Option<Named> {
        ITEMS.iter().find(|(word, _)| *word == item.name()).map(|&(_, kind)| kind)
    }

    /// Whether it starts as an item does, and at least half of its fields are that item's. A game's own
    /// files may well have a `Tree` or a `Zone` of another meaning.
    pub fn looks_like_item(&self, item: &Syntax) -> bool {
        if Schema::item_kind(item).is_none() {
            return false;
        }
        let fields = self.fields(item, &[]);
        let is_known = |arg: &&Arg| match (&*arg.label, arg.value.name()) {
            ("", "") => false,
            ("", half_typed) => fields.iter().any(|field| field.name.starts_with(half_typed)),
            (label, _) => fields.iter().any(|field| field.name == label),
        };
        item.args().iter().filter(is_known).count() * 2 >= item.args().len()
    }

    /// Returns what belongs at the end of a path that starts at an item.
    pub fn slot(&self, path: &[PathStep]) -> Slot {
        let Some(first) = path.first() else { return Slot::Item };
        let reader: Reader = match Schema::item_kind(first.parent) {
            Some(Named::Tree) => return self.in_tree(path),
            Some(Named::Definition) if first.label() == "on" => return self.in_reactions(&path[1..]),
            Some(Named::Definition) => &read::<NpcSpec>,
            Some(Named::Table) => &read::<TableSpec>,
            Some(Named::Zone) => &read::<Zone>,
            Some(Named::Scenario) => &read::<Scenario>,
            Some(Named::Factions) => &read::<FactionsSpec>,
            Some(Named::Defaults) => &read::<Defaults>,
            Some(Named::Units) => &read::<super::units::UnitsSpec>,
            Some(Named::World) if matches!(path, [_, PathStep { edge: Edge::Value(_), .. }]) => {
                return self.in_type(&read::<ValueKind>, &[]);
            }
            Some(Named::World) => &read::<super::world::WorldSpec>,
            Some(Named::Pack) => &read::<crate::rules::Pack>,
            Some(Named::Route | Named::Path | Named::Point) | None => return Slot::Unknown,
        };
        self.in_type(reader, path)
    }

    /// Returns the fields that a group may have. `path` leads to it from an item, or is empty for the item.
    pub fn fields(&self, group: &Syntax, path: &[PathStep]) -> Vec<Setting> {
        let names = match self.slot(path) {
            Slot::Item if Schema::item_kind(group) == Some(Named::Tree) => return TREE_FIELDS.clone(),
            Slot::Node(_) => {
                return self.node(group.name()).map(|node| node.settings.clone()).unwrap_or_default();
            }
            Slot::Reaction => return REACTION_FIELDS.clone(),
            Slot::Value(Wanted::Struct(names)) => names,
            _ => {
                let probe = Syntax { span: Span::default(), form: Form::Probe };
                let parent = Syntax::group(group.name(), vec![Arg::new("", probe)], group.span);
                match self.slot(&[path, &parent.steps()].concat()) {
                    Slot::Value(Wanted::Field(names) | Wanted::Struct(names)) => names,
                    _ => &[],
                }
            }
        };
        let firsts = names.iter().enumerate().filter(|(place, name)| !names[..*place].contains(name));
        firsts.map(|(_, name)| Setting::new(name, SettingKind::Other).optional()).collect()
    }

    /// `path` starts at a `Tree` item.
    fn in_tree(&self, path: &[PathStep]) -> Slot {
        match (path[0].label(), &path[1..]) {
            ("on", rest) => self.in_reactions(rest),
            ("blackboard" | "shared", [PathStep { edge: Edge::Value(_), .. }]) => {
                self.in_type(&read::<ValueKind>, &[])
            }
            _ => self.in_setting(&TREE_FIELDS, path),
        }
    }

    /// `path` starts at a node, or at a list of them.
    fn in_nodes(&self, slot: NodeSlot, path: &[PathStep]) -> Slot {
        let Some((first, rest)) = path.split_first() else { return Slot::Node(slot) };
        if let Edge::Element = first.edge {
            return self.in_nodes(slot, rest);
        }
        let Some(node) = self.node(first.parent.name()) else { return Slot::Unknown };
        let recipe = self.registry.0.get(&node.name);
        if recipe.is_none() && node.name == "If" {
            return if rest.is_empty() { Slot::Expr } else { Slot::Unknown };
        }
        if recipe.is_none() && node.kind == NodeKind::Decorator {
            return self.in_nodes(NodeSlot::Guard, rest);
        }
        // A manifest says nothing of what is inside a game's own types, or inside a choice such as `Friends(900)`.
        match (self.in_setting(&node.settings, path), recipe.and_then(|recipe| recipe.echo)) {
            (Slot::Unknown, Some(echo)) => self.in_type(&|de| echo(de).map(drop), path),
            (Slot::Unknown, None) if first.label() == "until" => {
                self.in_type(&read::<Param<u32>>, &path[2..])
            }
            (slot, _) => slot,
        }
    }

    /// `path` starts at a reaction, or at a list of them.
    fn in_reactions(&self, path: &[PathStep]) -> Slot {
        match path.first().map(|first| first.edge) {
            None => Slot::Reaction,
            Some(Edge::Element) => self.in_reactions(&path[1..]),
            Some(_) => self.in_setting(&REACTION_FIELDS, path),
        }
    }

    /// `path` starts at what has these settings.
    fn in_setting(&self, settings: &[Setting], path: &[PathStep]) -> Slot {
        let Some(setting) = settings.iter().find(|setting| setting.name == path[0].label()) else {
            return Slot::Unknown;
        };
        match (&*setting.name, &path[1..]) {
            _ if setting.kind != SettingKind::Other => {
                self.in_kind(&setting.kind, setting.varies, &path[1..])
            }
            ("blackboard" | "shared" | "with", [PathStep { edge: Edge::Key, .. }]) => {
                Slot::Value(Wanted::Text)
            }
            ("blackboard" | "shared" | "with", [_, inner]) => match inner.parent.name() {
                "Key" => Slot::Name(NameKind::Key(None)),
                "Ability" => Slot::Name(NameKind::Ability),
                "Npc" => Slot::Name(NameKind::Definition),
                _ => Slot::Unknown,
            },
            _ => Slot::Unknown,
        }
    }

    /// `rest` is the path below a setting of this kind.
    fn in_kind(&self, kind: &SettingKind, varies: bool, rest: &[PathStep]) -> Slot {
        use SettingKind as K;
        let (param, fixed) = match (kind, rest) {
            (K::Child | K::Children, _) => return self.in_nodes(NodeSlot::Child, rest),
            (K::Guards, _) => return self.in_nodes(NodeSlot::Guard, rest),
            (K::Services, _) => return self.in_nodes(NodeSlot::Service, rest),
            (K::List(kind), [_, rest @ ..]) => return self.in_kind(kind, varies, rest),
            (K::List(_), []) => (None, Slot::Value(Wanted::List)),
            (K::Bool, _) => (None, Slot::Value(Wanted::Bool)),
            (K::Signal, _) => (None, Slot::Value(Wanted::Signal)),
            (K::Tree, _) => (None, Slot::Value(Wanted::Text)),
            (K::Key(kind), _) => (None, Slot::Name(NameKind::Key(*kind))),
            (K::Choice(words), _) => (None, Slot::Choice(words.clone())),
            (K::Whole, _) => (Some(ParamKind::Count), Slot::Value(Wanted::Number)),
            (K::Number, _) => (Some(ParamKind::Number), Slot::Value(Wanted::Number)),
            (K::Distance, _) => (Some(ParamKind::Distance), Slot::Value(Wanted::Number)),
            (K::Text, _) => (Some(ParamKind::Text), Slot::Value(Wanted::Text)),
            (K::Place | K::Offset, _) => (Some(ParamKind::Place), Slot::Value(Wanted::Tuple(3))),
            (K::Ability, _) => (Some(ParamKind::Ability), Slot::Name(NameKind::Ability)),
            (K::Definition, _) => (Some(ParamKind::Definition), Slot::Name(NameKind::Definition)),
            (K::Value, _) => (Some(ParamKind::Value), Slot::Value(Wanted::Any)),
            (K::Other, _) => (None, Slot::Unknown),
        };
        match param.filter(|_| varies) {
            Some(kind) => self.in_name(NameKind::Param(kind), rest),
            None if rest.is_empty() => fixed,
            None => Slot::Unknown,
        }
    }

    fn in_type(&self, reader: Reader, path: &[PathStep]) -> Slot {
        match probe::ask(reader, &Syntax::probe(path)) {
            (_, Some((kind, depth))) => self.in_name(kind, &path[depth..]),
            (Some(Wanted::Variant(words)), None) => {
                Slot::Choice(words.iter().map(|&word| word.into()).collect())
            }
            // A struct that may also be written with no field names tells of its fields when it meets a wrong one.
            (Some(Wanted::Any), None) => {
                let wrong = Arg::new("?", Syntax { span: Span::default(), form: Form::Probe });
                let group = Syntax::group("", vec![wrong], Span::default());
                let probe = Syntax::probe(&[path, &group.steps()].concat());
                let fields = reader(De::new(&probe, &Unlinked).contents())
                    .err()
                    .and_then(|mistake| mistake.known_fields);
                Slot::Value(fields.map_or(Wanted::Any, Wanted::Struct))
            }
            (wanted, None) => wanted.map_or(Slot::Unknown, Slot::Value),
        }
    }

    /// `rest` is the path below a value that the loader looks up.
    fn in_name(&self, kind: NameKind, rest: &[PathStep]) -> Slot {
        match (kind, rest) {
            (NameKind::Conditions, rest) => self.in_nodes(NodeSlot::Guard, rest),
            (_, []) => Slot::Name(kind),
            (NameKind::Param(kind), [inner]) if inner.parent.name() == "Key" => Slot::ParamKey(kind),
            (NameKind::Param(_), [inner]) if inner.parent.name() == "Expr" => Slot::Expr,
            _ => Slot::Unknown,
        }
    }
}

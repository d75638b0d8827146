//! What belongs at a place in an item, for an editor.
//!
//! Nearly all of it is asked of the registry and of the serde types that a load reads, so a new node,
//! field, variant or step needs no line here. Only what the compiler reads by hand is spelt out.

use std::cell::Cell;

use serde::de::DeserializeOwned;

use super::compile::TREE_FIELDS;
use super::compile::reactions::Trigger;
pub(crate) use super::compile::settings::kinds_for;
use super::items::{Defaults, FactionsSpec};
use super::language::{Keyword, REACTION_FIELDS, SERVICE_FIELDS, Word};
use super::library::ITEMS;
use super::{NodeDescription, Scenario, SettingDescription};
use crate::base::checks::Checks;
use crate::base::resolve::{NameKind, ParamKind, ValueKind};
use crate::blackboard::Param;
use crate::nodes::{Registry, for_each};
use crate::npc::NodeKind;
use crate::rules::definition::NpcSpec;
use crate::rules::spawn::{Named, TableSpec, Zone};
use crate::syntax::source::Span;
use crate::syntax::{Arg, De, Edge, Form, Link, Mistake, PathStep, Syntax, Unlinked, Wanted};
use crate::tree::{Abort, Until};

/// What belongs at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    Item,
    Node(NodeSlot),
    /// A name that the loader looks up as it reads a node.
    Name(NameKind),
    /// The name in `Key("name")`, for a setting that may vary.
    ParamKey(ParamKind),
    Reaction,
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

/// Reads a value as some type, and drops it.
type Reader<'a> = &'a dyn Fn(De) -> Result<(), Mistake>;

fn read<T: DeserializeOwned>(de: De) -> Result<(), Mistake> {
    de.read::<T>().map(drop)
}

pub(crate) struct Schema {
    registry: Registry,
    nodes: Vec<NodeDescription>,
}

impl Schema {
    pub fn new(registry: Registry) -> Schema {
        Schema { nodes: registry.describe(), registry }
    }

    pub fn nodes(&self) -> &[NodeDescription] {
        &self.nodes
    }

    pub fn node(&self, name: &str) -> Option<&NodeDescription> {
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
            Some(Named::Tree) => return self.in_tree(first.label(), &path[1..]),
            Some(Named::Definition) if first.label() == "on" => return self.in_reactions(&path[1..]),
            Some(Named::Definition) => &read::<NpcSpec>,
            Some(Named::Table) => &read::<TableSpec>,
            Some(Named::Zone) => &read::<Zone>,
            Some(Named::Scenario) => &read::<Scenario>,
            Some(Named::Factions) => &read::<FactionsSpec>,
            Some(Named::Defaults) => &read::<Defaults>,
            Some(Named::Units) => &read::<super::units::UnitsSpec>,
            Some(Named::Pack) => &read::<crate::rules::bounds::Pack>,
            Some(Named::Route | Named::Path | Named::Point) | None => return Slot::Unknown,
        };
        self.in_type(reader, path)
    }

    /// Returns the fields that a group may have. `path` leads to it from an item, or is empty for the item.
    pub fn fields(&self, group: &Syntax, path: &[PathStep]) -> Vec<SettingDescription> {
        let optional = |name: &str| SettingDescription { name: name.into(), required: false, default: None };
        let mut fields = match self.slot(path) {
            Slot::Item if Schema::item_kind(group) == Some(Named::Tree) => {
                TREE_FIELDS.iter().map(|(name, _)| optional(name)).collect()
            }
            Slot::Node(_) => self.node(group.name()).map(|node| node.settings.clone()).unwrap_or_default(),
            Slot::Reaction => REACTION_FIELDS.iter().map(|(name, _)| optional(name)).collect(),
            _ => Vec::new(),
        };
        let probe = Syntax { span: Span::default(), form: Form::Probe };
        let parent = Syntax::group(
            group.name(),
            vec![Arg { label: "".into(), span: probe.span, value: probe }],
            group.span,
        );
        if let Slot::Value(Wanted::Field(names) | Wanted::Struct(names)) =
            self.slot(&[path, &parent.steps()].concat())
        {
            for name in names {
                if fields.iter().all(|field| field.name != *name) {
                    fields.push(optional(name));
                }
            }
        }
        fields
    }

    /// `rest` is the path below the field of a `Tree` or of a keyword, which the compiler reads by hand.
    fn in_tree(&self, field: &str, rest: &[PathStep]) -> Slot {
        match (field, rest) {
            ("root" | "children" | "child" | "then", _) => self.in_nodes(NodeSlot::Child, rest),
            ("when", _) => self.in_nodes(NodeSlot::Guard, rest),
            ("services", _) => self.in_nodes(NodeSlot::Service, rest),
            ("abort", _) => self.in_type(&read::<Abort>, rest),
            ("among", _) => self.in_type(&read::<crate::npc::Sharers>, rest),
            ("on", _) => self.in_reactions(rest),
            ("interruptible", _) => self.in_type(&read::<bool>, rest),
            ("seconds" | "interval" | "deviation", _) => self.in_type(&read::<Param<f64>>, rest),
            ("weights", [_, inner @ ..]) => self.in_type(&read::<Param<f64>>, inner),
            ("times" | "slots", _) => self.in_type(&read::<Param<u32>>, rest),
            ("until", [_, inner @ ..]) => self.in_type(&read::<Param<u32>>, inner),
            ("until", _) => self.in_type(&read::<Until>, rest),
            ("name" | "tree", []) => Slot::Value(Wanted::Text),
            ("blackboard" | "with", [PathStep { edge: Edge::Key, .. }]) => Slot::Value(Wanted::Text),
            ("blackboard", [_]) => self.in_type(&read::<ValueKind>, &[]),
            ("blackboard" | "with", [_, inner]) => match inner.parent.name() {
                "Key" => Slot::Name(NameKind::Key(None)),
                "Ability" => Slot::Name(NameKind::Ability),
                "Npc" => Slot::Name(NameKind::Definition),
                _ => Slot::Unknown,
            },
            ("keep", _) => Slot::Name(NameKind::Key(None)),
            _ => Slot::Unknown,
        }
    }

    /// `path` starts at a node, or at a list of them.
    fn in_nodes(&self, slot: NodeSlot, path: &[PathStep]) -> Slot {
        let Some((first, rest)) = path.split_first() else { return Slot::Node(slot) };
        if let Edge::Element = first.edge {
            return self.in_nodes(slot, rest);
        }
        let name = first.parent.name();
        let keyword = Keyword::named(name).filter(|keyword| !keyword.is_replaced_in(&self.registry));
        match (keyword, self.registry.0.get(name)) {
            (Some(keyword), _) if keyword.kind == NodeKind::Decorator => self.in_nodes(NodeSlot::Guard, rest),
            (Some(keyword), _) if keyword.word == Word::ForEach && first.label() != "child" => {
                let make = for_each::maker();
                self.in_type(&|de| make(de, &mut Checks::default(), &mut Vec::new()).map(drop), path)
            }
            (Some(_), _) => self.in_tree(first.label(), rest),
            (None, Some(recipe))
                if recipe.kind == NodeKind::Service
                    && SERVICE_FIELDS.iter().any(|&(name, _)| name == first.label()) =>
            {
                self.in_tree(first.label(), rest)
            }
            (None, Some(recipe)) => self.in_type(&|de| (recipe.echo)(de).map(drop), path),
            (None, None) => Slot::Unknown,
        }
    }

    /// `path` starts at a reaction, or at a list of them.
    fn in_reactions(&self, path: &[PathStep]) -> Slot {
        let Some((first, rest)) = path.split_first() else { return Slot::Reaction };
        match (first.edge, first.label()) {
            (Edge::Element, _) => self.in_reactions(rest),
            (_, field @ ("when" | "then")) => self.in_tree(field, rest),
            _ => self.in_type(&read::<Trigger>, path),
        }
    }

    fn in_type(&self, reader: Reader, path: &[PathStep]) -> Slot {
        let probe = Syntax::probe(path);
        let link = Recorder::default();
        let wanted = reader(De::new(&probe, &link).contents()).err().and_then(|mistake| mistake.wanted);
        let Some((kind, depth)) = link.0.get() else {
            return wanted.map_or(Slot::Unknown, |wanted| Slot::Value(*wanted));
        };
        match (kind, &path[depth..]) {
            (NameKind::Conditions, rest) => self.in_nodes(NodeSlot::Guard, rest),
            (_, []) => Slot::Name(kind),
            (NameKind::Param(kind), [inner]) if inner.parent.name() == "Key" => Slot::ParamKey(kind),
            _ => Slot::Unknown,
        }
    }
}

/// Notes the first value on the probe's path that the loader would look up, and how deep it is.
#[derive(Default)]
struct Recorder(Cell<Option<(NameKind, usize)>>);

impl Link for Recorder {
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake> {
        if self.0.get().is_none() && value.syntax.form != Form::Placeholder {
            self.0.set(Some((kind, value.syntax.span.start as usize)));
        }
        Unlinked.link(kind, value)
    }
}

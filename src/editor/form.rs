//! The form for one value: a node's from its manifest, and any other's from what `Schema` says belongs there.
//!
//! It is shallow. A node or a record inside the value is a link to a form of its own.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Session;
use super::files::File;
use super::graph::{Socket, socket};
use super::leaf::{Leaf, Mode, Way, numbers_in};
use super::look::{Item, Items};
use super::ops::Path;
use super::site::{EMPTY_LIST, Site, tuple_of};
use crate::base::{BUILT_IN_SIGNALS, NameKind, ParamKind, STANDARD_UNITS_PER_METRE};
use crate::blackboard::BUILT_IN_KEYS;
use crate::content::schema::{Schema, Slot, kinds_for};
use crate::content::vary::BODY_ATTRIBUTES;
use crate::edit::names::{self, KEY_MAPS, Meaning, Namespace};
use crate::edit::{Index, Step, inner_values};
use crate::nodes::{Setting, SettingKind};
use crate::syntax::{Edge, PathStep, Syntax, Wanted};

/// The fields that a definition inherits part by part. It inherits any other whole.
const MERGED: [&str; 5] = ["leash", "threat", "attributes", "with", "tier_scaling"];
/// A game's type may hold itself.
const MOST_LEVELS: usize = 5;
const LONGEST_SUMMARY: usize = 200;

/// A key of each type, as it is first declared.
const NEW_KEYS: [&str; 9] = [
    "Int(0)",
    "Bool(false)",
    "Float(0)",
    "Text(\"\")",
    "Vector(0, 0, 0)",
    "Actor(None)",
    "Ability(\"\")",
    "Npc(\"\")",
    "Range(0, 1)",
];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Field<'a> {
    name: String,
    path: Path,
    is_written: bool,
    /// Its default and bounds, if it is a node's.
    setting: Option<Setting>,
    /// How it may be given, if it fits on a line.
    modes: Vec<Mode>,
    value: Option<Leaf>,
    /// What to write for a word, where that is more than the word.
    blanks: &'static [&'static str],
    inherited: Option<Inherited>,
    /// If it has a form of its own, a line that stands for it.
    summary: Option<String>,
    fields: Vec<Field<'a>>,
    socket: Option<Socket<'a>>,
    /// For a map, how a new key is given.
    keys: Option<Mode>,
    /// For a map, or a list of records, what a new entry starts as.
    blank: Option<String>,
}

#[derive(Serialize)]
struct Inherited {
    from: String,
    path: Path,
    summary: String,
    value: Leaf,
}

struct Former<'a> {
    schema: &'a Schema,
    index: Index<'a, File>,
    item: &'a Item<'a>,
    /// What the item inherits from, the nearest first.
    ancestors: Vec<&'a Item<'a>>,
    /// Units to the metre.
    scale: f32,
}

/// `trail` leads from the item to the value at `path`.
pub(super) fn form<'a>(
    session: &'a Session,
    items: &'a Items<'a>,
    item: &'a Item<'a>,
    path: &[Step],
    trail: &[PathStep<'a>],
) -> Field<'a> {
    let mut ancestors = items.lineage(item).split_off(1);
    ancestors.extend(items.named("Defaults", "").filter(|_| item.syntax.name() == "Npc"));
    let (schema, scale) = (&session.schema, session.content.0.units.per_metre);
    let former = Former { schema, index: Index::new(schema, session.files.iter()), item, ancestors, scale };
    let value = trail.last().map_or(item.syntax, |step| step.child);
    let site = Site { path: path.into(), trail: trail.into(), level: 0 };
    Field { name: value.name().into(), ..former.field(&site, Some(value)) }
}

fn summary(value: &Syntax) -> String {
    let whole = value.to_string();
    let start = &whole[..whole.floor_char_boundary(LONGEST_SUMMARY)];
    format!("{start}{}", if start.len() < whole.len() { "…" } else { "" })
}

impl<'a> Former<'a> {
    fn field(&self, site: &Site, written: Option<&'a Syntax>) -> Field<'a> {
        let mut field = Field { path: site.path.clone(), is_written: written.is_some(), ..Field::default() };
        let slot = self.schema.slot(&site.trail);
        let keys = self.keys(site, &slot);
        let is_leaf = keys.is_none() && !self.is_container(site, &slot, written);
        if !is_leaf || site.level > MOST_LEVELS {
            let is_entry = !matches!(site.path.last(), Some(Step::Field(_)));
            let is_in_list = site.trail.last().is_some_and(|step| !matches!(step.edge, Edge::Position(_)));
            field.inherited =
                self.inherited(site, &[]).filter(|_| written.is_none() && !self.is_merged(site, 0));
            if (site.level > 0 && is_entry && is_in_list) || site.level > MOST_LEVELS {
                field.summary = written.map(summary);
            } else if field.inherited.is_none() {
                self.fill(&mut field, site, &slot, written, keys);
            }
            return field;
        }
        field.modes = self.modes(site, &slot);
        field.value = written.map(|value| Leaf::of(value, self.item.text.as_str(), &field.modes));
        field.inherited = self.inherited(site, &field.modes).filter(|_| written.is_none());
        if let Some(Leaf { way, .. }) =
            field.value.as_ref().filter(|value| field.modes.iter().all(|mode| mode.way != value.way))
        {
            field.modes.push(Mode::free(*way));
        }
        if let (Slot::Choice(_), Some(variant)) = (&slot, written.filter(|value| !value.name().is_empty())) {
            field.fields = self.payload(site, variant);
        }
        if site.trail.first().is_some_and(|first| KEY_MAPS.contains(&first.label())) && site.trail.len() == 2
        {
            field.blanks = &NEW_KEYS;
            // The key's type has settled how its first value is given.
            for Field { modes, value, .. } in &mut field.fields {
                modes.retain(|mode| value.as_ref().is_none_or(|value| value.way == mode.way));
            }
        }
        field
    }

    fn is_container(&self, site: &Site, slot: &Slot, written: Option<&Syntax>) -> bool {
        match slot {
            Slot::Item | Slot::Node(_) | Slot::Reaction | Slot::Value(Wanted::List | Wanted::Struct(_)) => {
                true
            }
            Slot::Value(Wanted::Tuple(length)) => {
                let is_number = |site: &Site| {
                    matches!(self.schema.slot(&site.trail), Slot::Value(Wanted::Number) | Slot::Unknown)
                };
                !(2..=3).contains(length)
                    || !(0..*length)
                        .all(|at| site.below(Some(&tuple_of(*length)), Step::Index(at), is_number))
            }
            // All that is known of it is how it is written.
            Slot::Value(Wanted::Any) | Slot::Unknown => written.is_some_and(|value| {
                value.name().is_empty() && value.len() > 0 && numbers_in(value).is_none()
            }),
            _ => false,
        }
    }

    /// Gives a container its fields, and the means to add one.
    fn fill(
        &self,
        field: &mut Field<'a>,
        site: &Site,
        slot: &Slot,
        written: Option<&'a Syntax>,
        keys: Option<Mode>,
    ) {
        let written = written.filter(|value| !value.is_none());
        let steps = Vec::from_iter(written.into_iter().flat_map(inner_values).map(|(step, _)| step));
        if let Some(keys) = keys {
            let mut steps = steps;
            for ancestor in self.ancestors.iter().filter(|_| self.is_merged(site, 0)) {
                let theirs =
                    ancestor.syntax.at(&site.path[self.item.path.len()..]).into_iter().flat_map(inner_values);
                steps.extend(Vec::from_iter(
                    theirs.map(|(step, _)| step).filter(|step| !steps.contains(step)),
                ));
            }
            field.fields = steps.into_iter().map(|step| self.inner(site, written, step)).collect();
            let first = keys.choices.first().cloned().unwrap_or_default();
            let step =
                if keys.way == Way::Word { Step::Word { word: first } } else { Step::Key { key: first } };
            field.blank = Some(site.below(written, step, |entry| self.blank(entry)));
            field.keys = Some(keys);
        } else if *slot == Slot::Value(Wanted::List) {
            field.fields = steps.into_iter().map(|step| self.inner(site, written, step)).collect();
            // An empty line at the end adds a value, and a button adds a record.
            let end = Step::Index(field.fields.len());
            let (mut next, blank) =
                site.below(Some(EMPTY_LIST), end, |end| (self.field(end, None), self.blank(end)));
            if let Some(last) = field.fields.last().and_then(|last| last.value.as_ref()) {
                next.modes.sort_by_key(|mode| mode.way != last.way);
            }
            if next.modes.is_empty() {
                field.blank = Some(blank);
            } else {
                field.fields.push(next);
            }
        } else {
            field.fields = self.settings(site, written);
        }
    }

    /// The fields of a node, an item or a struct: those that it may have, and then any others that it has.
    fn settings(&self, site: &Site, written: Option<&'a Syntax>) -> Vec<Field<'a>> {
        let blank = tuple_of(0);
        let group = written.unwrap_or(&blank);
        let is_node = matches!(self.schema.slot(&site.trail), Slot::Node(_));
        let kind = self.schema.node(group.name()).filter(|_| is_node).map(|manifest| manifest.kind);
        let mut fields = Vec::new();
        for (position, mut setting) in self.schema.fields(group, &site.trail).into_iter().enumerate() {
            let mut field = match written.and_then(|owner| socket(&setting, kind, owner, &site.path)) {
                Some(socket) => {
                    let link = |(path, node): &(Path, &Syntax)| Field {
                        path: path.clone(),
                        is_written: true,
                        summary: Some(summary(node)),
                        ..Field::default()
                    };
                    let path = [&site.path[..], &[Step::field(&setting.name)]].concat();
                    Field {
                        path,
                        fields: socket.held.iter().map(link).collect(),
                        socket: Some(socket),
                        ..Field::default()
                    }
                }
                // An expression is written with no label, as in `If("...")`.
                None if group
                    .args()
                    .get(position)
                    .map_or(setting.name == "expr", |arg| arg.label.is_empty()) =>
                {
                    self.inner(site, written, Step::Index(position))
                }
                None => self.inner(site, written, Step::field(&setting.name)),
            };
            if let (SettingKind::Distance, Some(Ok(default))) =
                (&setting.kind, setting.default.as_deref().map(str::parse::<f32>))
            {
                setting.default = Some((default * self.scale / STANDARD_UNITS_PER_METRE).to_string());
            }
            if setting.kind == SettingKind::Offset {
                field
                    .modes
                    .iter_mut()
                    .filter(|mode| mode.way == Way::Place)
                    .for_each(|mode| mode.way = Way::Pair);
            }
            field.name.clone_from(&setting.name);
            field.setting = Some(setting);
            fields.push(field);
        }
        for (step, _) in inner_values(group) {
            let path = [&site.path[..], std::slice::from_ref(&step)].concat();
            let shows_it = |field: &Field| {
                field.path == path || (field.socket.is_some() && matches!(step, Step::Index(_)))
            };
            if !fields.iter().any(shows_it) {
                fields.push(self.inner(site, written, step));
            }
        }
        fields
    }

    /// What is in the brackets after a word, as in `Friends(900)` or `Damage(from: "ann")`.
    fn payload(&self, site: &Site, variant: &'a Syntax) -> Vec<Field<'a>> {
        let mut fields = self.settings(site, Some(variant));
        let takes_one = |inner: &Site| {
            !matches!(self.schema.slot(&inner.trail), Slot::Unknown | Slot::Value(Wanted::Field(_)))
        };
        if fields.is_empty() && site.below(Some(variant), Step::Index(0), takes_one) {
            fields.push(self.inner(site, Some(variant), Step::Index(0)));
        }
        if variant.only_value().is_some_and(Syntax::is_none) { Vec::new() } else { fields }
    }

    fn inner(&self, site: &Site, written: Option<&'a Syntax>, step: Step) -> Field<'a> {
        let value = written.and_then(|parent| parent.at(std::slice::from_ref(&step)));
        let name = match &step {
            Step::Index(index) if site.trail.len() == 2 && site.trail[0].label() == "script" => {
                if *index == 0 { "time" } else { "step" }.into()
            }
            Step::Index(_) => String::new(),
            Step::Field(name) | Step::Key { key: name } | Step::Word { word: name } => name.clone(),
        };
        Field { name, ..site.below(written, step, |inner| self.field(inner, value)) }
    }

    /// How a key is given, if the value is a map.
    fn keys(&self, site: &Site, slot: &Slot) -> Option<Mode> {
        if self.item.syntax.name() == "World" && site.trail.len() == 1 {
            return Some(Mode::free(Way::Text));
        }
        let last = site.trail.last().filter(|_| matches!(slot, Slot::Value(Wanted::Map) | Slot::Unknown))?;
        let trail = [&site.trail[..], &[PathStep { parent: last.child, edge: Edge::Key, child: last.child }]]
            .concat();
        match self.schema.slot(&trail) {
            Slot::Choice(words) => Some(Mode::among(Way::Word, words)),
            Slot::Value(Wanted::Text) if last.label() == "attributes" => {
                Some(Mode::among(Way::Text, BODY_ATTRIBUTES))
            }
            Slot::Value(Wanted::Text) => {
                Some(self.names(Way::Text, names::meaning(self.schema, &trail), false))
            }
            _ => None,
        }
    }

    fn modes(&self, site: &Site, slot: &Slot) -> Vec<Mode> {
        let free = Mode::free;
        let text = || self.names(Way::Text, names::meaning(self.schema, &site.trail), true);
        let truth = || Mode::among(Way::Word, ["true", "false"]);
        let key = |kind| self.names(Way::Key, Some(Meaning::key(self.item.syntax, kinds_for(kind))), true);
        let any = || vec![free(Way::Number), text(), truth(), free(Way::Place), free(Way::Range)];
        match *slot {
            Slot::Choice(ref words) => vec![Mode::among(Way::Word, words)],
            Slot::Name(NameKind::Param(kind)) => {
                let fixed = match kind {
                    ParamKind::Number | ParamKind::Count | ParamKind::Distance => {
                        vec![free(Way::Number), free(Way::Range)]
                    }
                    ParamKind::Ability | ParamKind::Definition | ParamKind::Text => vec![text()],
                    ParamKind::Score => vec![free(Way::Number)],
                    ParamKind::Place => vec![free(Way::Place)],
                    ParamKind::Value => any(),
                };
                [fixed, vec![key(kind), free(Way::Expr)]].concat()
            }
            Slot::Name(_) | Slot::ParamKey(_) | Slot::Value(Wanted::Text) => vec![text()],
            Slot::Expr => vec![free(Way::Text)],
            Slot::Value(Wanted::Bool) => vec![truth()],
            Slot::Value(Wanted::Number) => vec![free(Way::Number)],
            Slot::Value(Wanted::Tuple(2)) => vec![free(Way::Pair)],
            Slot::Value(Wanted::Tuple(_)) => vec![free(Way::Place)],
            Slot::Value(Wanted::Signal) => {
                vec![Mode::among(Way::Word, BUILT_IN_SIGNALS.map(|(_, name)| name)), text()]
            }
            _ => {
                let is_binding =
                    self.item.syntax.name() == "Tree" && site.trail.iter().any(|step| step.label() == "with");
                any()
                    .into_iter()
                    .chain(is_binding.then(|| [key(ParamKind::Value), free(Way::Expr)]).into_iter().flatten())
                    .chain([free(Way::Ron)])
                    .collect()
            }
        }
    }

    /// The names that may stand where one has this meaning.
    fn names(&self, way: Way, meaning: Option<Meaning>, with_built_in: bool) -> Mode {
        let Some(meaning) = meaning else { return Mode::free(way) };
        let fits = |kinds: &[_]| {
            meaning.key_kinds.is_empty() || kinds.iter().any(|kind| meaning.key_kinds.contains(kind))
        };
        let own =
            self.index.choices(&meaning).into_iter().filter(|found| fits(&found.mention.meaning.key_kinds));
        let own = BTreeSet::from_iter(own.map(|found| found.mention.name.as_str()));
        let has_built_in = with_built_in && meaning.namespace == Namespace::Key && !meaning.declares;
        let built_in = BUILT_IN_KEYS
            .iter()
            .filter(|&&(.., kind)| has_built_in && fits(&[kind]))
            .map(|&(_, name, _)| name);
        Mode::among(way, own.into_iter().chain(built_in))
    }

    /// What a new entry starts as.
    fn blank(&self, site: &Site) -> String {
        let slot = self.schema.slot(&site.trail);
        match slot {
            _ if KEY_MAPS.contains(&site.trail[0].label()) => NEW_KEYS[0].into(),
            Slot::Value(Wanted::Tuple(length)) => {
                let part =
                    |at| site.below(Some(&tuple_of(length)), Step::Index(at), |inner| self.blank(inner));
                format!("({})", Vec::from_iter((0..length).map(part)).join(", "))
            }
            Slot::Choice(words) => words.first().cloned().unwrap_or_default(),
            Slot::Value(Wanted::Struct(_)) => "()".into(),
            Slot::Value(Wanted::List) => "[]".into(),
            Slot::Value(Wanted::Map) => "{}".into(),
            Slot::Value(Wanted::Bool) => "false".into(),
            Slot::Value(Wanted::Text) => "\"\"".into(),
            _ if matches!(site.path.last(), Some(Step::Key { .. })) => "1".into(),
            _ => "0".into(),
        }
    }

    /// Whether it is in a field that is inherited part by part, and more than `depth` steps below the item.
    fn is_merged(&self, site: &Site, depth: usize) -> bool {
        let is_in_one = site.trail.first().is_some_and(|first| MERGED.contains(&first.label()));
        let is_whole_entry = matches!(site.path.last(), Some(Step::Word { .. })) && depth == 0;
        self.item.syntax.name() == "Npc" && is_in_one && site.trail.len() > depth && !is_whole_entry
    }

    fn inherited(&self, site: &Site, modes: &[Mode]) -> Option<Inherited> {
        let steps = &site.path[self.item.path.len()..];
        let is_own = matches!(site.trail.first()?.label(), "name" | "extends");
        if is_own || (steps.len() > 1 && !self.is_merged(site, 1)) {
            return None;
        }
        let (ancestor, value) =
            self.ancestors.iter().find_map(|each| Some((each, each.syntax.at(steps)?)))?;
        Some(Inherited {
            from: if ancestor.name().is_empty() { ancestor.syntax.name() } else { ancestor.name() }.into(),
            path: [&ancestor.path[..], steps].concat(),
            summary: summary(value),
            value: Leaf::of(value, ancestor.text.as_str(), modes),
        })
    }
}

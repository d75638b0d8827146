//! Names in a node's settings that the loader checks, and turns into indices, as it reads them.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The type of a blackboard key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ValueKind {
    /// True or false.
    Bool,
    /// A whole number.
    Int,
    /// A finite number.
    Float,
    /// A string.
    Text,
    /// A position.
    Vector,
    /// An actor, or no one.
    Actor,
    /// An ability's tag.
    Ability,
    /// A definition's name.
    Npc,
    /// Two numbers, to roll between.
    Range,
}

/// What a name refers to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NameKind {
    /// A key of this kind, or of any.
    Key(Option<ValueKind>),
    Ability,
    Definition,
    /// A setting that may be a key or a range, in place of a fixed value.
    Param(ParamKind),
    /// A list of decorators.
    Conditions,
}

/// What a [`Param`](crate::Param) gives. It is `pub` only because a sealed trait names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParamKind {
    Number,
    Count,
    Distance,
    Ability,
    Definition,
    Text,
    Place,
    Value,
    Score,
}

/// The indices of the abilities and definitions, for names that come from a key. `pub` as [`ParamKind`] is.
#[derive(Default)]
pub struct NameTable {
    pub(crate) abilities: FxHashMap<Arc<str>, u32>,
    pub(crate) definitions: FxHashMap<Arc<str>, u32>,
}

/// Serde passes on only a type's name, so each referent asks the loader under a name of its own.
const MARKERS: [(NameKind, &str); 22] = [
    (NameKind::Key(None), "$aggro::Key"),
    (NameKind::Key(Some(ValueKind::Bool)), "$aggro::Key<Bool>"),
    (NameKind::Key(Some(ValueKind::Int)), "$aggro::Key<Int>"),
    (NameKind::Key(Some(ValueKind::Float)), "$aggro::Key<Float>"),
    (NameKind::Key(Some(ValueKind::Text)), "$aggro::Key<Text>"),
    (NameKind::Key(Some(ValueKind::Vector)), "$aggro::Key<Vector>"),
    (NameKind::Key(Some(ValueKind::Actor)), "$aggro::Key<Actor>"),
    (NameKind::Key(Some(ValueKind::Ability)), "$aggro::Key<Ability>"),
    (NameKind::Key(Some(ValueKind::Npc)), "$aggro::Key<Npc>"),
    (NameKind::Key(Some(ValueKind::Range)), "$aggro::Key<Range>"),
    (NameKind::Ability, "$aggro::Ability"),
    (NameKind::Definition, "$aggro::Definition"),
    (NameKind::Conditions, "$aggro::Conditions"),
    (NameKind::Param(ParamKind::Number), "$aggro::Param<Number>"),
    (NameKind::Param(ParamKind::Count), "$aggro::Param<Count>"),
    (NameKind::Param(ParamKind::Distance), "$aggro::Param<Distance>"),
    (NameKind::Param(ParamKind::Ability), "$aggro::Param<Ability>"),
    (NameKind::Param(ParamKind::Definition), "$aggro::Param<Definition>"),
    (NameKind::Param(ParamKind::Text), "$aggro::Param<Text>"),
    (NameKind::Param(ParamKind::Place), "$aggro::Param<Place>"),
    (NameKind::Param(ParamKind::Value), "$aggro::Param<Value>"),
    (NameKind::Param(ParamKind::Score), "$aggro::Param<Score>"),
];

impl NameKind {
    pub fn marked_by(marker: &str) -> Option<NameKind> {
        marker.strip_prefix('$')?;
        MARKERS.iter().find(|(_, each)| *each == marker).map(|&(name_kind, _)| name_kind)
    }

    pub fn is_always_a_name(self) -> bool {
        matches!(self, NameKind::Key(_) | NameKind::Ability | NameKind::Definition)
    }

    /// Reads a name, with the number that the loader gives it.
    pub fn read<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<(String, u64), D::Error> {
        deserializer.deserialize_newtype_struct(self.marker(), Resolved)
    }

    pub fn marker(self) -> &'static str {
        MARKERS.iter().find(|(each, _)| *each == self).map_or("", |&(_, marker)| marker)
    }
}

struct Resolved;

impl<'de> Visitor<'de> for Resolved {
    type Value = (String, u64);

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name in a node's settings, read by aggro's loader")
    }

    fn visit_str<E: de::Error>(self, linked: &str) -> Result<Self::Value, E> {
        let (number, name) = split_link(linked);
        Ok((name.into(), number))
    }
}

/// The number that the loader has given a value, and the value's name.
pub(crate) fn split_link(linked: &str) -> (u64, &str) {
    let (number, name) = linked.split_once(' ').unwrap_or_default();
    (number.parse().unwrap_or_default(), name)
}

/// An ability, named in content by its dotted tag. Use it as a field of a node's settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ability {
    pub(crate) tag: Arc<str>,
    pub(crate) index: u32,
}

impl Ability {
    /// Its tag, such as `"melee.bite"`.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// Its place in [`Content::abilities`](crate::Content::abilities), for a host that would rather
    /// not look up strings. A reload may change it.
    pub fn index(&self) -> usize {
        self.index as usize
    }
}

impl Serialize for Ability {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.tag)
    }
}

impl<'de> Deserialize<'de> for Ability {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        NameKind::Ability
            .read(deserializer)
            .map(|(tag, index)| Ability { tag: tag.into(), index: index as u32 })
    }
}

/// The name of a definition, checked at load. Use it as a field of a node's settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct DefinitionName {
    pub(crate) name: Arc<str>,
    #[serde(skip)]
    pub(crate) index: u32,
}

impl DefinitionName {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.name
    }
}

impl<'de> Deserialize<'de> for DefinitionName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        NameKind::Definition
            .read(deserializer)
            .map(|(name, index)| DefinitionName { name: name.into(), index: index as u32 })
    }
}

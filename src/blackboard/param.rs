//! Settings that vary: a fixed value, the value of a key, or a range to roll in.

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::sync::Arc;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Bare, Key, Literal, Value, ValueKind};
use crate::base::{
    Ability, Checks, DefinitionName, Distance, NameKind, NameTable, Note, NpcState, ParamKind, split_link,
};

/// A setting that content may give as a fixed value, as `Key("name")`, as `Expr("...")`, or for a number as a range, `(low, high)`.
/// Use it as a field of a node's settings, and read it with [`Context::read`](crate::Context::read).
///
/// A task's is read or rolled when the task starts, and stays so for that run. A decorator's or a service's is
/// read at each call. A value outside the node's [bounds](Checks::bounds) fails the node before it is called.
///
/// ```
/// use aggro::prelude::*;
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Brag { loudness: Param<f64> }
///
/// impl Task for Brag {
///     const NAME: &str = "Brag";
///     type State = ();
///
///     fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
///         cx.command(cx.read(&self.loudness));
///         Status::Success
///     }
///
///     fn check(&self, checks: &mut Checks) {
///         checks.bounds("loudness", &self.loudness, 0.0..=11.0);
///     }
/// }
///
/// let mut loader = Loader::new();
/// loader.registry().task::<Brag>();
/// loader.text("t.ron", r#"Tree(name: "t", root: Brag(loudness: (3, 11)))"#).load()?;
/// # Ok::<(), aggro::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Param<T>(pub(crate) Source<T>);

#[derive(Clone, Debug)]
pub(crate) enum Source<T> {
    Fixed(T),
    /// A hidden key, which holds the value that was last read or rolled. Its kind is that of what is read.
    Varying(Key<Value>),
}

impl<T> Param<T> {
    /// Its value, if content has fixed it.
    pub fn fixed(&self) -> Option<&T> {
        if let Source::Fixed(value) = &self.0 { Some(value) } else { None }
    }
}

impl<T> From<T> for Param<T> {
    fn from(value: T) -> Self {
        Param(Source::Fixed(value))
    }
}

impl<T: Default> Default for Param<T> {
    fn default() -> Self {
        T::default().into()
    }
}

/// What a [`Param`] can give: `f64`, `u32`, [`Distance`], [`Ability`], [`DefinitionName`], `Arc<str>`, `[f32; 3]`
/// or any [`Value`].
pub trait ParamType: sealed::Given {}

mod sealed {
    use super::*;

    pub trait Given: Clone + Serialize + de::DeserializeOwned {
        const KIND: ParamKind;

        /// The value has been checked, and is of the right kind.
        fn from_value(value: &Value, names: &NameTable) -> Self;

        fn as_number(&self) -> Option<f64> {
            None
        }

        fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Self::deserialize(deserializer)
        }

        fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.serialize(serializer)
        }
    }
}

fn text(value: &Value) -> Arc<str> {
    match value {
        Value::Text(text) | Value::Ability(text) | Value::Npc(text) => text.clone(),
        _ => Arc::default(),
    }
}

impl<T: sealed::Given> ParamType for T {}

impl sealed::Given for f64 {
    const KIND: ParamKind = ParamKind::Number;

    fn from_value(value: &Value, _: &NameTable) -> Self {
        value.as_number().unwrap_or_default()
    }

    fn as_number(&self) -> Option<f64> {
        Some(*self)
    }
}

impl sealed::Given for u32 {
    const KIND: ParamKind = ParamKind::Count;

    fn from_value(value: &Value, _: &NameTable) -> Self {
        value.as_number().unwrap_or_default() as u32
    }

    fn as_number(&self) -> Option<f64> {
        Some((*self).into())
    }
}

impl sealed::Given for Distance {
    const KIND: ParamKind = ParamKind::Distance;

    fn from_value(value: &Value, _: &NameTable) -> Self {
        Distance::units(value.as_number().unwrap_or_default() as f32)
    }

    fn as_number(&self) -> Option<f64> {
        Some(self.resolve(1.0).into())
    }
}

impl sealed::Given for Ability {
    const KIND: ParamKind = ParamKind::Ability;

    fn from_value(value: &Value, names: &NameTable) -> Self {
        let tag = text(value);
        Ability { index: names.abilities.get(&tag).copied().unwrap_or(u32::MAX), tag }
    }
}

impl sealed::Given for DefinitionName {
    const KIND: ParamKind = ParamKind::Definition;

    fn from_value(value: &Value, names: &NameTable) -> Self {
        let name = text(value);
        DefinitionName { index: names.definitions.get(&name).copied().unwrap_or(u32::MAX), name }
    }
}

impl sealed::Given for Arc<str> {
    const KIND: ParamKind = ParamKind::Text;

    fn from_value(value: &Value, _: &NameTable) -> Self {
        text(value)
    }
}

impl sealed::Given for [f32; 3] {
    const KIND: ParamKind = ParamKind::Place;

    fn from_value(value: &Value, _: &NameTable) -> Self {
        if let Value::Vector(place) = value { *place } else { [0.0; 3] }
    }
}

/// An offset over the ground. A key gives it as a place.
impl sealed::Given for [f32; 2] {
    const KIND: ParamKind = ParamKind::Place;

    fn from_value(value: &Value, _: &NameTable) -> Self {
        // Whichever axis is up, one of the last two is zero.
        if let Value::Vector([forward, y, z]) = value { [*forward, y + z] } else { [0.0; 2] }
    }
}

impl sealed::Given for Value {
    const KIND: ParamKind = ParamKind::Value;

    fn from_value(value: &Value, _: &NameTable) -> Self {
        value.clone()
    }

    fn as_number(&self) -> Option<f64> {
        Value::as_number(self)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Literal::deserialize(deserializer).map(|Literal(value)| value)
    }

    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Bare(self).serialize(serializer)
    }
}

impl<T: ParamType> Param<T> {
    pub(crate) fn convert(value: &Value, names: &NameTable) -> T {
        T::from_value(value, names)
    }
}

impl<T: ParamType> Serialize for Param<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Source::Fixed(value) => value.write(serializer),
            Source::Varying(_) => serializer.serialize_unit(),
        }
    }
}

impl<'de, T: ParamType> Deserialize<'de> for Param<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NameKind::Param(T::KIND).marker(), ParamVisitor(PhantomData))
    }
}

struct ParamVisitor<T>(PhantomData<T>);

impl<'de, T: ParamType> Visitor<'de> for ParamVisitor<T> {
    type Value = Param<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a node's setting, read by aggro's loader")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, fixed: D) -> Result<Param<T>, D::Error> {
        T::read(fixed).map(Param::from)
    }

    /// The loader has found a key or a range, and gives the hidden key for it.
    fn visit_str<E: de::Error>(self, linked: &str) -> Result<Param<T>, E> {
        Ok(Param(Source::Varying(Key::from_code(split_link(linked).0))))
    }
}

impl Checks {
    /// Says what numbers a setting may have. A fixed value or a range is checked now, and a key's value when it is read.
    pub fn bounds<T: ParamType>(&mut self, setting: &str, param: &Param<T>, allowed: impl RangeBounds<f64>) {
        let allowed = (allowed.start_bound().cloned(), allowed.end_bound().cloned());
        match &param.0 {
            Source::Fixed(value) => self.range(setting, value.as_number().unwrap_or_default(), allowed),
            Source::Varying(key) => self.notes.push((key.index, Note::Bounds(allowed.0, allowed.1))),
        }
    }

    /// Says that a decorator rolls this setting itself, with [`Context::roll`](crate::Context::roll). Without that, a
    /// range is a mistake in a decorator, which is asked at every think.
    pub fn rolls<T>(&mut self, param: &Param<T>) {
        if let Source::Varying(key) = &param.0 {
            self.notes.push((key.index, Note::Rolled));
        }
    }

    /// Reports a value that the key could never hold. A range is rolled to suit the key.
    pub fn fits<T>(&mut self, setting: &str, value: &Param<Value>, key: Key<T>) {
        let wanted = key.kind();
        let (given, fits) = match &value.0 {
            Source::Fixed(value) => (value.kind(), value.clone().into_kind(wanted).is_some()),
            Source::Varying(source) => {
                self.notes.push((source.index, Note::Fits(wanted)));
                (source.kind(), source.kind().may_become(wanted))
            }
        };
        if !fits {
            let message = format!("this value is of the wrong type: the key holds {wanted:?}, not {given:?}");
            self.error(setting, message, format!("write a value of type {wanted:?}"));
        } else if let Some(Value::Text(name)) = value.fixed()
            && key.index == Key::STATE.index
            && NpcState::named(name).is_none()
        {
            let cure = format!("the states are {}", NpcState::NAMES.map(|(_, name)| name).join(", "));
            self.error(setting, format!("unknown state `{name}`"), cure);
        }
    }
}

impl Param<Value> {
    /// The kind of the key or the expression that gives it.
    pub(crate) fn varying_kind(&self) -> Option<ValueKind> {
        if let Source::Varying(source) = &self.0 { Some(source.kind()) } else { None }
    }
}

impl ValueKind {
    /// Whether some value of this kind can be given to a key of the other.
    pub(crate) fn may_become(self, other: ValueKind) -> bool {
        use ValueKind as K;
        self == other
            || matches!(
                (self, other),
                (K::Int | K::Float | K::Range, K::Int | K::Float | K::Range) | (K::Text, K::Ability | K::Npc)
            )
    }
}

use std::fmt;
use std::sync::Arc;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::ValueKind;
use crate::base::actor::Actor;
use crate::base::state::NpcState;

/// What a blackboard key holds. `A` is an [`Actor`] for a node, and the host's own id for the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value<A = Actor> {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f64),
    /// A string.
    Text(Arc<str>),
    /// A position.
    Vector([f32; 3]),
    /// An actor, or no one.
    Actor(Option<A>),
}

impl<A> Value<A> {
    /// Its type.
    pub fn kind(&self) -> ValueKind {
        match self {
            Value::Bool(_) => ValueKind::Bool,
            Value::Int(_) => ValueKind::Int,
            Value::Float(_) => ValueKind::Float,
            Value::Text(_) => ValueKind::Text,
            Value::Vector(_) => ValueKind::Vector,
            Value::Actor(_) => ValueKind::Actor,
        }
    }

    pub(crate) fn map_actor<B>(self, map: impl FnOnce(A) -> Option<B>) -> Value<B> {
        match self {
            Value::Bool(value) => Value::Bool(value),
            Value::Int(value) => Value::Int(value),
            Value::Float(value) => Value::Float(value),
            Value::Text(value) => Value::Text(value),
            Value::Vector(value) => Value::Vector(value),
            Value::Actor(actor) => Value::Actor(actor.and_then(map)),
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Value::Float(value) => value.is_finite(),
            Value::Vector(parts) => parts.iter().all(|part| part.is_finite()),
            _ => true,
        }
    }

    /// The same value as a key of this kind would hold it, if one could. `5` and `5.0` are the same.
    pub fn into_kind(self, kind: ValueKind) -> Option<Self> {
        match (self, kind) {
            (Value::Int(whole), ValueKind::Float) => Some(Value::Float(whole as f64)),
            (Value::Float(number), ValueKind::Int) if number as i64 as f64 == number => {
                Some(Value::Int(number as i64))
            }
            (value, _) => (value.kind() == kind).then_some(value),
        }
    }
}

/// A value as people type it: `Int(2)` or just `2`. Use it as a field of a node's settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Literal(pub Value);

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LiteralVisitor).map(Literal)
    }
}

struct LiteralVisitor;

impl<'de> Visitor<'de> for LiteralVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            "a value such as Bool(true), Int(1), Float(0.5), Text(\"a\"), Vector(0, 0, 0) or Actor(None)",
        )
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Int(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Float(value))
    }

    fn visit_borrowed_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.into()))
    }

    /// The loader lends quoted text, and hands over a bare name for the moment only.
    fn visit_str<E: de::Error>(self, name: &str) -> Result<Value, E> {
        match name {
            "Actor" => Ok(Value::Actor(None)),
            _ if NpcState::named(name).is_some() => Ok(Value::Text(name.into())),
            _ => Err(E::invalid_value(de::Unexpected::Other(&format!("`{name}`")), &self)),
        }
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Actor(None))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, seq: S) -> Result<Value, S::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(seq)).map(Value::Vector)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Value, M::Error> {
        Ok(match map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))? {
            ValueKind::Bool => Value::Bool(map.next_value()?),
            ValueKind::Int => Value::Int(map.next_value()?),
            ValueKind::Float => Value::Float(map.next_value()?),
            ValueKind::Text => Value::Text(map.next_value()?),
            ValueKind::Vector => Value::Vector(map.next_value()?),
            ValueKind::Actor => match map.next_value::<Option<IgnoredAny>>()? {
                None => Value::Actor(None),
                Some(_) => {
                    return Err(de::Error::custom("content cannot name an actor: write `Actor(None)`"));
                }
            },
        })
    }
}

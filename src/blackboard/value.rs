use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ValueKind;
use crate::base::{Actor, Rounded, place};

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
    /// An ability's tag.
    Ability(Arc<str>),
    /// A definition's name.
    Npc(Arc<str>),
    /// Two numbers, lowest first, that a node rolls between.
    Range(f64, f64),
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
            Value::Ability(_) => ValueKind::Ability,
            Value::Npc(_) => ValueKind::Npc,
            Value::Range(..) => ValueKind::Range,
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
            Value::Ability(tag) => Value::Ability(tag),
            Value::Npc(name) => Value::Npc(name),
            Value::Range(low, high) => Value::Range(low, high),
        }
    }

    /// Whether its numbers are finite, and a range runs upward.
    pub(crate) fn is_valid(&self) -> bool {
        match self {
            Value::Range(low, high) => low.is_finite() && high.is_finite() && low <= high,
            Value::Float(value) => value.is_finite(),
            Value::Vector(parts) => parts.iter().all(|part| part.is_finite()),
            _ => true,
        }
    }

    /// The same value as a key of this kind would hold it, if one could. `5` and `5.0` are the same, text
    /// serves as an ability or a definition, and one number as a range.
    pub fn into_kind(self, kind: ValueKind) -> Option<Self> {
        match (self, kind) {
            (Value::Int(whole), ValueKind::Float) => Some(Value::Float(whole as f64)),
            (Value::Float(number), ValueKind::Int) if number as i64 as f64 == number => {
                Some(Value::Int(number as i64))
            }
            (Value::Int(whole), ValueKind::Range) => Some(Value::Range(whole as f64, whole as f64)),
            (Value::Float(number), ValueKind::Range) => Some(Value::Range(number, number)),
            (Value::Text(tag), ValueKind::Ability) => Some(Value::Ability(tag)),
            (Value::Text(name), ValueKind::Npc) => Some(Value::Npc(name)),
            (value, _) => (value.kind() == kind).then_some(value),
        }
    }

    /// The number in an `Int` or a `Float`.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Value::Int(whole) => Some(whole as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Whether it is true, not zero, not empty, or someone.
    pub fn is_set(&self) -> bool {
        match self {
            Value::Bool(truth) => *truth,
            Value::Int(whole) => *whole != 0,
            Value::Float(number) => *number != 0.0,
            Value::Text(text) | Value::Ability(text) | Value::Npc(text) => !text.is_empty(),
            Value::Vector(place) => *place != [0.0; 3],
            Value::Actor(actor) => actor.is_some(),
            Value::Range(low, high) => *low != 0.0 || *high != 0.0,
        }
    }

    /// For a person to read.
    pub(crate) fn describe(&self, name: impl Fn(&A) -> String) -> String {
        match self {
            Value::Bool(truth) => truth.to_string(),
            Value::Int(whole) => whole.to_string(),
            Value::Float(number) => Rounded(*number).to_string(),
            Value::Text(text) | Value::Ability(text) | Value::Npc(text) => text.to_string(),
            Value::Vector(at) => place(*at),
            Value::Actor(actor) => actor.as_ref().map_or("no one".into(), name),
            Value::Range(low, high) => format!("{} to {}", Rounded(*low), Rounded(*high)),
        }
    }
}

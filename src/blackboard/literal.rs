//! Values as people type them, and as JSON shows them: `2`, and not only `Int(2)`.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Value, ValueKind};
use crate::base::NpcState;

/// A value in content, with or without its type's name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Literal(pub Value);

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LiteralVisitor { bare_is_text: false }).map(Literal)
    }
}

/// Writes a value without its type's name.
pub(crate) struct Bare<'a, A>(pub &'a Value<A>);

impl<A: Serialize> Serialize for Bare<'_, A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(truth) => truth.serialize(serializer),
            Value::Int(whole) => whole.serialize(serializer),
            Value::Float(number) => number.serialize(serializer),
            Value::Text(text) | Value::Ability(text) | Value::Npc(text) => text.serialize(serializer),
            Value::Vector(place) => place.serialize(serializer),
            Value::Actor(actor) => actor.serialize(serializer),
            Value::Range(low, high) => (low, high).serialize(serializer),
        }
    }
}

pub(crate) fn serialize_bare<A: Serialize, S: Serializer>(
    value: &Option<Value<A>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    value.as_ref().map(Bare).serialize(serializer)
}

/// The serde form of a `with` map, in content and in any format that describes itself.
pub(crate) mod starting_values {
    use super::*;

    struct Lenient(Value);

    impl<'de> Deserialize<'de> for Lenient {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(LiteralVisitor { bare_is_text: true }).map(Lenient)
        }
    }

    pub fn serialize<S: Serializer>(
        values: &BTreeMap<String, Value>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(values.iter().map(|(name, value)| (name, Bare(value))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<BTreeMap<String, Value>, D::Error> {
        let values = BTreeMap::<String, Lenient>::deserialize(deserializer)?;
        Ok(values.into_iter().map(|(name, Lenient(value))| (name, value)).collect())
    }
}

pub(crate) fn range<E: de::Error>(low: f64, high: f64) -> Result<Value, E> {
    if low > high {
        return Err(E::custom(format!(
            "this range is backwards: write the lower number first, as in ({high}, {low})"
        )));
    }
    Ok(Value::Range(low, high))
}

struct LiteralVisitor {
    /// Formats other than content do not tell a bare name from a string.
    bare_is_text: bool,
}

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
            "Actor" if !self.bare_is_text => Ok(Value::Actor(None)),
            _ if self.bare_is_text || NpcState::named(name).is_some() => Ok(Value::Text(name.into())),
            _ => Err(E::invalid_value(de::Unexpected::Other(&format!("`{name}`")), &self)),
        }
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Actor(None))
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Actor(None))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        i64::try_from(value)
            .map(Value::Int)
            .map_err(|_| E::custom(format!("{value} is out of range: write a smaller number")))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, seq: S) -> Result<Value, S::Error> {
        match Vec::<f64>::deserialize(de::value::SeqAccessDeserializer::new(seq))?[..] {
            [low, high] => range(low, high),
            [x, y, z] if Value::<()>::Vector([x as f32, y as f32, z as f32]).is_valid() => {
                Ok(Value::Vector([x as f32, y as f32, z as f32]))
            }
            [_, _, _] => Err(de::Error::custom("this position is out of range: write numbers below 3e38")),
            ref numbers => Err(de::Error::invalid_length(
                numbers.len(),
                &"a position, (x, y, z), or a range, (low, high)",
            )),
        }
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Value, M::Error> {
        Ok(match map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))? {
            ValueKind::Bool => Value::Bool(map.next_value()?),
            ValueKind::Int => Value::Int(map.next_value()?),
            ValueKind::Float => Value::Float(map.next_value()?),
            ValueKind::Text => Value::Text(map.next_value()?),
            ValueKind::Vector => Value::Vector(map.next_value()?),
            ValueKind::Ability => Value::Ability(map.next_value()?),
            ValueKind::Npc => Value::Npc(map.next_value()?),
            ValueKind::Range => match map.next_value::<Literal>()?.0.into_kind(ValueKind::Range) {
                Some(range) => range,
                None => return Err(de::Error::custom("this is no range: write `Range(low, high)`")),
            },
            ValueKind::Actor => match map.next_value::<Option<IgnoredAny>>()? {
                None => Value::Actor(None),
                Some(_) => {
                    return Err(de::Error::custom("content cannot name an actor: write `Actor(None)`"));
                }
            },
        })
    }
}

//! A serde adapter that changes each [`Actor`] and [`Time`] as it is read, whatever type holds it. That is
//! how a transfer reaches into the state of a node that it knows nothing about.

use std::cell::Cell;
use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};
use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::time::Time;

/// The names that the two types give to serde.
const ACTOR: &str = "AggroActor";
const TIME: &str = "AggroTime";

pub(crate) struct Remap<'a> {
    /// Nanoseconds to add to each time.
    shift: i64,
    actor: &'a dyn Fn(Actor) -> Actor,
    /// Whether some value was read with no type to go by.
    read_untyped: Cell<bool>,
}

impl<'a> Remap<'a> {
    pub fn new(shift: i64, actor: &'a dyn Fn(Actor) -> Actor) -> Self {
        Remap { shift, actor, read_untyped: Cell::new(false) }
    }

    /// Changes nothing.
    pub fn none() -> Self {
        Remap::new(0, &|actor| actor)
    }

    pub fn read<T: DeserializeOwned>(&self, ron: &str) -> Result<T, String> {
        let mut deserializer = ron::Deserializer::from_str(ron).map_err(|error| error.code.to_string())?;
        let value = T::deserialize(self.wrap(&mut deserializer)).map_err(|error| error.to_string())?;
        deserializer.end().map_err(|error| error.to_string())?;
        Ok(value)
    }

    pub fn time(&self, time: Time) -> Time {
        Time(time.0.saturating_add(self.shift))
    }

    fn wrap<T>(&self, inner: T) -> Adapter<'_, T> {
        Adapter { inner, remap: self }
    }
}

/// Checks that a value's RON can be read again, with every actor and time in it remapped.
pub(crate) fn check_reads_back<T: Serialize + DeserializeOwned>(value: &T, ron: &str) -> Result<(), String> {
    let remap = Remap::none();
    remap.read::<T>(ron)?;
    if remap.read_untyped.get() {
        // Serde buffers such values, which hides their types from the adapter. Written with their type
        // names, any actor or time among them fails to read.
        let style = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(0);
        remap.read::<T>(&ron::ser::to_string_pretty(value, style).map_err(|error| error.to_string())?)?;
    }
    Ok(())
}

/// Wraps each of serde's roles in turn, so that nested values pass through it too.
struct Adapter<'a, T> {
    inner: T,
    remap: &'a Remap<'a>,
}

macro_rules! forward_deserialize {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($argument,)* self.remap.wrap(visitor))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Adapter<'_, D> {
    type Error = D::Error;

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if name != TIME {
            return self.inner.deserialize_newtype_struct(name, self.remap.wrap(visitor));
        }
        let time = self.remap.time(Time::deserialize(self.inner)?);
        visitor.visit_newtype_struct(time.0.into_deserializer())
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if name != ACTOR {
            return self.inner.deserialize_tuple_struct(name, length, self.remap.wrap(visitor));
        }
        let Actor(slot, generation) = (self.remap.actor)(Actor::deserialize(self.inner)?);
        visitor.visit_seq(SeqDeserializer::new([slot, generation.get()].into_iter()))
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.remap.read_untyped.set(true);
        self.inner.deserialize_any(visitor)
    }

    forward_deserialize! {
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple(length: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}

macro_rules! forward_visit {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: serde::de::Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Adapter<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(f)
    }

    forward_visit! {
        visit_bool(v: bool) visit_char(v: char) visit_f32(v: f32) visit_f64(v: f64)
        visit_i8(v: i8) visit_i16(v: i16) visit_i32(v: i32) visit_i64(v: i64) visit_i128(v: i128)
        visit_u8(v: u8) visit_u16(v: u16) visit_u32(v: u32) visit_u64(v: u64) visit_u128(v: u128)
        visit_str(v: &str) visit_borrowed_str(v: &'de str) visit_string(v: String)
        visit_bytes(v: &[u8]) visit_borrowed_bytes(v: &'de [u8]) visit_byte_buf(v: Vec<u8>)
        visit_none() visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(self.remap.wrap(inner))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(self.remap.wrap(inner))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, inner: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(self.remap.wrap(inner))
    }

    fn visit_map<A: MapAccess<'de>>(self, inner: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(self.remap.wrap(inner))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, inner: A) -> Result<V::Value, A::Error> {
        self.inner.visit_enum(self.remap.wrap(inner))
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Adapter<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, inner: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.remap.wrap(inner))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Adapter<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(self.remap.wrap(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Adapter<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(self.remap.wrap(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.remap.wrap(seed))
    }
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Adapter<'a, A> {
    type Error = A::Error;
    type Variant = Adapter<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error> {
        let (name, variant) = self.inner.variant_seed(seed)?;
        Ok((name, self.remap.wrap(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Adapter<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.remap.wrap(seed))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.inner.tuple_variant(length, self.remap.wrap(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.inner.struct_variant(fields, self.remap.wrap(visitor))
    }
}

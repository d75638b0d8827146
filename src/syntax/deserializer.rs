//! Which forms each kind of serde type takes.
//!
//! Serde's methods are compiled again for every type that is read. So each of them asks a method that is not generic,
//! and calls only the one method of the visitor that its kind of type has.

use serde::de::{Deserializer, Expected, Visitor};

use super::access::{Elements, Entries, Fields, Items, Variant};
use super::de::{Number, probed};
use super::literal::RANGES;
use super::stored::{ACTOR, TIME};
use super::{De, Form, Mistake, Wanted};
use crate::base::{Actor, NameKind, ParamKind, SIGNAL_MARKER, Time};

/// A value, for a type that takes any.
enum Any<'a> {
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    Char(char),
    Bytes(&'a [u8]),
    Text(&'a str),
    /// A name with no quotes.
    Bare(&'a str),
    None,
    Unit,
    Seq(Elements<'a>),
    Map(Entries<'a>),
}

enum Newtype<'a> {
    Inside(De<'a>),
    /// The loader has given it a number. That comes first, then a space, and then its name.
    Linked(String),
}

impl<'a> De<'a> {
    fn any(&self) -> Result<Any<'a>, Mistake> {
        Ok(match &self.syntax.form {
            Form::Probe => return Err(probed(Wanted::Any)),
            Form::Bool(value) => Any::Bool(*value),
            Form::Whole { negative: false, magnitude } if i64::try_from(*magnitude).is_err() => {
                Any::Unsigned(*magnitude)
            }
            Form::Whole { .. } | Form::Placeholder => {
                Any::Signed(self.whole(i64::MIN.into(), i64::MAX as u128)? as i64)
            }
            // Few types that take any value can take 128 bits.
            Form::Wide { .. } | Form::Float(_) => Any::Float(self.number()?),
            Form::Char(value) => Any::Char(*value),
            Form::Bytes(bytes) => Any::Bytes(bytes),
            Form::Text(text) => Any::Text(text),
            Form::List(_) => Any::Seq(self.seq()?),
            Form::Map(_) => Any::Map(Entries::new(self, false)),
            _ if self.is_bare("None") => Any::None,
            _ if self.is_bare("") => Any::Unit,
            Form::Group { name, args } if args.is_empty() => Any::Bare(name),
            Form::Group { name, .. } if !(name.is_empty() || self.nameless) => {
                Any::Map(Entries::new(self, true))
            }
            Form::Group { .. } if self.elements().is_some() => Any::Seq(self.seq()?),
            Form::Group { .. } => Any::Map(Entries::new(self, false)),
        })
    }

    fn bool(&self) -> Result<bool, Mistake> {
        self.wants(Wanted::Bool)?;
        match self.syntax.form {
            Form::Bool(value) => Ok(value),
            Form::Placeholder => Ok(false),
            _ => Err(self.wrong_type("`true` or `false`")),
        }
    }

    #[inline(never)]
    fn f32(&self) -> Result<f32, Mistake> {
        match self.number()? as f32 {
            value if value.is_finite() || self.is_stored() => Ok(value),
            _ => Err(Mistake::new("this number is out of range", "write a number below 3e38")),
        }
    }

    #[inline(never)]
    fn option(&self) -> Option<De<'a>> {
        if !std::ptr::eq(self.written, self.syntax) {
            return Some(De { is_whole_variant: true, ..self.to(self.written.unwrapped()) });
        }
        (!(self.is_bare("None") || self.is_placeholder())).then_some(*self)
    }

    #[inline(never)]
    fn unit_struct(&self, wanted: &str) -> Result<(), Mistake> {
        self.check_name(&|name| name == wanted)?;
        Fields::expect_none(self)
    }

    #[inline(never)]
    fn newtype(&self, name: &str) -> Result<Newtype<'a>, Mistake> {
        if let Some(remap) = self.link.remap() {
            let inside = self.inside_newtype(name);
            if name != TIME {
                return Ok(Newtype::Inside(inside));
            }
            let time = remap.time(Time(inside.whole(i64::MIN.into(), i64::MAX as u128)? as i64));
            return Ok(Newtype::Inside(self.holding(Number::Whole(time.0))));
        }
        if name == SIGNAL_MARKER {
            self.wants(Wanted::Signal)?;
            if self.is_placeholder() {
                return Ok(Newtype::Linked(String::new()));
            }
        }
        let Some(kind) = NameKind::marked_by(name) else {
            return Ok(Newtype::Inside(self.inside_newtype(name)));
        };
        // `Friends(radius: 900)` is `Friends(900)`.
        let is_distance = kind == NameKind::Param(ParamKind::Distance);
        let value = match self.syntax.args() {
            [only] if self.nameless && is_distance && &*only.label == "radius" => self.to(&only.value),
            _ => *self,
        };
        Ok(match self.link.link(kind, value)? {
            Some(number) => Newtype::Linked(format!("{number} {}", self.syntax.text().unwrap_or_default())),
            None => Newtype::Inside(value),
        })
    }

    #[inline(never)]
    fn seq(&self) -> Result<Elements<'a>, Mistake> {
        self.wants(Wanted::List)?;
        let items = match &self.syntax.form {
            Form::Placeholder => Some(Items::List(&[])),
            Form::List(items) => return Ok(Elements::new(self, Items::List(items), true)),
            _ if self.in_newtype => Some(Items::Repeated(self.written, 1)),
            _ => self.elements(),
        };
        Ok(Elements::new(self, items.ok_or_else(|| self.wrong_type("a list, in square brackets"))?, false))
    }

    #[inline(never)]
    fn tuple_struct(&self, name: &str, length: usize) -> Result<Elements<'a>, Mistake> {
        let de = if self.syntax.name() == name { self.contents() } else { *self };
        let Some(remap) = self.link.remap().filter(|_| name == ACTOR) else { return de.tuple(length) };
        let (slot, generation) = de.read()?;
        let Actor(slot, generation) = remap.actor(Actor(slot, generation));
        let parts = [slot, generation.get(), 0].map(|part| Number::Whole(part.into()));
        Ok(Elements::new(self, Items::Numbers(parts, 2), false))
    }

    #[inline(never)]
    fn map(&self, visitor: &dyn Expected) -> Result<Entries<'a>, Mistake> {
        self.wants(Wanted::Map)?;
        if !matches!(self.syntax.form, Form::Map(_) | Form::Group { .. } | Form::Placeholder) {
            return Err(self.wrong_type("a map, such as {\"name\": value}"));
        }
        // A struct with a flattened field asks for a map, and gives its name only in this way.
        self.check_name(&|name| visitor.to_string() == format!("struct {name}"))?;
        Ok(Entries::new(self, false))
    }

    #[inline(never)]
    fn fields(&self, wanted: &str, fields: &'static [&'static str]) -> Result<Fields<'a>, Mistake> {
        self.wants(Wanted::Struct(fields))?;
        match &self.syntax.form {
            Form::Group { name, .. }
                if **name != *wanted && [name, wanted].iter().all(|each| RANGES.contains(each)) =>
            {
                return Err(self.wrong_type(&format!(
                    "a `{wanted}`: `1..3` leaves out its end, and `1..=3` includes it"
                )));
            }
            Form::Group { name, args }
                if name.is_empty() || self.nameless || !args.is_empty() || **name == *wanted =>
            {
                self.check_name(&|name| name == wanted)?;
            }
            Form::Placeholder => {}
            _ => {
                let example = fields.first().unwrap_or(&"");
                return Err(self.wrong_type(&format!("fields in round brackets, such as ({example}: ...)")));
            }
        }
        Ok(Fields::new(self, Some(fields)))
    }

    #[inline(never)]
    fn variant(&self, variants: &'static [&'static str]) -> Result<Variant<'a>, Mistake> {
        self.wants(Wanted::Variant(variants))?;
        let name = match &self.syntax.form {
            Form::Group { name, .. } if !name.is_empty() => &**name,
            Form::Text(name) if !name.is_empty() => &**name,
            // These words are parsed as values, but a variant may have such a name.
            Form::Bool(true) if variants.contains(&"true") => "true",
            Form::Bool(false) if variants.contains(&"false") => "false",
            Form::Float(f64::INFINITY) if variants.contains(&"inf") => "inf",
            Form::Float(value) if value.is_nan() && variants.contains(&"NaN") => "NaN",
            Form::Placeholder => *variants.first().unwrap_or(&""),
            _ => return Err(self.wrong_type(&format!("one of {}", variants.join(", ")))),
        };
        Ok(Variant { de: *self, name })
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
            visitor.$visit(self.whole(<$type>::MIN as i128, <$type>::MAX as u128)? as $type)
        }
    )*};
}

impl<'a> Deserializer<'a> for &De<'a> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.any()? {
            Any::Bool(value) => visitor.visit_bool(value),
            Any::Signed(value) => visitor.visit_i64(value),
            Any::Unsigned(value) => visitor.visit_u64(value),
            Any::Float(value) => visitor.visit_f64(value),
            Any::Char(value) => visitor.visit_char(value),
            Any::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Any::Text(text) => visitor.visit_borrowed_str(text),
            Any::Bare(name) => visitor.visit_str(name),
            Any::None => visitor.visit_none(),
            Any::Unit => visitor.visit_unit(),
            Any::Seq(elements) => visitor.visit_seq(elements),
            Any::Map(entries) => visitor.visit_map(entries),
        }
    }

    whole_numbers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_bool(self.bool()?)
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_f32(self.f32()?)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_borrowed_str(self.string()?)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.option() {
            Some(inside) => visitor.visit_some(inside),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, name: &str, visitor: V) -> Result<V::Value, Mistake> {
        self.unit_struct(name)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &str, visitor: V) -> Result<V::Value, Mistake> {
        match self.newtype(name)? {
            Newtype::Inside(inside) => visitor.visit_newtype_struct(&inside),
            Newtype::Linked(text) => visitor.visit_string(text),
        }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_seq(self.seq()?)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_seq(self.tuple(length)?)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_seq(self.tuple_struct(name, length)?)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let entries = self.map(&visitor)?;
        visitor.visit_map(entries)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_map(self.fields(name, fields)?)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_enum(&self.variant(variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { <V: Visitor<'a>> char bytes byte_buf unit identifier }
}

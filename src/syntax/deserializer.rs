//! Which forms each kind of serde type takes.

use serde::de::value::MapDeserializer;
use serde::de::{Deserializer, Expected, Visitor};

use super::access::{Elements, Entries, Fields, Tagged, Variant};
use super::de::probed;
use super::literal::RANGES;
use super::{De, Form, Mistake, Wanted};
use crate::base::resolve::{NameKind, ParamKind};
use crate::base::signal::SIGNAL_MARKER;

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
            visitor.$visit(self.whole(<$type>::MIN, <$type>::MAX)?)
        }
    )*};
}

impl<'a> Deserializer<'a> for De<'a> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.syntax.form {
            Form::Probe => Err(probed(Wanted::Any)),
            Form::Bool(value) => visitor.visit_bool(*value),
            Form::Whole { negative: false, magnitude } if i64::try_from(*magnitude).is_err() => {
                visitor.visit_u64(*magnitude)
            }
            Form::Whole { .. } | Form::Placeholder => self.deserialize_i64(visitor),
            // Few types that take any value can take 128 bits.
            Form::Wide { .. } => self.deserialize_f64(visitor),
            Form::Char(value) => visitor.visit_char(*value),
            Form::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Form::Float(_) => self.deserialize_f64(visitor),
            Form::Text(text) => visitor.visit_borrowed_str(text),
            Form::List(_) => self.deserialize_seq(visitor),
            Form::Map(_) => self.deserialize_map(visitor),
            _ if self.is_bare("None") => visitor.visit_none(),
            _ if self.is_bare("") => visitor.visit_unit(),
            Form::Group { name, args } if args.is_empty() => visitor.visit_str(name),
            Form::Group { name, .. } if !(name.is_empty() || self.nameless) => {
                visitor.visit_map(Tagged::new(self))
            }
            Form::Group { .. } if self.elements().is_some() => self.deserialize_seq(visitor),
            Form::Group { .. } => self.deserialize_map(visitor),
        }
    }

    whole_numbers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64,
        deserialize_i128 visit_i128 i128, deserialize_u128 visit_u128 u128,
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.wants(Wanted::Bool)?;
        match self.syntax.form {
            Form::Bool(value) => visitor.visit_bool(value),
            Form::Placeholder => visitor.visit_bool(false),
            _ => Err(self.wrong_type("`true` or `false`")),
        }
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.number()? as f32 {
            value if value.is_finite() => visitor.visit_f32(value),
            _ => Err(Mistake::new("this number is out of range", "write a number below 3e38")),
        }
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
        if !std::ptr::eq(self.written, self.syntax) {
            visitor.visit_some(De { is_whole_variant: true, ..self.to(self.written.unwrapped()) })
        } else if self.is_bare("None") || self.is_placeholder() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        wanted: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.check_name(|name| name == wanted)?;
        Fields::new(self, Some(&[])).expect_none()?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if name == SIGNAL_MARKER {
            self.wants(Wanted::Signal)?;
            if self.is_placeholder() {
                return visitor.visit_borrowed_str("");
            }
        }
        let Some(name_kind) = NameKind::marked_by(name) else {
            return visitor.visit_newtype_struct(self.inside_newtype(name));
        };
        // `Friends(radius: 900)` is `Friends(900)`.
        let is_distance = name_kind == NameKind::Param(ParamKind::Distance);
        let value = match self.syntax.args() {
            [only] if self.nameless && is_distance && &*only.label == "radius" => self.to(&only.value),
            _ => self,
        };
        let Some(number) = self.link.link(name_kind, value)? else {
            return visitor.visit_newtype_struct(value);
        };
        let name = self.syntax.text().unwrap_or_default();
        visitor.visit_map(MapDeserializer::new(std::iter::once((name, number))))
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.wants(Wanted::List)?;
        let items = match self.syntax.form {
            Form::Placeholder => Some(Vec::new()),
            Form::List(_) => self.elements(),
            _ if self.in_newtype => Some(vec![self.written]),
            _ => self.elements(),
        };
        let items = items.ok_or_else(|| self.wrong_type("a list, in square brackets"))?;
        visitor.visit_seq(Elements::new(self, items, matches!(self.syntax.form, Form::List(_))))
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Mistake> {
        self.tuple(length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        (if self.syntax.name() == name { self.contents() } else { self }).tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.wants(Wanted::Map)?;
        match &self.syntax.form {
            Form::Map(entries) => visitor.visit_map(Entries::new(self, entries)),
            Form::Group { .. } | Form::Placeholder => {
                // A struct with a flattened field asks for a map, and gives its name only in this way.
                self.check_name(|name| (&visitor as &dyn Expected).to_string() == format!("struct {name}"))?;
                visitor.visit_map(Fields::new(self, None))
            }
            _ => Err(self.wrong_type("a map, such as {\"name\": value}")),
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        wanted: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.wants(Wanted::Struct(fields))?;
        match &self.syntax.form {
            Form::Group { name, .. }
                if **name != *wanted && [name, wanted].iter().all(|each| RANGES.contains(each)) =>
            {
                Err(self
                    .wrong_type(&format!("a `{wanted}`: `1..3` leaves out its end, and `1..=3` includes it")))
            }
            Form::Group { name, args }
                if name.is_empty() || self.nameless || !args.is_empty() || **name == *wanted =>
            {
                self.check_name(|name| name == wanted)?;
                self.fields(fields, visitor)
            }
            Form::Placeholder => self.fields(fields, visitor),
            _ => Err(self.wrong_type(&format!(
                "fields in round brackets, such as ({}: ...)",
                fields.first().unwrap_or(&"")
            ))),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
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
        visitor.visit_enum(Variant { de: self, name })
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { <V: Visitor<'a>> char bytes byte_buf unit identifier }
}

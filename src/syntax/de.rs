//! Serde types from the syntax tree, as leniently as people type.

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer, Error, Visitor};

use super::access::{Elements, Entries, Fields, Tagged, Variant};
use super::literal::RANGES;
use super::{Arg, Form, Mistake, Syntax, Wanted};
use crate::base::resolve::NameKind;
use crate::base::signal::SIGNAL_MARKER;
use crate::syntax::source::Span;

pub(super) static PLACEHOLDER: Syntax = Syntax { span: Span { start: 0, end: 0 }, form: Form::Placeholder };

/// Turns the names in a node's settings into numbers.
pub(crate) trait Link {
    /// Returns `None` if the value refers to nothing, and is to be read as it stands.
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake>;
}

/// For values that refer to nothing.
pub(crate) struct Unlinked;

impl Link for Unlinked {
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake> {
        if kind.is_always_a_name() { value.string().map(|_| Some(0)) } else { Ok(None) }
    }
}

/// One field of one struct. The struct is known by the names of all its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FieldId {
    pub fields: &'static [&'static str],
    pub index: usize,
}

/// A serde `Deserializer` of one value.
#[derive(Clone, Copy)]
pub(crate) struct De<'a> {
    /// The value, without any `Some(..)` round it.
    pub syntax: &'a Syntax,
    /// The value as it was written.
    written: &'a Syntax,
    link: &'a dyn Link,
    /// A group's name has been read already, and only its brackets are left.
    nameless: bool,
    /// It stood alone in brackets that were taken for a newtype's. They may yet be those of a list.
    in_newtype: bool,
    /// The fields whose types have refused `None`. There it means "not given".
    pub(super) not_optional: &'a [FieldId],
}

impl<'a> De<'a> {
    pub fn new(written: &'a Syntax, link: &'a dyn Link) -> De<'a> {
        let mut syntax = written;
        while !std::ptr::eq(syntax, syntax.unwrapped()) {
            syntax = syntax.unwrapped();
        }
        De { syntax, written, link, nameless: false, in_newtype: false, not_optional: &[] }
    }

    /// Serde tells a field's type only after it has been given the field. So when a type refuses `None`,
    /// the whole is read again with that field left out wherever it is `None`.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, Mistake> {
        let mut not_optional = Vec::new();
        loop {
            let mistake = match T::deserialize(De { not_optional: &not_optional, ..self }) {
                Ok(value) => return Ok(value),
                Err(mistake) => mistake,
            };
            match mistake.refused_none.as_deref() {
                Some(field) if !not_optional.contains(field) => not_optional.push(*field),
                _ => return Err(mistake.at(self.syntax.head())),
            }
        }
    }

    /// What stands in a group's brackets, whatever its name.
    pub fn contents(self) -> De<'a> {
        De { nameless: true, ..self }
    }

    pub(super) fn to(self, syntax: &'a Syntax) -> De<'a> {
        De { not_optional: self.not_optional, ..De::new(syntax, self.link) }
    }

    /// Stops at a probe, and tells what is wanted in its place.
    pub(super) fn wants(self, wanted: Wanted) -> Result<(), Mistake> {
        if self.syntax.form == Form::Probe { Err(probed(wanted)) } else { Ok(()) }
    }

    fn is_placeholder(self) -> bool {
        self.syntax.form == Form::Placeholder
    }

    fn is_bare(self, wanted: &str) -> bool {
        matches!(&self.syntax.form, Form::Group { name, args } if &**name == wanted && args.is_empty())
    }

    fn wrong_type(self, wanted: &str) -> Mistake {
        let found = match &self.syntax.form {
            Form::Bool(value) => format!("`{value}`"),
            Form::Whole { .. } | Form::Wide { .. } | Form::Float(_) => "a number".into(),
            Form::Char(_) => "a character".into(),
            Form::Bytes(_) => "bytes".into(),
            Form::Text(_) => "text".into(),
            Form::Group { name, .. } if !name.is_empty() => format!("`{name}`"),
            Form::Group { .. } | Form::Placeholder | Form::Probe => "`(..)`".into(),
            Form::List(_) => "a list".into(),
            Form::Map(_) => "a map".into(),
        };
        Mistake::new(format!("this value is of the wrong type: found {found}"), format!("write {wanted}"))
    }

    fn number(self) -> Result<f64, Mistake> {
        self.wants(Wanted::Number)?;
        match self.syntax.form {
            Form::Whole { negative, magnitude } => {
                Ok(if negative { 0.0 - magnitude as f64 } else { magnitude as f64 })
            }
            Form::Wide { negative, ref magnitude } => {
                Ok(if negative { -(**magnitude as f64) } else { **magnitude as f64 })
            }
            Form::Float(value) if value.is_nan() => {
                Err(Mistake::new("NaN is not allowed", "write a finite number"))
            }
            Form::Float(value) if value.is_infinite() => {
                Err(Mistake::new("infinity is not allowed", "write a finite number"))
            }
            Form::Float(value) => Ok(value),
            Form::Placeholder => Ok(1.0),
            _ => Err(self.wrong_type("a number")),
        }
    }

    fn whole<T: TryFrom<i128> + TryFrom<u128> + std::fmt::Display>(
        self,
        low: T,
        high: T,
    ) -> Result<T, Mistake> {
        let exactly = |negative: bool, magnitude: u128| {
            if negative {
                T::try_from(0i128.checked_sub_unsigned(magnitude)?).ok()
            } else {
                T::try_from(magnitude).ok()
            }
        };
        let value = match &self.syntax.form {
            Form::Whole { negative, magnitude } => exactly(*negative, u128::from(*magnitude)),
            Form::Wide { negative, magnitude } => exactly(*negative, **magnitude),
            _ => {
                let number = self.number()?;
                let is_whole = number.fract() == 0.0 && number.abs() < u128::MAX as f64;
                if is_whole { exactly(number < 0.0, number.abs() as u128) } else { None }
            }
        };
        value.ok_or_else(|| {
            Mistake::new(
                format!("{} is out of range", self.syntax),
                format!("write a whole number from {low} to {high}"),
            )
        })
    }

    pub fn string(self) -> Result<&'a str, Mistake> {
        self.wants(Wanted::Text)?;
        match &self.syntax.form {
            Form::Text(text) => Ok(text),
            Form::Placeholder => Ok(""),
            Form::Group { name, args } if args.is_empty() && !name.is_empty() => {
                Err(self.wrong_type(&format!("text in quotes: \"{name}\"")))
            }
            Form::Char(_) => Err(self.wrong_type("text in double quotes")),
            _ => Err(self.wrong_type("text in quotes")),
        }
    }

    /// Returns the one value in a group's brackets, if it has no field name.
    pub(super) fn only_value(self) -> Option<&'a Syntax> {
        match &self.syntax.form {
            Form::Group { args, .. } if args.len() == 1 && args[0].label.is_empty() => Some(&args[0].value),
            _ => None,
        }
    }

    /// A newtype may be written as `Name(value)`, as `(value)`, or as the bare value.
    fn inside_newtype(self, name: &str) -> De<'a> {
        match self.only_value() {
            Some(inner) if self.syntax.name() == name => self.to(inner),
            Some(inner) if self.syntax.name().is_empty() || self.nameless => {
                De { in_newtype: true, ..self.to(inner) }
            }
            _ => self,
        }
    }

    /// The values of `[a, b]` or `(a, b)`.
    fn elements(self) -> Option<Vec<&'a Syntax>> {
        match &self.syntax.form {
            Form::List(items) => Some(items.iter().collect()),
            Form::Group { name, .. } if name.is_empty() || self.nameless => unlabelled(self.syntax.args()),
            _ => None,
        }
    }

    pub(super) fn tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Mistake> {
        self.wants(Wanted::Tuple(length))?;
        let items = match &self.syntax.form {
            Form::Placeholder => Some(vec![&PLACEHOLDER; length]),
            // A name, as in `Vec3(1, 2, 3)`, adds nothing.
            Form::Group { args, .. } if args.len() == length && length > 0 => unlabelled(args),
            _ => self.elements(),
        };
        let wanted = match length {
            3 => "three values in brackets, such as (x, y, z)".into(),
            _ => format!("{length} values in brackets"),
        };
        match items {
            Some(items) if items.len() == length => visitor.visit_seq(Elements::new(self, items, false)),
            Some(items) => Err(Mistake::invalid_length(items.len(), &&*wanted)),
            None => Err(self.wrong_type(&wanted)),
        }
    }

    pub(super) fn fields<V: Visitor<'a>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let fields = Fields::new(self, Some(known));
        visitor.visit_map(fields).map_err(|mistake| mistake.at(self.syntax.head()))
    }
}

fn probed(wanted: Wanted) -> Mistake {
    let mut mistake = Mistake::new("a value is missing", "write one");
    mistake.wanted = Some(Box::new(wanted));
    mistake
}

/// Returns the values, if none of them has a field name.
fn unlabelled(args: &[Arg]) -> Option<Vec<&Syntax>> {
    args.iter().map(|arg| arg.label.is_empty().then_some(&arg.value)).collect()
}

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
            visitor.visit_some(self.to(self.written.unwrapped()))
        } else if self.is_bare("None") || self.is_placeholder() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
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
        // The one setting of a variant may be named, so `Friends(radius: 900)` is `Friends(900)`.
        let value = match self.syntax.args() {
            [only] if self.nameless && !only.label.is_empty() => self.to(&only.value),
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
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.contents().tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.wants(Wanted::Map)?;
        match &self.syntax.form {
            Form::Map(entries) => visitor.visit_map(Entries::new(self, entries)),
            Form::Group { .. } | Form::Placeholder => visitor.visit_map(Fields::new(self, None)),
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
            Form::Group { name, args } if name.is_empty() || self.nameless || !args.is_empty() => {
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
            Form::Group { name, .. } | Form::Text(name) if !name.is_empty() => &**name,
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

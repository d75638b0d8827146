//! Serde types from the syntax tree, as leniently as people type.

use std::cell::Cell;

use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeOwned, Error, Visitor};

use super::access::{Elements, Fields};
use super::{Arg, Form, Mistake, Syntax, Wanted};
use crate::base::resolve::NameKind;
use crate::base::space::Up;
use crate::syntax::source::Span;

pub(super) static PLACEHOLDER: Syntax = Syntax { span: Span { start: 0, end: 0 }, form: Form::Placeholder };

/// Turns the names in a node's settings into numbers.
pub(crate) trait Link {
    /// Returns `None` if the value refers to nothing, and is to be read as it stands.
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake>;

    /// The place that two ground coordinates stand for.
    fn place(&self, pair: [f32; 2]) -> [f32; 3] {
        Up::Z.place(pair)
    }
}

/// For values that refer to nothing, and may hold places of two numbers.
#[derive(Default)]
pub(crate) struct Ground {
    pub up: Cell<Up>,
    pub is_used: Cell<bool>,
}

impl Link for Ground {
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake> {
        Unlinked.link(kind, value)
    }

    fn place(&self, pair: [f32; 2]) -> [f32; 3] {
        self.is_used.set(true);
        self.up.get().place(pair)
    }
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
    pub(super) written: &'a Syntax,
    pub(super) link: &'a dyn Link,
    /// A group's name has been read already, and only its brackets are left.
    pub(super) nameless: bool,
    /// It stood alone in brackets that were taken for a newtype's. They may yet be those of a list.
    pub(super) in_newtype: bool,
    /// It is all that stands in the brackets of a variant or a `Some`.
    pub(super) is_whole_variant: bool,
    /// The fields whose types have refused `None`. There it means "not given".
    pub(super) not_optional: &'a [FieldId],
}

impl<'a> De<'a> {
    pub fn new(written: &'a Syntax, link: &'a dyn Link) -> De<'a> {
        let mut syntax = written;
        while !std::ptr::eq(syntax, syntax.unwrapped()) {
            syntax = syntax.unwrapped();
        }
        let is_whole_variant = !std::ptr::eq(syntax, written);
        De { syntax, written, link, nameless: false, in_newtype: false, is_whole_variant, not_optional: &[] }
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

    pub(super) fn is_placeholder(self) -> bool {
        self.syntax.form == Form::Placeholder
    }

    pub(super) fn is_bare(self, wanted: &str) -> bool {
        matches!(&self.syntax.form, Form::Group { name, args } if &**name == wanted && args.is_empty())
    }

    pub(super) fn wrong_type(self, wanted: &str) -> Mistake {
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

    pub(super) fn number(self) -> Result<f64, Mistake> {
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

    pub(super) fn whole<T: TryFrom<i128> + TryFrom<u128> + std::fmt::Display>(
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

    /// A newtype may be written as `Name(value)`, as `(value)`, or as the bare value.
    pub(super) fn inside_newtype(self, name: &str) -> De<'a> {
        match self.syntax.only_value() {
            Some(inner) if self.syntax.name() == name => self.to(inner),
            Some(inner) if self.syntax.name().is_empty() || self.nameless => {
                De { in_newtype: true, ..self.to(inner) }
            }
            None if self.syntax.name() == name && !self.syntax.args().is_empty() => self.contents(),
            _ => self,
        }
    }

    /// Refuses a name before the brackets, as in `Banana(radius: 5)`, unless it is a right one.
    pub(super) fn check_name(self, is_right: impl Fn(&str) -> bool) -> Result<(), Mistake> {
        let name = self.syntax.name();
        if self.nameless || name.is_empty() || is_right(name) {
            return Ok(());
        }
        Err(Mistake::new(format!("`{name}` does not belong here"), "remove the name, and keep the brackets"))
    }

    /// The values of `[a, b]` or `(a, b)`.
    pub(super) fn elements(self) -> Option<Vec<&'a Syntax>> {
        match &self.syntax.form {
            Form::List(items) => Some(items.iter().collect()),
            Form::Group { name, .. } if name.is_empty() || self.nameless => unlabelled(self.syntax.args()),
            _ => None,
        }
    }

    pub(super) fn tuple<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Mistake> {
        self.wants(Wanted::Tuple(length))?;
        let is_place =
            matches!((self.syntax.name(), self.syntax.len()), ("Vec2", 2) | ("Vec3", 3) | ("Vector", _));
        let items = match &self.syntax.form {
            Form::Placeholder => Some(vec![&PLACEHOLDER; length]),
            Form::Group { args, .. } if is_place => unlabelled(args),
            Form::Group { args, .. } if args.len() == length && length > 0 => {
                self.check_name(|_| length == 1)?;
                unlabelled(args).filter(|_| self.nameless || self.syntax.name().is_empty())
            }
            _ => self.elements(),
        };
        let wanted = match length {
            3 => "three values in brackets, such as (x, y, z)".into(),
            _ => format!("{length} values in brackets"),
        };
        match items {
            Some(items) if items.len() == length => visitor.visit_seq(Elements::new(self, items, false)),
            // `unwrap_variant_newtypes` leaves out the brackets of a tuple, even if it has only one value.
            _ if length == 1 && self.is_whole_variant => {
                visitor.visit_seq(Elements::new(self, vec![self.written], false))
            }
            Some(items) if length == 3 && items.len() == 2 => {
                // Only a type that takes three floats can be a place.
                let part = |index: usize| self.to(items[index]).read::<f32>().ok();
                let place = part(0).zip(part(1)).map(|pair| self.link.place(pair.into()));
                let read = |place: [f32; 3]| {
                    visitor.visit_seq(SeqDeserializer::<_, Mistake>::new(place.into_iter())).ok()
                };
                place.and_then(read).ok_or_else(|| Mistake::invalid_length(2, &&*wanted))
            }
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

pub(super) fn probed(wanted: Wanted) -> Mistake {
    let mut mistake = Mistake::new("a value is missing", "write one");
    mistake.wanted = Some(Box::new(wanted));
    mistake
}

/// Returns the values, if none of them has a field name.
fn unlabelled(args: &[Arg]) -> Option<Vec<&Syntax>> {
    args.iter().map(|arg| arg.label.is_empty().then_some(&arg.value)).collect()
}

//! Serde types from the syntax tree, as leniently as people type.

use std::cell::Cell;

use serde::de::{DeserializeOwned, Error};

use super::access::{Elements, Items};
use super::{Arg, Form, Mistake, Remap, Syntax, Wanted};
use crate::base::{NameKind, Up};
use crate::syntax::Span;

pub(super) static PLACEHOLDER: Syntax = Syntax { span: Span { start: 0, end: 0 }, form: Form::Placeholder };

/// Turns the names in a node's settings into numbers.
pub(crate) trait Link {
    /// Returns `None` if the value refers to nothing, and is to be read as it stands.
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake>;

    /// The place that two ground coordinates stand for.
    fn place(&self, pair: [f32; 2]) -> [f32; 3] {
        Up::Z.place(pair)
    }

    /// For what comes from a save.
    fn remap(&self) -> Option<&Remap<'_>> {
        None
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

#[derive(Clone, Copy)]
pub(super) enum Number {
    Whole(i64),
    Float(f32),
}

pub(super) const THREE_VALUES: &str = "three values in brackets, such as (x, y, z)";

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
    /// It is read in place of what is written.
    pub(super) number: Option<Number>,
}

impl<'a> De<'a> {
    pub fn new(written: &'a Syntax, link: &'a dyn Link) -> De<'a> {
        let mut syntax = written;
        while !std::ptr::eq(syntax, syntax.unwrapped()) {
            syntax = syntax.unwrapped();
        }
        let is_whole_variant = !std::ptr::eq(syntax, written);
        De {
            syntax,
            written,
            link,
            nameless: false,
            in_newtype: false,
            is_whole_variant,
            not_optional: &[],
            number: None,
        }
    }

    /// Serde tells a field's type only after it has been given the field. So when a type refuses `None`,
    /// the whole is read again with that field left out wherever it is `None`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        let mut not_optional = Vec::new();
        loop {
            match T::deserialize(&De { not_optional: &not_optional, ..*self }) {
                Err(mistake) => self.note_refusal(mistake, &mut not_optional)?,
                value => return value,
            }
        }
    }

    #[cold]
    fn note_refusal(&self, mistake: Mistake, not_optional: &mut Vec<FieldId>) -> Result<(), Mistake> {
        let field = mistake.refused_none.filter(|field| !not_optional.contains(field));
        not_optional.push(field.ok_or_else(|| mistake.at(self.syntax.head()))?);
        Ok(())
    }

    /// What stands in a group's brackets, whatever its name.
    pub fn contents(&self) -> De<'a> {
        De { nameless: true, ..*self }
    }

    pub fn to(&self, syntax: &'a Syntax) -> De<'a> {
        De { not_optional: self.not_optional, ..De::new(syntax, self.link) }
    }

    pub(super) fn holding(&self, number: Number) -> De<'a> {
        static ANY_NUMBER: Syntax = Syntax { span: Span { start: 0, end: 0 }, form: Form::Float(0.0) };
        De { number: Some(number), ..self.to(&ANY_NUMBER) }
    }

    /// Puts a mistake at this value, unless it has a place inside.
    pub(super) fn place(&self, mistake: Mistake) -> Mistake {
        mistake.at(self.written.head())
    }

    pub(super) fn is_stored(&self) -> bool {
        self.link.remap().is_some()
    }

    /// Stops at a probe, and tells what is wanted in its place.
    pub fn wants(&self, wanted: Wanted) -> Result<(), Mistake> {
        if self.syntax.form == Form::Probe { Err(probed(wanted)) } else { Ok(()) }
    }

    pub fn is_placeholder(&self) -> bool {
        self.syntax.form == Form::Placeholder
    }

    pub(super) fn is_bare(&self, wanted: &str) -> bool {
        matches!(&self.syntax.form, Form::Group { name, args } if &**name == wanted && args.is_empty())
    }

    pub fn wrong_type(&self, wanted: &str) -> Mistake {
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

    pub(super) fn number(&self) -> Result<f64, Mistake> {
        self.wants(Wanted::Number)?;
        if let Some(Number::Float(number)) = self.number {
            return Ok(number.into());
        }
        match self.syntax.form {
            Form::Float(value) if self.is_stored() => Ok(value),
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

    /// A negative number is returned in two's complement, for the caller to cast.
    #[inline(never)]
    pub(super) fn whole(&self, low: i128, high: u128) -> Result<u128, Mistake> {
        let exactly = |negative: bool, magnitude: u128| match negative {
            true => (magnitude <= low.unsigned_abs()).then_some(magnitude.wrapping_neg()),
            false => (magnitude <= high).then_some(magnitude),
        };
        let value = match &self.syntax.form {
            _ if self.number.is_some() => match self.number {
                Some(Number::Whole(number)) => exactly(number < 0, number.unsigned_abs().into()),
                _ => None,
            },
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

    pub fn string(&self) -> Result<&'a str, Mistake> {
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
    pub(super) fn inside_newtype(&self, name: &str) -> De<'a> {
        match self.syntax.only_value() {
            Some(inner) if self.syntax.name() == name => self.to(inner),
            Some(inner) if self.syntax.name().is_empty() || self.nameless => {
                De { in_newtype: true, ..self.to(inner) }
            }
            None if self.syntax.name() == name && !self.syntax.args().is_empty() => self.contents(),
            _ => *self,
        }
    }

    /// Refuses a name before the brackets, as in `Banana(radius: 5)`, unless it is a right one.
    pub(super) fn check_name(&self, is_right: &dyn Fn(&str) -> bool) -> Result<(), Mistake> {
        let name = self.syntax.name();
        if self.nameless || name.is_empty() || is_right(name) {
            return Ok(());
        }
        Err(Mistake::new(format!("`{name}` does not belong here"), "remove the name, and keep the brackets"))
    }

    /// The values of `[a, b]` or `(a, b)`.
    pub(super) fn elements(&self) -> Option<Items<'a>> {
        match &self.syntax.form {
            Form::List(items) => Some(Items::List(items)),
            Form::Group { name, .. } if name.is_empty() || self.nameless => unlabelled(self.syntax.args()),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn tuple(&self, length: usize) -> Result<Elements<'a>, Mistake> {
        self.wants(Wanted::Tuple(length))?;
        let is_place =
            matches!((self.syntax.name(), self.syntax.len()), ("Vec2", 2) | ("Vec3", 3) | ("Vector", _));
        let items = match &self.syntax.form {
            Form::Placeholder => Some(Items::Repeated(&PLACEHOLDER, length)),
            Form::Group { args, .. } if is_place => unlabelled(args),
            Form::Group { args, .. } if args.len() == length && length > 0 => {
                self.check_name(&|_| length == 1)?;
                unlabelled(args).filter(|_| self.nameless || self.syntax.name().is_empty())
            }
            _ => self.elements(),
        };
        let wanted =
            || if length == 3 { THREE_VALUES.into() } else { format!("{length} values in brackets") };
        let items = match items {
            Some(items) if items.len() == length => items,
            // `unwrap_variant_newtypes` leaves out the brackets of a tuple, even if it has only one value.
            _ if length == 1 && self.is_whole_variant => Items::Repeated(self.written, 1),
            Some(items) if length == 3 && items.len() == 2 && !self.is_stored() => {
                let part = |index| items.get(index, self)?.read::<f32>().ok();
                let pair = part(0).zip(part(1)).ok_or_else(|| Mistake::invalid_length(2, &THREE_VALUES))?;
                Items::Numbers(self.link.place(pair.into()).map(Number::Float), 3)
            }
            Some(items) => return Err(Mistake::invalid_length(items.len(), &&*wanted())),
            None => return Err(self.wrong_type(&wanted())),
        };
        Ok(Elements::new(self, items, false))
    }
}

pub(super) fn probed(wanted: Wanted) -> Mistake {
    let mut mistake = Mistake::new("a value is missing", "write one");
    mistake.wanted = Some(wanted);
    mistake
}

/// Returns the values, if none of them has a field name.
fn unlabelled(args: &[Arg]) -> Option<Items<'_>> {
    args.iter().all(|arg| arg.label.is_empty()).then_some(Items::Args(args))
}

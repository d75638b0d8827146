//! What is wrong with a value, in words that say how to mend it.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use super::de::FieldId;
use crate::base::cure_for_unknown;
use crate::syntax::Span;

/// Something wrong in a file, with its cure. It is boxed, as every step of every type's reader returns one.
#[derive(Clone, Debug)]
pub(crate) struct Mistake(pub Box<Details>);

impl std::ops::Deref for Mistake {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Mistake {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub message: String,
    pub cure: String,
    pub span: Option<Span>,
    /// The field or element to leave out in order to read on.
    pub(super) drop: Option<Span>,
    /// The field that is missing, if that is the mistake.
    pub(crate) missing: Option<String>,
    /// The fields that there are, if the mistake is a field that is not one of them.
    pub(crate) known_fields: Option<&'static [&'static str]>,
    /// The field whose type would not take `None`, if that is the mistake.
    pub(super) refused_none: Option<FieldId>,
    /// What a type wanted in the place of a probe.
    pub(crate) wanted: Option<Wanted>,
}

/// What a serde type asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    Bool,
    Number,
    Text,
    List,
    Map,
    /// This many values in brackets.
    Tuple(usize),
    /// A struct with these fields.
    Struct(&'static [&'static str]),
    /// The name of one of these fields.
    Field(&'static [&'static str]),
    /// One of these variants.
    Variant(&'static [&'static str]),
    /// A built-in signal, or a game's own in quotes.
    Signal,
    /// Whatever is written.
    Any,
}

impl Mistake {
    pub fn new(message: impl Into<String>, cure: impl Into<String>) -> Mistake {
        Mistake::of(message.into(), cure.into())
    }

    #[cold]
    fn of(message: String, cure: String) -> Mistake {
        Mistake(Box::new(Details { message, cure, ..Details::default() }))
    }

    pub fn missing(field: &str) -> Mistake {
        let mut mistake = Mistake::new(format!("missing field `{field}`"), format!("add `{field}: ...`"));
        mistake.missing = Some(field.into());
        mistake
    }

    pub fn duplicate(field: &str) -> Mistake {
        Mistake::new(format!("duplicate field `{field}`"), "remove one of the two")
    }

    #[cold]
    fn from_text(text: &dyn Display) -> Mistake {
        let text = text.to_string();
        let (message, cure) =
            text.split_once(": ").unwrap_or((&text, "write a value that this setting accepts"));
        Mistake::new(message, cure)
    }

    pub fn unknown<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Mistake {
        Mistake::new(format!("unknown {noun} `{name}`"), cure_for_unknown(noun, name, known))
    }

    /// Places it, unless something nearer the fault already has.
    pub fn at(mut self, span: Span) -> Mistake {
        self.span.get_or_insert(span);
        self
    }

    pub fn dropping(mut self, span: Span) -> Mistake {
        self.drop.get_or_insert(span);
        self
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.message, self.cure)
    }
}

impl std::error::Error for Mistake {}

impl de::Error for Mistake {
    /// Text after a colon is taken as the cure.
    fn custom<T: Display>(text: T) -> Self {
        Mistake::from_text(&text)
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Mistake::new(format!("this value is of the wrong type: found {found}"), format!("write {expected}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Mistake::new(format!("{found} is not allowed here"), format!("write {expected}"))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Mistake::new(format!("{length} values is the wrong number"), format!("write {expected}"))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Mistake::unknown("name", name, known.iter().copied())
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        let mut mistake = Mistake::unknown("field", name, known.iter().copied());
        mistake.known_fields = Some(known);
        if known.is_empty() {
            mistake.cure = "remove it: there are none here".into();
        }
        mistake
    }

    fn missing_field(field: &'static str) -> Self {
        Mistake::missing(field)
    }

    fn duplicate_field(field: &'static str) -> Self {
        Mistake::duplicate(field)
    }
}

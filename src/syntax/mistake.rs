use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use crate::source::Span;

/// Names longer than this are not worth comparing, and would make it slow.
const LONGEST_COMPARED: usize = 200;
const MOST_LISTED: usize = 12;

/// Something wrong in a file, with its cure.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    pub message: String,
    pub cure: String,
    pub span: Option<Span>,
    /// The field or element to leave out in order to read on.
    pub(super) drop: Option<Span>,
    pub(crate) missing: Option<&'static str>,
}

impl Mistake {
    pub fn new(message: impl Into<String>, cure: impl Into<String>) -> Mistake {
        Mistake { message: message.into(), cure: cure.into(), span: None, drop: None, missing: None }
    }

    pub fn unknown<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> Mistake {
        let listed: Vec<_> =
            known.clone().into_iter().take(MOST_LISTED + 1).map(|each| format!("`{each}`")).collect();
        let cure = match (nearest(name, known), &listed[..]) {
            (Some(nearest), _) => format!("did you mean `{nearest}`?"),
            (None, []) if noun == "field" => "remove it: there are none here".into(),
            (None, []) => format!("no {noun} is known: add it, or load the file that has it"),
            (None, listed) if listed.len() > MOST_LISTED => {
                format!("use one of {}, ...", listed[..MOST_LISTED].join(", "))
            }
            (None, listed) => format!("use one of {}", listed.join(", ")),
        };
        Mistake::new(format!("unknown {noun} `{name}`"), cure)
    }

    /// Places it, unless something nearer the fault already has.
    pub fn at(mut self, span: Span) -> Mistake {
        self.span.get_or_insert(span);
        self
    }

    pub(super) fn dropping(mut self, span: Span) -> Mistake {
        self.drop.get_or_insert(span);
        self
    }
}

/// The known name that is most like this one, if any is much like it. Letter case does not count.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = Some(name.to_lowercase()).filter(|name| name.len() <= LONGEST_COMPARED)?;
    let scored = known.into_iter().filter(|each| each.len() <= LONGEST_COMPARED).map(|each| {
        let other = each.to_lowercase();
        let part = name.len().min(other.len()) >= 4 && (other.contains(&name) || name.contains(&other));
        let likeness = strsim::normalized_damerau_levenshtein(&name, &other);
        (each, if part { likeness.max(0.5 + likeness / 4.0) } else { likeness })
    });
    scored
        .filter(|&(_, likeness)| likeness >= 0.5)
        .reduce(|a, b| if b.1 > a.1 { b } else { a })
        .map(|(each, _)| each)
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
        let text = text.to_string();
        let (message, cure) =
            text.split_once(": ").unwrap_or((&text, "write a value that this setting accepts"));
        Mistake::new(message, cure)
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
        Mistake::unknown("field", name, known.iter().copied())
    }

    fn missing_field(field: &'static str) -> Self {
        Mistake {
            missing: Some(field),
            ..Mistake::new(format!("missing field `{field}`"), format!("add `{field}: ...`"))
        }
    }

    fn duplicate_field(field: &'static str) -> Self {
        Mistake::new(format!("duplicate field `{field}`"), "remove one of the two")
    }
}

//! A value that a form shows on one line, and the ways in which it can be given.

use serde::Serialize;

use crate::syntax::{Form, Syntax};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Way {
    Number,
    /// In quotes.
    Text,
    /// Bare, such as `true` or `Boss`.
    Word,
    Range,
    /// Two numbers, or three.
    Pair,
    Place,
    /// `Key("name")`.
    Key,
    /// `Expr("...")`.
    Expr,
    /// Anything else, as it is written.
    Ron,
}

/// One way to give a value, with what may be written that way.
#[derive(Clone, Serialize)]
pub(super) struct Mode {
    pub way: Way,
    pub choices: Vec<String>,
}

impl Mode {
    pub fn free(way: Way) -> Mode {
        Mode { way, choices: Vec::new() }
    }

    pub fn among(way: Way, choices: impl IntoIterator<Item = impl Into<String>>) -> Mode {
        Mode { way, choices: choices.into_iter().map(Into::into).collect() }
    }
}

/// A value, as a form's boxes hold it.
#[derive(Serialize)]
pub(super) struct Leaf {
    pub way: Way,
    parts: Vec<String>,
}

pub(super) fn is_number(value: &Syntax) -> bool {
    matches!(value.form, Form::Whole { .. } | Form::Wide { .. } | Form::Float(_))
}

pub(super) fn number(value: &Syntax) -> Option<f32> {
    value.to_string().parse().ok()
}

/// The numbers of a place or a range.
pub(super) fn numbers_in(value: &Syntax) -> Option<Vec<&Syntax>> {
    let steps = value.steps();
    let is_plain = steps.iter().all(|step| step.label().is_empty() && is_number(step.child));
    (is_plain && (2..=3).contains(&steps.len())).then(|| steps.iter().map(|step| step.child).collect())
}

impl Leaf {
    /// `text` is that of the value's file. Where a value could be given in two ways, `modes` settles it.
    pub fn of(value: &Syntax, text: &str, modes: &[Mode]) -> Leaf {
        let written = |value: &Syntax| text[value.span.range()].to_owned();
        let is_word = modes
            .iter()
            .any(|mode| mode.way == Way::Word && mode.choices.iter().any(|word| word == value.name()));
        let inner_text = value.only_value().and_then(Syntax::text);
        let (way, parts) = match (&value.form, numbers_in(value).filter(|_| value.name().is_empty())) {
            _ if is_number(value) => (Way::Number, vec![written(value)]),
            // A box of one line would drop the line ends.
            (Form::Text(text), _) if !text.contains(['\n', '\r']) => (Way::Text, vec![text.to_string()]),
            (Form::Bool(_), _) => (Way::Word, vec![value.to_string()]),
            (_, Some(numbers)) => {
                let offers = |way| modes.iter().any(|mode| mode.way == way);
                let of_two = if offers(Way::Range) { Way::Range } else { Way::Pair };
                (
                    if numbers.len() == 2 { of_two } else { Way::Place },
                    numbers.into_iter().map(written).collect(),
                )
            }
            _ if is_word => (Way::Word, vec![value.name().into()]),
            _ if value.name() == "Key" && inner_text.is_some() => {
                (Way::Key, Vec::from_iter(inner_text.map(String::from)))
            }
            _ if value.name() == "Expr" && inner_text.is_some_and(|text| !text.contains(['\n', '\r'])) => {
                (Way::Expr, Vec::from_iter(inner_text.map(String::from)))
            }
            _ if !value.name().is_empty() && value.len() == 0 => (Way::Word, vec![value.name().into()]),
            _ => (Way::Ron, vec![value.to_string()]),
        };
        Leaf { way, parts }
    }
}

//! RON as a tree in which every value knows its place.
//!
//! Serde alone stops at the first mistake and forgets where values came from. So a file is first read
//! into this tree, and serde types, a user's among them, are then read from the tree.

mod access;
mod de;
mod mistake;
mod parse;
mod recover;
pub mod source;
mod stable_hash;

use std::fmt::{self, Display, Write};

pub(crate) use de::{De, Link, Unlinked};
pub(crate) use mistake::Mistake;
pub(crate) use parse::parse;
pub(crate) use recover::read_all;

use crate::syntax::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Syntax {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Bool(bool),
    Whole {
        negative: bool,
        magnitude: u64,
    },
    Float(f64),
    Text(Box<str>),
    /// `Name`, `Name(..)` or `(..)`. The name is empty in the last.
    Group {
        name: Box<str>,
        args: Vec<Arg>,
    },
    List(Vec<Syntax>),
    Map(Vec<(Syntax, Syntax)>),
    /// Stands for any value, so that a type can be made without its required settings.
    Placeholder,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arg {
    /// Empty if the value has no field name.
    pub label: Box<str>,
    /// The label's, or else the value's.
    pub span: Span,
    pub value: Syntax,
}

impl Syntax {
    pub fn group(name: &str, args: Vec<Arg>, span: Span) -> Syntax {
        Syntax { span, form: Form::Group { name: name.into(), args } }
    }

    pub fn name(&self) -> &str {
        if let Form::Group { name, .. } = &self.form { name } else { "" }
    }

    /// The name alone, if it has one, so that a diagnostic does not underline a whole tree.
    pub fn head(&self) -> Span {
        match &self.form {
            Form::Group { name, .. } if !name.is_empty() => {
                Span { end: self.span.end.min(self.span.start + name.len() as u32), ..self.span }
            }
            _ => self.span,
        }
    }

    /// Looks through doubled brackets, as in `Patrol((wait_min: 1))`.
    pub fn args(&self) -> &[Arg] {
        let Form::Group { args, .. } = &self.form else { return &[] };
        match &args[..] {
            [Arg { label, value: Syntax { form: Form::Group { name, args: inner }, .. }, .. }]
                if label.is_empty() && name.is_empty() && inner.iter().all(|arg| !arg.label.is_empty()) =>
            {
                inner
            }
            _ => args,
        }
    }

    pub fn field(&self, label: &str) -> Option<&Syntax> {
        self.args().iter().find(|arg| &*arg.label == label).map(|arg| &arg.value)
    }

    /// How many elements or entries it has, as a list or a map.
    pub fn len(&self) -> usize {
        match &self.form {
            Form::List(items) => items.len(),
            Form::Map(entries) => entries.len(),
            _ => self.args().len(),
        }
    }

    pub fn element(&self, index: usize) -> Option<&Syntax> {
        match &self.form {
            Form::List(items) => items.get(index),
            _ => self.args().get(index).map(|arg| &arg.value),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Form::Text(text) = &self.unwrapped().form { Some(text) } else { None }
    }

    /// Looks through `Some(..)`, which no one needs to write.
    pub fn unwrapped(&self) -> &Syntax {
        match &self.form {
            Form::Group { name, args } if &**name == "Some" && args.len() == 1 => &args[0].value,
            _ => self,
        }
    }

    /// The same group without some of its fields.
    pub fn without(&self, labels: &[&str]) -> Syntax {
        let args = self.args().iter().filter(|arg| !labels.contains(&&*arg.label)).cloned().collect();
        Syntax::group(self.name(), args, self.span)
    }

    /// The place of the value at a dotted path, or of as much of the path as is written.
    pub fn locate(&self, path: &str) -> Span {
        let after =
            |step: &str| path.strip_prefix(step).filter(|rest| rest.is_empty() || rest.starts_with('.'));
        let first = path.split('.').next().unwrap_or_default();
        let next = match &self.unwrapped().form {
            _ if first.is_empty() => None,
            Form::Map(entries) => entries
                .iter()
                .find_map(|(key, value)| Some((value, after(key.text().unwrap_or(key.name()))?))),
            _ => {
                let by_place = first.parse().ok().and_then(|index| self.unwrapped().element(index));
                by_place.or(self.unwrapped().field(first)).zip(after(first))
            }
        };
        next.map_or(self.head(), |(inner, rest)| inner.locate(rest.strip_prefix('.').unwrap_or(rest)))
    }
}

/// RON on one line, the same however it was spaced or commented.
impl Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.form {
            Form::Bool(value) => value.fmt(f),
            Form::Whole { negative, magnitude } => {
                write!(f, "{}{magnitude}", if *negative { "-" } else { "" })
            }
            Form::Float(value) => value.fmt(f),
            Form::Text(text) => write!(f, "{text:?}"),
            Form::Group { name, args } if args.is_empty() && !name.is_empty() => f.write_str(name),
            Form::Group { name, args } => {
                f.write_str(name)?;
                joined(f, ['(', ')'], args, |f, arg| match &*arg.label {
                    "" => arg.value.fmt(f),
                    label => write!(f, "{label}: {}", arg.value),
                })
            }
            Form::List(items) => joined(f, ['[', ']'], items, |f, item| item.fmt(f)),
            Form::Map(entries) => {
                joined(f, ['{', '}'], entries, |f, (key, value)| write!(f, "{key}: {value}"))
            }
            Form::Placeholder => f.write_char('_'),
        }
    }
}

fn joined<T>(
    f: &mut fmt::Formatter,
    [open, close]: [char; 2],
    items: &[T],
    write: impl Fn(&mut fmt::Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    f.write_char(open)?;
    for (index, item) in items.iter().enumerate() {
        f.write_str(if index > 0 { ", " } else { "" })?;
        write(f, item)?;
    }
    f.write_char(close)
}

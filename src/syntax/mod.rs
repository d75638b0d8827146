//! RON as a tree in which every value knows its place.
//!
//! Serde alone stops at the first mistake and forgets where values came from. So a file is first read
//! into this tree, and serde types, a user's among them, are then read from the tree.

mod access;
mod de;
mod deserializer;
mod literal;
mod mistake;
mod name;
mod parse;
#[cfg(feature = "cli")]
mod path;
mod recover;
mod scanner;
mod source;
mod stable_hash;
mod stored;

use std::fmt::{self, Display, Write};

pub(crate) use de::{De, Ground, Link, Unlinked};
pub(crate) use mistake::{Mistake, Wanted};
pub(crate) use name::Name;
#[cfg(feature = "cli")]
pub(crate) use parse::parse_half_typed;
pub(crate) use parse::{parse, parse_source};
#[cfg(feature = "cli")]
pub(crate) use path::{Edge, PathStep};
pub(crate) use recover::read_all;
pub(crate) use scanner::raw_prefix;
pub use source::*;
pub(crate) use stored::{Remap, to_ron};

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
    /// A whole number that needs more than 64 bits.
    Wide {
        negative: bool,
        magnitude: Box<u128>,
    },
    Float(f64),
    Char(char),
    Text(Box<str>),
    Bytes(Box<[u8]>),
    /// `Name`, `Name(..)` or `(..)`. The name is empty in the last.
    Group {
        name: Name,
        args: Vec<Arg>,
    },
    List(Vec<Syntax>),
    Map(Vec<(Syntax, Syntax)>),
    /// Stands for any value, so that a type can be made without its required settings. It also takes
    /// the place of a value that could not be parsed.
    Placeholder,
    /// No type can read it, and the mistake tells what the type wanted. An editor asks with it.
    Probe,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arg {
    /// Empty if the value has no field name.
    pub label: Name,
    /// The label's, or else the value's.
    pub span: Span,
    pub value: Syntax,
}

impl Arg {
    /// A field that no file has written, which is told of at its value.
    pub fn new(label: &str, value: Syntax) -> Arg {
        Arg { label: label.into(), span: value.span, value }
    }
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
                let length = raw_prefix(name).len() + name.len();
                Span { end: self.span.end.min(self.span.start + length as u32), ..self.span }
            }
            _ => self.span,
        }
    }

    /// Looks through doubled brackets, as in `Patrol((wait_min: 1))`.
    pub fn args(&self) -> &[Arg] {
        let Form::Group { args, .. } = &self.form else { return &[] };
        let [Arg { label, value, .. }] = &args[..] else { return args };
        match &value.form {
            Form::Group { name, args: inner } if label.is_empty() && name.is_empty() => {
                let is_tuple = !inner.is_empty() && inner.iter().all(|arg| arg.label.is_empty());
                if is_tuple { args } else { inner }
            }
            _ => args,
        }
    }

    /// Returns the one value in a group's brackets, if it has no field name.
    pub fn only_value(&self) -> Option<&Syntax> {
        match &self.form {
            Form::Group { args, .. } if args.len() == 1 && args[0].label.is_empty() => Some(&args[0].value),
            _ => None,
        }
    }

    /// Returns a field's value, if it is given. `None` is "not given".
    pub fn field(&self, label: &str) -> Option<&Syntax> {
        self.args().iter().find(|arg| &*arg.label == label && !arg.value.is_none()).map(|arg| &arg.value)
    }

    /// Returns a field's value, even if that is `None`.
    pub fn written_field(&self, label: &str) -> Option<&Syntax> {
        self.args().iter().find(|arg| &*arg.label == label).map(|arg| &arg.value)
    }

    /// Whether it is the word `None`.
    pub fn is_none(&self) -> bool {
        matches!(&self.unwrapped().form, Form::Group { name, args } if &**name == "None" && args.is_empty())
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

    /// Calls `each` with this value and every value inside it.
    pub fn visit<'a>(&'a self, each: &mut dyn FnMut(&'a Syntax)) {
        each(self);
        match &self.form {
            Form::Group { args, .. } => args.iter().for_each(|arg| arg.value.visit(each)),
            Form::List(items) => items.iter().for_each(|item| item.visit(each)),
            Form::Map(entries) => entries.iter().for_each(|(_, value)| value.visit(each)),
            _ => {}
        }
    }

    /// The same group without some of its fields.
    pub fn without(&self, labels: &[&str]) -> Syntax {
        let args = self.args().iter().filter(|arg| !labels.contains(&&*arg.label)).cloned().collect();
        Syntax::group(self.name(), args, self.span)
    }

    /// The place of the value at a dotted path, or of as much of the path as is written.
    pub fn locate(&self, path: &str) -> Span {
        match self.unwrapped().first_step(path) {
            Some((inner, rest)) => inner.locate(rest),
            None => self.head(),
        }
    }

    /// Returns the value that a path's first step names, and the rest of the path.
    fn first_step<'p>(&self, path: &'p str) -> Option<(&Syntax, &'p str)> {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        if step.is_empty() {
            return None;
        }
        let Form::Map(entries) = &self.form else {
            let by_index = step.parse().ok().and_then(|index| self.element(index));
            return Some((by_index.or(self.written_field(step))?, rest));
        };
        // A map's key may itself hold dots, as an ability's tag does.
        entries.iter().find_map(|(key, value)| match path.strip_prefix(key.text().unwrap_or(key.name()))? {
            "" => Some((value, "")),
            rest => Some((value, rest.strip_prefix('.')?)),
        })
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
            // As a float, because version 1 saves hold hashes of this text.
            Form::Wide { negative, magnitude } => {
                write!(f, "{}{}", if *negative { "-" } else { "" }, **magnitude as f64)
            }
            Form::Float(value) => value.fmt(f),
            Form::Char(value) => write!(f, "{value:?}"),
            Form::Bytes(bytes) => write!(f, "b\"{}\"", bytes.escape_ascii()),
            Form::Text(text) => write!(f, "{text:?}"),
            Form::Group { name, args } => {
                write!(f, "{}{name}", raw_prefix(name))?;
                if args.is_empty() && !name.is_empty() {
                    return Ok(());
                }
                joined(f, ['(', ')'], args, |f, arg| match &*arg.label {
                    "" => arg.value.fmt(f),
                    label => write!(f, "{}{label}: {}", raw_prefix(label), arg.value),
                })
            }
            Form::List(items) => joined(f, ['[', ']'], items, |f, item| item.fmt(f)),
            Form::Map(entries) => {
                joined(f, ['{', '}'], entries, |f, (key, value)| write!(f, "{key}: {value}"))
            }
            Form::Placeholder | Form::Probe => f.write_char('_'),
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
        if index > 0 {
            f.write_str(", ")?;
        }
        write(f, item)?;
    }
    f.write_char(close)
}

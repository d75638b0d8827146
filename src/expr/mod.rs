//! Expressions, such as `health(Me) < 0.5`: parsed and typed once, and then worked out with no allocation.

mod check;
mod eval;
mod functions;
mod parse;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use eval::Facts;
pub(crate) use functions::{FUNCTIONS, Function};

use crate::blackboard::{Value, ValueKind};

/// How deep brackets, operators and calls may lie inside each other. `a + b + c` is three deep.
pub(crate) const MAX_DEPTH: u32 = 64;

#[derive(Debug)]
pub(crate) struct Expr {
    text: Box<str>,
    root: Term,
}

/// A mistake in an expression's text.
#[derive(Debug)]
pub(crate) struct Slip {
    /// Bytes of the text.
    pub span: Range<usize>,
    pub message: String,
    pub cure: String,
}

impl Slip {
    pub fn new(span: Range<usize>, message: impl Into<String>, cure: impl Into<String>) -> Slip {
        Slip { span, message: message.into(), cure: cure.into() }
    }
}

/// Gives a key's index and type by its name, or else a message and a cure.
pub(crate) type FindKey<'a> = &'a dyn Fn(&str) -> Result<(u32, ValueKind), (String, String)>;

#[derive(Debug)]
struct Term {
    span: Range<usize>,
    depth: u32,
    /// Set by the type check, as are a key's index and a call's function.
    kind: ValueKind,
    form: Form,
    parts: Vec<Term>,
}

#[derive(Debug)]
enum Form {
    Fixed(Value),
    Key(u32),
    Not,
    Negate,
    Binary(Operator),
    Choice,
    Call(Function),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Below,
    AtMost,
    Above,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Expr {
    pub fn compile(text: &str, find_key: FindKey) -> Result<Expr, Slip> {
        let mut root = parse::parse(text)?;
        check::Checker { text, find_key }.check(&mut root)?;
        Ok(Expr { text: text.into(), root })
    }

    /// As [`Expr::compile`], for one that must be true or false.
    pub fn condition(text: &str, find_key: FindKey) -> Result<Expr, Slip> {
        let expr = Expr::compile(text, find_key)?;
        check::Checker { text, find_key }.require(&expr.root, check::Type::Truth)?;
        Ok(expr)
    }

    pub fn kind(&self) -> ValueKind {
        self.root.kind
    }

    /// The keys that it reads.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        self.terms().filter_map(|term| if let Form::Key(index) = term.form { Some(index) } else { None })
    }

    /// The functions that it calls, each with where.
    pub fn calls(&self) -> impl Iterator<Item = (Function, Range<usize>)> {
        self.terms().filter_map(|term| match term.form {
            Form::Call(function) => Some((function, term.span.clone())),
            _ => None,
        })
    }

    /// The quoted texts that it can give as its result, each with where.
    pub fn possible_texts(&self) -> Vec<(&str, Range<usize>)> {
        let (mut found, mut rest) = (Vec::new(), vec![&self.root]);
        while let Some(term) = rest.pop() {
            match &term.form {
                Form::Fixed(Value::Text(text)) => found.push((&**text, term.span.clone())),
                Form::Choice => rest.extend(&term.parts[1..]),
                _ => {}
            }
        }
        found
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        let mut rest = vec![&self.root];
        std::iter::from_fn(move || rest.pop().inspect(|term| rest.extend(&term.parts)))
    }
}

/// The words of a text that could be names in an expression.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !parse::is_in_name(c)).filter(|word| !word.is_empty())
}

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

/// Quoted texts, each with where it is.
type Texts<'a> = Vec<(&'a str, Range<usize>)>;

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
    pub fn possible_texts(&self) -> Texts<'_> {
        self.root.possible_texts()
    }

    /// Reads a text for the names in it, which need not exist.
    #[cfg(feature = "cli")]
    pub fn unchecked(text: &str) -> Option<Expr> {
        Some(Expr { text: text.into(), root: parse::parse(text).ok()? })
    }

    /// Where it names a key, each with the quoted texts that the key is compared with there.
    pub fn key_names(&self) -> Vec<(Range<usize>, Texts<'_>)> {
        let is_key = |term: &Term| matches!(term.form, Form::Key(_));
        let mut found = Vec::from_iter(is_key(&self.root).then(|| (self.root.span.clone(), Vec::new())));
        for term in self.terms() {
            let compares = matches!(term.form, Form::Binary(Operator::Equal | Operator::Unequal));
            for key in term.parts.iter().filter(|part| is_key(part)) {
                let texts = term.parts.iter().filter(|_| compares).flat_map(Term::possible_texts);
                found.push((key.span.clone(), texts.collect()));
            }
        }
        found
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        let mut rest = vec![&self.root];
        std::iter::from_fn(move || rest.pop().inspect(|term| rest.extend(&term.parts)))
    }
}

impl Term {
    fn possible_texts(&self) -> Texts<'_> {
        match &self.form {
            Form::Fixed(Value::Text(text)) => vec![(text, self.span.clone())],
            Form::Choice => self.parts[1..].iter().flat_map(Term::possible_texts).collect(),
            _ => Vec::new(),
        }
    }
}

/// The words of a text that could be names in an expression.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !parse::is_in_name(c)).filter(|word| !word.is_empty())
}

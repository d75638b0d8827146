//! Finds an expression's keys and functions, and gives each term its type.

use super::{FUNCTIONS, FindKey, Form, Function, Operator, Slip, Term, words};
use crate::base::cure_for_unknown;
use crate::blackboard::ValueKind::{self, Actor, Bool, Float, Int, Text, Vector};

/// What an operator or a function can take.
#[derive(Clone, Copy)]
pub(super) enum Type {
    Number,
    /// An actor counts as true while it is alive.
    Truth,
    Text,
    Actor,
    /// A place, or an actor.
    Somewhere,
}

impl Type {
    fn takes(self, kind: ValueKind) -> bool {
        match self {
            Type::Number => matches!(kind, Int | Float),
            Type::Truth => matches!(kind, Bool | Actor),
            Type::Text => kind == Text,
            Type::Actor => kind == Actor,
            Type::Somewhere => matches!(kind, Vector | Actor),
        }
    }

    /// Its name, and how to get one.
    fn advice(self) -> (&'static str, &'static str) {
        match self {
            Type::Number => ("a number", "write a number, such as `health(Me)` or `a ? 1 : 0`"),
            Type::Truth => ("true or false", "compare it, as in `count > 0`"),
            Type::Text => ("text", "write text between single quotes, as in 'mana'"),
            Type::Actor => ("an actor", "name a key that holds one, such as `Me` or `TargetActor`"),
            Type::Somewhere => {
                ("an actor or a place", "name a key that holds one, such as `Me` or `HomeLocation`")
            }
        }
    }
}

fn noun(kind: ValueKind) -> &'static str {
    match kind {
        Int | Float => "a number",
        Bool => "true or false",
        Actor => "an actor",
        Vector => "a place",
        _ => "text",
    }
}

/// The type of a sum of these numbers.
fn widest(parts: &[Term]) -> ValueKind {
    if parts.iter().all(|part| part.kind == Int) { Int } else { Float }
}

pub(super) struct Checker<'a> {
    pub text: &'a str,
    pub find_key: FindKey<'a>,
}

impl Checker<'_> {
    pub fn check(&self, term: &mut Term) -> Result<(), Slip> {
        if let Form::Call(_) = term.form {
            return self.call(term);
        }
        term.parts.iter_mut().try_for_each(|part| self.check(part))?;
        let parts = &term.parts;
        term.kind = match &mut term.form {
            Form::Fixed(value) if !value.is_valid() => {
                return Err(Slip::new(term.span.clone(), "this number is too large", "write a smaller one"));
            }
            Form::Fixed(value) => value.kind(),
            Form::Key(index) => {
                let kind;
                (*index, kind) = self.key(term.span.clone())?;
                kind
            }
            Form::Not => self.require(&parts[0], Type::Truth).map(|()| Bool)?,
            Form::Negate => self.require(&parts[0], Type::Number).map(|()| parts[0].kind)?,
            Form::Binary(operator) => self.binary(*operator, parts)?,
            Form::Choice | Form::Call(_) => {
                self.require(&parts[0], Type::Truth)?;
                self.common_kind(&parts[1..])?
            }
        };
        Ok(())
    }

    pub fn require(&self, term: &Term, wanted: Type) -> Result<(), Slip> {
        if wanted.takes(term.kind) {
            return Ok(());
        }
        let ((name, cure), written) = (wanted.advice(), &self.text[term.span.clone()]);
        let message = format!("`{written}` is {}, and {name} is needed here", noun(term.kind));
        Err(Slip::new(term.span.clone(), message, cure))
    }

    fn key(&self, span: std::ops::Range<usize>) -> Result<(u32, ValueKind), Slip> {
        let name = &self.text[span.clone()];
        match (self.find_key)(name) {
            Ok((_, ValueKind::Range)) => Err(Slip::new(
                span,
                format!("key `{name}` holds a range"),
                "roll it into a number's key with `Set`",
            )),
            Ok((index, ValueKind::Ability | ValueKind::Npc)) => Ok((index, Text)),
            Ok(found) => Ok(found),
            Err((message, cure)) => {
                let function = FUNCTIONS.iter().find(|each| each.name() == name);
                Err(Slip::new(
                    span,
                    message,
                    function.map_or(cure, |each| format!("call it: `{}`", each.usage)),
                ))
            }
        }
    }

    fn binary(&self, operator: Operator, parts: &[Term]) -> Result<ValueKind, Slip> {
        use Operator as O;
        let both = |wanted| parts.iter().try_for_each(|part| self.require(part, wanted));
        match (operator, parts[0].kind, parts[1].kind) {
            (O::Or | O::And, ..) => both(Type::Truth).map(|()| Bool),
            (O::Equal | O::Unequal, ..) => self.common_kind(parts).map(|_| Bool),
            (O::Below | O::AtMost | O::Above | O::AtLeast, ..) => both(Type::Number).map(|()| Bool),
            (O::Add | O::Subtract, Vector, Vector)
            | (O::Multiply | O::Divide, Vector, Int | Float)
            | (O::Multiply, Int | Float, Vector) => Ok(Vector),
            (O::Divide, ..) => both(Type::Number).map(|()| Float),
            _ => both(Type::Number).map(|()| widest(parts)),
        }
    }

    /// Of two that are compared, or chosen between.
    fn common_kind(&self, pair: &[Term]) -> Result<ValueKind, Slip> {
        match (pair[0].kind, pair[1].kind) {
            (Int | Float, Int | Float) => Ok(widest(pair)),
            (first, second) if first == second => Ok(first),
            (first, second) => Err(Slip::new(
                pair[1].span.clone(),
                format!("this is {}, and the other is {}", noun(second), noun(first)),
                "give both the same type",
            )),
        }
    }

    fn call(&self, term: &mut Term) -> Result<(), Slip> {
        let name = words(&self.text[term.span.clone()]).next().unwrap_or_default();
        let Some(signature) = FUNCTIONS.iter().find(|each| each.name() == name) else {
            let cure = cure_for_unknown("function", name, FUNCTIONS.iter().map(|each| each.name()));
            let span = term.span.start..term.span.start + name.len();
            return Err(Slip::new(span, format!("unknown function `{name}`"), cure));
        };
        let (given, wanted) = (term.parts.len(), signature.takes.len());
        if given != wanted && !(given > wanted && matches!(signature.function, Function::Min | Function::Max))
        {
            let message = format!("`{name}` takes {wanted} in its brackets, and has {given}");
            return Err(Slip::new(term.span.clone(), message, format!("write `{}`", signature.usage)));
        }
        for (part, &wanted) in term.parts.iter_mut().zip(signature.takes.iter().cycle()) {
            self.check(part)?;
            self.require(part, wanted)?;
        }
        (term.form, term.kind) =
            (Form::Call(signature.function), signature.gives.unwrap_or(widest(&term.parts)));
        Ok(())
    }
}

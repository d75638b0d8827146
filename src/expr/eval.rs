//! Works an expression out, and says how.

use std::sync::Arc;

use glam::Vec3;

use super::{Expr, Form, Function, Operator, Term};
use crate::base::Actor;
use crate::blackboard::{Value, ValueKind};

/// What an expression reads. `None` is a fact that is not known.
pub(crate) trait Facts {
    fn key(&self, index: u32) -> Value;
    fn is_alive(&self, actor: Actor) -> bool;
    fn place(&self, actor: Actor) -> Option<Vec3>;
    /// Whom an actor last hurt.
    fn victim(&self, _: Actor) -> Option<Actor> {
        None
    }
    /// The answer of a function that reads the game, with its arguments if it has them. True is 1.
    fn number(&self, function: Function, who: Actor, name: &str) -> Option<f64>;
}

/// A term that has no value.
#[derive(Clone, Copy)]
pub(crate) struct Fault<'a>(&'a Term);

impl Expr {
    #[inline]
    pub fn holds(&self, facts: &impl Facts) -> Result<bool, Fault<'_>> {
        self.root.truth(facts)
    }

    pub fn value(&self, facts: &impl Facts) -> Result<Value, Fault<'_>> {
        self.root.value(facts)
    }

    pub fn describe_fault(&self, Fault(term): Fault, facts: &impl Facts) -> String {
        let is_zero = |term: &Term| term.number(facts).is_ok_and(|number| number == 0.0);
        let why = match term.form {
            _ if term.kind == ValueKind::Actor => "is no one",
            Form::Binary(Operator::Divide | Operator::Remainder) if is_zero(&term.parts[1]) => {
                "divides by zero"
            }
            Form::Call(function) if function.needs_an_npc() => "is not known",
            _ => "is no finite number",
        };
        format!("`{}` {why}", &self.text[term.span.clone()])
    }

    /// The part that decides a condition, with its values: "`health(Me) < 0.5` is false: 0.62".
    pub fn describe_truth(&self, facts: &impl Facts) -> String {
        let holds = match self.holds(facts) {
            Ok(holds) => holds,
            Err(fault) => return self.describe_fault(fault, facts),
        };
        let mut term = &self.root;
        let decider = if holds { Operator::Or } else { Operator::And };
        while matches!(term.form, Form::Binary(operator) if operator == decider) {
            term = &term.parts[usize::from(term.parts[0].truth(facts).ok() != Some(holds))];
        }
        let mut values = Vec::new();
        term.list_values(facts, &mut values);
        let colon = if values.is_empty() { "" } else { ": " };
        format!("`{}` is {holds}{colon}{}", &self.text[term.span.clone()], values.join(", "))
    }
}

impl Term {
    /// The numbers and texts that its comparisons were made on, less those that are written out.
    fn list_values(&self, facts: &impl Facts, values: &mut Vec<String>) {
        match (self.kind, &self.form) {
            (_, Form::Fixed(_)) | (ValueKind::Bool, Form::Call(_)) | (ValueKind::Actor, _) => {}
            (ValueKind::Bool, _) => self.parts.iter().for_each(|part| part.list_values(facts, values)),
            _ => values.extend(self.value(facts).ok().map(|value| value.describe(|_| String::new()))),
        }
    }

    fn value(&self, facts: &impl Facts) -> Result<Value, Fault<'_>> {
        Ok(match self.kind {
            ValueKind::Bool => Value::Bool(self.truth(facts)?),
            ValueKind::Int => Value::Int(self.number(facts)? as i64),
            ValueKind::Float => Value::Float(self.number(facts)?),
            ValueKind::Vector => Value::Vector(self.place(facts)?.into()),
            ValueKind::Text => Value::Text(self.text(facts)?),
            _ => self.stored(facts)?,
        })
    }

    /// Of a term that is written out, is a key, names a victim, or is a choice.
    #[inline]
    fn stored(&self, facts: &impl Facts) -> Result<Value, Fault<'_>> {
        match &self.form {
            Form::Key(index) => Ok(facts.key(*index)),
            Form::Fixed(value) => Ok(value.clone()),
            Form::Call(_) => {
                Ok(Value::Actor(self.parts[0].actor(facts).ok().and_then(|who| facts.victim(who))))
            }
            _ => self.parts[if self.parts[0].truth(facts)? { 1 } else { 2 }].value(facts),
        }
    }

    #[inline]
    fn actor(&self, facts: &impl Facts) -> Result<Actor, Fault<'_>> {
        if let Value::Actor(Some(actor)) = self.stored(facts)? { Ok(actor) } else { Err(Fault(self)) }
    }

    fn text(&self, facts: &impl Facts) -> Result<Arc<str>, Fault<'_>> {
        match self.stored(facts)? {
            Value::Text(text) | Value::Ability(text) | Value::Npc(text) => Ok(text),
            _ => Err(Fault(self)),
        }
    }

    fn truth(&self, facts: &impl Facts) -> Result<bool, Fault<'_>> {
        use Operator as O;
        let parts = &self.parts[..];
        Ok(match (&self.form, parts) {
            (Form::Binary(O::Or), [a, b]) => a.truth(facts)? || b.truth(facts)?,
            (Form::Binary(O::And), [a, b]) => a.truth(facts)? && b.truth(facts)?,
            (Form::Binary(O::Below), [a, b]) => a.number(facts)? < b.number(facts)?,
            (Form::Binary(O::AtMost), [a, b]) => a.number(facts)? <= b.number(facts)?,
            (Form::Binary(O::Above), [a, b]) => a.number(facts)? > b.number(facts)?,
            (Form::Binary(O::AtLeast), [a, b]) => a.number(facts)? >= b.number(facts)?,
            (Form::Binary(operator), [a, b]) => a.equals(b, facts)? == (*operator == O::Equal),
            (Form::Not, [inner]) => !inner.truth(facts)?,
            (Form::Call(Function::HasTag), _) => self.number(facts)? != 0.0,
            _ => match self.stored(facts)? {
                Value::Actor(actor) => actor.is_some_and(|actor| facts.is_alive(actor)),
                value => value.is_set(),
            },
        })
    }

    fn equals<'a>(&'a self, other: &'a Term, facts: &impl Facts) -> Result<bool, Fault<'a>> {
        Ok(match self.kind {
            ValueKind::Int | ValueKind::Float => self.number(facts)? == other.number(facts)?,
            _ => self.value(facts)? == other.value(facts)?,
        })
    }

    #[inline]
    fn number(&self, facts: &impl Facts) -> Result<f64, Fault<'_>> {
        if let Form::Fixed(value) = &self.form {
            Ok(value.as_number().unwrap_or_default())
        } else {
            self.reckon(facts)
        }
    }

    fn reckon(&self, facts: &impl Facts) -> Result<f64, Fault<'_>> {
        let number = match (&self.form, &self.parts[..]) {
            (Form::Call(function), parts) => call(*function, parts, facts)?,
            (Form::Negate, [inner]) => -inner.number(facts)?,
            (Form::Binary(operator), [a, b]) => {
                let (a, b) = (a.number(facts)?, b.number(facts)?);
                match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide => a / b,
                    _ => a.rem_euclid(b),
                }
            }
            _ => self.stored(facts)?.as_number().unwrap_or(f64::NAN),
        };
        // Adding zero turns -0 into 0.
        if number.is_finite() { Ok(number + 0.0) } else { Err(Fault(self)) }
    }

    fn place(&self, facts: &impl Facts) -> Result<Vec3, Fault<'_>> {
        let place = match (&self.form, &self.parts[..]) {
            _ if self.kind == ValueKind::Actor => facts.place(self.actor(facts)?),
            // A number scales every axis.
            _ if self.kind != ValueKind::Vector => Some(Vec3::splat(self.number(facts)? as f32)),
            (Form::Call(_), [inner]) => Some(inner.place(facts)?),
            (Form::Binary(operator), [a, b]) => {
                let (a, b) = (a.place(facts)?, b.place(facts)?);
                Some(match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    _ => a / b,
                })
            }
            _ => {
                if let Value::Vector(place) = self.stored(facts)? {
                    Some(place.into())
                } else {
                    None
                }
            }
        };
        place.filter(|place| place.is_finite()).ok_or(Fault(self))
    }
}

/// NaN if it has no answer.
#[inline]
fn call<'a>(function: Function, parts: &'a [Term], facts: &impl Facts) -> Result<f64, Fault<'a>> {
    use Function as F;
    let number = |index: usize| parts[index].number(facts);
    let fold = |pick: fn(f64, f64) -> f64| {
        (1..parts.len()).try_fold(number(0)?, |best, next| Ok(pick(best, number(next)?)))
    };
    let ask = |who, name: &str| facts.number(function, who, name).unwrap_or(f64::NAN);
    Ok(match function {
        F::Min => fold(f64::min)?,
        F::Max => fold(f64::max)?,
        F::Abs => number(0)?.abs(),
        F::Clamp => number(0)?.max(number(1)?).min(number(2)?),
        F::Floor => number(0)?.floor(),
        F::Ceil => number(0)?.ceil(),
        F::Round => number(0)?.round(),
        F::Pow => libm::pow(number(0)?, number(1)?),
        F::Distance => parts[0].place(facts)?.distance(parts[1].place(facts)?).into(),
        F::Stat | F::HasTag => ask(parts[0].actor(facts)?, &parts[1].text(facts)?),
        F::Summons | F::Players | F::Time | F::CombatTime => ask(Actor::NOBODY, ""),
        F::Health | F::Threat | F::Level | F::Speed | F::Awareness | F::Place | F::Victim => {
            ask(parts[0].actor(facts)?, "")
        }
    })
}

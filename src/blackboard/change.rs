//! A write to a key, as the operation and not its result, so that two writes to a shared key can both count.

use super::Value;

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Set(Value),
    /// By the first, and wrapping round at the second. Both are of the key's type.
    Add(Value, Option<Value>),
    Multiply(f64),
}

impl Change {
    /// `None` if a key that holds `old` cannot take the result.
    pub fn applied_to(&self, old: &Value) -> Option<Value> {
        use Value::{Float, Int};
        let float = |number: f64| Float(number.clamp(f64::MIN, f64::MAX));
        let new = match (self, old) {
            (Change::Set(value), _) => value.clone(),
            (Change::Add(Int(by), None), Int(old)) => Int(old.saturating_add(*by)),
            (&Change::Add(Int(by), Some(Int(modulo @ 1..))), &Int(old)) => {
                Int((i128::from(old) + i128::from(by)).rem_euclid(modulo.into()) as i64)
            }
            (Change::Add(Float(by), None), Float(old)) => float(old + by),
            (Change::Add(Float(by), Some(Float(modulo))), Float(old)) => {
                Float((old + by).rem_euclid(*modulo))
            }
            (Change::Multiply(by), Int(old)) if by.fract() == 0.0 => Int(old.saturating_mul(*by as i64)),
            (Change::Multiply(by), Int(old)) => Int((*old as f64 * by).round() as i64),
            (Change::Multiply(by), Float(old)) => float(old * by),
            _ => return None,
        };
        (new.is_valid() && new.kind() == old.kind()).then_some(new)
    }
}

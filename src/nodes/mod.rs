//! The built-in nodes, one file each, and the registry that holds them beside a game's own.

mod behavior;
mod decorators;
mod fake;
mod registry;
mod services;
mod tasks;

pub use registry::Registry;
pub(crate) use registry::{Built, Maker, Recipe};
pub(crate) use tasks::Wait;

use crate::blackboard::Literal;
use crate::prelude::*;

/// The default of a `target_key`, in a node that also has required settings.
fn target_key() -> Key<Option<Actor>> {
    Key::TARGET
}

/// Reports a value that the key could never hold.
fn check_fits(key: Key<Value>, literal: &Literal, setting: &str, checks: &mut Checks) {
    let (wanted, given) = (key.kind(), literal.0.kind());
    match literal.0.clone().into_kind(wanted) {
        None => {
            let message = format!("this value is of the wrong type: the key holds {wanted:?}, not {given:?}");
            checks.error(setting, message, format!("write a value of type {wanted:?}"));
        }
        Some(Value::Text(name)) if key.index == Key::STATE.index && NpcState::named(&name).is_none() => {
            let cure = format!("the states are {}", NpcState::NAMES.map(|(_, name)| name).join(", "));
            checks.error(setting, format!("unknown state `{name}`"), cure);
        }
        Some(_) => {}
    }
}

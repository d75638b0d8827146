//! The typed blackboard: its values, and the keys and settings that nodes reach them by.

mod change;
mod key;
mod literal;
mod param;
mod value;

pub(crate) use change::Change;
pub(crate) use key::{BUILT_IN_KEYS, BuiltIn, RESERVED_KEYS, key_code};
pub use key::{Key, KeyType};
pub(crate) use literal::{Bare, Literal, serialize_bare, starting_values};
pub(crate) use param::Source;
pub use param::{Param, ParamType};
pub use value::Value;

pub use crate::base::ValueKind;

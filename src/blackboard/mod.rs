//! The typed blackboard: its values, and the keys that nodes name them by.

mod key;
mod value;

pub(crate) use key::{BUILT_IN_KEYS, BuiltIn, key_code};
pub use key::{Key, KeyType};
pub use value::Literal;
pub use value::Value;

pub use crate::base::resolve::ValueKind;

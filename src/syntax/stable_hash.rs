//! Hashes a value by what it says, and not by how it is printed. Saves hold these hashes, so the bytes
//! that an existing form adds never change.

use super::{Form, Syntax};
use crate::base::Fingerprint;

impl Syntax {
    pub fn add_to(&self, hash: &mut Fingerprint) {
        match &self.unwrapped().form {
            Form::Bool(value) => hash.add(if *value { b"T" } else { b"F" }),
            Form::Whole { negative, magnitude } => {
                let size = *magnitude as f64;
                add_number(if *negative { -size } else { size }, hash);
            }
            Form::Wide { negative, magnitude } => {
                let size = **magnitude as f64;
                add_number(if *negative { -size } else { size }, hash);
            }
            Form::Char(value) => {
                hash.add(b"'");
                hash.add(&u32::from(*value).to_le_bytes());
            }
            Form::Bytes(bytes) => {
                hash.add(b"b");
                hash.add(&(bytes.len() as u64).to_le_bytes());
                hash.add(bytes);
            }
            Form::Float(value) => add_number(*value, hash),
            Form::Text(text) => {
                hash.add(b"\"");
                hash.add_text(text);
            }
            Form::Group { name, .. } => {
                hash.add(b"(");
                hash.add_text(name);
                for arg in self.unwrapped().args() {
                    hash.add_text(&arg.label);
                    arg.value.add_to(hash);
                }
                hash.add(b")");
            }
            Form::List(items) => {
                hash.add(b"[");
                for item in items {
                    item.add_to(hash);
                }
                hash.add(b"]");
            }
            Form::Map(entries) => {
                hash.add(b"{");
                for (key, value) in entries {
                    key.add_to(hash);
                    value.add_to(hash);
                }
                hash.add(b"}");
            }
            Form::Placeholder | Form::Probe => hash.add(b"_"),
        }
    }
}

/// `5` and `5.0` are the same number, and so are `0` and `-0`.
fn add_number(number: f64, hash: &mut Fingerprint) {
    hash.add(b"#");
    hash.add(&(number + 0.0).to_le_bytes());
}

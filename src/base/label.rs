//! A short name that can be copied.

use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use super::error::Error;

/// A name of up to 31 bytes, such as a move's style or an object's kind. It dereferences to `str`.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Label(ArrayString<31>);

impl std::str::FromStr for Label {
    type Err = Error;

    fn from_str(name: &str) -> Result<Label, Error> {
        let too_long = |_| Error::Invalid("this name is too long: keep it to 31 bytes".into());
        ArrayString::from(name).map(Label).map_err(too_long)
    }
}

impl TryFrom<String> for Label {
    type Error = Error;

    fn try_from(name: String) -> Result<Label, Error> {
        name.parse()
    }
}

impl std::ops::Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Label {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

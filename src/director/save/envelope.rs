//! The outside of a save: a version, the host's ids, and the rest as checksummed RON.
//!
//! Only this part meets the host's serde format, so that format need not cope with the director's
//! own types or its nodes' states, and ids can be remapped without reading them.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::error::Error;
use crate::base::hash::Fingerprint;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Envelope<Id> {
    /// First, so that a newer save is refused before anything that may have changed shape.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    pub ids: Vec<Option<Id>>,
    checksum: String,
    state: String,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    Error::check_version(u32::deserialize(deserializer)?, VERSION).map_err(D::Error::custom)
}

fn checksum(state: &str) -> String {
    format!("{:016x}", Fingerprint::of(state.as_bytes()))
}

impl<Id> Envelope<Id> {
    pub fn seal(ids: Vec<Option<Id>>, state: String) -> Self {
        Envelope { version: VERSION, ids, checksum: checksum(&state), state }
    }

    pub fn open(&self) -> Result<&str, Error> {
        if checksum(&self.state) == self.checksum {
            Ok(&self.state)
        } else {
            Err(corrupt("its checksum does not match"))
        }
    }
}

pub(super) fn corrupt(why: &str) -> Error {
    Error::CorruptSave(why.into())
}

pub(super) fn read<T: DeserializeOwned>(state: &str) -> Result<T, Error> {
    ron::from_str(state).map_err(|error| corrupt(&error.code.to_string()))
}

pub(super) fn unsavable(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("a node's state cannot be saved: {error}"))
}

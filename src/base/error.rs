//! Why a call was refused. A refused call changes nothing.

use crate::base::{Checks, cure_for_unknown};

/// Why a call was refused. It has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name is not known. The text offers the nearest.
    #[error("{0}")]
    UnknownName(String),
    /// A setting or an argument is out of range, of the wrong type, or taken.
    #[error("{0}")]
    Invalid(String),
    /// The id is not that of a living NPC of this director.
    #[error("no living NPC has this id")]
    NoSuchNpc,
    /// The id already names an actor of this director.
    #[error("an actor with this id has already been added")]
    DuplicateId,
    /// The host gives no finite position for the NPC.
    #[error("the host gives no position for this NPC: make its body first")]
    NoPosition,
    /// New content lacks something that is in use.
    #[error("the content lacks something that is in use: {0}")]
    InUse(String),
    /// The state cannot be saved or restored on the bonsai engine.
    #[error("saves and transfers need the flat engine")]
    NeedsFlatEngine,
    /// A save was made by a later release.
    #[error("this save has format version {found}, and this release reads up to {supported}: upgrade aggro")]
    #[non_exhaustive]
    NewerSave {
        /// The save's version.
        found: u32,
        /// The latest that can be read.
        supported: u32,
    },
    /// A save is cut off or corrupt.
    #[error("this save is cut off or corrupt: {0}")]
    CorruptSave(String),
}

impl Error {
    pub(crate) fn unknown<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        Error::UnknownName(format!("unknown {noun} `{name}`: {}", cure_for_unknown(noun, name, known)))
    }

    pub(crate) fn check_version(found: u32, supported: u32) -> Result<u32, Error> {
        match found {
            0 => Err(Error::CorruptSave("there is no format version 0".into())),
            _ if found > supported => Err(Error::NewerSave { found, supported }),
            _ => Ok(found),
        }
    }

    /// Runs checks meant for content on what a host has passed.
    pub(crate) fn check(check: impl FnOnce(&mut Checks)) -> Result<(), Error> {
        let mut checks = Checks::default();
        check(&mut checks);
        let all: Vec<_> =
            checks.findings.iter().map(|found| format!("{}: {}", found.message, found.cure)).collect();
        if all.is_empty() { Ok(()) } else { Err(Error::Invalid(all.join("; "))) }
    }
}

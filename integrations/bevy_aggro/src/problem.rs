//! What went wrong, told to the game and to the log.

use std::fmt;

use aggro::{Diagnostics, Error};
use bevy_ecs::prelude::*;

/// Out: something that the game supplied could not be used. It is also logged.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub enum Problem {
    /// A file could not be read. Content waits for it, or the old content runs on.
    #[non_exhaustive]
    Unreadable {
        /// Its asset path.
        path: String,
        /// Why.
        reason: String,
    },
    /// The files have mistakes. The old content runs on.
    #[non_exhaustive]
    Content {
        /// Every mistake, with its file and line.
        diagnostics: Diagnostics,
    },
    /// The files are sound, but the director refused them, as when they lack a definition that is in
    /// use. The old content runs on until they next change.
    #[non_exhaustive]
    Reload {
        /// Why.
        error: Error,
    },
    /// An NPC or a spawner was refused. It is tried again after each reload, or if its component is
    /// inserted again. A refused [`Owner`](crate::Owner) is removed.
    #[non_exhaustive]
    Entity {
        /// Which.
        entity: Entity,
        /// Why.
        error: Error,
    },
    /// The settings are out of range, and the default ones are used.
    #[non_exhaustive]
    Settings {
        /// Why.
        error: Error,
    },
    /// `AssetPlugin` was not added before [`AggroPlugin`](crate::AggroPlugin), so no content can load.
    NoAssetPlugin,
}

impl Problem {
    pub(crate) fn report(self, world: &mut World) {
        tracing::error!("{self}");
        world.write_message(self);
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Problem::Unreadable { path, reason } => write!(f, "cannot read `{path}`: {reason}"),
            Problem::Content { diagnostics } => write!(f, "{diagnostics}"),
            Problem::Reload { error } => write!(f, "the new content was refused: {error}"),
            Problem::Entity { entity, error } => write!(f, "entity {entity} was refused: {error}"),
            Problem::Settings { error } => write!(f, "the settings were refused: {error}"),
            Problem::NoAssetPlugin => f.write_str("add `AssetPlugin` before `AggroPlugin`"),
        }
    }
}

impl std::error::Error for Problem {}

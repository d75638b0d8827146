#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod abilities;
mod actors;
mod bodies;
mod combat;
mod content;
mod control;
mod director;
mod disabled;
#[cfg(feature = "gizmos")]
mod gizmos;
mod health;
mod host;
mod inbox;
#[cfg(feature = "live")]
mod live;
mod loadout;
mod movement;
mod nodes;
mod orders;
mod owners;
mod plugin;
mod pose;
mod problem;
mod progress;
mod roster;
mod save;
mod senses;
mod space;
mod spawners;

/// The version of `aggro` that this crate runs.
pub use aggro;

pub use abilities::{CancelAbility, UnreadyAbilities, UseAbility};
pub use actors::{Combatant, Npc, Player};
pub use bodies::{SpawnReport, SpawnRequest, Spawned};
pub use combat::{Damage, Dead, Heal, Kill, Taunt};
pub use content::{ContentFile, ContentFiles, ContentLoaded};
pub use control::{CrowdControl, Feared};
pub use director::{Aggro, AggroEvent};
#[cfg(feature = "gizmos")]
pub use gizmos::{AggroGizmos, AggroGizmosPlugin};
pub use health::{Health, HealthChanged};
pub use host::WorldHost;
#[cfg(feature = "live")]
pub use live::LiveView;
pub use loadout::Equipped;
pub use movement::{BodyRadius, MoveOrder, Speed};
pub use nodes::{CommandOrigin, GameNodes};
pub use orders::{SendSignal, SetStance};
pub use owners::Owner;
pub use plugin::{AggroPlugin, AggroSystems};
pub use pose::Facing;
pub use problem::Problem;
pub use progress::{ProgressReport, Refusal};
pub use save::AggroSave;
pub use senses::Senses;
pub use spawners::{NpcSpawner, SpawnerNames};

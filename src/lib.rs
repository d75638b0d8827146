//! Minds for a game's NPCs: behaviour trees written in RON, with threat, leash, patrol, spawning and
//! creep lanes built in. The game keeps its world, movement and combat, and lends them through traits.
//!
//! | To | Start at |
//! |---|---|
//! | Load trees and definitions | [`Content`], [`Loader`] |
//! | Run NPCs in a game | [`Director`], [`Movement`], [`Abilities`], [`Host`] |
//! | Test a tree | [`testing`] |
//! | Add nodes of your own | [`Task`], [`Service`], [`Decorator`], [`Context`] |
//! | See what an NPC is thinking | [`NpcView`] |
//! | Use threat or a leash alone | [`ThreatTable`], [`Leash`] |
//!
//! The manual is in the package's `docs` folder, and trees to copy are in `trees`.
//!
//! No feature is on by default: `parallel` thinks on several threads, `watch` reloads on save, `replay`
//! writes an HTML replay, `live` serves it from a running game, and `cli` has the commands of `aggro`,
//! which a game can also build with its own nodes.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod base;
mod blackboard;
#[cfg(feature = "cli")]
pub mod cli;
mod content;
mod director;
#[cfg(feature = "cli")]
mod edit;
#[cfg(feature = "cli")]
mod editor;
mod expr;
mod host;
#[cfg(feature = "cli")]
mod lsp;
mod nodes;
mod npc;
#[cfg(feature = "replay")]
mod replay;
mod rules;
mod spatial;
mod syntax;
pub mod testing;
mod tree;

/// The version of `bonsai-bt` that [`Status`] and [`Registry::behavior`] come from.
pub use bonsai_bt;

pub use base::{
    Ability, Actor, ActorId, Checks, DefinitionName, Distance, Error, Label, NpcState, Role, Signal, Time, Up,
};
pub use blackboard::{Key, KeyType, Param, ParamType, Value, ValueKind};
#[cfg(feature = "watch")]
pub use content::Watcher;
pub use content::{Content, Diagnostic, Diagnostics, Loader, NodeBuilder, Severity, TreeBuilder};
pub use director::{Director, Explanation, NodeView, NpcView, Reason, Save, Transfer};
pub use host::{
    Abilities, AbilityPhase, AbortCause, Activation, Attitudes, Command, Data, Engine, Event, EventFilter,
    EventKind, Goal, Host, LevelOfDetail, Loadout, Move, Movement, Order, Progress, Reports, Settings, Spawn,
    SpawnTicket, Spawned, TaskPhase, Ticket,
};
pub use nodes::{Call, Manifest, Registry, Setting, SettingKind};
pub use npc::{
    Among, Conditions, Context, Decorator, Message, NodeKind, NodeResult, Observed, Pick, Score, Search,
    Service, Summoning, Task,
};
#[cfg(feature = "live")]
pub use replay::{Live, LiveOptions};
#[cfg(feature = "replay")]
pub use replay::{RecordFilter, Recorder};
pub use rules::{
    AfterFight, Attitude, Bounds, Category, Control, Decay, Definition, Difficulty, FactionTable, Factory,
    Interval, Leash, LeashOverrides, LeashReason, LeashRules, Pack, PathPoint, PatrolMode, Placement,
    Presence, Scaling, SpawnEntry, SpawnPoint, SpawnPool, SpawnTable, SpawnVolume, Spawner, Stance, Standing,
    SwitchReason, TargetChange, TauntPolicy, ThreatEntry, ThreatOverrides, ThreatPreset, ThreatReason,
    ThreatRules, ThreatStats, ThreatTable, Tier, TierRules, WaveMember, apply_decay, should_switch_target,
};
pub use syntax::Location;
pub use tree::{Abort, Outcome, Status, Until};

/// What most hosts and most nodes need.
pub mod prelude {
    pub use crate::{
        Abilities, Ability, Activation, Actor, Attitude, Checks, Content, Context, Decorator, Director,
        Distance, EventKind, Goal, Host, Key, Loader, Move, Movement, NpcState, Observed, Outcome, Param,
        PatrolMode, Placement, Progress, Reports, Role, Service, Settings, Standing, Status, Task,
        ThreatReason, Ticket, Time, Value, ValueKind,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/architecture.md")]
#[doc = include_str!("../docs/hosting.md")]
#[doc = include_str!("../docs/playtest.md")]
#[doc = include_str!("../docs/testing.md")]
#[doc = include_str!("../docs/trees.md")]
struct Manual;

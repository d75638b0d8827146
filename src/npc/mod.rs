//! One NPC: its state, the world that it reads, the context that its nodes see, and its think.

mod agent;
mod context;
mod erased;

mod actors;
mod node;
mod outbox;
mod program;
mod senses;
mod skip;
mod state;
mod think;
mod world;

pub(crate) use crate::spatial::lod::{LodRegion, Pace};
pub(crate) use actors::{ActorKind, ActorRecord, Actors, Life, Marks};
pub use context::Context;
pub(crate) use erased::{
    AnyGuard, AnyService, AnyTask, Negated, NodeState, OneOf, StatePlan, States, Stored, TaskOfGuard,
};
pub use node::{Decorator, Observed, Service, Task};
pub(crate) use outbox::{Effect, Outbox, Output};
pub(crate) use program::{Item, KeyDeclaration, Program, Slot};
pub use program::{NodeKind, NodeResult};
pub(crate) use senses::{HostSenses, Senses};
pub(crate) use skip::{Dependencies, Skip};
pub(crate) use state::{Interrupt, Npc, Post};
pub(crate) use think::Mind;
pub(crate) use world::{Factions, Profile, World};

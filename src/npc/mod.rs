//! One NPC: its state, the world that it reads, the context that its nodes see, and its think.

mod actors;
mod agent;
mod casts;
mod context;
mod erased;
mod neighbours;
mod reachability;
pub(crate) mod state_machine;
pub(crate) mod targeting;

mod node;
mod outbox;
mod program;
mod senses;
mod skip;
mod skip_check;
mod state;
mod think;
mod world;

pub(crate) use crate::spatial::lod::{LodRegion, Pace};
pub(crate) use actors::{ActorKind, ActorRecord, Actors, Life, ThreatModifiers};
pub use context::Context;
pub(crate) use erased::{
    AnyGuard, AnyService, AnyTask, Negated, NodeState, OneOf, StatePlan, States, Stored, TaskOfGuard,
};
pub use node::{Decorator, Observed, Service, Task};
pub(crate) use outbox::{CommandQueue, Effect, HostCommand, Outbox, Output, Recorded};
pub(crate) use program::{Item, KeyDeclaration, Program, Slot};
pub use program::{NodeKind, NodeResult};
pub(crate) use senses::{HostSenses, LastKnown, Senses};
pub(crate) use skip::{Dependencies, Skip};
pub(crate) use state::{Assignment, Fight, Interrupt, MoveOrder, Npc};
pub(crate) use think::TreeState;
pub(crate) use world::{Factions, Profile, World};

pub(crate) use casts::{ActiveCast, Casts};
pub(crate) use reachability::Reachability;

pub(crate) use skip_check::check_skip;

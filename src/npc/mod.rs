//! One NPC: its state, the world that it reads, the context that its nodes see, and its think.

mod actors;
pub(crate) mod agenda;
mod agent;
mod casts;
mod combinators;
mod context;
mod erased;
mod neighbours;
mod node;
mod outbox;
mod params;
mod program;
mod programs;
mod reachability;
mod senses;
mod skip;
mod skip_check;
mod state;
pub(crate) mod state_machine;
pub(crate) mod targeting;
pub(crate) mod think;
mod world;

pub use agenda::Message;
pub use context::{Among, Conditions, Context, Pick, Search};
pub use node::{Decorator, Observed, Service, Task};
pub use program::{NodeKind, NodeResult};

pub(crate) use crate::spatial::lod::{LodRegion, Pace};
pub(crate) use actors::{ActorKind, ActorRecord, Actors, Life, ThreatModifiers};
pub(crate) use agenda::{Agenda, WaitingSignal};
pub(crate) use casts::{ActiveCast, Casts};
pub(crate) use combinators::{Junction, Negated, OnExit, TaskOfGuard};
pub(crate) use context::Candidate;
pub(crate) use erased::{AnyGuard, AnyService, AnyTask, NodeState, StatePlan, States, Stored};
pub(crate) use outbox::{CommandQueue, Effect, HostCommand, Outbox, Output, Recorded};
pub(crate) use params::{Origin, ParamPlan, WithParams};
pub(crate) use program::{Item, KeyDeclaration, Program, Reaction, Routine, Slot, Timeout};
pub(crate) use programs::Programs;
pub(crate) use reachability::Reachability;
pub(crate) use senses::{HostSenses, LastKnown, Senses};
pub(crate) use skip::{Dependencies, Skip};
pub(crate) use skip_check::check_skip;
pub(crate) use state::{Assignment, Fight, Interrupt, MoveOrder, Npc};
pub(crate) use think::TreeState;
pub(crate) use world::{Factions, Profile, World};

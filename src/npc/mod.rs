//! One NPC: its state, the world that it reads, the context that its nodes see, and its think.
//!
//! The rules call one way, each only those after it: `think`, `reactions`, `agent`, `targeting`, `state_machine`, and
//! last `holding`, `agenda` and `casts`.

mod actors;
pub(crate) mod agenda;
mod agent;
mod arena;
pub(crate) mod awareness;
mod casts;
mod claims;
mod combinators;
mod context;
pub(crate) mod control;
mod erased;
mod every;
mod expressions;
mod factions;
mod holding;
mod home;
mod journal;
mod memory;
mod neighbours;
mod node;
mod outbox;
mod params;
mod poll;
mod program;
mod programs;
pub(crate) mod reachability;
mod reactions;
mod senses;
mod sides;
mod skip;
mod skip_check;
mod state;
pub(crate) mod state_machine;
pub(crate) mod targeting;
pub(crate) mod think;
mod tickets;
mod trial;
mod world;

pub(crate) use actors::{ActorKind, ActorRecord, Actors, Life, ThreatModifiers, Ties};
pub use agenda::Message;
pub(crate) use agenda::{Agenda, MessageKeys, WaitingSignal};
pub(crate) use arena::{Column, PAGE, Page, Seat};
pub(crate) use casts::{ActiveCast, Casts};
pub(crate) use claims::{AskForSlot, AwaitSlot, Claim, ClaimKey, Sharers};
pub(crate) use combinators::{Chained, Junction, Negated, OnExit, TaskOfGuard, Watched};
pub use context::{Among, Conditions, Context, Pick, Score, Search, Summoning};
pub(crate) use context::{Candidate, MAX_BROOD, SummonTerms};
pub(crate) use erased::{AnyGuard, AnyService, AnyTask, StatePlan, Stored};
pub(crate) use every::{Clock, Every, TimedRoll};
pub(crate) use expressions::{AboveZero, If, Scored};
pub(crate) use factions::Factions;
pub(crate) use journal::Write;
pub(crate) use memory::{Memory, Respawn};
pub(crate) use neighbours::Sight;
pub use node::{Decorator, Observed, Service, Task};
pub(crate) use outbox::{CommandQueue, Effect, Foes, HostCommand, Outbox, Output, Recorded};
pub(crate) use params::{Origin, ParamPlan, WithParams};
pub(crate) use poll::{Answered, Polls, poll};
pub(crate) use program::{Item, KeyDeclaration, Program, Reaction, Routine, Sharing, Slot, Timeout};
pub use program::{NodeKind, NodeResult};
pub(crate) use programs::Programs;
pub(crate) use reachability::{NoPath, Reachability};
pub(crate) use senses::{LastKnown, Senses};
pub(crate) use skip::{Dependencies, Skip, Tracked};
pub(crate) use skip_check::check_skip;
pub(crate) use state::{Assignment, Fight, Formation, FormerLife, Interrupt, MoveOrder, Npc};
pub(crate) use world::{Path, Paths, Profile, SharedKey, World};

pub(crate) use crate::spatial::{LodRegion, Pace};

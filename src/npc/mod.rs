//! One NPC: its state, the world that it reads, the context that its nodes see, and its think.

mod agent;
mod context;
mod erased;
mod interest;
mod lull;
mod node;
mod outbox;
mod program;
mod roster;
mod senses;
mod state;
mod think;
mod world;

pub use context::Context;
pub(crate) use erased::{
    AnyGuard, AnyService, AnyTask, Negated, NodeState, OneOf, StatePlan, States, Stored, TaskOfGuard,
};
pub(crate) use interest::{Interest, Pace};
pub(crate) use lull::{Ballot, Lull};
pub use node::{Decorator, Observed, Service, Task};
pub(crate) use outbox::{Effect, Outbox, Output};
pub(crate) use program::{Item, KeyDeclaration, Program, Slot};
pub use program::{NodeKind, NodeResult};
pub(crate) use roster::{Life, Marks, Part, Record, Roster};
pub(crate) use senses::{Lent, Senses};
pub(crate) use state::{Interrupt, Npc, Post};
pub(crate) use think::Mind;
pub(crate) use world::{Factions, Profile, World};

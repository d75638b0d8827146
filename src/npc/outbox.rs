//! What thinks ask for. The director carries it out afterwards, in NPC order.

use std::any::Any;
use std::sync::Arc;

use glam::Vec3;

use super::{Candidate, ClaimKey, Message, NodeResult, Pace, SummonTerms, Write};
use crate::base::{Actor, Signal, Time};
use crate::host::{AbortCause, EventKind};
use crate::rules::LeashReason;

/// Concerns only the NPC itself, its body and the director's indices.
#[derive(Debug)]
pub(crate) enum Output {
    Event(EventKind<Actor>),
    Host(HostCommand),
    Recorded(Recorded),
    Hold(Actor),
    Release(Actor),
    /// It has begun or ceased to fight or to leash.
    State(crate::NpcState),
    /// Asks for a think on the next tick.
    ThinkAgain,
    /// Changes when the NPC must next think out of turn.
    Alarm {
        old: Option<Time>,
        new: Option<Time>,
    },
}

/// Bound for the host. It waits in the director until a host is lent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum HostCommand {
    Move {
        serial: u32,
    },
    Stop,
    Face(f32),
    Teleport(Vec3),
    Activate {
        serial: u32,
    },
    Cancel {
        serial: u32,
    },
    RestoreHealth(f64),
    /// It was hit while it was immune, so the host may have taken health from it.
    UndoHit,
    Equip,
    /// One of the game's own, by its place in [`Outbox::commands`].
    Custom {
        queue: usize,
        index: usize,
    },
}

/// What a node did, for `why`. Each `item` is a place in the tree's outline.
#[derive(Debug)]
pub(crate) enum Recorded {
    Result {
        item: u32,
        result: NodeResult,
    },
    Aborted {
        item: u32,
        cause: AbortCause,
        culprit: Option<u32>,
    },
    Remark {
        item: u32,
        text: Box<str>,
    },
    /// The values that a node last worked out.
    Reading {
        item: u32,
        text: Box<str>,
    },
    /// A decision of the rules, as the rest of a sentence about the NPC. `{}` in it stands for `who`.
    Notice {
        who: Option<Actor>,
        text: &'static str,
    },
}

/// Reaches other NPCs, so it waits until every output of the tick is out: otherwise an NPC's end
/// could be told before the start that it had already thought of.
#[derive(Debug)]
pub(crate) enum Effect {
    Share {
        source: Actor,
        fought: bool,
    },
    CallForHelp {
        against: Actor,
        radius: f32,
        in_sight: bool,
    },
    Leashed(LeashReason),
    /// It has asked for a slot.
    Claim(ClaimKey),
    Reset,
    Summon {
        definition: u32,
        at: Vec3,
        max_alive: u32,
        /// It is summoned at a death, and belongs to no one.
        is_orphan: bool,
        terms: Box<SummonTerms>,
    },
    /// To this actor, with how many times it has been passed on.
    Signal(Actor, Signal, Message, u8),
    SetFaction(Option<Arc<str>>),
    /// With what the writer's copy held before.
    Write(super::SharedKey, crate::blackboard::Change, crate::blackboard::Value),
    Become {
        definition: u32,
        is_lasting: bool,
    },
    Revive {
        corpse: Actor,
        health: f64,
        foes: Foes,
    },
    /// Removes a corpse or an object.
    Consume(Actor),
    LeavePack,
    Despawn,
    Pace(Pace),
}

/// Whom an NPC is fighting, each with its threat. The target comes first.
pub(crate) type Foes = Vec<(Actor, f64)>;

/// A user's commands of one type, so that sending one needs no box.
pub(crate) trait CommandQueue: Any + Send + Sync {
    fn get(&self, index: usize) -> (&dyn Any, &'static str);
    fn clear(&mut self);
}

impl<T: Any + Send + Sync> CommandQueue for Vec<T> {
    fn get(&self, index: usize) -> (&dyn Any, &'static str) {
        (&self[index], std::any::type_name::<T>())
    }

    fn clear(&mut self) {
        Vec::clear(self);
    }
}

/// Its buffers keep their room from tick to tick.
#[derive(Default)]
pub(crate) struct Outbox {
    pub outputs: Vec<(Actor, Output)>,
    pub effects: Vec<(Actor, Effect)>,
    /// Each slot that has come to another cell of the spatial index, with its place.
    pub moves: Vec<(u32, Vec3)>,
    pub commands: Vec<Box<dyn CommandQueue>>,
    /// Room for a look around: each hostile with its distance.
    pub sightings: Vec<(f32, Actor)>,
    /// Room for searches, one list for each that is nested in another.
    pub candidates: Vec<Vec<Candidate>>,
    /// Room for the signals that a think reacts to.
    pub signals: Vec<(Signal, Message, u8)>,
    /// Of the think that is under way.
    pub journal: Vec<Write>,
    /// Room for sorting.
    order: Vec<u64>,
}

/// How many outputs and effects an outbox held at some moment.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize, usize);

impl Outbox {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty() && self.effects.is_empty() && self.moves.is_empty()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.outputs.len(), self.effects.len())
    }

    /// Puts all since `late` ahead of all from `early` up to it.
    pub fn move_ahead(&mut self, late: Mark, early: Mark) {
        self.outputs[early.0..].rotate_left(late.0 - early.0);
        self.effects[early.1..].rotate_left(late.1 - early.1);
    }

    /// Puts all since `start` in NPC order.
    pub fn sort_since(&mut self, start: Mark) {
        sort(&mut self.outputs[start.0..], &mut self.order);
        sort(&mut self.effects[start.1..], &mut self.order);
    }

    pub fn command<T: Any + Send + Sync>(&mut self, npc: Actor, command: T) {
        let known = self.commands.iter().position(|queue| (&**queue as &dyn Any).is::<Vec<T>>());
        let queue = known.unwrap_or_else(|| {
            self.commands.push(Box::new(Vec::<T>::new()));
            self.commands.len() - 1
        });
        if let Some(commands) = (&mut *self.commands[queue] as &mut dyn Any).downcast_mut::<Vec<T>>() {
            self.outputs.push((npc, Output::Host(HostCommand::Custom { queue, index: commands.len() })));
            commands.push(command);
        }
    }
}

/// A stable sort by slot. Unlike the standard one it allocates nothing, and moves each of these large items about once.
fn sort<T>(list: &mut [(Actor, T)], order: &mut Vec<u64>) {
    order.clear();
    order.extend(list.iter().zip(0..).map(|((actor, _), index)| u64::from(actor.0) << 32 | index));
    order.sort_unstable();
    for place in 0..list.len() {
        // An item that was before this place has been swapped away, to where `order` now says.
        let mut from = order[place] as u32 as usize;
        while from < place {
            from = order[from] as usize;
        }
        order[place] = from as u64;
        list.swap(place, from);
    }
}

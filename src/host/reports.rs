use bonsai_bt::Status;
use serde::{Deserialize, Serialize};

use super::Order;
use crate::base::{Actor, Signal};
use crate::blackboard::Value;
use crate::rules::{Control, ThreatReason};

/// Names one move or activation, so that a late answer can be told from a fresh one. It is unique
/// only within its director, so give it back to that one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ticket {
    pub(crate) npc: Actor,
    pub(crate) serial: u32,
}

/// How a move or an activation stands. `Done` and `Failed` are final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    /// The host has not yet said yes or no.
    Pending,
    /// Accepted, and going on.
    Underway,
    /// The NPC has arrived, or the ability has ended.
    Done,
    /// There is no path, or the ability was refused or interrupted.
    Failed,
}

impl Progress {
    /// Whether it is `Pending` or `Underway`.
    #[inline]
    pub fn is_live(self) -> bool {
        matches!(self, Progress::Pending | Progress::Underway)
    }
}

/// What a task that waits on a move or an ability should return.
impl From<Progress> for Status {
    #[inline]
    fn from(progress: Progress) -> Status {
        match progress {
            Progress::Pending | Progress::Underway => Status::Running,
            Progress::Done => Status::Success,
            Progress::Failed => Status::Failure,
        }
    }
}

/// Lets a host action tell the director things while the director is busy calling it.
///
/// Each method does what the [`Director`](crate::Director)'s method of that name does, with or without
/// `report_`, in order, before the director's call returns.
#[derive(Debug)]
pub struct Reports<Id>(pub(crate) std::collections::VecDeque<Order<Id>>);

impl<Id> Reports<Id> {
    /// Gives any order. If it fails, that goes to the `log` crate as a warning.
    pub fn push(&mut self, order: Order<Id>) {
        self.0.push_back(order);
    }

    /// One actor has hurt another.
    pub fn damage(&mut self, from: Id, to: Id, amount: f64) {
        self.push(Order::Damage { from, to, amount });
    }

    /// One actor has restored another's health.
    pub fn heal(&mut self, from: Id, to: Id, amount: f64) {
        self.push(Order::Heal { from, to, amount });
    }

    /// An actor has died.
    pub fn death(&mut self, who: Id, by: Option<Id>) {
        self.push(Order::Death { who, by });
    }

    /// Another move or activation has moved on, as when a stun interrupts a cast.
    pub fn progress(&mut self, ticket: Ticket, progress: Progress) {
        self.push(Order::Progress { ticket, progress });
    }

    /// Refuses an activation, with a reason for `why` and the trace.
    pub fn refusal(&mut self, ticket: Ticket, reason: &str) {
        self.push(Order::Refusal { ticket, reason: reason.into() });
    }

    /// Adds threat to an NPC's table.
    pub fn add_threat(&mut self, npc: Id, source: Id, amount: f64, reason: ThreatReason) {
        self.push(Order::AddThreat { npc, source, amount, reason });
    }

    /// Makes a source the NPC's target for a time.
    pub fn taunt(&mut self, npc: Id, source: Id, seconds: f64) {
        self.push(Order::Taunt { npc, source, seconds });
    }

    /// Stuns, fears or roots an NPC for a time.
    pub fn set_control(&mut self, npc: Id, kind: Control, seconds: f64) {
        self.push(Order::SetControl { npc, kind, seconds });
    }

    /// Writes a key of an NPC's blackboard.
    pub fn set_key(&mut self, npc: Id, key: &str, value: Value<Id>) {
        self.push(Order::SetKey { npc, key: key.into(), value });
    }

    /// Sends an NPC a signal.
    pub fn signal(&mut self, npc: Id, signal: impl Into<Signal>, who: Option<Id>, value: Option<Value<Id>>) {
        self.push(Order::Signal { npc, signal: signal.into(), who, value });
    }
}

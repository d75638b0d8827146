use serde::{Deserialize, Serialize};

use crate::base::actor::Actor;
use crate::base::signal::Signal;
use crate::blackboard::Value;
use crate::rules::control::Control;
use crate::rules::threat::ThreatReason;
use bonsai_bt::Status;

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

#[derive(Debug)]
pub(crate) enum Report<Id> {
    Damage { from: Id, to: Id, amount: f64 },
    Heal { from: Id, to: Id, amount: f64 },
    Death { who: Id, by: Option<Id> },
    Progress(Ticket, Progress),
    Refusal(Ticket, std::sync::Arc<str>),
    Threat { npc: Id, source: Id, amount: f64, reason: ThreatReason },
    Taunt { npc: Id, source: Id, seconds: f64 },
    Control { npc: Id, kind: Control, seconds: f64 },
    Key { npc: Id, key: String, value: Value<Id> },
    Signal { npc: Id, signal: Signal, who: Option<Id>, value: Option<Value<Id>> },
}

/// Lets a host action tell the director things while the director is busy calling it.
///
/// Each method does what the [`Director`](crate::Director)'s method of that name does, with or without
/// `report_`, in order, before the director's call returns.
#[derive(Debug)]
pub struct Reports<Id>(pub(crate) std::collections::VecDeque<Report<Id>>);

impl<Id> Reports<Id> {
    /// One actor has hurt another.
    pub fn damage(&mut self, from: Id, to: Id, amount: f64) {
        self.0.push_back(Report::Damage { from, to, amount });
    }

    /// One actor has restored another's health.
    pub fn heal(&mut self, from: Id, to: Id, amount: f64) {
        self.0.push_back(Report::Heal { from, to, amount });
    }

    /// An actor has died.
    pub fn death(&mut self, who: Id, by: Option<Id>) {
        self.0.push_back(Report::Death { who, by });
    }

    /// Another move or activation has moved on, as when a stun interrupts a cast.
    pub fn progress(&mut self, ticket: Ticket, progress: Progress) {
        self.0.push_back(Report::Progress(ticket, progress));
    }

    /// Refuses an activation, with a reason for `why` and the trace.
    pub fn refusal(&mut self, ticket: Ticket, reason: &str) {
        self.0.push_back(Report::Refusal(ticket, reason.into()));
    }

    /// Adds threat to an NPC's table.
    pub fn add_threat(&mut self, npc: Id, source: Id, amount: f64, reason: ThreatReason) {
        self.0.push_back(Report::Threat { npc, source, amount, reason });
    }

    /// Makes a source the NPC's target for a time.
    pub fn taunt(&mut self, npc: Id, source: Id, seconds: f64) {
        self.0.push_back(Report::Taunt { npc, source, seconds });
    }

    /// Stuns, fears or roots an NPC for a time.
    pub fn set_control(&mut self, npc: Id, kind: Control, seconds: f64) {
        self.0.push_back(Report::Control { npc, kind, seconds });
    }

    /// Writes a key of an NPC's blackboard. An unknown key or a wrong value goes to the `log` crate as a warning.
    pub fn set_key(&mut self, npc: Id, key: &str, value: Value<Id>) {
        self.0.push_back(Report::Key { npc, key: key.into(), value });
    }

    /// Sends an NPC a signal.
    pub fn signal(&mut self, npc: Id, signal: impl Into<Signal>, who: Option<Id>, value: Option<Value<Id>>) {
        self.0.push_back(Report::Signal { npc, signal: signal.into(), who, value });
    }
}

//! The game's answers to moves and abilities.

use std::collections::HashMap;

use aggro::{Progress, Ticket};
use bevy_ecs::prelude::*;

use crate::Aggro;
use crate::inbox::Inbound;

/// In: how a [`MoveOrder`](crate::MoveOrder) or a [`UseAbility`](crate::UseAbility) stands. A stale
/// ticket is ignored, so it is safe to report late or twice.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ProgressReport {
    /// Which move or ability.
    pub ticket: Ticket,
    /// How it stands.
    pub progress: Progress,
}

impl ProgressReport {
    /// A report on a ticket.
    pub fn new(ticket: Ticket, progress: Progress) -> ProgressReport {
        ProgressReport { ticket, progress }
    }
}

impl Inbound for ProgressReport {
    fn apply(self, world: &mut World) {
        if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
            aggro.report_progress(self.ticket, self.progress);
        }
    }

    /// A game's movement may say the same of every order on every tick, all through a long pause.
    fn compact(waiting: &mut Vec<ProgressReport>) {
        let mut latest = HashMap::new();
        waiting.retain(|report| latest.insert(report.ticket, report.progress) != Some(report.progress));
    }
}

/// In: refuses a [`UseAbility`](crate::UseAbility), with a reason for `why` and the trace.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// Which use.
    pub ticket: Ticket,
    /// Why, in words for a designer.
    pub reason: String,
}

impl Refusal {
    /// A refusal of a ticket.
    pub fn new(ticket: Ticket, reason: impl Into<String>) -> Refusal {
        Refusal { ticket, reason: reason.into() }
    }
}

impl Inbound for Refusal {
    fn apply(self, world: &mut World) {
        if let Some(mut aggro) = world.get_resource_mut::<Aggro>() {
            aggro.report_refusal(self.ticket, &self.reason);
        }
    }
}

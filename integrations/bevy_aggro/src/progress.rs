//! The game's answers to moves and abilities.

use aggro::{Progress, Ticket};
use bevy_ecs::prelude::*;

use crate::Aggro;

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

pub(crate) fn receive(mut reports: MessageReader<ProgressReport>, mut aggro: ResMut<Aggro>) {
    reports.read().for_each(|report| aggro.report_progress(report.ticket, report.progress));
}

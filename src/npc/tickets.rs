//! Moves and abilities that the host has yet to answer.

use super::{Context, Npc, casts};
use crate::base::time::Time;
use crate::host::Progress;

impl Npc {
    /// Notes that the host has left a ticket pending.
    pub fn await_answer(&mut self, serial: u32, now: Time) {
        let mut waiting: Vec<_> = self.unanswered().filter(|&(each, _)| each != serial).collect();
        waiting.push((serial, now));
        self.agenda.get_or_insert_default().unanswered = waiting;
    }

    /// The tickets that are still pending, each with when the host was asked.
    pub fn unanswered(&self) -> impl Iterator<Item = (u32, Time)> {
        let is_pending = |serial| {
            self.order.is_some_and(|order| order.serial == serial && order.progress == Progress::Pending)
                || self.casts().iter().any(|cast| cast.serial == serial && cast.progress == Progress::Pending)
        };
        self.agenda
            .iter()
            .flat_map(|agenda| &agenda.unanswered)
            .copied()
            .filter(move |&(serial, _)| is_pending(serial))
    }
}

/// Fails those that have waited this many seconds.
pub(super) fn time_out(cx: &mut Context, seconds: f64) {
    let now = cx.now();
    loop {
        let Some((serial, asked_at)) = cx.npc.unanswered().next() else { return };
        cx.dependencies.forbid_skip();
        if now < asked_at.after(seconds) {
            return;
        }
        match &mut cx.npc.order {
            Some(order) if order.serial == serial => order.progress = Progress::Failed,
            _ => casts::cancel(cx, |cast| cast.serial == serial),
        }
    }
}

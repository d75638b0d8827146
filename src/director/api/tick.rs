//! Time, and the host's answers.

use crate::director::{Bridge, Director};
use crate::{ActorId, Host, Order, Progress, Ticket};

impl<Id: ActorId> Director<Id> {
    /// Moves time on by `dt` seconds, runs the spawners, and lets the NPCs that are due think.
    ///
    /// A zero `dt` is a pause, and one that is negative or not finite is ignored. However large it
    /// is, each NPC thinks once at most.
    pub fn tick(&mut self, host: &mut impl Host<Id = Id>, dt: impl Into<f64>) {
        if self.advance(dt) {
            self.think(host);
        }
    }

    /// The first half of a tick: moves time on, by a year at most. Returns whether it did, which it
    /// no longer does once the clock is spent, after 219 years.
    ///
    /// What is reported between the halves counts as happening at the new time.
    pub fn advance(&mut self, dt: impl Into<f64>) -> bool {
        self.core.advance(dt.into(), self.ids.events.len())
    }

    /// The second half of a tick.
    pub fn think(&mut self, host: &mut impl Host<Id = Id>) {
        self.core.think(&mut Bridge::new(host, &mut self.ids));
    }

    /// As [`Director::think`], on the current rayon pool. The events are the same at any number of
    /// threads. Needs the `parallel` feature.
    #[cfg(feature = "parallel")]
    pub fn think_parallel(&mut self, host: &mut (impl Host<Id = Id> + Sync)) {
        self.core.think(&mut Bridge { share: Some(|bridge| bridge), ..Bridge::new(host, &mut self.ids) });
    }

    /// Tells how a move or an activation stands. A ticket that is stale, or already done or failed,
    /// is ignored. An arrival, and an ability's end, wake the NPC; a refusal does not.
    pub fn report_progress(&mut self, ticket: Ticket, progress: Progress) {
        self.tell(Order::Progress { ticket, progress });
    }

    /// Refuses an activation that was left pending, with a reason for `why` and the trace.
    pub fn report_refusal(&mut self, ticket: Ticket, reason: &str) {
        self.tell(Order::Refusal { ticket, reason: reason.into() });
    }
}

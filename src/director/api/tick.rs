//! A tick: the clock moves, spawners run, the NPCs that are due think, and their commands go out.

use crate::base::actor::ActorId;
use crate::director::{AnyHost, Director};
use crate::host::{Host, Progress, Ticket};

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
        let advanced = self.clock.advance(dt.into());
        self.population.world.now = self.clock.now;
        self.groups.forget_shares();
        if advanced {
            self.population.bound_events();
        }
        advanced
    }

    /// The second half of a tick.
    pub fn think(&mut self, host: &mut impl Host<Id = Id>) {
        self.before_thinks(host);
        self.thinkers.think(&mut self.population, host);
        self.after_thinks(host);
    }

    /// As [`Director::think`], on the current rayon pool. The events are the same at any number of
    /// threads. Needs the `parallel` feature.
    #[cfg(feature = "parallel")]
    pub fn think_parallel(&mut self, host: &mut (impl Host<Id = Id> + Sync)) {
        self.before_thinks(host);
        self.thinkers.think_parallel(&mut self.population, host);
        self.after_thinks(host);
    }

    /// Tells how a move or an activation stands. A ticket that is stale, or already done or failed,
    /// is ignored. An arrival, and an ability's end, wake the NPC; a refusal does not.
    pub fn report_progress(&mut self, ticket: Ticket, progress: Progress) {
        self.population.npcs.prefetch([ticket.npc.0]);
        self.population.report_progress(ticket, progress);
    }

    /// Refuses an activation that was left pending, with a reason for `why` and the trace.
    pub fn report_refusal(&mut self, ticket: Ticket, reason: &str) {
        self.population.take_progress(ticket, Progress::Failed, Some(reason.into()));
    }

    fn before_thinks(&mut self, host: &mut AnyHost<Id>) {
        self.with_host(host, |step, host| {
            step.population.world.host_has_attitudes = host.attitudes().is_some();
            step.population.locate(host);
            step.groups.expire_waits(step.population);
            step.run_spawners(host);
        });
        let world = &mut self.population.world;
        world.actors.prepare_looks(world.usual_sight);
        world.last_tick = self.population.npcs.thinks.thought_at;
        self.population.npcs.mark_due(world.now);
        self.groups.pool_memory(&mut self.population, host);
    }

    fn after_thinks(&mut self, host: &mut AnyHost<Id>) {
        self.thinkers.dispatch(&mut self.population, host);
        self.step().settle(host);
        self.groups.claims.answer(&mut self.population);
        self.population.wake_sleepers_near(host, self.thinkers.due());
    }
}

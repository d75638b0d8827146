//! One tick, stage by stage.

use super::{AnyHost, Core};

impl Core {
    /// Moves time on. `undrained` events have left the core, and the host has yet to take them.
    pub fn advance(&mut self, dt: f64, undrained: usize) -> bool {
        let advanced = self.clock.advance(dt);
        self.population.world.now = self.clock.now;
        self.groups.forget_shares();
        if advanced {
            self.population.bound_events(undrained);
        }
        advanced
    }

    /// The rest of a tick. Only the thinks run on several threads.
    pub fn think(&mut self, host: &mut AnyHost) {
        // What has been waiting for a host goes out.
        self.settle(host);

        // The world is brought up to date.
        self.population.world.host_has_attitudes = host.has_attitudes();
        self.population.locate(host);
        self.groups.expire_waits(&mut self.population);
        self.run_spawners(host);
        self.settle(host);

        // The NPCs that are due are listed, and given what they need to know of the others.
        let world = &mut self.population.world;
        world.actors.prepare_looks(world.usual_sight);
        world.last_tick = self.population.npcs.thinks.thought_at;
        self.population.npcs.mark_due(world.now);
        self.groups.pool_memory(&mut self.population, host);

        // They think. Each reads the world, changes only itself, and fills an outbox.
        self.thinkers.think(&mut self.population, host);

        // Their commands and events go out in NPC order, and then what they do to each other.
        self.thinkers.dispatch(&mut self.population, host);
        self.settle(host);
        self.groups.claims.answer(&mut self.population);
        self.population.wake_sleepers_near(host, self.thinkers.due());
    }
}

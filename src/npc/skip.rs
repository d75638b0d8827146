//! Skipping the thinks that would change nothing.
//!
//! Most NPCs, most of the time, walk or wait with no one near. A think leaves a [`Skip`] when every node
//! in it allowed one, nothing changed, and nothing was read that can change unannounced. While the skip
//! holds, the NPC's turn is one look for hostiles, and touches none of its own memory.

use std::cell::Cell;

use glam::Vec3;

use super::{Npc, Pace, Senses, World};
use crate::base::time::Time;

/// What one think depended on.
pub(crate) struct Dependencies {
    calls: u32,
    /// How many calls, counted from the first, have all allowed a skip.
    allowed: u32,
    /// A cell, because the context's reads take `&self`.
    forbidden: Cell<bool>,
    pub services_run: u32,
    until: Time,
    /// The farthest that a node looked for hostiles.
    radius: f32,
}

impl Dependencies {
    #[inline]
    pub fn new() -> Dependencies {
        Dependencies {
            calls: 0,
            allowed: 0,
            forbidden: Cell::new(false),
            services_run: 0,
            until: Time(i64::MAX),
            radius: 0.0,
        }
    }

    /// A node is about to be called. Unless it allows a skip, there will be none.
    #[inline]
    pub fn begin_call(&mut self) {
        self.calls += 1;
    }

    #[inline]
    pub fn allow_skip(&mut self, until: Option<Time>) {
        if self.allowed + 1 == self.calls {
            self.allowed = self.calls;
        }
        if let Some(until) = until {
            self.until = self.until.min(until);
        }
    }

    /// Something has changed, or has been read from the world, so the next think must run.
    #[inline]
    pub fn forbid_skip(&self) {
        self.forbidden.set(true);
    }

    #[inline]
    pub fn look(&mut self, radius: f32) {
        self.radius = self.radius.max(radius);
    }

    #[inline]
    pub fn allows_skip(&self) -> bool {
        !self.forbidden.get() && self.allowed == self.calls
    }

    pub fn skip(&self, npc: &Npc) -> Skip {
        Skip { until: self.until, radius: self.radius, at: npc.at, faction: npc.faction, pace: npc.pace }
    }
}

/// All that is needed to tell that an NPC's think would change nothing. Anything done to the NPC ends it.
#[derive(Clone, Copy)]
pub(crate) struct Skip {
    until: Time,
    /// The farthest that its nodes look for hostiles.
    radius: f32,
    pub at: Vec3,
    faction: u32,
    pace: Pace,
}

impl Skip {
    pub const NONE: Skip =
        Skip { until: Time(i64::MIN), radius: 0.0, at: Vec3::ZERO, faction: 0, pace: Pace::Full };

    #[inline]
    pub fn is_over(&self, now: Time) -> bool {
        now >= self.until
    }

    /// Whether the NPC in this slot would find everything as it was.
    #[inline]
    pub fn holds(&self, world: &World, senses: &dyn Senses, slot: u32) -> bool {
        if world.has_level_of_detail() && world.pace_at(self.at, || true) != self.pace {
            return false;
        }
        self.radius <= 0.0
            || world.is_plainly_clear(self.faction, self.at, self.radius)
            || !self.sees_a_foe(world, senses, slot)
    }

    #[inline(never)]
    fn sees_a_foe(&self, world: &World, senses: &dyn Senses, slot: u32) -> bool {
        let mut seen = false;
        world.foes_near(senses, self.faction, self.at, self.radius, |other, place| {
            seen |= other != slot && world.up.ground_distance(place, self.at) <= self.radius;
        });
        seen
    }
}

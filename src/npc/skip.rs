//! Skipping the thinks that would change nothing.
//!
//! Most NPCs, most of the time, walk or wait with no one near. When every node of a think says that
//! it would only do the same again, the think leaves a [`Skip`]. While that holds, the NPC's turn is
//! one look around, and touches none of its own memory. The results are the same as without it: the
//! bonsai engine never skips, and the tests compare the two.

use glam::Vec3;

use super::{Npc, Pace, Senses, World};
use crate::base::time::Time;

/// What the nodes of one think have said about the next.
pub(crate) struct Dependencies {
    calls: u32,
    /// How many of the first calls have all agreed.
    agreed: u32,
    vetoed: bool,
    pub services_run: u32,
    until: Time,
    radius: f32,
}

impl Dependencies {
    #[inline]
    pub fn new() -> Dependencies {
        Dependencies {
            calls: 0,
            agreed: 0,
            vetoed: false,
            services_run: 0,
            until: Time(i64::MAX),
            radius: 0.0,
        }
    }

    /// A node is about to be called. Saying nothing is disagreeing.
    #[inline]
    pub fn call(&mut self) {
        self.calls += 1;
    }

    #[inline]
    pub fn agree(&mut self, until: Option<Time>) {
        self.agreed += u32::from(self.agreed + 1 == self.calls);
        self.until = until.map_or(self.until, |until| until.min(self.until));
    }

    /// Something has changed that a node called earlier has not seen.
    #[inline]
    pub fn veto(&mut self) {
        self.vetoed = true;
    }

    #[inline]
    pub fn look(&mut self, radius: f32) {
        self.radius = self.radius.max(radius);
    }

    #[inline]
    pub fn is_unanimous(&self) -> bool {
        !self.vetoed && self.agreed == self.calls
    }

    pub fn lull(&self, npc: &Npc) -> Skip {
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

    /// Whether the NPC in this slot would find all as it was.
    #[inline]
    pub fn holds(&self, world: &World, senses: &dyn Senses, slot: u32) -> bool {
        let at = self.at;
        (!world.has_level_of_detail() || world.pace_at(at, || true) == self.pace)
            && !(self.radius > 0.0
                && !world.is_plainly_clear(self.faction, at, self.radius)
                && self.sees(world, senses, slot, at))
    }

    #[inline(never)]
    fn sees(&self, world: &World, senses: &dyn Senses, slot: u32, at: Vec3) -> bool {
        let mut seen = false;
        world.foes_near(senses, self.faction, at, self.radius, |other, place| {
            seen |= other != slot && world.up.ground_distance(place, at) <= self.radius;
        });
        seen
    }
}

//! What a bot can see.

use crate::testing::Sandbox;
use crate::testing::body::Body;
use crate::testing::playtest::watch::is_friend;

/// The sandbox, as one bot sees it now.
pub(super) struct Scene<'a> {
    pub sandbox: &'a Sandbox,
    pub me: u32,
    pub now: f64,
}

impl Scene<'_> {
    pub fn metres(&self, metres: f32) -> f32 {
        metres * self.sandbox.scenario.units_per_metre
    }

    pub fn body(&self) -> &Body {
        self.body_of(self.me)
    }

    pub fn body_of(&self, id: u32) -> &Body {
        &self.sandbox.game.bodies[id as usize]
    }

    pub fn name(&self, id: u32) -> &str {
        self.sandbox.name(id)
    }

    pub fn is_friend(&self, other: u32) -> bool {
        is_friend(&self.sandbox.director, other, self.me)
    }

    pub fn can_hit(&self, other: u32, metres: f32) -> bool {
        let (other, paths) = (self.body_of(other), &self.sandbox.game.paths);
        self.body().at.distance(other.at) <= self.metres(metres) + other.radius
            && paths.is_in_sight(paths.up.flatten(self.body().at), paths.up.flatten(other.at))
    }
}

//! Chance that is the same on every platform and after a save.

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// Builds its numbers from PCG's raw bits, since `rand`'s distributions may change between versions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Random(Pcg32);

impl Random {
    /// The generator for one NPC or spawner of a seeded world.
    pub fn new(seed: u64, owner: u64) -> Random {
        let world = Pcg32::seed_from_u64(seed).next_u64();
        Random(Pcg32::seed_from_u64(world ^ owner))
    }

    /// Even over `0.0..1.0`.
    pub fn roll(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.roll()
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.roll() < probability
    }

    /// The list must not be empty.
    pub fn pick<'a, T>(&mut self, list: &'a [T]) -> &'a T {
        &list[(self.roll() * list.len() as f64) as usize]
    }

    pub fn length(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.into(), high.into()) as f32
    }

    /// Even over the area of the unit disc.
    pub fn in_disc(&mut self) -> Vec2 {
        let radius = self.roll().sqrt();
        let (sin, cos) = libm::sincos(self.between(0.0, std::f64::consts::TAU));
        Vec2::new((radius * cos) as f32, (radius * sin) as f32)
    }
}

//! Chance that is the same on every platform and after a save.

use glam::Vec2;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// Builds its numbers from PCG's raw bits, since `rand`'s distributions may change between versions.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Dice(Pcg32);

impl Dice {
    /// The generator for one NPC or spawner of a seeded world.
    pub fn new(seed: u64, owner: u64) -> Dice {
        let world = Pcg32::seed_from_u64(seed).next_u64();
        Dice(Pcg32::seed_from_u64(world ^ owner))
    }

    /// Even over `0.0..1.0`.
    pub fn roll(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.roll()
    }

    /// Even over the area of the unit disc.
    pub fn in_disc(&mut self) -> Vec2 {
        let radius = self.roll().sqrt();
        let (sin, cos) = libm::sincos(self.between(0.0, std::f64::consts::TAU));
        Vec2::new((radius * cos) as f32, (radius * sin) as f32)
    }
}

/// FNV-1a: a hash that stays the same across platforms and releases, as saves need.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    pub const EMPTY: Fingerprint = Fingerprint(0xcbf2_9ce4_8422_2325);

    pub fn of(bytes: &[u8]) -> u64 {
        let mut print = Self::EMPTY;
        print.add(bytes);
        print.0
    }

    pub fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
}

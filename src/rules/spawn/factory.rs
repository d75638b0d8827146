use serde::{Deserialize, Serialize};

use super::{Catalogue, MAX_POPULATION, Named};
use crate::base::{Checks, POSITIVE, one};

const MAX_OF_ONE_MEMBER: f64 = 1000.0;

/// A source of creeps that walk a route.
///
/// After each interval it sends a wave, less whoever would pass its cap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Factory {
    /// Unique among a director's spawners.
    pub name: String,
    /// The definition to spawn, for a wave of one. Give this or `wave`.
    pub npc: Option<String>,
    /// Where.
    pub at: [f32; 3],
    /// The route that its creeps walk.
    pub route: String,
    /// Replaces the definitions' faction.
    pub faction: Option<String>,
    /// Seconds between waves.
    #[serde(default = "spawn_interval")]
    pub spawn_interval: f64,
    /// The cap.
    #[serde(default = "max_alive")]
    pub max_alive: u32,
    /// Who is in a wave, in order.
    #[serde(default)]
    pub wave: Vec<WaveMember>,
    /// Seconds between the members of a wave.
    #[serde(default = "wave_spacing")]
    pub wave_spacing: f64,
    /// Seconds before the first wave. `None` is one interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial_delay: Option<f64>,
    /// As [a point's](crate::SpawnPoint::when).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
}

/// One kind of creep in a [`Factory`]'s wave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WaveMember {
    /// The definition to spawn.
    pub npc: String,
    /// How many.
    #[serde(default = "one")]
    pub count: u32,
    /// It comes only in waves whose number, from 1, is a multiple of this.
    #[serde(default = "one")]
    pub every: u32,
}

fn spawn_interval() -> f64 {
    5.0
}

fn max_alive() -> u32 {
    10
}

fn wave_spacing() -> f64 {
    0.5
}

impl WaveMember {
    /// So many of one definition in every wave.
    pub fn new(npc: impl Into<String>, count: u32) -> WaveMember {
        WaveMember { npc: npc.into(), count, every: 1 }
    }
}

impl Factory {
    /// A factory with every other setting at its default.
    pub fn new(
        name: impl Into<String>,
        route: impl Into<String>,
        at: [f32; 3],
        wave: Vec<WaveMember>,
    ) -> Factory {
        Factory {
            name: name.into(),
            npc: None,
            at,
            route: route.into(),
            faction: None,
            initial_delay: None,
            when: None,
            spawn_interval: spawn_interval(),
            max_alive: max_alive(),
            wave,
            wave_spacing: wave_spacing(),
        }
    }

    /// The definitions of one wave, in order. The first wave is number 1.
    pub(crate) fn members(&self, wave: u64) -> impl Iterator<Item = &str> {
        let coming = self.wave.iter().filter(move |member| wave.is_multiple_of(member.every.into()));
        let listed =
            coming.flat_map(|member| std::iter::repeat_n(member.npc.as_str(), member.count as usize));
        self.npc.as_deref().into_iter().chain(listed)
    }

    pub(crate) fn check(&self, known: &dyn Catalogue, checks: &mut Checks) {
        checks.range_if_set("initial_delay", self.initial_delay, 0.0..);
        match (&self.npc, self.wave.is_empty()) {
            (Some(npc), true) => known.require(Named::Definition, npc, "npc", checks),
            (Some(_), false) => {
                checks.error("npc", "a factory has both `npc` and `wave`", "move it into `wave`")
            }
            (None, true) => checks.error("wave", "a factory has nothing to spawn", "give it `npc` or `wave`"),
            (None, false) => {}
        }
        checks.each("wave", &self.wave, |member, checks| {
            known.require(Named::Definition, &member.npc, "npc", checks);
            checks.range("count", member.count, 0.0..=MAX_OF_ONE_MEMBER);
            checks.range("every", member.every, 1.0..);
        });
        known.require(Named::Route, &self.route, "route", checks);
        checks.point("at", &self.at);
        checks.range("spawn_interval", self.spawn_interval, POSITIVE);
        checks.range("max_alive", self.max_alive, 0.0..=MAX_POPULATION);
        checks.range("wave_spacing", self.wave_spacing, 0.0..);
    }
}

use serde::{Deserialize, Serialize};

use crate::rules::{Definition, Placement, Scaling};

/// Names one spawn that the host has left pending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SpawnTicket(pub(crate) u64);

/// A request for a new body.
#[derive(Debug)]
#[non_exhaustive]
pub struct Spawn<'a, Id> {
    /// Names this spawn in [`Director::report_spawn`](crate::Director::report_spawn).
    pub ticket: SpawnTicket,
    /// What it is, unless a spawn table gave a bare class.
    pub definition: Option<&'a Definition>,
    /// The host's prefab.
    pub class: Option<&'a str>,
    /// Where.
    pub at: [f32; 3],
    /// In degrees, as [`Up`](crate::Up) says.
    pub facing: f32,
    /// Its level.
    pub level: u32,
    /// Its faction, which a factory or a summoner may have set.
    pub faction: Option<&'a str>,
    /// All that the director will set on the NPC, such as its pack and its route.
    pub placement: &'a Placement,
    /// The name of the spawner that asks.
    pub spawner: Option<&'a str>,
    /// The NPC that summons it.
    pub summoner: Option<Id>,
}

/// The host's answer to a [`Spawn`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spawned<Id> {
    /// Here is the body. The director gives it its mind.
    Created(Id),
    /// The answer will come through [`Director::report_spawn`](crate::Director::report_spawn).
    Pending,
    /// Not now.
    Refused,
    /// This host makes no bodies. It counts as a refusal, and gets a warning.
    Unsupported,
}

/// What an NPC is to be given. See [`Host::equip`](crate::Host::equip).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Loadout<'a> {
    /// Its definition, which lists its abilities.
    pub definition: &'a Definition,
    /// Its level.
    pub level: u32,
    /// The multipliers that [`Loadout::attribute`] applies.
    pub scaling: Scaling,
}

impl Loadout<'_> {
    /// Every attribute, by name, as [`Loadout::attribute`] gives it.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, f64)> {
        self.definition.attributes().filter_map(|(name, _)| Some((name, self.attribute(name)?)))
    }

    /// An attribute's value. `health` and `attack_power` are scaled, always from their base.
    pub fn attribute(&self, name: &str) -> Option<f64> {
        let base = *self.definition.0.attributes.get(name)?;
        Some(match name {
            "health" => self.scaling.effective_health(base),
            "attack_power" => self.scaling.effective_damage(base),
            _ => base,
        })
    }
}

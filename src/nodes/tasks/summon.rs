use serde::{Deserialize, Serialize};

use super::super::shared::one;
use crate::prelude::*;
use crate::{DefinitionName, Summoning};

#[derive(Serialize, Deserialize)]
pub(crate) struct Summon {
    npc: Param<DefinitionName>,
    #[serde(default = "one")]
    count: Param<u32>,
    radius: Option<Param<Distance>>,
    max_alive: Option<Param<u32>>,
    at: Option<Param<[f32; 3]>>,
    key: Option<Key<Option<Actor>>>,
    lifetime: Option<Param<f64>>,
    #[serde(default)]
    inherit_threat: Param<f64>,
    #[serde(default)]
    pet: bool,
    #[serde(default)]
    own_faction: bool,
    respawn: Option<Param<f64>>,
    #[serde(default)]
    survives_reset: bool,
    #[serde(default)]
    independent: bool,
}

const USUAL_RADIUS: Distance = Distance::metres(3.0);

impl Task for Summon {
    const NAME: &str = "Summon";
    const ABOUT: &str = "Spawns `count` of the definition `npc` within `radius` (3 m) of the NPC, or at \
        the place `at`, and succeeds. Fails if `max_alive` of them are already there, or a thousand under \
        one first summoner. They join the summoner's fight with the share `inherit_threat` of its threat, \
        and go when it resets or after `lifetime` seconds. `key` is cleared, and then holds the latest. With \
        `pet` they are its pets. With `own_faction` they keep their definition's faction and join no fight. \
        With `respawn`, each comes back so many seconds after it dies, while the summoner lives. With `survives_reset` \
        they stay through the summoner's reset. With `independent` they belong to no one, and stay whatever becomes of it.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let max_alive = self.max_alive.as_ref().map_or(u32::MAX, |most| cx.read(most));
        let npc = cx.read(&self.npc);
        let room = (max_alive as usize).saturating_sub(cx.summons(Some(&npc)));
        if room == 0 || !cx.may_summon() {
            cx.explain("failed, as too many are alive");
            return Status::Failure;
        }
        let centre = self.at.as_ref().map_or(cx.position(), |at| cx.read(at));
        let radius = match (&self.radius, &self.at) {
            (Some(radius), _) => cx.read_length(radius),
            (None, Some(_)) => 0.0,
            (None, None) => cx.length(USUAL_RADIUS),
        };
        let how = Summoning {
            key: self.key,
            lifetime: self.lifetime.as_ref().map(|seconds| cx.read(seconds)),
            inherit_threat: cx.read(&self.inherit_threat),
            pet: self.pet,
            own_faction: self.own_faction,
            respawn: self
                .respawn
                .as_ref()
                .and_then(|seconds| cx.ends(seconds))
                .map(|[low, high]| (low..=high).into()),
            survives_reset: self.survives_reset,
            independent: self.independent,
            area: Some((self.at.is_some().then_some(centre), radius)),
        };
        for _ in 0..room.min(cx.read(&self.count) as usize) {
            let at = cx.random_place(centre, radius).unwrap_or(centre);
            cx.summon(&npc, at, max_alive, how);
        }
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("count", &self.count, 0.0..=1000.0);
        checks.bounds("inherit_threat", &self.inherit_threat, 0.0..);
        checks.summons(self.npc.fixed());
        if let Some(seconds) = &self.respawn {
            checks.bounds("respawn", seconds, 0.0..);
            checks.rolls(seconds);
        }
        if let Some(lifetime) = &self.lifetime {
            checks.bounds("lifetime", lifetime, 0.0..);
        }
        if let Some(at) = self.at.as_ref().and_then(Param::fixed) {
            checks.point("at", at);
        }
        if let Some(key) = self.key {
            checks.picks_into("key", key);
        }
        if self.independent
            && (self.pet || self.key.is_some() || self.max_alive.is_some() || self.respawn.is_some())
        {
            let cure = "remove `pet`, `key`, `max_alive` and `respawn`, or else `independent`";
            checks.error("independent", "a summoner keeps no track of an independent summons", cure);
        }
        if self.pet && self.own_faction {
            checks.error(
                "own_faction",
                "a pet has its owner's faction",
                "keep one of `pet` and `own_faction`",
            );
        }
    }
}

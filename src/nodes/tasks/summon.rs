use serde::{Deserialize, Serialize};

use crate::DefinitionName;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Summon {
    npc: DefinitionName,
    #[serde(default = "count")]
    count: u32,
    #[serde(default = "radius")]
    radius: Distance,
    max_alive: Option<u32>,
}

fn count() -> u32 {
    1
}

fn radius() -> Distance {
    Distance::metres(3.0)
}

impl Task for Summon {
    const NAME: &str = "Summon";
    const ABOUT: &str = "Spawns `count` of the definition `npc` within `radius`, and succeeds. Fails \
        if `max_alive` of them are already there. They join the summoner's fight, and go when it resets.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let max_alive = self.max_alive.unwrap_or(u32::MAX);
        let room = (max_alive as usize).saturating_sub(cx.summons(&self.npc));
        for _ in 0..room.min(self.count as usize) {
            let at = cx.random_place(cx.position(), cx.length(self.radius)).unwrap_or(cx.position());
            cx.summon(&self.npc, at, max_alive);
        }
        if room > 0 { Status::Success } else { Status::Failure }
    }

    fn check(&self, checks: &mut Checks) {
        checks.range("count", self.count, 0.0..=1000.0);
    }
}

use serde::{Deserialize, Serialize};

use crate::DefinitionName;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Summon {
    npc: Param<DefinitionName>,
    #[serde(default = "count")]
    count: Param<u32>,
    #[serde(default = "radius")]
    radius: Param<Distance>,
    max_alive: Option<Param<u32>>,
}

fn count() -> Param<u32> {
    1.into()
}

fn radius() -> Param<Distance> {
    Distance::metres(3.0).into()
}

impl Task for Summon {
    const NAME: &str = "Summon";
    const ABOUT: &str = "Spawns `count` of the definition `npc` within `radius`, and succeeds. Fails \
        if `max_alive` of them are already there. They join the summoner's fight, and go when it resets.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let max_alive = self.max_alive.as_ref().map_or(u32::MAX, |most| cx.read(most));
        let npc = cx.read(&self.npc);
        let room = (max_alive as usize).saturating_sub(cx.summons(&npc));
        for _ in 0..room.min(cx.read(&self.count) as usize) {
            let at = cx.random_place(cx.position(), cx.read_length(&self.radius)).unwrap_or(cx.position());
            cx.summon(&npc, at, max_alive);
        }
        if room > 0 { Status::Success } else { Status::Failure }
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("count", &self.count, 0.0..=1000.0);
    }
}

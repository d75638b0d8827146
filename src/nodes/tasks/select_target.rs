use serde::{Deserialize, Serialize};

use crate::ThreatEntry;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SelectTarget {
    by: Pick,
    key: Key<Option<Actor>>,
}

impl Default for SelectTarget {
    fn default() -> Self {
        SelectTarget { by: Pick::Random, key: Key::TARGET }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Pick {
    Random,
    Nearest,
    Farthest,
    LowestThreat,
    NotCurrent,
}

impl Task for SelectTarget {
    const NAME: &str = "SelectTarget";
    const ABOUT: &str = "Writes a source from the threat table to `key`, picked `by` `Random`, \
        `Nearest`, `Farthest`, `LowestThreat` or `NotCurrent` (at random, but not the target). Fails if \
        there is none. `UpdateThreat` overwrites `TargetActor`, so declare a key for the pick.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let roll = cx.random();
        let Some(entry) = self.pick(roll, cx) else { return Status::Failure };
        cx.set(self.key, Some(entry.source));
        Status::Success
    }
}

impl SelectTarget {
    fn pick(&self, roll: f64, cx: &Context) -> Option<ThreatEntry<Actor>> {
        let spared = cx.target().filter(|_| self.by == Pick::NotCurrent);
        let candidates =
            cx.threat().filter(|entry| entry.standing != Standing::Hidden && Some(entry.source) != spared);
        let best = candidates.clone().map(|entry| entry.standing).max();
        let mut candidates = candidates.filter(|entry| Some(entry.standing) == best);
        let distance = |source| f64::from(cx.distance_to(source).unwrap_or_default());
        let cost = |entry: &ThreatEntry<Actor>| match self.by {
            Pick::Nearest => distance(entry.source),
            Pick::Farthest => -distance(entry.source),
            _ => entry.value,
        };
        match self.by {
            Pick::Random | Pick::NotCurrent => {
                let count = candidates.clone().count();
                candidates.nth((roll * count as f64) as usize)
            }
            _ => candidates.min_by(|a, b| cost(a).total_cmp(&cost(b))),
        }
    }
}

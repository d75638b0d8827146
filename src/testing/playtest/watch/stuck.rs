//! It has a target that it can reach, and has neither cast nor moved for 10 s.

use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};

const SECONDS: f64 = 10.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stuck {
    idle: f64,
}

impl Detector for Stuck {
    fn look(&mut self, it: &Subject) -> Option<Alarm> {
        let foe = it.foe().filter(|&foe| {
            it.traits.attack.is_some()
                && !it.has_moved()
                && !it.is_casting()
                && !it.is_hindered()
                && it.can_reach(foe)
        });
        let Some(foe) = foe.map(|foe| it.body_of(foe)) else {
            self.idle = 0.0;
            return None;
        };
        let distance = foe.at.distance(it.body().at);
        let is_out_of_range = |(tag, _): &(std::sync::Arc<str>, _)| {
            it.game
                .scenario
                .abilities
                .get(&**tag)
                .and_then(|spec| spec.range)
                .is_some_and(|range| distance > range)
        };
        let stands_off = it.is_rooted_for_good()
            && (distance > it.metres(5.0) || it.body().abilities.iter().any(is_out_of_range));
        if !(stands_off || it.is_recharging() || it.is_waiting()) {
            self.idle += it.seconds;
        }
        if self.idle < SECONDS {
            return None;
        }
        self.idle = 0.0;
        Some(Alarm {
            kind: FindingKind::Stuck,
            what: format!("neither moves nor casts for {SECONDS} s, though it can reach {}", foe.name),
            node: it.last_task().or(Some(0)),
            advice: "the fight gets no further than this: see what `aggro why` says fails, and add a branch for that",
        })
    }
}

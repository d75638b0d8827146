use serde::{Deserialize, Serialize};

use crate::Stance;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct UpdateThreat {
    target_key: Key<Option<Actor>>,
    has_threat_key: Key<bool>,
    proximity_threat: Param<f64>,
    #[serde(rename = "where")]
    conditions: crate::Conditions,
}

impl Default for UpdateThreat {
    fn default() -> Self {
        UpdateThreat {
            target_key: Key::TARGET,
            has_threat_key: Key::HAS_THREAT,
            proximity_threat: 1.0.into(),
            conditions: Default::default(),
        }
    }
}

impl Service for UpdateThreat {
    const NAME: &str = "UpdateThreat";
    const ABOUT: &str = "Adds `proximity_threat` for each hostile in sight within the aggro radius, \
        then writes `target_key` and `has_threat_key`. It never pulls the NPC to someone who stands \
        outside its leash, or whom it cannot reach or may not attack. It notices only those for whom the \
        decorators in `where` hold, with each in `target_key`.";
    const RUNS_ON_WAKE: bool = true;
    type State = ();

    #[inline(always)]
    fn run(&self, _: &mut (), cx: &mut Context) {
        if cx.takes_threat() && cx.stance() == Stance::Aggressive {
            let (sight, hearing) = (cx.aggro_radius(), cx.threat_rules().proximity_radius);
            cx.hostiles_within(sight.max(hearing), |cx, other, distance| {
                let is_heard = hearing > 0.0 && distance <= hearing;
                if (is_heard || cx.can_see(other))
                    && cx.passes(other, self.conditions, self.target_key)
                    && (is_heard || cx.notices(other, distance))
                    && (cx.has_threat_from(other) || cx.would_chase(other))
                {
                    cx.add_threat(other, cx.read(&self.proximity_threat), ThreatReason::Proximity);
                }
            });
        }
        cx.end_look();
        cx.set(self.target_key, cx.target());
        cx.set(self.has_threat_key, cx.has_threat());
        cx.allow_skipping(None);
    }

    fn check(&self, checks: &mut Checks) {
        checks.asks_about("target_key", self.target_key);
        checks.writes("has_threat_key", self.has_threat_key);
        checks.bounds("proximity_threat", &self.proximity_threat, 0.0..);
        checks.declare(Role::Leashes);
    }
}

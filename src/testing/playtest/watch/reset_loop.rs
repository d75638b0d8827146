//! It reset and pulled again three times, with no attack on it.

use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};
use crate::EventKind;
use crate::base::place;

const TIMES: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct ResetLoop {
    pulled_at: Option<f64>,
    has_reset: bool,
    /// How many pulls running have come after a reset, and from no one's doing.
    pulls: u32,
}

impl Detector for ResetLoop {
    fn event(&mut self, it: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        self.has_reset |= matches!(event, EventKind::ResetComplete);
        let &EventKind::Target { target: Some(target), .. } = event else { return None };
        if !std::mem::take(&mut self.has_reset) && self.pulled_at.is_some() {
            return None;
        }
        // Someone who walks in and out of its sight is pulling it on purpose.
        let (own, other) = (it.note(), it.note_of(target));
        let [own_hit, other_hit] = [own, other].map(|note| note.was_hit.map(|(time, _)| time));
        let provoked = [own_hit, other_hit, other.acted, other.cast, other.moved, it.notes.scripted];
        let last_pull = self.pulled_at.replace(it.now());
        let is_unprovoked = last_pull.is_some() && provoked.iter().all(|time| *time < last_pull);
        self.pulls = if is_unprovoked { self.pulls + 1 } else { 0 };
        let target_at = place(it.body_of(target).at.into());
        (self.pulls == TIMES).then(|| Alarm {
            kind: FindingKind::ResetLoop,
            what: format!(
                "resets and pulls again {TIMES} times, while {} stands at {target_at}",
                it.body_of(target).name
            ),
            node: None,
            advice: "it notices someone whom it then gives up on: let it finish that fight, or notice less",
        })
    }
}

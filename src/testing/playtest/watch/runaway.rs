//! It can leash, and is fighting at over twice its radius.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};
use crate::base::Rounded;
use crate::{NpcState, NpcView};

/// Seconds that it may be out there, as a slow thinker needs a moment to notice.
const GRACE: f64 = 3.0;

/// For how long it has been too far, and how far it was at first.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Runaway(Option<(f64, f32)>);

impl Detector for Runaway {
    fn look(&mut self, it: &Subject) -> Option<Alarm> {
        let rules = &it.npc.profile.leash;
        let is_leashed = rules.can_leash && it.npc.npc.route().is_none();
        let is_too_far = |distance: &f32| *distance > 2.0 * rules.radius;
        let distance = (is_leashed && it.npc.state() == NpcState::Combat && !it.is_hindered())
            .then(|| it.body().at.distance(it.npc.leash().home().into()))
            .filter(is_too_far)
            .map(|distance| distance.min(distance_from_company(it)))
            .filter(is_too_far);
        let Some(distance) = distance else {
            self.0 = None;
            return None;
        };
        let (seconds, first) = self.0.get_or_insert((0.0, distance));
        *seconds += it.seconds;
        // One that a fear has carried off is on its way back.
        if distance < *first {
            (*seconds, *first) = (0.0, distance);
        }
        if *seconds < GRACE + it.npc.definition().0.think_interval.unwrap_or(0.0) {
            return None;
        }
        self.0 = None;
        let [distance, radius] = [distance, rules.radius].map(|length| Rounded(length.into()));
        Some(Alarm {
            kind: FindingKind::Runaway,
            what: format!("fights {distance} from home, and its leash is {radius}"),
            node: it.npc.nodes().next().map(|_| 0),
            advice: "nothing checks its leash in this fight: add `CheckLeash` to the root's `services`",
        })
    }
}

/// How far it is from its summoner, its owner, or the nearest home of its pack, as it may fight for any of them.
fn distance_from_company(it: &Subject) -> f32 {
    let npc = it.npc;
    let master = npc.owner().or(npc.summoner()).map(|id| it.body_of(id).at);
    let is_packmate = |other: &NpcView<u32>| npc.npc.pack().is_some() && other.npc.pack() == npc.npc.pack();
    let homes = it.director.npcs().filter(is_packmate).map(|other| Vec3::from(other.leash().home()));
    homes.chain(master).map(|place| place.distance(it.body().at)).fold(f32::INFINITY, f32::min)
}

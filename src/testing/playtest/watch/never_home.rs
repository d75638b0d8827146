//! A minute after the last foe left, it is not at peace, whole and home.

use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};
use crate::{AfterFight, EventKind, NpcState};

const SECONDS: f64 = 60.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct NeverHome {
    /// For how long it has been left alone, if it has yet to settle.
    alone: Option<f64>,
    /// A fight has taken it from home, and no reset has brought it back.
    is_away: bool,
    /// The nearest that it has come on its way home.
    nearest: Option<f32>,
}

impl NeverHome {
    pub fn is_settled(&self) -> bool {
        self.alone.is_none()
    }
}

impl Detector for NeverHome {
    fn event(&mut self, _: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        self.is_away &= !matches!(event, EventKind::ResetComplete);
        None
    }

    fn look(&mut self, it: &Subject) -> Option<Alarm> {
        let state = it.npc.state();
        let was_hit = it.is_recent(it.note().was_hit.map(|(time, _)| time), it.seconds);
        self.is_away |= !state.is_peaceful();
        if was_hit || it.foe().is_some() || (self.is_away && it.is_hindered()) {
            (self.alone, self.nearest) = (Some(0.0), None);
            return None;
        }
        if self.alone.is_none() && state.is_peaceful() {
            return None;
        }
        let rules = &it.npc.profile.leash;
        let distance = it.body().at.distance(it.npc.leash().home().into());
        // These go on from where they stand, with their wounds. So does one that has no way to go home.
        let stays = rules.after_fight == AfterFight::Resume
            || it.npc.npc.owner().is_some()
            || it.npc.npc.route().is_some()
            || (it.npc.profile.chooses_target && !it.traits.can_go_home);
        let (fault, node, advice) = if !state.is_peaceful() {
            let advice = match state {
                NpcState::Leashing => {
                    "it never gets home: give it a branch with `IsLeashing` and `ReturnToSpawn`"
                }
                _ => "its fight never ends: let it forget, with `forget_after` or `give_up_after`",
            };
            (format!("still in the state {state:?}"), it.last_task(), advice)
        } else if !stays && rules.reset_health && !it.is_whole() {
            ("still wounded".into(), None, "its wounds end in no reset: have it go home with `ReturnToSpawn`")
        } else if !stays && self.is_away && distance > it.metres(5.0) {
            (
                "still away from home".into(),
                None,
                "its fight ends in no reset: have it go home with `ReturnToSpawn`",
            )
        } else {
            *self = NeverHome::default();
            return None;
        };
        // A long way home is no fault.
        let is_nearer = state == NpcState::Leashing && self.nearest.is_none_or(|nearest| distance < nearest);
        let alone = self.alone.get_or_insert(0.0);
        if is_nearer {
            self.nearest = Some(distance);
        } else {
            *alone += it.seconds;
        }
        if *alone < SECONDS {
            return None;
        }
        *self = NeverHome::default();
        let what = format!("is {fault}, a minute after its last foe left");
        Some(Alarm { kind: FindingKind::NeverHome, what, node, advice })
    }
}

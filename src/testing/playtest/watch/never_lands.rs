//! An ability began five times running and never ended, with no player interrupting it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};
use crate::{AbilityPhase, AbortCause, EventKind, NpcState};

const TIMES: u32 = 5;

/// How many times running each ability has been broken off.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct NeverLands(BTreeMap<Arc<str>, u32>);

impl Detector for NeverLands {
    fn event(&mut self, it: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        let EventKind::Ability { ability, phase, target, .. } = event else {
            if matches!(event, EventKind::ResetComplete) {
                self.0.clear();
            }
            return None;
        };
        if *phase == AbilityPhase::Start {
            return None;
        }
        let is_excused = it.is_hindered()
            || it.is_recent(it.notes.reloaded, 0.0)
            || matches!(it.npc.state(), NpcState::Leashing | NpcState::Dead)
            || target.is_some_and(|target| it.is_lost(target));
        let before = self.0.remove(ability).unwrap_or(0);
        if *phase == AbilityPhase::End || is_excused {
            return None;
        }
        if before + 1 < TIMES {
            self.0.insert(ability.clone(), before + 1);
            return None;
        }
        let abort = it.npc.last_abort().filter(|abort| abort.at == it.game.now);
        Some(Alarm {
            kind: FindingKind::NeverLands,
            what: format!("begins {ability} {TIMES} times running, and never ends it"),
            node: abort.map(|abort| abort.culprit.unwrap_or(abort.task)).or(it.traits.attack),
            advice: match abort.map(|abort| &abort.cause) {
                Some(AbortCause::Preempted(_)) => {
                    "this branch breaks off the cast each time: give it a `Cooldown`, or give the cast `interruptible: false`"
                }
                Some(AbortCause::Guard(_)) => {
                    "this guard turns false during the cast: give its branch `abort: LowerPriority`"
                }
                _ => "this ends before the cast does: give the cast more time",
            },
        })
    }
}

//! An ability began five times running and never ended, with no player interrupting it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};
use crate::{AbilityPhase, EventKind, NodeKind};

const TIMES: usize = 5;

/// For each ability, the nodes that have broken it off since it last ended.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct NeverLands(BTreeMap<Arc<str>, Vec<u32>>);

impl Detector for NeverLands {
    fn event(&mut self, it: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        let (ability, target) = match event {
            EventKind::Ability { ability, phase: AbilityPhase::Cancel, target, .. } => (ability, target),
            EventKind::Ability { ability, phase: AbilityPhase::End, .. } => {
                return self.0.remove(ability).and(None);
            }
            EventKind::Target { target: None, .. } => {
                self.0.clear();
                return None;
            }
            _ => return None,
        };
        let mut culprits = self.0.remove(ability).unwrap_or_default();
        if it.is_hindered() || target.is_some_and(|target| it.is_lost(target)) {
            return None;
        }
        // Only its own tree is to blame: a leash, a death and a reload have no culprit.
        let abort = it.npc.last_abort().filter(|abort| abort.at == it.game.now);
        culprits.push(abort?.culprit?);
        if culprits.len() < TIMES {
            self.0.insert(ability.clone(), culprits);
            return None;
        }
        let &culprit =
            culprits.iter().max_by_key(|&node| culprits.iter().filter(|&each| each == node).count())?;
        let node = it.npc.nodes().nth(culprit as usize)?;
        Some(Alarm {
            kind: FindingKind::NeverLands,
            what: format!("begins {ability} {TIMES} times running, and never ends it"),
            node: Some(culprit),
            advice: if node.kind() == NodeKind::Decorator {
                "this guard turns false during the cast: give its branch `abort: LowerPriority`"
            } else if node.label().starts_with("Timeout") || node.label().starts_with("Parallel") {
                "this ends before the cast does: give the cast more time"
            } else {
                "this branch takes over each time: give it a `Cooldown`, or give the cast `interruptible: false`"
            },
        })
    }
}

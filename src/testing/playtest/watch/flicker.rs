//! Its target changed ten times in 10 s, with no taunt or script behind it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Alarm, Detector, FindingKind, Subject};
use crate::{EventKind, SwitchReason, ThreatReason};

const TIMES: usize = 10;
const SECONDS: f64 = 10.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Flicker {
    changes: VecDeque<f64>,
    last_target: Option<u32>,
    /// When its own tree last edited its threat.
    edited: Option<f64>,
}

impl Detector for Flicker {
    fn event(&mut self, it: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        use SwitchReason as R;
        if let EventKind::Threat { reason: ThreatReason::Script, .. } = event {
            self.edited = Some(it.now());
        }
        let &EventKind::Target { target: Some(target), reason, .. } = event else { return None };
        let old = self.last_target.replace(target).filter(|&old| old != target && !it.is_lost(old))?;
        let is_scripted = it.is_recent(self.edited, 0.5) || it.is_recent(it.notes.scripted, 0.5);
        if is_scripted || matches!(reason, R::Taunt | R::Fixate | R::TauntEnded) {
            return None;
        }
        self.changes.push_back(it.now());
        self.changes.retain(|&time| it.is_recent(Some(time), SECONDS));
        if self.changes.len() < TIMES {
            return None;
        }
        self.changes.clear();
        let [old, new] = [old, target].map(|id| &it.body_of(id).name);
        Some(Alarm {
            kind: FindingKind::Flicker,
            what: format!("changes its target {TIMES} times in {SECONDS} s, last from {old} to {new}"),
            node: None,
            advice: match reason {
                R::Overtaken => {
                    "close threat turns it each time: raise its `switch_margin` or `min_switch_gap`"
                }
                _ => "its targets keep dropping out of its reach or sight: see which in `aggro why`",
            },
        })
    }
}

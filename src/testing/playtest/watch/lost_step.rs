//! A `Once` was spent, or a signal taken, and its branch never reached its end.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::traits::below;
use super::{Alarm, Detector, FindingKind, Subject};
use crate::{AbortCause, EventKind, NodeKind, NodeResult, NpcState, NpcView};

/// Seconds of freedom in which the branch may yet run again.
const GRACE: f64 = 3.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct LostStep {
    /// By the place of the guard in the outline.
    steps: BTreeMap<u32, Progress>,
    /// When a fight last began or ended, or it changed sides. That is meant to end whatever was under way.
    turned: Option<f64>,
    is_fighting: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Progress {
    /// With whether all that is left of it is a wait.
    Running(bool),
    /// With when, and for how long it has been free to run since.
    BrokenOff(f64, f64),
    /// The abort at this time has been dealt with.
    Judged(f64),
}

impl Detector for LostStep {
    fn event(&mut self, it: &Subject, event: &EventKind<u32>) -> Option<Alarm> {
        if let EventKind::State { state } = *event
            && (self.is_fighting || !state.is_peaceful())
        {
            self.is_fighting = !state.is_peaceful();
            self.turned = Some(it.now());
            self.steps.clear();
        }
        None
    }

    fn look(&mut self, it: &Subject) -> Option<Alarm> {
        let mut alarm = None;
        let abort = it.npc.last_abort().filter(|abort| it.is_recent(Some(abort.at.as_secs()), it.seconds));
        let has_changed_sides = abort.is_some_and(|abort| abort.cause == AbortCause::Side);
        if has_changed_sides || it.npc.is_asleep() || it.npc.state() == NpcState::Leashing {
            self.turned = Some(it.now());
            self.steps.clear();
        }
        for &(guard, branch) in &it.traits.steps {
            let Some(mut progress) = self.progress(it, guard, branch) else {
                self.steps.remove(&guard);
                continue;
            };
            if let Progress::BrokenOff(at, free) = &mut progress {
                // A signal may well expire while there is no one to fight.
                let is_moot = it.foe().is_none() && it.npc.state() == NpcState::Combat;
                if is_moot && !is_once(it, guard) {
                    self.steps.insert(guard, Progress::Judged(*at));
                    continue;
                }
                *free = if it.is_hindered() || is_moot { 0.0 } else { *free + it.seconds };
                let is_spent = matches!(it.npc.node(guard).last_result(), Some((NodeResult::Failure, _)));
                if is_spent && *free >= GRACE {
                    alarm = Some(lost(it, guard, branch, *at));
                    progress = Progress::Judged(*at);
                }
            }
            self.steps.insert(guard, progress);
        }
        alarm
    }
}

impl LostStep {
    fn progress(&self, it: &Subject, guard: u32, branch: u32) -> Option<Progress> {
        if it.npc.active_path().any(|node| node.index() == branch as usize) {
            let wait = last_wait(it.npc, branch);
            return Some(Progress::Running(it.npc.active_path().any(|node| Some(node.index()) == wait)));
        }
        let known = self.steps.get(&guard).copied();
        match (it.npc.node(branch).last_result(), known) {
            (Some((NodeResult::Aborted, at)), _) => {
                let ended_waiting = last_wait(it.npc, branch).is_some_and(|wait| {
                    it.npc.node(wait as u32).last_result() == Some((NodeResult::Aborted, at))
                });
                let at = at.as_secs();
                // The tree may take a think to answer the start or the end of a fight.
                let is_meant = ended_waiting || self.turned.is_some_and(|turned| at <= turned + 0.5);
                match known {
                    Some(Progress::BrokenOff(time, _) | Progress::Judged(time)) if time == at => known,
                    _ if is_meant => Some(Progress::Judged(at)),
                    _ => Some(Progress::BrokenOff(at, 0.0)),
                }
            }
            (Some(_), _) => None,
            // A reload forgets how nodes ended.
            (None, Some(Progress::Running(false))) if it.is_recent(it.notes.reloaded, it.seconds) => {
                Some(Progress::BrokenOff(it.now(), 0.0))
            }
            (None, Some(Progress::Running(_))) => None,
            (None, _) => known,
        }
    }
}

/// The `Wait` that a branch ends with, if it does. To cut that short loses nothing.
fn last_wait(npc: NpcView<u32>, branch: u32) -> Option<usize> {
    let nodes = below(&npc.profile.program.outline, branch);
    let last = nodes.iter().rposition(|item| item.kind == NodeKind::Task)?;
    (&*nodes[last].node == "Wait").then_some(branch as usize + last)
}

fn is_once(it: &Subject, guard: u32) -> bool {
    it.npc.node(guard).label().starts_with("Once")
}

fn lost(it: &Subject, guard: u32, branch: u32, at: f64) -> Alarm {
    let title = it.npc.profile.program.title_of(branch);
    let loss = if is_once(it, guard) { "its `Once` is spent" } else { "its signal is gone" };
    Alarm {
        kind: FindingKind::LostStep,
        what: format!("never finishes the branch `{title}`: it is broken off at {at:.2} s, and {loss}"),
        node: Some(branch),
        advice: "give this branch `interruptible: false`, or its `Once` `counts: [Success]`",
    }
}

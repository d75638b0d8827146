//! The abilities that one NPC is using.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Context, HostCommand};
use crate::base::Actor;
use crate::host::{AbilityPhase, EventKind, Progress};
use crate::tree::Outcome;

/// Bounds the memory held for a host that never says when abilities end. Past it, the oldest is cancelled.
const MAX_CASTS: usize = 256;

#[derive(Clone)]
pub(crate) struct ActiveCast {
    pub serial: u32,
    /// The task that waits on it.
    pub owner: Option<u32>,
    pub tag: Arc<str>,
    /// The ability's index, until the host has been asked.
    pub unsent: Option<u32>,
    pub target: Option<Actor>,
    pub at: Option<[f32; 3]>,
    pub progress: Progress,
    /// A reaction started it, so nothing that happens to the NPC cancels it.
    pub is_lasting: bool,
    pub started_at: crate::Time,
}

impl ActiveCast {
    pub fn event(&self, phase: AbilityPhase) -> EventKind<Actor> {
        EventKind::Ability { ability: self.tag.clone(), phase, target: self.target, at: self.at }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Casts {
    /// Oldest first. One that has ended stays until its task has read the result.
    pub list: SmallVec<[ActiveCast; 1]>,
    /// How many the host has ever accepted.
    pub accepted: u32,
}

impl Casts {
    /// Takes in the host's answer, and returns the cast as it was before. `None` if the ticket is stale.
    pub fn update(&mut self, serial: u32, progress: Progress) -> Option<ActiveCast> {
        let index = self.list.iter().position(|cast| cast.serial == serial && cast.progress.is_live())?;
        let before = self.list[index].clone();
        self.list[index].progress = progress;
        if before.progress == Progress::Pending && progress != Progress::Failed {
            self.accepted = self.accepted.wrapping_add(1);
        }
        if before.owner.is_none() && !progress.is_live() {
            self.list.remove(index);
        }
        Some(before)
    }

    /// Lets a task's ability run on with no one waiting for it.
    fn detach(&mut self, task: u32) {
        self.list.retain(|cast| {
            if cast.owner == Some(task) {
                cast.owner = None;
            }
            cast.owner.is_some() || cast.progress.is_live()
        });
    }
}

pub(super) fn start(cx: &mut Context, cast: ActiveCast) {
    let casts = &mut cx.npc.fight(&cx.profile.threat).casts;
    if let Some(task) = cast.owner {
        casts.detach(task);
    }
    if casts.list.len() >= MAX_CASTS
        && let Some(oldest) = casts.list.iter().find(|cast| cast.owner.is_none()).map(|cast| cast.serial)
    {
        cancel(cx, |cast| cast.serial == oldest);
    }
    cx.send(HostCommand::Activate { serial: cast.serial });
    cx.npc.fight(&cx.profile.threat).casts.list.push(cast);
}

/// A task's ability runs on if the task succeeded, and is cancelled if it did not.
#[inline]
pub(super) fn end_task(cx: &mut Context, task: u32, outcome: Outcome) {
    match cx.npc.fight.as_deref_mut() {
        Some(fight) if fight.casts.list.is_empty() => {}
        Some(fight) if outcome == Outcome::Success => fight.casts.detach(task),
        Some(_) => {
            let target =
                cx.npc.casts().iter().find(|cast| cast.owner == Some(task)).and_then(|cast| cast.target);
            cx.foes_changed |= outcome == Outcome::Failure && target.is_some_and(|target| cx.is_lost(target));
            cancel(cx, |cast| cast.owner == Some(task));
        }
        None => {}
    }
}

pub(super) fn cancel(cx: &mut Context, is_cancelled: impl Fn(&ActiveCast) -> bool) {
    while let Some(index) = cx.npc.casts().iter().position(&is_cancelled) {
        let cast = cx.npc.fight(&cx.profile.threat).casts.list.remove(index);
        if cast.progress.is_live() && cast.unsent.is_none() {
            cx.has_cancelled = true;
            cx.send(HostCommand::Cancel { serial: cast.serial });
        }
        if cast.progress == Progress::Underway {
            cx.event(cast.event(AbilityPhase::Cancel));
        }
    }
}

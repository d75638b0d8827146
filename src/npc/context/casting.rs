//! Abilities.

use super::Context;
use crate::base::actor::Actor;
use crate::base::resolve::Ability;
use crate::host::Progress;
use crate::host::event::{AbilityPhase, EventKind};
use crate::npc::Output;
use crate::npc::state::Cast;
use crate::tree::Outcome;

/// Bounds the memory held for a host that never says when abilities end.
const MOST_UNAWAITED: usize = 16;

impl Context<'_> {
    /// Asks the host to use an ability. It is cancelled if the task fails or is aborted first.
    pub fn activate(&mut self, ability: &Ability, target: Option<Actor>) {
        let (serial, owner) = (self.npc.next_ticket(), self.task);
        let target = target.filter(|&target| self.is_alive(target));
        self.detach_casts(owner);
        let casts = &mut self.npc.fight(&self.profile.threat).casts;
        if casts.len() >= MOST_UNAWAITED
            && let Some(oldest) = casts.iter().position(|cast| cast.owner.is_none())
        {
            casts.remove(oldest);
        }
        let (tag, unsent) = (ability.tag.clone(), Some(ability.index));
        casts.push(Cast { serial, owner, tag, unsent, target, progress: Progress::Pending });
        self.output(Output::Activate { serial });
    }

    /// How this task's latest ability stands. It has failed if its target died before it ended.
    pub fn ability_progress(&self) -> Progress {
        let casts = self.npc.fight.as_ref().map_or(&[][..], |fight| &fight.casts);
        match casts.iter().find(|cast| cast.owner.is_some() && cast.owner == self.task) {
            Some(cast) if !cast.progress.is_live() || cast.target.is_none_or(|t| self.is_alive(t)) => {
                cast.progress
            }
            _ => Progress::Failed,
        }
    }

    /// Whether the host says the NPC could use an ability now.
    pub fn is_ready(&self, ability: &Ability) -> bool {
        self.senses.is_ready(self.me(), ability)
    }

    #[inline]
    pub(in crate::npc) fn release_casts(&mut self, task: u32, outcome: Outcome) {
        if self.npc.fight.as_ref().is_none_or(|fight| fight.casts.is_empty()) {
            return;
        }
        match outcome {
            Outcome::Success => self.detach_casts(Some(task)),
            _ => self.cancel_casts(|cast| cast.owner == Some(task)),
        }
    }

    /// Lets a task's ability run on with no one waiting for it.
    fn detach_casts(&mut self, owner: Option<u32>) {
        let Some(fight) = self.npc.fight.as_deref_mut() else { return };
        fight.casts.retain(|cast| {
            cast.owner.take_if(|task| Some(*task) == owner);
            cast.owner.is_some() || cast.progress.is_live()
        });
    }

    pub(super) fn cancel_casts(&mut self, which: impl Fn(&Cast) -> bool) {
        while let Some(casts) = self.npc.fight.as_mut().map(|fight| &mut fight.casts)
            && let Some(index) = casts.iter().position(&which)
        {
            let cast = casts.remove(index);
            if cast.progress.is_live() && cast.unsent.is_none() {
                self.output(Output::Cancel { serial: cast.serial });
            }
            if cast.progress == Progress::Underway {
                self.event(EventKind::Ability { ability: cast.tag, phase: AbilityPhase::Cancel });
            }
        }
    }
}

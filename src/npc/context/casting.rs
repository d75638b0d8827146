//! Abilities.

use super::Context;
use crate::base::actor::Actor;
use crate::base::resolve::Ability;
use crate::host::Progress;
use crate::npc::{ActiveCast, casts};

impl Context<'_> {
    /// Asks the host to use an ability. It is cancelled if the task fails or is aborted first.
    pub fn activate(&mut self, ability: &Ability, target: Option<Actor>) {
        let cast = ActiveCast {
            serial: self.npc.next_ticket(),
            owner: self.task,
            tag: ability.tag.clone(),
            unsent: Some(ability.index),
            target: target.filter(|&target| self.is_alive(target)),
            progress: Progress::Pending,
        };
        casts::start(self, cast);
    }

    /// How this task's latest ability stands. It has failed if its target died before it ended.
    pub fn ability_progress(&self) -> Progress {
        let is_own = |cast: &&ActiveCast| cast.owner.is_some() && cast.owner == self.task;
        let Some(cast) = self.npc.casts().iter().find(is_own) else { return Progress::Failed };
        if cast.progress.is_live() && cast.target.is_some_and(|target| !self.is_alive(target)) {
            return Progress::Failed;
        }
        cast.progress
    }

    /// Whether the host says the NPC could use an ability now.
    pub fn is_ready(&self, ability: &Ability) -> bool {
        self.host().is_ready(self.me(), ability)
    }
}

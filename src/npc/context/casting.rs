//! Abilities.

use super::Context;
use crate::base::{Ability, Actor, finite};
use crate::host::Progress;
use crate::npc::{ActiveCast, casts};
use crate::tree::Outcome;

impl Context<'_> {
    /// Asks the host to use an ability, unless it is not ready or out of range, or the target [is lost](Context::is_lost). It is
    /// cancelled if the task fails or is aborted first. In a reaction it is never cancelled.
    pub fn activate(&mut self, ability: &Ability, target: Option<Actor>) {
        if target.is_none_or(|target| !self.is_lost(target)) {
            self.start_cast(ability, target, None);
        } else if let Some(task) = self.task {
            casts::end_task(self, task, Outcome::Success);
        }
    }

    /// As [`Context::activate`], at a place.
    pub fn activate_at(&mut self, ability: &Ability, at: [f32; 3]) {
        if finite(at).is_some() {
            self.start_cast(ability, None, Some(at));
        }
    }

    /// How many of the NPC's abilities the host has ever accepted. It wraps round.
    pub(crate) fn abilities_accepted(&self) -> u32 {
        self.npc.fight.as_ref().map_or(0, |fight| fight.casts.accepted)
    }

    fn start_cast(&mut self, ability: &Ability, target: Option<Actor>, at: Option<[f32; 3]>) {
        if !self.can_act() {
            return;
        }
        // The host would count a cast that is about to be cancelled.
        let is_own =
            |cast: &ActiveCast| cast.tag == ability.tag && cast.owner.is_some() && cast.progress.is_live();
        let may_ask = !(self.in_routine || self.has_cancelled || self.npc.casts().iter().any(is_own));
        let gap = target.and_then(|target| self.gap_to(target)).or(at.map(|at| self.distance_to_place(at)));
        let range = gap.and_then(|_| self.range_of(ability));
        if target.is_some()
            && target == self.target()
            && let Some(fight) = self.npc.fight.as_deref_mut()
        {
            fight.reachability.cast_range = range;
            fight.reachability.thwarted.take_if(|_| gap.zip(range).is_none_or(|(gap, range)| gap <= range));
        }
        let hindrance = match gap.zip(range) {
            Some((gap, range)) if gap > range => Some("is out of range"),
            _ => (may_ask && !self.is_ready(ability)).then_some("is not ready"),
        };
        if let Some(hindrance) = hindrance {
            self.explain(format_args!("sent nothing, as {} {hindrance}", ability.tag));
            if let Some(task) = self.task {
                casts::end_task(self, task, Outcome::Success);
            }
            return;
        }
        self.acts += 1;
        let cast = ActiveCast {
            serial: self.npc.next_ticket(),
            owner: self.task.filter(|_| !self.in_routine),
            is_lasting: self.in_routine,
            started_at: self.now(),
            tag: ability.tag.clone(),
            unsent: Some(ability.index),
            target,
            at,
            progress: Progress::Pending,
        };
        casts::start(self, cast);
    }

    /// How this task's latest ability stands. It has failed if its target died before it ended.
    pub fn ability_progress(&self) -> Progress {
        let is_own = |cast: &&ActiveCast| cast.owner.is_some() && cast.owner == self.task;
        let Some(cast) = self.npc.casts().iter().find(is_own) else { return Progress::Failed };
        if cast.progress.is_live()
            && cast
                .target
                .is_some_and(|target| !self.is_alive(target) && self.picked_corpse(target).is_none())
        {
            return Progress::Failed;
        }
        cast.progress
    }

    /// How far an ability reaches, if the host says. Compare it with [`Context::gap_to`].
    pub fn range_of(&self, ability: &Ability) -> Option<f32> {
        self.host().range(self.me(), ability).filter(|range| *range >= 0.0)
    }

    /// Whether the host says the NPC could use an ability now.
    pub fn is_ready(&self, ability: &Ability) -> bool {
        self.host().is_ready(self.me(), ability)
    }
}

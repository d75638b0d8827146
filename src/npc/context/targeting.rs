//! Threat and the target.

use super::Context;
use crate::base::actor::Actor;
use crate::base::state::NpcState;
use crate::npc::{Effect, state_machine, targeting};
use crate::rules::threat::{SwitchReason, ThreatEntry, ThreatReason, ThreatRules};

impl<'a> Context<'a> {
    /// Whom the NPC is fighting.
    #[inline]
    pub fn target(&self) -> Option<Actor> {
        self.npc.target
    }

    /// Whether its table has a source that can be chosen. Never while it leashes.
    #[inline]
    pub fn has_threat(&self) -> bool {
        self.npc.has_sources
            && self.state() != NpcState::Leashing
            && self.npc.table().is_some_and(|t| t.target().is_some())
    }

    /// Its threat table's entries, oldest first.
    pub fn threat(&self) -> impl Iterator<Item = ThreatEntry<Actor>> + Clone {
        self.npc.table().into_iter().flat_map(|table| table.iter(self.now()))
    }

    /// Whether an actor is on its threat table.
    #[inline]
    pub fn has_threat_from(&self, source: Actor) -> bool {
        self.npc.has_sources && self.npc.table().is_some_and(|table| table.contains(source))
    }

    /// The rules of its threat table.
    #[inline]
    pub fn threat_rules(&self) -> &'a ThreatRules {
        &self.profile.threat
    }

    /// Adds threat as [`Director::add_threat`](crate::Director::add_threat) does. The target follows
    /// when the node returns.
    pub fn add_threat(&mut self, source: Actor, amount: f64, reason: ThreatReason) -> f64 {
        self.dependencies.forbid_skip();
        if !amount.is_finite() {
            return 0.0;
        }
        let modifiers = self.world.actors.living(source).and_then(|record| record.modifiers.as_deref());
        let multiplier = modifiers.and_then(|all| all.multiplier).filter(|_| reason != ThreatReason::Script);
        let amount = (amount * multiplier.unwrap_or(1.0)).clamp(f64::MIN, f64::MAX);
        let can_redirect = amount > 0.0 && !matches!(reason, ThreatReason::Proximity | ThreatReason::Taunt);
        let redirect = modifiers.and_then(|all| all.redirect).filter(|&(to, _, until)| {
            can_redirect && until > self.now() && self.is_alive(to) && to != self.me()
        });
        let mut give = |to, part| {
            targeting::take_threat(self, to, reason, |table, now| table.add(to, part, reason, now))
        };
        match redirect {
            Some((to, share, _)) => give(source, amount * (1.0 - share)) + give(to, amount * share),
            None => give(source, amount),
        }
    }

    /// Sets all its threat to zero, and keeps everyone in the fight.
    pub fn reset_threat(&mut self) {
        targeting::edit_threat(self, |table, now| table.wipe(now));
    }

    /// Multiplies the threat of one source.
    pub fn multiply_threat(&mut self, source: Actor, factor: f64) {
        self.dependencies.forbid_skip();
        targeting::edit_threat(self, |table, now| table.multiply(source, factor, now));
    }

    /// Sets the target, `TargetActor` and the state. It is for a node that declares
    /// [`Role::ChoosesTarget`](crate::Role::ChoosesTarget): in any other tree, threat overrules it.
    pub fn set_target(&mut self, target: Option<Actor>) {
        if !matches!(self.state(), NpcState::Idle | NpcState::Patrol | NpcState::Combat) {
            return;
        }
        let target = target.filter(|&target| self.is_alive(target));
        self.npc.target_key = target;
        if target != self.npc.target {
            self.npc.fight(&self.profile.threat);
            if target.is_some() {
                state_machine::engage(self, target);
                targeting::change_target(self, target, SwitchReason::Sight);
            } else {
                targeting::change_target(self, None, SwitchReason::Lost);
                state_machine::stand_down(self);
            }
            targeting::sync_table(self);
        }
    }

    /// Brings idle and patrolling friends within `radius` into the fight with its target. An NPC that
    /// itself came to a call passes none on.
    pub fn call_for_help(&mut self, radius: f32) {
        if let Some(against) =
            self.target().filter(|_| self.npc.fight.as_ref().is_some_and(|f| !f.answered_call))
        {
            self.effect(Effect::CallForHelp { against, radius });
        }
    }

    /// Whether it takes threat now. It takes none while leashing, unless it may re-engage.
    #[inline]
    pub fn takes_threat(&self) -> bool {
        match self.state() {
            NpcState::Leashing => self.profile.leash.reengage,
            state => state.is_peaceful() || state == NpcState::Combat,
        }
    }
}

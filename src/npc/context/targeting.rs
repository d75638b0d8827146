//! Threat and the target.

use super::Context;
use crate::base::{Actor, NpcState};
use crate::npc::{Effect, holding, state_machine, targeting};
use crate::rules::{Control, LeashReason, Stance, SwitchReason, ThreatEntry, ThreatReason, ThreatRules};

impl<'a> Context<'a> {
    /// Whom the NPC is fighting.
    #[inline]
    pub fn target(&self) -> Option<Actor> {
        self.npc.target
    }

    /// Whether its table has a source that can be chosen. Never while it leashes.
    #[inline]
    pub(crate) fn has_threat(&self) -> bool {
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
    pub(crate) fn has_threat_from(&self, source: Actor) -> bool {
        self.npc.has_sources && self.npc.table().is_some_and(|table| table.contains(source))
    }

    /// The rules of its threat table.
    #[inline]
    pub(crate) fn threat_rules(&self) -> &'a ThreatRules {
        &self.profile.threat
    }

    /// Adds threat as [`Director::add_threat`](crate::Director::add_threat) does. The target follows
    /// when the node returns.
    #[inline]
    pub fn add_threat(&mut self, source: Actor, amount: f64, reason: ThreatReason) -> f64 {
        self.npc.touch();
        if !amount.is_finite() {
            return 0.0;
        }
        let Some(modifiers) = self.world.actors.living(source).and_then(|record| record.modifiers.as_deref())
        else {
            return match reason {
                ThreatReason::Proximity => self.take_proximity_threat(source, amount),
                _ => self.take_threat(source, amount, reason),
            };
        };
        let multiplier = modifiers.multiplier.filter(|_| reason != ThreatReason::Script);
        let amount = (amount * multiplier.unwrap_or(1.0)).clamp(f64::MIN, f64::MAX);
        let can_redirect = amount > 0.0 && !matches!(reason, ThreatReason::Proximity | ThreatReason::Taunt);
        let redirect = modifiers.redirect.filter(|&(to, _, until)| {
            can_redirect && until > self.now() && self.is_alive(to) && to != self.me()
        });
        match redirect {
            Some((to, share, _)) => {
                self.take_threat(source, amount * (1.0 - share), reason)
                    + self.take_threat(to, amount * share, reason)
            }
            None => self.take_threat(source, amount, reason),
        }
    }

    #[inline(never)]
    fn take_threat(&mut self, source: Actor, amount: f64, reason: ThreatReason) -> f64 {
        targeting::take_threat(self, source, reason, |table, now| table.try_add(source, amount, reason, now))
    }

    /// A copy for the reason that nearly all threat has, from which the tests for the others fall away.
    #[inline(never)]
    fn take_proximity_threat(&mut self, source: Actor, amount: f64) -> f64 {
        const REASON: ThreatReason = ThreatReason::Proximity;
        targeting::take_threat(self, source, REASON, |table, now| table.try_add(source, amount, REASON, now))
    }

    /// Sets all its threat to zero, and keeps everyone in the fight.
    pub fn reset_threat(&mut self) {
        targeting::edit_threat(self, |table, now| table.wipe(now));
    }

    /// Multiplies the threat of one source.
    pub fn multiply_threat(&mut self, source: Actor, factor: f64) {
        targeting::edit_threat(self, |table, now| table.multiply(source, factor, now));
    }

    /// Sets the target, `TargetActor` and the state. It is for a node that declares
    /// [`Role::ChoosesTarget`](crate::Role::ChoosesTarget): in any other tree, threat overrules it.
    /// A taunt or a fixation overrules it too.
    pub fn set_target(&mut self, target: Option<Actor>) {
        if !matches!(self.state(), NpcState::Idle | NpcState::Patrol | NpcState::Combat) {
            return;
        }
        let forced = self
            .npc
            .table()
            .and_then(|table| table.forced_target(self.now()))
            .filter(|&(source, _)| self.profile.chooses_target && self.can_attack(source));
        let reason = forced.map_or(SwitchReason::Sight, |(_, why)| why);
        let target = forced
            .map(|(source, _)| source)
            .or(target)
            .filter(|&target| self.is_alive(target) && self.stance() != Stance::Passive);
        let goes_home = self.profile.chooses_target && self.profile.resets && self.npc.route().is_none();
        if self.npc.target_key != target {
            self.npc.target_key = target;
        }
        if target != self.npc.target {
            self.npc.fight(&self.profile.threat);
            if target.is_some() {
                state_machine::engage(self, target);
                holding::change_target(self, target, reason);
            } else {
                holding::change_target(self, None, SwitchReason::Lost);
                if !goes_home {
                    state_machine::stand_down(self);
                }
            }
            holding::sync_table(self);
        }
        if goes_home && target.is_none() && self.state() == NpcState::Combat {
            state_machine::give_up(self, LeashReason::NoTargets);
        }
    }

    /// Fixates on an actor: for so many seconds, or else until it is lost or someone taunts. Returns whether it could.
    pub(crate) fn insist_on(&mut self, target: Actor, seconds: Option<f64>) -> bool {
        if self.npc.ignores(target, self.now()) {
            self.ignore(target, 0.0);
        }
        targeting::take_threat(self, target, ThreatReason::Script, |table, now| {
            table.fixate(target, seconds.unwrap_or(f64::MAX), now);
            table.contains(target).then_some(0.0)
        });
        self.acts += 1;
        self.threat_changed = true;
        targeting::size_up(self, target);
        let table = &mut self.npc.fight(&self.profile.threat).table;
        let is_chosen = table.forced_target(self.world.now).is_some_and(|(forced, _)| forced == target);
        if !is_chosen {
            table.fixate(target, 0.0, self.world.now);
        }
        is_chosen
    }

    /// Treats an actor as hidden for so many seconds.
    pub(crate) fn ignore(&mut self, actor: Actor, seconds: f64) {
        let until = self.now().after(seconds);
        let ignored = &mut self.npc.memory_mut().ignored;
        ignored.retain(|&(each, _)| each != actor);
        ignored.push((actor, until));
        self.acts += 1;
        if self.has_threat_from(actor) {
            targeting::size_up(self, actor);
            self.threat_changed = true;
        }
        if self.profile.chooses_target && self.target() == Some(actor) && seconds > 0.0 {
            self.set_target(None);
        }
    }

    /// Brings idle and patrolling friends within `radius` into the fight with its target. An NPC that
    /// itself came to a call passes none on. With `in_sight`, only those on its own storey who can see it come.
    pub(crate) fn call_for_help(&mut self, radius: f32, in_sight: bool) {
        if let Some(against) = self.target()
            && self.npc.fight.as_ref().is_some_and(|fight| !fight.answered_call)
        {
            self.effect(Effect::CallForHelp { against, radius, in_sight });
        }
    }

    /// How readily it fights.
    #[inline]
    pub(crate) fn stance(&self) -> Stance {
        self.npc.stance(self.profile)
    }

    /// Changes its stance, until that is changed again. `Passive` empties its table.
    pub(crate) fn set_stance(&mut self, stance: Stance) {
        self.npc.assignment_mut().stance = Some(stance);
        if stance == Stance::Passive {
            targeting::edit_threat(self, |table, _| table.clear());
        }
    }

    /// How far the NPC can strike while it is rooted: the radius of its tree's last chase, or else the range of its last
    /// ability. `None` if it is free to walk, or has yet to try either.
    pub(crate) fn rooted_reach(&self) -> Option<f32> {
        self.npc.fight.as_ref()?.reachability.reach().filter(|_| self.is_controlled(Some(Control::Rooted)))
    }

    /// Whether it takes threat now. It takes none while leashing, unless it may re-engage.
    #[inline]
    pub(crate) fn takes_threat(&self) -> bool {
        match self.state() {
            _ if self.stance() == Stance::Passive => false,
            NpcState::Leashing => self.profile.leash.reengage,
            state => state.is_peaceful() || state == NpcState::Combat,
        }
    }
}

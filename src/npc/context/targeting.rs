//! Threat coming in, and the target and state that follow from it.

use super::Context;
use crate::base::actor::Actor;
use crate::base::state::NpcState;
use crate::base::time::Time;
use crate::host::event::{EventFilter, EventKind};
use crate::npc::{Effect, Interrupt, Output};
use crate::rules::leash::LeashReason;
use crate::rules::threat::{
    Presence, Standing, SwitchReason, ThreatEntry, ThreatReason, ThreatRules, ThreatTable,
};

impl<'a> Context<'a> {
    /// Whom the NPC is fighting.
    #[inline]
    pub fn target(&self) -> Option<Actor> {
        self.npc.target
    }

    /// Whether its table has a source that can be chosen. Never while it leashes.
    #[inline]
    pub fn has_threat(&self) -> bool {
        self.npc.wary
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
        self.npc.wary && self.npc.table().is_some_and(|table| table.contains(source))
    }

    /// The rules of its threat table.
    #[inline]
    pub fn threat_rules(&self) -> &'a ThreatRules {
        &self.profile.threat
    }

    /// Adds threat as [`Director::add_threat`](crate::Director::add_threat) does. The target follows
    /// when the node returns.
    pub fn add_threat(&mut self, source: Actor, amount: f64, reason: ThreatReason) -> f64 {
        let marks = self.world.actors.living(source).and_then(|record| record.marks.as_deref());
        let multiplier = marks.and_then(|marks| marks.multiplier).filter(|_| reason != ThreatReason::Script);
        if !amount.is_finite() {
            return 0.0;
        }
        let amount = (amount * multiplier.unwrap_or(1.0)).clamp(f64::MIN, f64::MAX);
        let redirect = marks.and_then(|marks| marks.redirect).filter(|&(to, _, until)| {
            let redirectable =
                amount > 0.0 && !matches!(reason, ThreatReason::Proximity | ThreatReason::Taunt);
            redirectable && until > self.now() && self.is_alive(to) && to != self.me()
        });
        let mut give = |to, part| self.take_threat(to, reason, |table, now| table.add(to, part, reason, now));
        match redirect {
            Some((to, share, _)) => give(source, amount * (1.0 - share)) + give(to, amount * share),
            None => give(source, amount),
        }
    }

    /// Sets all its threat to zero, and keeps everyone in the fight.
    pub fn reset_threat(&mut self) {
        self.edit_threat(|table, now| table.wipe(now));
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
                self.engage();
                self.retarget(target, SwitchReason::Sight);
            } else {
                self.retarget(None, SwitchReason::Lost);
                self.npc.state = NpcState::Idle;
            }
            self.sync_table();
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

    /// Lets `change` put threat on the table, if the source is alive and the NPC takes any.
    pub(crate) fn take_threat(
        &mut self,
        source: Actor,
        reason: ThreatReason,
        change: impl FnOnce(&mut ThreatTable<Actor>, Time) -> f64,
    ) -> f64 {
        let Some(amount) = self.admit(source, change) else { return 0.0 };
        let fought = reason != ThreatReason::Proximity;
        if reason == ThreatReason::Taunt {
            self.event(EventKind::Taunt { source });
        }
        if amount != 0.0 {
            self.event(EventKind::Threat { source, amount, reason });
        }
        if self.npc.pack().is_some() || !self.npc.summons().is_empty() {
            self.effect(Effect::Share { source, fought });
        }
        amount
    }

    /// Takes on a friend's enemy.
    pub(crate) fn hear_of(&mut self, source: Actor, fought: bool) {
        self.admit(source, |table, now| table.hear_of(source, fought, now));
    }

    /// Changes what is already on the table, and tells of each value that moves.
    pub(crate) fn edit_threat<R>(
        &mut self,
        edit: impl FnOnce(&mut ThreatTable<Actor>, Time) -> R,
    ) -> Option<R> {
        let before: Vec<_> =
            if self.wants(EventFilter::THREAT) { self.threat().collect() } else { Vec::new() };
        let result = edit(&mut self.npc.fight.as_mut()?.table, self.world.now);
        for ThreatEntry { source, value, .. } in before {
            let amount = self.npc.table().map_or(0.0, |table| table.value_of(source, self.now())) - value;
            if amount != 0.0 {
                self.event(EventKind::Threat { source, amount, reason: ThreatReason::Script });
            }
        }
        self.threat_changed = true;
        Some(result)
    }

    /// `None` unless the source ends up on the table.
    fn admit<R>(
        &mut self,
        source: Actor,
        change: impl FnOnce(&mut ThreatTable<Actor>, Time) -> R,
    ) -> Option<R> {
        let record =
            self.world.actors.living(source).filter(|_| source != self.me() && self.takes_threat())?;
        let (now, idle) = (self.now(), self.npc.is_calm());
        let fight = self.npc.fight(&self.profile.threat);
        let known = fight.table.contains(source);
        let result = change(&mut fight.table, now);
        if !known {
            fight.table.contains(source).then_some(())?;
            fight.table.set_standing(source, record.standing());
        }
        if let Some(retreat) = &mut fight.retreat {
            retreat.calm_since = now;
        } else if idle {
            fight.tended_at = now;
        }
        self.threat_changed |= !known || fight.table.sources().len() > 1;
        Some(result)
    }

    /// Brings forgetting, the target and the state up to date, before the tree runs.
    pub(in crate::npc) fn upkeep(&mut self) {
        let (world, senses, at) = (self.world, self.senses, self.npc.at);
        self.tend();
        let Some(fight) = self.npc.fight.as_deref_mut() else { return };
        fight.table.forget_lapsed(world.now, |source| {
            let distance = world.position_of(senses, source)?.distance(at);
            let standing = match world.actors.get(source)?.standing() {
                Standing::Hidden => Standing::Hidden,
                _ if fight.unreachable.iter().any(|&(blocked, _)| blocked == source) => Standing::Unreachable,
                standing => standing,
            };
            Some(Presence::at(distance).standing(standing).kept(fight.kept.contains(&source)))
        });
        if fight.table.is_empty() && self.npc.state == NpcState::Combat {
            // Or its leashing would send home a pack that is still fighting.
            fight.kept.clone().into_iter().for_each(|source| self.hear_of(source, true));
        }
        let Some(fight) = self.npc.fight.as_deref() else { return };
        let is_duel = self.npc.state == NpcState::Combat
            && fight
                .table
                .uncontested()
                .is_some_and(|foe| Some(foe) == self.npc.target && fight.held[..] == [foe]);
        if !is_duel || world.events.contains(EventFilter::THREAT) {
            self.choose_target();
        }
        self.give_up_if_blocked();
    }

    pub(crate) fn choose_target(&mut self) {
        self.threat_changed = false;
        let (now, at, home) = (self.now(), self.npc.at, self.npc.home);
        let Some(fight) = self.npc.fight.as_deref_mut() else { return };
        let reason = fight.table.choose(now).map_or(SwitchReason::Acquired, |change| change.reason);
        let (chosen, empty) = (fight.table.target(), fight.table.is_empty());
        fight.only_hidden_since =
            (chosen.is_none() && !empty).then(|| fight.only_hidden_since.unwrap_or(now));
        let waited = |since: Time| now >= since.after(self.profile.leash.unreachable_after);
        let hopeless = empty || fight.only_hidden_since.is_some_and(waited);
        match self.npc.state {
            _ if self.profile.chooses_target => {}
            NpcState::Leashing
                if chosen.is_some() && self.profile.leash.allows_reengaging(at.distance(home)) =>
            {
                fight.retreat = None;
                self.interrupt(Interrupt::Reengage);
                self.set_state(NpcState::Combat);
                self.retarget(chosen, SwitchReason::Acquired);
            }
            NpcState::Combat => {
                self.retarget(chosen, reason);
                if hopeless {
                    self.give_up(LeashReason::NoTargets);
                }
            }
            NpcState::Idle | NpcState::Patrol if chosen.is_some() => {
                self.engage();
                self.retarget(chosen, reason);
            }
            _ if hopeless => fight.table.clear(),
            _ => {}
        }
        self.sync_table();
    }

    fn engage(&mut self) {
        if self.npc.roves && self.state().is_peaceful() {
            self.npc.home = self.npc.at;
        }
        self.set_state(NpcState::Combat);
    }

    #[inline]
    pub(super) fn retarget(&mut self, target: Option<Actor>, reason: SwitchReason) {
        let old = std::mem::replace(&mut self.npc.target, target);
        if old != target {
            self.event(EventKind::Target { target, old, reason });
        }
    }

    /// Tells the director whom the NPC has begun or ceased to hold, and the host of the table's events.
    pub(crate) fn sync_table(&mut self) {
        let (me, target, now) = (self.me(), self.npc.target, self.now());
        let tells = self.wants(EventFilter::THREAT);
        let Some(fight) = self.npc.fight.as_deref_mut() else { return };
        let is_as_held = fight.table.sources().len() == fight.held.len()
            && fight.table.sources().zip(&fight.held).all(|(source, &held)| source == held)
            && target.is_none_or(|target| fight.held.contains(&target));
        if !is_as_held {
            let wanted = fight.table.sources().chain(target.filter(|&target| !fight.table.contains(target)));
            let released = fight.held.iter().filter(|&&held| wanted.clone().all(|each| each != held));
            self.out.outputs.extend(released.map(|&actor| (me, Output::Release(actor))));
            let taken = wanted.clone().filter(|each| !fight.held.contains(each));
            self.out.outputs.extend(taken.map(|actor| (me, Output::Hold(actor))));
            fight.held.clear();
            fight.held.extend(wanted);
        }
        let was_wary = std::mem::replace(&mut self.npc.wary, !fight.table.is_empty());
        if tells {
            let highest = fight.table.highest(now);
            match (std::mem::replace(&mut fight.highest, highest), highest) {
                (old, Some(source)) if old != highest => self.event(EventKind::NewHighest { source }),
                (_, None) if was_wary => self.event(EventKind::ThreatEmpty),
                _ => {}
            }
        }
    }
}

//! Giving up a fight, going home, and the reset.

use glam::Vec3;

use super::Context;
use crate::base::actor::Actor;
use crate::base::state::NpcState;
use crate::host::event::EventKind;
use crate::host::{Goal, Progress};
use crate::npc::{Effect, Interrupt, Npc, Output};
use crate::rules::leash::{Leash, LeashReason, LeashRules, Retreat};
use crate::rules::threat::{SwitchReason, ThreatReason};

impl Npc {
    #[inline]
    pub fn leash(&self, rules: &LeashRules) -> Leash {
        let rules = LeashRules { can_leash: rules.can_leash && self.route().is_none(), ..*rules };
        Leash {
            rules,
            home: self.leash_centre(),
            at: self.at,
            retreat: self.fight.as_ref().and_then(|f| f.retreat),
        }
    }

    pub fn set_anchor(&mut self, at: Vec3) {
        self.anchor = at;
        if !self.roves || self.state.is_peaceful() {
            self.home = at;
        }
    }

    #[inline]
    fn leash_centre(&self) -> Vec3 {
        if self.roves && self.state.is_peaceful() { self.at } else { self.home }
    }
}

impl Context<'_> {
    /// The NPC's leash as it stands.
    #[inline]
    pub fn leash(&self) -> Leash {
        self.npc.leash(&self.profile.leash)
    }

    /// Whether an actor stands where the NPC could chase it without leashing.
    pub fn is_within_leash(&self, actor: Actor) -> bool {
        let at = self.world.position_of(self.senses, actor);
        at.is_some_and(|at| !self.is_beyond_leash(at))
    }

    /// Begins leashing if a fight has drawn the NPC too far from home. Returns whether it did.
    #[inline]
    pub fn check_leash(&mut self) -> bool {
        self.state() == NpcState::Combat
            && self.is_beyond_leash(self.npc.at)
            && self.begin_leash(LeashReason::Distance)
    }

    /// Begins leashing, which aborts every running task. Returns false if it has already begun, or
    /// if the NPC has a route.
    pub fn begin_leash(&mut self, reason: LeashReason) -> bool {
        let begun = self.latch(reason);
        if begun {
            self.interrupt(Interrupt::Leash);
        }
        begun
    }

    /// Leashes the NPC without aborting the caller, and walks it to within `radius` of home. Call it
    /// at every tick. It is done once the NPC has arrived, or been teleported, and has reset.
    pub fn walk_home(&mut self, radius: f32) -> Progress {
        if self.latch(LeashReason::Script) {
            self.npc.fight(&self.profile.threat).retreat.iter_mut().for_each(|retreat| retreat.chosen = true);
        }
        if self.state() != NpcState::Leashing {
            return Progress::Failed;
        }
        // With no path home it keeps asking, until the leash runs out of patience.
        if self.own_order().is_some_and(|order| order.progress == Progress::Failed) {
            self.stop();
        }
        let progress = self.go(Goal::Point(self.npc.home.into()), radius, 1.0);
        if let Some(order) = self.npc.order.as_mut().filter(|order| Some(order.owner) == self.task) {
            order.homing = true;
        }
        if progress != Progress::Done && !self.is_stuck() {
            return Progress::Underway;
        }
        self.stop();
        if progress != Progress::Done {
            self.teleport_home();
        }
        self.reset();
        Progress::Done
    }

    /// The retreat, while a task that began it is walking the NPC home.
    pub(in crate::npc) fn chosen_retreat(&self) -> Option<&Retreat> {
        let is_homing = self.npc.order.as_ref().is_some_and(|order| order.homing);
        self.npc.fight.as_ref().filter(|_| is_homing)?.retreat.as_ref().filter(|retreat| retreat.chosen)
    }

    #[inline]
    fn is_beyond_leash(&self, at: Vec3) -> bool {
        self.profile.leash.is_beyond(at.distance(self.npc.leash_centre())) && self.npc.route().is_none()
    }

    fn latch(&mut self, reason: LeashReason) -> bool {
        if self.npc.route().is_some() || !(self.state().is_peaceful() || self.state() == NpcState::Combat) {
            return false;
        }
        let (now, distance) = (self.now(), self.npc.at.distance(self.npc.home));
        self.event(EventKind::Leash { reason, distance });
        self.set_state(NpcState::Leashing);
        self.disengage();
        self.cancel_casts(|cast| cast.owner.is_none());
        let fight = self.npc.fight(&self.profile.threat);
        (fight.retreat, fight.tended_at) = (Some(Retreat::new(reason, distance, now)), now);
        if self.npc.pack().is_some() && reason != LeashReason::Pack {
            self.effect(Effect::Leashed);
        }
        true
    }

    /// Ends the fight: by leashing, or on the spot for an NPC with a route.
    pub(super) fn give_up(&mut self, reason: LeashReason) {
        if !self.begin_leash(reason) {
            self.disengage();
            self.npc.state = NpcState::Idle;
        }
    }

    /// Clears threat and target, and all that hangs on them.
    pub(crate) fn disengage(&mut self) {
        self.retarget(None, SwitchReason::Disengaged);
        (self.npc.target_key, self.npc.has_threat_key) = (None, false);
        if let Some(fight) = self.npc.fight.as_deref_mut() {
            fight.table.clear();
            fight.table.choose(self.world.now);
            fight.unreachable.clear();
            fight.kept.clear();
            (fight.retreat, fight.blocked_since, fight.only_hidden_since) = (None, None, None);
            fight.answered_call = false;
        }
        self.sync_table();
    }

    /// Pays what has built up since the last think: health while leashing, and the threat trickle.
    pub(super) fn tend(&mut self) {
        let (now, rules) = (self.now(), &self.profile.threat);
        let Some(fight) = self.npc.fight.as_deref_mut() else { return };
        let tended_at = std::mem::replace(&mut fight.tended_at, now);
        if let Some(retreat) = &mut fight.retreat {
            retreat.track(self.npc.at.distance(self.npc.home), now);
            let share = (self.profile.leash.regen * now.since(tended_at)).min(1.0);
            if share > 0.0 {
                self.output(Output::RestoreHealth(share));
            }
        } else if rules.trickle && now > tended_at {
            let amount = rules.trickle_per_second * now.since(tended_at);
            for index in 0..fight.held.len() {
                let source = self.npc.fight(rules).held[index];
                if self.has_threat_from(source)
                    && self.distance_to(source).is_some_and(|d| d <= rules.trickle_radius)
                {
                    self.add_threat(source, amount, ThreatReason::Proximity);
                }
            }
        }
        self.recheck_paths();
    }

    #[inline]
    pub(in crate::npc) fn is_stuck(&self) -> bool {
        let retreat = self.npc.fight.as_ref().and_then(|fight| fight.retreat.as_ref());
        retreat.is_some_and(|retreat| retreat.is_stuck(&self.profile.leash, self.now()))
    }

    pub(in crate::npc) fn teleport_home(&mut self) {
        let home = self.npc.leash_centre();
        self.output(Output::Teleport(home));
        self.locate(home.into());
    }

    pub(in crate::npc) fn reset(&mut self) {
        self.set_state(NpcState::Resetting);
        self.event(EventKind::ResetBegin);
        self.disengage();
        for (key, declared) in self.npc.keys.iter_mut().zip(&self.profile.program.keys) {
            if !declared.outlives_reset {
                key.clone_from(&declared.initial);
            }
        }
        if self.npc.roves {
            self.npc.home = self.npc.anchor;
        }
        self.output(Output::Face(self.npc.facing));
        if self.profile.leash.reset_health {
            self.output(Output::RestoreHealth(1.0));
            self.healed = true;
        }
        self.effect(Effect::Reset);
        self.was_reset = true;
        self.event(EventKind::ResetComplete);
        self.set_state(NpcState::Idle);
    }
}

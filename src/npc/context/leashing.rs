//! The leash, and the walk home.

use glam::Vec3;

use super::Context;
use crate::base::actor::Actor;
use crate::base::state::NpcState;
use crate::host::{Goal, Progress};
use crate::npc::{HostCommand, Interrupt, Npc, World, state_machine};
use crate::rules::bounds::Bounds;
use crate::rules::leash::{AfterFight, Leash, LeashReason, LeashRules, Retreat};

impl Npc {
    #[inline]
    pub fn leash(&self, rules: &LeashRules) -> Leash {
        let rules =
            LeashRules { can_leash: rules.can_leash && self.is_tethered() && !self.is_displaced(), ..*rules };
        Leash { rules, home: self.leash_centre(), at: self.at, retreat: self.retreat().copied() }
    }

    pub fn set_anchor(&mut self, at: Vec3) {
        self.anchor = at;
        if !self.home_follows || self.state.is_peaceful() {
            self.home = at;
        }
    }

    #[inline]
    fn leash_centre(&self) -> Vec3 {
        if self.is_roving() && self.state.is_peaceful() { self.at } else { self.home }
    }

    /// Whether its home is wherever a fight begins. A pet's is with its owner.
    #[inline]
    pub fn is_roving(&self) -> bool {
        self.home_follows && self.owner().is_none()
    }

    /// Its room, or its pack's.
    #[inline]
    pub fn bounds<'a>(&'a self, world: &'a World) -> Option<&'a Bounds> {
        let own = self.assignment.as_ref().filter(|own| own.route.is_none())?;
        own.bounds.as_ref().or_else(|| world.pack_settings.get(&**own.pack.as_ref()?)?.bounds.as_ref())
    }

    /// Why it would leash if it fought at this place, if it would.
    #[inline(always)]
    pub fn overstep(&self, at: Vec3, world: &World) -> Option<LeashReason> {
        if self.bounds(world).is_some_and(|room| !room.contains(at.into(), world.up)) {
            return Some(LeashReason::Bounds);
        }
        let is_beyond =
            world.profiles[self.profile as usize].leash.is_beyond(at.distance(self.leash_centre()));
        (is_beyond && self.is_tethered()).then_some(LeashReason::Distance)
    }

    #[inline]
    fn is_tethered(&self) -> bool {
        self.route().is_none() && !self.fight.as_ref().is_some_and(|fight| fight.band.summoner_fights)
    }

    #[inline]
    fn is_displaced(&self) -> bool {
        self.fight.as_ref().is_some_and(|fight| fight.is_displaced)
    }
}

impl Context<'_> {
    /// The NPC's leash as it stands.
    #[inline]
    pub fn leash(&self) -> Leash {
        self.dependencies.note_read();
        self.npc.leash(&self.profile.leash)
    }

    /// Whether an actor stands where the NPC could chase it without leashing.
    pub fn is_within_leash(&self, actor: Actor) -> bool {
        let at = self.world.position_of(self.host(), actor);
        at.is_some_and(|at| self.npc.overstep(at, self.world).is_none())
    }

    /// Whether the NPC could fight at a place without leashing.
    pub fn is_place_within_leash(&self, place: [f32; 3]) -> bool {
        self.dependencies.note_read();
        self.npc.overstep(place.into(), self.world).is_none()
    }

    /// Begins leashing if a fight has drawn the NPC too far from home. Returns whether it did.
    #[inline]
    pub fn check_leash(&mut self) -> bool {
        self.state() == NpcState::Combat
            && self.reason_to_leash().is_some_and(|reason| self.begin_leash(reason))
    }

    #[inline(always)]
    fn reason_to_leash(&self) -> Option<LeashReason> {
        let reason = self.npc.overstep(self.npc.at, self.world)?;
        let runs_back =
            self.npc.is_displaced() && self.target().is_some_and(|target| self.is_within_leash(target));
        (!runs_back && !self.is_controlled(None)).then_some(reason)
    }

    /// The limits that hold whether or not the tree checks the leash.
    #[inline]
    pub(in crate::npc) fn check_room_and_time(&mut self) {
        if self.state() != NpcState::Combat || self.npc.route().is_some() {
            return;
        }
        let rules = &self.profile.leash;
        if self.npc.is_displaced()
            && self.npc.overstep(self.npc.at, self.world).is_none()
            && !rules.is_soft(self.npc.at.distance(self.npc.home))
        {
            self.npc.fight(&self.profile.threat).is_displaced = false;
        }
        if self.npc.bounds(self.world).is_some() && self.reason_to_leash() == Some(LeashReason::Bounds) {
            self.begin_leash(LeashReason::Bounds);
        } else if rules.give_up_after > 0.0
            && let Some(fight) = &self.npc.fight
            && let Some(since) = fight.last_damage.max(fight.band.last_damage)
            && self.now() >= since.after(rules.give_up_after)
        {
            state_machine::give_up(self, LeashReason::Timeout);
        }
    }

    /// Whether it goes on from where it stands when no one is left to fight.
    pub(crate) fn resumes(&self) -> bool {
        self.profile.leash.after_fight == AfterFight::Resume || self.npc.owner().is_some()
    }

    pub(in crate::npc) fn make_home_with(&mut self, owner: Actor) {
        if let Some(at) = self.world.position_of(self.host(), owner) {
            self.npc.home = at;
        }
    }

    /// Begins leashing, which aborts every running task. Returns false if it has already begun, or
    /// if the NPC has a route.
    pub fn begin_leash(&mut self, reason: LeashReason) -> bool {
        let begun = state_machine::begin_leash(self, reason);
        if begun {
            self.interrupt(Interrupt::Leash);
        }
        begun
    }

    /// Leashes the NPC without aborting the caller, and walks it to within `radius` of home. Call it
    /// at every tick. It is done once the NPC has arrived, or been teleported, and has reset.
    pub fn walk_home(&mut self, radius: f32) -> Progress {
        self.walk_home_at(radius, 1.0)
    }

    /// As [`Context::walk_home`], at a share of full speed.
    pub fn walk_home_at(&mut self, radius: f32, speed_factor: f32) -> Progress {
        if state_machine::begin_leash(self, LeashReason::Script)
            && let Some(retreat) = &mut self.npc.fight(&self.profile.threat).retreat
        {
            retreat.chosen = true;
        }
        if self.state() != NpcState::Leashing {
            return Progress::Failed;
        }
        // With no path home it keeps asking, until the leash runs out of patience.
        if self.own_order().is_some_and(|order| order.progress == Progress::Failed) {
            self.stop();
        }
        let progress = self.go(Goal::Point(self.npc.home.into()), radius, speed_factor);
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
        state_machine::reset(self);
        Progress::Done
    }

    /// The retreat, while a task that began it is walking the NPC home.
    pub(in crate::npc) fn chosen_retreat(&self) -> Option<&Retreat> {
        let is_homing = self.npc.order.as_ref().is_some_and(|order| order.homing);
        self.npc.retreat().filter(|retreat| is_homing && retreat.chosen)
    }

    #[inline]
    pub(in crate::npc) fn is_stuck(&self) -> bool {
        self.npc.retreat().is_some_and(|retreat| retreat.is_stuck(&self.profile.leash, self.now()))
    }

    pub(in crate::npc) fn teleport_home(&mut self) {
        let home = self.npc.leash_centre();
        self.send(HostCommand::Teleport(home));
        self.locate(home.into());
    }
}

//! The leash, and the walk home.

use super::Context;
use crate::base::{Actor, NpcState};
use crate::host::{Goal, Progress};
use crate::npc::{HostCommand, Interrupt, home, state_machine};
use crate::rules::{AfterFight, Leash, LeashReason, Retreat};

/// A chase leads away if it is within 45 degrees of straight out.
const AWAY_COSINE: f32 = std::f32::consts::FRAC_1_SQRT_2;

impl Context<'_> {
    /// The NPC's leash as it stands.
    #[inline]
    pub fn leash(&self) -> Leash {
        self.outside().npc.leash(&self.profile.leash)
    }

    /// The share of its speed at which it chases an actor. The soft zone slows only a chase that leads away from home,
    /// so that it lets a player flee, and not run rings round the NPC.
    #[inline]
    pub(crate) fn pursuit_factor(&self, of: Actor) -> f32 {
        let factor = if self.state() == NpcState::Combat { self.leash().pursuit_factor() } else { 1.0 };
        let leads_away = |place: [f32; 3]| {
            let (way, outward) = (glam::Vec3::from(place) - self.npc.at, self.npc.at - self.npc.home);
            way.dot(outward) >= AWAY_COSINE * way.length() * outward.length()
        };
        if factor == 1.0 || self.position_of(of).is_none_or(leads_away) { factor } else { 1.0 }
    }

    /// Whether an actor stands where the NPC could chase it without leashing.
    pub fn is_within_leash(&self, actor: Actor) -> bool {
        let at = self.world.position_of(self.host(), actor);
        at.is_some_and(|at| self.npc.overstep(at, self.world).is_none())
    }

    /// Whether the NPC could fight at a place without leashing.
    pub(crate) fn is_place_within_leash(&self, place: [f32; 3]) -> bool {
        self.outside().npc.overstep(place.into(), self.world).is_none()
    }

    /// Begins leashing if a fight has drawn the NPC too far from home. Returns whether it did.
    #[inline]
    pub(crate) fn check_leash(&mut self) -> bool {
        self.state() == NpcState::Combat
            && home::reason_to_leash(self).is_some_and(|reason| self.begin_leash(reason))
    }

    /// Whether it goes on from where it stands when no one is left to fight.
    pub(crate) fn resumes(&self) -> bool {
        self.profile.leash.after_fight == AfterFight::Resume || self.npc.owner().is_some()
    }

    /// Begins leashing, which aborts every running task. Returns false if it has already begun, or
    /// if the NPC has a route.
    pub(crate) fn begin_leash(&mut self, reason: LeashReason) -> bool {
        let begun = state_machine::begin_leash(self, reason);
        if begun {
            self.interrupt(Interrupt::Leash);
        }
        begun
    }

    /// Leashes the NPC without aborting the caller, and walks it to within `radius` of home at a share of full speed. Call
    /// it at every tick. It is done once the NPC has arrived, or been teleported, and has reset.
    pub(crate) fn walk_home(&mut self, radius: f32, speed_factor: f32) -> Progress {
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

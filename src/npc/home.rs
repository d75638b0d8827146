//! Where an NPC's home is, and whether a fight has drawn it too far from there. Nothing else decides either.
//!
//! Home is with its owner or its summoner if it has one. For one that walks points or follows, it is where the fight
//! began. For the rest it is the spawn.

use glam::Vec3;

use super::{Context, Npc, World, state_machine};
use crate::base::{Actor, NpcState};
use crate::host::Progress;
use crate::rules::{Bounds, Leash, LeashReason, LeashRules};

/// A pet that is this many leash radii from its owner is brought to her.
const LEFT_BEHIND: f32 = 1.5;

impl Npc {
    /// The actor that its home is with.
    #[inline]
    pub fn master(&self) -> Option<Actor> {
        let own = self.assignment.as_ref()?;
        own.owner.or(own.summoner.filter(|_| !own.is_ambusher && own.pack.is_none()))
    }

    /// Whether its home is wherever a fight begins.
    #[inline]
    pub fn is_roving(&self) -> bool {
        self.home_follows && self.master().is_none()
    }

    pub fn set_anchor(&mut self, at: Vec3) {
        if let Some(own) = self.assignment.as_mut().filter(|own| own.pack.is_some()) {
            own.placed_at.get_or_insert(self.anchor);
        }
        self.anchor = at;
        if !self.home_follows || self.state.is_peaceful() {
            self.home = at;
        }
    }

    #[inline]
    pub fn leash_centre(&self) -> Vec3 {
        if self.is_roving() && self.state.is_peaceful() { self.at } else { self.home }
    }

    #[inline]
    pub fn leash(&self, rules: &LeashRules) -> Leash {
        let is_let_off = self.fight.as_ref().is_some_and(|fight| fight.is_let_off);
        let rules =
            LeashRules { can_leash: rules.can_leash && self.route().is_none() && !is_let_off, ..*rules };
        Leash { rules, home: self.leash_centre(), at: self.at, retreat: self.retreat().copied() }
    }

    /// Its room, or its pack's.
    #[inline]
    pub fn bounds<'a>(&'a self, world: &'a World) -> Option<&'a Bounds> {
        let own = self.assignment.as_ref().filter(|own| own.route.is_none() && own.owner.is_none())?;
        own.bounds.as_ref().or_else(|| world.pack_settings.get(&**own.pack.as_ref()?)?.bounds.as_ref())
    }

    /// Which limit a place is beyond, if any.
    #[inline(always)]
    pub fn overstep(&self, at: Vec3, world: &World) -> Option<LeashReason> {
        if self.bounds(world).is_some_and(|room| !room.contains(at.into(), world.up)) {
            return Some(LeashReason::Bounds);
        }
        let is_beyond =
            world.profiles[self.profile as usize].leash.is_beyond(at.distance(self.leash_centre()));
        (is_beyond && self.route().is_none()).then_some(LeashReason::Distance)
    }
}

/// At the start of a think: moves its home to its master, and brings a pet that has been left behind.
#[inline]
pub(super) fn follow_master(cx: &mut Context) {
    let Some(at) = cx.npc.master().and_then(|master| cx.world.position_of(cx.host(), master)) else { return };
    cx.npc.home = at;
    let rules = &cx.profile.leash;
    let cut_off_since = cx.npc.assignment.as_ref().and_then(|own| own.cut_off_since);
    let is_lost = cx.npc.at.distance(at) > LEFT_BEHIND * rules.radius
        || cut_off_since.is_some_and(|since| cx.now() >= since.after(rules.unreachable_after));
    if is_lost && cx.npc.owner().is_some() && cx.npc.route().is_none() && !cx.is_controlled(None) {
        cx.npc.assignment_mut().cut_off_since = None;
        cx.notice(cx.npc.owner(), "was left behind by {}, and was brought there");
        if let Some(order) = cx.npc.order {
            cx.release_move(order.owner);
        }
        cx.teleport_home();
    }
}

/// Learns from a pet's move, outside a fight, whether it has lost the way to its owner.
#[inline]
pub(super) fn note_walk(cx: &mut Context, progress: Progress) {
    let (now, is_peaceful) = (cx.now(), cx.state().is_peaceful());
    let Some(own) = cx.npc.quietly().assignment.as_mut().filter(|own| own.owner.is_some()) else { return };
    match progress {
        Progress::Failed if is_peaceful => _ = own.cut_off_since.get_or_insert(now),
        Progress::Done => own.cut_off_since = None,
        _ => {}
    }
}

/// Why the NPC must leash where it stands, if it must.
#[inline(always)]
pub(super) fn reason_to_leash(cx: &Context) -> Option<LeashReason> {
    cx.npc
        .overstep(cx.npc.at, cx.world)
        .filter(|&reason| !cx.is_controlled(None) && !may_stay_out(cx, reason))
}

/// Whether it is on its way in to a fight that is where it may be, and is not being drawn away.
#[inline(never)]
fn may_stay_out(cx: &Context, reason: LeashReason) -> bool {
    let Some(fight) = cx.npc.fight.as_deref() else { return false };
    let had_no_choice = reason == LeashReason::Bounds || fight.is_displaced || cx.npc.master().is_some();
    fight.band.covers_target
        || (had_no_choice && cx.target().is_some_and(|target| cx.is_within_leash(target)))
}

/// Whether it has stepped or been shoved out of its room, with its target still inside.
pub(super) fn must_walk_back_in(cx: &Context) -> bool {
    cx.npc.bounds(cx.world).is_some()
        && cx.state() == NpcState::Combat
        && cx.npc.overstep(cx.npc.at, cx.world) == Some(LeashReason::Bounds)
        && may_stay_out(cx, LeashReason::Bounds)
}

/// At each think of a fight: the limits that hold whether or not the tree checks the leash.
#[inline]
pub(super) fn check_limits(cx: &mut Context) {
    if cx.state() != NpcState::Combat || cx.npc.route().is_some() {
        return;
    }
    let rules = &cx.profile.leash;
    let overstep = cx.npc.overstep(cx.npc.at, cx.world);
    let is_let_off = overstep.is_some_and(|reason| may_stay_out(cx, reason));
    let is_inside = overstep.is_none() && !rules.is_soft(cx.npc.at.distance(cx.npc.home));
    let fight = cx.npc.fight(&cx.profile.threat);
    fight.is_displaced &= !is_inside;
    fight.is_let_off = is_let_off || fight.is_displaced;
    let last_damage = fight.last_damage.max(fight.band.last_damage);
    if overstep == Some(LeashReason::Bounds) && reason_to_leash(cx).is_some() {
        cx.begin_leash(LeashReason::Bounds);
    } else if rules.give_up_after > 0.0
        && last_damage.is_some_and(|since| cx.now() >= since.after(rules.give_up_after))
    {
        state_machine::give_up(cx, LeashReason::Timeout);
    }
}

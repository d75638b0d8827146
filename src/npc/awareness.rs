//! What an NPC's `senses` let it notice at peace, and its losing sight of a target.

use serde::{Deserialize, Serialize};

use super::{Context, Message, agenda};
use crate::base::{Actor, NpcState, Signal, Time};

/// Awareness takes this many times `notice_after` to fade from full.
const FADING: f64 = 2.0;
/// One look counts for no more seconds than this, as the service that makes it may not have been running.
const LONGEST_LOOK: f64 = 1.0;

/// Someone whom the NPC has begun to notice.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glimpse {
    pub who: Actor,
    /// From 0 to 1, as of `at`.
    pub level: f64,
    at: Time,
    is_in_sight: bool,
}

impl Context<'_> {
    /// Whether it takes note of a hostile that it has a line of sight to, at this distance. Follow a round of these
    /// with [`Context::end_look`].
    #[inline(always)]
    pub(crate) fn notices(&mut self, other: Actor, distance: f32) -> bool {
        self.profile.senses.is_none() || self.notices_by_senses(other, distance)
    }

    #[cold]
    fn notices_by_senses(&mut self, other: Actor, distance: f32) -> bool {
        let Some(senses) = self.profile.senses else { return true };
        if self.state() == NpcState::Combat || self.has_threat_from(other) {
            return true;
        }
        let is_in_view = |place| self.is_in_cone(self.me(), place, senses.field_of_view);
        if !self.position_of(other).is_some_and(is_in_view) {
            return false;
        }
        if senses.notice_after == 0.0 {
            return true;
        }
        let now = self.now();
        let nearness = 2.0 - f64::from((distance / self.aggro_radius()).min(1.0));
        let glimpses = &mut self.npc.memory_mut().glimpses;
        let Some(glimpse) = glimpses.iter_mut().find(|glimpse| glimpse.who == other) else {
            glimpses.push(Glimpse { who: other, level: 0.0, at: now, is_in_sight: true });
            return false;
        };
        if glimpse.is_in_sight {
            glimpse.level += nearness * now.since(glimpse.at).min(LONGEST_LOOK) / senses.notice_after;
        } else {
            glimpse.level -= now.since(glimpse.at) / (FADING * senses.notice_after);
        }
        *glimpse = Glimpse { level: glimpse.level.clamp(0.0, 1.0), at: now, is_in_sight: true, ..*glimpse };
        glimpse.level == 1.0
    }

    /// Awareness of those who were not seen this time fades.
    #[inline(always)]
    pub(crate) fn end_look(&mut self) {
        if let Some(senses) = &self.profile.senses {
            self.fade_glimpses(senses.notice_after);
        }
    }

    #[cold]
    fn fade_glimpses(&mut self, notice_after: f64) {
        if self.npc.memory().is_some_and(|memory| !memory.glimpses.is_empty()) {
            let now = self.now();
            self.npc.memory_mut().glimpses.retain_mut(|glimpse| {
                if glimpse.at < now {
                    glimpse.level -= now.since(glimpse.at) / (FADING * notice_after);
                    (glimpse.at, glimpse.is_in_sight) = (now, false);
                }
                glimpse.is_in_sight || glimpse.level > 0.0
            });
        }
    }

    /// From 0 to 1, which is someone whom it is fighting.
    pub(super) fn awareness_of(&self, other: Actor) -> f64 {
        if self.has_threat_from(other) || self.target() == Some(other) {
            return 1.0;
        }
        let mut glimpses = self.npc.memory().into_iter().flat_map(|memory| &memory.glimpses);
        glimpses.find(|glimpse| glimpse.who == other).map_or(0.0, |glimpse| glimpse.level)
    }

    /// Whether a place is in a cone in front of an actor that is so many degrees wide in all.
    pub(crate) fn is_in_cone(&self, actor: Actor, place: [f32; 3], degrees: f64) -> bool {
        let (Some(at), Some(facing)) = (self.position_of(actor), self.facing_of(actor)) else { return false };
        let off_centre = (self.up().bearing(at, place) - facing + 180.0).rem_euclid(360.0) - 180.0;
        f64::from(off_centre.abs()) <= degrees / 2.0
    }
}

/// At the end of a think of an NPC whose content names `LostSight`.
pub(super) fn watch_target(cx: &mut Context) {
    let is_seen = |cx: &Context, actor| !cx.is_lost(actor) && cx.can_see(actor);
    let target = cx.target().filter(|&target| is_seen(cx, target));
    let seen = target.and_then(|target| Some((target, cx.position_of(target)?)));
    let before = cx.npc.memory().and_then(|memory| memory.last_seen);
    if seen == before {
        return;
    }
    cx.npc.memory_mut().last_seen = seen;
    let Some((who, at)) = before.filter(|&(who, _)| cx.is_alive(who)) else { return };
    // One that picks by sight also loses a target that walks out of range.
    let is_out_of_range =
        cx.profile.chooses_target && cx.target().is_none() && !cx.npc.in_sight().contains(&who);
    if !is_seen(cx, who) || is_out_of_range {
        agenda::enqueue(cx, Signal::LostSight, Message { who: Some(who), value: None, at: Some(at) }, 0);
    }
}

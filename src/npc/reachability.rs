//! Which of its enemies an NPC has no path to. It remembers that from one fight to the next.

use glam::Vec3;

use super::Context;
use crate::base::{Actor, Time};
use crate::host::{Goal, Progress};

/// Seconds until the first new try. Each failure doubles that.
const RETRY_SECONDS: f64 = 10.0;
/// The same, when the host says that there is a path.
const DISTRUST_SECONDS: f64 = 1.0;
/// One who has gone this far may have a path again.
const MOVED_METRES: f32 = 2.0;

#[derive(Clone, Copy)]
pub(crate) struct NoPath {
    pub actor: Actor,
    /// Where the actor stood, unless a save does not say.
    pub at: Option<Vec3>,
    pub found_at: Time,
    /// How many tries have failed, after the first.
    pub retries: u8,
    /// Whether it ranked as unreachable at the last think.
    pub is_blocked: bool,
    /// The NPC has leashed, so sight alone does not pull it there again.
    pub is_shunned: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Reachability {
    pub no_paths: Vec<NoPath>,
    /// When chases began to fail, unless one has found a path since.
    pub blocked_since: Option<Time>,
    /// When a chase first failed, and its radius. Only as near a chase or a blow clears it, and hanging back does not.
    pub thwarted: Option<(Time, f32)>,
    /// How near its tree last asked to come to its target, or failing that the range of its last ability.
    pub move_radius: Option<f32>,
    pub cast_range: Option<f32>,
}

impl Reachability {
    pub fn is_unreachable(&self, actor: Actor) -> bool {
        self.no_paths.iter().any(|each| each.actor == actor && each.is_blocked)
    }

    pub fn reach(&self) -> Option<f32> {
        self.move_radius.or(self.cast_range)
    }

    pub fn end_fight(&mut self) {
        // What it remembers is judged by the chase that failed.
        self.move_radius = self.thwarted.take().map(|(_, radius)| radius).or(self.move_radius);
        self.blocked_since = None;
        for each in &mut self.no_paths {
            each.is_shunned |= each.is_blocked;
        }
    }

    fn add(&mut self, actor: Actor, at: Option<Vec3>, now: Time) {
        match self.no_paths.iter_mut().find(|each| each.actor == actor) {
            Some(known) if known.is_blocked => known.at = at,
            Some(known) => {
                *known = NoPath {
                    at,
                    found_at: now,
                    retries: known.retries.saturating_add(1),
                    is_blocked: true,
                    ..*known
                }
            }
            None => self.no_paths.push(NoPath {
                actor,
                at,
                found_at: now,
                retries: 0,
                is_blocked: true,
                is_shunned: false,
            }),
        }
    }
}

impl NoPath {
    /// Whether there is still no path, or `None` if what was found no longer counts.
    fn still_holds(&self, cx: &Context, for_sight: bool) -> Option<bool> {
        let at = cx.world.position_of(cx.host(), self.actor)?;
        let has_moved =
            self.at.is_some_and(|was| was.distance(at) >= MOVED_METRES * cx.world.units_per_metre);
        let waits =
            |first: f64| cx.now() < self.found_at.after(first * f64::from(1u32 << self.retries.min(16)));
        let reach = needed_radius(cx).or(cx.npc.fight.as_ref()?.reachability.move_radius);
        if reach.is_some_and(|reach| at.distance(cx.npc.at) <= reach) && cx.can_see(self.actor) {
            return None;
        }
        match cx.senses.can_reach(cx.me(), at.into()) {
            Some(false) => Some(true),
            _ if has_moved => None,
            Some(true) => Some(waits(DISTRUST_SECONDS)),
            None => Some(waits(RETRY_SECONDS) || (for_sight && self.is_shunned)),
        }
    }
}

impl Context<'_> {
    /// Whether a chase of this actor has failed for want of a path, and nothing suggests that another would not.
    pub(crate) fn has_no_path_to(&self, actor: Actor) -> bool {
        let mut known = self.npc.fight.iter().flat_map(|fight| &fight.reachability.no_paths);
        known.any(|each| each.actor == actor && each.still_holds(self, true) == Some(true))
    }

    /// Whether it has a path to an actor, or could strike it from where it stands.
    pub(super) fn can_get_at(&self, actor: Actor) -> bool {
        let Some(at) = self.world.position_of(self.host(), actor) else { return false };
        if self.can_reach(at.into()) {
            return true;
        }
        let gap = self.gap_to(actor).unwrap_or(f32::INFINITY);
        let program = &self.profile.program;
        let is_within = |radius: &Option<_>| radius.is_none_or(|radius| gap <= self.length(radius));
        // One that never chases has no use for a path.
        program.chases.is_empty()
            || program.chases.iter().any(is_within)
            || program.attacks.iter().any(|ability| self.range_of(ability).is_some_and(|range| gap <= range))
    }
}

/// The radius of a chase that has failed for so long, with no blow struck, that wider moves plainly do not serve.
#[inline]
fn needed_radius(cx: &Context) -> Option<f32> {
    let (since, radius) = cx.npc.fight.as_ref()?.reachability.thwarted?;
    (cx.now() >= since.after(cx.profile.leash.unreachable_after)).then_some(radius)
}

/// Takes a packmate's word that there is no path to anyone, so that it does not pull the pack again.
pub(crate) fn learn_from_pack(cx: &mut Context) {
    let Context { world, senses, .. } = *cx;
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    for source in fight.table.sources() {
        fight.reachability.add(source, world.position_of(senses, source), world.now);
    }
}

/// Learns from a chase whether the one who is chased can be reached.
pub(super) fn note_chase(cx: &mut Context, chased: Actor, radius: f32, progress: Progress) {
    let Context { world, senses, .. } = *cx;
    let (me, here, needed) = (cx.me(), cx.npc.at, needed_radius(cx));
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    let known = &mut fight.reachability;
    let place = |actor| world.position_of(senses, actor);
    let answer = |actor| senses.can_reach(me, place(actor)?.into());
    match progress {
        _ if needed.is_some_and(|needed| radius > needed) => {}
        // A path that is under way may yet fall short.
        Progress::Underway
            if known.no_paths.iter().any(|each| each.actor == chased) && answer(chased) != Some(true) => {}
        Progress::Underway | Progress::Done => {
            known.no_paths.retain(|each| each.actor != chased);
            let is_sure =
                progress == Progress::Done || known.thwarted.is_some() && answer(chased) == Some(true);
            known.thwarted.take_if(|&mut (_, failed)| is_sure && radius <= failed);
            known.blocked_since = None;
        }
        Progress::Failed if cx.profile.chooses_target => known.add(chased, place(chased), world.now),
        Progress::Failed if fight.table.contains(chased) => {
            // Asking about the others now saves trying each in turn.
            let reach = known.move_radius.unwrap_or(0.0);
            for source in fight.table.sources() {
                let is_far = place(source).is_some_and(|at| at.distance(here) > reach);
                if source == chased || (is_far && answer(source) == Some(false)) {
                    known.add(source, place(source), world.now);
                }
            }
            let (since, _) = *known.thwarted.get_or_insert((world.now, radius));
            known.blocked_since.get_or_insert(if needed.is_some() { since } else { world.now });
        }
        _ => {}
    }
}

/// Clears the enemies that have a path again, or whose turn has come for another try.
#[inline]
pub(super) fn recheck(cx: &mut Context) {
    let Some(fight) = cx.npc.fight.as_deref_mut().filter(|fight| !fight.reachability.no_paths.is_empty())
    else {
        return;
    };
    let mut no_paths = std::mem::take(&mut fight.reachability.no_paths);
    no_paths.retain_mut(|each| {
        let (holds, was_blocked) = (each.still_holds(cx, false), each.is_blocked);
        // There is no one else to turn from, so a new try would only put off the leash.
        each.is_blocked = holds == Some(true)
            || (each.is_blocked && cx.target() == Some(each.actor) && is_only_hope(cx, each));
        cx.foes_changed |= was_blocked && !(each.is_blocked && holds.is_some());
        holds.is_some()
    });
    let known = &mut cx.npc.fight(&cx.profile.threat).reachability;
    if no_paths.iter().all(|each| !each.is_blocked) {
        known.blocked_since = None;
    }
    known.no_paths = no_paths;
}

fn is_only_hope(cx: &Context, no_path: &NoPath) -> bool {
    let answer = cx.position_of(no_path.actor).and_then(|at| cx.senses.can_reach(cx.me(), at));
    answer.is_none() && !cx.profile.chooses_target
}

/// Whether neither the NPC nor its band has had a path to anyone for as long as its leash allows.
pub(super) fn is_hopeless(cx: &Context) -> bool {
    let (Some(fight), Some(target)) = (cx.npc.fight.as_deref(), cx.target()) else { return false };
    let Some(since) = fight.reachability.blocked_since else { return false };
    let is_walking = cx
        .npc
        .order
        .is_some_and(|order| order.goal == Goal::Actor(target) && order.progress == Progress::Underway);
    cx.now() >= since.after(cx.profile.leash.unreachable_after)
        && fight.reachability.is_unreachable(target)
        && !fight.band.has_path
        && !is_walking
}

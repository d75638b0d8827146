//! Which of its enemies an NPC has no path to.

use super::Context;
use crate::base::actor::Actor;
use crate::base::time::Time;
use crate::host::Progress;

/// Seconds that a failed move counts for, even though the host says there is a path.
const DISTRUST_SECONDS: f64 = 1.0;

#[derive(Clone, Default)]
pub(crate) struct Reachability {
    /// Each enemy with no path to it, and when that was last found.
    pub unreachable: Vec<(Actor, Time)>,
    /// When chases began to fail, unless one has found a path since.
    pub blocked_since: Option<Time>,
}

impl Reachability {
    pub fn is_unreachable(&self, actor: Actor) -> bool {
        self.unreachable.iter().any(|&(each, _)| each == actor)
    }

    pub fn clear(&mut self) {
        self.unreachable.clear();
        self.blocked_since = None;
    }

    fn remove(&mut self, actor: Actor) {
        self.unreachable.retain(|&(each, _)| each != actor);
    }

    fn add(&mut self, actor: Actor, now: Time) {
        self.remove(actor);
        self.unreachable.push((actor, now));
    }
}

/// Learns from a chase whether the one who is chased can be reached.
pub(super) fn note_chase(cx: &mut Context, chased: Actor, progress: Progress) {
    let Context { world, senses, .. } = *cx;
    let me = cx.me();
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    match progress {
        Progress::Underway | Progress::Done => {
            fight.reachability.remove(chased);
            fight.reachability.blocked_since = None;
        }
        Progress::Failed if cx.profile.chooses_target => fight.reachability.add(chased, world.now),
        Progress::Failed if fight.table.contains(chased) => {
            // Asking about the others now saves trying each in turn.
            for source in fight.table.sources() {
                let at = world.position_of(senses, source);
                if source == chased || at.is_some_and(|at| senses.can_reach(me, at.into()) == Some(false)) {
                    fight.reachability.add(source, world.now);
                }
            }
            fight.reachability.blocked_since.get_or_insert(world.now);
        }
        _ => {}
    }
}

/// Clears the enemies that have a path again, or whose turn has come for another try.
#[inline]
pub(super) fn recheck(cx: &mut Context) {
    let Context { world, senses, profile, .. } = *cx;
    let me = cx.me();
    let target = cx.target();
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    if fight.reachability.unreachable.is_empty() {
        return;
    }
    if profile.chooses_target {
        fight
            .reachability
            .unreachable
            .retain(|&(_, found_at)| world.now < found_at.after(profile.leash.unreachable_after));
        return;
    }
    fight.reachability.unreachable.retain(|&(enemy, found_at)| {
        let Some(at) = world.position_of(senses, enemy).filter(|_| fight.table.contains(enemy)) else {
            return false;
        };
        match senses.can_reach(me, at.into()) {
            Some(false) => true,
            Some(true) => world.now < found_at.after(DISTRUST_SECONDS),
            None => Some(enemy) == target || world.now < found_at.after(profile.leash.unreachable_after),
        }
    });
    if fight.reachability.unreachable.is_empty() {
        fight.reachability.blocked_since = None;
    }
}

/// Whether neither the NPC nor its band has had a path to anyone for as long as its leash allows.
pub(super) fn is_hopeless(cx: &Context) -> bool {
    let (Some(fight), Some(target)) = (cx.npc.fight.as_deref(), cx.target()) else { return false };
    let Some(since) = fight.reachability.blocked_since else { return false };
    cx.now() >= since.after(cx.profile.leash.unreachable_after)
        && fight.reachability.is_unreachable(target)
        && !fight.band.has_path
}

//! Crowd control, as it bears on one NPC.

use super::{Context, Interrupt, Npc};
use crate::base::Time;
use crate::rules::Control;

impl Npc {
    /// Each control that it is under, with its end.
    #[inline]
    pub fn controls(&self, now: Time) -> impl Iterator<Item = (Control, Time)> {
        self.agenda.iter().flat_map(|agenda| &agenda.controls).copied().filter(move |&(_, end)| end > now)
    }

    /// When it is next neither stunned nor feared.
    pub fn free_at(&self, now: Time) -> Time {
        self.controls(now)
            .filter(|&(kind, _)| kind != Control::Rooted)
            .map(|(_, end)| end)
            .fold(now, Time::max)
    }
}

impl Context<'_> {
    /// Whether the NPC is under this kind of crowd control, or with `None` under any.
    #[inline]
    pub fn is_controlled(&self, kind: Option<Control>) -> bool {
        self.npc.controls(self.now()).any(|(each, _)| kind.is_none_or(|kind| kind == each))
    }

    /// As [`Context::is_controlled`], for another NPC.
    pub(crate) fn is_other_controlled(&self, other: crate::Actor, kind: Option<Control>) -> bool {
        let controls = self.living(other).and(self.world.actors.controls.get(&other.0));
        controls.into_iter().flatten().any(|&(each, _)| kind.is_none_or(|kind| kind == each))
    }

    /// Whether it is neither stunned nor feared. Only a reaction or a `Finally` runs while it is.
    #[inline]
    pub(crate) fn can_act(&self) -> bool {
        self.npc.controls(self.now()).all(|(kind, _)| kind == Control::Rooted)
    }
}

/// Of two ends for one kind, the later wins.
pub(crate) fn set(cx: &mut Context, kind: Control, end: Time) {
    let free_before = cx.npc.free_at(cx.now());
    let controls = &mut cx.npc.agenda.get_or_insert_default().controls;
    match controls.iter_mut().find(|(each, _)| *each == kind) {
        Some((_, old)) => *old = end.max(*old),
        None => controls.push((kind, end)),
    }
    hold_signals(cx, free_before);
    let Npc { at, has_sources, .. } = *cx.npc;
    if let Some(fight) = cx.npc.fight.as_deref_mut().filter(|_| has_sources) {
        fight.controlled_at.get_or_insert(at);
    }
    // Even one that is over by the next tick breaks a cast.
    if kind != Control::Rooted && cx.npc.interrupt.is_none() {
        cx.interrupt(Interrupt::Control);
    }
}

pub(crate) fn clear(cx: &mut Context, kind: Control) {
    let now = cx.now();
    let free_before = cx.npc.free_at(now);
    for (each, end) in cx.npc.agenda.iter_mut().flat_map(|agenda| &mut agenda.controls) {
        if *each == kind {
            *end = now;
        }
    }
    hold_signals(cx, free_before);
}

/// Signals do not age while their NPC cannot answer, so they follow a change of when it next can.
fn hold_signals(cx: &mut Context, free_before: Time) {
    let free_at = cx.npc.free_at(cx.now());
    for waiting in cx.npc.agenda.iter_mut().flat_map(|agenda| &mut agenda.signals) {
        waiting.ages_from = waiting.ages_from.later_by(free_at, free_before);
        waiting.kept_until = waiting.kept_until.map(|until| until.later_by(free_at, free_before));
    }
}

/// At each think under control, and the first after it: holds the clocks that would end the fight.
pub(super) fn begin_think(cx: &mut Context) {
    let now = cx.now();
    let Some(agenda) = cx.npc.quietly().agenda.as_deref_mut().filter(|agenda| !agenda.controls.is_empty())
    else {
        return;
    };
    agenda.controls.retain(|&(_, end)| end > now);
    if cx.is_controlled(Some(Control::Rooted))
        && let Some(order) = cx.npc.order
        && order.progress.is_live()
    {
        cx.release_move(order.owner);
    }
    let is_outside = cx.npc.overstep(cx.npc.at, cx.world).is_some();
    let Npc { at, state, .. } = *cx.npc;
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    fight.is_displaced = is_outside && state == crate::NpcState::Combat;
    if !fight.table.is_empty() {
        fight.controlled_at.get_or_insert(at);
    }
    fight.table.restart_clocks(now);
    let clocks =
        [&mut fight.last_damage, &mut fight.only_hidden_since, &mut fight.reachability.blocked_since];
    for since in clocks.into_iter().flatten() {
        *since = now;
    }
    if let Some(retreat) = &mut fight.retreat {
        retreat.calm_since = now;
        retreat.nearest_at = now;
        retreat.moved_at = Some(now);
    }
}

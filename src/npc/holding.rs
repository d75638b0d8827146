//! Whom an NPC holds, as its target or on its table, and telling the director and the host when that changes.

use super::{Context, Output};
use crate::base::Actor;
use crate::host::{EventFilter, EventKind};
use crate::rules::SwitchReason;

#[inline]
pub(super) fn change_target(cx: &mut Context, target: Option<Actor>, reason: SwitchReason) {
    let old = cx.npc.target;
    if old != target {
        cx.npc.target = target;
        cx.foes_changed |= target.is_some();
        cx.event(EventKind::Target { target, old, reason });
    }
}

/// Tells the director whom the NPC has begun or ceased to hold.
#[inline]
fn sync_held(cx: &mut Context) {
    let me = cx.me();
    let target = cx.target();
    let Some(fight) = cx.npc.fight.as_deref_mut() else { return };
    if !fight.table.entries.take_change() && fight.held_target == target {
        return;
    }
    fight.held_target = target;
    let wanted = fight.table.sources().chain(target.filter(|&target| !fight.table.contains(target)));
    // A table keeps its order and grows at the end, so one pass finds the changes.
    let mut wanted = wanted.peekable();
    fight.held.retain(|held| {
        let stays = wanted.next_if_eq(held).is_some();
        if !stays {
            cx.out.outputs.push((me, Output::Release(*held)));
        }
        stays
    });
    for actor in wanted {
        cx.out.outputs.push((me, Output::Hold(actor)));
        fight.held.push(actor);
    }
}

/// Passes on what has changed in the table: to the director's index, and to the host as events.
pub(crate) fn sync_table(cx: &mut Context) {
    sync_held(cx);
    let npc = &mut *cx.npc;
    let Some(fight) = npc.fight.as_deref_mut() else { return };
    let had_sources = std::mem::replace(&mut npc.has_sources, !fight.table.is_empty());
    if cx.world.events.contains(EventFilter::THREAT) {
        let old = fight.highest;
        let highest = fight.table.highest(cx.world.now);
        fight.highest = highest;
        match highest {
            Some(source) if old != Some(source) => cx.event(EventKind::NewHighest { source }),
            None if had_sources => cx.event(EventKind::ThreatEmpty),
            _ => {}
        }
    }
}

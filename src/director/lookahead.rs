//! Fetches into the cache what coming thinks will read. Without it, a large zone's tick is mostly spent waiting for memory.

use super::npcs::Mind;
use crate::base::{prefetch, prefetch_start};
use crate::npc::{Fight, Page, World};

/// For how many of a fighter's sources.
const SOURCES: usize = 8;

/// The start of each box that a think will open. Asked for together, they have their pages looked up at the same time.
#[inline(always)]
pub(super) fn first_lines(mind: &Mind) {
    if let Some(fight) = mind.npc.fight.as_deref() {
        // Even at peace, a think looks at the casts.
        prefetch(&fight.casts.list);
    }
    if let Some(agenda) = mind.npc.agenda.as_deref() {
        prefetch_start(agenda);
    }
}

/// Call it before each think, with the NPC that is so many thinks ahead. Each step follows the pointers that the one before has fetched.
#[inline(always)]
pub(super) fn for_thinks<'a>(ahead: impl Fn(usize) -> Option<(&'a Mind, &'a Page)>, world: &World) {
    if let Some((mind, page)) = ahead(3) {
        if let Some(fight) = fight_of(mind) {
            prefetch(fight);
        }
        if let Some(agenda) = mind.npc.agenda.as_deref() {
            prefetch(agenda);
        }
        page.columns(mind.npc.seat).for_each(|column| column.prefetch(mind.npc.seat.row()));
    }
    if let Some((mind, _)) = ahead(2) {
        if let Some(Fight { table, casts, .. }) = fight_of(mind) {
            prefetch(&table.entries[..table.entries.len().min(SOURCES)]);
            prefetch_start(casts.list.as_ptr());
        }
        world.actors.npc_grid.prefetch_round(world.up.flatten(mind.npc.at));
    }
    if let Some(fight) = ahead(1).and_then(|(mind, _)| fight_of(mind)) {
        for source in fight.table.sources().take(SOURCES) {
            prefetch_start(world.actors.records.as_ptr().wrapping_add(source.slot()));
        }
    }
}

#[inline(always)]
fn fight_of(mind: &Mind) -> Option<&Fight> {
    mind.npc.fight.as_deref().filter(|_| !mind.npc.is_calm())
}

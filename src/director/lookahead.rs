//! Fetches into the cache what coming thinks will read. Without it, a large zone's tick is mostly spent waiting for memory.

use super::npcs::Agent;
use crate::base::prefetch::{prefetch, prefetch_start};
use crate::npc::{Fight, World};

/// For how many of a fighter's sources.
const SOURCES: usize = 8;

#[inline(always)]
pub(super) fn for_poll(Agent { npc, tree }: &Agent) {
    prefetch_start(&tree.states);
    prefetch_start(&npc.state);
}

/// The start of each box that a think will open. Asked for together, they have their pages looked up at the same time.
#[inline(always)]
pub(super) fn first_lines(agent: &Agent) {
    match fight_of(agent) {
        Some(fight) => prefetch_start(fight),
        None => agent.tree.states.iter().for_each(|state| prefetch_start(&**state)),
    }
    if let Some(agenda) = agent.npc.agenda.as_deref() {
        prefetch_start(agenda);
    }
}

/// Call it before each think, with the NPC that is so many thinks ahead. Each step follows the pointers that the one before has fetched.
#[inline(always)]
pub(super) fn for_thinks<'a, Id>(ahead: impl Fn(usize) -> Option<&'a Agent>, world: &World, ids: &[Id]) {
    if let Some(agent) = ahead(3) {
        match fight_of(agent) {
            Some(fight) => prefetch(fight),
            None => agent.tree.states.iter().for_each(|state| prefetch(&**state)),
        }
        if let Some(agenda) = agent.npc.agenda.as_deref() {
            prefetch(agenda);
        }
    }
    if let Some(agent) = ahead(2) {
        if let Some(entries) = fight_of(agent).map(|fight| &fight.table.entries) {
            prefetch(&entries[..entries.len().min(SOURCES)]);
        }
        let at = world.up.flatten(agent.npc.at);
        world.actors.occupancy.prefetch_round(at);
        world.actors.npc_grid.prefetch_round(at);
    }
    if let Some(fight) = ahead(1).and_then(fight_of) {
        for source in fight.table.sources().take(SOURCES) {
            if let Some(record) = world.actors.records.get(source.slot()) {
                prefetch(record);
            }
            prefetch_start(ids.as_ptr().wrapping_add(source.slot()));
        }
    }
}

#[inline(always)]
fn fight_of(agent: &Agent) -> Option<&Fight> {
    agent.npc.fight.as_deref().filter(|_| !agent.npc.is_calm())
}

//! What only some NPCs keep in mind. One whose content has no use for it keeps none.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::awareness::Glimpse;
use super::{Context, Npc, SummonTerms};
use crate::base::{Actor, Time};

/// It is saved as it is, so a field must keep its name and meaning.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    pub glimpses: Vec<Glimpse>,
    /// Its target, and where that was, while it can see it.
    pub last_seen: Option<(Actor, [f32; 3])>,
    /// Each until when.
    pub ignored: Vec<(Actor, Time)>,
    /// The best rank that a sticky target has had.
    pub held_rank: Option<(Actor, u32)>,
    /// The dead that its searches have picked, latest last. Its nodes act on them as on the living.
    pub corpses: Vec<Actor>,
    /// The corpses that its searches pass over, each until when. One who rises is not ignored.
    pub ignored_corpses: Vec<(Actor, Time)>,
    /// Its summons that are to come back.
    pub respawns: Vec<Respawn>,
    /// What it was summoned on, if that matters later.
    pub terms: Option<SummonTerms>,
    /// The definition that its next reset gives it back.
    pub first_form: Option<Arc<str>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Respawn {
    pub due: Time,
    pub definition: Arc<str>,
    pub terms: SummonTerms,
    pub replaces: Option<Actor>,
}

impl Npc {
    #[inline]
    pub fn memory(&self) -> Option<&Memory> {
        self.agenda.as_ref()?.memory.as_deref()
    }

    pub fn memory_mut(&mut self) -> &mut Memory {
        self.agenda.get_or_insert_default().memory.get_or_insert_default()
    }

    #[inline]
    pub fn ignores(&self, actor: Actor, now: Time) -> bool {
        self.memory().is_some_and(|memory| memory.ignores(actor, now))
    }

    pub fn survives_reset(&self) -> bool {
        self.memory().and_then(|memory| memory.terms.as_ref()).is_some_and(|terms| terms.survives_reset)
    }
}

impl Memory {
    #[cold]
    pub fn ignores(&self, actor: Actor, now: Time) -> bool {
        self.ignored.iter().any(|&(each, until)| each == actor && until > now)
    }

    pub(super) fn next_alarm(&self) -> Option<Time> {
        self.respawns
            .iter()
            .map(|respawn| respawn.due)
            .chain(self.ignored.iter().map(|&(_, until)| until))
            .min()
    }

    /// Forgets the fight. It goes on ignoring, or to ignore its only foe would soon undo itself.
    pub(super) fn reset(&mut self) {
        self.glimpses.clear();
        self.corpses.clear();
        self.respawns.retain(|respawn| respawn.terms.survives_reset);
        self.last_seen = None;
    }
}

/// At the start of a think: drops what has run out, and brings back the summons that are due.
pub(super) fn begin_think(cx: &mut Context) {
    let now = cx.now();
    if cx.npc.memory().and_then(Memory::next_alarm).is_none_or(|alarm| alarm > now) {
        return;
    }
    let memory = cx.npc.memory_mut();
    memory.ignored.retain(|&(_, until)| until > now);
    for Respawn { definition, terms, .. } in
        Vec::from_iter(memory.respawns.extract_if(.., |each| each.due <= now))
    {
        cx.summon_again(&definition, terms);
    }
}

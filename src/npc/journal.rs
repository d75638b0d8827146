//! What one think has written and summoned so far. With it a node can be shown the NPC as it was a moment ago.

use std::ops::Range;

use super::Context;
use crate::blackboard::Value;

pub(crate) enum Write {
    /// A pick is a search's result or a signal's message, which matters only to the branch that made it.
    Key { index: u32, old: Value, is_pick: bool },
    /// `key` is the one that will hold the summons.
    Summons { definition: u32, key: Option<u32> },
}

impl Context<'_> {
    /// Runs `look` as if these writes had not been made.
    pub(super) fn before<R>(&mut self, writes: Range<usize>, look: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.undone, writes);
        let result = look(self);
        self.undone = outer;
        result
    }

    /// Runs `look` as if the summons in these writes had appeared.
    pub(super) fn once_summoned<R>(&mut self, writes: Range<usize>, look: impl FnOnce(&mut Self) -> R) -> R {
        let promised = self.out.journal[writes].iter().find_map(|write| match *write {
            Write::Summons { key, .. } => key,
            Write::Key { .. } => None,
        });
        let Some(index) = promised else { return look(self) };
        let old = self.npc.key(index, self.world);
        // Any living actor will do.
        let me = self.me();
        self.npc.set_key(index, Value::Actor(Some(me)));
        let result = look(self);
        self.npc.set_key(index, old);
        result
    }

    /// The place in the journal of the first write to a key that is undone for now.
    #[inline]
    pub(super) fn undone_write(&self, key: u32) -> Option<usize> {
        self.undone
            .clone()
            .find(|&place| matches!(self.out.journal[place], Write::Key { index, .. } if index == key))
    }

    /// The definitions that this think has summoned.
    pub(super) fn just_summoned(&self) -> impl Iterator<Item = u32> {
        self.out.journal.iter().enumerate().filter_map(|(place, write)| match *write {
            Write::Summons { definition, .. } if !self.undone.contains(&place) => Some(definition),
            _ => None,
        })
    }
}

//! What nodes last did. It is kept only with [`Settings::record`](crate::Settings::record), and by the
//! director, so that an NPC is no larger for it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::base::actor::{Actor, ActorId};
use crate::base::time::Time;
use crate::director::Director;
use crate::host::event::AbortCause;
use crate::npc::NodeResult;

#[derive(Default)]
pub(super) struct Past {
    /// By outline item.
    pub results: Vec<Option<(NodeResult, Time)>>,
    pub abort: Option<PastAbort>,
}

pub(super) struct PastAbort {
    pub task: u32,
    pub cause: AbortCause,
    pub culprit: Option<u32>,
    pub at: Time,
}

#[derive(Default)]
pub(in crate::director) struct History {
    pub(super) npcs: FxHashMap<Actor, Past>,
    /// The outline items that any NPC has reached, by tree.
    pub(super) reached: BTreeMap<String, BTreeSet<u32>>,
}

impl History {
    pub fn forget(&mut self, actor: Actor) {
        self.npcs.remove(&actor);
    }
}

impl<Id: ActorId> Director<Id> {
    pub(in crate::director) fn remember_result(&mut self, actor: Actor, item: u32, result: NodeResult) {
        let program = &self.world.profiles[self.world.actors.records[actor.slot()].profile as usize].program;
        let results = &mut self.history.npcs.entry(actor).or_default().results;
        results.resize(program.outline.len(), None);
        if results[item as usize].replace((result, self.world.now)).is_none() {
            self.history.reached.entry(program.name.clone()).or_default().insert(item);
        }
    }

    pub(in crate::director) fn remember_abort(
        &mut self,
        actor: Actor,
        task: u32,
        cause: AbortCause,
        culprit: Option<u32>,
    ) {
        self.history.npcs.entry(actor).or_default().abort =
            Some(PastAbort { task, cause, culprit, at: self.world.now });
    }
}

//! What nodes last did. It is kept only with [`Settings::record`](crate::Settings::record), and by the
//! director, so that an NPC is no larger for it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Actor, Time};
use crate::host::AbortCause;
use crate::npc::{NodeResult, Recorded, World};

#[derive(Default)]
pub(super) struct Past {
    /// By outline item.
    pub results: Vec<Option<(NodeResult, Time)>>,
    /// By outline item, how often it has had each result.
    pub counts: Vec<[u32; 4]>,
    /// The last counts under its former definition, if it has become another.
    #[cfg_attr(not(feature = "replay"), expect(dead_code))]
    former_counts: Vec<[u32; 4]>,
    pub abort: Option<PastAbort>,
    pub warning: Option<(Time, String)>,
    /// When the rules last made each kind of decision, and about whom.
    pub notices: BTreeMap<&'static str, (Time, Option<Actor>)>,
    pub refusals: BTreeMap<Arc<str>, Refusals>,
    /// The latest that each outline item has left.
    pub remarks: BTreeMap<u32, (Time, Box<str>)>,
    /// The values that each outline item last worked out.
    pub readings: FxHashMap<u32, Box<str>>,
}

/// A run of refusals of one ability.
pub(super) struct Refusals {
    pub count: u32,
    pub first: Time,
    pub last: Time,
    pub reason: Option<Arc<str>>,
}

/// A refusal this many seconds after the last begins a new run.
const RUN_GAP: f64 = 10.0;
/// For how many seconds the past of an NPC that has left is kept, so that a recorder can see its last tick.
const FAREWELL: f64 = 1.0;

pub(crate) struct PastAbort {
    pub task: u32,
    pub cause: AbortCause,
    pub culprit: Option<u32>,
    pub at: Time,
}

#[derive(Default)]
pub(in crate::director) struct History {
    pub(super) npcs: FxHashMap<Actor, Past>,
    /// Those who have just left, and when.
    departed: VecDeque<(Actor, Time)>,
    /// For each tree, and then each definition with reactions: a profile that runs it, and the outline items reached.
    pub(super) reached: BTreeMap<(bool, String), (u32, BTreeSet<u32>)>,
}

impl History {
    pub fn note_warning(&mut self, actor: Actor, text: String, now: Time) {
        self.npcs.entry(actor).or_default().warning = Some((now, text));
    }

    pub fn notice(&mut self, actor: Actor, who: Option<Actor>, text: &'static str, world: &World) {
        if world.record {
            self.record(actor, Recorded::Notice { who, text }, world);
        }
    }

    pub fn note_refusal(
        &mut self,
        actor: Actor,
        ability: &Arc<str>,
        reason: Option<Arc<str>>,
        world: &World,
    ) {
        if !world.record {
            return;
        }
        let refusals = &mut self.npcs.entry(actor).or_default().refusals;
        let run = refusals.get(ability).filter(|run| world.now.since(run.last) <= RUN_GAP);
        let (count, first) = run.map_or((1, world.now), |run| (run.count.saturating_add(1), run.first));
        refusals.insert(ability.clone(), Refusals { count, first, last: world.now, reason });
    }

    pub fn forget(&mut self, actor: Actor) {
        self.npcs.remove(&actor);
    }

    /// After a `Become`. A recorder has yet to see the last tick of the old tree.
    pub fn start_again(&mut self, actor: Actor) {
        if let Some(past) = self.npcs.get_mut(&actor) {
            *past = Past { former_counts: std::mem::take(&mut past.counts), ..Past::default() };
        }
    }

    #[cfg(feature = "replay")]
    pub fn former_counts(&self, actor: Actor) -> Vec<[u32; 4]> {
        self.npcs.get(&actor).map_or(Vec::new(), |past| past.former_counts.clone())
    }

    pub fn forget_soon(&mut self, actor: Actor, now: Time) {
        while let Some(&(earlier, _)) = self.departed.front().filter(|(_, at)| now.since(*at) > FAREWELL) {
            self.forget(earlier);
            self.departed.pop_front();
        }
        if self.npcs.contains_key(&actor) {
            self.departed.push_back((actor, now));
        }
    }

    /// The last result of each of an NPC's nodes, and how often it has had each result.
    #[cfg(feature = "replay")]
    pub fn nodes_of(&self, actor: Actor) -> Vec<(Option<NodeResult>, [u32; 4])> {
        let Some(past) = self.npcs.get(&actor) else { return Vec::new() };
        let results = past.results.iter().map(|last| last.map(|(result, _)| result));
        results.zip(past.counts.iter().copied()).collect()
    }

    pub fn record(&mut self, actor: Actor, recorded: Recorded, world: &World) {
        let past = self.npcs.entry(actor).or_default();
        match recorded {
            Recorded::Result { item, result } => {
                let profile = world.actors.records[actor.slot()].profile;
                let programs = world.profiles[profile as usize].programs();
                past.results.resize(programs.item_count(), None);
                past.counts.resize(programs.item_count(), [0; 4]);
                let count = &mut past.counts[item as usize][result as usize];
                *count = count.saturating_add(1);
                if past.results[item as usize].is_none() {
                    let (program, _) = programs.item(item);
                    let key = (program.is_reactions, program.name.clone());
                    self.reached.entry(key).or_insert_with(|| (profile, BTreeSet::new())).1.insert(item);
                }
                past.results[item as usize] = Some((result, world.now));
            }
            Recorded::Aborted { item, cause, culprit } => {
                past.abort = Some(PastAbort { task: item, cause, culprit, at: world.now })
            }
            Recorded::Notice { who, text } => _ = past.notices.insert(text, (world.now, who)),
            Recorded::Reading { item, text } => _ = past.readings.insert(item, text),
            Recorded::Remark { item, text } => {
                past.remarks.insert(item, (world.now, text));
            }
        }
    }
}

//! Packs engage together, keep a source while any member has fresh threat from it, and leash together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{AnyHost, Director};
use crate::base::actor::{Actor, ActorId};
use crate::base::state::NpcState;
use crate::npc::HostSenses;
use crate::rules::leash::LeashReason;

#[derive(Default)]
pub(super) struct Packs {
    /// The living members of each, in order.
    members: BTreeMap<Arc<str>, Vec<Actor>>,
    /// Those that may be fighting, so that a tick need not look at the rest.
    engaged: BTreeSet<Arc<str>>,
    /// Room for the sources that one pack is fighting.
    fresh: Vec<Actor>,
}

impl Packs {
    pub fn join(&mut self, pack: &Arc<str>, member: Actor) {
        let members = self.members.entry(pack.clone()).or_default();
        members.insert(members.partition_point(|&other| other < member), member);
        self.engaged.insert(pack.clone());
    }

    pub fn leave(&mut self, pack: &str, member: Actor) {
        if let Some(members) = self.members.get_mut(pack) {
            members.retain(|&other| other != member);
            if members.is_empty() {
                self.members.remove(pack);
            }
        }
    }
}

impl<Id: ActorId> Director<Id> {
    /// The NPC's packmates. Asking marks the pack as engaged.
    pub(super) fn packmates(&mut self, actor: Actor) -> SmallVec<[Actor; 32]> {
        let Some(pack) = self.entry(actor).and_then(|entry| entry.npc.pack()).cloned() else {
            return SmallVec::new();
        };
        let mates = self
            .packs
            .members
            .get(&pack)
            .into_iter()
            .flatten()
            .copied()
            .filter(|&mate| mate != actor)
            .collect();
        self.packs.engaged.insert(pack);
        mates
    }

    /// Passes a source on to the NPC's packmates and summons, if it still has it.
    pub(super) fn share(&mut self, actor: Actor, source: Actor, fought: bool) {
        let mut friends = self.packmates(actor);
        let Some(npc) =
            self.npc_mut(actor).filter(|npc| npc.table().is_some_and(|table| table.contains(source)))
        else {
            return;
        };
        friends.extend_from_slice(npc.summons());
        for friend in friends {
            self.nudge(friend, |cx| cx.hear_of(source, fought));
        }
    }

    pub(super) fn leash_pack(&mut self, actor: Actor) {
        for mate in self.packmates(actor) {
            self.nudge(mate, |cx| {
                (cx.npc.wary || cx.state() == NpcState::Combat) && cx.begin_leash(LeashReason::Pack)
            });
        }
    }

    /// Tells each member that is about to think which sources its pack still has fresh threat from,
    /// since a think cannot read another NPC's table.
    pub(super) fn pool_pack_memory(&mut self, host: &AnyHost<Id>) {
        let (world, npcs, schedule) = (&self.world, &mut self.npcs, &self.schedule);
        let (Packs { members, engaged, fresh }, senses) =
            (&mut self.packs, HostSenses { host, ids: &self.slots.ids });
        engaged.retain(|pack| {
            let Some(members) = members.get(pack) else { return false };
            if members.iter().all(|member| !schedule.is_marked(member.0)) {
                return true;
            }
            fresh.clear();
            let mut fighting = false;
            for npc in
                members.iter().filter_map(|member| npcs[member.slot()].as_ref()).map(|entry| &entry.npc)
            {
                let Some(table) = npc.table().filter(|_| npc.wary) else { continue };
                fighting = true;
                for source in table.sources() {
                    let distance = || world.position_of(&senses, source).map(|at| at.distance(npc.at));
                    if !fresh.contains(&source)
                        && distance().is_some_and(|far| table.vouches_for(source, far, world.now))
                    {
                        fresh.push(source);
                    }
                }
            }
            for member in members {
                if let Some(fight) = npcs[member.slot()].as_mut().and_then(|entry| entry.npc.fight.as_mut()) {
                    fight.kept.clear();
                    fight.kept.extend_from_slice(fresh);
                }
            }
            fighting
        });
    }
}

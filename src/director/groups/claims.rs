//! Who gets the slots of a `Claim`. Each NPC keeps its own claims and this is only an index, so a slot cannot outlive its holder.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Actor, Time};
use crate::director::population::Population;
use crate::host::Progress;
use crate::npc::{Claim, ClaimKey};

/// For how long after its next think one who was refused keeps its place in the queue. NPCs ask on different
/// ticks, so without a queue one who asks again at once would never give way.
const QUEUE_SECONDS: f64 = 1.0;
/// Seconds between sweeps of the claims that no one asks for.
const SWEEP_SECONDS: f64 = 10.0;

#[derive(Default)]
pub(in crate::director) struct Claims {
    /// Those who may hold a slot or be waiting for one.
    members: BTreeMap<ClaimKey, BTreeSet<Actor>>,
    asked: BTreeSet<ClaimKey>,
    next_sweep: Time,
}

impl Claims {
    pub fn enter(&mut self, actor: Actor, key: ClaimKey) {
        self.members.entry(key.clone()).or_default().insert(actor);
        self.asked.insert(key);
    }

    /// After the thinks of a tick: answers all who have asked, and wakes them.
    pub fn answer(&mut self, population: &mut Population) {
        while let Some(key) = self.asked.pop_first() {
            let Some(members) = self.members.get_mut(&key) else { continue };
            members.retain(|&member| live_claim(population, member, &key).is_some());
            if key.target.is_none() && key.pack.is_none() {
                // With no pack, each has the slots to itself.
                for &member in members.iter() {
                    share_out(population, &key, [member]);
                }
            } else {
                share_out(population, &key, members.iter().copied());
            }
        }
        if population.world.now >= self.next_sweep {
            self.next_sweep = population.world.now.after(SWEEP_SECONDS);
            self.members.retain(|key, members| {
                members.iter().any(|&member| live_claim(population, member, key).is_some())
            });
        }
    }
}

/// The NPC's claim, if it holds a slot, asks for one, or is in the queue.
fn live_claim<'a>(population: &'a Population, actor: Actor, key: &ClaimKey) -> Option<&'a Claim> {
    let npc = population.npcs.living(actor)?;
    let claim = npc.claim(&key.name).filter(|claim| claim.key == *key)?;
    let think_seconds = Time(population.world.profiles[npc.profile as usize].think_interval).as_secs();
    let is_queued = claim.progress == Progress::Failed
        && population.world.now <= claim.asked_at.after(think_seconds + QUEUE_SECONDS);
    (claim.progress.is_live() || is_queued).then_some(claim)
}

fn share_out(population: &mut Population, key: &ClaimKey, members: impl IntoIterator<Item = Actor>) {
    let mut held = 0;
    let mut queue = Vec::new();
    for member in members {
        match live_claim(population, member, key) {
            Some(claim) if claim.progress == Progress::Underway => held += 1,
            Some(claim) => queue.push((claim.last_held, member)),
            None => {}
        }
    }
    queue.sort_unstable();
    for (ahead, (_, member)) in queue.into_iter().enumerate() {
        let claim = population.npcs.living_mut(member).and_then(|npc| npc.claim_mut(&key.name));
        if let Some(claim) = claim.filter(|claim| claim.progress == Progress::Pending) {
            claim.progress =
                if held + ahead < claim.slots as usize { Progress::Underway } else { Progress::Failed };
            population.npcs.schedule_think(member);
        }
    }
}

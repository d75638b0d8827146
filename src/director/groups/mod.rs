//! NPCs that belong together: packs, summoners with their summons, and those who take turns.

mod absent;
mod band;
mod claims;
mod packs;
mod pets;
mod shared;
mod summons;

use std::collections::BTreeMap;

pub(super) use absent::{AbsentLink, Relation};
use band::Band;
use claims::Claims;
pub(super) use packs::{next_seniority, pass_on_patrol};
pub(super) use pets::set_owner;
use rustc_hash::FxHashSet;
pub(super) use shared::SharedKeys;
use summons::Newcomers;

use super::population::Population;
use crate::base::{Actor, Signal};
use crate::npc::Message;
use crate::rules::Pack;

#[derive(Default)]
pub(super) struct Groups {
    /// The bands whose memory has been pooled on this tick.
    pooled: FxHashSet<Band>,
    /// The packs that have been sent home in this call, each with the reason.
    pub sent_home: FxHashSet<(std::sync::Arc<str>, u8)>,
    /// Which heads have been told of which source since anything else happened, so that a band passes each on once.
    told: FxHashSet<(Actor, Actor, bool)>,
    /// Links to actors that are in another director, or on their way.
    pub absent: Vec<AbsentLink>,
    pub claims: Claims,
    /// The settings that the host has given, which beat the content's.
    pub host_packs: BTreeMap<String, Pack>,
    /// Room for one band's members, and for the sources that it is fighting.
    members: Vec<Actor>,
    fresh: Vec<Actor>,
    pub newcomers: Newcomers,
    pub keys: SharedKeys,
}

impl Groups {
    /// Enters an NPC, new or restored.
    pub fn join(&mut self, population: &mut Population, actor: Actor) {
        packs::join(population, actor);
        let Some(npc) = population.npcs.living(actor) else { return };
        if let Some(first) = npc.first_summoner() {
            *population.world.broods.entry(first).or_default() += 1;
        }
        for claim in npc.agenda.iter().flat_map(|agenda| &agenda.claims) {
            self.claims.enter(actor, claim.key.clone());
        }
        population.publish_ties(actor);
        self.keys.join(population, actor);
    }

    pub fn leave_pack(&mut self, population: &mut Population, actor: Actor) {
        if population.npcs.living(actor).is_none_or(|npc| npc.pack().is_none()) {
            return;
        }
        pass_on_patrol(population, actor);
        packs::leave(population, actor);
        population.edit_npc(actor, |cx| {
            let own = cx.npc.assignment_mut();
            (own.pack, own.formation) = (None, None);
        });
        population.publish_ties(actor);
    }

    /// After a death or a removal.
    pub fn leave(&mut self, population: &mut Population, actor: Actor) {
        packs::leave(population, actor);
        self.keys.leave(actor);
        self.part_with_summons(population, actor);
        self.absent.retain(|link| link.npc != actor);
    }

    /// Signals a death to the NPC's summoner and its packmates.
    pub fn tell_of_death(&mut self, population: &mut Population, actor: Actor) {
        let Some(npc) = population.npcs.npc(actor) else { return };
        let mates = npc.pack().and_then(|pack| population.world.packs.get(pack)).cloned().unwrap_or_default();
        let at = npc.at;
        if let Some(summoner) = npc.summoner() {
            summons::plan_return(population, summoner, actor);
            population.signal(summoner, Signal::SummonDied, Some(actor), None);
        }
        for mate in mates {
            population.tell(
                mate,
                Signal::PackmateDied,
                Message { who: Some(actor), value: None, at: Some(at.into()) },
            );
        }
    }
}

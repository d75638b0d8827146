//! Summons.

use super::Context;
use crate::base::actor::Actor;
use crate::base::resolve::DefinitionName;
use crate::base::space::finite;
use crate::blackboard::Key;
use crate::npc::{Effect, Interrupt, Write};

/// Summons, and their summons, stop at this many alive under one first summoner.
pub(crate) const MAX_BROOD: usize = 1000;

/// How to summon. The default is a summons that joins the fight and stays until its summoner resets.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Summoning {
    /// A key to clear now, and to write the summons to once it has a body.
    pub key: Option<Key<Option<Actor>>>,
    /// Seconds after which it goes.
    pub lifetime: Option<f64>,
    /// The share of the summoner's threat that it starts with.
    pub inherit_threat: f64,
    /// Whether it is the summoner's pet.
    pub pet: bool,
    /// Whether it keeps its definition's faction, and joins no fight.
    pub own_faction: bool,
}

/// A [`Summoning`] that can wait for its body through a save or a reload.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct SummonTerms {
    pub key: Option<String>,
    pub lifetime: Option<f64>,
    pub inherit_threat: f64,
    pub pet: bool,
    pub own_faction: bool,
    pub first_summoner: Option<Actor>,
}

impl Context<'_> {
    /// Asks the host for a new NPC, unless `max_alive` of that definition already serve this one. It
    /// takes this NPC's faction, joins its fight, and goes when it resets, unless `how` says otherwise.
    pub fn summon(&mut self, npc: &DefinitionName, at: [f32; 3], max_alive: u32, how: Summoning) {
        if let Some(key) = how.key {
            self.set(key, None);
        }
        let Some(at) = finite(at) else { return };
        let terms = Box::new(SummonTerms {
            key: how.key.map(|key| self.profile.programs().key_name(key.index).into()),
            lifetime: how.lifetime.filter(|seconds| seconds.is_finite()),
            inherit_threat: if how.inherit_threat.is_finite() { how.inherit_threat } else { 0.0 },
            pet: how.pet,
            own_faction: how.own_faction,
            first_summoner: self.npc.first_summoner().or(Some(self.me())),
        });
        let is_orphan = self.is_dying || self.npc.interrupt == Some(Interrupt::Death);
        self.effect(Effect::Summon { definition: npc.index, at, max_alive, is_orphan, terms });
        self.out.journal.push(Write::Summons { definition: npc.index, key: how.key.map(|key| key.index) });
    }

    /// False once its first summoner, which may be the NPC itself, has a thousand alive by any chain.
    pub(crate) fn may_summon(&self) -> bool {
        let alive =
            self.outside().world.broods.get(&self.npc.first_summoner().unwrap_or(self.me())).unwrap_or(&0);
        alive + self.npc.pending_summons().len() + self.just_summoned().count() < MAX_BROOD
    }

    /// How many NPCs this one has summoned that are alive or yet to appear: of one definition, or of any.
    pub(crate) fn summons(&self, npc: Option<&DefinitionName>) -> usize {
        self.summoned().filter(|&definition| npc.is_none_or(|npc| definition == npc.index)).count()
    }

    fn summoned(&self) -> impl Iterator<Item = u32> {
        let living = self.npc.summons().iter().filter_map(|&summons| Some(self.living(summons)?.profile));
        living.chain(self.npc.pending_summons().iter().copied()).chain(self.just_summoned())
    }
}

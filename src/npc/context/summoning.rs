//! Summons.

use super::Context;
use crate::base::{Actor, DefinitionName, finite};
use crate::blackboard::Key;
use crate::npc::{Effect, Interrupt, Write};
use crate::rules::Interval;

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
    /// Seconds after its death at which it comes back, while its summoner lives.
    pub respawn: Option<Interval>,
    /// Whether it stays when its summoner resets.
    pub survives_reset: bool,
    /// Whether it belongs to no one, as if it were summoned at a death.
    pub independent: bool,
    /// It comes back within this radius of this place, or of its summoner. `None` is where it first appeared.
    pub(crate) area: Option<(Option<[f32; 3]>, f32)>,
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
    /// The fight of a summoner who will not be there when it appears.
    pub foes: crate::npc::Foes,
    pub respawn: Option<Return>,
    pub survives_reset: bool,
}

/// When and where a summons comes back.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Return {
    pub seconds: Interval,
    /// `None` is wherever its summoner then is.
    centre: Option<[f32; 3]>,
    radius: f32,
    max_alive: u32,
}

impl Context<'_> {
    /// Asks the host for a new NPC, unless `max_alive` of that definition already serve this one. It
    /// takes this NPC's faction, joins its fight, and goes when it resets, unless `how` says otherwise.
    pub fn summon(&mut self, npc: &DefinitionName, at: [f32; 3], max_alive: u32, how: Summoning) {
        if let Some(key) = how.key {
            self.set(key, None);
        }
        let Some(at) = finite(at) else { return };
        let (centre, radius) = how.area.unwrap_or((Some(at.into()), 0.0));
        let is_orphan = how.independent || self.is_dying || self.npc.interrupt == Some(Interrupt::Death);
        let terms = Box::new(SummonTerms {
            foes: if is_orphan { self.npc.foes(self.now()) } else { Vec::new() },
            respawn: how.respawn.map(|seconds| Return { seconds, centre, radius, max_alive }),
            survives_reset: how.survives_reset,
            key: how.key.map(|key| self.profile.programs().key_name(key.index).into()),
            lifetime: how.lifetime.filter(|seconds| seconds.is_finite()),
            inherit_threat: if how.inherit_threat.is_finite() { how.inherit_threat } else { 0.0 },
            pet: how.pet,
            own_faction: how.own_faction,
            first_summoner: self.npc.first_summoner().or(Some(self.me())),
        });
        self.effect(Effect::Summon { definition: npc.index, at, max_alive, is_orphan, terms });
        self.out.journal.push(Write::Summons { definition: npc.index, key: how.key.map(|key| key.index) });
    }

    /// Brings back a summons whose time has come.
    pub(in crate::npc) fn summon_again(&mut self, definition: &str, terms: SummonTerms) {
        let known = terms.respawn.zip(self.world.names.definitions.get(definition).copied());
        let Some((Return { centre, radius, max_alive, .. }, definition)) = known else { return };
        let centre = centre.unwrap_or(self.position());
        let at = self.random_place(centre, radius).unwrap_or(centre).into();
        self.effect(Effect::Summon { definition, at, max_alive, is_orphan: false, terms: Box::new(terms) });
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

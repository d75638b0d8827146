//! All that a think may read besides its own NPC and the host.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Actors, Factions, KeyDeclaration, LodRegion, Npc, Pace, Program, Programs, Sharing};
use crate::base::{Actor, NameTable, Signal, Time, Up};
use crate::blackboard::Value;
use crate::host::{Engine, EventFilter};
use crate::rules::{
    Definition, Difficulty, LeashRules, Pack, PathPoint, PatrolMode, SenseRules, SharedRules, Stance,
};
use crate::tree::Run;

pub(crate) type Paths = BTreeMap<String, Path>;

#[derive(Clone)]
pub(crate) struct Path {
    pub points: Arc<[PathPoint]>,
    /// It follows the content. One that the host added does not.
    pub from_zone: bool,
}

pub(crate) struct World {
    pub now: Time,
    /// The time of the tick before this one.
    pub last_tick: Time,
    pub units_per_metre: f32,
    pub up: Up,
    pub height_tolerance: f32,
    pub events: EventFilter,
    pub record: bool,
    pub check_skips: bool,
    pub host_has_attitudes: bool,
    pub difficulty: Difficulty,
    /// One for each of the content's definitions, in the same order.
    pub profiles: Vec<Profile>,
    /// The farthest that they look for hostiles, leaving out the few that see very far.
    pub usual_sight: f32,
    /// What some content needs the director to keep track of.
    pub minds_speeds: bool,
    pub minds_victims: bool,
    /// The farthest that anyone hears of a death from.
    pub death_radius: f32,
    pub actors: Actors,
    pub factions: Factions,
    pub names: NameTable,
    /// The living members of each pack, in order of handle.
    pub packs: BTreeMap<Arc<str>, Vec<Actor>>,
    /// The longest-standing of each.
    pub leaders: BTreeMap<Arc<str>, Actor>,
    /// A bit for each slot, so that a tick need not look at NPCs who fight alone.
    pub banded: Vec<u64>,
    pub pack_settings: BTreeMap<String, Pack>,
    /// How many living summons come from each first summoner.
    pub broods: FxHashMap<Actor, usize>,
    pub paths: Arc<Paths>,
    pub ticket_timeout: Option<f64>,
    /// Where NPCs think at full pace, and where they are awake at all. `None` is everywhere.
    pub full_pace: Option<LodRegion>,
    pub awake: Option<LodRegion>,
    /// Nanoseconds between the thinks of an NPC that is awake, and not at full pace.
    pub slow_interval: i64,
    /// The names of the states, as the `NpcState` key holds them.
    pub state_names: [Arc<str>; 6],
}

impl World {
    /// Returns the old ones.
    pub fn set_profiles(&mut self, profiles: Vec<Profile>) -> Vec<Profile> {
        const USUAL_METRES: RangeInclusive<f32> = 5.0..=30.0;
        let (least, most) =
            (USUAL_METRES.start() * self.units_per_metre, USUAL_METRES.end() * self.units_per_metre);
        let sights = profiles.iter().map(|profile| profile.aggro_radius.max(profile.threat.proximity_radius));
        self.usual_sight = sights.filter(|&sight| sight <= most).fold(least, f32::max);
        let programs = || profiles.iter().flat_map(|profile| profile.programs().iter());
        self.minds_speeds = programs().any(|program| program.minds_speeds);
        self.minds_victims = programs().any(|program| program.minds_victims);
        let witnesses = profiles.iter().filter(|profile| profile.listens_for(&Signal::DiedNearby));
        self.death_radius = witnesses.map(|profile| profile.aggro_radius).fold(0.0, f32::max);
        std::mem::replace(&mut self.profiles, profiles)
    }

    #[inline]
    pub fn has_level_of_detail(&self) -> bool {
        self.awake.is_some() || self.full_pace.is_some()
    }

    /// The pace of a peaceful NPC at this place.
    #[inline]
    pub fn pace_at(&self, at: Vec3, may_sleep: impl FnOnce() -> bool) -> Pace {
        let is_cold =
            |zone: &Option<LodRegion>| zone.as_ref().is_some_and(|zone| !zone.is_warm(self.up.flatten(at)));
        if self.full_pace.is_some() && !is_cold(&self.full_pace) {
            Pace::Full
        } else if is_cold(&self.awake) && may_sleep() {
            Pace::Asleep
        } else if self.full_pace.is_some() {
            Pace::Slow
        } else {
            Pace::Full
        }
    }
}

/// One of an NPC's keys that is a copy of its band's, or of the world's.
#[derive(Clone, Debug)]
pub(crate) struct SharedKey {
    pub index: u32,
    pub name: Arc<str>,
    pub sharing: Sharing,
    pub is_observed: bool,
}

/// A definition with every default filled in, in the director's units.
#[derive(Clone)]
pub(crate) struct Profile {
    pub definition: Arc<Definition>,
    pub program: Arc<Program>,
    /// Its definition's own reactions.
    pub reactions: Option<Arc<Program>>,
    /// The same for all profiles that have the same two programs, and so the same states.
    pub layout: u32,
    /// Whether its content names any signal.
    pub listens: bool,
    pub minds_sight: bool,
    pub has_timed_reactions: bool,
    pub shared_keys: Box<[SharedKey]>,
    /// `None` notices at once, all round.
    pub senses: Option<SenseRules>,
    pub threat: SharedRules,
    pub leash: LeashRules,
    pub aggro_radius: f32,
    pub roam_radius: f32,
    pub patrol: PatrolMode,
    /// Nanoseconds.
    pub think_interval: i64,
    /// A node of its tree sets its target, and threat does not.
    pub chooses_target: bool,
    /// It goes home and resets when a fight ends, unless it has a route.
    pub resets: bool,
    /// Its tree tests for leashing, or walks home.
    pub minds_leash: bool,
    pub stance: Stance,
}

impl Profile {
    #[inline]
    pub fn programs(&self) -> Programs<'_> {
        Programs { tree: &self.program, reactions: self.reactions.as_deref() }
    }

    /// A new NPC's place in its tree.
    pub fn new_run(&self, engine: Engine) -> Run {
        match engine {
            _ if self.program.outline.is_empty() => Run::default(),
            Engine::Flat => Run::flat(&self.program.tree),
            Engine::Bonsai => Run::bonsai(&self.program.tree),
        }
    }

    /// Whether a reaction or a guard names this signal.
    #[inline]
    pub fn listens_for(&self, signal: &Signal) -> bool {
        self.listens
            && self.programs().iter().any(|program| {
                program.reactions.iter().any(|reaction| reaction.signal.as_ref() == Some(signal))
                    || program.awaited.iter().any(|(awaited, _)| awaited == signal)
            })
    }

    /// An NPC's own keys: the old values where name and type still match, and else the starting ones.
    pub fn keys_for(&self, npc: &Npc, old: impl Fn(&str) -> Option<Value>) -> Box<[Value]> {
        let value = |key: &KeyDeclaration| {
            let kept = old(&key.name).filter(|value| key.is_hidden || value.kind() == key.initial.kind());
            kept.unwrap_or_else(|| key.starting_value(npc.starting_values(), &self.definition.0.with))
        };
        self.programs().keys().map(value).collect()
    }
}

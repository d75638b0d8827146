//! What one NPC remembers, apart from its place in its tree. A field that must outlast a save also
//! needs a place in `director/save/format.rs`.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use super::{ActiveCast, Agenda, Casts, Pace, Polls, Reachability};
use crate::base::{Actor, NpcState, Random, Time};
use crate::blackboard::Value;
use crate::host::{AbortCause, Goal, Progress};
use crate::rules::{Bounds, Difficulty, PatrolMode, Retreat, SharedRules, Stance, ThreatTable, Tier};

/// The fields keep this order, so that a poll reads only the first few.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Npc {
    pub me: Actor,
    pub profile: u32,
    pub cohort: u32,
    pub polls: Polls,
    /// Where it was at its last think.
    pub at: Vec3,
    pub state: NpcState,
    pub pace: Pace,
    pub woken: bool,
    /// Its table is not empty. Kept here so that a peaceful think need not look in `fight`.
    pub has_sources: bool,
    /// It has been hurt since its last reset, and is owed one even if no fight comes of it.
    pub is_wounded: bool,
    /// It walks waypoints, so its home is wherever a fight begins.
    pub home_follows: bool,
    pub interrupt: Option<Interrupt>,
    pub seat: super::Seat,
    pub patrol: Option<PatrolMode>,
    pub state_key: NpcState,
    pub has_threat_key: bool,
    /// The difficulty that the host last equipped it for, in two fields because that packs tighter.
    scaled_tier: Tier,
    scaled_players: u32,
    pub fight: Option<Box<Fight>>,
    pub assignment: Option<Box<Assignment>>,
    pub agenda: Option<Box<Agenda>>,
    pub target: Option<Actor>,
    pub target_key: Option<Actor>,
    pub home: Vec3,
    pub order: Option<MoveOrder>,
    pub tickets: u32,
    pub anchor: Vec3,
    /// Which way its spawn faces, and which way it last turned.
    pub facing: f32,
    pub heading: f32,
    pub level: u32,
    pub patrol_index: i64,
    pub keys: Box<[Value]>,
    pub random: Random,
}

impl Npc {
    pub fn new(me: Actor, at: Vec3, facing: f32, random: Random) -> Npc {
        Npc {
            me,
            profile: 0,
            polls: Polls::default(),
            cohort: 0,
            at,
            state: NpcState::Idle,
            pace: Pace::Full,
            woken: false,
            has_sources: false,
            is_wounded: false,
            home_follows: false,
            interrupt: None,
            seat: Default::default(),
            patrol: None,
            state_key: NpcState::Idle,
            has_threat_key: false,
            target: None,
            target_key: None,
            fight: None,
            order: None,
            assignment: None,
            agenda: None,
            anchor: at,
            facing,
            heading: facing,
            home: at,
            patrol_index: 0,
            keys: Box::default(),
            level: 1,
            scaled_tier: Tier::Normal,
            scaled_players: 1,
            tickets: 0,
            random,
        }
    }

    /// Made at the first need and then kept, so that later fights allocate nothing.
    #[inline(always)]
    pub fn fight(&mut self, rules: &SharedRules) -> &mut Fight {
        self.fight.get_or_insert_with(|| Fight::boxed(rules))
    }

    /// It is at peace, with no one on its table.
    #[inline]
    pub fn is_calm(&self) -> bool {
        !self.has_sources && !self.is_wounded && self.state.is_peaceful()
    }

    pub fn assignment_mut(&mut self) -> &mut Assignment {
        self.assignment.get_or_insert_default()
    }

    #[inline]
    pub fn route(&self) -> Option<&Arc<[Vec3]>> {
        self.assignment.as_ref()?.route.as_ref()
    }

    #[inline]
    pub fn pack(&self) -> Option<&Arc<str>> {
        self.assignment.as_ref()?.pack.as_ref()
    }

    #[inline]
    pub fn table(&self) -> Option<&ThreatTable<Actor>> {
        self.fight.as_ref().map(|fight| &fight.table)
    }

    #[inline]
    pub fn summons(&self) -> &[Actor] {
        self.fight.as_ref().map_or(&[], |fight| &fight.summons)
    }

    /// The definitions of the summons whose bodies the host has yet to make.
    pub fn pending_summons(&self) -> &[u32] {
        self.fight.as_ref().map_or(&[], |fight| &fight.pending_summons)
    }

    pub fn in_sight(&self) -> &[Actor] {
        self.fight.as_ref().map_or(&[], |fight| &fight.in_sight)
    }

    #[inline]
    pub fn casts(&self) -> &[ActiveCast] {
        self.fight.as_ref().map_or(&[], |fight| &fight.casts.list)
    }

    pub fn summoner(&self) -> Option<Actor> {
        self.assignment.as_ref()?.summoner
    }

    #[inline]
    pub fn owner(&self) -> Option<Actor> {
        self.assignment.as_ref()?.owner
    }

    pub fn first_summoner(&self) -> Option<Actor> {
        let own = self.assignment.as_ref()?;
        own.first_summoner.or(own.summoner)
    }

    #[inline]
    pub fn stance(&self, profile: &super::Profile) -> Stance {
        self.assignment.as_ref().and_then(|own| own.stance).unwrap_or(profile.stance)
    }

    #[inline]
    pub fn is_immune(&self, profile: &super::Profile) -> bool {
        self.state == NpcState::Leashing && profile.leash.immune
    }

    /// Whom it is fighting, or is about to.
    pub fn foe(&self, now: Time) -> Option<Actor> {
        self.target.or_else(|| self.table()?.highest(now))
    }

    pub fn foes(&self, now: Time) -> super::Foes {
        let entries = self.table().into_iter().flat_map(|table| table.iter(now));
        let mut foes = Vec::from_iter(entries.map(|entry| (entry.source, entry.value)));
        if let Some(foe) = self.foe(now) {
            let place = foes.iter().position(|&(each, _)| each == foe);
            let first = place.map_or((foe, 0.0), |place| foes.remove(place));
            foes.insert(0, first);
        }
        foes
    }

    #[inline]
    pub fn retreat(&self) -> Option<&Retreat> {
        self.fight.as_ref()?.retreat.as_ref()
    }

    pub fn has_own_faction(&self) -> bool {
        self.assignment.as_ref().is_some_and(|own| own.own_faction)
    }

    pub fn difficulty(&self, general: Difficulty) -> Difficulty {
        self.assignment.as_ref().and_then(|own| own.difficulty).unwrap_or(general)
    }

    pub fn scaled_at(&self) -> Difficulty {
        Difficulty::new(self.scaled_tier, self.scaled_players)
    }

    pub fn set_scaled_at(&mut self, difficulty: Difficulty) {
        self.scaled_tier = difficulty.tier;
        self.scaled_players = difficulty.players;
    }

    pub fn starting_values(&self) -> Option<&BTreeMap<String, Value>> {
        self.assignment.as_ref().map(|own| &own.with)
    }

    pub fn next_ticket(&mut self) -> u32 {
        self.tickets = self.tickets.wrapping_add(1);
        self.tickets
    }
}

/// Why everything that runs must be aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Interrupt {
    Leash,
    Reengage,
    Reset,
    Death,
    Despawn,
    Reload,
    Sleep,
    Control,
    Side,
    Become,
}
impl From<Interrupt> for AbortCause {
    fn from(interrupt: Interrupt) -> AbortCause {
        match interrupt {
            Interrupt::Leash => AbortCause::Leash,
            Interrupt::Reengage => AbortCause::Reengage,
            Interrupt::Reset => AbortCause::Reset,
            Interrupt::Death => AbortCause::Death,
            Interrupt::Despawn => AbortCause::Despawn,
            Interrupt::Reload => AbortCause::Reload,
            Interrupt::Sleep => AbortCause::Sleep,
            Interrupt::Control => AbortCause::Control,
            Interrupt::Side => AbortCause::Side,
            Interrupt::Become => AbortCause::Became,
        }
    }
}

/// What sets one NPC apart from its definition. Most have none of it.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Assignment {
    pub patrol_points: Option<Arc<[[f32; 3]]>>,
    pub roam_radius: Option<f32>,
    pub route: Option<Arc<[Vec3]>>,
    pub pack: Option<Arc<str>>,
    pub difficulty: Option<Difficulty>,
    pub summoner: Option<Actor>,
    /// Its faction is its own, and does not follow its definition's.
    pub own_faction: bool,
    /// Starting values for its keys, by name.
    pub with: BTreeMap<String, Value>,
    pub path: Option<Arc<str>>,
    pub bounds: Option<Bounds>,
    /// It is this actor's pet.
    pub owner: Option<Actor>,
    pub stance: Option<Stance>,
    /// Who began the chain of summons that it comes from.
    pub first_summoner: Option<Actor>,
    /// Summoned with `own_faction`, so it does not fight on its summoner's side.
    pub is_ambusher: bool,
    /// The member of a pack with the lowest leads it.
    pub seniority: u64,
    pub formation: Option<Formation>,
    /// Where a member of a pack was placed, if its anchor has moved since.
    pub placed_at: Option<Vec3>,
    pub former: Option<FormerLife>,
    /// When a pet's moves began to fail, unless one has arrived since.
    pub cut_off_since: Option<Time>,
}

/// What a pet gets back when it is set free.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct FormerLife {
    /// `None` follows its definition.
    pub faction: Option<Option<Arc<str>>>,
    pub pack: Option<Arc<str>>,
}

/// A follower's place beside the one that it follows.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Formation {
    pub followed: Actor,
    /// Forward and left.
    pub offset: [f32; 2],
    /// Which way the followed actor last went, in degrees, and from where that is next measured.
    pub heading: f32,
    pub seen_at: Vec3,
}

/// What an NPC's band has to do with its fight. It is worked out just before a think and cleared after it, so no save needs it.
#[derive(Clone, Default)]
pub(crate) struct BandFight {
    /// The sources that the band is still fighting, in order of handle.
    pub kept: SmallVec<[Actor; 2]>,
    pub last_damage: Option<Time>,
    /// A member has a path to its target.
    pub has_path: bool,
    /// Its target is inside the leash of a member of its pack.
    pub covers_target: bool,
}

impl BandFight {
    /// The list keeps its room.
    pub fn clear(&mut self) {
        self.kept.clear();
        (self.last_damage, self.has_path, self.covers_target) = (None, false, false);
    }
}

/// The move that the NPC is making.
#[derive(Clone, Copy)]
pub(crate) struct MoveOrder {
    pub serial: u32,
    /// The task that gave it.
    pub owner: u32,
    pub goal: Goal<Actor>,
    pub radius: f32,
    pub speed_factor: f32,
    pub progress: Progress,
    /// The host has had it, or an order that it replaced, and must be told to stop.
    pub sent: bool,
    /// Its task sees to the reset, even if the NPC is stuck.
    pub homing: bool,
    /// When the order was given or accepted, or the body last moved.
    pub stirred_at: Time,
}

/// What an NPC needs only once it has fought or used an ability.
#[derive(Clone)]
pub(crate) struct Fight {
    pub table: ThreatTable<Actor>,
    /// The actors whose lists of holders have this NPC on them.
    pub held: SmallVec<[Actor; 2]>,
    /// Its target when that was last worked out.
    pub held_target: Option<Actor>,
    pub band: BandFight,
    /// When it last gave or took damage, or else began the fight.
    pub last_damage: Option<Time>,
    /// Crowd control has left it outside its leash, and it is running back to the fight.
    pub is_displaced: bool,
    /// Where it stood when crowd control began, until it is near its target again. Sources near there are not forgotten.
    pub controlled_at: Option<Vec3>,
    /// It is outside its leash or room, and may be.
    pub is_let_off: bool,
    /// For `why`: it has no path, and stays because another in its band has one.
    pub relies_on_band: bool,
    /// The share of its health that it should have, on its way home.
    pub health_going_home: Option<f64>,
    pub highest: Option<Actor>,
    /// When wounds that began no fight are to close.
    pub mends_at: Option<Time>,
    pub retreat: Option<Retreat>,
    /// When it was pulled, until its reset.
    pub engaged_at: Option<Time>,
    /// When regeneration and trickle were last paid.
    pub tended_at: Time,
    pub only_hidden_since: Option<Time>,
    pub reachability: Reachability,
    pub casts: Casts,
    pub summons: Vec<Actor>,
    /// A copy from the director's list of spawns.
    pub pending_summons: Vec<u32>,
    /// In order of handle.
    pub in_sight: Vec<Actor>,
    /// It came to a call for help, and passes on none of its own.
    pub answered_call: bool,
}

impl Fight {
    #[cold]
    #[inline(never)]
    fn boxed(rules: &SharedRules) -> Box<Fight> {
        Box::new(Fight::new(rules.clone()))
    }

    pub fn new(rules: SharedRules) -> Fight {
        Fight {
            table: ThreatTable::sharing(rules),
            held: SmallVec::new(),
            held_target: None,
            band: BandFight::default(),
            last_damage: None,
            is_displaced: false,
            controlled_at: None,
            is_let_off: false,
            relies_on_band: false,
            health_going_home: None,
            highest: None,
            mends_at: None,
            retreat: None,
            engaged_at: None,
            tended_at: Time::ZERO,
            only_hidden_since: None,
            reachability: Reachability::default(),
            casts: Casts::default(),
            summons: Vec::new(),
            pending_summons: Vec::new(),
            in_sight: Vec::new(),
            answered_call: false,
        }
    }
}

//! What one NPC remembers, apart from its place in its tree. Saves hold these structs as they are,
//! less the fields that index compiled content, so a new field needs a serde default.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Pace;
use crate::base::actor::Actor;
use crate::base::random::Random;
use crate::base::state::NpcState;
use crate::base::time::Time;
use crate::blackboard::Value;
use crate::host::event::AbortCause;
use crate::host::{Goal, Progress};
use crate::rules::definition::PatrolMode;
use crate::rules::leash::Retreat;
use crate::rules::scaling::Difficulty;
use crate::rules::threat::{SharedRules, ThreatTable};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Npc {
    pub me: Actor,
    #[serde(skip)]
    pub profile: u32,
    #[serde(skip)]
    pub faction: u32,
    #[serde(skip)]
    pub cohort: u32,
    /// Where it was at its last think.
    pub at: Vec3,
    pub state: NpcState,
    pub pace: Pace,
    pub woken: bool,
    /// Its table is not empty. Kept here so that a peaceful think need not look in `fight`.
    pub wary: bool,
    /// It walks waypoints, so its home is wherever a fight begins.
    pub roves: bool,
    pub interrupt: Option<Interrupt>,
    pub patrol: Option<PatrolMode>,
    pub state_key: NpcState,
    pub has_threat_key: bool,
    pub target: Option<Actor>,
    pub target_key: Option<Actor>,
    pub fight: Option<Box<Fight>>,
    pub order: Option<Order>,
    pub post: Option<Box<Post>>,
    pub anchor: Vec3,
    pub facing: f32,
    pub home: Vec3,
    pub patrol_index: i64,
    #[serde(skip)]
    pub keys: Box<[Value]>,
    pub level: u32,
    /// The difficulty that the host last equipped it for.
    pub scaled_at: Difficulty,
    pub tickets: u32,
    pub dice: Random,
}

impl Npc {
    pub fn new(me: Actor, at: Vec3, facing: f32, dice: Random) -> Npc {
        Npc {
            me,
            profile: 0,
            faction: 0,
            cohort: 0,
            at,
            state: NpcState::Idle,
            pace: Pace::Full,
            woken: false,
            wary: false,
            roves: false,
            interrupt: None,
            patrol: None,
            state_key: NpcState::Idle,
            has_threat_key: false,
            target: None,
            target_key: None,
            fight: None,
            order: None,
            post: None,
            anchor: at,
            facing,
            home: at,
            patrol_index: 0,
            keys: Box::default(),
            level: 1,
            scaled_at: Difficulty::default(),
            tickets: 0,
            dice,
        }
    }

    /// Made at the first need and then kept, so that later fights allocate nothing.
    #[inline]
    pub fn fight(&mut self, rules: &SharedRules) -> &mut Fight {
        self.fight.get_or_insert_with(|| Box::new(Fight::new(rules.clone())))
    }

    /// It is at peace, with no one on its table.
    #[inline]
    pub fn is_calm(&self) -> bool {
        !self.wary && self.state.is_peaceful()
    }

    pub fn post(&mut self) -> &mut Post {
        self.post.get_or_insert_default()
    }

    #[inline]
    pub fn route(&self) -> Option<&Arc<[Vec3]>> {
        self.post.as_ref()?.route.as_ref()
    }

    #[inline]
    pub fn pack(&self) -> Option<&Arc<str>> {
        self.post.as_ref()?.pack.as_ref()
    }

    #[inline]
    pub fn table(&self) -> Option<&ThreatTable<Actor>> {
        self.fight.as_ref().map(|fight| &fight.table)
    }

    #[inline]
    pub fn summons(&self) -> &[Actor] {
        self.fight.as_ref().map_or(&[], |fight| &fight.summons)
    }

    pub fn in_sight(&self) -> &[Actor] {
        self.fight.as_ref().map_or(&[], |fight| &fight.in_sight)
    }

    pub fn difficulty(&self, general: Difficulty) -> Difficulty {
        self.post.as_ref().and_then(|post| post.difficulty).unwrap_or(general)
    }

    pub fn next_ticket(&mut self) -> u32 {
        self.tickets = self.tickets.wrapping_add(1);
        self.tickets
    }
}

/// Why everything that runs must be aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Interrupt {
    Leash,
    Reengage,
    Reset,
    Death,
    Despawn,
    Reload,
    Sleep,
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
        }
    }
}

/// What sets one NPC apart from its definition. Most have none of it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Post {
    pub patrol_points: Option<Arc<[[f32; 3]]>>,
    pub roam_radius: Option<f32>,
    pub route: Option<Arc<[Vec3]>>,
    pub pack: Option<Arc<str>>,
    pub difficulty: Option<Difficulty>,
    pub summoner: Option<Actor>,
    /// Its faction is its own, and does not follow its definition's.
    pub own_faction: bool,
}

/// The move that the NPC is making.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Order {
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
}

/// An ability that the NPC is using.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cast {
    pub serial: u32,
    /// The task that waits on it.
    pub owner: Option<u32>,
    pub tag: Arc<str>,
    /// The ability's index, until the host has been asked.
    #[serde(skip)]
    pub unsent: Option<u32>,
    pub target: Option<Actor>,
    pub progress: Progress,
}

/// What an NPC needs only once it has fought or used an ability.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fight {
    pub table: ThreatTable<Actor>,
    /// The actors whose lists of holders have this NPC on them.
    pub held: SmallVec<[Actor; 2]>,
    /// The sources that its pack is still fighting. Worked out before each think.
    #[serde(skip)]
    pub kept: SmallVec<[Actor; 2]>,
    pub highest: Option<Actor>,
    pub retreat: Option<Retreat>,
    /// When regeneration and trickle were last paid.
    pub tended_at: Time,
    pub only_hidden_since: Option<Time>,
    /// Sources with no path to them, and when that was last found.
    pub unreachable: Vec<(Actor, Time)>,
    pub blocked_since: Option<Time>,
    pub casts: SmallVec<[Cast; 1]>,
    pub summons: Vec<Actor>,
    /// In order of handle.
    pub in_sight: Vec<Actor>,
    /// It came to a call for help, and passes on none of its own.
    pub answered_call: bool,
}

impl Fight {
    fn new(rules: SharedRules) -> Fight {
        Fight {
            table: ThreatTable::sharing(rules),
            held: SmallVec::new(),
            kept: SmallVec::new(),
            highest: None,
            retreat: None,
            tended_at: Time::ZERO,
            only_hidden_since: None,
            unreachable: Vec::new(),
            blocked_since: None,
            casts: SmallVec::new(),
            summons: Vec::new(),
            in_sight: Vec::new(),
            answered_call: false,
        }
    }
}

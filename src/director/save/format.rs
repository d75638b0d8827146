//! Format version 2: plain structs, apart from the live types, so that those can change freely.
//!
//! To save something new, add an optional field here. Any other change needs a new version and a converter.
//! Public types that appear here, such as `Spawner`, have a serde form that is already a promise.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::Random;
use crate::director::groups::Relation;
use crate::director::spawners::Request;
use crate::npc::{
    ActorKind, Assignment, Claim, ClaimKey, Formation, Interrupt, Life, NoPath, Pace, SummonTerms,
};
use crate::rules::{LastHit, Retreat, StoredEntry};
use crate::{
    Actor, Difficulty, Goal, LeashReason, NpcState, PatrolMode, Placement, Progress, Spawner, Standing, Time,
    Value,
};

pub(super) type Point = [f32; 3];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares structs whose `optional` fields are left out of a save while they have their default. A bare
/// `Time` is never optional, as a transfer could not move one that was left out.
macro_rules! saved {
    ($(
        $(#[$doc:meta])*
        struct $name:ident $(of $live:path)? { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }
        optional { $($(#[$extra_doc:meta])* $extra:ident: $extra_type:ty,)* }
    )*) => {$(
        $(#[$doc])*
        #[derive(PartialEq, Serialize, Deserialize)]
        pub(super) struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            $($(#[$extra_doc])* #[serde(default, skip_serializing_if = "is_default")] pub $extra: $extra_type,)*
        }

        impl $name {
            /// With each optional field at its default, for a converter that knows only some.
            #[allow(dead_code, clippy::too_many_arguments)]
            pub fn bare($($field: $type),*) -> Self {
                Self { $($field,)* $($extra: Default::default(),)* }
            }
        }

        conversions!($name $($live)?; $($field)* $($extra)*);
    )*};
}

/// For a struct that is declared `of` a live type with the same fields. A field that is added to only one does not compile.
macro_rules! conversions {
    ($saved:ident; $($field:ident)*) => {};
    ($saved:ident $live:path; $($field:ident)*) => {
        impl $saved {
            pub fn of(live: &$live) -> Self {
                Self { $($field: Clone::clone(&live.$field),)* }
            }

            pub fn restore(self) -> $live {
                $live { $($field: self.$field,)* }
            }
        }
    };
}

saved! {
    struct SavedDirector {
        now: Time,
        /// The part of a nanosecond that the clock carries.
        carry: f64,
        last_tick: Time,
        difficulty: Difficulty,
        seeds_given: u64,
        definitions: Vec<SavedDefinition>,
        /// By slot.
        actors: Vec<SavedActor>,
        npcs: Vec<SavedNpc>,
        spawners: SavedSpawners,
    } optional {
        resting_slots: Vec<(Time, u32)>,
        /// Commands that were waiting for a host to be lent.
        waiting: Vec<(Actor, SavedCommand)>,
        absent_links: Vec<SavedLink>,
        /// The settings that the host gave.
        packs: Vec<crate::Pack>,
        warned: BTreeMap<(String, String), Time>,
        next_sleeper: u32,
        /// Those that have changed from their first values.
        world_keys: BTreeMap<String, Value>,
    }

    /// The outside of a transfer, which says how to remap the inside.
    struct TransferHeader {
        now: Time,
        /// The handles that the body uses, in the order of the envelope's ids. The NPC's own is first.
        actors: Vec<Actor>,
        /// A [`TransferBody`], as RON.
        body: String,
    } optional {}

    struct TransferBody {
        definition: SavedDefinition,
        npc: SavedNpc,
    } optional {
        faction: Option<Arc<str>>,
        modifiers: Option<SavedModifiers>,
        links: Vec<SavedLink>,
    }

    struct SavedDefinition {
        name: String,
    } optional {
        /// The fingerprint of its tree. `None` matches none.
        tree: Option<u64>,
        /// A hash of what its NPCs were equipped with. `None` matches any.
        loadout: Option<u64>,
    }

    struct SavedActor {
        generation: NonZeroU32,
    } optional {
        kind: ActorKind,
        life: Life,
        /// Where the spatial index has it.
        at: Point,
        /// The host did not know where it was.
        absent: bool,
        faction: Option<Arc<str>>,
        modifiers: Option<SavedModifiers>,
    }

    struct SavedModifiers {} optional {
        multiplier: Option<f64>,
        standing: Standing,
        redirect: Option<(Actor, f64, Time)>,
        hurt_player: Option<(Actor, Time)>,
        hurt_other: Option<(Actor, Time)>,
        motion: Option<(Point, f32)>,
        object: Option<crate::Label>,
    }

    struct SavedLink {
        npc: Actor,
        relation: Relation,
        /// A place in the envelope's ids.
        other: u32,
    } optional {
        waits_until: Option<Time>,
    }

    struct SavedNpc {
        me: Actor,
        /// A place in the list of definitions.
        definition: u32,
        state: NpcState,
        at: Point,
        anchor: Point,
        level: u32,
        random: Random,
        run: SavedRun,
    } optional {
        /// Unless it is the anchor.
        home: Option<Point>,
        home_follows: bool,
        facing: f32,
        pace: Pace,
        woken: bool,
        interrupt: Option<Interrupt>,
        patrol: Option<PatrolMode>,
        patrol_index: i64,
        /// Unless it is the state.
        state_key: Option<NpcState>,
        has_threat_key: bool,
        target: Option<Actor>,
        target_key: Option<Actor>,
        keys: BTreeMap<String, Value>,
        scaled_at: Difficulty,
        tickets: u32,
        order: Option<SavedMove>,
        assignment: Option<SavedAssignment>,
        fight: Option<SavedFight>,
        signals: Vec<SavedSignal>,
        alarms: Vec<(Time, Option<u32>)>,
        timers: Vec<(Arc<str>, Time)>,
        is_wounded: bool,
        controls: Vec<(crate::Control, Time)>,
        claims: Vec<SavedClaim>,
        expires_at: Option<Time>,
        unanswered: Vec<(u32, Time)>,
        /// Unless it is `facing`.
        heading: Option<f32>,
        picks: Vec<(u32, Option<Actor>)>,
        last_task_end: Option<Time>,
        memory: Option<Box<crate::npc::Memory>>,
    }

    struct SavedClaim of Claim {
        key: ClaimKey,
        slots: u32,
        progress: Progress,
        asked_at: Time,
    } optional {
        users: u32,
        last_held: Option<Time>,
    }

    struct SavedPath {
        /// Each with its wait and its facing.
        points: Vec<(Point, f64, Option<f32>)>,
    } optional {
        from_zone: bool,
    }

    struct SavedSignal {
        name: Arc<str>,
        sent_at: Time,
    } optional {
        is_built_in: bool,
        who: Option<Actor>,
        value: Option<Value>,
        is_new: bool,
        kept_until: Option<Time>,
        /// Unless it is `sent_at`.
        ages_from: Option<Time>,
        hops: u8,
        at: Option<Point>,
    }

    /// An NPC's place in its tree. Nodes are counted in pre-order.
    struct SavedRun {} optional {
        /// The kind and the node of the tip of each strand.
        tips: Vec<(u8, u32)>,
        /// When each service next runs. `None` is at once.
        services: Vec<Option<Time>>,
        /// How many rounds each loop has made.
        rounds: Vec<i64>,
        /// The branches whose guards last held, and those that a `RandomSelector` has tried.
        flagged: Vec<u32>,
        /// The guards that their branch's own acts have turned false.
        excused: Vec<u32>,
        /// Each node's state as RON, by the node's identity.
        states: BTreeMap<u64, String>,
        /// The names of the running tasks, to tell of their end if the tree has changed.
        tasks: Vec<Arc<str>>,
    }

    struct SavedMove {
        serial: u32,
        task: u32,
        goal: Goal<Actor>,
        radius: f32,
        speed: f32,
        progress: Progress,
    } optional {
        unsent: bool,
        homing: bool,
        stirred_at: Option<Time>,
    }

    struct SavedAssignment of Assignment {} optional {
        patrol_points: Option<Arc<[Point]>>,
        roam_radius: Option<f32>,
        route: Option<Arc<[Vec3]>>,
        pack: Option<Arc<str>>,
        difficulty: Option<Difficulty>,
        summoner: Option<Actor>,
        own_faction: bool,
        with: BTreeMap<String, Value>,
        path: Option<Arc<str>>,
        bounds: Option<crate::Bounds>,
        owner: Option<Actor>,
        stance: Option<crate::Stance>,
        first_summoner: Option<Actor>,
        is_ambusher: bool,
        seniority: u64,
        formation: Option<Formation>,
        placed_at: Option<Vec3>,
        former: Option<crate::npc::FormerLife>,
        cut_off_since: Option<Time>,
    }

    struct SavedFight {
        table: SavedTable,
        tended_at: Time,
    } optional {
        highest: Option<Actor>,
        mends_at: Option<Time>,
        retreat: Option<SavedRetreat>,
        only_hidden_since: Option<Time>,
        /// Only in saves from before `no_paths`.
        unreachable: Vec<(Actor, Time)>,
        no_paths: Vec<SavedNoPath>,
        thwarted: Option<(Time, f32)>,
        move_radius: Option<f32>,
        cast_range: Option<f32>,
        controlled_at: Option<Point>,
        is_let_off: bool,
        health_going_home: Option<f64>,
        blocked_since: Option<Time>,
        casts: Vec<SavedCast>,
        summons: Vec<Actor>,
        in_sight: Vec<Actor>,
        answered_call: bool,
        engaged_at: Option<Time>,
        casts_accepted: u32,
        last_damage: Option<Time>,
        is_displaced: bool,
    }

    struct SavedNoPath of NoPath {
        actor: Actor,
        found_at: Time,
    } optional {
        at: Option<Vec3>,
        retries: u8,
        is_blocked: bool,
        is_shunned: bool,
    }

    struct SavedTable {
        /// What the values were stored under, which the content may since have changed.
        decay: crate::Decay,
        chosen_at: Time,
    } optional {
        entries: Vec<SavedEntry>,
        taunts: Vec<(Actor, Time)>,
        fixation: Option<(Actor, Time)>,
        target: Option<Actor>,
        forced: Option<bool>,
        held_back: Option<Actor>,
        switches: u64,
        suppressed: u64,
        flips: u8,
        forgotten: u64,
        evicted: u64,
    }

    struct SavedEntry of StoredEntry<Actor> {
        source: Actor,
        #[serde(rename = "value")]
        stored: f64,
        stored_at: Time,
        last_threat: Time,
        quiet_since: Time,
        distance: f32,
    } optional {
        has_fought: bool,
        second_hand: bool,
        last_hit: LastHit,
        is_doubtful: bool,
        standing: Standing,
    }

    struct SavedRetreat of Retreat {
        reason: LeashReason,
        calm_since: Time,
        nearest: f32,
        nearest_at: Time,
    } optional {
        chosen: bool,
        thinks: u8,
        moved_to: Option<Point>,
        moved_at: Option<Time>,
    }

    struct SavedCast {
        serial: u32,
        ability: Arc<str>,
        progress: Progress,
    } optional {
        task: Option<u32>,
        target: Option<Actor>,
        at: Option<Point>,
        is_lasting: bool,
        started_at: Option<Time>,
    }

    struct SavedSpawners {} optional {
        counter: u64,
        running: BTreeMap<u64, SavedSpawner>,
        requests: BTreeMap<u64, SavedRequest>,
        zones: BTreeMap<String, BTreeSet<String>>,
        routes: BTreeMap<String, SavedRoute>,
        paths: BTreeMap<String, SavedPath>,
    }

    struct SavedRoute {
        points: Vec<Point>,
    } optional {
        from_zone: bool,
    }

    struct SavedSpawner {
        spec: Spawner,
        cap: usize,
        random: Random,
    } optional {
        members: Vec<Actor>,
        timers: Vec<SavedTimer>,
        next_round: Option<Time>,
        waves: u64,
        is_active: bool,
        is_shut: bool,
    }

    struct SavedTimer {
        due: Time,
    } optional {
        npc: Option<String>,
        is_initial: bool,
        respawn_since: Option<Time>,
        replaces: Option<(Actor, u64)>,
    }

    struct SavedRequest of Request {
        placement: Placement,
    } optional {
        class: Option<String>,
        spawner: Option<u64>,
        terms: SummonTerms,
        asked_at: Option<Time>,
        summoner: Option<Actor>,
    }
}

/// The commands that can arise with no host lent.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum SavedCommand {
    Stop,
    Cancel { serial: u32 },
    Equip,
    UndoHit,
}

//! What one look at a director found. It holds none of the host's types, so it can go to another thread.
//!
//! Times are in milliseconds. An actor is named by a serial number, which is never given out again.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::{Explanation, NodeKind, NpcState, Value};

/// A place seen from above.
pub(super) type Point = [f64; 2];
pub(super) type Serial = u64;

#[derive(Default)]
pub(super) struct Frame {
    pub time: i64,
    pub metre: f32,
    /// Whether some actors were left for a later frame.
    pub is_partial: bool,
    pub map: Option<Map>,
    pub arrivals: Vec<Arrival>,
    pub samples: Vec<Sample>,
    pub marks: Vec<Mark>,
    pub cast_ends: Vec<CastEnd>,
    pub departures: Vec<Departure>,
    pub node_runs: Vec<(Serial, NodeRun)>,
    /// The searches that have been through everyone.
    pub searched: Vec<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Map {
    pub obstacles: Vec<[Point; 2]>,
    pub routes: BTreeMap<String, Vec<Point>>,
    pub paths: BTreeMap<String, Vec<Point>>,
    pub spawners: BTreeMap<String, [Point; 2]>,
}

/// An actor is followed, for the first time or again.
pub(super) struct Arrival {
    pub actor: Serial,
    pub name: String,
    pub is_player: bool,
    pub object_kind: Option<crate::Label>,
    /// Whether the director has noted every node that it ever reached.
    pub has_whole_history: bool,
}

pub(super) struct Departure {
    pub actor: Serial,
    /// False if it is still in the game, and is only no longer watched.
    pub has_left: bool,
    /// For an NPC that has left, a letter for what each node last did.
    pub results: Option<String>,
}

/// A time, a node's place in its tree, a result's letter, and how often the node had that result in that tick.
#[derive(Serialize)]
pub(super) struct NodeRun(pub i64, pub usize, pub char, pub u32);

/// How much of an actor is being recorded.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Seen {
    Nothing,
    Body,
    Mind,
}

pub(super) struct Sample {
    pub actor: Serial,
    pub at: Option<Point>,
    pub radius: f32,
    pub faction: Option<String>,
    /// In percent.
    pub health: u8,
    pub npc: Option<Box<NpcSample>>,
}

pub(super) struct NpcSample {
    pub definition: String,
    /// What else a search finds it by.
    pub terms: Arc<[String]>,
    pub ranges: Ranges,
    pub state: NpcState,
    pub target: Option<Serial>,
    pub destination: Option<Place>,
    pub home: Point,
    /// How far it has to go, while it leashes.
    pub to_go: Option<f64>,
    pub ties: Ties,
    pub threat: Vec<ThreatRow>,
    pub tree: Arc<TreeOutline>,
    /// A letter for each node of the tree.
    pub results: String,
    /// One for each of the tree's keys.
    pub values: Vec<Value<String>>,
    pub why: Explanation,
}

/// The rings and lines that are drawn round a selected NPC.
#[derive(PartialEq, Serialize)]
pub(super) struct Ranges {
    pub aggro: f32,
    /// The way it faces and its field of view, in degrees, while it does not notice all round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cone: Option<[f32; 2]>,
    /// Soft, and then hard.
    pub leash: Option<[f32; 2]>,
    pub waypoints: Vec<Point>,
    pub room: Vec<Point>,
}

/// What and whom an NPC is bound to.
#[derive(Default, PartialEq, Serialize)]
pub(super) struct Ties {
    pub controls: Vec<String>,
    pub owner: Option<Serial>,
    pub leader: Option<Serial>,
    pub following: Option<Serial>,
}

/// A source, its threat, and the bar that it must pass to become the target. Both are rounded as `why` rounds.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct ThreatRow(pub Serial, pub f64, pub Option<f64>);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Place {
    Point(Point),
    Actor(Serial),
}

#[derive(Serialize)]
pub(super) struct TreeOutline {
    pub name: String,
    pub nodes: Vec<NodeOutline>,
    pub keys: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct NodeOutline {
    pub label: String,
    pub name: Option<String>,
    pub kind: NodeKind,
    pub parent: Option<usize>,
    pub place: String,
}

/// Each has a lane on the timeline.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MarkKind {
    Pull,
    Taunt,
    Switch,
    Leash,
    Death,
    Cast,
    Signal,
    Control,
    Note,
}

pub(super) struct Mark {
    pub time: i64,
    pub kind: MarkKind,
    pub actor: Option<Serial>,
    /// The words that follow the actor's name.
    pub text: String,
    pub cast: Option<Cast>,
    /// At a switch, the bar that the new target passed.
    pub bar: Option<f64>,
}

pub(super) struct Cast {
    pub ability: Arc<str>,
    pub aim: Option<Place>,
    pub end: Option<i64>,
    pub is_cancelled: bool,
}

pub(super) struct CastEnd {
    pub actor: Serial,
    pub ability: Arc<str>,
    pub is_cancelled: bool,
}

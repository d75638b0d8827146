//! The data that the page plays. `page/film.js` reads it, and has the same shapes as types: there a
//! [`Recording`] is a `Film`, [`ActorTracks`] a `Life` and [`NpcTracks`] a `Mind`.
//!
//! Times are in milliseconds. Actors, trees and repeated text are named by their place in a list.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Serialize;

use super::tracks::{Curve, Steps, TextPool, ThreatCurves};
use crate::{ActorId, Director, NodeKind, NpcState, NpcView, Spawner, Time, Up};

/// A place seen from above.
pub(super) type Point = [f64; 2];

#[derive(Default, Serialize)]
pub(super) struct Recording {
    title: String,
    start: Option<i64>,
    pub end: i64,
    /// The length of the last tick, which the page steps by.
    tick: i64,
    pub metre: f32,
    #[serde(skip)]
    up: Up,
    obstacles: Vec<[Point; 2]>,
    routes: BTreeMap<String, Vec<Point>>,
    spawners: BTreeMap<String, [Point; 2]>,
    pub trees: Vec<TreeOutline>,
    pub actors: Vec<ActorTracks>,
    pub marks: Vec<Mark>,
    #[serde(flatten)]
    pub words: TextPool,
}

/// When, what kind, to which actor, and the text.
#[derive(Serialize)]
pub(super) struct Mark(pub i64, pub &'static str, pub usize, pub usize);

#[derive(Default, Serialize)]
pub(super) struct ActorTracks {
    pub name: String,
    pub player: bool,
    pub born: i64,
    pub gone: Option<i64>,
    pub radius: f32,
    pub faction: Steps<Option<usize>>,
    pub path: Curve<2>,
    /// In percent.
    pub health: Steps<u8>,
    #[serde(rename = "mind")]
    pub npc: Option<NpcTracks>,
}

#[derive(Default, Serialize)]
pub(super) struct NpcTracks {
    pub definition: String,
    pub aggro: f32,
    pub leash: Option<[f32; 2]>,
    pub waypoints: Vec<Point>,
    pub state: Steps<NpcState>,
    pub target: Steps<Option<usize>>,
    pub destination: Steps<Option<Place>>,
    pub home: Steps<Point>,
    pub threat: ThreatCurves,
    pub tree: Steps<usize>,
    /// A letter for each node of the tree.
    pub results: Steps<usize>,
    pub keys: Steps<usize>,
    /// The target, the branch and the last abort.
    pub why: [Steps<usize>; 3],
}

#[derive(PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Place {
    Point(Point),
    Actor(usize),
}

#[derive(Serialize)]
pub(super) struct TreeOutline {
    name: String,
    nodes: Vec<NodeOutline>,
}

#[derive(Serialize)]
struct NodeOutline {
    label: String,
    name: Option<String>,
    kind: NodeKind,
    parent: Option<usize>,
    place: String,
}

impl TreeOutline {
    pub fn of<Id: ActorId>(npc: NpcView<Id>) -> TreeOutline {
        let nodes = npc.nodes().map(|node| NodeOutline {
            label: node.label().into(),
            name: node.name().map(String::from),
            kind: node.kind(),
            parent: node.parent(),
            place: node.location().to_string(),
        });
        TreeOutline { name: npc.definition().tree().unwrap_or_default().into(), nodes: nodes.collect() }
    }
}

impl Recording {
    pub fn new(title: &str) -> Recording {
        Recording { title: title.into(), metre: 1.0, ..Recording::default() }
    }

    /// Makes `now` the end of the recording.
    pub fn advance_to(&mut self, now: Time) {
        let end = (now.as_secs() * 1000.0).round() as i64;
        if self.start.is_some() && end > self.end {
            self.tick = end - self.end;
        }
        self.end = end;
        self.start.get_or_insert(self.end);
    }

    /// Rounded to about a centimetre, which keeps the page small.
    pub fn ground(&self, at: [f32; 3]) -> Point {
        let scale = 10f64.powi(2 - self.metre.log10().floor() as i32);
        self.up.flatten(at.into()).to_array().map(|part| (f64::from(part) * scale).round() / scale)
    }

    /// Notes the scale, and the obstacles, routes and spawners that are new since the last call.
    pub fn update_map<Id: ActorId>(
        &mut self,
        director: &Director<Id>,
        obstacles: impl Iterator<Item = (Vec3, Vec3)>,
    ) {
        self.metre = director.settings().units_per_metre;
        self.up = director.settings().up;
        for (corner, opposite) in obstacles {
            self.obstacles.push([self.ground(corner.into()), self.ground(opposite.into())]);
        }
        for (name, points) in director.routes() {
            self.routes.insert(name.into(), points.into_iter().map(|at| self.ground(at)).collect());
        }
        for spawner in director.spawners() {
            if self.spawners.contains_key(spawner.name()) {
                continue;
            }
            let corners = match spawner {
                Spawner::Point(point) => [point.at; 2],
                Spawner::Volume(volume) => [volume.min, volume.max],
                Spawner::Factory(factory) => [factory.at; 2],
                Spawner::Pool(_) => continue,
            };
            self.spawners.insert(spawner.name().into(), corners.map(|at| self.ground(at)));
        }
    }
}

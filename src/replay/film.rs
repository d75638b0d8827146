//! The data that the page plays. `page/film.js` reads it, and has the same shapes as types.
//!
//! Times are in milliseconds. Actors, trees and repeated text are named by their place in a list.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Serialize;

use super::tracks::{Curve, Curves, Steps, Words};
use crate::{ActorId, Director, NodeKind, NpcState, NpcView, Spawner, Time, Up};

/// A place seen from above.
pub(super) type Point = [f64; 2];

#[derive(Default, Serialize)]
pub(super) struct Film {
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
    pub trees: Vec<TreeSheet>,
    pub actors: Vec<Life>,
    pub marks: Vec<Mark>,
    #[serde(flatten)]
    pub words: Words,
}

/// When, what kind, to which actor, and the text.
#[derive(Serialize)]
pub(super) struct Mark(pub i64, pub &'static str, pub usize, pub usize);

#[derive(Default, Serialize)]
pub(super) struct Life {
    pub name: String,
    pub player: bool,
    pub born: i64,
    pub gone: Option<i64>,
    pub radius: f32,
    pub faction: Steps<Option<usize>>,
    pub path: Curve<2>,
    /// In percent.
    pub health: Steps<u8>,
    pub mind: Option<Mind>,
}

#[derive(Default, Serialize)]
pub(super) struct Mind {
    pub definition: String,
    pub aggro: f32,
    pub leash: Option<[f32; 2]>,
    pub waypoints: Vec<Point>,
    pub state: Steps<NpcState>,
    pub target: Steps<Option<usize>>,
    pub destination: Steps<Option<Place>>,
    pub home: Steps<Point>,
    pub threat: Curves,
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
pub(super) struct TreeSheet {
    name: String,
    nodes: Vec<NodeSheet>,
}

#[derive(Serialize)]
struct NodeSheet {
    label: String,
    name: Option<String>,
    kind: NodeKind,
    parent: Option<usize>,
    place: String,
}

impl TreeSheet {
    pub fn of<Id: ActorId>(npc: NpcView<Id>) -> TreeSheet {
        let nodes = npc.nodes().map(|node| NodeSheet {
            label: node.label().into(),
            name: node.name().map(String::from),
            kind: node.kind(),
            parent: node.parent(),
            place: node.location().to_string(),
        });
        TreeSheet { name: npc.definition().tree().unwrap_or_default().into(), nodes: nodes.collect() }
    }
}

impl Film {
    pub fn new(title: &str) -> Film {
        Film { title: title.into(), metre: 1.0, ..Film::default() }
    }

    pub fn reach(&mut self, now: Time) {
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

    /// Notes the scale, and the scenery that is new since the last look.
    pub fn survey<Id: ActorId>(
        &mut self,
        director: &Director<Id>,
        obstacles: impl Iterator<Item = (Vec3, Vec3)>,
    ) {
        (self.metre, self.up) = (director.settings().units_per_metre, director.settings().up);
        for (corner, opposite) in obstacles {
            self.obstacles.push([self.ground(corner.into()), self.ground(opposite.into())]);
        }
        for (name, points) in director.routes() {
            self.routes.insert(name.into(), points.into_iter().map(|at| self.ground(at)).collect());
        }
        for spawner in director
            .spawners()
            .filter(|spawner| !self.spawners.contains_key(spawner.name()))
            .collect::<Vec<_>>()
        {
            let corners = match spawner {
                Spawner::Point(point) => [point.at; 2],
                Spawner::Volume(volume) => [volume.min, volume.max],
                Spawner::Factory(factory) => [factory.at; 2],
            };
            self.spawners.insert(spawner.name().into(), corners.map(|at| self.ground(at)));
        }
    }
}

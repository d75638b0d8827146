//! Frames, gathered into tracks over a window of time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::frame::{
    CastEnd, Frame, Map, Mark, NpcSample, Place, Point, Ranges, Sample, Serial, ThreatRow, Ties, TreeOutline,
};
use super::tracks::{Path, Steps};
use crate::{NpcState, Reason, Value};

/// Milliseconds between trims of all that has left the window.
const TRIM_EVERY: i64 = 1000;

#[derive(Default)]
pub(super) struct Recording {
    pub title: String,
    window: Option<i64>,
    /// The times of the frames within the window.
    pub times: VecDeque<i64>,
    next_trim: i64,
    pub metre: f32,
    pub map: Map,
    pub actors: BTreeMap<Serial, ActorTracks>,
    pub marks: VecDeque<Mark>,
}

#[derive(Default)]
pub(super) struct ActorTracks {
    pub name: String,
    pub is_player: bool,
    pub has_whole_history: bool,
    pub born: i64,
    pub gone: Option<i64>,
    pub has_left: bool,
    pub radius: f32,
    /// When it was looked at, if that was not on every frame.
    pub looks: VecDeque<i64>,
    pub faction: Steps<Option<String>>,
    pub path: Path,
    pub health: Steps<u8>,
    pub npc: Option<NpcTracks>,
}

#[derive(Default)]
pub(super) struct NpcTracks {
    pub definition: String,
    pub ranges: Steps<Ranges>,
    pub state: Steps<NpcState>,
    pub target: Steps<Option<Serial>>,
    pub destination: Steps<Option<Place>>,
    pub home: Steps<Point>,
    pub to_go: Steps<Option<f64>>,
    pub ties: Steps<Ties>,
    pub threat: Steps<Vec<ThreatRow>>,
    pub tree: Steps<SharedTree>,
    pub results: Steps<String>,
    pub values: Steps<Vec<Value<String>>>,
    /// The target, the branch and the last abort.
    pub why: [Steps<Vec<Reason>>; 3],
}

/// The sampler makes each outline once, so two are equal only if they are the same one.
pub(super) struct SharedTree(pub Arc<TreeOutline>);

impl PartialEq for SharedTree {
    fn eq(&self, other: &SharedTree) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Recording {
    pub fn new(title: &str) -> Recording {
        Recording { title: title.into(), metre: 1.0, ..Recording::default() }
    }

    pub fn set_window(&mut self, seconds: Option<f64>) {
        self.window = seconds.filter(|&seconds| seconds > 0.0).map(|seconds| (seconds * 1000.0) as i64);
    }

    pub fn add(&mut self, frame: Frame) {
        let time = frame.time;
        if self.times.back().is_some_and(|&last| time < last) {
            *self = Recording { window: self.window, ..Recording::new(&self.title) };
        }
        if self.times.back() != Some(&time) {
            self.times.push_back(time);
        }
        self.metre = frame.metre;
        if let Some(map) = frame.map {
            self.map = map;
        }
        for arrival in frame.arrivals {
            let tracks = ActorTracks {
                name: arrival.name,
                is_player: arrival.is_player,
                has_whole_history: arrival.has_whole_history,
                born: time,
                ..ActorTracks::default()
            };
            self.actors.insert(arrival.actor, tracks);
        }
        for sample in frame.samples {
            let Some(actor) = self.actors.get_mut(&sample.actor) else { continue };
            actor.add(time, sample, f64::from(frame.metre) * 0.02);
            if frame.is_partial && actor.looks.back() != Some(&time) {
                actor.looks.push_back(time);
            }
        }
        self.marks.extend(frame.marks);
        for end in frame.cast_ends {
            self.end_cast(time, &end);
        }
        for departure in frame.departures {
            if let Some(actor) = self.actors.get_mut(&departure.actor) {
                actor.gone = Some(time);
                actor.has_left = departure.has_left;
            }
        }
        if let Some(window) = self.window {
            self.trim(time, time.saturating_sub(window));
        }
    }

    /// Ends the caster's earliest cast of that ability that is still going.
    fn end_cast(&mut self, time: i64, end: &CastEnd) {
        let own = self.marks.iter_mut().rev().filter(|mark| mark.actor == Some(end.actor));
        let same = own.filter_map(|mark| mark.cast.as_mut()).filter(|cast| cast.ability == end.ability);
        if let Some(cast) = same.take_while(|cast| cast.end.is_none()).last() {
            cast.end = Some(time);
            cast.is_cancelled = end.is_cancelled;
        }
    }

    fn trim(&mut self, now: i64, start: i64) {
        while self.times.front().is_some_and(|&time| time < start) {
            self.times.pop_front();
        }
        while self.marks.front().is_some_and(|mark| mark.time < start) {
            self.marks.pop_front();
        }
        if now >= self.next_trim {
            self.next_trim = now.saturating_add(TRIM_EVERY);
            self.actors.retain(|_, actor| actor.gone.is_none_or(|gone| gone >= start));
            for actor in self.actors.values_mut() {
                actor.trim(start);
            }
        }
    }
}

impl ActorTracks {
    fn add(&mut self, time: i64, sample: Sample, tolerance: f64) {
        if let Some(at) = sample.at {
            self.path.push(time, at, tolerance);
        }
        self.radius = sample.radius;
        self.faction.push(time, sample.faction);
        self.health.push(time, sample.health);
        if let Some(npc) = sample.npc {
            self.npc.get_or_insert_default().add(time, *npc);
        }
    }

    fn trim(&mut self, start: i64) {
        while self.looks.get(1).is_some_and(|&next| next <= start) {
            self.looks.pop_front();
        }
        self.path.trim(start);
        self.faction.trim(start);
        self.health.trim(start);
        if let Some(npc) = &mut self.npc {
            npc.trim(start);
        }
    }
}

impl NpcTracks {
    fn add(&mut self, time: i64, sample: NpcSample) {
        self.definition = sample.definition;
        self.ranges.push(time, sample.ranges);
        self.state.push(time, sample.state);
        self.target.push(time, sample.target);
        self.destination.push(time, sample.destination);
        self.home.push(time, sample.home);
        self.to_go.push(time, sample.to_go);
        self.ties.push(time, sample.ties);
        self.threat.push(time, sample.threat);
        self.tree.push(time, SharedTree(sample.tree));
        self.results.push(time, sample.results);
        self.values.push(time, sample.values);
        self.why[0].push(time, sample.why.target);
        self.why[1].push(time, sample.why.branch);
        self.why[2].push(time, Vec::from_iter(sample.why.abort));
    }

    fn trim(&mut self, start: i64) {
        self.ranges.trim(start);
        self.state.trim(start);
        self.target.trim(start);
        self.destination.trim(start);
        self.home.trim(start);
        self.to_go.trim(start);
        self.ties.trim(start);
        self.threat.trim(start);
        self.tree.trim(start);
        self.results.trim(start);
        self.values.trim(start);
        for part in &mut self.why {
            part.trim(start);
        }
    }
}

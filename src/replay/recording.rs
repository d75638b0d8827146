//! Frames, gathered into tracks over a window of time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::Serialize;

use super::frame::{
    CastEnd, Departure, Frame, Map, Mark, NodeRun, NpcSample, Place, Point, Ranges, Sample, Seen, Serial,
    ThreatRow, Ties, TreeOutline,
};
use super::sample::UNREACHED;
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
    /// The searches whose finds are all here.
    pub searched: Vec<String>,
}

#[derive(Default, Serialize)]
pub(super) struct ActorTracks {
    pub name: String,
    #[serde(rename = "player")]
    pub is_player: bool,
    #[serde(rename = "objectKind")]
    pub object_kind: Option<crate::Label>,
    #[serde(rename = "wholeHistory")]
    pub has_whole_history: bool,
    pub born: i64,
    pub gone: Option<i64>,
    #[serde(rename = "left")]
    pub has_left: bool,
    pub seen: Steps<Seen>,
    pub radius: f32,
    /// When it was looked at, if that was not on every frame.
    pub looks: VecDeque<i64>,
    pub faction: Steps<Option<String>>,
    pub path: Path,
    pub health: Steps<u8>,
    /// It is written apart, as its texts are pooled.
    #[serde(skip)]
    pub npc: Option<NpcTracks>,
}

#[derive(Default)]
pub(super) struct NpcTracks {
    pub definition: Steps<String>,
    pub terms: Arc<[String]>,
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
    pub runs: Vec<NodeRun>,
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
            let first = || ActorTracks {
                name: arrival.name,
                is_player: arrival.is_player,
                object_kind: arrival.object_kind,
                has_whole_history: arrival.has_whole_history,
                born: time,
                ..ActorTracks::default()
            };
            self.actors.entry(arrival.actor).or_insert_with(first).gone = None;
        }
        for sample in frame.samples {
            let Some(actor) = self.actors.get_mut(&sample.actor) else { continue };
            actor.add(time, sample, f64::from(frame.metre) * 0.02);
            if frame.is_partial && actor.looks.back() != Some(&time) {
                actor.looks.push_back(time);
            }
        }
        self.marks.extend(frame.marks);
        self.searched = frame.searched;
        for (serial, run) in frame.node_runs {
            if let Some(npc) = self.actors.get_mut(&serial).and_then(|actor| actor.npc.as_mut()) {
                npc.runs.push(run);
            }
        }
        for end in frame.cast_ends {
            self.end_cast(time, &end);
        }
        for departure in frame.departures {
            if let Some(actor) = self.actors.get_mut(&departure.actor) {
                actor.depart(time, departure);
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
        self.seen.push(time, if sample.npc.is_some() { Seen::Mind } else { Seen::Body });
        self.faction.push(time, sample.faction);
        self.health.push(time, sample.health);
        if let Some(npc) = sample.npc {
            self.npc.get_or_insert_default().add(time, *npc);
        }
    }

    fn depart(&mut self, time: i64, departure: Departure) {
        self.gone = Some(time);
        self.has_left = departure.has_left;
        self.seen.push(time, Seen::Nothing);
        if let (Some(npc), Some(results)) = (&mut self.npc, departure.results) {
            npc.add_results(time, results);
        }
    }

    fn trim(&mut self, start: i64) {
        self.seen.trim(start);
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
        self.definition.push(time, sample.definition);
        self.terms = sample.terms;
        self.ranges.push(time, sample.ranges);
        self.state.push(time, sample.state);
        self.target.push(time, sample.target);
        self.destination.push(time, sample.destination);
        self.home.push(time, sample.home);
        self.to_go.push(time, sample.to_go);
        self.ties.push(time, sample.ties);
        self.threat.push(time, sample.threat);
        let tree = SharedTree(sample.tree);
        if self.tree.last() == Some(&tree) {
            self.add_results(time, sample.results);
        } else {
            self.tree.push(time, tree);
            self.results.push(time, sample.results);
        }
        self.values.push(time, sample.values);
        self.why[0].push(time, sample.why.target);
        self.why[1].push(time, sample.why.branch);
        self.why[2].push(time, Vec::from_iter(sample.why.abort));
    }

    /// A reload or a restore makes the director forget, but a node that was reached stays so.
    fn add_results(&mut self, time: i64, results: String) {
        let Some(before) = self.results.last().filter(|before| before.len() == results.len()) else { return };
        let remembered = |(new, old)| match (new, old) {
            (UNREACHED, 'R') => 'A',
            (UNREACHED, old) => old,
            (new, _) => new,
        };
        self.results.push(time, results.chars().zip(before.chars()).map(remembered).collect());
    }

    fn trim(&mut self, start: i64) {
        self.definition.trim(start);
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

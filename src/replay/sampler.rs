//! Follows the actors that are being recorded, and makes a frame of each tick.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::filter::{RecordFilter, Scene, Selection};
use super::frame::{Arrival, Departure, Frame, Map, Mark, MarkKind, Point, Serial, TreeOutline};
use crate::{Actor, ActorId, Control, Director, Event, EventKind, Host, Spawner, Time};

/// Milliseconds between looks at the map and, when the work is spread out, at an actor with no event.
const INTERVAL: i64 = 200;
/// The same for the map when the work is spread out, as a large world has many spawners.
const SLOW_INTERVAL: i64 = 10_000;
/// For how many milliseconds a body is followed after a watched NPC last dealt with it.
const LINGER: i64 = 5000;

pub(super) struct Followed {
    pub serial: Serial,
    /// False if only its body is recorded, because a watched NPC deals with it.
    pub is_watched: bool,
    needed_until: i64,
    next_look: i64,
    /// The crowd control that it was under at the last look.
    pub controls: Vec<(Control, Time)>,
    /// While it is a watched NPC, the handle by which its last tick can be read after it has left.
    pub handle: Option<Actor>,
    /// How often each node had had each result at the last look, if runs are counted.
    pub counts: Option<Vec<[u32; 4]>>,
    /// Its definition's search terms, kept so that a look need not copy them.
    pub terms: Arc<[String]>,
}

pub(super) struct Sampler<Id> {
    /// Whether a tick does only a share of the work, as in a running game.
    spreads_out: bool,
    selections: Vec<Selection<Id>>,
    pub(super) followed: FxHashMap<Id, Followed>,
    /// Those that were followed and are still in the game, with their names. Each is the same actor when it is back.
    unfollowed: FxHashMap<Id, (Serial, String)>,
    next_serial: Serial,
    /// Whether each start and end of a node is recorded, and not only its last result.
    pub(super) counts_runs: bool,
    /// By name, and the fingerprints of the tree and of its reactions.
    pub(super) trees: BTreeMap<(String, Vec<u64>), Arc<TreeOutline>>,
    obstacles: Vec<[[f32; 3]; 2]>,
    events: Vec<Event<Id>>,
    notes: Vec<(Option<Id>, String)>,
    next_map: i64,
    first_time: Option<i64>,
    pub(super) frame: Frame,
}

impl<Id: ActorId> Sampler<Id> {
    /// One that looks at everyone on every tick.
    pub fn exact() -> Self {
        Sampler {
            spreads_out: false,
            selections: vec![Selection::new(RecordFilter::all())],
            followed: FxHashMap::default(),
            unfollowed: FxHashMap::default(),
            next_serial: 0,
            counts_runs: false,
            trees: BTreeMap::new(),
            obstacles: Vec::new(),
            events: Vec::new(),
            notes: Vec::new(),
            next_map: i64::MIN,
            first_time: None,
            frame: Frame::default(),
        }
    }

    /// One that spreads its work over ticks, and watches no one until it is given filters.
    #[cfg(feature = "live")]
    pub fn spread_out() -> Self {
        Sampler { spreads_out: true, selections: Vec::new(), ..Sampler::exact() }
    }

    #[cfg(feature = "live")]
    pub fn is_idle(&self) -> bool {
        self.selections.is_empty() && self.followed.is_empty()
    }

    /// Forgets what has gathered for a frame that will not be made.
    #[cfg(feature = "live")]
    pub fn skip_frame(&mut self) {
        self.events.clear();
        self.notes.clear();
    }

    /// An actor is watched if any of these picks it. A filter that was there before keeps its picks.
    pub fn set_filters(&mut self, filters: Vec<RecordFilter>) {
        self.selections.retain(|selection| filters.contains(&selection.filter));
        for filter in filters {
            if self.selections.iter().all(|selection| selection.filter != filter) {
                self.selections.push(Selection::new(filter));
            }
        }
    }

    pub fn add_obstacle(&mut self, corner: [f32; 3], opposite: [f32; 3]) {
        self.obstacles.push([corner, opposite]);
        self.next_map = i64::MIN;
    }

    pub fn add_note(&mut self, actor: Option<Id>, text: &str) {
        self.notes.push((actor, text.into()));
    }

    #[inline]
    pub fn note(&mut self, event: &Event<Id>) {
        let is_wanted = !self.spreads_out || self.followed.contains_key(&event.actor);
        if is_wanted && !matches!(event.kind, EventKind::Threat { .. }) {
            self.events.push(event.clone());
        }
    }

    pub fn sample(
        &mut self,
        director: &Director<Id>,
        host: &dyn Host<Id = Id>,
        name: &dyn Fn(Id) -> String,
    ) -> Frame {
        let scene = Scene { director, host, name };
        let now = (director.now().as_secs() * 1000.0).round() as i64;
        if now < self.frame.time {
            self.start_again();
        }
        self.first_time.get_or_insert(now);
        self.frame.time = now;
        self.frame.metre = director.settings().units_per_metre;
        self.frame.is_partial = self.spreads_out;
        if now >= self.next_map {
            self.next_map = now.saturating_add(if self.spreads_out { SLOW_INTERVAL } else { INTERVAL });
            self.frame.map = Some(self.map(director));
            self.unfollowed.retain(|&id, _| director.contains(id));
        }

        let watched = self.update_watched(&scene);
        self.mark_all(&scene);
        self.drop_unwanted(&scene, &watched);
        // A look at an NPC can bring in the bodies that it deals with, which need a look of their own.
        loop {
            let mut due = Vec::new();
            for (&id, followed) in &mut self.followed {
                if followed.next_look <= now {
                    // Each actor has a phase of its own, so that the looks do not fall on one tick.
                    let phase = (followed.serial % 16) as i64 * INTERVAL / 16;
                    let wait = if self.spreads_out { INTERVAL - (now + phase) % INTERVAL } else { 1 };
                    followed.next_look = now + wait;
                    due.push((followed.serial, id));
                }
            }
            if due.is_empty() {
                break;
            }
            due.sort_unstable();
            for (_, id) in due {
                self.sample_actor(id, &scene);
            }
        }
        // A call at the same time again, as after a scenario's step, must look again.
        if !self.spreads_out {
            for followed in self.followed.values_mut() {
                followed.next_look = now;
            }
        }
        std::mem::replace(&mut self.frame, Frame { time: now, ..Frame::default() })
    }

    /// The clock has gone back, as after a restore. The recording starts again too.
    fn start_again(&mut self) {
        self.followed.clear();
        self.unfollowed.clear();
        self.first_time = None;
        self.next_map = i64::MIN;
    }

    fn update_watched(&mut self, scene: &Scene<Id>) -> BTreeSet<Id> {
        for selection in &mut self.selections {
            selection.update(scene, self.spreads_out);
            self.frame.searched.extend(selection.finished_search().map(String::from));
        }
        let watched: BTreeSet<Id> = self.selections.iter().flat_map(Selection::picked).collect();
        for &id in &watched {
            self.follow(id, scene).is_watched = true;
        }
        watched
    }

    fn mark_all(&mut self, scene: &Scene<Id>) {
        let time = self.frame.time;
        for event in std::mem::take(&mut self.events) {
            let Some(followed) = self.followed.get_mut(&event.actor) else { continue };
            followed.next_look = time;
            if matches!(event.kind, EventKind::Became { .. }) {
                followed.count_former_runs(scene.director, &mut self.frame);
            }
            if followed.is_watched || matches!(event.kind, EventKind::Death { .. }) {
                let serial = followed.serial;
                self.mark(serial, &event, scene);
            }
        }
        for (actor, text) in std::mem::take(&mut self.notes) {
            let actor = actor.and_then(|id| self.serial_of(id, scene));
            self.frame.marks.push(Mark { time, kind: MarkKind::Note, actor, text, cast: None, bar: None });
        }
    }

    fn drop_unwanted(&mut self, scene: &Scene<Id>, watched: &BTreeSet<Id>) {
        let frame = &mut self.frame;
        self.followed.retain(|&id, followed| {
            let has_left = !scene.director.contains(id);
            followed.is_watched &= watched.contains(&id);
            if !has_left && (followed.is_watched || frame.time <= followed.needed_until) {
                return true;
            }
            let mut results = None;
            if has_left {
                followed.count_runs(scene.director, frame);
                results = followed.last_results(scene.director);
            } else {
                self.unfollowed.insert(id, (followed.serial, (scene.name)(id)));
            }
            frame.departures.push(Departure { actor: followed.serial, has_left, results });
            false
        });
    }

    /// The serial number of an actor that a watched NPC deals with, unless it is not in the director.
    pub(super) fn serial_of(&mut self, id: Id, scene: &Scene<Id>) -> Option<Serial> {
        if !self.followed.contains_key(&id) && !scene.director.contains(id) {
            return None;
        }
        let needed_until = self.frame.time + LINGER;
        let followed = self.follow(id, scene);
        followed.needed_until = needed_until;
        Some(followed.serial)
    }

    fn follow(&mut self, id: Id, scene: &Scene<Id>) -> &mut Followed {
        self.followed.entry(id).or_insert_with(|| {
            let name = (scene.name)(id);
            let serial = match self.unfollowed.remove(&id) {
                // A host may give an id out again, to someone else.
                Some((serial, old_name)) if old_name == name => serial,
                _ => {
                    self.next_serial += 1;
                    self.next_serial - 1
                }
            };
            self.frame.departures.retain(|departure| departure.actor != serial);
            // A restored director has no history, and a first look that comes late may be of one.
            let is_from_the_start = self.first_time.is_some_and(|first| first <= INTERVAL);
            let is_newborn = || {
                let is_unfiltered = self.selections.iter().any(|each| each.filter == RecordFilter::all());
                is_unfiltered && self.first_time != Some(self.frame.time)
            };
            let has_whole_history = scene.director.settings().record && (is_from_the_start || is_newborn());
            self.frame.arrivals.push(Arrival {
                actor: serial,
                name,
                is_player: scene.director.is_player(id),
                object_kind: scene.director.object_kind(id),
                has_whole_history,
            });
            Followed {
                serial,
                is_watched: false,
                needed_until: i64::MIN,
                next_look: i64::MIN,
                controls: Vec::new(),
                handle: None,
                counts: self.counts_runs.then(Vec::new),
                terms: Arc::default(),
            }
        })
    }

    fn map(&self, director: &Director<Id>) -> Map {
        let on_ground = |at| ground(director, at);
        let mut map = Map::default();
        for corners in &self.obstacles {
            map.obstacles.push(corners.map(on_ground));
        }
        for (name, points) in director.routes() {
            map.routes.insert(name.into(), points.into_iter().map(on_ground).collect());
        }
        for (name, points) in director.paths() {
            map.paths.insert(name.into(), points.iter().map(|point| on_ground(point.at)).collect());
        }
        for spawner in director.spawners() {
            let corners = match spawner {
                Spawner::Point(point) => [point.at; 2],
                Spawner::Volume(volume) => [volume.min, volume.max],
                Spawner::Factory(factory) => [factory.at; 2],
                Spawner::Pool(_) => continue,
            };
            map.spawners.insert(spawner.name().into(), corners.map(on_ground));
        }
        map
    }
}

/// Seen from above, and rounded to about a centimetre, which keeps the page small.
pub(super) fn ground<Id: ActorId>(director: &Director<Id>, at: [f32; 3]) -> Point {
    let settings = director.settings();
    let scale = 10f64.powi(2 - settings.units_per_metre.log10().floor() as i32);
    settings.up.flatten(at.into()).to_array().map(|part| (f64::from(part) * scale).round() / scale)
}

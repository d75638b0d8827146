//! Records a director as it runs, and writes one HTML page that plays it back.

mod film;
mod html;
mod marks;
mod sample;
mod tracks;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::{ActorId, Director, Event, EventKind, Host, Time};
use film::{ActorTracks, Mark, Recording};

/// Seconds between samples of every actor. An actor is also sampled whenever it has an event.
const INTERVAL: f64 = 0.2;

/// Records any host's director for a replay page. Needs the `replay` feature.
///
/// For the tree and the "why" text in full, turn on [`Settings::record`](crate::Settings::record) and
/// [`EventFilter::TRACE`](crate::EventFilter::TRACE). It holds everything in memory.
///
/// ```
/// # fn play(director: &mut aggro::Director<u32>, game: &mut impl aggro::Host<Id = u32>) {
/// let mut recorder = aggro::Recorder::new("Gate fight");
/// for _ in 0..600 {
///     director.tick(game, 0.05);
///     for event in director.drain_events() {
///         recorder.note(&event);
///     }
///     recorder.record(director, game, |id| format!("actor {id}"));
/// }
/// let page = recorder.to_html();
/// # }
/// ```
pub struct Recorder<Id> {
    recording: Recording,
    obstacles: Vec<(Vec3, Vec3)>,
    /// The place in the recording of each actor that is in the director.
    actor_indices: BTreeMap<Id, usize>,
    /// The place in the recording of each tree, by name and fingerprint.
    trees: BTreeMap<(String, u64), usize>,
    events: Vec<Event<Id>>,
    next_sample: Time,
}

impl<Id: ActorId> Recorder<Id> {
    /// A recorder for a page with this title.
    pub fn new(title: &str) -> Self {
        Recorder {
            recording: Recording::new(title),
            obstacles: Vec::new(),
            actor_indices: BTreeMap::new(),
            trees: BTreeMap::new(),
            events: Vec::new(),
            next_sample: Time::ZERO,
        }
    }

    /// Draws a box on the map, by two opposite corners.
    pub fn add_obstacle(&mut self, corner: [f32; 3], opposite: [f32; 3]) {
        self.obstacles.push((corner.into(), opposite.into()));
    }

    /// Takes in one of the director's events. Call it for each, before [`Recorder::record`].
    pub fn note(&mut self, event: &Event<Id>) {
        if !matches!(event.kind, EventKind::Threat { .. }) {
            self.events.push(event.clone());
        }
    }

    /// Looks at the director after a tick. `name` says what to call each actor.
    pub fn record(
        &mut self,
        director: &Director<Id>,
        host: &impl Host<Id = Id>,
        name: impl Fn(Id) -> String,
    ) {
        let now = director.now();
        let events = std::mem::take(&mut self.events);
        self.recording.advance_to(now);
        let mut wanted: BTreeSet<Id> = events.iter().map(|event| event.actor).collect();
        if now >= self.next_sample {
            self.next_sample = now.after(INTERVAL);
            self.recording.update_map(director, self.obstacles.drain(..));
            wanted.extend(director.actors().chain(director.npcs().map(|npc| npc.id())));
            wanted.extend(self.actor_indices.keys());
        }
        let known: Vec<Id> = wanted.iter().copied().filter(|&id| director.contains(id)).collect();
        for &id in &known {
            self.actor_index(id, director, &name);
        }
        for event in &events {
            self.mark(event, &name);
        }
        for id in known {
            self.sample_actor(id, director, host, &name);
        }
        for id in wanted.into_iter().filter(|&id| !director.contains(id)) {
            if let Some(index) = self.actor_indices.remove(&id) {
                self.recording.actors[index].gone = Some(self.recording.end);
            }
        }
    }

    /// The page: one file that opens offline.
    pub fn to_html(&self) -> String {
        html::page(&self.recording)
    }

    /// The actor's place in the recording, where it is entered if it is new.
    fn actor_index(&mut self, id: Id, director: &Director<Id>, name: &dyn Fn(Id) -> String) -> usize {
        *self.actor_indices.entry(id).or_insert_with(|| {
            let player = director.is_player(id);
            self.recording.actors.push(ActorTracks {
                name: name(id),
                player,
                born: self.recording.end,
                ..ActorTracks::default()
            });
            self.recording.actors.len() - 1
        })
    }

    fn mark(&mut self, event: &Event<Id>, name: &dyn Fn(Id) -> String) {
        let Some(&actor) = self.actor_indices.get(&event.actor) else { return };
        let Some((kind, text)) = marks::describe(&event.kind, name) else { return };
        self.recording.marks.push(Mark(self.recording.end, kind, actor, self.recording.words.index(text)));
    }
}

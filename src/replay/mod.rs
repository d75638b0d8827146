//! Records a director as it runs, and writes one HTML page that plays it back.

mod film;
mod html;
mod marks;
mod sample;
mod tracks;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::{ActorId, Director, Event, EventKind, Host, Time};
use film::{Film, Life, Mark};

/// Seconds between looks at every actor. One that has an event is also looked at then.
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
///     director.drain_events().for_each(|event| recorder.note(&event));
///     recorder.record(director, game, |id| format!("actor {id}"));
/// }
/// let page = recorder.to_html();
/// # }
/// ```
pub struct Recorder<Id> {
    film: Film,
    obstacles: Vec<(Vec3, Vec3)>,
    /// The place in the film of each actor that is in the director.
    lives: BTreeMap<Id, usize>,
    /// The place in the film of each tree, by name and fingerprint.
    trees: BTreeMap<(String, u64), usize>,
    events: Vec<Event<Id>>,
    next_look: Time,
}

impl<Id: ActorId> Recorder<Id> {
    /// A recorder for a page with this title.
    pub fn new(title: &str) -> Self {
        let film = Film::new(title);
        let (lives, trees) = (BTreeMap::new(), BTreeMap::new());
        Recorder { film, obstacles: Vec::new(), lives, trees, events: Vec::new(), next_look: Time::ZERO }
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
        let (now, events) = (director.now(), std::mem::take(&mut self.events));
        self.film.reach(now);
        let mut wanted: BTreeSet<Id> = events.iter().map(|event| event.actor).collect();
        if now >= self.next_look {
            self.next_look = now.after(INTERVAL);
            self.film.survey(director, self.obstacles.drain(..));
            wanted.extend(director.actors().chain(director.npcs().map(|npc| npc.id())));
            wanted.extend(self.lives.keys());
        }
        let known: Vec<Id> = wanted.iter().copied().filter(|&id| director.contains(id)).collect();
        for &id in &known {
            self.life(id, director, &name);
        }
        events.iter().for_each(|event| self.mark(event, &name));
        known.into_iter().for_each(|id| self.look_at(id, director, host, &name));
        for id in wanted.into_iter().filter(|&id| !director.contains(id)) {
            self.lives
                .remove(&id)
                .into_iter()
                .for_each(|life| self.film.actors[life].gone = Some(self.film.end));
        }
    }

    /// The page: one file that opens offline.
    pub fn to_html(&self) -> String {
        html::page(&self.film)
    }

    /// The actor's place in the film, where it is entered if it is new.
    fn life(&mut self, id: Id, director: &Director<Id>, name: &dyn Fn(Id) -> String) -> usize {
        *self.lives.entry(id).or_insert_with(|| {
            let player = director.is_player(id);
            self.film.actors.push(Life { name: name(id), player, born: self.film.end, ..Life::default() });
            self.film.actors.len() - 1
        })
    }

    fn mark(&mut self, event: &Event<Id>, name: &dyn Fn(Id) -> String) {
        let Some(&actor) = self.lives.get(&event.actor) else { return };
        let Some((kind, text)) = marks::describe(&event.kind, name) else { return };
        self.film.marks.push(Mark(self.film.end, kind, actor, self.film.words.index(text)));
    }
}

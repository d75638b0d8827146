//! Records a director as it runs, for a page that plays it back.
//!
//! A `Sampler` looks at the director and makes a `Frame` of plain data. A `Recording` gathers frames into
//! tracks, and exports them for the page. `Recorder` holds both. The live view has a thread between them.

mod export;
mod filter;
mod frame;
pub(crate) mod html;
#[cfg(feature = "live")]
pub(crate) mod live;
mod marks;
mod recording;
mod sample;
mod sampler;
mod tracks;

pub use filter::RecordFilter;
#[cfg(feature = "live")]
pub use live::{Live, LiveOptions};
use recording::Recording;
use sampler::Sampler;

use crate::{ActorId, Director, Event, Host};

/// Records any host's director for a replay page. Needs the `replay` feature.
///
/// For the tree and the "why" text in full, turn on [`Settings::record`](crate::Settings::record). It
/// looks at every actor on every tick, and keeps it all in memory, unless it is given a
/// [window](Recorder::set_window) and a [filter](Recorder::set_filter).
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
    sampler: Sampler<Id>,
    recording: Recording,
}

impl<Id: ActorId> Recorder<Id> {
    /// A recorder for a page with this title.
    pub fn new(title: &str) -> Self {
        Recorder { sampler: Sampler::exact(), recording: Recording::new(title) }
    }

    /// Keeps only the last so many seconds. `None` keeps everything, as does a number that is not above 0.
    pub fn set_window(&mut self, seconds: impl Into<Option<f64>>) {
        self.recording.set_window(seconds.into());
    }

    /// From now on, records only the actors that the filter picks, and the bodies of those they deal with.
    pub fn set_filter(&mut self, filter: RecordFilter) {
        self.sampler.set_filters(vec![filter]);
    }

    /// Draws a box on the map, by two opposite corners.
    pub fn add_obstacle(&mut self, corner: [f32; 3], opposite: [f32; 3]) {
        self.sampler.add_obstacle(corner, opposite);
    }

    /// Puts a note on the timeline at the next [`Recorder::record`], about one actor or about no one.
    pub fn add_mark(&mut self, actor: Option<Id>, text: &str) {
        self.sampler.add_note(actor, text);
    }

    /// Takes in one of the director's events. Call it for each, before [`Recorder::record`].
    pub fn note(&mut self, event: &Event<Id>) {
        self.sampler.note(event);
    }

    /// Looks at the director after a tick. `name` says what to call each actor.
    pub fn record(
        &mut self,
        director: &Director<Id>,
        host: &impl Host<Id = Id>,
        name: impl Fn(Id) -> String,
    ) {
        let frame = self.sampler.sample(director, host, &name);
        self.recording.add(frame);
    }

    /// The page: one file that opens offline.
    pub fn to_html(&self) -> String {
        html::page(&self.recording.to_json())
    }

    /// From now on, records each start and end of a node.
    #[cfg(feature = "cli")]
    pub(crate) fn count_runs(&mut self) {
        self.sampler.counts_runs = true;
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_json(&self) -> String {
        self.recording.to_json()
    }
}

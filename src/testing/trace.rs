//! The readable trace, for any host.

use std::fmt;

use super::log::{Entry, What};
use super::narrator::Narrator;
use crate::{ActorId, Event, Time};

/// Turns a director's events into the story that a [`Sandbox`](super::Sandbox) tells, so that a test can
/// snapshot the real game. It displays as that story.
///
/// The director must keep [`EventFilter::TRACE`](crate::EventFilter::TRACE) for branches and tasks to show.
///
/// ```
/// use aggro::{Director, Host, testing::Trace};
///
/// fn story(director: &mut Director<u32>, game: &mut impl Host<Id = u32>) -> String {
///     let mut trace = Trace::new();
///     for _ in 0..200 {
///         director.tick(game, 0.05);
///         for event in director.drain_events() {
///             trace.note(&event, |id| format!("unit{id}"));
///         }
///     }
///     trace.to_string()
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Trace {
    entries: Vec<Entry>,
    detail: bool,
}

impl Trace {
    /// An empty trace.
    pub fn new() -> Trace {
        Trace::default()
    }

    /// One that also tells each cast's target, and the picks and signals that the director keeps.
    pub fn detailed() -> Trace {
        Trace { detail: true, ..Trace::default() }
    }

    /// Adds an event, calling each actor what `name` says.
    pub fn note<Id: ActorId>(&mut self, event: &Event<Id>, name: impl Fn(Id) -> String) {
        self.entries.extend(Entry::of(event.time.as_secs(), event.clone(), |id| name(id).into()));
    }

    /// Adds a line of the test's own, such as what a player has just done.
    pub fn remark(&mut self, time: Time, text: &str) {
        let what = What::Step { text: text.into() };
        self.entries.push(Entry { t: time.as_secs(), what, subject: None, hits: Vec::new() });
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = self.entries.iter().filter_map(Entry::who);
        let longest_name = names.map(|name| name.chars().count()).max().unwrap_or(0);
        f.write_str(&Narrator::new(longest_name).tell(&self.entries, true, self.detail))
    }
}

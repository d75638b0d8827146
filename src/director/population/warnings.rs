//! Each warning is told once, so that a flood does not become a flood of warnings.

use std::collections::BTreeMap;

use super::Population;
use crate::base::{Actor, Time, printable};
use crate::host::{Event, EventFilter, EventKind};

/// A warning is told again only after this many seconds without its cause.
const QUIET_SECONDS: f64 = 60.0;

/// When each warning last had its cause, by definition and name.
pub(in crate::director) type Warned = BTreeMap<(String, String), Time>;

/// Events stop once this many, or this many for each actor, have been left from earlier ticks.
const MOST_EVENTS: usize = 100_000;
const MOST_EVENTS_EACH: usize = 16;

impl Population {
    /// Tells of a mistake of the host's, once. It is an event too if there is an actor to hang it on.
    #[cold]
    pub fn warn_host(&mut self, actor: Option<Actor>, name: &'static str, text: &'static str) {
        if self.host_warnings.contains(&text) {
            return;
        }
        self.host_warnings.push(text);
        log::warn!("{text}");
        let actors = &self.world.actors;
        let anyone = || {
            (0..actors.records.len() as u32).map(|slot| actors.actor(slot)).find(|&each| self.is_alive(each))
        };
        if let Some(actor) =
            actor.or_else(anyone).filter(|_| self.world.events.contains(EventFilter::WARNING))
        {
            self.events.push(Event {
                time: self.world.now,
                actor,
                kind: EventKind::Warning { name, text: text.into() },
            });
        }
    }

    /// At the start of a tick.
    pub fn bound_events(&mut self, undrained: usize) {
        self.is_full = undrained + self.events.len()
            >= MOST_EVENTS.max(MOST_EVENTS_EACH * self.world.actors.records.len());
        if self.is_full {
            self.warn_host(None, "undrained events", "events are not being drained, so later ones are dropped: call `Director::drain_events`, or narrow `Settings::events`");
        }
    }

    /// Notes a warning for `why`, and returns whether the host has yet to hear of it.
    #[cold]
    pub(super) fn is_news(&mut self, actor: Actor, kind: &EventKind<Actor>) -> bool {
        let (name, text) = match kind {
            EventKind::Warning { name, text } => (name.to_string(), text.to_string()),
            EventKind::SignalDropped { signal } => {
                (signal.to_string(), format!("too many signals, so {signal} was dropped"))
            }
            _ => return true,
        };
        let Some(npc) = self.npcs.npc(actor) else { return true };
        let definition = self.world.profiles[npc.profile as usize].definition.name();
        let now = self.world.now;
        let is_news = self
            .warned
            .insert((definition.into(), name), now)
            .is_none_or(|last| now > last.after(QUIET_SECONDS));
        if is_news {
            log::warn!("an NPC of `{}`: {}", printable(definition), printable(&text));
        }
        self.history.note_warning(actor, text, now);
        is_news
    }
}

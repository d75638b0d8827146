//! Each warning is told once, so that a flood does not become a flood of warnings.

use std::collections::BTreeMap;

use super::Population;
use crate::base::actor::{Actor, ActorId};
use crate::base::text::printable;
use crate::base::time::Time;
use crate::host::event::EventKind;

/// A warning is told again only after this many seconds without its cause.
const QUIET_SECONDS: f64 = 60.0;

/// When each warning last had its cause, by definition and name.
pub(in crate::director) type Warned = BTreeMap<(String, String), Time>;

impl<Id: ActorId> Population<Id> {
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

//! The figures of a fight: damage, deaths and wipes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::game::Game;
use crate::{Director, Event, EventKind, NpcState};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// The health that each ability has taken.
    pub damage: BTreeMap<Arc<str>, f64>,
    /// In order of time.
    pub deaths: Vec<Death>,
    /// Whether all the players have been dead at once.
    pub has_wiped: bool,
    pub has_leashed: bool,
    /// When each living NPC last entered combat.
    pulls: BTreeMap<u32, f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Death {
    pub who: Arc<str>,
    pub time: f64,
    /// When the NPC's last fight began, if it had one.
    pub pulled_at: Option<f64>,
}

impl Tally {
    /// Adds what abilities have done since the last call.
    pub fn note_damage(&mut self, game: &Game) {
        for landing in &game.landings {
            for &(_, lost) in landing.hits.iter().filter(|(_, lost)| *lost > 0.0) {
                let total = self.damage.entry(landing.tag.clone()).or_default();
                *total = (*total + lost).min(f64::MAX);
            }
        }
    }

    pub fn note_event(&mut self, time: f64, event: &Event<u32>, game: &Game) {
        match event.kind {
            EventKind::State { state: NpcState::Combat } => _ = self.pulls.insert(event.actor, time),
            EventKind::ResetComplete | EventKind::Despawn => _ = self.pulls.remove(&event.actor),
            EventKind::Leash { .. } => self.has_leashed = true,
            EventKind::Death { .. } => {
                let who = game.bodies[event.actor as usize].name.clone();
                self.deaths.push(Death { who, time, pulled_at: self.pulls.remove(&event.actor) });
            }
            _ => {}
        }
    }

    pub fn note_wipe(&mut self, game: &Game, director: &Director<u32>) {
        let mut players = director.actors().filter(|&id| director.is_player(id)).peekable();
        if players.peek().is_some() && players.all(|id| game.bodies[id as usize].dead) {
            self.has_wiped = true;
        }
    }

    pub fn has_died(&self, name: &str) -> bool {
        self.deaths.iter().any(|death| *death.who == *name)
    }
}

#[cfg(feature = "cli")]
impl super::Sandbox {
    /// The lines that the command line adds to [`Sandbox::summary`](Self::summary).
    pub(crate) fn damage_and_deaths(&self) -> Vec<String> {
        let tally = &self.log.tally;
        let mut lines = Vec::new();
        for (ability, &damage) in &tally.damage {
            lines.push(format!("damage:    {ability} {}", crate::base::Rounded(damage)));
        }
        for Death { who, time, pulled_at } in &tally.deaths {
            let fight =
                pulled_at.map_or(String::new(), |pull| format!(", {:.2} after its pull", time - pull));
            lines.push(format!("died:      {who} at {time:.2}{fight}"));
        }
        lines
    }
}

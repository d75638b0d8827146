//! Summons, signals or events met a limit.

use serde::{Deserialize, Serialize};

use super::{Alarm, FindingKind};
use crate::testing::game::Game;
use crate::{Director, Event, EventKind, NpcView};

/// As many as one summoner may have alive.
const MOST_SUMMONS: usize = 1000;
/// Summons that come and go never meet that limit, and must not fill the memory.
const MOST_SUMMONS_EVER: usize = 10 * MOST_SUMMONS;
/// In one tick, beyond a few for each body. A relay passes this a tick before it takes gigabytes.
const MOST_SIGNALS: usize = 5000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Flood {
    summons: usize,
}

impl Flood {
    /// `events` are those of one tick.
    pub fn check<'a>(
        &mut self,
        events: &[Event<u32>],
        game: &Game,
        director: &'a Director<u32>,
    ) -> Option<(NpcView<'a, u32>, Alarm)> {
        let mut signals = 0;
        let mut summoner = None;
        for event in events {
            match &event.kind {
                EventKind::Signal { .. } if signals < MOST_SIGNALS + 4 * game.present.len() => signals += 1,
                EventKind::Signal { signal, .. } | EventKind::SignalDropped { signal } => {
                    let Some(npc) = director.npc(event.actor) else { continue };
                    let what = format!("is sent the signal {signal} faster than it can answer");
                    let advice = "the signal is sent too often: guard the `Send` with a `Cooldown`";
                    let is_sender =
                        |label: &str| label.starts_with("Send(") && label.contains(&signal.to_string());
                    return Some((npc, alarm(npc, what, advice, is_sender)));
                }
                EventKind::Warning { name: "searches", text } => {
                    let Some(npc) = director.npc(event.actor) else { continue };
                    let advice = "this does too much in one think: search among fewer, or less deeply";
                    let what = format!("meets a limit: {text}");
                    return Some((npc, alarm(npc, what, advice, |label| label.contains("where: "))));
                }
                EventKind::Spawn { .. } => {
                    let master = director.npc(event.actor).and_then(|npc| director.npc(npc.summoner()?));
                    self.summons += usize::from(master.is_some());
                    summoner = master.or(summoner);
                }
                _ => {}
            }
        }
        let npc = summoner.filter(|_| self.summons >= MOST_SUMMONS)?;
        let first = npc.npc.first_summoner().unwrap_or(npc.npc.me);
        let alive = director.npcs().filter(|other| other.npc.first_summoner() == Some(first)).count();
        (alive >= MOST_SUMMONS || self.summons >= MOST_SUMMONS_EVER).then(|| {
            let advice = "nothing stops these summons: give `max_alive`, or summon what summons nothing";
            (npc, alarm(npc, "summons by the thousand".into(), advice, |label| label.starts_with("Summon(")))
        })
    }
}

fn alarm(npc: NpcView<u32>, what: String, advice: &'static str, is_cause: impl Fn(&str) -> bool) -> Alarm {
    let node = npc.nodes().find(|node| is_cause(node.label())).map(|node| node.index() as u32);
    Alarm { kind: FindingKind::Flood, what, node, advice }
}

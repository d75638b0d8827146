//! Watches a sandbox for the ten kinds of finding. A playtest and the step `ExpectNoFinding` share it, so a
//! scenario that a playtest writes fails for the very cause that was found.

mod flicker;
mod flood;
mod free_kill;
mod friend_fight;
mod lost_step;
mod never_home;
mod never_lands;
mod reset_loop;
mod runaway;
mod stuck;
mod subject;
mod traits;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
pub(super) use subject::is_friend;
use subject::{Notes, Subject};
use traits::TraitCache;

use crate::content::{Scenario, Step};
use crate::rules::FindingKind;
use crate::testing::game::Game;
use crate::{Director, Event, EventFilter, EventKind, NpcState, NpcView};

/// Seconds between looks at each NPC. Events are all seen.
const LOOK_EVERY: f64 = 0.25;

/// What one detector keeps for one NPC.
trait Detector {
    fn event(&mut self, _: &Subject, _: &EventKind<u32>) -> Option<Alarm> {
        None
    }

    fn look(&mut self, _: &Subject) -> Option<Alarm> {
        None
    }
}

struct Alarm {
    kind: FindingKind,
    /// What happened, to follow the NPC's name.
    what: String,
    /// The node most likely at fault. `None` is the definition.
    node: Option<u32>,
    advice: &'static str,
}

/// A file, a line and a column.
type Place = (String, usize, usize);

/// Two findings with the same cause are one finding.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::testing) struct Cause {
    pub kind: FindingKind,
    /// The node at fault. With none, it is a matter of settings, which many definitions may share.
    pub node: Option<Place>,
    pub advice: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::testing) struct Found {
    pub cause: Cause,
    /// Its node's, or else its definition's.
    pub place: Place,
    pub npc: String,
    pub definition: String,
    pub what: String,
    pub time: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Detectors {
    free_kill: free_kill::FreeKill,
    stuck: stuck::Stuck,
    never_lands: never_lands::NeverLands,
    reset_loop: reset_loop::ResetLoop,
    runaway: runaway::Runaway,
    never_home: never_home::NeverHome,
    flicker: flicker::Flicker,
    lost_step: lost_step::LostStep,
}

impl Detectors {
    fn each(&mut self, ask: impl Fn(&mut dyn Detector) -> Option<Alarm>) -> Vec<Alarm> {
        let all: [&mut dyn Detector; 9] = [
            &mut self.free_kill,
            &mut self.stuck,
            &mut self.never_lands,
            &mut self.reset_loop,
            &mut self.runaway,
            &mut self.never_home,
            &mut self.flicker,
            &mut friend_fight::FriendFight,
            &mut self.lost_step,
        ];
        all.into_iter().filter_map(ask).collect()
    }
}

/// It is saved with its sandbox, so that a resumed run finds what the whole one does.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::testing) struct Watch {
    /// In order of time, once for each NPC and cause.
    pub found: Vec<Found>,
    /// A limit has been met, even if that is allowed. A run that went on might never end.
    pub is_flooded: bool,
    /// A measure of how much has been played, which is the same on every machine.
    pub work: u64,
    notes: Notes,
    npcs: BTreeMap<u32, Detectors>,
    flood: flood::Flood,
    looked_at: f64,
    #[serde(skip)]
    events: Vec<Event<u32>>,
    #[serde(skip)]
    traits: TraitCache,
}

impl Watch {
    pub fn is_needed_by(scenario: &Scenario) -> bool {
        scenario.script.iter().any(|(_, step)| matches!(step, Step::ExpectNoFinding { .. }))
    }

    /// The events that the detectors need.
    pub fn events() -> EventFilter {
        EventFilter::default() | EventFilter::THREAT | EventFilter::SIGNAL | EventFilter::WARNING
    }

    /// `ids` are those of [`Step::bodies`].
    pub fn note_step(&mut self, step: &Step, ids: &[u32], game: &Game) {
        self.notes.step(step, ids, game);
    }

    /// Takes in what abilities and commands have done, before the log forgets it.
    pub fn note_acts(&mut self, game: &Game, director: &Director<u32>) {
        self.notes.acts(game, director);
    }

    pub fn note_event(&mut self, event: &Event<u32>) {
        // The log may ask for more than is needed here, and must not change what is found.
        if Watch::events().contains(event.kind.group()) {
            self.events.push(event.clone());
        }
    }

    pub fn end_tick(&mut self, game: &Game, director: &Director<u32>) {
        let events = std::mem::take(&mut self.events);
        self.work += events.len() as u64 + 1;
        if let Some((npc, alarm)) = self.flood.check(&events, game, director) {
            self.is_flooded = true;
            self.raise(npc, alarm, game);
        }
        for event in &events {
            if let Some(npc) = director.npc(event.actor) {
                self.ask(npc, 0.0, game, director, |detector, subject| detector.event(subject, &event.kind));
            }
            if matches!(event.kind, EventKind::Death { .. } | EventKind::Despawn) {
                self.npcs.remove(&event.actor);
            }
        }
        if game.now.as_secs() - self.looked_at >= LOOK_EVERY - 1e-6 {
            self.look(game, director);
        }
    }

    pub fn look(&mut self, game: &Game, director: &Director<u32>) {
        let now = game.now.as_secs();
        let seconds = now - std::mem::replace(&mut self.looked_at, now);
        self.notes.look(game);
        self.npcs.retain(|&id, _| game.is_alive(id));
        for npc in director.npcs().filter(|npc| npc.state() != NpcState::Dead) {
            self.work += 1;
            self.ask(npc, seconds, game, director, |detector, subject| detector.look(subject));
        }
    }

    /// Whether every NPC that has fought is back as it was.
    pub fn is_settled(&self) -> bool {
        self.npcs.values().all(|each| each.never_home.is_settled())
    }

    fn ask(
        &mut self,
        npc: NpcView<u32>,
        seconds: f64,
        game: &Game,
        director: &Director<u32>,
        question: impl Fn(&mut dyn Detector, &Subject) -> Option<Alarm>,
    ) {
        let traits = self.traits.of(npc, director.content());
        let subject = Subject { npc, game, director, traits, notes: &self.notes, seconds };
        for alarm in self.npcs.entry(npc.id()).or_default().each(|detector| question(detector, &subject)) {
            self.raise(npc, alarm, game);
        }
    }

    fn raise(&mut self, npc: NpcView<u32>, alarm: Alarm, game: &Game) {
        let Alarm { kind, what, node, advice } = alarm;
        let definition = npc.definition();
        if definition.0.playtest.as_ref().is_some_and(|rules| rules.allow.contains(&kind)) {
            return;
        }
        let at = node.map_or_else(|| definition.1.location(), |node| npc.node(node).location());
        let place = (at.file, at.line, at.column);
        let cause = Cause { kind, node: node.map(|_| place.clone()), advice: advice.into() };
        let name = &*game.bodies[npc.id() as usize].name;
        if !self.found.iter().any(|found| found.npc == name && found.cause == cause) {
            let time = game.now.as_secs();
            self.found.push(Found {
                cause,
                place,
                npc: name.into(),
                definition: definition.name().into(),
                what,
                time,
            });
        }
    }
}

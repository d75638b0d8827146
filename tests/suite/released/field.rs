//! The host that made the frozen director save and transfers. What they play on to depends on its rules,
//! so those do not change.

use std::collections::BTreeMap;

use aggro::prelude::*;
use aggro::{EventFilter, Spawn, Spawned};
use serde::{Deserialize, Serialize};

const STEP: f64 = 0.05;
const STRIDE: f32 = 15.0;

/// Open ground on which bodies walk straight, and every ability takes 30 ticks.
#[derive(Default, Serialize, Deserialize)]
pub struct Field {
    pub places: BTreeMap<u32, [f32; 3]>,
    moves: BTreeMap<u32, Move<u32>>,
    casts: Vec<(Ticket, u32)>,
    spawned: u32,
}

pub fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.events = EventFilter::default() | EventFilter::TRACE;
    settings
}

impl Field {
    /// Plays on, and returns the events and then each NPC's threat and keys, one to a line.
    pub fn play(&mut self, director: &mut Director<u32>, ticks: u32) -> String {
        let mut text = String::new();
        for _ in 0..ticks {
            self.step(director);
            director.tick(self, STEP);
            for event in director.drain_events() {
                let json = serde_json::to_value(&event.kind).unwrap();
                let fields = ["event", "state", "name", "node", "ability", "phase", "cause", "reason"];
                let words: Vec<_> = fields.iter().filter_map(|field| json[field].as_str()).collect();
                text += &format!("{:.2} {} {}\n", event.time.as_secs(), event.actor, words.join(" "));
            }
        }
        text + &describe(director)
    }

    fn step(&mut self, director: &mut Director<u32>) {
        self.moves.retain(|npc, order| {
            let goal = match order.goal {
                Goal::Point(point) => point,
                Goal::Actor(actor) => self.places[&actor],
            };
            let at = self.places.get_mut(npc).unwrap();
            *at = glam::Vec3::from(*at).move_towards(goal.into(), STRIDE * order.speed_factor).into();
            let arrived = order.has_arrived(*at, goal);
            if arrived {
                director.report_progress(order.ticket, Progress::Done);
            }
            !arrived
        });
        self.casts.retain_mut(|(ticket, ticks_left)| {
            *ticks_left -= 1;
            if *ticks_left == 0 {
                director.report_progress(*ticket, Progress::Done);
            }
            *ticks_left > 0
        });
    }
}

impl Movement for Field {
    type Id = u32;

    fn position(&self, actor: u32) -> Option<[f32; 3]> {
        self.places.get(&actor).copied()
    }

    fn start_move(&mut self, npc: u32, order: &Move<u32>) -> Progress {
        self.moves.insert(npc, *order);
        Progress::Underway
    }

    fn stop(&mut self, npc: u32) {
        self.moves.remove(&npc);
    }

    fn teleport(&mut self, npc: u32, to: [f32; 3]) {
        self.places.insert(npc, to);
    }
}

impl Abilities for Field {
    fn activate(&mut self, _: u32, activation: &Activation<u32>, _: &mut Reports<u32>) -> Progress {
        self.casts.push((activation.ticket, 30));
        Progress::Underway
    }

    fn cancel(&mut self, _: u32, ticket: Ticket) {
        self.casts.retain(|&(each, _)| each != ticket);
    }
}

impl Host for Field {
    fn spawn(&mut self, request: &Spawn<u32>) -> Spawned<u32> {
        self.spawned += 1;
        self.places.insert(100 + self.spawned, request.at);
        Spawned::Created(100 + self.spawned)
    }
}

/// A director on another clock and with other slots, which takes over each NPC under its old id.
pub fn take_over_all(
    content: Content,
    places: BTreeMap<u32, [f32; 3]>,
    transfers: &BTreeMap<u32, aggro::Transfer<u32>>,
) -> (Director<u32>, Field) {
    let mut field = Field { places, spawned: 100, ..Field::default() };
    let mut director = Director::new(content, settings()).unwrap();
    for player in [9, 3, 2, 1] {
        director.add_player(player, "players").unwrap();
    }
    director.tick(&mut field, 1000.0);
    for (&npc, transfer) in transfers {
        director.take_over(&mut field, npc, transfer, Some).unwrap();
    }
    (director, field)
}

/// All that the public API shows of each NPC's mind, one NPC to a line.
pub fn minds(director: &Director<u32>) -> String {
    let mut text = describe(director);
    for npc in director.npcs() {
        let path = Vec::from_iter(npc.active_path().map(|node| node.label()));
        let controls = Vec::from_iter(npc.controls());
        let claims = Vec::from_iter(npc.claims());
        let (id, state, owner, leader) = (npc.id(), npc.state(), npc.owner(), npc.leader());
        text += &format!("{id} {state:?} of {owner:?} after {leader:?} {controls:?} {claims:?} {path:?}\n");
    }
    text
}

fn describe(director: &Director<u32>) -> String {
    let mut text = String::new();
    for npc in director.npcs() {
        let threat: Vec<_> = npc.threat().iter().map(|entry| (entry.source, entry.value as i64)).collect();
        let keys: Vec<_> = npc.keys().collect();
        text +=
            &format!("{} at {:.0?} on {:?} {threat:?} {keys:?}\n", npc.id(), npc.position(), npc.target());
    }
    text
}

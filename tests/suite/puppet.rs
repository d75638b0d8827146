//! A host that does nothing by itself: it notes each call, and answers as the test has set it to.

use std::collections::BTreeMap;

use aggro::prelude::*;
use aggro::{Attitudes, Command, Data, EventFilter, Loadout, Spawn, SpawnTicket, Spawned};

pub const HERO: u32 = 1;
pub const NPC: u32 = 2;

#[derive(Default)]
pub struct Puppet {
    pub places: BTreeMap<u32, [f32; 3]>,
    pub calls: Vec<String>,
    pub moves: Vec<Move<u32>>,
    pub casts: Vec<Ticket>,
    /// `None` is `Underway`.
    pub answer: Option<Progress>,
    pub lethal: bool,
    /// `None` makes the body.
    pub spawn_answer: Option<Spawned<u32>>,
    pub spawns: Vec<SpawnTicket>,
    pub last_id: u32,
    pub attitude: Option<Attitude>,
    pub unsensed: bool,
    pub is_truce: bool,
    /// The share of health that everyone has lost.
    pub wounds: f64,
    pub facings: Vec<f32>,
    /// Each ability stuns its user for this many seconds.
    pub recoil: Option<f64>,
}

/// A director with a player at (500, 0, 0), and an NPC of this definition at the origin.
pub fn set_up(content: Content, definition: &str) -> (Director<u32>, Puppet) {
    let mut settings = Settings::default();
    settings.events = EventFilter::ALL;
    set_up_with(content, settings, definition)
}

pub fn set_up_with(content: Content, settings: Settings, definition: &str) -> (Director<u32>, Puppet) {
    let mut director = Director::new(content, settings).unwrap();
    let mut host = Puppet {
        places: [(HERO, [500.0, 0.0, 0.0]), (NPC, [0.0; 3])].into(),
        last_id: 100,
        ..Puppet::default()
    };
    director.add_player(HERO, "players").unwrap();
    director.add_npc(&mut host, NPC, definition).unwrap();
    host.calls.clear();
    (director, host)
}

impl Puppet {
    pub fn run(&mut self, director: &mut Director<u32>, seconds: f64) {
        (0..(seconds * 20.0).round() as u32).for_each(|_| director.tick(self, 0.05));
    }

    pub fn take_calls(&mut self) -> String {
        std::mem::take(&mut self.calls).join(" ")
    }
}

impl Movement for Puppet {
    type Id = u32;

    fn position(&self, actor: u32) -> Option<[f32; 3]> {
        self.places.get(&actor).copied()
    }

    fn start_move(&mut self, _: u32, order: &Move<u32>) -> Progress {
        self.calls.push("move".into());
        self.moves.push(*order);
        self.answer.unwrap_or(Progress::Underway)
    }

    fn stop(&mut self, _: u32) {
        self.calls.push("stop".into());
    }

    fn face(&mut self, _: u32, degrees: f32) {
        self.facings.push(degrees);
    }

    fn teleport(&mut self, npc: u32, to: [f32; 3]) {
        self.calls.push("teleport".into());
        self.places.insert(npc, to);
    }
}

impl Abilities for Puppet {
    fn activate(&mut self, npc: u32, activation: &Activation<u32>, reports: &mut Reports<u32>) -> Progress {
        self.calls.push(activation.ability.tag().into());
        self.casts.push(activation.ticket);
        if let Some(seconds) = self.recoil {
            reports.set_control(npc, aggro::Control::Stunned, seconds);
        }
        if let Some(target) = activation.target.filter(|_| self.lethal) {
            reports.damage(npc, target, 1.0);
            reports.death(target, Some(npc));
        }
        self.answer.unwrap_or(Progress::Underway)
    }

    fn cancel(&mut self, _: u32, _: Ticket) {
        self.calls.push("cancel".into());
    }
}

impl Attitudes<u32> for Puppet {
    fn attitude(&self, _: u32, _: u32) -> Option<Attitude> {
        self.attitude
    }
}

impl Host for Puppet {
    fn can_sense(&self, _: u32, _: u32) -> bool {
        !self.unsensed
    }

    fn can_attack(&self, _: u32, _: u32) -> bool {
        !self.is_truce
    }

    fn health(&self, _: u32) -> f64 {
        1.0 - self.wounds
    }

    fn restore_health(&mut self, _: u32, share: f64) {
        self.wounds = (self.wounds - share).max(0.0);
    }

    fn attitudes(&self) -> Option<&dyn Attitudes<u32>> {
        Some(self)
    }

    fn equip(&mut self, _: u32, loadout: &Loadout) {
        self.calls.push(format!("equip:{}", loadout.attribute("health").unwrap_or_default()));
    }

    fn spawn(&mut self, request: &Spawn<u32>) -> Spawned<u32> {
        self.spawns.push(request.ticket);
        self.spawn_answer.unwrap_or_else(|| {
            self.last_id += 1;
            self.places.insert(self.last_id, request.at);
            Spawned::Created(self.last_id)
        })
    }

    fn despawn(&mut self, actor: u32) {
        self.calls.push("despawn".into());
        self.places.remove(&actor);
    }

    fn lend<'a>(&'a self, actor: u32, data: &mut Data<'a>) {
        data.offer_with(|| self.places.get(&actor));
    }

    fn command(&mut self, _: u32, command: &Command<u32>, _: &mut Reports<u32>) {
        let (x, actor) = command.get::<(f32, Actor)>().unwrap();
        self.calls.push(format!("command:{x}:{:?}", command.id_of(*actor)));
    }
}

//! One NPC as the detectors see it, and what has lately been done to each body.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::traits::Traits;
use crate::content::Step;
use crate::testing::body::Body;
use crate::testing::game::Game;
use crate::{Attitude, Director, NodeKind, NodeResult, NodeView, NpcState, NpcView};

/// When each thing last happened to one body, in seconds.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Note {
    /// It hit or healed, or a step named it.
    pub acted: Option<f64>,
    /// An ability of its own landed, or it gave the game a command.
    pub cast: Option<f64>,
    pub moved: Option<f64>,
    /// With who did it.
    pub was_hit: Option<(f64, u32)>,
    /// It hit someone who is no friend, or gave the game a command, which may well do that.
    pub struck: Option<f64>,
    /// It was interrupted or put under control.
    pub was_hindered: Option<f64>,
    pub is_hidden: bool,
    at: Option<Vec3>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    bodies: BTreeMap<u32, Note>,
    /// When a step last changed whom NPCs may choose.
    pub scripted: Option<f64>,
    pub reloaded: Option<f64>,
}

impl Notes {
    fn of(&mut self, id: u32) -> &mut Note {
        self.bodies.entry(id).or_default()
    }

    pub fn step(&mut self, step: &Step, ids: &[u32], game: &Game) {
        use Step as S;
        let now = game.now.as_secs();
        match *step {
            S::Move { .. } | S::Stop { .. } | S::Probe { .. } | S::ProbeAll | S::SaveAndRestore => return,
            S::Damage { .. } => return self.hit(ids[0], ids[1], now),
            S::Heal { .. } => {}
            S::Interrupt { .. } | S::Control { .. } => self.of(ids[0]).was_hindered = Some(now),
            S::Reload => self.reloaded = Some(now),
            _ => self.scripted = Some(now),
        }
        if let S::Hide { on, .. } = *step {
            self.of(ids[0]).is_hidden = on;
        }
        for &id in ids {
            self.of(id).acted = Some(now);
        }
    }

    fn hit(&mut self, from: u32, to: u32, now: f64) {
        // What a body does to itself, such as hunger, is no fight.
        if from != to {
            self.of(to).was_hit = Some((now, from));
            let attacker = self.of(from);
            (attacker.acted, attacker.struck) = (Some(now), Some(now));
        }
    }

    pub fn acts(&mut self, game: &Game, director: &Director<u32>) {
        let now = game.now.as_secs();
        for landing in &game.landings {
            self.of(landing.by).cast = Some(now);
            for &(id, lost) in &landing.hits {
                if lost >= 0.0 && !is_friend(director, landing.by, id) {
                    self.hit(landing.by, id, now);
                }
            }
        }
        for &(npc, _) in &game.commands {
            let note = self.of(npc);
            (note.cast, note.struck) = (Some(now), Some(now));
        }
    }

    pub fn look(&mut self, game: &Game) {
        let now = game.now.as_secs();
        for repeat in game.repeats.iter().filter(|repeat| !repeat.heals) {
            self.hit(repeat.from, repeat.to, now);
        }
        self.bodies.retain(|&id, _| !game.bodies[id as usize].gone);
        for &id in &game.present {
            let at = game.bodies[id as usize].at;
            let note = self.of(id);
            if note.at.replace(at).is_some_and(|before| before != at) {
                note.moved = Some(now);
            }
        }
    }
}

pub(in crate::testing::playtest) fn is_friend(director: &Director<u32>, of: u32, other: u32) -> bool {
    let owns = |owner, pet| director.npc(pet).and_then(|pet| pet.owner()) == Some(owner);
    let attitude =
        director.content().factions().attitude(director.faction_of(of), director.faction_of(other));
    of == other || attitude == Attitude::Friendly || owns(of, other) || owns(other, of)
}

pub(super) struct Subject<'a> {
    pub npc: NpcView<'a, u32>,
    pub game: &'a Game,
    pub director: &'a Director<u32>,
    pub traits: &'a Traits,
    pub notes: &'a Notes,
    /// Since the last look.
    pub seconds: f64,
}

impl<'a> Subject<'a> {
    pub fn now(&self) -> f64 {
        self.game.now.as_secs()
    }

    pub fn is_recent(&self, time: Option<f64>, seconds: f64) -> bool {
        time.is_some_and(|time| self.now() - time <= seconds + 1e-6)
    }

    pub fn metres(&self, metres: f32) -> f32 {
        metres * self.game.scenario.units_per_metre
    }

    pub fn body(&self) -> &'a Body {
        self.body_of(self.npc.id())
    }

    pub fn body_of(&self, id: u32) -> &'a Body {
        &self.game.bodies[id as usize]
    }

    pub fn note(&self) -> Note {
        self.note_of(self.npc.id())
    }

    pub fn note_of(&self, id: u32) -> Note {
        self.notes.bodies.get(&id).copied().unwrap_or_default()
    }

    pub fn is_friend(&self, other: u32) -> bool {
        is_friend(self.director, self.npc.id(), other)
    }

    /// Whether it is dead, gone or hidden.
    pub fn is_lost(&self, id: u32) -> bool {
        !self.game.is_alive(id) || self.note_of(id).is_hidden
    }

    /// Whom it is fighting.
    pub fn foe(&self) -> Option<u32> {
        self.npc.target().filter(|&target| self.npc.state() == NpcState::Combat && !self.is_lost(target))
    }

    pub fn can_reach(&self, other: u32) -> bool {
        let ground = |body: &Body| self.game.paths.up.flatten(body.at);
        self.game.paths.connects(ground(self.body()), ground(self.body_of(other)))
    }

    pub fn is_whole(&self) -> bool {
        self.body().health >= self.body().max_health
    }

    pub fn has_moved(&self) -> bool {
        self.is_recent(self.note().moved, 0.0)
    }

    /// Whether a player or the world is keeping it from acting.
    pub fn is_hindered(&self) -> bool {
        self.npc.controls().next().is_some()
            || self.is_recent(self.note().was_hindered, 0.5)
            || self.body().refuses_until > self.game.now
    }

    pub fn is_casting(&self) -> bool {
        !self.body().casts.is_empty() || self.is_recent(self.note().cast, self.seconds)
    }

    /// A tower is out of the fight with whoever stands off, and is meant to be.
    pub fn is_rooted_for_good(&self) -> bool {
        !self.traits.can_walk || self.body().speed == 0.0
    }

    /// Whether it is only waiting for its attack to be ready again.
    pub fn is_recharging(&self) -> bool {
        let named = self.traits.attack.map(|attack| self.npc.node(attack).label()).unwrap_or_default();
        let is_attack = |tag: &str| named.contains("Key(") || named.contains(&format!("{tag:?}"));
        self.body().abilities.iter().any(|(tag, ready_at)| *ready_at > self.game.now && is_attack(tag))
    }

    /// Whether it is in a wait that its tree asks for.
    pub fn is_waiting(&self) -> bool {
        self.npc.active_path().any(|node| self.traits.waits.contains(&(node.index() as u32)))
    }

    /// The task that is running, or else one of the last think's: the first that failed, or the first of all.
    pub fn last_task(&self) -> Option<u32> {
        let is_task = |node: &NodeView| node.kind() == NodeKind::Task;
        let rank = |node: &NodeView| {
            let last = node.last_result().map(|(result, time)| (time, result == NodeResult::Failure));
            (last, Reverse(node.index()))
        };
        let running = self.npc.active_path().filter(is_task).last();
        running.or_else(|| self.npc.nodes().filter(is_task).max_by_key(rank)).map(|node| node.index() as u32)
    }
}

//! The game's world, and all that the director may ask of it.

use std::collections::VecDeque;

use aggro::prelude::*;
use aggro::{Loadout, Spawn, Spawned};
use glam::Vec3;
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

use crate::map::{Cell, Map, cell_of};

/// A real server seeks paths on another thread, and has the answer some ticks later.
pub const PATH_SECONDS: f64 = 0.2;

pub struct Spell {
    tag: &'static str,
    seconds: f64,
    pub range: f32,
    /// Damage for each point of the caster's attack power.
    pub power: f64,
}

const SPELLS: [Spell; 1] = [Spell { tag: "bite", seconds: 1.0, range: 2.0, power: 1.0 }];

#[derive(Clone, Serialize, Deserialize)]
pub struct Body {
    pub name: String,
    pub at: Vec3,
    pub health: f64,
    pub max_health: f64,
}

impl Body {
    pub fn new(name: &str, at: Vec3) -> Body {
        Body { name: name.into(), at, health: 100.0, max_health: 100.0 }
    }
}

/// What an NPC's definition grants it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Powers {
    pub speed: f32,
    pub attack_power: f64,
    abilities: Vec<String>,
}

pub struct Walk {
    pub order: Move<Entity>,
    pub path: VecDeque<Cell>,
    /// When the path that is being sought will be ready.
    pub path_due: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Cast {
    pub ticket: Ticket,
    pub spell: &'static Spell,
    pub target: Entity,
    pub ends_at: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Corpse {
    pub rots_at: f64,
}

#[derive(Default)]
pub struct Game {
    pub world: World,
    pub map: Map,
    pub now: f64,
}

impl Game {
    pub fn at(&self, actor: Entity) -> Option<Vec3> {
        self.world.get::<&Body>(actor).ok().map(|body| body.at)
    }

    pub fn can_hit(&self, caster: Entity, target: Entity, range: f32) -> bool {
        let ends = self.at(caster).zip(self.at(target));
        ends.is_some_and(|(from, to)| from.distance(to) <= range && self.map.is_line_clear(from, to))
    }

    fn known_spell(&self, npc: Entity, ability: &Ability) -> Option<&'static Spell> {
        let powers = self.world.get::<&Powers>(npc).ok()?;
        SPELLS
            .iter()
            .find(|spell| spell.tag == ability.tag() && powers.abilities.iter().any(|tag| tag == spell.tag))
    }
}

impl Movement for Game {
    type Id = Entity;

    fn position(&self, actor: Entity) -> Option<[f32; 3]> {
        self.at(actor).map(Into::into)
    }

    fn start_move(&mut self, npc: Entity, order: &Move<Entity>) -> Progress {
        let walk = Walk { order: *order, path: VecDeque::new(), path_due: Some(self.now + PATH_SECONDS) };
        self.world.insert_one(npc, walk).map_or(Progress::Failed, |()| Progress::Pending)
    }

    fn stop(&mut self, npc: Entity) {
        _ = self.world.remove_one::<Walk>(npc);
    }

    fn teleport(&mut self, npc: Entity, to: [f32; 3]) {
        if let Ok(body) = self.world.query_one_mut::<&mut Body>(npc) {
            body.at = to.into();
        }
    }

    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        self.map.is_open(cell_of(near.into())).then_some(near)
    }
}

impl Abilities for Game {
    fn activate(
        &mut self,
        npc: Entity,
        activation: &Activation<Entity>,
        reports: &mut Reports<Entity>,
    ) -> Progress {
        let mut refuse = |reason| {
            reports.refusal(activation.ticket, reason);
            Progress::Failed
        };
        let Some(spell) = self.known_spell(npc, &activation.ability) else { return refuse("no such spell") };
        let Some(target) = activation.target.filter(|&target| self.can_hit(npc, target, spell.range)) else {
            return refuse("no target in reach");
        };
        if self.world.satisfies::<&Cast>(npc) {
            return refuse("already casting");
        }
        let cast = Cast { ticket: activation.ticket, spell, target, ends_at: self.now + spell.seconds };
        self.world.insert_one(npc, cast).map_or(Progress::Failed, |()| Progress::Underway)
    }

    fn cancel(&mut self, npc: Entity, ticket: Ticket) {
        if self.world.get::<&Cast>(npc).is_ok_and(|cast| cast.ticket == ticket) {
            _ = self.world.remove_one::<Cast>(npc);
        }
    }

    fn range(&self, npc: Entity, ability: &Ability) -> Option<f32> {
        self.known_spell(npc, ability).map(|spell| spell.range)
    }
}

impl Host for Game {
    fn has_line_of_sight(&self, npc: Entity, other: Entity) -> bool {
        self.can_hit(npc, other, f32::INFINITY)
    }

    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.map.is_line_clear(from.into(), to.into())
    }

    fn health(&self, actor: Entity) -> f64 {
        self.world.get::<&Body>(actor).map_or(1.0, |body| body.health / body.max_health)
    }

    fn restore_health(&mut self, npc: Entity, share: f64) {
        if let Ok(body) = self.world.query_one_mut::<&mut Body>(npc) {
            body.health = (body.health + share * body.max_health).min(body.max_health);
        }
    }

    fn equip(&mut self, npc: Entity, loadout: &Loadout) {
        // This can come again in mid-fight, so the NPC keeps its share of health.
        let share = self.health(npc);
        if let Ok(body) = self.world.query_one_mut::<&mut Body>(npc) {
            body.max_health = loadout.attribute("health").unwrap_or(body.max_health);
            body.health = share * body.max_health;
        }
        let powers = Powers {
            speed: loadout.attribute("speed").unwrap_or(5.0) as f32,
            attack_power: loadout.attribute("attack_power").unwrap_or(0.0),
            abilities: loadout.definition.abilities().map(String::from).collect(),
        };
        _ = self.world.insert_one(npc, powers);
    }

    fn spawn(&mut self, request: &Spawn<Entity>) -> Spawned<Entity> {
        let name = request.definition.map(|definition| definition.name()).or(request.class);
        Spawned::Created(self.world.spawn((Body::new(name.unwrap_or_default(), request.at.into()),)))
    }

    fn despawn(&mut self, actor: Entity) {
        _ = self.world.despawn(actor);
    }
}

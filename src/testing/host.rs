//! The sandbox as a host.

use glam::Vec3;

use super::body::{Body, Walk};
use super::game::{Game, METRES_A_SECOND, NPC_HEALTH};
use crate::prelude::*;
use crate::{Command, Data, Loadout, Spawn, Spawned};

impl Game {
    fn body(&self, id: u32) -> Option<&Body> {
        self.bodies.get(id as usize).filter(|body| !body.gone)
    }

    fn change(&mut self, id: u32, change: impl FnOnce(&mut Body)) {
        if let Some(body) = self.bodies.get_mut(id as usize) {
            change(body);
        }
    }
}

impl Movement for Game {
    type Id = u32;

    fn position(&self, actor: u32) -> Option<[f32; 3]> {
        self.body(actor).map(|body| body.at.into())
    }

    fn start_move(&mut self, npc: u32, order: &Move<u32>) -> Progress {
        let found_at = (self.scenario.path_delay > 0.0).then(|| self.now.after(self.scenario.path_delay));
        let Some(body) = self.living(npc) else { return Progress::Failed };
        let walk = body.walk.insert(Walk::new(order.goal, Some(*order)));
        walk.found_at = found_at;
        self.busy[npc as usize] = true;
        if found_at.is_some() {
            return Progress::Pending;
        }
        self.walk(npc, 0.0).map_or(Progress::Underway, |(_, progress)| progress)
    }

    fn stop(&mut self, npc: u32) {
        self.change(npc, |body| body.walk = None);
    }

    fn teleport(&mut self, npc: u32, to: [f32; 3]) {
        self.change(npc, |body| {
            body.at = to.into();
            // An NPC walks on from the new place, with a new path. A scripted player stops.
            body.walk.take_if(|walk| walk.order.is_none());
            if let Some(walk) = &mut body.walk {
                walk.forget_path();
            }
        });
    }

    fn face(&mut self, npc: u32, degrees: f32) {
        self.change(npc, |body| {
            body.facing = degrees;
            body.heading = Some(degrees);
        });
    }

    fn facing(&self, actor: u32) -> Option<f32> {
        self.body(actor)?.heading
    }

    fn radius(&self, actor: u32) -> f32 {
        self.body(actor).map_or(0.0, |body| body.radius)
    }

    fn can_reach(&self, npc: u32, to: [f32; 3]) -> Option<bool> {
        let up = self.paths.up;
        self.body(npc)
            .filter(|_| !self.paths.are_partial)
            .map(|body| self.paths.connects(up.flatten(body.at), up.flatten(to.into())))
    }

    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        let ground = self.paths.up.flatten(Vec3::from(near));
        (!self.paths.is_blocked(ground)).then_some(near)
    }
}

impl Host for Game {
    fn has_line_of_sight(&self, npc: u32, other: u32) -> bool {
        let ground = |id| self.body(id).map(|body| self.paths.up.flatten(body.at));
        ground(npc).zip(ground(other)).is_some_and(|(from, to)| self.paths.is_in_sight(from, to))
    }

    fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.paths.is_in_sight(self.paths.up.flatten(from.into()), self.paths.up.flatten(to.into()))
    }

    fn has_tag(&self, actor: u32, tag: &str) -> bool {
        self.body(actor)
            .and_then(|body| body.tags.get(tag))
            .is_some_and(|until| until.is_none_or(|until| self.now < until))
    }

    /// What a script has set, or else the attribute of that name.
    fn stat(&self, actor: u32, name: &str) -> Option<f64> {
        let body = self.body(actor)?;
        if name == "health" { Some(body.health) } else { body.stats.get(name).copied() }
    }

    fn can_attack(&self, _: u32, other: u32) -> bool {
        self.body(other).is_some_and(|body| !body.invulnerable)
    }

    fn health(&self, actor: u32) -> f64 {
        self.body(actor)
            .filter(|body| body.max_health > 0.0)
            .map_or(0.0, |body| body.health / body.max_health)
    }

    fn restore_health(&mut self, npc: u32, share: f64) {
        if let Some(body) = self.living(npc) {
            body.health = (body.health + share * body.max_health).min(body.max_health);
        }
    }

    fn revive(&mut self, actor: u32, share: f64) -> bool {
        self.change(actor, |body| (body.dead, body.health) = (false, share * body.max_health));
        self.body(actor).is_some()
    }

    fn equip(&mut self, npc: u32, loadout: &Loadout) {
        if let Some(hook) = &mut self.hook {
            hook.equip(npc, loadout);
        }
        let share = self.health(npc);
        let usual_speed = METRES_A_SECOND * self.scenario.units_per_metre;
        self.change(npc, |body| {
            let max_health =
                loadout.attribute("health").unwrap_or(loadout.scaling.effective_health(NPC_HEALTH)).max(0.0);
            if max_health != body.max_health {
                body.max_health = max_health;
                body.health = share * max_health;
            }
            for (name, value) in loadout.attributes() {
                body.stats.entry(name.into()).or_insert(value);
            }
            body.attack_power = loadout.attribute("attack_power").unwrap_or(0.0);
            body.speed =
                loadout.attribute("speed").map_or(usual_speed, |speed| speed.clamp(0.0, 1e12) as f32);
            body.radius =
                loadout.attribute("radius").map_or(body.radius, |radius| radius.clamp(0.0, 1e12) as f32);
            let known = |tag: &str| body.abilities.iter().find(|(each, _)| **each == *tag).cloned();
            body.abilities = loadout
                .definition
                .abilities()
                .map(|tag| known(tag).unwrap_or((tag.into(), Time::ZERO)))
                .collect();
        });
    }

    fn spawn(&mut self, request: &Spawn<u32>) -> Spawned<u32> {
        let prefix =
            request.spawner.or(request.definition.map(|definition| definition.name())).unwrap_or_default();
        let name = loop {
            let number = self.numbered.entry(prefix.into()).or_default();
            *number += 1;
            let name = format!("{prefix}#{number}");
            if self.id(&name).is_none() {
                break name;
            }
        };
        Spawned::Created(self.add(Body {
            facing: request.facing,
            heading: Some(request.facing),
            ..self.default_body(&name, request.at.into())
        }))
    }

    fn despawn(&mut self, actor: u32) {
        if let Ok(place) = self.present.binary_search(&actor) {
            self.present.remove(place);
        }
        self.change(actor, |body| *body = Body { name: body.name.clone(), gone: true, ..Body::default() });
    }

    fn lend<'a>(&'a self, actor: u32, data: &mut Data<'a>) {
        for (owner, value) in &self.lent {
            if owner.is_none_or(|owner| owner == actor) {
                data.offer_any(&**value);
            }
        }
        if let Some(hook) = &self.hook {
            hook.lend(actor, data);
        }
    }

    fn command(&mut self, npc: u32, command: &Command<u32>, reports: &mut Reports<u32>) {
        self.commands.push((npc, command.type_name()));
        if let Some(hook) = &mut self.hook {
            hook.command(npc, command, reports);
        }
    }
}

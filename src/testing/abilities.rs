//! What the sandbox's abilities do.

use std::sync::Arc;

use glam::Vec3;

use super::body::Cast;
use super::game::Game;
use crate::content::AbilitySpec;
use crate::{Abilities, Ability, Activation, Attitude, Director, Progress, Reports, Ticket};

/// What one use of an ability did.
pub(super) struct Landing {
    pub by: u32,
    pub tag: Arc<str>,
    /// Each body with the health that it lost, which is negative for a heal.
    pub hits: Vec<(u32, f64)>,
}

impl Abilities for Game {
    fn activate(&mut self, npc: u32, activation: &Activation<u32>, reports: &mut Reports<u32>) -> Progress {
        let Activation { ticket, ref ability, target, at } = *activation;
        let spec = self.ability(ability.tag());
        let cast =
            Cast { ticket, tag: ability.tag.clone(), target, at, ends_at: self.now.after(spec.duration) };
        let aim = self.aim(npc, &cast);
        let bodies = target
            .map_or(0.0, |target| self.bodies[npc as usize].radius + self.bodies[target as usize].radius);
        let is_out_of_range =
            spec.range.is_some_and(|range| aim.distance(self.bodies[npc as usize].at) - bodies > range);
        let is_refused = self.bodies[npc as usize].refuses_until > self.now;
        if is_out_of_range || is_refused || !self.is_ready(npc, ability) {
            reports.refusal(ticket, if is_out_of_range { "out of range" } else { "not ready" });
            return Progress::Failed;
        }
        self.turn_toward(npc, aim);
        if let Some(hook) = &mut self.hook {
            hook.cast(npc, ability);
        }
        if cast.ends_at > self.now {
            self.bodies[npc as usize].casts.push(cast);
            self.busy[npc as usize] = true;
            return Progress::Underway;
        }
        let damage = self.start_cooldown(npc, &cast, &spec);
        if spec.radius.is_some() || spec.heal > 0.0 || spec.tag.is_some() {
            self.unlanded.push((npc, cast));
            return Progress::Done;
        }
        let mut landing = Landing { by: npc, tag: cast.tag, hits: Vec::new() };
        if let Some(target) = target.filter(|_| damage > 0.0)
            && let Some(killed) = self.hurt_for(&mut landing, target, damage)
        {
            reports.damage(npc, target, damage);
            if killed {
                reports.death(target, Some(npc));
            }
        }
        self.landings.push_back(landing);
        Progress::Done
    }

    fn cancel(&mut self, npc: u32, ticket: Ticket) {
        if let Some(body) = self.bodies.get_mut(npc as usize) {
            body.casts.retain(|cast| cast.ticket != ticket);
        }
    }

    fn range(&self, _: u32, ability: &Ability) -> Option<f32> {
        self.scenario.abilities.get(ability.tag())?.range
    }

    fn is_ready(&self, npc: u32, ability: &Ability) -> bool {
        self.bodies.get(npc as usize).is_some_and(|body| {
            body.abilities.iter().any(|(tag, ready_at)| **tag == *ability.tag() && *ready_at <= self.now)
                && body.casts.iter().all(|cast| *cast.tag != *ability.tag())
        })
    }
}

impl Game {
    pub fn finish_casts(&mut self, id: u32, director: &mut Director<u32>) {
        while let Some(index) =
            self.bodies[id as usize].casts.iter().position(|cast| cast.ends_at <= self.now)
        {
            let cast = self.bodies[id as usize].casts.remove(index);
            director.report_progress(cast.ticket, Progress::Done);
            self.land(id, cast, director);
        }
    }

    /// Lands the instant abilities that were waiting for the director.
    pub fn finish_instant_casts(&mut self, director: &mut Director<u32>) {
        while !self.unlanded.is_empty() {
            for (id, cast) in std::mem::take(&mut self.unlanded) {
                self.land(id, cast, director);
            }
        }
    }

    fn ability(&self, tag: &str) -> AbilitySpec {
        self.scenario.abilities.get(tag).cloned().unwrap_or_default()
    }

    /// Its place, or its target's, or else its user's.
    fn aim(&self, user: u32, cast: &Cast) -> Vec3 {
        cast.at.map_or(self.bodies[cast.target.unwrap_or(user) as usize].at, Vec3::from)
    }

    /// Returns the ability's damage.
    fn start_cooldown(&mut self, user: u32, cast: &Cast, spec: &AbilitySpec) -> f64 {
        let body = &mut self.bodies[user as usize];
        let Some((_, ready_at)) = body.abilities.iter_mut().find(|(tag, _)| *tag == cast.tag) else {
            return 0.0;
        };
        *ready_at = self.now.after(spec.cooldown);
        (spec.damage + spec.power * body.attack_power).min(f64::MAX)
    }

    fn land(&mut self, user: u32, cast: Cast, director: &mut Director<u32>) {
        let spec = self.ability(&cast.tag);
        let damage = self.start_cooldown(user, &cast, &spec);
        let (foes, friends) = match spec.radius {
            Some(radius) => {
                let near = |attitude| self.near(user, self.aim(user, &cast), radius, attitude, director);
                (near(Attitude::Hostile), near(Attitude::Friendly))
            }
            // With no target it hurts no one, and its heal and its tag are for its user.
            None => (
                Vec::from_iter(cast.target),
                Vec::from_iter(cast.target.or(cast.at.is_none().then_some(user))),
            ),
        };
        if let Some(tag) = &spec.tag {
            let until = spec.tag_seconds.map(|seconds| self.now.after(seconds));
            let tagged = if spec.radius.is_some() && spec.heal == 0.0 { &foes } else { &friends };
            for &id in tagged {
                if let Some(body) = self.living(id) {
                    body.tags.insert(tag.clone(), until);
                }
            }
        }
        let mut landing = Landing { by: user, tag: cast.tag, hits: Vec::new() };
        for id in friends.into_iter().filter(|_| spec.heal > 0.0) {
            let before = self.bodies[id as usize].health;
            self.heal(user, id, spec.heal, director);
            landing.hits.push((id, before - self.bodies[id as usize].health));
        }
        for id in foes.into_iter().filter(|_| damage > 0.0) {
            self.note_immunity(id, director);
            let Some(killed) = self.hurt_for(&mut landing, id, damage) else { continue };
            director.report_damage(user, id, damage);
            if killed {
                director.report_death(self, id, Some(user));
            }
        }
        self.landings.push_back(landing);
    }

    /// As [`Game::hurt`], and notes the health that it took.
    fn hurt_for(&mut self, landing: &mut Landing, id: u32, damage: f64) -> Option<bool> {
        let before = self.living(id)?.health;
        let killed = self.hurt(id, damage)?;
        landing.hits.push((id, before - self.bodies[id as usize].health));
        Some(killed)
    }

    /// The living bodies within `radius` of a place that the user regards in this way.
    fn near(
        &self,
        user: u32,
        centre: Vec3,
        radius: f32,
        attitude: Attitude,
        director: &Director<u32>,
    ) -> Vec<u32> {
        let factions = director.content().factions();
        let is_hit = |&id: &u32| {
            let body = &self.bodies[id as usize];
            body.is_alive()
                && body.at.distance(centre) <= radius
                && factions.attitude(director.faction_of(user), director.faction_of(id)) == attitude
        };
        self.present.iter().copied().filter(is_hit).collect()
    }
}

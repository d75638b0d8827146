//! The tick, and what players can do. Each thing that happens is done to the world, and then told to the director.

use aggro::prelude::*;
use aggro::{Error, Event};
use glam::Vec3;
use hecs::Entity;

use crate::game::{Body, Cast, Corpse, Game, Powers};
use crate::walking;

pub const TICK: f64 = 0.05;
const CORPSE_SECONDS: f64 = 3.0;

pub struct Server {
    pub game: Game,
    pub director: Director<Entity>,
}

impl Server {
    pub fn new(content: Content) -> Result<Server, Error> {
        let mut director = Director::new(content, Settings::default())?;
        director.add_zone("keep")?;
        Ok(Server { game: Game::default(), director })
    }

    /// Returns the events, which a real server would send to its clients.
    pub fn tick(&mut self) -> Vec<Event<Entity>> {
        // What is reported between `advance` and `think` counts as happening now.
        self.director.advance(TICK);
        self.game.now = self.director.now().as_secs();
        walking::walk(&self.game, &mut self.director, TICK as f32);
        self.land_casts();
        self.clear_corpses();
        self.director.think(&mut self.game);
        self.director.drain_events().collect()
    }

    pub fn log_in(&mut self, name: &str, at: Vec3) -> Result<Entity, Error> {
        let player = self.game.world.spawn((Body::new(name, at),));
        self.director.add_player(player, "players")?;
        Ok(player)
    }

    /// For a player who logs out, and for a corpse.
    pub fn remove(&mut self, actor: Entity) {
        self.director.remove(&mut self.game, actor);
        _ = self.game.world.despawn(actor);
    }

    pub fn hurt(&mut self, from: Entity, to: Entity, amount: f64) {
        if !self.director.is_alive(to) || self.director.npc(to).is_some_and(|npc| npc.is_immune()) {
            return;
        }
        let Ok(body) = self.game.world.query_one_mut::<&mut Body>(to) else { return };
        body.health = (body.health - amount).max(0.0);
        self.director.report_damage(from, to, amount);
        if body.health == 0.0 {
            self.director.report_death(&mut self.game, to, Some(from));
            if !self.director.is_player(to) {
                _ = self.game.world.insert_one(to, Corpse { rots_at: self.game.now + CORPSE_SECONDS });
            }
        }
    }

    pub fn heal(&mut self, from: Entity, to: Entity, amount: f64) {
        if self.director.is_alive(to)
            && let Ok(body) = self.game.world.query_one_mut::<&mut Body>(to)
        {
            // Healing past full health draws no threat.
            let restored = amount.min(body.max_health - body.health);
            body.health += restored;
            self.director.report_heal(from, to, restored);
        }
    }

    pub fn resurrect(&mut self, player: Entity) {
        if !self.director.is_alive(player) && self.director.revive(player) {
            self.game.restore_health(player, 1.0);
        }
    }

    pub fn set_stealth(&mut self, player: Entity, is_on: bool) {
        self.director.set_standing(player, if is_on { Standing::Hidden } else { Standing::Normal });
    }

    fn land_casts(&mut self) {
        let casts = self.game.world.query_mut::<(Entity, &Cast, &Powers)>().into_iter();
        let ended: Vec<_> = casts
            .filter(|(_, cast, _)| cast.ends_at <= self.game.now)
            .map(|(npc, cast, powers)| (npc, *cast, powers.attack_power))
            .collect();
        for (npc, Cast { ticket, spell, target, .. }, attack_power) in ended {
            // An earlier cast of this tick may have killed the caster, and that cancels its own.
            if self.game.world.remove_one::<Cast>(npc).is_ok() {
                self.director.report_progress(ticket, Progress::Done);
                if self.game.can_hit(npc, target, spell.range) {
                    self.hurt(npc, target, spell.power * attack_power);
                }
            }
        }
    }

    fn clear_corpses(&mut self) {
        let corpses = self.game.world.query_mut::<(Entity, &Corpse)>().into_iter();
        let rotten: Vec<_> =
            corpses.filter(|(_, corpse)| corpse.rots_at <= self.game.now).map(|(npc, _)| npc).collect();
        for npc in rotten {
            self.remove(npc);
        }
    }
}

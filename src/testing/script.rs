//! What each step of a script does.

use super::Sandbox;
use super::body::Walk;
use super::game::RepeatedStep;
use crate::blackboard::Literal;
use crate::content::{Scenario, Step};
use crate::{Difficulty, Error, Goal, Movement, Progress, Standing, Value};

impl Sandbox {
    /// A step that cannot be done, as when it names someone not yet spawned, is skipped and says so.
    pub(super) fn run_step(&mut self, scenario: &Scenario, index: usize) {
        let step = &scenario.script[index].1;
        if step.is_expectation() {
            return self.run_expectation(index);
        }
        let text = &scenario.script_text[index];
        if !matches!(step, Step::Probe { .. } | Step::ProbeAll) {
            self.log.step(self.time(), text);
        }
        if let Err(error) = self.perform(step) {
            self.log.step(self.time(), &format!("skipped {text}: {error}"));
        }
    }

    pub(super) fn perform(&mut self, step: &Step) -> Result<(), Error> {
        let mut ids = [0; 3];
        for (id, (_, name)) in ids.iter_mut().zip(step.bodies()) {
            *id = self.game.require(name)?;
        }
        if let Some(watch) = &mut self.log.watch {
            watch.note_step(step, &ids[..step.bodies().len()], &self.game);
        }
        self.upset(step, ids)?;
        self.act_on_bodies(step, ids);
        self.act_on_threat(step, ids);
        self.act_on_director(step, ids)
    }

    /// `ids` are those of [`Step::bodies`], in order.
    fn act_on_bodies(&mut self, step: &Step, [who, other, _]: [u32; 3]) {
        let game = &mut self.game;
        let director = &mut self.director;
        match *step {
            Step::Damage { amount, every, .. } | Step::Heal { amount, every, .. } => {
                let heals = matches!(step, Step::Heal { .. });
                if let Some(every) = every {
                    game.repeats.retain(|repeat| repeat.from != who);
                    game.repeats.push(RepeatedStep {
                        from: who,
                        to: other,
                        amount,
                        heals,
                        every,
                        next: game.now.after(every),
                    });
                }
                if heals {
                    game.heal(who, other, amount, director)
                } else {
                    game.damage(who, other, amount, director)
                }
            }
            Step::Stop { .. } => {
                game.repeats.retain(|repeat| repeat.from != who);
                game.bodies[who as usize].walk.take_if(|walk| walk.order.is_none());
            }
            Step::Move { to, .. } => {
                if let Some(body) = game.living(who) {
                    let old_walk = body.walk.replace(Walk::new(Goal::Point(to), None));
                    if let Some(order) = old_walk.and_then(|walk| walk.order) {
                        director.report_progress(order.ticket, Progress::Failed);
                    }
                }
                game.busy[who as usize] = true;
            }
            Step::Teleport { to, .. } => {
                game.teleport(who, to);
                director.report_teleport(game, who);
            }
            Step::Kill { ref by, .. } => {
                let killer = by.is_some().then_some(other);
                let was_alive = game.kill(who);
                if was_alive {
                    director.report_death(game, who, killer);
                }
            }
            Step::Open { ref obstacle } => game.set_door(obstacle, true),
            Step::Close { ref obstacle } => game.set_door(obstacle, false),
            Step::Revive { .. } if !game.bodies[who as usize].gone => {
                let body = &mut game.bodies[who as usize];
                body.dead = false;
                body.health = body.max_health;
                director.revive(who);
            }
            Step::Remove { .. } => game.remove(who, director),
            Step::Invulnerable { on, .. } => game.bodies[who as usize].invulnerable = on,
            Step::Interrupt { .. } => {
                for cast in game.bodies[who as usize].casts.drain(..) {
                    director.report_progress(cast.ticket, Progress::Failed);
                }
            }
            Step::Probe { .. } => self.probe(who),
            Step::ProbeAll => self.probe_all(),
            Step::SetTag { ref tag, on: true, .. } => {
                game.bodies[who as usize].tags.insert(tag.as_str().into(), None);
            }
            Step::SetTag { ref tag, on: false, .. } => {
                game.bodies[who as usize].tags.remove(tag.as_str());
            }
            Step::SetStat { ref name, value, .. } => {
                game.bodies[who as usize].stats.insert(name.clone(), value);
            }
            _ => {}
        }
    }

    fn act_on_threat(&mut self, step: &Step, [first, second, third]: [u32; 3]) {
        let director = &mut self.director;
        let standing = |on, standing| if on { standing } else { Standing::Normal };
        match *step {
            Step::Threat { amount, reason, .. } => _ = director.add_threat(second, first, amount, reason),
            Step::Taunt { seconds, .. } => _ = director.taunt(second, first, seconds),
            Step::Fixate { seconds, .. } => director.fixate(first, second, seconds),
            Step::ClearTaunts { .. } => director.clear_taunts(first),
            Step::SetThreat { value, .. } => director.set_threat(first, second, value),
            Step::ModifyThreat { factor, .. } => director.multiply_threat(first, second, factor),
            Step::TransferThreat { fraction, .. } => {
                _ = director.transfer_threat(first, second, third, fraction)
            }
            Step::RemoveThreat { .. } => director.remove_threat(first, second),
            Step::ClearThreat { .. } => director.clear_threat(first),
            Step::Broadcast { at, radius, amount, .. } => {
                _ = director.broadcast_threat(&self.game, first, at, radius, amount)
            }
            Step::Forget { .. } => _ = director.forget(first),
            Step::ThreatMultiplier { factor, .. } => director.set_threat_multiplier(first, factor),
            Step::Redirect { share, seconds, .. } => director.redirect_threat(first, second, share, seconds),
            Step::Suppress { on, .. } => director.set_standing(first, standing(on, Standing::Suppressed)),
            Step::Hide { on, .. } => director.set_standing(first, standing(on, Standing::Hidden)),
            _ => {}
        }
    }

    fn act_on_director(&mut self, step: &Step, [who, other, _]: [u32; 3]) -> Result<(), Error> {
        let game = &mut self.game;
        let director = &mut self.director;
        let written = |value: &Option<Literal>| value.clone().map(|Literal(value)| value.map_actor(|_| None));
        match step {
            Step::SetFaction { faction, .. } => director.set_faction(who, faction.as_deref()),
            Step::Leash { .. } => _ = director.begin_leash(game, who),
            Step::Reset { .. } => _ = director.reset(game, who),
            Step::Signal { signal, who: named, value, .. } => {
                director.signal(who, signal.clone(), named.is_some().then_some(other), written(value));
            }
            Step::Control { kind, seconds, .. } => director.set_control(who, *kind, *seconds),
            Step::ClearControl { kind, .. } => director.clear_control(who, *kind),
            Step::SetStance { stance, .. } => director.set_stance(who, *stance),
            Step::SetOwner { owner, .. } => director.set_owner(who, owner.is_some().then_some(other))?,
            Step::Wake { .. } => director.wake(who),
            Step::SetAnchor { at, facing, .. } => director.set_anchor(who, *at, *facing),
            Step::SetPatrol { mode, .. } => director.set_patrol(who, *mode),
            Step::SetKey { key, value, .. } => {
                director.set_key(who, key, written(value).unwrap_or(Value::Actor(Some(other))))?;
            }
            Step::SetWorldKey { key, value, .. } => {
                director.set_world_key(key, written(value).unwrap_or(Value::Actor(Some(who))))?;
            }
            Step::Noise { at, radius, who: named } => {
                director.noise(*at, *radius, named.is_some().then_some(who))
            }
            Step::SetDifficulty { tier, players, npc } => {
                let general = director.difficulty();
                let difficulty =
                    Difficulty::new(tier.unwrap_or(general.tier), players.unwrap_or(general.players));
                match npc {
                    Some(_) => director.set_npc_difficulty(game, who, Some(difficulty)),
                    None => director.set_difficulty(game, difficulty),
                }
            }
            Step::SpawnNow { spawner } => _ = director.spawn_now(game, spawner),
            Step::StartTimer { spawner } => _ = director.start_respawn_timer(spawner),
            Step::CancelTimer { spawner } => _ = director.cancel_respawn_timers(spawner),
            Step::AddSpawner(spawner) => director.add_spawner((**spawner).clone())?,
            Step::RemoveSpawner { spawner } => _ = director.remove_spawner(spawner),
            _ => {}
        }
        Ok(())
    }
}

//! Threat that reaches many tables at once, or that changes what others see of its source.

use super::Population;
use crate::base::{Actor, Signal, Time};
use crate::blackboard::Value;
use crate::npc::{Context, agenda, targeting};
use crate::rules::{ThreatReason, ThreatTable};

impl Population {
    /// Returns the threat that it added.
    pub fn damage(&mut self, from: Actor, to: Actor, amount: f64) -> f64 {
        if !(amount >= 0.0 && amount.is_finite()) || from == Actor::NOBODY || to == Actor::NOBODY {
            return 0.0;
        }
        self.npcs.prefetch([from.0, to.0]);
        if self.world.actors.is_player(to) && self.is_alive(to) && self.is_alive(from) {
            self.world.actors.hurt_players.insert(from.0, (to, self.world.now));
        } else if self.world.minds_victims && self.is_alive(to) && self.is_alive(from) {
            self.world.actors.hurt_others.insert(from.0, (to, self.world.now));
        }
        let added = self.edit_npc(to, |cx| {
            agenda::receive(cx, Signal::Damaged, Some(from), Some(Value::Float(amount)));
            let added = cx.add_threat(from, amount, ThreatReason::Damage);
            targeting::note_hit(cx, from, amount);
            added
        });
        if amount > 0.0 && from != to {
            self.note_hit_by(from, to);
            self.set_pets_on(from, to);
            self.set_pets_on(to, from);
        }
        added.unwrap_or_default()
    }

    /// Returns the threat that it added.
    pub fn add_threat(&mut self, npc: Actor, source: Actor, amount: f64, reason: ThreatReason) -> f64 {
        let added = self.edit_npc(npc, |cx| cx.add_threat(source, amount, reason));
        if reason == ThreatReason::Taunt && amount.is_finite() && source != Actor::NOBODY {
            self.turn_at_once(npc);
        }
        added.unwrap_or_default()
    }

    /// Taunts or fixates, as `force` says, and turns the NPC at once. Returns the threat that it added.
    pub fn force_target(
        &mut self,
        npc: Actor,
        source: Actor,
        seconds: f64,
        force: fn(&mut ThreatTable<Actor>, Actor, f64, Time) -> f64,
    ) -> f64 {
        if !(seconds >= 0.0 && seconds.is_finite()) || source == Actor::NOBODY {
            return 0.0;
        }
        let added = self.edit_npc(npc, |cx| {
            targeting::take_threat(cx, source, ThreatReason::Taunt, |table, now| {
                let added = force(table, source, seconds, now);
                table.contains(source).then_some(added)
            })
        });
        self.turn_at_once(npc);
        added.unwrap_or_default()
    }

    /// Returns how many tables shared the threat.
    pub fn heal(&mut self, healer: Actor, healed: Actor, amount: f64) -> usize {
        if !(amount > 0.0 && amount.is_finite()) {
            return 0;
        }
        self.with_list(|population, slots| {
            for &slot in population.world.actors.holders(healed) {
                let table = population.npcs.minds[slot as usize].npc.table();
                if slot != healer.0 && table.is_some_and(|table| table.contains(healed)) {
                    slots.push(slot);
                }
            }
            population.add_threat_to_each(slots, healer, amount / slots.len() as f64, ThreatReason::Healing)
        })
    }

    /// Returns how many tables had the source.
    pub fn forget_everywhere(&mut self, source: Actor) -> usize {
        self.with_list(|population, slots| {
            slots.extend_from_slice(population.world.actors.holders(source));
            population.count_edits(slots, &|cx| {
                cx.has_threat_from(source)
                    && targeting::edit_threat(cx, |table, _| table.forget(source)).is_some()
            })
        })
    }

    /// Returns how many tables took it.
    pub fn add_threat_to_each(
        &mut self,
        slots: &[u32],
        source: Actor,
        amount: f64,
        reason: ThreatReason,
    ) -> usize {
        self.count_edits(slots, &|cx| {
            cx.add_threat(source, amount, reason) != 0.0 || (cx.takes_threat() && cx.has_threat_from(source))
        })
    }

    /// Has everyone let go of an NPC that is going home.
    pub fn let_go(&mut self, actor: Actor) {
        if self.world.record {
            for &slot in self.world.actors.holders(actor) {
                self.history.notice(
                    self.world.actors.actor(slot),
                    Some(actor),
                    "let go of {}, who is going home",
                    &self.world,
                );
            }
        }
        self.wake_holders(actor);
        self.forget_everywhere(actor);
    }

    /// Has each NPC that holds this actor think on the next tick.
    pub fn wake_holders(&mut self, actor: Actor) {
        for &slot in self.world.actors.holders(actor) {
            self.npcs.schedule_think(self.world.actors.actor(slot));
        }
    }

    /// Damage that an NPC deals keeps its fight going.
    #[inline]
    fn note_hit_by(&mut self, attacker: Actor, victim: Actor) {
        if let Some(fight) = self.npcs.living_mut(attacker).and_then(|npc| npc.fight.as_mut()) {
            fight.last_damage = Some(self.world.now);
            fight.reachability.thwarted = None;
            fight.table.note_hit_on(victim, self.world.now);
        }
    }

    /// Picks an NPC's target now, and not at its next think.
    fn turn_at_once(&mut self, actor: Actor) {
        if self.npcs.living(actor).is_some_and(|npc| npc.has_sources) {
            self.edit_npc(actor, targeting::choose_target);
            self.npcs.schedule_think(actor);
        }
    }

    fn count_edits(&mut self, slots: &[u32], edit: &dyn Fn(&mut Context) -> bool) -> usize {
        let mut count = 0;
        for &slot in slots {
            if self.edit_npc(self.world.actors.actor(slot), edit) == Some(true) {
                count += 1;
            }
        }
        count
    }
}

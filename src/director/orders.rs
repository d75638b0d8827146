//! Carries out the host's orders. One about an actor that is unknown, or has no table, does nothing.

use super::{AnyHost, Core, groups};
use crate::base::{Actor, Error, Time, finite};
use crate::blackboard::{Change, Value};
use crate::host::{EventKind, Order, Progress};
use crate::npc::targeting::{edit_threat, take_threat};
use crate::npc::{Context, ThreatModifiers, control, state_machine, think};
use crate::rules::{Difficulty, LeashReason, ThreatReason, ThreatTable};

/// What an order gives back: the threat that it added, a count, or 1 if it was carried out.
pub(super) type Answer = Result<f64, Error>;

impl Core {
    /// As [`Core::carry_out`], with all that follows from it as far as that needs no host.
    #[inline]
    pub fn order(&mut self, order: Order<Actor>) -> Answer {
        let answer = self.carry_out(None, order);
        self.settle_without_host();
        answer
    }

    /// An order that runs nodes, or asks where someone is, needs a host.
    #[inline]
    pub fn carry_out(&mut self, host: Option<&mut AnyHost>, order: Order<Actor>) -> Answer {
        let population = &mut self.population;
        // These are most orders. A band that has been told of their source on this tick need not be told again.
        match order {
            Order::Damage { from, to, amount } => return Ok(population.damage(from, to, amount)),
            Order::Heal { from, to, amount } => return Ok(population.heal(from, to, amount) as f64),
            Order::Progress { ticket, progress } => population.report_progress(ticket, progress),
            order => {
                self.groups.forget_shares();
                let answer = match host {
                    Some(host) => self.carry_out_with(host, order),
                    None => self.carry_out_alone(order),
                };
                self.groups.forget_shares();
                return answer;
            }
        }
        Ok(0.0)
    }

    fn carry_out_with(&mut self, host: &mut AnyHost, order: Order<Actor>) -> Answer {
        let population = &mut self.population;
        match order {
            Order::Death { who, by } => self.kill(host, who, by),
            Order::Teleport { npc } => population.relocate(host, npc),
            Order::BeginLeash { npc } => {
                let begun = population.edit_tree(host, npc, &mut |cx, _, _| {
                    cx.relocate();
                    cx.begin_leash(LeashReason::Script)
                });
                return Ok((begun == Some(true)).into());
            }
            Order::Reset { npc } if population.npcs.living(npc).is_some_and(|npc| npc.route().is_none()) => {
                population.edit_tree(host, npc, &mut |cx, run, scratch| {
                    cx.relocate();
                    think::reset(cx, run, scratch);
                    true
                });
                population.npcs.schedule_think(npc);
                return Ok(1.0);
            }
            order => return self.carry_out_alone(order),
        }
        Ok(0.0)
    }

    fn carry_out_alone(&mut self, order: Order<Actor>) -> Answer {
        let population = &mut self.population;
        match order {
            Order::Refusal { ticket, reason } => {
                population.take_progress(ticket, Progress::Failed, Some(reason))
            }
            Order::AddThreat { npc, source, amount, reason } => {
                return Ok(population.add_threat(npc, source, amount, reason));
            }
            Order::Taunt { npc, source, seconds } => {
                return Ok(population.force_target(npc, source, seconds, ThreatTable::taunt));
            }
            Order::Fixate { npc, source, seconds: 0.0 } => {
                self.edit_table(npc, &|table, now| table.fixate(source, 0.0, now));
                self.population.npcs.schedule_think(npc);
            }
            Order::Fixate { npc, source, seconds } => {
                population.force_target(npc, source, seconds, |table, source, seconds, now| {
                    table.fixate(source, seconds, now);
                    0.0
                });
            }
            Order::ClearTaunts { npc } => {
                self.edit_table(npc, &|table, _| table.clear_taunts());
                self.population.npcs.schedule_think(npc);
            }
            Order::SetThreat { npc, source, value } => {
                self.script_threat(npc, source, &|table, now| {
                    let before = table.value_of(source, now);
                    table.set(source, value, now);
                    table.value_of(source, now) - before
                });
            }
            Order::TransferThreat { npc, from, to, fraction } if from != Actor::NOBODY => {
                let moved =
                    self.script_threat(npc, to, &|table, now| table.transfer(from, to, fraction, now));
                if moved > 0.0 {
                    self.population.emit(
                        npc,
                        EventKind::Threat { source: from, amount: -moved, reason: ThreatReason::Script },
                    );
                }
                return Ok(moved);
            }
            Order::MultiplyThreat { npc, source, factor } => {
                self.edit_table(npc, &|table, now| table.multiply(source, factor, now))
            }
            Order::RemoveThreat { npc, source } => self.edit_table(npc, &|table, _| _ = table.remove(source)),
            Order::ClearThreat { npc } => self.edit_table(npc, &|table, _| table.clear()),
            Order::Forget { source } => return Ok(population.forget_everywhere(source) as f64),
            Order::SetThreatMultiplier { source, factor } if factor >= 0.0 && factor.is_finite() => {
                self.modify(source, &|modifiers| modifiers.multiplier = Some(factor));
            }
            Order::SetStanding { source, standing } => {
                let before = population.world.actors.get(source).map(|record| record.standing());
                if before.is_some_and(|before| before != standing) {
                    population.wake_holders(source);
                    self.modify(source, &|modifiers| modifiers.standing = standing);
                }
            }
            Order::RedirectThreat { from, to, share, seconds }
                if share.is_finite() && seconds.is_finite() && to != Actor::NOBODY =>
            {
                let redirect = (to, share.clamp(0.0, 1.0), population.world.now.after(seconds));
                self.modify(from, &|modifiers| modifiers.redirect = Some(redirect));
            }
            Order::Revive { who } if who != Actor::NOBODY => {
                self.revive(who, true);
                return Ok(1.0);
            }
            Order::SetFaction { who, faction } if who != Actor::NOBODY => {
                population.change_faction(who, faction.as_deref());
                population.bring_summons_along(who);
            }
            Order::SetOwner { npc, owner } => self.set_owner(npc, owner)?,
            Order::Wake { npc } => population.npcs.schedule_think(npc),
            Order::SetAnchor { npc: actor, at, facing } if facing.is_finite() => {
                if let Some((npc, at)) = population.npcs.living_mut(actor).zip(finite(at)) {
                    npc.set_anchor(at);
                    (npc.facing, npc.heading) = (facing, facing);
                    population.publish_ties(actor);
                }
            }
            Order::SetPatrol { npc, mode } => {
                _ = population.npcs.living_mut(npc).map(|npc| npc.patrol = Some(mode))
            }
            Order::SetControl { npc, kind, seconds } if seconds > 0.0 && seconds.is_finite() => {
                population
                    .world
                    .actors
                    .controls
                    .extend(population.is_alive(npc).then(|| (npc.0, Vec::new())));
                self.edit_and_wake(npc, &mut |cx| control::set(cx, kind, cx.now().after(seconds)));
            }
            Order::ClearControl { npc, kind } => self.edit_and_wake(npc, &mut |cx| control::clear(cx, kind)),
            Order::SetStance { npc, stance } => self.edit_and_wake(npc, &mut |cx| cx.set_stance(stance)),
            Order::SetKey { npc, key, value } => {
                if let Some((key, value)) = population.set_key(npc, &key, value)? {
                    self.groups.keys.write(population, npc, &key, &Change::Set(value.clone()), value);
                }
            }
            Order::SetWorldKey { key, value } => {
                let mut found = None;
                Error::check(|checks| found = self.content.0.world.check_value(&key, value, checks))?;
                if let Some((place, value)) = found {
                    self.groups.keys.write_world(place, &Change::Set(value));
                }
            }
            Order::Noise { who, at, radius } if radius >= 0.0 && radius.is_finite() => {
                if let Some(at) = finite(at) {
                    let who = who.filter(|&who| who != Actor::NOBODY);
                    population.tell_near(crate::Signal::Heard, who, at, radius, |_| f32::INFINITY);
                }
            }
            Order::Signal { npc, signal, who, value } => {
                population.signal(
                    npc,
                    signal,
                    who.filter(|&who| who != Actor::NOBODY),
                    value.filter(Value::is_valid),
                );
            }
            Order::SetDifficulty { npc, difficulty } => {
                population.edit_npc(npc, |cx| {
                    cx.npc.assignment_mut().difficulty = difficulty;
                    rescale_if_calm(cx);
                });
            }
            // Its numbers are no numbers, or it names no one.
            _ => {}
        }
        Ok(0.0)
    }

    pub fn set_difficulty(&mut self, difficulty: Difficulty) {
        self.population.world.difficulty = difficulty;
        for actor in self.population.npcs.actors() {
            self.population.edit_npc(actor, rescale_if_calm);
        }
    }

    /// Returns how many tables took it.
    pub fn broadcast_threat(
        &mut self,
        senses: &dyn crate::npc::Senses,
        source: Actor,
        at: [f32; 3],
        radius: f32,
        amount: f64,
    ) -> usize {
        let Some(at) = finite(at).filter(|_| radius >= 0.0 && radius.is_finite() && amount.is_finite())
        else {
            return 0;
        };
        self.groups.forget_shares();
        let count = self.population.with_list(|population, slots| {
            population.find_npcs(senses, at, radius, slots);
            population.add_threat_to_each(slots, source, amount, ThreatReason::Script)
        });
        self.settle_without_host();
        count
    }

    fn set_owner(&mut self, pet: Actor, owner: Option<Actor>) -> Result<(), Error> {
        self.population.npcs.living(pet).ok_or(Error::NoSuchNpc)?;
        if owner == Some(Actor::NOBODY) {
            return Err(Error::Invalid("the owner is unknown: add it first".into()));
        }
        if !groups::set_owner(&mut self.population, pet, owner) {
            return Err(Error::Invalid(
                "this would make a ring of owners: a pet cannot own itself or its owner".into(),
            ));
        }
        self.groups.forget_owner(pet);
        self.groups.keys.join(&mut self.population, pet);
        Ok(())
    }

    /// Changes what is already on an NPC's table.
    fn edit_table(&mut self, npc: Actor, edit: &dyn Fn(&mut ThreatTable<Actor>, Time)) {
        self.population.edit_npc(npc, |cx| edit_threat(cx, edit));
    }

    /// Lets `add` put a source on an NPC's table, and returns the threat that it added.
    fn script_threat(
        &mut self,
        npc: Actor,
        source: Actor,
        add: &dyn Fn(&mut ThreatTable<Actor>, Time) -> f64,
    ) -> f64 {
        let added = self.population.edit_npc(npc, |cx| {
            take_threat(cx, source, ThreatReason::Script, |table, now| {
                Some(add(table, now)).filter(|_| table.contains(source))
            })
        });
        added.unwrap_or_default()
    }

    fn edit_and_wake(&mut self, npc: Actor, edit: &mut dyn FnMut(&mut Context)) {
        self.population.edit_npc(npc, edit);
        self.population.npcs.schedule_think(npc);
    }

    fn modify(&mut self, actor: Actor, change: &dyn Fn(&mut ThreatModifiers)) {
        if let Some(record) = self.population.world.actors.records.get_mut(actor.slot()) {
            change(record.modifiers.get_or_insert_default());
        }
    }
}

fn rescale_if_calm(cx: &mut Context) {
    if cx.npc.is_calm() {
        state_machine::rescale(cx);
    }
}

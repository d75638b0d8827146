//! Threat, by the host's ids. A call about an actor with no table does nothing.

use crate::base::actor::{Actor, ActorId};
use crate::base::space::finite;
use crate::base::time::Time;
use crate::director::Director;
use crate::host::Host;
use crate::host::event::EventKind;
use crate::npc::targeting::{edit_threat, take_threat};
use crate::npc::{Context, ThreatModifiers};
use crate::rules::threat::{Standing, ThreatReason, ThreatTable};

impl<Id: ActorId> Director<Id> {
    /// Tells that one actor has hurt another. If that is an NPC, returns the threat added. Damage
    /// with no source, such as a fall, makes no threat and needs no report.
    pub fn report_damage(&mut self, from: Id, to: Id, amount: f64) -> f64 {
        self.with_threat(|population| population.damage(from, to, amount))
    }

    /// Tells that one actor has restored this much of another's health. The threat is split evenly
    /// among the NPCs that have the healed actor on their table. Returns how many those are.
    pub fn report_heal(&mut self, from: Id, to: Id, amount: f64) -> usize {
        self.with_threat(|population| population.heal(from, to, amount))
    }

    /// Adds threat to an NPC's table, after the source's multiplier and redirect, and returns what was
    /// added. A dead source adds none, and nor does any while the NPC leashes, unless it may re-engage.
    pub fn add_threat(&mut self, npc: Id, source: Id, amount: f64, reason: ThreatReason) -> f64 {
        self.without_host(|population| population.add_threat(npc, source, amount, reason))
    }

    /// Makes a source the NPC's target at once and for a time. Returns the threat that added.
    pub fn taunt(&mut self, npc: Id, source: Id, seconds: f64) -> f64 {
        self.without_host(|population| population.force_target(npc, source, seconds, ThreatTable::taunt))
    }

    /// Makes a source the NPC's target for a time, above any taunt. Zero seconds ends that.
    pub fn fixate(&mut self, npc: Id, source: Id, seconds: f64) {
        if seconds == 0.0 {
            self.edit_entry(npc, source, |table, source, now| table.fixate(source, 0.0, now));
            self.wake(npc);
        } else {
            self.without_host(|population| {
                population.force_target(npc, source, seconds, |table, source, seconds, now| {
                    table.fixate(source, seconds, now);
                    0.0
                })
            });
        }
    }

    /// Ends every taunt on an NPC.
    pub fn clear_taunts(&mut self, npc: Id) {
        self.edit_entry(npc, npc, |table, _, _| table.clear_taunts());
        self.wake(npc);
    }

    /// Sets a source's threat, giving it an entry if it has none.
    pub fn set_threat(&mut self, npc: Id, source: Id, value: f64) {
        self.edit_with_source(npc, source, |cx, source| {
            take_threat(cx, source, ThreatReason::Script, |table, now| {
                let before = table.value_of(source, now);
                table.set(source, value, now);
                table.contains(source).then(|| table.value_of(source, now) - before)
            })
        });
    }

    /// Multiplies a source's threat on one NPC.
    pub fn multiply_threat(&mut self, npc: Id, source: Id, factor: f64) {
        self.edit_entry(npc, source, |table, source, now| table.multiply(source, factor, now));
    }

    /// Moves a fraction of one source's threat to another, and returns what was moved.
    pub fn transfer_threat(&mut self, npc: Id, from: Id, to: Id, fraction: f64) -> f64 {
        let Some(from) = self.population.actor_of(from) else { return 0.0 };
        let reason = ThreatReason::Script;
        let moved = self.edit_with_source(npc, to, |cx, to| {
            let moved = take_threat(cx, to, reason, |table, now| {
                let moved = table.transfer(from, to, fraction, now);
                table.contains(to).then_some(moved)
            });
            if moved > 0.0 {
                cx.event(EventKind::Threat { source: from, amount: -moved, reason });
            }
            moved
        });
        moved.unwrap_or_default()
    }

    /// Takes a source off one NPC's table.
    pub fn remove_threat(&mut self, npc: Id, source: Id) {
        self.edit_entry(npc, source, |table, source, _| table.remove(source));
    }

    /// Empties an NPC's table, which sends it home unless it finds someone else first.
    pub fn clear_threat(&mut self, npc: Id) {
        self.edit_entry(npc, npc, |table, _, _| table.clear());
    }

    /// Adds `Script` threat to every NPC within `radius` of a place. Returns how many tables took it.
    pub fn broadcast_threat(
        &mut self,
        host: &impl Host<Id = Id>,
        source: Id,
        at: [f32; 3],
        radius: f32,
        amount: f64,
    ) -> usize {
        let (Some(source), Some(at)) = (self.population.actor_of(source), finite(at)) else { return 0 };
        if !(radius >= 0.0 && radius.is_finite() && amount.is_finite()) {
            return 0;
        }
        self.without_host(|population| {
            population.with_list(|population, slots| {
                population.find_npcs(host, at, radius, slots);
                population.add_threat_to_each(slots, source, amount, ThreatReason::Script)
            })
        })
    }

    /// Takes a source off every table, as when it vanishes. Returns how many had it.
    pub fn forget(&mut self, source: Id) -> usize {
        let Some(source) = self.population.actor_of(source) else { return 0 };
        self.without_host(|population| population.forget_everywhere(source))
    }

    /// Scales all the threat that a source causes from now on, but for `Script`, as a tank's stance does.
    pub fn set_threat_multiplier(&mut self, source: Id, factor: f64) {
        if factor >= 0.0
            && factor.is_finite()
            && let Some(modifiers) = self.modifiers(source)
        {
            modifiers.multiplier = Some(factor);
        }
    }

    /// Says whether a source can be chosen, on every table.
    pub fn set_standing(&mut self, source: Id, standing: Standing) {
        if let Some(actor) = self.population.actor_of(source)
            && let Some(modifiers) = self.modifiers(source)
            && modifiers.standing != standing
        {
            modifiers.standing = standing;
            self.population.wake_holders(actor);
        }
    }

    /// Gives a share, from 0 to 1, of a source's new threat to another for a time. Redirects do not chain.
    pub fn redirect_threat(&mut self, from: Id, to: Id, share: f64, seconds: f64) {
        let until = self.now().after(seconds);
        if share.is_finite()
            && seconds.is_finite()
            && let Some(to) = self.population.actor_of(to)
            && let Some(modifiers) = self.modifiers(from)
        {
            modifiers.redirect = Some((to, share.clamp(0.0, 1.0), until));
        }
    }

    /// Changes what is already on an NPC's table.
    fn edit_entry<R>(
        &mut self,
        npc: Id,
        source: Id,
        edit: impl FnOnce(&mut ThreatTable<Actor>, Actor, Time) -> R,
    ) {
        self.edit_with_source(npc, source, |cx, source| {
            edit_threat(cx, |table, now| edit(table, source, now))
        });
    }

    fn edit_with_source<R>(
        &mut self,
        npc: Id,
        source: Id,
        edit: impl FnOnce(&mut Context, Actor) -> R,
    ) -> Option<R> {
        let npc = self.population.actor_of(npc)?;
        let source = self.population.actor_of(source)?;
        self.without_host(|population| population.edit_npc(npc, |cx| edit(cx, source)))
    }

    fn modifiers(&mut self, id: Id) -> Option<&mut ThreatModifiers> {
        let actor = self.population.actor_of(id)?;
        Some(self.population.world.actors.records[actor.slot()].modifiers.get_or_insert_default())
    }
}

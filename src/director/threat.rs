//! Threat, by the host's ids. An actor with no table is a quiet no-op throughout.

use super::Director;
use crate::base::actor::{Actor, ActorId};
use crate::base::space::finite;
use crate::base::time::Time;
use crate::host::Host;
use crate::npc::{ActorKind, Context, Marks};
use crate::rules::threat::{Standing, ThreatReason, ThreatTable};

impl<Id: ActorId> Director<Id> {
    /// Tells that one actor has hurt another. If that is an NPC, returns the threat added. Damage
    /// with no source, such as a fall, makes no threat and needs no report.
    pub fn report_damage(&mut self, from: Id, to: Id, amount: f64) -> f64 {
        let added = self.damage(from, to, amount);
        self.settle_alone();
        added
    }

    /// Tells that one actor has restored this much of another's health. The threat is split evenly
    /// among the NPCs that have the healed actor on their table. Returns how many those are.
    pub fn report_heal(&mut self, from: Id, to: Id, amount: f64) -> usize {
        let touched = self.heal(from, to, amount);
        self.settle_alone();
        touched
    }

    /// Adds threat to an NPC's table, after the source's multiplier and redirect, and returns what was
    /// added. A dead source adds none, and nor does any while the NPC leashes, unless it may re-engage.
    pub fn add_threat(&mut self, npc: Id, source: Id, amount: f64, reason: ThreatReason) -> f64 {
        let add = |cx: &mut Context, source| cx.add_threat(source, amount, reason);
        let added = self.with_source(npc, source, add).unwrap_or_default();
        if reason == ThreatReason::Taunt && amount.is_finite() {
            self.turn_at_once(npc);
        }
        added
    }

    /// Makes a source the NPC's target at once and for a time. Returns the threat that added.
    pub fn taunt(&mut self, npc: Id, source: Id, seconds: f64) -> f64 {
        self.force(npc, source, seconds, |table, source, now| table.taunt(source, seconds, now))
    }

    /// Makes a source the NPC's target for a time, above any taunt. Zero seconds ends that.
    pub fn fixate(&mut self, npc: Id, source: Id, seconds: f64) {
        if seconds == 0.0 {
            self.with_source(npc, source, |cx, source| {
                cx.edit_threat(|table, now| table.fixate(source, 0.0, now))
            });
            return self.wake(npc);
        }
        self.force(npc, source, seconds, |table, source, now| {
            table.fixate(source, seconds, now);
            0.0
        });
    }

    /// Ends every taunt on an NPC.
    pub fn clear_taunts(&mut self, npc: Id) {
        self.with_source(npc, npc, |cx, _| cx.edit_threat(|table, _| table.clear_taunts()));
        self.wake(npc);
    }

    /// Sets a source's threat, giving it an entry if it has none.
    pub fn set_threat(&mut self, npc: Id, source: Id, value: f64) {
        self.with_source(npc, source, |cx, source| {
            cx.take_threat(source, ThreatReason::Script, |table, now| {
                let before = table.value_of(source, now);
                table.set(source, value, now);
                table.value_of(source, now) - before
            })
        });
    }

    /// Multiplies a source's threat on one NPC.
    pub fn multiply_threat(&mut self, npc: Id, source: Id, factor: f64) {
        self.with_source(npc, source, |cx, source| {
            cx.edit_threat(|table, now| table.multiply(source, factor, now))
        });
    }

    /// Moves a fraction of one source's threat to another, and returns what was moved.
    pub fn transfer_threat(&mut self, npc: Id, from: Id, to: Id, fraction: f64) -> f64 {
        let Some(from) = self.actor_of(from) else { return 0.0 };
        let transfer = |cx: &mut Context, to| {
            let moved = cx
                .take_threat(to, ThreatReason::Script, |table, now| table.transfer(from, to, fraction, now));
            if moved > 0.0 {
                cx.event(crate::EventKind::Threat {
                    source: from,
                    amount: -moved,
                    reason: ThreatReason::Script,
                });
            }
            moved
        };
        self.with_source(npc, to, transfer).unwrap_or_default()
    }

    /// Takes a source off one NPC's table.
    pub fn remove_threat(&mut self, npc: Id, source: Id) {
        self.with_source(npc, source, |cx, source| cx.edit_threat(|table, _| table.remove(source)));
    }

    /// Empties an NPC's table, which sends it home unless it finds someone else first.
    pub fn clear_threat(&mut self, npc: Id) {
        self.with_source(npc, npc, |cx, _| cx.edit_threat(|table, _| table.clear()));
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
        let sane = radius >= 0.0 && radius.is_finite() && amount.is_finite();
        let Some((source, at)) = self.actor_of(source).zip(finite(at)).filter(|_| sane) else { return 0 };
        self.find_npcs(host, at, radius);
        let touched = self.add_to_found(source, amount, ThreatReason::Script);
        self.settle_alone();
        touched
    }

    /// Takes a source off every table, as when it vanishes. Returns how many had it.
    pub fn forget(&mut self, source: Id) -> usize {
        self.actor_of(source).map_or(0, |source| self.forget_everywhere(source))
    }

    /// Scales all the threat that a source causes from now on, but for `Script`, as a tank's stance does.
    pub fn set_threat_multiplier(&mut self, source: Id, factor: f64) {
        if factor >= 0.0
            && factor.is_finite()
            && let Some(marks) = self.marks(source)
        {
            marks.multiplier = Some(factor);
        }
    }

    /// Says whether a source can be chosen, on every table.
    pub fn set_standing(&mut self, source: Id, standing: Standing) {
        let Some(marks) = self.marks(source).filter(|marks| marks.standing != standing) else { return };
        marks.standing = standing;
        let holders = self.actor_of(source).map(|source| self.world.actors.holders(source).to_vec());
        for holder in holders.unwrap_or_default() {
            self.rouse(self.world.actors.actor(holder));
        }
    }

    /// Gives a share, from 0 to 1, of a source's new threat to another for a time. Redirects do not chain.
    pub fn redirect_threat(&mut self, from: Id, to: Id, share: f64, seconds: f64) {
        let (until, sane) = (self.world.now.after(seconds), share.is_finite() && seconds.is_finite());
        if let Some(to) = self.actor_of(to).filter(|_| sane)
            && let Some(marks) = self.marks(from)
        {
            marks.redirect = Some((to, share.clamp(0.0, 1.0), until));
        }
    }

    pub(super) fn damage(&mut self, from: Id, to: Id, amount: f64) -> f64 {
        let pair = self.actor_of(from).zip(self.actor_of(to));
        let Some((from, to)) = pair.filter(|_| amount >= 0.0 && amount.is_finite()) else { return 0.0 };
        if self.world.actors.living(to).is_some_and(|record| record.part == ActorKind::Player)
            && let Some(marks) = self.world.actors.marks(from)
        {
            marks.hurt_player = Some((to, self.world.now));
        }
        self.nudge(to, |cx| cx.add_threat(from, amount, ThreatReason::Damage)).unwrap_or_default()
    }

    pub(super) fn heal(&mut self, from: Id, to: Id, amount: f64) -> usize {
        let pair = self.actor_of(from).zip(self.actor_of(to));
        let Some((healer, healed)) = pair.filter(|_| amount > 0.0 && amount.is_finite()) else { return 0 };
        let holders = self.world.actors.holders(healed).iter().copied();
        let has_healed = |&slot: &u32| {
            let table = self.npcs[slot as usize].as_ref().and_then(|entry| entry.npc.table());
            slot != healer.0 && table.is_some_and(|table| table.contains(healed))
        };
        self.found.clear();
        self.found.extend(holders.filter(has_healed));
        self.add_to_found(healer, amount / self.found.len() as f64, ThreatReason::Healing)
    }

    pub(super) fn forget_everywhere(&mut self, source: Actor) -> usize {
        self.found.clear();
        self.found.extend_from_slice(self.world.actors.holders(source));
        let forget = |table: &mut ThreatTable<Actor>, _| table.forget(source);
        self.count_found(|cx| cx.has_threat_from(source) && cx.edit_threat(forget).is_some())
    }

    fn add_to_found(&mut self, source: Actor, amount: f64, reason: ThreatReason) -> usize {
        self.count_found(|cx| {
            cx.add_threat(source, amount, reason) != 0.0 || (cx.takes_threat() && cx.has_threat_from(source))
        })
    }

    fn count_found(&mut self, touch: impl Fn(&mut Context) -> bool) -> usize {
        let count = self.found.len();
        (0..count)
            .filter(|&index| self.nudge(self.world.actors.actor(self.found[index]), &touch) == Some(true))
            .count()
    }

    fn force(
        &mut self,
        npc: Id,
        source: Id,
        seconds: f64,
        how: impl FnOnce(&mut ThreatTable<Actor>, Actor, Time) -> f64,
    ) -> f64 {
        if !(seconds >= 0.0 && seconds.is_finite()) {
            return 0.0;
        }
        let force = |cx: &mut Context, source| {
            cx.take_threat(source, ThreatReason::Taunt, |table, now| how(table, source, now))
        };
        let added = self.with_source(npc, source, force);
        added.inspect(|_| self.turn_at_once(npc)).unwrap_or_default()
    }

    fn turn_at_once(&mut self, npc: Id) {
        let turn = |cx: &mut Context, _| cx.npc.wary.then(|| cx.choose_target());
        if self.with_source(npc, npc, turn).flatten().is_some() {
            self.wake(npc);
        }
    }

    fn with_source<R>(
        &mut self,
        npc: Id,
        source: Id,
        act: impl FnOnce(&mut Context, Actor) -> R,
    ) -> Option<R> {
        let (npc, source) = self.actor_of(npc).zip(self.actor_of(source))?;
        let result = self.nudge(npc, |cx| act(cx, source));
        self.settle_alone();
        result
    }

    fn marks(&mut self, id: Id) -> Option<&mut Marks> {
        let slot = self.slots.of(id)?;
        Some(self.world.actors.records[slot as usize].marks.get_or_insert_default())
    }
}

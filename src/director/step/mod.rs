//! Work that crosses the director's parts: an actor's arrival, death or removal, and all that follows.

mod lifecycle;
mod rewards;
mod spawning;

use super::AnyHost;
use super::groups::Groups;
use super::population::Population;
use super::spawners::Spawners;
use crate::base::actor::{Actor, ActorId};
use crate::content::Content;
use crate::host::Report;
use crate::npc::{Effect, agenda};
use crate::rules::threat::ThreatTable;

/// The director's parts, lent for one call.
pub(super) struct Step<'a, Id> {
    pub content: &'a Content,
    pub population: &'a mut Population<Id>,
    pub groups: &'a mut Groups<Id>,
    pub spawners: &'a mut Spawners,
}

impl<Id: ActorId> Step<'_, Id> {
    /// Works off the waiting commands, effects and reports, and all that they give rise to.
    pub fn settle(&mut self, host: &mut AnyHost<Id>) {
        loop {
            self.population.send_waiting(host);
            if let Some((actor, effect)) = self.population.effects.pop_front() {
                self.apply(host, actor, effect);
            } else if let Some(report) = self.population.reports.0.pop_front() {
                if !matches!(report, Report::Damage { .. } | Report::Heal { .. } | Report::Progress(..)) {
                    self.groups.forget_shares();
                }
                self.take_report(host, report);
            } else {
                self.groups.forget_shares();
                self.groups.sent_home.clear();
                return;
            }
        }
    }

    /// Works off the effects up to the first that needs a host, which waits for one.
    #[inline]
    pub fn settle_without_host(&mut self) {
        while let Some((actor, effect)) = self.population.effects.pop_front() {
            if let Some(effect) = self.apply_without_host(actor, effect) {
                self.population.effects.push_front((actor, effect));
                break;
            }
        }
        if !self.groups.sent_home.is_empty() {
            self.groups.sent_home.clear();
        }
    }

    /// Gives the effect back if it needs a host.
    fn apply_without_host(&mut self, actor: Actor, effect: Effect) -> Option<Effect> {
        let population = &mut *self.population;
        if !matches!(effect, Effect::Share { .. }) {
            self.groups.forget_shares();
        }
        match effect {
            Effect::Share { source, fought } => self.groups.share(population, actor, source, fought),
            Effect::Leashed(reason) => {
                population.let_go(actor);
                self.groups.leash_pack(population, actor, reason)
            }
            Effect::Claim(key) => self.groups.claims.enter(actor, key),
            Effect::Pace(pace) => population.set_pace(actor, pace),
            Effect::Signal(to, signal, message, hops) => {
                _ = population.edit_npc(to, |cx| agenda::enqueue(cx, signal, message, hops))
            }
            Effect::SetFaction(faction) if population.is_alive(actor) => {
                population.change_faction(actor, faction.as_deref())
            }
            Effect::SetFaction(_) => {}
            _ => return Some(effect),
        }
        None
    }

    fn apply(&mut self, host: &mut AnyHost<Id>, actor: Actor, effect: Effect) {
        let is_alive = self.population.is_alive(actor);
        match self.apply_without_host(actor, effect) {
            Some(Effect::Summon { definition, at, max_alive, is_orphan, terms }) if is_alive || is_orphan => {
                let owner = (!is_orphan).then_some(actor);
                self.summon(host, actor, owner, (definition, max_alive), at, *terms)
            }
            Some(Effect::CallForHelp { against, radius, in_sight }) => {
                self.groups.call_for_help(self.population, host, actor, against, radius, in_sight)
            }
            Some(Effect::Reset) if is_alive => self.after_reset(host, actor),
            Some(Effect::Despawn) => self.despawn(host, actor),
            _ => {}
        }
    }

    fn take_report(&mut self, host: &mut AnyHost<Id>, report: Report<Id>) {
        match report {
            Report::Damage { from, to, amount } => {
                self.population.damage(from, to, amount);
            }
            Report::Heal { from, to, amount } => {
                self.population.heal(from, to, amount);
            }
            Report::Threat { npc, source, amount, reason } => {
                self.population.add_threat(npc, source, amount, reason);
            }
            Report::Taunt { npc, source, seconds } => {
                self.population.force_target(npc, source, seconds, ThreatTable::taunt);
            }
            Report::Key { npc, key, value } => {
                if let Err(error) = self.population.set_key(npc, &key, value) {
                    log::warn!("a reported key was not set: {error}");
                }
            }
            Report::Signal { npc, signal, who, value } => {
                self.population.signal_by_id(npc, signal, who, value)
            }
            Report::Control { npc, kind, seconds } => self.population.set_control(npc, kind, seconds),
            Report::Death { who, by } => self.kill(host, who, by),
            Report::Refusal(ticket, reason) => {
                self.population.take_progress(ticket, crate::Progress::Failed, Some(reason))
            }
            Report::Progress(ticket, progress) => self.population.report_progress(ticket, progress),
        }
    }
}

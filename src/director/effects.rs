//! What one NPC's think does to others, and to its own place in the director.

use super::{AnyHost, Director};
use crate::base::actor::{Actor, ActorId};
use crate::base::time::nanos;
use crate::npc::{Effect, HostSenses, Pace};
use crate::rules::faction::Attitude;

impl<Id: ActorId> Director<Id> {
    pub(super) fn take_effect(&mut self, host: &mut AnyHost<Id>, actor: Actor, effect: Effect) {
        if self.npc_mut(actor).is_none() {
            return;
        }
        match effect {
            Effect::Share { source, fought } => self.share(actor, source, fought),
            Effect::CallForHelp { against, radius } => self.call_for_help(host, actor, against, radius),
            Effect::Leashed => self.leash_pack(actor),
            Effect::Reset => self.dismiss_summons(host, actor),
            Effect::Summon { definition, at, max_alive } => {
                self.summon(host, actor, definition, at, max_alive)
            }
            Effect::Despawn => self.dismiss(host, actor),
            Effect::Pace(pace) => self.set_pace(actor, pace),
        }
    }

    /// Seats a living NPC in the cohort for this pace.
    pub(super) fn set_pace(&mut self, actor: Actor, pace: Pace) {
        let Some(npc) = self.npcs[actor.slot()].as_mut().map(|entry| &mut entry.npc) else { return };
        let own = self.world.profiles[npc.profile as usize].think_interval;
        let slow = self
            .settings
            .level_of_detail
            .filter(|_| pace == Pace::Slow)
            .map(|detail| nanos(detail.slow_interval));
        self.schedule.leave(actor.0, npc.cohort);
        (npc.pace, npc.cohort) = (pace, self.schedule.cohort(actor.0, own.max(slow.unwrap_or(0))));
        if pace != Pace::Asleep {
            self.schedule.join(actor.0, npc.cohort);
        }
    }

    /// Leaves in `found` the living NPCs within `radius` of a place, by where the host says they are.
    pub(super) fn find_npcs(&mut self, host: &AnyHost<Id>, centre: glam::Vec3, radius: f32) {
        /// How far an NPC may have gone since its last think put it in the index.
        const DRIFT_METRES: f32 = 10.0;
        let (world, senses) = (&self.world, HostSenses { host, ids: &self.slots.ids });
        let reach = radius + DRIFT_METRES * world.units_per_metre;
        world.actors.npcs_near(world.up.flatten(centre), reach, &mut self.found);
        let place = |slot| world.position_of(&senses, world.actors.actor(slot));
        self.found.retain(|&slot| place(slot).is_some_and(|at| at.distance(centre) <= radius));
    }

    fn call_for_help(&mut self, host: &AnyHost<Id>, caller: Actor, against: Actor, radius: f32) {
        let Some(at) = self.npc_mut(caller).map(|npc| npc.at).filter(|_| radius >= 0.0) else { return };
        self.find_npcs(host, at, radius);
        for index in 0..self.found.len() {
            let helper = self.world.actors.actor(self.found[index]);
            let attitude = self.world.attitude(&HostSenses { host, ids: &self.slots.ids }, helper, caller);
            if attitude == Some(Attitude::Friendly) && self.answer_call(helper, against) {
                for mate in self.packmates(helper) {
                    self.answer_call(mate, against);
                }
            }
        }
    }

    /// Returns whether the NPC was free to come.
    fn answer_call(&mut self, helper: Actor, against: Actor) -> bool {
        let answer = |cx: &mut crate::Context| {
            let free = cx.npc.is_calm();
            if free {
                cx.hear_of(against, true);
                cx.npc.fight.iter_mut().for_each(|fight| fight.answered_call = !fight.table.is_empty());
            }
            free
        };
        self.nudge(helper, answer) == Some(true)
    }
}

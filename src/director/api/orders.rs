//! What the host can tell one NPC to do or to be.

use crate::base::actor::ActorId;
use crate::base::error::Error;
use crate::base::signal::Signal;
use crate::base::space::finite;
use crate::blackboard::Value;
use crate::director::Director;
use crate::host::Host;
use crate::npc::{Context, Npc, control, state_machine, think};
use crate::rules::control::{Control, Stance};
use crate::rules::definition::PatrolMode;
use crate::rules::leash::LeashReason;
use crate::rules::scaling::Difficulty;

impl<Id: ActorId> Director<Id> {
    /// Tells that the game has thrown or teleported an NPC. Others see it in its new place at once, and it thinks on the
    /// next tick. Without this, that waits for its next think, or for a sleeper's slow check.
    pub fn report_teleport(&mut self, host: &mut impl Host<Id = Id>, npc: Id) {
        if let Some(actor) = self.population.actor_of(npc) {
            self.with_host(host, |step, host| step.population.relocate(host, actor));
        }
    }

    /// Has an NPC think on the next tick.
    pub fn wake(&mut self, npc: Id) {
        if let Some(actor) = self.population.actor_of(npc) {
            self.population.npcs.schedule_think(actor);
        }
    }

    /// Sends an NPC home. Returns false if it is already leashing, has a route, or is no living NPC.
    pub fn begin_leash(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> bool {
        let Some(actor) = self.population.actor_of(npc) else { return false };
        let begun = self.with_host(host, |step, host| {
            step.population.edit_tree(host, actor, |cx, _, _| {
                cx.relocate();
                cx.begin_leash(LeashReason::Script)
            })
        });
        begun == Some(true)
    }

    /// Aborts an NPC's tasks, teleports it home and resets it. Returns false if it has a route, or is
    /// no living NPC.
    pub fn reset(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> bool {
        let Some(actor) = self.living_npc(npc).filter(|npc| npc.route().is_none()).map(|npc| npc.me) else {
            return false;
        };
        self.with_host(host, |step, host| {
            step.population.edit_tree(host, actor, |cx, run, scratch| {
                cx.relocate();
                think::reset(cx, run, scratch);
            });
            step.population.npcs.schedule_think(actor);
        });
        true
    }

    /// Moves an NPC's spawn anchor, and with it its home and its waypoints.
    pub fn set_anchor(&mut self, npc: Id, at: [f32; 3], facing: f32) {
        if let Some(npc) = self.living_npc(npc)
            && let Some(at) = finite(at)
            && facing.is_finite()
        {
            npc.set_anchor(at);
            npc.facing = facing;
            npc.heading = facing;
            let actor = npc.me;
            self.population.publish_ties(actor);
            self.groups.forget_shares();
        }
    }

    /// Changes an NPC's patrol mode, from its next think. A `Patrol` node that names a mode keeps its own.
    pub fn set_patrol(&mut self, npc: Id, mode: PatrolMode) {
        if let Some(npc) = self.living_npc(npc) {
            npc.patrol = Some(mode);
        }
    }

    /// Stuns, fears or roots an NPC for a time. Of two ends for one kind, the later wins. Its tasks are aborted, or its
    /// move is stopped, on the next tick.
    pub fn set_control(&mut self, npc: Id, kind: Control, seconds: f64) {
        self.without_host(|population| population.set_control(npc, kind, seconds));
    }

    /// Ends one kind of crowd control now.
    pub fn clear_control(&mut self, npc: Id, kind: Control) {
        self.edit_and_wake(npc, |cx| control::clear(cx, kind));
    }

    /// Changes how readily an NPC fights, until that is changed again.
    pub fn set_stance(&mut self, npc: Id, stance: Stance) {
        self.edit_and_wake(npc, |cx| cx.set_stance(stance));
    }

    /// Writes a key of an NPC's blackboard. The tree sees it at its next think.
    pub fn set_key(&mut self, npc: Id, key: &str, value: Value<Id>) -> Result<(), Error> {
        self.without_host(|population| population.set_key(npc, key, value))
    }

    /// Sends an NPC a signal, with an actor and a value if it has them. One that its content names wakes it, and any
    /// other costs nothing.
    ///
    /// ```
    /// # fn greet(director: &mut aggro::Director<u32>, innkeeper: u32, guest: u32) {
    /// director.signal(innkeeper, "hello", Some(guest), None);
    /// # }
    /// ```
    pub fn signal(&mut self, npc: Id, signal: impl Into<Signal>, who: Option<Id>, value: Option<Value<Id>>) {
        self.without_host(|population| population.signal_by_id(npc, signal.into(), who, value));
    }

    /// The tier and party size that NPCs are scaled for.
    pub fn difficulty(&self) -> Difficulty {
        self.population.world.difficulty
    }

    /// Scales every NPC for a tier and party size: now, or at its next reset if it is in a fight.
    pub fn set_difficulty(&mut self, host: &mut impl Host<Id = Id>, difficulty: Difficulty) {
        self.with_host(host, |step, _| {
            step.population.world.difficulty = difficulty;
            for actor in step.population.npcs.actors() {
                step.population.edit_npc(actor, rescale_if_calm);
            }
        });
    }

    /// As [`Director::set_difficulty`], for one NPC. With `None` it follows the director's again.
    pub fn set_npc_difficulty(
        &mut self,
        host: &mut impl Host<Id = Id>,
        npc: Id,
        difficulty: Option<Difficulty>,
    ) {
        let Some(actor) = self.population.actor_of(npc) else { return };
        self.with_host(host, |step, _| {
            step.population.edit_npc(actor, |cx| {
                cx.npc.assignment_mut().difficulty = difficulty;
                rescale_if_calm(cx);
            });
        });
    }

    fn edit_and_wake(&mut self, npc: Id, edit: impl FnOnce(&mut Context)) {
        if let Some(actor) = self.population.actor_of(npc) {
            self.without_host(|population| population.edit_npc(actor, edit));
            self.population.npcs.schedule_think(actor);
        }
    }

    fn living_npc(&mut self, id: Id) -> Option<&mut Npc> {
        self.population.npcs.living_mut(self.population.actor_of(id)?)
    }
}

fn rescale_if_calm(cx: &mut Context) {
    if cx.npc.is_calm() {
        state_machine::rescale(cx);
    }
}

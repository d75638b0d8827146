//! What the host can tell one NPC to do or to be.

use super::Director;
use crate::base::actor::ActorId;
use crate::base::error::Error;
use crate::base::space::finite;
use crate::blackboard::Value;
use crate::host::Host;
use crate::npc::{Context, Npc};
use crate::rules::definition::PatrolMode;
use crate::rules::leash::LeashReason;
use crate::rules::scaling::Difficulty;

impl<Id: ActorId> Director<Id> {
    /// Has an NPC think on the next tick. Call it after moving an NPC yourself, if it may be asleep.
    pub fn wake(&mut self, npc: Id) {
        self.actor_of(npc).into_iter().for_each(|actor| self.rouse(actor));
    }

    /// Sends an NPC home. Returns false if it is already leashing, has a route, or is no living NPC.
    pub fn begin_leash(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> bool {
        let begun = self.actor_of(npc).and_then(|actor| {
            self.handle(host, actor, |cx, _, _| {
                cx.relocate();
                cx.begin_leash(LeashReason::Script)
            })
        });
        self.settle(host);
        begun == Some(true)
    }

    /// Aborts an NPC's tasks, teleports it home and resets it. Returns false if it has a route, or is
    /// no living NPC.
    pub fn reset(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> bool {
        let actor =
            self.actor_of(npc).filter(|_| self.living_npc(npc).is_some_and(|npc| npc.route().is_none()));
        if let Some(actor) = actor {
            self.handle(host, actor, |cx, mind, scratch| {
                cx.relocate();
                mind.reset(cx, scratch);
            });
            self.rouse(actor);
            self.settle(host);
        }
        actor.is_some()
    }

    /// Moves an NPC's spawn anchor, and with it its home and its waypoints.
    pub fn set_anchor(&mut self, npc: Id, at: [f32; 3], facing: f32) {
        if let Some((npc, at)) = self.living_npc(npc).zip(finite(at)).filter(|_| facing.is_finite()) {
            npc.set_anchor(at);
            npc.facing = facing;
        }
    }

    /// Changes an NPC's patrol mode, from its next think. A `Patrol` node that names a mode keeps its own.
    pub fn set_patrol(&mut self, npc: Id, mode: PatrolMode) {
        self.living_npc(npc).into_iter().for_each(|npc| npc.patrol = Some(mode));
    }

    /// Writes a key of an NPC's blackboard. The tree sees it at its next think.
    pub fn set_key(&mut self, npc: Id, key: &str, value: Value<Id>) -> Result<(), Error> {
        let value = value.map_actor(|id| self.actor_of(id));
        let actor = self.actor_of(npc).ok_or(Error::NoSuchNpc)?;
        let write = |cx: &mut Context| {
            let names = cx.profile.program.key_names();
            let index = names
                .clone()
                .position(|name| name == key)
                .ok_or_else(|| Error::unknown("key", key, names))?;
            let kind = cx.npc.key(index as u32, cx.world).kind();
            let refusal =
                || Error::Invalid(format!("key `{key}` holds {kind:?}, and cannot hold this value"));
            value
                .into_kind(kind)
                .is_some_and(|value| cx.npc.set_key(index as u32, value))
                .then_some(())
                .ok_or_else(refusal)
        };
        self.nudge(actor, write).ok_or(Error::NoSuchNpc)?
    }

    /// The tier and party size that NPCs are scaled for.
    pub fn difficulty(&self) -> Difficulty {
        self.world.difficulty
    }

    /// Scales every NPC for a tier and party size: now, or at its next reset if it is in a fight.
    pub fn set_difficulty(&mut self, host: &mut impl Host<Id = Id>, difficulty: Difficulty) {
        self.world.difficulty = difficulty;
        for slot in 0..self.npcs.len() as u32 {
            self.handle(host, self.world.actors.actor(slot), |cx, _, _| rescale_if_peaceful(cx));
        }
    }

    /// As [`Director::set_difficulty`], for one NPC. With `None` it follows the director's again.
    pub fn set_npc_difficulty(
        &mut self,
        host: &mut impl Host<Id = Id>,
        npc: Id,
        difficulty: Option<Difficulty>,
    ) {
        if let Some(actor) = self.actor_of(npc) {
            self.handle(host, actor, |cx, _, _| {
                cx.npc.post().difficulty = difficulty;
                rescale_if_peaceful(cx);
            });
        }
    }

    fn living_npc(&mut self, id: Id) -> Option<&mut Npc> {
        self.npc_mut(self.actor_of(id)?)
    }
}

fn rescale_if_peaceful(cx: &mut Context) {
    if cx.state().is_peaceful() && !cx.npc.wary {
        cx.rescale();
    }
}

//! What the host can tell one NPC to do or to be.

use crate::director::Director;
use crate::{ActorId, Control, Difficulty, Error, Host, Order, PatrolMode, Signal, Stance, Value};

impl<Id: ActorId> Director<Id> {
    /// Carries out any order. It fails where the method of that name would.
    pub fn apply(&mut self, host: &mut impl Host<Id = Id>, order: Order<Id>) -> Result<(), Error> {
        self.with_host(host, order).map(drop)
    }

    /// Tells that the game has thrown or teleported an NPC. Others see it in its new place at once, and it thinks on the
    /// next tick. Without this, that waits for its next think, or for a sleeper's slow check.
    pub fn report_teleport(&mut self, host: &mut impl Host<Id = Id>, npc: Id) {
        _ = self.apply(host, Order::Teleport { npc });
    }

    /// Has an NPC think on the next tick.
    pub fn wake(&mut self, npc: Id) {
        self.tell(Order::Wake { npc });
    }

    /// Sends an NPC home. Returns false if it is already leashing, has a route, or is no living NPC.
    pub fn begin_leash(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> bool {
        self.with_host(host, Order::BeginLeash { npc }) == Ok(1.0)
    }

    /// Aborts an NPC's tasks, teleports it home and resets it. Returns false if it has a route, or is
    /// no living NPC.
    pub fn reset(&mut self, host: &mut impl Host<Id = Id>, npc: Id) -> bool {
        self.with_host(host, Order::Reset { npc }) == Ok(1.0)
    }

    /// Moves an NPC's spawn anchor, and with it its home and its waypoints.
    pub fn set_anchor(&mut self, npc: Id, at: [f32; 3], facing: f32) {
        self.tell(Order::SetAnchor { npc, at, facing });
    }

    /// Changes an NPC's patrol mode, from its next think. A `Patrol` node that names a mode keeps its own.
    pub fn set_patrol(&mut self, npc: Id, mode: PatrolMode) {
        self.tell(Order::SetPatrol { npc, mode });
    }

    /// Stuns, fears or roots an NPC for a time. Of two ends for one kind, the later wins. Its tasks are aborted, or its
    /// move is stopped, on the next tick.
    pub fn set_control(&mut self, npc: Id, kind: Control, seconds: f64) {
        self.tell(Order::SetControl { npc, kind, seconds });
    }

    /// Ends one kind of crowd control now.
    pub fn clear_control(&mut self, npc: Id, kind: Control) {
        self.tell(Order::ClearControl { npc, kind });
    }

    /// Changes how readily an NPC fights, until that is changed again.
    pub fn set_stance(&mut self, npc: Id, stance: Stance) {
        self.tell(Order::SetStance { npc, stance });
    }

    /// Writes a key of an NPC's blackboard. The tree sees it at its next think.
    pub fn set_key(&mut self, npc: Id, key: &str, value: Value<Id>) -> Result<(), Error> {
        self.try_to_tell(Order::SetKey { npc, key: key.into(), value }).map(drop)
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
        self.tell(Order::Signal { npc, signal: signal.into(), who, value });
    }

    /// The tier and party size that NPCs are scaled for.
    pub fn difficulty(&self) -> Difficulty {
        self.core.population.world.difficulty
    }

    /// Scales every NPC for a tier and party size: now, or at its next reset if it is in a fight.
    pub fn set_difficulty(&mut self, host: &mut impl Host<Id = Id>, difficulty: Difficulty) {
        self.lend(host, |core, _| core.set_difficulty(difficulty));
    }

    /// As [`Director::set_difficulty`], for one NPC. With `None` it follows the director's again.
    pub fn set_npc_difficulty(
        &mut self,
        host: &mut impl Host<Id = Id>,
        npc: Id,
        difficulty: Option<Difficulty>,
    ) {
        _ = self.apply(host, Order::SetDifficulty { npc, difficulty });
    }
}

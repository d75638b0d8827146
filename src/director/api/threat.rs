//! Threat, by the host's ids. A call about an actor with no table does nothing.

use crate::director::{Bridge, Director, Lookup};
use crate::{ActorId, Host, Order, Standing, ThreatReason};

impl<Id: ActorId> Director<Id> {
    /// Tells that one actor has hurt another. If that is an NPC, returns the threat added. Damage
    /// with no source, such as a fall, makes no threat and needs no report.
    pub fn report_damage(&mut self, from: Id, to: Id, amount: f64) -> f64 {
        self.tell(Order::Damage { from, to, amount })
    }

    /// Tells that one actor has restored this much of another's health. The threat is split evenly
    /// among the NPCs that have the healed actor on their table. Returns how many those are.
    pub fn report_heal(&mut self, from: Id, to: Id, amount: f64) -> usize {
        self.tell(Order::Heal { from, to, amount }) as usize
    }

    /// Adds threat to an NPC's table, after the source's multiplier and redirect, and returns what was
    /// added. A dead source adds none, and nor does any while the NPC leashes, unless it may re-engage.
    pub fn add_threat(&mut self, npc: Id, source: Id, amount: f64, reason: ThreatReason) -> f64 {
        self.tell(Order::AddThreat { npc, source, amount, reason })
    }

    /// Makes a source the NPC's target at once and for a time. Returns the threat that added.
    pub fn taunt(&mut self, npc: Id, source: Id, seconds: f64) -> f64 {
        self.tell(Order::Taunt { npc, source, seconds })
    }

    /// Makes a source the NPC's target for a time, above any taunt. Zero seconds ends that.
    pub fn fixate(&mut self, npc: Id, source: Id, seconds: f64) {
        self.tell(Order::Fixate { npc, source, seconds });
    }

    /// Ends every taunt on an NPC.
    pub fn clear_taunts(&mut self, npc: Id) {
        self.tell(Order::ClearTaunts { npc });
    }

    /// Sets a source's threat, giving it an entry if it has none.
    pub fn set_threat(&mut self, npc: Id, source: Id, value: f64) {
        self.tell(Order::SetThreat { npc, source, value });
    }

    /// Multiplies a source's threat on one NPC.
    pub fn multiply_threat(&mut self, npc: Id, source: Id, factor: f64) {
        self.tell(Order::MultiplyThreat { npc, source, factor });
    }

    /// Moves a fraction of one source's threat to another, and returns what was moved.
    pub fn transfer_threat(&mut self, npc: Id, from: Id, to: Id, fraction: f64) -> f64 {
        self.tell(Order::TransferThreat { npc, from, to, fraction })
    }

    /// Takes a source off one NPC's table.
    pub fn remove_threat(&mut self, npc: Id, source: Id) {
        self.tell(Order::RemoveThreat { npc, source });
    }

    /// Empties an NPC's table, which sends it home unless it finds someone else first.
    pub fn clear_threat(&mut self, npc: Id) {
        self.tell(Order::ClearThreat { npc });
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
        let Some(source) = self.ids.actor_of(source) else { return 0 };
        self.core.broadcast_threat(&Bridge::new(host, &mut self.ids), source, at, radius, amount)
    }

    /// Takes a source off every table, as when it vanishes. Returns how many had it.
    pub fn forget(&mut self, source: Id) -> usize {
        self.tell(Order::Forget { source }) as usize
    }

    /// Scales all the threat that a source causes from now on, but for `Script`, as a tank's stance does.
    pub fn set_threat_multiplier(&mut self, source: Id, factor: f64) {
        self.tell(Order::SetThreatMultiplier { source, factor });
    }

    /// Says whether a source can be chosen, on every table.
    pub fn set_standing(&mut self, source: Id, standing: Standing) {
        self.tell(Order::SetStanding { source, standing });
    }

    /// Gives a share, from 0 to 1, of a source's new threat to another for a time. Redirects do not chain.
    pub fn redirect_threat(&mut self, from: Id, to: Id, share: f64, seconds: f64) {
        self.tell(Order::RedirectThreat { from, to, share, seconds });
    }
}

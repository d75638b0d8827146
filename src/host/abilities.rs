use super::{Movement, Progress, Reports, Ticket};
use crate::base::Ability;

/// How the game's abilities are used.
#[allow(unused_variables)]
pub trait Abilities: Movement {
    /// Begins an ability.
    ///
    /// Answer [`Progress::Failed`] to refuse it, or [`Progress::Done`] if it is over at once.
    /// Otherwise give the ticket to [`Director::report_progress`](crate::Director::report_progress)
    /// when it ends. What it does at once goes in `reports`.
    ///
    /// To say why you refuse, call [`Reports::refusal`] too. An ability's end wakes the NPC, unless it is over at once.
    fn activate(
        &mut self,
        npc: Self::Id,
        activation: &Activation<Self::Id>,
        reports: &mut Reports<Self::Id>,
    ) -> Progress;

    /// Breaks off an ability. Any later report of this ticket is ignored.
    fn cancel(&mut self, npc: Self::Id, ticket: Ticket);

    /// How far the ability reaches, from the edge of the NPC's body to the edge of its target's. `Attack` closes to that,
    /// and a cast from farther off is never sent.
    fn range(&self, npc: Self::Id, ability: &Ability) -> Option<f32> {
        None
    }

    /// Whether the NPC could use the ability now. One that is not ready is never sent. Leave the NPC's present cast out of
    /// the answer, since that would be cancelled first.
    fn is_ready(&self, npc: Self::Id, ability: &Ability) -> bool {
        true
    }
}

/// An order to use an ability.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Activation<Id> {
    /// Names this activation in later reports.
    pub ticket: Ticket,
    /// Which ability.
    pub ability: Ability,
    /// On whom, if the NPC has a target.
    pub target: Option<Id>,
    /// At what place, for an ability that is cast on the ground.
    pub at: Option<[f32; 3]>,
}

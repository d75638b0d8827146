use std::marker::PhantomData;

use super::{Abilities, Activation, Host, Move, Movement, Progress, Reports, Ticket};
use crate::base::actor::ActorId;

/// Stands in during the director's calls that take no host. Those change threat and state, and run
/// no node, so nothing asks it to act.
pub(crate) struct Absent<Id>(pub PhantomData<Id>);

impl<Id: ActorId> Movement for Absent<Id> {
    type Id = Id;

    fn position(&self, _: Id) -> Option<[f32; 3]> {
        None
    }

    fn start_move(&mut self, _: Id, _: &Move<Id>) -> Progress {
        Progress::Failed
    }

    fn stop(&mut self, _: Id) {}

    fn teleport(&mut self, _: Id, _: [f32; 3]) {}
}

impl<Id: ActorId> Abilities for Absent<Id> {
    fn activate(&mut self, _: Id, _: &Activation<Id>, _: &mut Reports<Id>) -> Progress {
        Progress::Failed
    }

    fn cancel(&mut self, _: Id, _: Ticket) {}
}

impl<Id: ActorId> Host for Absent<Id> {}

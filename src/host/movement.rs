use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Progress, Ticket};
use crate::base::{ActorId, Up};

/// How the game's bodies move.
#[allow(unused_variables)]
pub trait Movement {
    /// The game's own name for an actor.
    type Id: ActorId;

    /// Where an actor is, or `None` if it is not in the world. An NPC that is not there does not
    /// think, and a source that is not there is forgotten.
    fn position(&self, actor: Self::Id) -> Option<[f32; 3]>;

    /// Sets the NPC walking, in place of any earlier move.
    ///
    /// Answer [`Progress::Pending`] while a path is sought, and [`Progress::Underway`] only once there
    /// is one: that is how the director learns that a target can be reached. Then give the
    /// ticket to [`Director::report_progress`](crate::Director::report_progress): with
    /// [`Progress::Done`] on arrival, or [`Progress::Failed`] if there is no path.
    fn start_move(&mut self, npc: Self::Id, order: &Move<Self::Id>) -> Progress;

    /// Halts the NPC. It is called however a move ends.
    fn stop(&mut self, npc: Self::Id);

    /// Puts the NPC somewhere at once, when it cannot walk home.
    fn teleport(&mut self, npc: Self::Id, to: [f32; 3]);

    /// Turns the NPC to a facing, in degrees as [`Up`] says.
    fn face(&mut self, npc: Self::Id, degrees: f32) {}

    /// Which way an actor faces, in degrees as [`Up`] says, if the game keeps that.
    fn facing(&self, actor: Self::Id) -> Option<f32> {
        None
    }

    /// The radius of an actor's body.
    fn radius(&self, actor: Self::Id) -> f32 {
        0.0
    }

    /// Whether the NPC has a path to a place, or `None` if the only way to know is to try.
    fn can_reach(&self, npc: Self::Id, to: [f32; 3]) -> Option<bool> {
        None
    }

    /// The place on the ground or navmesh at `near`, or `None` if no one can stand there.
    fn walkable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        Some(near)
    }
}

/// Where a move leads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal<Id> {
    /// A fixed place.
    Point([f32; 3]),
    /// An actor, wherever it goes.
    Actor(Id),
}

impl<Id> Goal<Id> {
    pub(crate) fn try_map<Other>(self, map: impl FnOnce(Id) -> Option<Other>) -> Option<Goal<Other>> {
        match self {
            Goal::Point(point) => Some(Goal::Point(point)),
            Goal::Actor(actor) => map(actor).map(Goal::Actor),
        }
    }
}

/// An order to walk. The host may keep a copy, and save it with its world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move<Id> {
    /// Names this move in later reports.
    pub ticket: Ticket,
    /// Where to.
    pub goal: Goal<Id>,
    /// How near counts as there.
    pub radius: f32,
    /// The share of the NPC's full speed to walk at.
    pub speed_factor: f32,
    /// The task's `style`, such as "fly". It means whatever the host makes of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<crate::base::Label>,
    /// The body should not turn toward the way that it goes, as it is strafing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_facing: bool,
    pub(crate) up: Up,
    pub(crate) height_tolerance: f32,
}

impl<Id> Move<Id> {
    /// Whether an NPC at `at` has arrived, with the goal now at `goal`. Arrival at a point ignores
    /// height, up to [`Settings::height_tolerance`](crate::Settings::height_tolerance).
    ///
    /// It knows nothing of walls. A host that has them should walk on until the goal is in view too.
    pub fn has_arrived(&self, at: [f32; 3], goal: [f32; 3]) -> bool {
        let offset = Vec3::from(goal) - Vec3::from(at);
        match self.goal {
            Goal::Actor(_) => offset.length() <= self.radius,
            Goal::Point(_) => {
                self.up.flatten(offset).length() <= self.radius
                    && self.up.height(offset).abs() <= self.height_tolerance
            }
        }
    }
}

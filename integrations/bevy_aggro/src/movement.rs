//! Orders to walk, and the default way of following them.

use aggro::{Goal, Move, Progress, Ticket};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_time::Time;

use crate::space::Space;
use crate::{ProgressReport, pose};

/// An NPC's full speed, in the world's units a second. It is five metres a second, unless its definition has a
/// `speed` attribute.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct Speed(pub f32);

impl Default for Speed {
    fn default() -> Speed {
        Speed(5.0)
    }
}

/// The radius of an actor's body, which counts toward arriving at it. Zero if absent.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, no_auto_register)]
pub struct BodyRadius(pub f32);

/// On an NPC for as long as it wants to walk somewhere.
///
/// A game that moves NPCs itself answers with a [`ProgressReport`]: `Underway` once it has a path,
/// `Done` on arrival, and `Failed` if there is no path. Removing the order fails it.
///
/// It has no `Reflect`, which keeps it out of scenes: its ticket means nothing to another director. For
/// a like reason, a clone of its entity does not get it.
#[derive(Component, Clone, Copy, Debug)]
#[component(immutable, clone_behavior = Ignore)]
pub struct MoveOrder(pub(crate) Move<Entity>, pub(crate) Space);

impl MoveOrder {
    /// Names this move in reports.
    pub fn ticket(&self) -> Ticket {
        self.0.ticket
    }

    /// A place, or an actor to follow.
    pub fn goal(&self) -> Goal<Entity> {
        self.0.goal
    }

    /// How near counts as there.
    pub fn radius(&self) -> f32 {
        self.0.radius
    }

    /// The share of its [`Speed`] to walk at.
    pub fn speed_factor(&self) -> f32 {
        self.0.speed_factor
    }

    /// The task's `style`, such as "fly". It means whatever the game makes of it.
    pub fn style(&self) -> Option<aggro::Label> {
        self.0.style
    }

    /// The body should not turn toward the way that it goes, as it is strafing.
    pub fn keeps_facing(&self) -> bool {
        self.0.keeps_facing
    }

    /// Whether an NPC at `at` has arrived, with the goal now at `goal`. It knows nothing of walls.
    /// In 2D it ignores Z.
    pub fn has_arrived(&self, at: Vec3, goal: Vec3) -> bool {
        self.0.has_arrived(self.1.ground(at).into(), self.1.ground(goal).into())
    }
}

/// If the order had already ended, its ticket is stale and the report does nothing.
pub(crate) fn fail_removed_order(removal: On<Remove<MoveOrder>>, mut world: DeferredWorld) {
    // A query would miss the disabled.
    if let Some(&order) = world.get::<MoveOrder>(removal.entity) {
        world.write_message(ProgressReport::new(order.ticket(), Progress::Failed));
    }
}

pub(crate) fn walk_straight(world: &mut World, orders: &mut QueryState<(Entity, Ref<MoveOrder>)>) {
    let seconds = world.get_resource::<Time>().map_or(0.0, Time::delta_secs);
    let walkers: Vec<_> = orders.iter(world).map(|(npc, order)| (npc, *order, order.is_changed())).collect();
    for (npc, order, is_new) in walkers {
        let progress = stride(world, npc, &order, seconds).unwrap_or(Progress::Failed);
        if is_new || !progress.is_live() {
            world.write_message(ProgressReport::new(order.ticket(), progress));
        }
    }
}

/// `None` if the NPC or its goal is nowhere.
fn stride(world: &mut World, npc: Entity, order: &MoveOrder, seconds: f32) -> Option<Progress> {
    // Aiming a little inside the radius keeps rounding from stopping it just outside.
    const SHARE_OF_RADIUS: f32 = 0.95;
    let from = pose::position(world, npc)?;
    let goal = match order.goal() {
        Goal::Point(point) => order.1.ground(point.into()),
        Goal::Actor(actor) => pose::position(world, actor)?,
    };
    if order.has_arrived(from, goal) {
        return Some(Progress::Done);
    }
    let speed = world.get::<Speed>(npc).copied().unwrap_or_default().0 * order.speed_factor();
    let remaining = from.distance(goal) - order.radius() * SHARE_OF_RADIUS;
    let to = from.move_towards(goal, (speed * seconds).max(0.0).min(remaining));
    pose::set_position(world, npc, to);
    if let Some(degrees) = order.1.heading(goal - from).filter(|_| !order.keeps_facing()) {
        pose::set_facing(world, npc, degrees);
    }
    Some(if order.has_arrived(to, goal) { Progress::Done } else { Progress::Underway })
}

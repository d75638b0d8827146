//! Moves and places.

use glam::Vec3;

use super::Context;
use crate::base::{Actor, Up, finite};
use crate::host::{Goal, Move, Progress, Ticket};
use crate::npc::state::MoveOrder;
use crate::npc::{HostCommand, World, casts, home, reachability};
use crate::rules::Control;

/// The owner of a move that a service or a decorator asked for.
const NO_TASK: u32 = u32::MAX;
/// A move goes on toward a place that has moved, while that lengthens the way by no more than this factor and distance.
const DETOUR: f32 = 1.1;
const SLACK_METRES: f32 = 0.5;
/// Radii that are this alike are one attack's, closing in and then striking.
const SAME_REACH: f32 = 0.8;
/// How far apart those who attack one target stand, and how many of them still try to.
const ELBOW_METRES: f32 = 0.7;
const LARGEST_CROWD: usize = 32;

impl MoveOrder {
    pub fn to_move(self, npc: Actor, world: &World) -> Move<Actor> {
        let MoveOrder { serial, goal, radius, speed_factor, .. } = self;
        let World { up, height_tolerance, .. } = *world;
        let ticket = Ticket { npc, serial };
        Move { ticket, goal, radius, speed_factor, style: None, keeps_facing: false, up, height_tolerance }
    }
}

impl Context<'_> {
    /// Walks to within `radius` of a goal, at a share of full speed, and says how that stands.
    ///
    /// Call it at every tick. The host hears again only if the arguments have changed enough to matter, never while it
    /// is still seeking a path, and not at all if the NPC is already there. The move stops when the task ends. Of two tasks under a `Parallel`,
    /// the one that started later moves the body, and the other waits. A move toward someone who
    /// [is lost](Context::is_lost) fails. A rooted NPC's move waits.
    #[inline(always)]
    pub fn go(&mut self, mut goal: Goal<Actor>, mut radius: f32, speed_factor: f32) -> Progress {
        if let Goal::Actor(actor) = goal
            && self.is_lost(actor)
        {
            self.explain("failed, as its target is lost");
            self.foes_changed |= self.own_order().is_some();
            self.stop();
            return Progress::Failed;
        }
        if let Goal::Actor(actor) = goal
            && self.npc.memory().is_some()
            && let Some(at) = self.picked_corpse(actor)
        {
            goal = Goal::Point(at.into());
        }
        let owner = self.task.unwrap_or(NO_TASK);
        let is_rooted = self.is_controlled(Some(Control::Rooted));
        if Some(goal) == self.target().map(Goal::Actor)
            && let Some(fight) = self.npc.fight.as_deref_mut()
        {
            // Rooted, it goes by its shortest move, or a tree with two would have it turn to and fro.
            let shorter =
                fight.reachability.move_radius.filter(|&old| is_rooted && old < SAME_REACH * radius);
            let reach = shorter.unwrap_or(radius);
            self.threat_changed |= fight.reachability.move_radius.replace(reach) != Some(reach) && is_rooted;
            if home::must_walk_back_in(self) {
                radius = 0.0;
            }
        }
        let progress = match &self.npc.order {
            Some(order) if order.owner == owner && order.progress == Progress::Pending && order.sent => {
                return Progress::Pending;
            }
            Some(order) if order.owner == owner && (order.goal == goal || self.still_serves(order, goal)) => {
                let unchanged = order.radius == radius && order.speed_factor == speed_factor;
                if unchanged || !order.progress.is_live() {
                    order.progress
                } else {
                    self.order(goal, radius, speed_factor)
                }
            }
            Some(order) if order.owner != owner && order.owner != NO_TASK && !self.starting => {
                return Progress::Pending;
            }
            _ => self.order(goal, radius, speed_factor),
        };
        if let Goal::Actor(actor) = goal {
            reachability::note_chase(self, actor, radius, progress);
        }
        home::note_walk(self, progress);
        // Others are waiting for its turn.
        if progress == Progress::Pending && self.npc.holds_claim() && is_rooted {
            self.explain("failed, as it is rooted, and must not hold a slot while it waits");
            return Progress::Failed;
        }
        progress
    }

    /// Whether a move to one place will do for another: it has failed for much the same place, or is on the way there.
    fn still_serves(&self, order: &MoveOrder, goal: Goal<Actor>) -> bool {
        let (Goal::Point(old), Goal::Point(new)) = (order.goal, goal) else { return false };
        let (old, new, here) = (Vec3::from(old), Vec3::from(new), Vec3::from(self.position()));
        let slack = SLACK_METRES * self.world.units_per_metre;
        match order.progress {
            Progress::Underway => {
                here.distance(old) + old.distance(new) <= DETOUR * here.distance(new) + slack
            }
            Progress::Failed => old.distance(new) <= slack,
            Progress::Pending | Progress::Done => false,
        }
    }

    /// A place as far from an actor as the NPC is, if others who fight that actor stand too close to it here.
    pub(crate) fn free_place_round(&self, actor: Actor) -> Option<[f32; 3]> {
        let crowd = self.world.actors.holders(actor);
        if !(2..=LARGEST_CROWD).contains(&crowd.len()) {
            return None;
        }
        let (up, centre) = (self.world.up, Vec3::from(self.position_of(actor)?));
        let room = (ELBOW_METRES * self.world.units_per_metre).max(2.0 * self.radius_of(self.me()));
        let near = |place: Vec3| {
            let others = crowd.iter().copied().filter(|&slot| slot != self.me().0);
            others.filter(move |&slot| {
                self.world
                    .position_of(self.senses, self.world.actors.actor(slot))
                    .is_some_and(|at| at.distance(place) < room)
            })
        };
        // Of those who stand together the first stays, and each of the others takes a different place.
        let rank = near(self.npc.at).filter(|&slot| slot < self.me().0).count().checked_sub(1)?;
        let radius = up.ground_distance(self.npc.at, centre).max(room);
        let count = (std::f32::consts::TAU * radius / (1.25 * room)).min(LARGEST_CROWD as f32) as i32;
        let degrees = (1.25 * room / radius).to_degrees();
        let bearing = up.bearing(centre.into(), self.npc.at.into());
        let steps = (1..count).map(|index| if index % 2 == 1 { (index + 1) / 2 } else { -index / 2 });
        let places = steps.filter_map(|step| {
            self.reachable(up.offset(centre.into(), bearing + step as f32 * degrees, radius))
        });
        let is_free = |&place: &[f32; 3]| {
            near(place.into()).next().is_none()
                && self.is_line_clear(place, centre.into())
                && self.is_place_within_leash(place)
        };
        places.filter(is_free).nth(rank)
    }

    /// Stops the move that this task is making, so that the next [`Context::go`] starts afresh.
    pub fn stop(&mut self) {
        self.release_move(self.task.unwrap_or(NO_TASK));
    }

    /// Puts the NPC at a place. Returns false if it cannot stand there.
    pub(crate) fn teleport(&mut self, to: [f32; 3]) -> bool {
        let Some(to) = finite(to).and_then(|to| finite(self.host().walkable(to.into())?)) else {
            return false;
        };
        self.acts += 1;
        self.trial.iter_mut().for_each(|trial| trial.has_teleported = true);
        self.send(HostCommand::Teleport(to));
        self.locate(to.into());
        true
    }

    /// Turns the NPC toward a place.
    pub fn face(&mut self, toward: [f32; 3]) {
        let Some(toward) = finite(toward) else { return };
        let offset = toward - Vec3::from(self.position());
        if self.world.up.flatten(offset).length() > 0.0 {
            self.turn_to(self.world.up.facing(offset.into()));
        }
    }

    /// Turns the NPC to a facing, in degrees as [`Up`](crate::Up) says.
    pub(crate) fn turn_to(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.npc.heading = degrees;
            self.has_turned = true;
            self.send(HostCommand::Face(degrees));
        }
    }

    /// Which axis points at the sky, and with it what a facing means.
    pub fn up(&self) -> Up {
        self.world.up
    }

    /// Whether nothing blocks the line between two places.
    pub fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.host().is_line_clear(from, to)
    }

    /// Whether the NPC has a path to a place. True if the only way to know is to try.
    pub fn can_reach(&self, to: [f32; 3]) -> bool {
        self.host().can_reach(self.me(), to) != Some(false)
    }

    /// The walkable place at `near`, unless there is none or the host knows the NPC has no path to it.
    pub(crate) fn reachable(&self, near: [f32; 3]) -> Option<[f32; 3]> {
        let place = finite(self.host().walkable(finite(near)?.into())?)?.into();
        (self.host().can_reach(self.me(), place) != Some(false)).then_some(place)
    }

    /// A reachable place, even over the ground within `radius` of `centre`, if a few tries find one.
    pub fn random_place(&mut self, centre: [f32; 3], radius: f32) -> Option<[f32; 3]> {
        (0..8).find_map(|_| {
            let offset = self.world.up.level(self.npc.random.in_disc() * radius);
            self.reachable((Vec3::from(centre) + offset).into())
        })
    }

    /// The place this far from the NPC on the ground, at this many degrees from straight away from `from`.
    pub(crate) fn away_from(&self, from: [f32; 3], distance: f32, degrees: f32) -> [f32; 3] {
        let up = self.world.up;
        let away = up.flatten(Vec3::from(self.position()) - Vec3::from(from)).normalize_or(glam::Vec2::X);
        (self.npc.at + up.turn(up.level(away * distance), degrees)).into()
    }

    pub(super) fn own_order(&self) -> Option<&MoveOrder> {
        self.npc.order.as_ref().filter(|order| order.owner == self.task.unwrap_or(NO_TASK))
    }

    fn order(&mut self, goal: Goal<Actor>, radius: f32, speed_factor: f32) -> Progress {
        let (place, in_view) = match goal {
            Goal::Point(point) => (finite(point).map(Into::into), true),
            Goal::Actor(actor) => (self.position_of(actor), self.can_see(actor)),
        };
        let owner = self.task.unwrap_or(NO_TASK);
        let sent = self.npc.order.is_some_and(|order| order.sent);
        let mut order = MoveOrder {
            serial: 0,
            owner,
            goal,
            radius,
            speed_factor,
            progress: Progress::Pending,
            sent,
            homing: false,
            stirred_at: self.now(),
        };
        let sane = radius >= 0.0 && radius.is_finite() && speed_factor >= 0.0 && speed_factor.is_finite();
        let Some(place) = place.filter(|_| sane) else {
            self.stop();
            return Progress::Failed;
        };
        if in_view && order.to_move(self.me(), self.world).has_arrived(self.position(), place) {
            self.stop();
            return Progress::Done;
        }
        if self.is_controlled(Some(Control::Rooted)) || !self.can_act() {
            self.stop();
            return Progress::Pending;
        }
        order.serial = self.npc.next_ticket();
        self.npc.order = Some(order);
        self.send(HostCommand::Move { serial: order.serial });
        Progress::Pending
    }

    #[inline]
    pub(in crate::npc) fn release_move(&mut self, task: u32) {
        let Some(order) = self.npc.order.filter(|order| order.owner == task) else { return };
        self.npc.order = None;
        if order.sent {
            self.send(HostCommand::Stop);
        }
    }

    /// Stops the move and cancels the abilities, whichever task owns them.
    pub(crate) fn drop_requests(&mut self) {
        if let Some(order) = self.npc.order {
            self.release_move(order.owner);
        }
        // A task that outlasts a stun has yet to read that its ability ended.
        casts::cancel(self, |cast| !cast.is_lasting && cast.progress != Progress::Done);
    }
}

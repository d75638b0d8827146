//! Patrols, paths, formations and routes.

use std::sync::Arc;

use glam::Vec3;

use super::Context;
use crate::base::{Actor, Up};
use crate::host::EventKind;
use crate::npc::{Formation, Npc, Profile, World};
use crate::rules::{Lane, PathPoint, PatrolMode};

impl Npc {
    #[inline]
    pub(crate) fn patrol_points<'a>(&'a self, profile: &'a Profile) -> &'a [[f32; 3]] {
        let own = self.assignment.as_ref().and_then(|own| own.patrol_points.as_ref());
        own.or(profile.definition.0.patrol_points.as_ref()).map_or(&[], Arc::as_ref)
    }

    #[inline]
    pub(crate) fn path<'a>(&self, world: &'a World) -> Option<&'a [PathPoint]> {
        Some(&world.paths.get(&**self.assignment.as_ref()?.path.as_ref()?)?.points)
    }

    /// Whether it has a patrol mode, and the places that the mode needs.
    pub fn has_patrol(&self, world: &World) -> bool {
        let profile = &world.profiles[self.profile as usize];
        let mode = self.patrol.unwrap_or(profile.patrol);
        mode == PatrolMode::RandomRoam
            || (mode.walks_points()
                && (self.path(world).is_some() || !self.patrol_points(profile).is_empty()))
    }

    #[inline]
    pub(crate) fn relative_to_spawn(&self, offset: [f32; 3], up: Up) -> [f32; 3] {
        (self.anchor + up.turn(offset.into(), self.facing)).into()
    }
}

/// How far an actor must go, in metres, before that counts as a new heading.
const HEADING_METRES: f32 = 0.25;
/// A follower whose place would be beyond its leash, or this far from its owner or summoner, closes up.
const STRAY_METRES: f32 = 10.0;
/// How near to where it was placed an actor counts as at its post.
const POST_METRES: f32 = 1.5;
const CATCH_UP_METRES: f32 = 3.0;

impl<'a> Context<'a> {
    /// The patrol mode that the host set for this NPC, or else its definition's.
    #[inline]
    pub(crate) fn patrol_mode(&self) -> PatrolMode {
        self.npc.patrol.unwrap_or(self.profile.patrol)
    }

    /// Its spawner's waypoints, or else its definition's. They are relative to its spawn.
    #[inline]
    pub(crate) fn patrol_points(&self) -> &[[f32; 3]] {
        self.npc.patrol_points(self.profile)
    }

    /// Its spawner's wander radius, or else its definition's roam radius.
    pub(crate) fn roam_radius(&self) -> f32 {
        self.npc.assignment.as_ref().and_then(|own| own.roam_radius).unwrap_or(self.profile.roam_radius)
    }

    /// The points of a path by name, or with `None` of the NPC's own.
    #[inline]
    pub(crate) fn path(&self, name: Option<&str>) -> Option<&'a [PathPoint]> {
        match name {
            Some(name) => Some(&self.world.paths.get(name)?.points),
            None => self.npc.path(self.world),
        }
    }

    /// The NPC's place beside an actor, unless that is dead or gone. `offset` is forward and left of the way that the actor
    /// is heading. With `None`, packmates keep the places that they were given in the world, and anyone else the place
    /// where it stood when it first asked about that actor.
    pub(crate) fn place_beside(&mut self, actor: Actor, offset: Option<[f32; 2]>) -> Option<[f32; 3]> {
        let World { up, units_per_metre, .. } = *self.world;
        let at = Vec3::from(self.position_of(actor)?);
        let known =
            self.npc.assignment.as_ref().and_then(|own| own.formation).filter(|old| old.followed == actor);
        let mut formation = known.unwrap_or_else(|| {
            let heading = self.facing_of(actor).unwrap_or(0.0);
            let ties = self.world.actors.ties(self.me()).zip(self.world.actors.ties(actor));
            let mut offset =
                up.flatten(match ties.filter(|(own, other)| own.pack.is_some() && own.pack == other.pack) {
                    Some((own, other)) => up.turn(own.placed.0 - other.placed.0, -other.placed.1),
                    None => up.turn(self.npc.at - at, -heading),
                });
            let farthest = if self.npc.master() == Some(actor) {
                STRAY_METRES * units_per_metre
            } else {
                self.profile.leash.radius
            };
            if offset.length() > farthest {
                offset = offset.clamp_length_max(CATCH_UP_METRES * units_per_metre);
            }
            Formation { followed: actor, offset: offset.into(), heading, seen_at: at }
        });
        if up.ground_distance(formation.seen_at, at) >= HEADING_METRES * units_per_metre {
            formation.heading = up.bearing(formation.seen_at.into(), at.into());
            formation.seen_at = at;
        }
        // A packmate that is back at its post has turned as it was placed, and the formation turns with it.
        if let Some((post, facing)) = self.world.actors.ties(actor).map(|ties| ties.placed)
            && up.ground_distance(post, at) <= POST_METRES * units_per_metre
            && self.facing_of(actor) == Some(facing)
        {
            formation.heading = facing;
        }
        self.npc.assignment_mut().formation = Some(formation);
        Some((at + up.turn(up.level(offset.unwrap_or(formation.offset).into()), formation.heading)).into())
    }

    /// The place at an offset from its spawn, turned with the spawn's facing.
    #[inline]
    pub(crate) fn relative_to_spawn(&self, offset: [f32; 3]) -> [f32; 3] {
        self.npc.relative_to_spawn(offset, self.world.up)
    }

    /// Makes its state `Patrol` and not `Idle`, for this think.
    #[inline]
    pub(crate) fn mark_patrolling(&mut self) {
        self.patrolled = true;
        // After a poll, only the task is sure to be called and say so again.
        if self.task.is_none() {
            self.npc.touch();
        }
    }

    /// Says whether its home is wherever its next fight begins, as for one who walks waypoints.
    #[inline]
    pub(crate) fn set_roving(&mut self, roves: bool) {
        if self.npc.home_follows != roves {
            self.npc.home_follows = roves;
        }
    }

    /// A point of its route, if it has a route that long.
    pub(crate) fn route_point(&self, index: usize) -> Option<[f32; 3]> {
        self.npc.route()?.get(index).copied().map(Into::into)
    }

    /// The point of its route to head for, having left the lane at `left_at` on the way to point `next`.
    pub(crate) fn rejoin_route(&self, next: usize, left_at: [f32; 3]) -> usize {
        self.lane().map_or(next, |lane| lane.rejoin(next, left_at.into(), self.position().into()))
    }

    /// How far a place is from its lane, ignoring height, if it has a route.
    pub(crate) fn distance_from_lane(&self, at: [f32; 3]) -> Option<f32> {
        self.lane().map(|lane| lane.distance_to(Vec3::from(at)))
    }

    /// Tells the host that it has reached the end of its route.
    pub(crate) fn report_route_end(&mut self) {
        self.event(EventKind::RouteEnd);
    }

    fn lane(&self) -> Option<Lane<'_>> {
        Some(Lane { start: self.npc.anchor, points: self.npc.route()?, up: self.world.up })
    }
}

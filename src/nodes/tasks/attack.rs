use serde::{Deserialize, Serialize};

use super::super::shared::{check_gait, full_speed, yes};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Attack {
    ability: Param<Ability>,
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
    range: Option<Param<Distance>>,
    #[serde(default = "yes")]
    surround: bool,
    #[serde(default = "full_speed")]
    speed: Param<f64>,
    style: Option<crate::Label>,
}

/// The share of its range that it closes to, so that a step back does not start another chase.
const CLOSENESS: f32 = 0.9;
/// The same, for a place from which to shoot at someone it has no path to.
const ACROSS: f32 = 0.8;
/// With less range than this, such a place is no easier to get to than the target.
const RANGED: Distance = Distance::metres(3.0);
const WITH_NO_RANGE: Distance = Distance::metres(1.0);
const IN_PLACE: Distance = Distance::metres(0.1);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    Starting,
    Closing,
    SteppingAside([f32; 3]),
    Waiting,
    Casting,
}

impl Task for Attack {
    const NAME: &str = "Attack";
    const ABOUT: &str = "The whole of a plain attack on the actor in `target_key`. Closes to nine tenths of `range` \
        (by default the ability's own, or failing that to 1 m) with a line of sight, waits until `ability` is ready, and \
        uses it, facing the target. With `surround`, several who attack one target take different places round it. It shoots across a moat. Checks the leash as \
        `MoveToTarget` does. Fails on a lost target, no path, a refusal or an interruption.";
    type State = Stage;

    fn tick(&self, stage: &mut Stage, cx: &mut Context) -> Status {
        if *stage == Stage::Casting {
            return cx.ability_progress().into();
        }
        if cx.check_leash() {
            return Status::Running;
        }
        let Some(target) = cx.get(self.target_key).filter(|&target| !cx.is_lost(target)) else {
            cx.explain("failed, as it has no target, or that is lost");
            cx.foes_changed |= *stage != Stage::Starting;
            return Status::Failure;
        };
        let ability = cx.read(&self.ability);
        match self.approach(stage, target, &ability, cx) {
            Progress::Done => {}
            progress => return progress.into(),
        }
        if self.step_aside(stage, target, cx) {
            return Status::Running;
        }
        *stage = Stage::Waiting;
        cx.activate(&ability, Some(target));
        if cx.ability_progress().is_live() {
            *stage = Stage::Casting;
            if let Some(at) = cx.position_of(target) {
                cx.face(at);
            }
        }
        Status::Running
    }

    fn has_succeeded(&self, stage: &Stage, cx: &Context) -> bool {
        *stage == Stage::Casting && cx.ability_progress() == Progress::Done
    }

    fn check(&self, checks: &mut Checks) {
        check_gait(&self.speed, self.style, checks);
        match (&self.range, self.ability.fixed()) {
            (Some(range), _) => checks.chases(range.fixed().copied(), None),
            (None, Some(ability)) => checks.chases(Some(WITH_NO_RANGE), Some(ability)),
            (None, None) => checks.chases(Some(WITH_NO_RANGE), None),
        }
        checks.declare(Role::Leashes);
        checks.declare(Role::TakesTime);
    }
}

/// A place on its own side of a moat, so far from a target that it has found no path to.
fn place_across(target: Actor, distance: f32, cx: &Context) -> Option<[f32; 3]> {
    let centre = cx.position_of(target).filter(|_| cx.has_no_path_to(target))?;
    let place = cx.reachable(cx.up().offset(centre, cx.up().bearing(centre, cx.position()), distance))?;
    (cx.is_line_clear(place, centre) && cx.is_place_within_leash(place)).then_some(place)
}

impl Attack {
    /// It is done when the ability could be used from here.
    fn approach(&self, stage: &mut Stage, target: Actor, ability: &Ability, cx: &mut Context) -> Progress {
        let given = self.range.as_ref().map(|range| cx.read_length(range));
        let known = given.into_iter().chain(cx.range_of(ability)).reduce(f32::min);
        let range = known.unwrap_or(cx.length(WITH_NO_RANGE) / CLOSENESS);
        let is_in_sight = cx.can_see(target);
        let is_in_range = is_in_sight && cx.gap_to(target).is_some_and(|gap| gap <= range);
        if is_in_range && matches!(stage, Stage::SteppingAside(_)) {
            return Progress::Done;
        }
        // A chase that has begun goes on to well inside the range.
        let radius = match *stage {
            _ if cx.is_controlled(Some(crate::Control::Rooted)) => range,
            _ if !is_in_sight => 0.0,
            _ if is_in_range && *stage != Stage::Closing => range,
            _ => CLOSENESS * range,
        };
        let bodies = cx.radius_of(cx.me()) + cx.radius_of(target);
        let pursuit = cx.pursuit_factor(target);
        let may_shoot_across = radius < range && range >= cx.length(RANGED);
        let shore = may_shoot_across.then(|| place_across(target, ACROSS * range + bodies, cx)).flatten();
        let (goal, radius) = shore.map_or((Goal::Actor(target), radius + bodies), |place| {
            (Goal::Point(place), cx.length(IN_PLACE))
        });
        let progress = cx.go(goal, radius, pursuit * cx.read(&self.speed) as f32);
        if progress.is_live() {
            *stage = Stage::Closing;
            return progress;
        }
        cx.stop();
        // The host's word on its arrival may be out of date.
        if progress == Progress::Done && !is_in_range { Progress::Pending } else { progress }
    }

    /// Returns whether it is on its way to a place of its own. It takes at most one such step for each blow.
    fn step_aside(&self, stage: &mut Stage, target: Actor, cx: &mut Context) -> bool {
        let place = match *stage {
            Stage::SteppingAside(place) => Some(place),
            Stage::Starting | Stage::Closing if self.surround && !cx.is_controlled(None) => {
                cx.free_place_round(target)
            }
            _ => None,
        };
        let Some(place) = place else { return false };
        *stage = Stage::SteppingAside(place);
        let progress = cx.go(Goal::Point(place), cx.length(IN_PLACE), cx.read(&self.speed) as f32);
        let is_walking = progress.is_live() && !cx.is_controlled(None);
        if !is_walking {
            cx.stop();
        }
        is_walking
    }
}

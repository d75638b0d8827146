use serde::{Deserialize, Serialize};

use super::super::shared::{check_gait, full_speed};
use crate::PathPoint;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Patrol {
    #[serde(deserialize_with = "given_mode")]
    mode: Option<PatrolMode>,
    #[serde(serialize_with = "or_usual::<WAIT_MIN, _>")]
    wait_min: Option<Param<f64>>,
    #[serde(serialize_with = "or_usual::<WAIT_MAX, _>")]
    wait_max: Option<Param<f64>>,
    roam_radius: Option<Param<Distance>>,
    acceptance_radius: Param<Distance>,
    points: Option<Vec<Param<[f32; 3]>>>,
    path: Option<String>,
    index_key: Key<i64>,
    during_combat: bool,
    speed: Param<f64>,
    style: Option<crate::Label>,
}

impl Default for Patrol {
    fn default() -> Self {
        Patrol {
            style: None,
            speed: full_speed(),
            mode: None,
            wait_min: None,
            wait_max: None,
            roam_radius: None,
            acceptance_radius: Distance::metres(1.0).into(),
            points: None,
            path: None,
            index_key: Key::PATROL_INDEX,
            during_combat: false,
        }
    }
}

const WAIT_MIN: u8 = 2;
const WAIT_MAX: u8 = 5;

/// Reads `None` as the mode of that name, and not as "left out".
fn given_mode<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<PatrolMode>, D::Error> {
    PatrolMode::deserialize(deserializer).map(Some)
}

/// Lets the node reference show a wait's default.
fn or_usual<const USUAL: u8, S: serde::Serializer>(
    given: &Option<Param<f64>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    given.clone().unwrap_or(f64::from(USUAL).into()).serialize(serializer)
}

/// It outlasts a fight, so that the NPC then heads for the place it was heading for.
#[derive(Default, Serialize, Deserialize)]
// Version 1 saves have the type's old name.
#[serde(rename = "Round")]
pub(crate) struct Leg {
    mode: PatrolMode,
    backwards: bool,
    skipped: u32,
    roams_to: Option<[f32; 3]>,
    waits_until: Option<Time>,
    /// The point of a path at which it is waiting.
    #[serde(default)]
    halts_at: Option<u32>,
    /// Seconds of that wait that an interruption has left.
    #[serde(default)]
    halt_left: f32,
}

impl Task for Patrol {
    const NAME: &str = "Patrol";
    const ABOUT: &str = "Walks one leg, waits from `wait_min` to `wait_max` seconds, and succeeds. \
        `mode` is `None`, `Waypoint`, `PingPong`, `Once` or `RandomRoam`; it, `roam_radius` and `points` \
        come from the NPC unless given. On a `path`, it waits only where a point says, and comes \
        back to finish a wait that was broken off. An unreachable point is skipped. Fails at once while leashing, \
        and in combat unless `during_combat`.";
    const REMEMBERS: bool = true;
    type State = Leg;

    fn start(&self, leg: &mut Leg, cx: &mut Context) -> Status {
        leg.waits_until = None;
        leg.skipped = 0;
        self.tick(leg, cx)
    }

    fn end(&self, leg: &mut Leg, cx: &mut Context, _: Outcome) {
        if let Some(until) = leg.waits_until {
            leg.halt_left = until.since(cx.now()) as f32;
            leg.halts_at.take_if(|_| leg.halt_left == 0.0);
        }
    }

    fn tick(&self, leg: &mut Leg, cx: &mut Context) -> Status {
        if !(cx.state().is_peaceful() || (self.during_combat && cx.state() == NpcState::Combat)) {
            return Status::Failure;
        }
        let mode = self.mode.unwrap_or(cx.patrol_mode());
        if mode != leg.mode {
            *leg = Leg { mode, ..Leg::default() };
            cx.stop();
        }
        let count = if mode.walks_points() { self.point_count(cx) } else { 0 };
        cx.set_roving(count > 0);
        if mode == PatrolMode::RandomRoam || leg.halts_at.is_some() || self.index(mode, count, cx).is_some() {
            cx.mark_patrolling();
        }
        if leg.waits_until.is_none() {
            let walking =
                if mode == PatrolMode::RandomRoam { self.roam(leg, cx) } else { self.walk(leg, count, cx) };
            if walking {
                cx.allow_skipping(None);
                return Status::Running;
            }
            cx.stop();
            if leg.waits_until.is_none() {
                let (least, most) = self.waits(|seconds| Some(cx.read(seconds)));
                leg.waits_until = Some(cx.now().after(least + (most - least).max(0.0) * cx.random()));
            }
        }
        cx.allow_skipping(leg.waits_until);
        if leg.waits_until > Some(cx.now()) { Status::Running } else { Status::Success }
    }

    fn check(&self, checks: &mut Checks) {
        check_gait(&self.speed, self.style, checks);
        checks.declare(Role::TakesTime);
        checks.writes("index_key", self.index_key);
        let (least, most) = self.waits(|seconds| seconds.fixed().copied());
        for (setting, seconds) in [("wait_min", &self.wait_min), ("wait_max", &self.wait_max)] {
            if let Some(seconds) = seconds {
                checks.bounds(setting, seconds, 0.0..);
            }
        }
        match self.mode {
            Some(mode) if mode.walks_points() => checks.declare(Role::WalksPoints),
            Some(mode) if self.points.is_some() => checks.warn(
                "points",
                format!("these points are never walked, as the mode is {mode:?}"),
                "write `mode: Waypoint`, `PingPong` or `Once`",
            ),
            _ => {}
        }
        if least > most {
            let message = format!("`wait_min` ({least}) is above `wait_max` ({most})");
            checks.error("wait_min", message, "lower `wait_min`, or raise `wait_max`");
        }
        for (index, point) in self.points.iter().flatten().enumerate() {
            checks.point(&format!("points.{index}"), point.fixed().unwrap_or(&[0.0; 3]));
        }
        if let Some(path) = &self.path {
            checks.walks_path("path", path);
            if self.points.is_some() {
                checks.error("path", "`Patrol` has both `path` and `points`", "keep one of them");
            }
        }
        checks.keep_through_reset(self.index_key);
    }
}

impl Patrol {
    /// A bound that is left out never crosses the one that is given.
    fn waits(&self, read: impl Fn(&Param<f64>) -> Option<f64>) -> (f64, f64) {
        let most = self.wait_max.as_ref().and_then(&read);
        let least =
            self.wait_min.as_ref().and_then(&read).unwrap_or(most.unwrap_or(f64::MAX).min(WAIT_MIN.into()));
        (least, most.unwrap_or(least.max(WAIT_MAX.into())))
    }

    /// The node's own path or points come before the NPC's.
    #[inline]
    fn path<'a>(&self, cx: &Context<'a>) -> Option<&'a [PathPoint]> {
        cx.path(self.path.as_deref()).filter(|_| self.points.is_none())
    }

    #[inline]
    fn point_count(&self, cx: &Context) -> usize {
        match (self.path(cx), &self.points) {
            (Some(path), _) => path.len(),
            (None, Some(points)) => points.len(),
            (None, None) if self.path.is_some() => 0,
            (None, None) => cx.patrol_points().len(),
        }
    }

    /// The waypoint that it is heading for, if any is left.
    #[inline]
    fn index(&self, mode: PatrolMode, count: usize, cx: &Context) -> Option<usize> {
        let index = cx.get(self.index_key);
        let finished = count == 0 || (mode == PatrolMode::Once && index >= count as i64);
        (!finished)
            .then(|| if (index as usize) < count { index } else { index.rem_euclid(count as i64) } as usize)
    }

    /// Returns whether it is still on its way.
    fn walk(&self, leg: &mut Leg, count: usize, cx: &mut Context) -> bool {
        if let Some(stop) = leg.halts_at.and_then(|index| self.path(cx)?.get(index as usize).copied()) {
            match cx.go(
                Goal::Point(stop.at),
                cx.read_length(&self.acceptance_radius),
                cx.read(&self.speed) as f32,
            ) {
                Progress::Pending | Progress::Underway => return true,
                Progress::Done => {
                    leg.halt(stop, leg.halt_left.into(), cx);
                    return false;
                }
                Progress::Failed => {}
            }
        }
        leg.halts_at = None;
        while let Some(index) = self.index(leg.mode, count, cx).filter(|_| (leg.skipped as usize) < 2 * count)
        {
            let stop = self.path(cx).map(|path| path[index]);
            let point = match (stop, &self.points) {
                (Some(stop), _) => stop.at,
                (None, Some(points)) => cx.relative_to_spawn(cx.read(&points[index])),
                (None, None) => cx.relative_to_spawn(cx.patrol_points()[index]),
            };
            let progress = cx.go(
                Goal::Point(point),
                cx.read_length(&self.acceptance_radius),
                cx.read(&self.speed) as f32,
            );
            if progress.is_live() {
                return true;
            }
            cx.set(self.index_key, leg.after(index, count) as i64);
            if progress == Progress::Done {
                cx.send_signal(cx.me(), crate::Signal::Waypoint, None, Some(Value::Int(index as i64)));
                if let Some(stop) = stop {
                    leg.halts_at = index.try_into().ok();
                    leg.halt(stop, stop.wait, cx);
                }
                break;
            }
            cx.explain(format_args!("skipped point {index}, at {point:.0?}, as there is no path to it"));
            leg.skipped += 1;
        }
        false
    }

    /// Returns whether it is still on its way.
    fn roam(&self, leg: &mut Leg, cx: &mut Context) -> bool {
        leg.roams_to = leg.roams_to.or_else(|| {
            let radius = self.roam_radius.as_ref().map_or(cx.roam_radius(), |radius| cx.read_length(radius));
            cx.random_place(cx.get(Key::SPAWN), radius)
        });
        let radius = cx.read_length(&self.acceptance_radius);
        leg.roams_to
            .take_if(|place| !cx.go(Goal::Point(*place), radius, cx.read(&self.speed) as f32).is_live());
        leg.roams_to.is_some()
    }
}

impl Leg {
    fn halt(&mut self, stop: PathPoint, seconds: f64, cx: &mut Context) {
        self.waits_until = Some(cx.now().after(seconds));
        if let Some(facing) = stop.facing {
            cx.stop();
            cx.turn_to(facing);
        }
    }

    fn after(&mut self, index: usize, count: usize) -> usize {
        match self.mode {
            PatrolMode::Once => index + 1,
            PatrolMode::PingPong if count > 1 => {
                self.backwards = index + 1 == count || (self.backwards && index > 0);
                if self.backwards { index - 1 } else { index + 1 }
            }
            _ => (index + 1) % count,
        }
    }
}

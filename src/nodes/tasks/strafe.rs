use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, check_gait, full_speed, place_in, target};
use crate::Label;
use crate::base::POSITIVE;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Strafe {
    degrees: Param<f64>,
    #[serde(default)]
    side: Side,
    distance: Option<Param<Distance>>,
    #[serde(default = "target")]
    target_key: Key<Value>,
    #[serde(default = "full_speed")]
    speed: Param<f64>,
    style: Option<Label>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Side {
    #[default]
    Random,
    Left,
    Right,
}

/// The way round, which it walks in straight legs.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Circle {
    radius: f32,
    /// From the target to the end of this leg, and how much further there is to go. Both are signed degrees.
    bearing: f32,
    degrees_left: f32,
    leg_end: Option<[f32; 3]>,
}

/// A leg this wide cuts less than a thirtieth off the radius.
const LEG_DEGREES: f32 = 30.0;
const NEAR_ENOUGH: Distance = Distance::metres(0.1);
const LEAST_RADIUS: Distance = Distance::metres(1.0);

impl Task for Strafe {
    const NAME: &str = "Strafe";
    const ABOUT: &str = "Steps `degrees` round the actor or place in `target_key`, facing it, at `distance` or else as \
        far off as it now is. `side` is its own `Left`, `Right`, or `Random`, which takes the other if one is blocked. \
        It stops early at a wall or at its leash, and fails if it could not take a step.";
    type State = Circle;

    fn start(&self, circle: &mut Circle, cx: &mut Context) -> Status {
        let Some(centre) = place_in(self.target_key, cx) else { return Status::Failure };
        let present =
            cx.up().ground_distance(cx.position().into(), centre.into()).max(cx.length(LEAST_RADIUS));
        let radius = self.distance.as_ref().map_or(present, |distance| cx.read_length(distance));
        let goes_right = self.side == Side::Right || (self.side == Side::Random && cx.random() < 0.5);
        let degrees = cx.read(&self.degrees) as f32 * if goes_right { 1.0 } else { -1.0 };
        for degrees_left in
            [degrees, -degrees].into_iter().take(if self.side == Side::Random { 2 } else { 1 })
        {
            *circle = Circle {
                radius,
                bearing: cx.up().bearing(centre, cx.position()),
                degrees_left,
                leg_end: None,
            };
            if circle.begin_leg(centre, cx) {
                return self.tick(circle, cx);
            }
        }
        cx.explain("failed, as the way is blocked");
        Status::Failure
    }

    fn tick(&self, circle: &mut Circle, cx: &mut Context) -> Status {
        let (Some(centre), Some(mut end)) = (place_in(self.target_key, cx), circle.leg_end) else {
            return Status::Failure;
        };
        cx.face(centre);
        // A very small circle could have many legs that are over at once.
        for _ in 0..(360.0 / LEG_DEGREES) as u32 {
            match cx.go(Goal::Point(end), cx.length(NEAR_ENOUGH), cx.read(&self.speed) as f32) {
                Progress::Done if circle.begin_leg(centre, cx) => end = circle.leg_end.unwrap_or(end),
                progress => return progress.into(),
            }
            cx.stop();
        }
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        check_gait(&self.speed, self.style, checks);
        checks.gait.keeps_facing = true;
        checks.bounds("degrees", &self.degrees, (POSITIVE.0, std::ops::Bound::Included(3600.0)));
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
        checks.declare(Role::TakesTime);
    }
}

impl Circle {
    /// Returns false if the way is over, or blocked.
    fn begin_leg(&mut self, centre: [f32; 3], cx: &Context) -> bool {
        let turn = self.degrees_left.clamp(-LEG_DEGREES, LEG_DEGREES);
        self.degrees_left -= turn;
        self.bearing += turn;
        let is_open = |&place: &[f32; 3]| {
            cx.is_line_clear(cx.position(), place)
                && (cx.state() != NpcState::Combat || cx.is_place_within_leash(place))
        };
        let place = (turn != 0.0).then(|| cx.up().offset(centre, self.bearing, self.radius));
        self.leg_end = place.and_then(|place| cx.reachable(place)).filter(is_open);
        self.leg_end.is_some()
    }
}

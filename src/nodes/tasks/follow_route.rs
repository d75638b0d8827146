use serde::{Deserialize, Serialize};

use super::super::shared::{check_speed, full_speed};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FollowRoute {
    acceptance_radius: Param<Distance>,
    target_key: Key<Option<Actor>>,
    index_key: Key<i64>,
    speed: Param<f64>,
}

impl Default for FollowRoute {
    fn default() -> Self {
        FollowRoute {
            speed: full_speed(),
            acceptance_radius: Distance::metres(1.0).into(),
            target_key: Key::TARGET,
            index_key: Key::PATROL_INDEX,
        }
    }
}

impl Task for FollowRoute {
    const NAME: &str = "FollowRoute";
    const ABOUT: &str = "Walks the NPC's route, and fails while there is a target or if there is no \
        route. After a chase it heads for the next point ahead. At the end it stands, and says so once.";
    const REMEMBERS: bool = true;
    type State = Option<[f32; 3]>;

    fn start(&self, left_at: &mut Self::State, cx: &mut Context) -> Status {
        if !self.has_target(cx) {
            let left_at = left_at.unwrap_or(cx.get(Key::SPAWN));
            cx.set(self.index_key, cx.rejoin_route(self.next(cx), left_at) as i64);
        }
        self.tick(left_at, cx)
    }

    fn tick(&self, left_at: &mut Self::State, cx: &mut Context) -> Status {
        if self.has_target(cx) || cx.route_point(0).is_none() {
            return Status::Failure;
        }
        *left_at = Some(cx.position());
        while let Some(point) = cx.route_point(self.next(cx)) {
            let is_last = cx.route_point(self.next(cx) + 1).is_none();
            let progress = cx.go(
                Goal::Point(point),
                cx.read_length(&self.acceptance_radius),
                cx.read(&self.speed) as f32,
            );
            if progress.is_live() {
                cx.mark_patrolling();
                break;
            }
            cx.stop();
            if is_last && progress == Progress::Failed {
                // There is nothing to skip to, so it tries again at the next think.
                cx.mark_patrolling();
                break;
            }
            if progress == Progress::Done {
                cx.send_signal(
                    cx.me(),
                    crate::Signal::Waypoint,
                    None,
                    Some(Value::Int(self.next(cx) as i64)),
                );
            } else {
                cx.explain(format_args!("skipped point {}, as there is no path to it", self.next(cx)));
            }
            cx.set(self.index_key, self.next(cx) as i64 + 1);
            if is_last {
                cx.report_route_end();
            }
        }
        Status::Running
    }

    fn check(&self, checks: &mut Checks) {
        check_speed(&self.speed, checks);
        checks.declare(Role::TakesTime);
        checks.writes("index_key", self.index_key);
        checks.declare(Role::WalksRoute);
    }
}

impl FollowRoute {
    fn next(&self, cx: &Context) -> usize {
        cx.get(self.index_key).max(0) as usize
    }

    fn has_target(&self, cx: &Context) -> bool {
        cx.get(self.target_key).is_some_and(|target| cx.is_alive(target))
    }
}

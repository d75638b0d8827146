use serde::{Deserialize, Serialize};

use super::super::shared::{check_gait, full_speed};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Follow {
    #[serde(default = "target_key")]
    target_key: Key<Option<Actor>>,
    offset: Option<Param<[f32; 2]>>,
    #[serde(default = "full_speed")]
    speed: Param<f64>,
    style: Option<crate::Label>,
}

fn target_key() -> Key<Option<Actor>> {
    Key::OWNER
}

const IN_PLACE: Distance = Distance::metres(0.5);
const BEHIND: Distance = Distance::metres(2.0);
/// It hurries from when it is this far from its place until it is within half of that.
const FALLEN_BEHIND: Distance = Distance::metres(3.0);
const HURRY: f32 = 1.25;

impl Task for Follow {
    const NAME: &str = "Follow";
    const ABOUT: &str = "Keeps to a place beside the actor in `target_key`, and fails when there is \
        none. `offset` is (forward, left) of the way that the actor is heading, and by default comes from where \
        a pack's members were placed, or else from where the NPC stood when it first followed. It hurries when it has \
        fallen behind. Fails in combat and while leashing. Its home is wherever a fight begins.";
    /// Whether it is hurrying.
    type State = bool;

    fn tick(&self, hurries: &mut bool, cx: &mut Context) -> Status {
        let followed = cx.get(self.target_key).filter(|&actor| actor != cx.me() && cx.state().is_peaceful());
        let Some(followed) = followed else { return Status::Failure };
        let offset = self.offset.as_ref().map(|offset| cx.read(offset));
        let (Some(place), Some(centre)) = (cx.place_beside(followed, offset), cx.position_of(followed))
        else {
            return Status::Failure;
        };
        cx.set_roving(true);
        cx.mark_patrolling();
        // In a narrow way, it falls in behind.
        let (goal, radius) = match cx.reachable(place) {
            Some(place) => (place, IN_PLACE),
            None => (centre, BEHIND),
        };
        *hurries = cx.distance_to_place(goal) > cx.length(FALLEN_BEHIND) / if *hurries { 2.0 } else { 1.0 };
        let speed = cx.read(&self.speed) as f32 * if *hurries { HURRY } else { 1.0 };
        if cx.go(Goal::Point(goal), cx.length(radius), speed) == Progress::Failed {
            cx.explain("has no path to its place");
            cx.stop();
        }
        Status::Running
    }

    fn check(&self, checks: &mut Checks) {
        check_gait(&self.speed, self.style, checks);
        if let Some(offset) = self.offset.as_ref().and_then(Param::fixed) {
            checks.point("offset", offset);
        }
        checks.declare(Role::TakesTime);
    }
}

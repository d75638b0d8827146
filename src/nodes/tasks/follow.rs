use serde::{Deserialize, Serialize};

use super::super::shared::{check_speed, full_speed};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Follow {
    #[serde(default = "target_key")]
    target_key: Key<Option<Actor>>,
    offset: Option<[f32; 2]>,
    #[serde(default = "full_speed")]
    speed: Param<f64>,
}

fn target_key() -> Key<Option<Actor>> {
    Key::OWNER
}

const IN_PLACE: Distance = Distance::metres(0.5);
const BEHIND: Distance = Distance::metres(2.0);

impl Task for Follow {
    const NAME: &str = "Follow";
    const ABOUT: &str = "Keeps to a place beside the actor in `target_key`, and fails when there is \
        none. `offset` is (forward, left) of the way that the actor is heading, and by default where the NPC \
        stood when it first followed. Fails in combat and while leashing. Its home is wherever a fight \
        begins.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let followed = cx.get(self.target_key).filter(|&actor| actor != cx.me() && cx.state().is_peaceful());
        let Some(followed) = followed else { return Status::Failure };
        let (Some(place), Some(centre)) = (cx.place_beside(followed, self.offset), cx.position_of(followed))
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
        if cx.go(Goal::Point(goal), cx.length(radius), cx.read(&self.speed) as f32) == Progress::Failed {
            cx.explain("has no path to its place");
            cx.stop();
        }
        Status::Running
    }

    fn check(&self, checks: &mut Checks) {
        check_speed(&self.speed, checks);
        if let Some(offset) = &self.offset {
            checks.point("offset", offset);
        }
        checks.declare(Role::TakesTime);
    }
}

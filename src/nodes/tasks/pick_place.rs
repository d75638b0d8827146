use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, place_in};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct PickPlace {
    key: Key<[f32; 3]>,
    distance: Param<Distance>,
    #[serde(default = "around_key")]
    around_key: Key<Value>,
    angle: Option<Param<f64>>,
    #[serde(default)]
    in_sight: bool,
}

fn around_key() -> Key<Value> {
    Key::ME.untyped()
}

const TRIES: u32 = 12;

impl Task for PickPlace {
    const NAME: &str = "PickPlace";
    const ABOUT: &str = "Writes to `key` a reachable place, `distance` from the actor or place in \
        `around_key`, and fails if a few tries find none. `angle` counts from that actor's facing, or \
        failing that from the line to the NPC, so `(150, 210)` is behind it. Without it, any angle will do. \
        With `in_sight`, the place needs a clear line to the centre.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(centre) = place_in(self.around_key, cx) else {
            cx.explain("failed, as `around_key` holds no one, or someone who is lost");
            return Status::Failure;
        };
        let facing =
            if let Value::Actor(Some(actor)) = cx.get(self.around_key) { cx.facing_of(actor) } else { None };
        let front = facing.unwrap_or_else(|| cx.up().bearing(centre, cx.position()));
        for _ in 0..TRIES {
            let angle = match &self.angle {
                Some(angle) => cx.roll(angle),
                None => Some(360.0 * cx.random()),
            };
            let (Some(angle), Some(distance)) = (angle, cx.roll(&self.distance)) else { break };
            let near = cx.up().offset(centre, front + (angle % 360.0) as f32, cx.length(distance));
            if let Some(place) =
                cx.reachable(near).filter(|&place| !self.in_sight || cx.is_line_clear(place, centre))
            {
                cx.set_pick(self.key, place);
                return Status::Success;
            }
        }
        cx.explain("found no place that will do");
        Status::Failure
    }

    fn check(&self, checks: &mut Checks) {
        checks.writes("key", self.key);
        checks.holds_one_of("around_key", self.around_key, &PLACE_KINDS);
        checks.rolls(&self.distance);
        if let Some(angle) = &self.angle {
            checks.rolls(angle);
        }
    }
}

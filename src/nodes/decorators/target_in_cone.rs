use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, place_in};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct TargetInCone {
    degrees: Param<f64>,
    #[serde(default = "target_key")]
    target_key: Key<Value>,
}

fn target_key() -> Key<Value> {
    Key::TARGET.untyped()
}

impl Decorator for TargetInCone {
    const NAME: &str = "TargetInCone";
    const ABOUT: &str = "The actor or place in `target_key` is in a cone in front of the NPC that is \
        `degrees` wide in all.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let (Some(place), Some(facing)) = (place_in(self.target_key, cx), cx.facing_of(cx.me())) else {
            return false;
        };
        let off_centre = (cx.up().bearing(cx.position(), place) - facing + 180.0).rem_euclid(360.0) - 180.0;
        f64::from(off_centre.abs()) <= cx.read(&self.degrees) / 2.0
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("degrees", &self.degrees, 0.0..=360.0);
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
    }
}

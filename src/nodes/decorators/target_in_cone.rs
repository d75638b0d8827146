use serde::{Deserialize, Serialize};

use super::super::shared::{PLACE_KINDS, me, place_in, target};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct TargetInCone {
    degrees: Param<f64>,
    #[serde(default = "target")]
    target_key: Key<Value>,
    #[serde(default = "me")]
    from_key: Key<Option<Actor>>,
}

impl Decorator for TargetInCone {
    const NAME: &str = "TargetInCone";
    const ABOUT: &str = "The actor or place in `target_key` is in a cone that is `degrees` wide in all, \
        in front of the actor in `from_key`. False if the host does not say which way another actor faces.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let ends = cx.get(self.from_key).zip(place_in(self.target_key, cx));
        ends.is_some_and(|(from, place)| cx.is_in_cone(from, place, cx.read(&self.degrees)))
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("degrees", &self.degrees, 0.0..=360.0);
        checks.holds_one_of("target_key", self.target_key, &PLACE_KINDS);
    }
}

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct TargetWithin {
    distance: Distance,
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Decorator for TargetWithin {
    const NAME: &str = "TargetWithin";
    const ABOUT: &str = "The actor in `target_key` is within `distance`. False if there is none.";
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let distance = cx.get(self.target_key).and_then(|target| cx.distance_to(target));
        distance.is_some_and(|distance| distance <= cx.length(self.distance))
    }
}

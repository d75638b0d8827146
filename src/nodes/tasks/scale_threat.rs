use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct ScaleThreat {
    factor: Param<f64>,
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Task for ScaleThreat {
    const NAME: &str = "ScaleThreat";
    const ABOUT: &str = "Multiplies the threat of the actor in `target_key` by `factor`. Fails if there \
        is no living actor.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(source) = cx.get(self.target_key).filter(|&source| cx.is_alive(source)) else {
            cx.explain("failed, as `target_key` holds no living actor");
            return Status::Failure;
        };
        cx.multiply_threat(source, cx.read(&self.factor));
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("factor", &self.factor, 0.0..);
    }
}

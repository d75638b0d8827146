use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct AddThreat {
    amount: Param<f64>,
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Task for AddThreat {
    const NAME: &str = "AddThreat";
    const ABOUT: &str = "Adds `amount` of threat, or with a negative one takes it off, for the actor in \
        `target_key`. Fails if there is no living actor.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(source) = cx.get(self.target_key).filter(|&source| cx.is_alive(source)) else {
            cx.explain("failed, as `target_key` holds no living actor");
            return Status::Failure;
        };
        cx.add_threat(source, cx.read(&self.amount), ThreatReason::Script);
        Status::Success
    }
}

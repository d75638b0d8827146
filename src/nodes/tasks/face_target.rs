use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FaceTarget {
    target_key: Key<Option<Actor>>,
}

impl Default for FaceTarget {
    fn default() -> Self {
        FaceTarget { target_key: Key::TARGET }
    }
}

impl Task for FaceTarget {
    const NAME: &str = "FaceTarget";
    const ABOUT: &str = "Turns toward the actor in `target_key`. Fails if there is none.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(at) = cx.get(self.target_key).and_then(|target| cx.position_of(target)) else {
            return Status::Failure;
        };
        cx.face(at);
        Status::Success
    }
}

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct MoveTo {
    key: Key<Value>,
    #[serde(default = "acceptance_radius")]
    acceptance_radius: Distance,
}

fn acceptance_radius() -> Distance {
    Distance::metres(1.0)
}

impl Task for MoveTo {
    const NAME: &str = "MoveTo";
    const ABOUT: &str = "Walks to within `acceptance_radius` of the place or actor in `key`. Fails if \
        there is no path, or no actor.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let goal = match cx.get(self.key) {
            Value::Vector(place) => Goal::Point(place),
            Value::Actor(Some(actor)) if cx.is_alive(actor) => Goal::Actor(actor),
            _ => return Status::Failure,
        };
        cx.go(goal, cx.length(self.acceptance_radius), 1.0).into()
    }

    fn check(&self, checks: &mut Checks) {
        let kind = self.key.kind();
        if !matches!(kind, ValueKind::Vector | ValueKind::Actor) {
            let message = format!("this key is of the wrong type: it holds {kind:?}");
            checks.error("key", message, "name a Vector or Actor key");
        }
    }
}

use serde::{Deserialize, Serialize};

use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct AbilityReady {
    ability: Param<Ability>,
    #[serde(default = "Key::target")]
    target_key: Key<Option<Actor>>,
}

impl Decorator for AbilityReady {
    const NAME: &str = "AbilityReady";
    const ABOUT: &str = "The host says that `ability` could be used now, and any actor in `target_key` is in \
        its range. It holds while its own branch runs.";
    const OBSERVED: Observed = Observed::UntilEntered;
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let ability = cx.read(&self.ability);
        let gap = cx.get(self.target_key).and_then(|target| cx.gap_to(target));
        cx.is_ready(&ability) && gap.zip(cx.range_of(&ability)).is_none_or(|(gap, range)| gap <= range)
    }
}

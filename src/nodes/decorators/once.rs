use serde::{Deserialize, Serialize};

use super::super::shared::{Ending, is_put_off, one};
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Once {
    #[serde(default = "Ending::usual")]
    counts: Vec<Ending>,
    #[serde(default = "one")]
    times: Param<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Uses {
    Count(u32),
    /// As version 1 saves have it.
    Spent(bool),
}

impl Default for Uses {
    fn default() -> Self {
        Uses::Count(0)
    }
}

impl Uses {
    fn count(self) -> u32 {
        match self {
            Uses::Count(count) => count,
            Uses::Spent(spent) => spent.into(),
        }
    }
}

impl Decorator for Once {
    const NAME: &str = "Once";
    const ABOUT: &str = "Holds until its branch has ended so many `times` in a way that `counts` lists: \
        `Success`, `Failure` or `Abort`. An abort by crowd control, a reload or every foe's hiding does not \
        count. A reset starts the count again.";
    type State = Uses;

    fn holds(&self, uses: &Uses, cx: &mut Context) -> bool {
        cx.allow_skipping(None);
        uses.count() < cx.read(&self.times)
    }

    fn branch_ended(&self, uses: &mut Uses, cx: &mut Context, outcome: Outcome) {
        if self.counts.contains(&Ending::of(outcome)) && !is_put_off(outcome, cx) {
            *uses = Uses::Count(uses.count().saturating_add(1));
        }
    }
}

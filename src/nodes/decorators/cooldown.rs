use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::shared::Ending;
use crate::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Cooldown {
    seconds: Param<f64>,
    #[serde(default = "Ending::usual")]
    counts: Vec<Ending>,
    name: Option<Arc<str>>,
}

impl Decorator for Cooldown {
    const NAME: &str = "Cooldown";
    const ABOUT: &str = "Does not hold for `seconds` after its branch has ended in a way that `counts` \
        lists: `Success`, `Failure` or `Abort`. All of an NPC's cooldowns with one `name` are one. It runs \
        on game time whether or not it is visited, and a reset clears it.";
    const IS_TIMER: bool = true;
    type State = Option<Time>;

    fn holds(&self, own: &Option<Time>, cx: &mut Context) -> bool {
        let ready_at = self.name.as_ref().map_or(*own, |name| cx.timer(name));
        let later = ready_at.filter(|&time| time > cx.now());
        cx.allow_skipping(later);
        later.is_none()
    }

    fn branch_ended(&self, own: &mut Option<Time>, cx: &mut Context, outcome: Outcome) {
        if !self.counts.contains(&Ending::of(outcome)) {
            return;
        }
        let Some(seconds) = cx.roll(&self.seconds) else { return };
        let ready_at = cx.now().after(seconds);
        match &self.name {
            Some(name) => cx.set_timer(name, ready_at),
            None => *own = Some(ready_at),
        }
    }

    fn check(&self, checks: &mut Checks) {
        checks.bounds("seconds", &self.seconds, 0.0..);
        checks.rolls(&self.seconds);
    }
}

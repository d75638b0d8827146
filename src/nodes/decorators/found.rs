use super::super::shared::search_node;
use crate::prelude::*;

search_node!(Found {});

impl Decorator for Found {
    const NAME: &str = "Found";
    const ABOUT: &str = "Holds if `SelectTarget` would find someone with these settings. It writes `key` \
        on entry, and holds while its branch runs. With `abort: Own` or `Both` written out, it holds only while it would still find someone.";
    const OBSERVED: Observed = Observed::UntilEntered;
    type State = Option<Actor>;

    fn prepare(&self, found: &mut Option<Actor>, cx: &mut Context) {
        *found = cx.find_suitable(&self.search(cx), self.key);
    }

    fn holds(&self, found: &Option<Actor>, _: &mut Context) -> bool {
        found.is_some()
    }

    fn branch_started(&self, found: &mut Option<Actor>, cx: &mut Context) {
        cx.set_pick(self.key, *found);
    }

    fn branch_ended(&self, found: &mut Option<Actor>, cx: &mut Context, outcome: Outcome) {
        cx.foes_changed |= outcome == Outcome::Failure && found.is_some_and(|actor| cx.is_lost(actor));
    }

    fn check(&self, checks: &mut Checks) {
        self.check_search(checks);
    }
}

use super::super::shared::search_node;
use crate::prelude::*;

search_node!(SelectTarget {});

impl Task for SelectTarget {
    const NAME: &str = "SelectTarget";
    const ABOUT: &str = "Writes an actor to `key`, and fails if there is none. It looks `from` `Threat`, \
        `Pack`, `Summons`, `Hostiles`, `Friends`, `Players`, `Anyone`, `Corpses` or `Objects(\"kind\")`, \
        `within` a distance (for the last six, by default the aggro radius) of the NPC or of `around_key`, at those of \
        the definition `npc`. `key` holds each while the decorators in `where` are asked. It orders them `by` `Random`, \
        `Nearest`, `Farthest`, `LowestThreat`, `HighestThreat`, `LowestHealth`, `HighestHealth`, `NotCurrent` (at \
        random, but not the target) or `Score(Expr(..))` (highest first), and passes over the first `skip`.";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        let Some(actor) = cx.find(&self.search(cx)) else {
            cx.explain("found no one");
            return Status::Failure;
        };
        cx.set_pick(self.key, Some(actor));
        Status::Success
    }

    fn check(&self, checks: &mut Checks) {
        self.check_search(checks);
    }
}

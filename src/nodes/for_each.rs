//! The list behind a `ForEach`. The wrapper itself belongs to the language.

use super::shared::search_node;
use super::{Built, Recipe};
use crate::Among;
use crate::npc::{AnyGuard, Stored};
use crate::prelude::*;
use crate::tree::Ask;

search_node!(ActorList { count: Option<Param<u32>>, });

pub(crate) fn recipe() -> Recipe {
    Recipe::of(crate::NodeKind::Wrapper, "", |list: ActorList, checks, plans| {
        checks.picks_into("key", list.key);
        Built::Guard(Box::new(Stored::new::<Vec<Actor>>(list, false, plans)))
    })
}

/// Its state is the actors who are still to come, last first.
impl AnyGuard for Stored<ActorList> {
    fn holds(&self, cx: &mut Context, ask: Ask) -> Option<bool> {
        if ask != Ask::Entry {
            return None;
        }
        self.with(cx, |rest: &mut Vec<Actor>, cx| {
            cx.find_all(&self.node.search(cx), rest);
            if let Some(count) = &self.node.count {
                rest.truncate(cx.read(count) as usize);
            }
            rest.reverse();
            if rest.is_empty() {
                cx.explain("found no one");
            }
            Some(!rest.is_empty())
        })
    }

    fn admitted(&self, cx: &mut Context) {
        self.next_item(cx);
    }

    fn next_item(&self, cx: &mut Context) -> bool {
        self.with(cx, |rest: &mut Vec<Actor>, cx| {
            while let Some(actor) = rest.pop() {
                // A foe who has made peace since the list was drawn up is spared.
                let is_spared = matches!(self.node.from, Among::Threat | Among::Hostiles)
                    && cx.attitude_to(actor) == Some(Attitude::Friendly)
                    && !cx.has_threat_from(actor);
                if cx.is_alive(actor) && !is_spared {
                    cx.set_pick(self.node.key, Some(actor));
                    return true;
                }
            }
            false
        })
    }

    fn observed(&self) -> Observed {
        Observed::Never
    }
}

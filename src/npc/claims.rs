//! One NPC's side of a `Claim`. The director gives the answers, in `groups/claims.rs`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Context, Decorator, Effect, Npc, Observed, Task};
use crate::base::{Actor, Time};
use crate::blackboard::Param;
use crate::host::Progress;
use crate::tree::{Outcome, Status};

/// Who shares a claim's slots, as a file says it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sharers {
    #[default]
    Target,
    Pack,
}

/// One set of slots.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ClaimKey {
    pub name: Arc<str>,
    pub target: Option<Actor>,
    pub pack: Option<Arc<str>>,
}

#[derive(Clone)]
pub(crate) struct Claim {
    pub key: ClaimKey,
    pub slots: u32,
    /// `Pending` is asked, `Underway` held, `Done` given back, and `Failed` refused.
    pub progress: Progress,
    /// How many running nodes use it. More than one are nested, or side by side.
    pub users: u32,
    pub asked_at: Time,
    /// When it last gave back a slot of this name.
    pub last_held: Option<Time>,
}

impl Npc {
    pub fn claim(&self, name: &str) -> Option<&Claim> {
        self.agenda.as_ref()?.claims.iter().find(|claim| *claim.key.name == *name)
    }

    pub fn holds_claim(&self) -> bool {
        self.agenda.iter().flat_map(|agenda| &agenda.claims).any(|claim| claim.progress == Progress::Underway)
    }

    pub fn claim_mut(&mut self, name: &str) -> Option<&mut Claim> {
        self.agenda.as_mut()?.claims.iter_mut().find(|claim| *claim.key.name == *name)
    }
}

/// The hidden guard, which asks on entry and gives the slot back however the branch ends.
#[derive(Serialize, Deserialize)]
pub(crate) struct AskForSlot {
    pub name: Arc<str>,
    pub slots: Param<u32>,
    pub among: Sharers,
}

/// What a branch has picked, such as a chair, or else whom the NPC is fighting.
fn target(cx: &Context) -> Option<Actor> {
    cx.get(crate::Key::TARGET).filter(|&actor| !cx.is_lost(actor)).or(cx.target())
}

impl Decorator for AskForSlot {
    const NAME: &str = "Claim";
    const OBSERVED: Observed = Observed::Never;
    type State = ();

    fn holds(&self, _: &(), cx: &mut Context) -> bool {
        let has_no_target = self.among == Sharers::Target && target(cx).is_none();
        if has_no_target {
            cx.explain("failed, as there is no target");
        }
        let is_out_of_reach = cx
            .rooted_reach()
            .zip(target(cx).and_then(|target| cx.distance_to(target)))
            .is_some_and(|(reach, distance)| distance > reach);
        if is_out_of_reach {
            cx.explain("failed, as it is rooted out of reach of its target");
        }
        !has_no_target && !is_out_of_reach
    }

    fn branch_started(&self, _: &mut (), cx: &mut Context) {
        let key = ClaimKey {
            name: self.name.clone(),
            target: target(cx).filter(|_| self.among == Sharers::Target),
            pack: cx.npc.pack().filter(|_| self.among == Sharers::Pack).cloned(),
        };
        cx.ask_for_slot(key, cx.read(&self.slots));
    }

    fn branch_ended(&self, _: &mut (), cx: &mut Context, _: Outcome) {
        cx.give_slot_back(&self.name);
    }
}

impl Context<'_> {
    pub(crate) fn ask_for_slot(&mut self, key: ClaimKey, slots: u32) {
        if let Some(claim) = self.npc.claim_mut(&key.name).filter(|claim| claim.users > 0) {
            claim.users = claim.users.saturating_add(1);
            return;
        }
        let claim = Claim {
            key: key.clone(),
            slots,
            progress: Progress::Pending,
            users: 1,
            asked_at: self.now(),
            last_held: self.npc.claim(&key.name).and_then(|old| old.last_held),
        };
        let claims = &mut self.npc.agenda.get_or_insert_default().claims;
        claims.retain(|old| old.key.name != key.name);
        claims.push(claim);
        self.effect(Effect::Claim(key));
    }

    /// It succeeds once the NPC holds the slot.
    pub(crate) fn slot_status(&self, name: &str) -> Status {
        match self.npc.claim(name).map(|claim| claim.progress) {
            Some(Progress::Pending) => Status::Running,
            Some(Progress::Underway) => Status::Success,
            _ => Status::Failure,
        }
    }

    pub(crate) fn give_slot_back(&mut self, name: &str) {
        let now = self.now();
        let Some(claim) = self.npc.claim_mut(name) else { return };
        claim.users = claim.users.saturating_sub(1);
        if claim.users > 0 || !claim.progress.is_live() {
            return;
        }
        if claim.progress == Progress::Underway {
            claim.last_held = Some(now);
        }
        claim.progress = Progress::Done;
    }
}

/// The hidden first child, which waits for the answer.
#[derive(Serialize, Deserialize)]
pub(crate) struct AwaitSlot(pub Arc<str>);

impl Task for AwaitSlot {
    const NAME: &str = "Claim";
    type State = ();

    fn tick(&self, _: &mut (), cx: &mut Context) -> Status {
        cx.slot_status(&self.0)
    }
}

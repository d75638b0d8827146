//! An NPC's side of a trial, in which a higher branch runs before the one below is aborted.
//!
//! The challenger sees no move and no pick of the branch below. If it takes over, the abort is made to look as if it had
//! come first: it sees the keys as they were, and its events and commands go ahead of the challenger's.

use std::ops::Range;

use super::outbox::Mark;
use super::state::MoveOrder;
use super::{Context, Write};
use crate::blackboard::Key;
use crate::tree::{NodeId, Trial};

pub(super) struct OnTrial {
    start: Mark,
    /// Where the abort's outputs begin.
    won_at: Mark,
    first_write: usize,
    resets_before: u32,
    pub has_teleported: bool,
    below: Range<NodeId>,
    /// The move of whichever branch is not being called.
    other_move: Option<MoveOrder>,
}

pub(super) fn step(cx: &mut Context, step: Trial) {
    match step {
        Trial::Begin { below, end } => {
            cx.hidden_picks = below..end;
            cx.trial = Some(OnTrial {
                start: cx.out.mark(),
                won_at: cx.out.mark(),
                first_write: cx.out.journal.len(),
                resets_before: cx.resets,
                has_teleported: false,
                below: below..end,
                other_move: cx.npc.order.take(),
            });
        }
        Trial::Won => {
            let Some(trial) = &mut cx.trial else { return };
            trial.won_at = cx.out.mark();
            std::mem::swap(&mut trial.other_move, &mut cx.npc.order);
            cx.undone = trial.first_write..cx.out.journal.len();
            cx.hidden_picks = 0..0;
        }
        Trial::TookOver => {
            let Some(trial) = cx.trial.take() else { return };
            cx.out.move_ahead(trial.won_at, trial.start);
            cx.undone = 0..0;
            cx.first_new_write = trial.first_write;
            if let Some(order) = trial.other_move {
                // A move that is still there is another strand's, and this one replaces it.
                let sent = cx.npc.order.is_some_and(|replaced| replaced.sent);
                cx.npc.order = Some(MoveOrder { sent, ..order });
            }
        }
        Trial::Passed { succeeded } => {
            let Some(trial) = cx.trial.take() else { return };
            cx.npc.order = trial.other_move;
            cx.hidden_picks = 0..0;
            take_back_picks(cx, &trial, succeeded);
            cx.first_new_write = cx.out.journal.len();
        }
    }
}

/// Whether the challenger has reset the NPC.
pub(super) fn has_reset(cx: &Context) -> bool {
    cx.trial.as_ref().is_some_and(|trial| trial.resets_before != cx.resets)
}

/// A branch that failed leaves no pick behind. One that succeeded leaves those that the branch below has no use for.
fn take_back_picks(cx: &mut Context, trial: &OnTrial, succeeded: bool) {
    let is_used_below =
        |key| cx.program.picks.iter().any(|(node, each)| *each == key && trial.below.contains(node));
    for write in cx.out.journal[trial.first_write..].iter().rev() {
        if let &Write::Key { index, ref old, is_pick: true } = write
            && !(index == Key::TARGET.index && cx.program.serves_target)
            && (!succeeded || is_used_below(index))
        {
            cx.npc.set_key(index, old.clone());
        }
    }
}

//! Runs a think that would have been skipped, and tells if that made a difference.

use super::{Answered, Context, Dependencies, NodeKind, Output, think};
use crate::blackboard::Value;
use crate::host::EventKind;
use crate::tree::Run;

/// All that a think can change in an NPC without asking anything of the director.
#[derive(PartialEq)]
struct Snapshot {
    keys: Vec<Value>,
    states: Vec<Result<String, String>>,
    active: Vec<u32>,
    random: crate::base::Random,
    home_follows: bool,
}

impl Snapshot {
    fn of(cx: &Context, run: &Run) -> Snapshot {
        let program = &cx.profile.program;
        Snapshot {
            keys: cx.profile.programs().listed_keys().map(|(index, _)| cx.npc.key(index, cx.world)).collect(),
            states: cx
                .page
                .columns(cx.npc.seat)
                .map(|column| crate::syntax::to_ron(column.get(cx.npc.seat.row())))
                .collect(),
            active: think::active_items(run, program),
            random: cx.npc.random.clone(),
            home_follows: cx.npc.home_follows,
        }
    }
}

/// Any poll has been made, and has found no change.
#[cold]
pub(crate) fn check_skip(cx: &mut Context, run: &mut Run, think: impl FnOnce(&mut Context, &mut Run)) {
    cx.dependencies = Dependencies::new();
    cx.answered = Answered::polls_alone(cx.npc.polls);
    let before = Snapshot::of(cx, run);
    let outputs = cx.out.outputs.len();
    let effects = cx.out.effects.len();
    think(cx, run);
    let has_output =
        cx.out.outputs[outputs..].iter().any(|(_, output)| !matches!(output, Output::Recorded(_)));
    if has_output || cx.out.effects.len() > effects || Snapshot::of(cx, run) != before {
        let mut active = before.active.iter().map(|&item| &cx.profile.program.outline[item as usize]);
        let task = active.find(|item| item.kind == NodeKind::Task);
        cx.event(EventKind::WrongSkip { node: task.map(|item| item.node.clone()).unwrap_or_default() });
    }
}

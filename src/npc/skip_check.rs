//! Runs a think that would have been skipped, and tells if that made a difference.

use super::{Context, NodeKind, Output, TreeState};
use crate::blackboard::Value;
use crate::host::event::EventKind;

/// All that a think can change in an NPC without asking anything of the director.
#[derive(PartialEq)]
struct Snapshot {
    keys: Vec<Value>,
    states: Vec<Result<String, String>>,
    active: Vec<u32>,
    random: crate::base::random::Random,
    home_follows: bool,
}

impl Snapshot {
    fn of(cx: &Context, tree: &TreeState) -> Snapshot {
        let program = &cx.profile.program;
        Snapshot {
            keys: (0..program.key_names().count() as u32).map(|index| cx.npc.key(index, cx.world)).collect(),
            states: tree.states.iter().map(|state| state.save()).collect(),
            active: tree.active_items(program),
            random: cx.npc.random.clone(),
            home_follows: cx.npc.home_follows,
        }
    }
}

#[cold]
pub(crate) fn check_skip(
    cx: &mut Context,
    tree: &mut TreeState,
    think: impl FnOnce(&mut Context, &mut TreeState),
) {
    let before = Snapshot::of(cx, tree);
    let outputs = cx.out.outputs.len();
    let effects = cx.out.effects.len();
    think(cx, tree);
    let has_output =
        cx.out.outputs[outputs..].iter().any(|(_, output)| !matches!(output, Output::Recorded(_)));
    if has_output || cx.out.effects.len() > effects || Snapshot::of(cx, tree) != before {
        let mut active = before.active.iter().map(|&item| &cx.profile.program.outline[item as usize]);
        let task = active.find(|item| item.kind == NodeKind::Task);
        cx.event(EventKind::WrongSkip { node: task.map(|item| item.node.clone()).unwrap_or_default() });
    }
}

//! What a definition's tree asks for in plain words, which the detectors must not call a fault.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use crate::npc::Item;
use crate::{Content, NodeKind, NpcView, Registry};

static BUILT_IN: LazyLock<Registry> = LazyLock::new(Registry::default);

/// Each number is a node's place in the tree's outline.
#[derive(Default)]
pub(super) struct Traits {
    /// The last task that uses an ability on its target, which is most often its plain attack.
    pub attack: Option<u32>,
    pub can_walk: bool,
    pub can_go_home: bool,
    /// The nodes that stand still on purpose. A game's own task may.
    pub waits: BTreeSet<u32>,
    /// Each `Once` and `On`, with its branch, if that has an end to reach.
    pub steps: Vec<(u32, u32)>,
}

#[derive(Default)]
pub(super) struct TraitCache {
    content: Content,
    by_profile: FxHashMap<u32, Traits>,
}

impl TraitCache {
    pub fn of(&mut self, npc: NpcView<u32>, content: &Content) -> &Traits {
        if !Arc::ptr_eq(&self.content.0, &content.0) {
            *self = TraitCache { content: content.clone(), by_profile: FxHashMap::default() };
        }
        self.by_profile.entry(npc.npc.profile).or_insert_with(|| Traits::of(npc))
    }
}

impl Traits {
    fn of(npc: NpcView<u32>) -> Traits {
        let outline = &npc.profile.program.outline;
        let tree = below(outline, 0);
        let has_abilities = npc.definition().abilities().next().is_some();
        let mut traits = Traits::default();
        for (index, item) in (0..).zip(tree) {
            let is_own = item.kind == NodeKind::Task && is_games_own(item);
            let is_aimed = !item.label.contains("target_key: ") || item.label.contains("\"TargetActor\"");
            let attacks = matches!(&*item.node, "PlayAbility" | "Attack") && is_aimed;
            if has_abilities && (attacks || (is_own && traits.attack.is_none())) {
                traits.attack = Some(index);
            }
            traits.can_walk |= is_own || matches!(&*item.node, "MoveToTarget" | "MoveTo" | "Attack");
            traits.can_go_home |= &*item.node == "ReturnToSpawn";
            let is_loop = matches!(&*item.node, "Retry" | "Repeat");
            if is_own || &*item.node == "Wait" || (is_loop && only_asks(below(outline, index))) {
                traits.waits.insert(index);
            }
            if let Some(branch) = item.parent
                && item.kind == NodeKind::Decorator
                && matches!(&*item.node, "Once" | "On")
                && below(outline, branch).iter().all(|inner| &*inner.label != "Repeat")
            {
                traits.steps.push((index, branch));
            }
        }
        traits
    }
}

fn is_games_own(item: &Item) -> bool {
    !BUILT_IN.0.contains_key(&*item.node) && !matches!(&*item.node, "Not" | "Any" | "All" | "If")
}

/// Whether all its leaves are decorators, as in a loop that waits for something to be true.
fn only_asks(nodes: &[Item]) -> bool {
    let is_task =
        |item: &Item| BUILT_IN.0.get(&*item.node).is_some_and(|recipe| recipe.kind == NodeKind::Task);
    !nodes.iter().any(is_task)
}

/// A node and all that is beneath it.
pub(super) fn below(outline: &[Item], node: u32) -> &[Item] {
    let rest = outline.get(node as usize..).unwrap_or_default();
    let is_outside = |item: &Item| item.parent.is_none_or(|parent| parent < node);
    &rest[..rest.iter().skip(1).position(is_outside).map_or(rest.len(), |count| count + 1)]
}

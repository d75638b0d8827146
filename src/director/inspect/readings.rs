//! What `why` tells of expressions, scores and senses.

use super::why::about;
use super::{NodeView, NpcView, Reason};
use crate::base::{Actor, Rounded};
use crate::npc::{NodeKind, NodeResult};

impl<'a> NpcView<'a, Actor> {
    /// The values that a node last worked out.
    pub(super) fn reading(&self, node: NodeView) -> Option<&'a str> {
        self.past()?.readings.get(&node.index).map(|text| &**text)
    }

    /// Why a guard is false.
    pub(super) fn refusal(&self, guard: NodeView) -> String {
        match self.reading(guard) {
            Some(reading) if &*guard.item.node == "If" => reading.into(),
            Some(reading) => format!("{} is false, and {reading}", guard.label()),
            None => format!("{} is false", guard.label()),
        }
    }

    /// The expressions that guard what is running, and the scores of each `UtilitySelector` that is or has just been tried.
    pub(super) fn readings(&self) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for branch in self.active_path() {
            let guards = self.children(branch).filter(|node| node.kind() == NodeKind::Decorator);
            reasons
                .extend(guards.filter_map(|guard| Some(about(guard, format!("{}.", self.reading(guard)?)))));
        }
        let now = self.core.population.world.now;
        for selector in self.nodes().filter(|node| &*node.item.node == "UtilitySelector") {
            if !selector
                .last
                .is_some_and(|(result, at)| result == NodeResult::Running || now.since(at) <= 1.0)
            {
                continue;
            }
            for child in self
                .children(selector)
                .filter(|node| matches!(node.kind(), NodeKind::Composite | NodeKind::Wrapper))
            {
                let Some(score) = self.reading(child) else { continue };
                let is_refusal = |node: &NodeView| {
                    node.kind() == NodeKind::Decorator && matches!(node.last, Some((NodeResult::Failure, _)))
                };
                let rest = match (child.last, self.children(child).find(is_refusal)) {
                    (Some((NodeResult::Running, _)), _) => ", and is running".into(),
                    (_, Some(guard)) => format!(", and is kept out: {}", self.refusal(guard)),
                    (Some((NodeResult::Failure, at)), _) => format!(", and failed at {:.2} s", at.as_secs()),
                    _ => String::new(),
                };
                let title = child.item.title.as_deref().unwrap_or(child.label());
                reasons.push(about(child, format!("{title} scores {score}{rest}.")));
            }
        }
        reasons
    }

    /// How its senses narrow what it notices, whom it has begun to notice, and whom it ignores.
    pub(super) fn why_minded(&self, name: &dyn Fn(Actor) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        let senses = self.profile.senses.filter(|_| self.state().is_peaceful());
        if let Some(senses) = senses.filter(|senses| senses.field_of_view < 360.0) {
            lines.push(format!("At peace it sees only {} degrees in front.", Rounded(senses.field_of_view)));
        }
        let Some(memory) = self.npc.memory() else { return lines };
        for glimpse in memory.glimpses.iter().filter(|_| senses.is_some()) {
            lines.push(format!("It is {:.0}% aware of {}.", glimpse.level * 100.0, name(glimpse.who)));
        }
        for &(actor, until) in &memory.ignored {
            lines.push(format!("It ignores {} until {:.2} s.", name(actor), until.as_secs()));
        }
        lines
    }
}

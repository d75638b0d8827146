//! Warns of branches that can never run.

use std::collections::BTreeSet;

use super::diagnostic::Report;
use crate::npc::Item;
use crate::tree::{Kind, NodeId, Shape, Until};

pub(super) fn check_branches(
    root: &Shape,
    outline: &[Item],
    items: &[Option<u32>],
    infallible: &BTreeSet<u32>,
    report: &mut Report,
) {
    Reachability { outline, items, infallible, report, next: 0 }.outcomes(root);
}

/// The ways in which a node might end.
#[derive(Clone, Copy, Default)]
struct Outcomes {
    success: bool,
    failure: bool,
}

impl Outcomes {
    fn includes(self, succeeded: bool) -> bool {
        if succeeded { self.success } else { self.failure }
    }

    /// It can end as `outcome` if `can_match` is true, and the opposite way if `can_differ` is.
    fn of(outcome: bool, can_match: bool, can_differ: bool) -> Outcomes {
        if outcome {
            Outcomes { success: can_match, failure: can_differ }
        } else {
            Outcomes { success: can_differ, failure: can_match }
        }
    }
}

struct Reachability<'a> {
    outline: &'a [Item],
    items: &'a [Option<u32>],
    infallible: &'a BTreeSet<u32>,
    report: &'a mut Report,
    next: NodeId,
}

impl Reachability<'_> {
    fn outcomes(&mut self, shape: &Shape) -> Outcomes {
        self.next += 1;
        let mut children = Vec::new();
        for child in &shape.children {
            children.push((self.next, self.outcomes(child)));
        }
        self.warn_of_dead_children(shape, &children);
        // It ends as `outcome` if all its children can, and the other way if any can.
        let unanimous = |outcome| {
            let all = children.iter().all(|(_, child)| child.includes(outcome));
            Outcomes::of(outcome, all, children.iter().any(|(_, child)| child.includes(!outcome)))
        };
        let only = children.first().map(|&(_, child)| child).unwrap_or_default();
        let mut outcomes = match shape.kind {
            Kind::Leaf { task } => Outcomes { success: true, failure: !self.infallible.contains(&task) },
            Kind::Sequence | Kind::Parallel(Until::AllSucceed) => unanimous(true),
            Kind::Selector | Kind::Parallel(Until::AnySucceeds) => unanimous(false),
            Kind::RandomSelector | Kind::Parallel(Until::FirstEnds) => {
                Outcomes { success: unanimous(false).success, failure: unanimous(true).failure }
            }
            Kind::Loop { again_on, times } => {
                Outcomes::of(again_on, times.is_some(), only.includes(!again_on))
            }
            Kind::Parallel(Until::AllEnd) | Kind::ForEach { .. } => {
                Outcomes { success: true, failure: false }
            }
            Kind::Parallel(Until::Succeed(_)) | Kind::Utility => Outcomes { success: true, failure: true },
            Kind::Map { success, failure } => {
                let gives =
                    |outcome| (only.success && success == outcome) || (only.failure && failure == outcome);
                Outcomes { success: gives(true), failure: gives(false) }
            }
        };
        outcomes.failure |= !shape.guards.is_empty();
        outcomes
    }

    fn warn_of_dead_children(&mut self, shape: &Shape, children: &[(NodeId, Outcomes)]) {
        let after_first_that_cannot =
            |outcome| children.iter().position(|(_, c)| !c.includes(outcome)).map(|at| at + 1);
        let (dead, cure) = match shape.kind {
            Kind::Selector => {
                (after_first_that_cannot(false), "the one before it never fails: guard that, or move this up")
            }
            Kind::Sequence => {
                (after_first_that_cannot(true), "the one before it never succeeds: move this up")
            }
            Kind::RandomSelector => {
                (shape.children.iter().position(|c| c.weight == 0.0), "give it a weight above zero")
            }
            Kind::Loop { times: Some(0), .. } => {
                (Some(0), "raise `times`, or leave it out to go on for ever")
            }
            _ => return,
        };
        if let Some(index) = dead
            && let Some(&(node, _)) = children.get(index)
            && let Some(item) = self.items[node as usize]
        {
            self.report.warn(self.outline[item as usize].place.clone(), "this branch can never run", cure);
        }
    }
}

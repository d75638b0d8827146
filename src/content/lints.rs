//! Warnings: content that loads, but will not do what it seems to.

use std::collections::{BTreeMap, BTreeSet};

use super::compile::Trees;
use super::diagnostic::Report;
use super::library::Library;
use crate::base::checks::Role;
use crate::base::suggest::nearest;
use crate::npc::Program;
use crate::rules::definition::NpcSpec;
use crate::rules::spawn::Named;
use crate::tree::{Kind, NodeId, Shape, Until};

pub(super) fn check_definitions(
    library: &Library,
    specs: &BTreeMap<String, NpcSpec>,
    trees: &Trees,
    report: &mut Report,
) {
    for (name, spec) in specs {
        let Some((tree, program)) = spec.tree.as_ref().and_then(|tree| trees.programs.get_key_value(tree))
        else {
            continue;
        };
        let has = |role| program.roles.contains(&role);
        if has(Role::Leashes) && !has(Role::ReturnsHome) && !has(Role::ChoosesTarget) {
            report.warn(
                library.named(Named::Tree)[tree].place_of("name"),
                format!("tree `{tree}` can leash but never returns home"),
                "add `Sequence(when: [IsLeashing], children: [ReturnToSpawn])`, or its NPCs will stand until teleported",
            );
        }
        let granted = spec.abilities.as_deref().unwrap_or_default();
        for tag in trees.abilities_of[tree].iter().filter(|tag| !granted.contains(tag)) {
            let near = nearest(tag, granted.iter().map(String::as_str));
            report.warn(
                library.named(Named::Definition)[name].place_of("abilities"),
                format!("definition `{name}` does not grant the ability `{tag}`, which tree `{tree}` uses"),
                near.map_or("add it to `abilities`".into(), |near| {
                    format!("add it to `abilities`, or use `{near}`")
                }),
            );
        }
    }
}

pub(super) fn check_branches(
    root: &Shape,
    program: &Program,
    infallible: &BTreeSet<u32>,
    report: &mut Report,
) {
    Reachability { program, infallible, report, next: 0 }.outcomes(root);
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
    program: &'a Program,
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
            && let Some((_, item)) = self.program.item_of(node)
        {
            self.report.warn(item.place.clone(), "this branch can never run", cure);
        }
    }
}

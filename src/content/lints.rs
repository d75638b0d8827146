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
    Reachability { program, infallible, report, next: 0 }.endings(root);
}

/// The ways in which a node might end.
#[derive(Clone, Copy, Default)]
struct Endings {
    success: bool,
    failure: bool,
}

impl Endings {
    fn includes(self, succeeded: bool) -> bool {
        if succeeded { self.success } else { self.failure }
    }

    /// `outcome` if `one` is true, and its opposite if `other` is.
    fn of(outcome: bool, one: bool, other: bool) -> Endings {
        if outcome {
            Endings { success: one, failure: other }
        } else {
            Endings { success: other, failure: one }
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
    fn endings(&mut self, shape: &Shape) -> Endings {
        self.next += 1;
        let mut children = Vec::new();
        for child in &shape.children {
            children.push((self.next, self.endings(child)));
        }
        self.warn_of_dead_children(shape, &children);
        // It ends as `outcome` if all its children can, and the other way if any can.
        let unanimous = |outcome| {
            let all = children.iter().all(|(_, child)| child.includes(outcome));
            Endings::of(outcome, all, children.iter().any(|(_, child)| child.includes(!outcome)))
        };
        let only = children.first().map(|&(_, child)| child).unwrap_or_default();
        let mut endings = match shape.kind {
            Kind::Leaf { task } => Endings { success: true, failure: !self.infallible.contains(&task) },
            Kind::Sequence | Kind::Parallel(Until::AllSucceed) => unanimous(true),
            Kind::Selector | Kind::Parallel(Until::AnySucceeds) => unanimous(false),
            Kind::RandomSelector | Kind::Parallel(Until::FirstEnds) => {
                Endings { success: unanimous(false).success, failure: unanimous(true).failure }
            }
            Kind::Loop { again_on, times } => {
                Endings::of(again_on, times.is_some(), only.includes(!again_on))
            }
            Kind::Map { success, failure } => {
                let gives =
                    |outcome| (only.success && success == outcome) || (only.failure && failure == outcome);
                Endings { success: gives(true), failure: gives(false) }
            }
        };
        endings.failure |= !shape.guards.is_empty();
        endings
    }

    fn warn_of_dead_children(&mut self, shape: &Shape, children: &[(NodeId, Endings)]) {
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
        if let Some((_, item)) = dead.and_then(|index| self.program.item_of(children.get(index)?.0)) {
            self.report.warn(item.place.clone(), "this branch can never run", cure);
        }
    }
}

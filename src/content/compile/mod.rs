//! Turns each `Tree` item into a program, with its subtrees expanded in place.

mod branches;
mod fingerprint;
mod leaves;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::diagnostic::Report;
use super::language::Field;
use super::library::{self, Library};
use super::scope::{Names, Scope};
use super::{limits, lints};

use crate::base::resolve::Ability;
use crate::base::suggest::nearest;
use crate::blackboard::BUILT_IN_KEYS;
use crate::nodes::Registry;
use crate::npc::{Item, NodeKind, Program};
use crate::rules::spawn::Named;
use crate::syntax::{Mistake, Syntax};
use crate::tree::{Kind, Shape, Tree};

pub(super) const TREE_FIELDS: [Field; 3] = [("name", Some("")), ("root", None), ("blackboard", Some(""))];

#[derive(Default)]
pub(super) struct Trees {
    pub programs: BTreeMap<String, Arc<Program>>,
    pub abilities: Vec<Ability>,
    /// The tags that each tree names.
    pub abilities_of: BTreeMap<String, BTreeSet<String>>,
}

pub(super) fn compile_trees(library: &Library, registry: &Registry, report: &mut Report) -> Trees {
    let (expands, names) = (limits::check_trees(library, report), Names::new(library));
    let mut trees = Trees::default();
    for (name, tree) in library.all(Named::Tree).filter(|(_, tree)| limits::fits_alone(tree)) {
        let compiler = Compiler {
            names: &names,
            registry,
            report,
            expands: expands && name.is_some(),
            program: Program { name: name.unwrap_or_default().into(), ..Program::default() },
            hash: fingerprint::TreeHash::new(),
            uses: BTreeMap::new(),
            kept_keys: Vec::new(),
            infallible: BTreeSet::new(),
        };
        let (program, used) = (compiler.compile(tree), names.used_abilities.take());
        if let Some(name) = name {
            trees.programs.insert(name.into(), Arc::new(program));
            trees.abilities_of.insert(name.into(), used.into_iter().collect());
        }
    }
    trees.abilities = names.into_abilities();
    trees
}

struct Compiler<'a, 'r> {
    names: &'a Names<'a>,
    registry: &'a Registry,
    report: &'r mut Report,
    /// False when a cycle or a limit makes it unsafe, and the load has failed anyway.
    expands: bool,
    program: Program,
    hash: fingerprint::TreeHash,
    /// How often each subtree path has been used.
    uses: BTreeMap<String, u32>,
    kept_keys: Vec<u32>,
    /// The tasks that never fail.
    infallible: BTreeSet<u32>,
}

impl<'a> Compiler<'a, '_> {
    fn compile(mut self, tree: &'a library::Item) -> Program {
        let scope = Scope::open(tree, String::new(), None, self.names, &mut self.program.keys, self.report);
        self.check_fields(&scope, &tree.syntax, TREE_FIELDS.into_iter());
        self.setting::<String>(&scope, &tree.syntax, "name");
        let shape = self.root(&scope, None);
        for key in self.kept_keys.iter().filter_map(|&key| (key as usize).checked_sub(BUILT_IN_KEYS.len())) {
            self.program.keys.get_mut(key).into_iter().for_each(|key| key.outlives_reset = true);
        }
        if self.report.errors == 0 {
            lints::check_branches(&shape, &self.program, &self.infallible, self.report);
            self.program.tree = Tree::new(&shape);
        }
        self.hash.finish(&mut self.program);
        self.program
    }

    fn root(&mut self, scope: &Scope<'a>, parent: Option<u32>) -> Shape {
        if let Some(blackboard) = scope.tree.syntax.field("blackboard") {
            self.hash.add_blackboard(blackboard);
        }
        match scope.tree.syntax.field("root") {
            Some(root) => self.node(scope, root, parent),
            None => stand_in(),
        }
    }

    fn fault(&mut self, scope: &Scope, at: &Syntax, mistake: Mistake) {
        scope.tree.report([mistake.at(at.head())], self.report);
    }

    /// Adds a node to the outline and to the tree's fingerprint.
    fn describe(&mut self, scope: &Scope, node: &Syntax, kind: NodeKind, parent: Option<u32>) -> u32 {
        let label: Arc<str> = node.to_string().into();
        self.hash.add_node(node, &label, kind, parent);
        let place = scope.tree.place(node.head());
        let node = if *label == *node.name() { label.clone() } else { node.name().into() };
        self.program.outline.push(Item { node, label, name: None, title: None, kind, parent, place });
        self.program.outline.len() as u32 - 1
    }

    fn setting<T: DeserializeOwned>(&mut self, scope: &Scope, node: &Syntax, field: &str) -> Option<T> {
        scope.tree.read::<Option<T>>(node.field(field)?, self.report)?.0
    }

    /// A number of seconds, which is never negative.
    fn seconds(&mut self, scope: &Scope, node: &Syntax, field: &str) -> Option<f64> {
        let seconds = self.setting(scope, node, field);
        scope.tree.check(node, self.report, |checks| checks.range_if_set(field, seconds, 0.0..));
        seconds
    }

    fn check_fields(&mut self, scope: &Scope, node: &Syntax, fields: impl Iterator<Item = Field> + Clone) {
        let (names, mut seen) = (fields.clone().map(|(name, _)| name), BTreeSet::new());
        for arg in node.args() {
            let label = &*arg.label;
            let (mistake, meant) = if label.is_empty() {
                let first = names.clone().next();
                let cure = format!("name it, as in `{}: ...`", first.unwrap_or_default());
                (Mistake::new("this value has no field name", cure), first)
            } else if !names.clone().any(|name| name == label) {
                (unknown_field(node, label, names.clone()), nearest(label, names.clone()))
            } else if arg.value.is_none() {
                continue;
            } else if !seen.insert(label) {
                (Mistake::new(format!("duplicate field `{label}`"), "remove one of the two"), None)
            } else {
                continue;
            };
            seen.extend(meant.filter(|&meant| node.field(meant).is_none()));
            scope.tree.report([mistake.at(arg.span)], self.report);
        }
        for (name, _) in fields.filter(|(name, default)| default.is_none() && !seen.contains(name)) {
            let mistake = match name {
                "children" => empty_composite(node),
                _ => <Mistake as serde::de::Error>::missing_field(name),
            };
            self.fault(scope, node, mistake);
        }
    }
}

fn unknown_field<'n>(node: &Syntax, label: &str, known: impl Iterator<Item = &'n str> + Clone) -> Mistake {
    let mut mistake = Mistake::unknown("field", label, known);
    if matches!(label, "when" | "abort" | "services") {
        mistake.cure =
            format!("only composites take it: write `Sequence({label}: ..., children: [{}])`", node.name());
    }
    mistake
}

fn empty_composite(node: &Syntax) -> Mistake {
    Mistake::new(
        format!("this `{}` is empty", node.name()),
        "give it at least one child, in `children: [...]`",
    )
}

/// Takes the place of a node that was a mistake, so that the rest can be checked. It never runs.
fn stand_in() -> Shape {
    Shape::new(Kind::Leaf { task: u32::MAX }, Vec::new())
}

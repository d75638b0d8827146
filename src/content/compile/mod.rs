//! Turns each `Tree` item into a program, with its subtrees expanded in place, and likewise each definition's reactions.

mod branches;
mod entry_keys;
mod expressions;
mod fingerprint;
mod guards;
mod leaves;
pub(super) mod reactions;
pub(super) mod settings;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;

use super::diagnostic::Report;
use super::language::{Keyword, TREE_FIELDS};
use super::limits::{self, CopyBudget, MAX_NODES_IN_ALL};
use super::scope::{DeclaredKeys, Names, Scope, last_part};
use super::{library, lints};
use crate::base::nearest;
use crate::blackboard::Value;
use crate::nodes::{Registry, Setting};
use crate::npc::{Item, NodeKind, Program};
use crate::rules::Named;
use crate::syntax::{Mistake, Place, Syntax};
use crate::tree::{Kind, Shape, Tree};

/// A program, with what the warnings need to know of it.
pub(super) struct CompiledProgram {
    pub program: Arc<Program>,
    /// The tags that it names.
    pub abilities: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct Trees {
    pub by_name: BTreeMap<String, CompiledProgram>,
    /// Each key that its own tree reads and never writes, with its declaration.
    pub unwritten_keys: Vec<(String, Place)>,
    /// False when a cycle or a limit makes it unsafe to expand subtrees, and the load has failed anyway.
    expands: bool,
    /// What the definitions' reactions have copied. The trees were measured before they were compiled.
    copied: CopyBudget,
    copied_nodes: u64,
}

impl Trees {
    pub fn compile(names: &Names, registry: &Registry, report: &mut Report) -> Trees {
        let mut trees = Trees { expands: limits::check_trees(names.library, report), ..Trees::default() };
        for (name, tree) in names.library.all(Named::Tree).filter(|(_, tree)| limits::fits_alone(tree)) {
            let program = Program { name: name.unwrap_or_default().into(), ..Program::default() };
            let mut compiler = Compiler::new(names, registry, report, &mut trees, program, 0);
            compiler.expands &= name.is_some();
            let compiled = compiler.tree(tree);
            if let Some(name) = name {
                trees.by_name.insert(name.into(), compiled);
            }
        }
        trees
    }

    /// Compiles the `on` of each of these definitions, nearest first, over the keys of the tree that they run beside.
    pub fn compile_reactions(
        &mut self,
        names: &Names,
        registry: &Registry,
        owners: &[Arc<str>],
        tree: Option<&str>,
        report: &mut Report,
    ) -> Option<CompiledProgram> {
        let items =
            Vec::from_iter(owners.iter().map(|owner| &names.library.named(Named::Definition)[&**owner]));
        let base = match tree {
            Some(tree) => self.by_name.get(tree)?.program.clone(),
            None => Arc::default(),
        };
        for &item in &items {
            if !self.copied.allows(item.bytes(), item, report) {
                return None;
            }
            if !limits::fits_alone(item) {
                report.error(
                    Some(item.place_of("on")),
                    "these reactions are too large or too deep",
                    "keep them within a tree's limits",
                );
                return None;
            }
        }
        let program = Program {
            name: owners.first()?.to_string(),
            is_reactions: true,
            first_state: base.states.len(),
            first_item: base.outline.len() as u32,
            ..Program::default()
        };
        let mut compiler = Compiler::new(names, registry, report, self, program, base.keys.len());
        // The tree's own keys come first, so opening it again gives them the same indices.
        let keys_from = tree.and_then(|tree| names.library.named(Named::Tree).get(tree));
        let mut scope = match keys_from {
            Some(tree) => {
                Scope::open(tree, String::new(), None, names, &mut DeclaredKeys::after(0), compiler.report)
            }
            None => Scope::built_in(items[0], String::new(), names),
        };
        scope.path = "on/".into();
        // A parent's are compiled last, so that a save finds the child's states, and run first.
        for item in items {
            let nearer = compiler.program.reactions.len();
            scope.tree = item;
            scope.add_world_keys(&mut compiler.keys);
            compiler.reactions(&scope);
            compiler.program.reactions.rotate_left(nearer);
        }
        let tree_keys = (crate::blackboard::BUILT_IN_KEYS.len() as u32..).zip(&base.keys);
        let written = tree_keys.filter(|(index, _)| compiler.key_uses.written.contains(index));
        names.given_keys.borrow_mut().extend(written.map(|(_, key)| key.name.clone()));
        Some(compiler.finish())
    }
}

/// The keys that a program's nodes name, by index.
#[derive(Default)]
struct KeyUses {
    read: BTreeSet<u32>,
    /// Read as `Key("name")`.
    settings: BTreeSet<u32>,
    written: BTreeSet<u32>,
    /// Read by a guard or a score.
    observed: BTreeSet<u32>,
}

struct Compiler<'a, 'r> {
    names: &'a Names<'a>,
    registry: &'a Registry,
    report: &'r mut Report,
    trees: &'r mut Trees,
    expands: bool,
    program: Program,
    keys: DeclaredKeys,
    key_uses: KeyUses,
    /// By guard, for those of the branches that are being compiled.
    guard_keys: FxHashMap<u32, entry_keys::GuardKeys>,
    inner_guards: entry_keys::InnerGuards,
    hash: fingerprint::TreeHash,
    /// How often each subtree path has been used.
    uses: FxHashMap<String, u32>,
    /// The tasks that never fail.
    infallible: BTreeSet<u32>,
    /// The outline item of each node so far of the tree or routine that is being compiled.
    items: Vec<Option<u32>>,
    /// What lies above the node that is being compiled: a `Timeout`, a routine, and the keys that services write.
    timeout: Option<u32>,
    in_routine: bool,
    in_when: bool,
    service_keys: Vec<u32>,
    /// The nearest branch above in which another node may follow, and so read what this one picks.
    pick_scope: Option<u32>,
    /// The timers of the wrappers just above.
    timers: Vec<u32>,
    /// How the task that has just been made moves.
    gait: crate::base::Gait,
    /// The key that holds the candidate, inside a `where`.
    candidate: Option<String>,
    /// How many nodes so far test for leashing, and how many walk home.
    leash_tests: u32,
    ways_home: u32,
    reacting_subtrees: VecDeque<Scope<'a>>,
}

impl<'a, 'r> Compiler<'a, 'r> {
    fn new(
        names: &'a Names<'a>,
        registry: &'a Registry,
        report: &'r mut Report,
        trees: &'r mut Trees,
        program: Program,
        keys_before: usize,
    ) -> Self {
        Compiler {
            names,
            registry,
            report,
            expands: trees.expands,
            trees,
            program,
            keys: DeclaredKeys::after(keys_before),
            key_uses: KeyUses::default(),
            guard_keys: FxHashMap::default(),
            inner_guards: Default::default(),
            hash: fingerprint::TreeHash::new(),
            uses: FxHashMap::default(),
            infallible: BTreeSet::new(),
            items: Vec::new(),
            timeout: None,
            in_routine: false,
            in_when: false,
            service_keys: Vec::new(),
            pick_scope: None,
            timers: Vec::new(),
            candidate: None,
            gait: Default::default(),
            leash_tests: 0,
            ways_home: 0,
            reacting_subtrees: VecDeque::new(),
        }
    }

    fn tree(mut self, tree: &'a library::Item) -> CompiledProgram {
        let scope = Scope::open(tree, String::new(), None, self.names, &mut self.keys, self.report);
        self.check_fields(&scope, &tree.syntax, &TREE_FIELDS);
        self.setting::<String>(&scope, &tree.syntax, "name");
        let shape = self.root(&scope, None);
        self.program.tree = self.finish_tree(&shape);
        self.program.items = std::mem::take(&mut self.items);
        self.reactions(&scope);
        // A subtree's reactions are its caller's too.
        while let Some(inner) = self.reacting_subtrees.pop_front() {
            self.reactions(&inner);
        }
        self.finish()
    }

    fn finish_tree(&mut self, shape: &Shape) -> Tree {
        if self.report.errors > 0 {
            return Tree::default();
        }
        lints::check_branches(shape, &self.program.outline, &self.items, &self.infallible, self.report);
        Tree::new(shape)
    }

    fn finish(mut self) -> CompiledProgram {
        let KeyUses { read, settings, written, observed } = &self.key_uses;
        for &index in read.union(settings).filter(|index| !written.contains(index)) {
            let Some(position) = self.keys.position(index) else { continue };
            let key = &self.keys.list[position];
            // A setting with a value of its own is a constant, and meant to be.
            if (read.contains(&index) || !key.initial.is_set())
                && let Some(place) = &self.keys.places[position]
            {
                self.trees.unwritten_keys.push((last_part(&key.name).into(), place.clone()));
            }
        }
        for position in Vec::from_iter(observed.iter().filter_map(|&index| self.keys.position(index))) {
            self.keys.list[position].is_observed = true;
        }
        for key in &self.keys.list {
            if let Value::Ability(tag) = &key.initial {
                self.names.ability_index(tag);
            }
        }
        self.program.keys = self.keys.list;
        self.hash.finish(&mut self.program);
        self.program.shrink_to_fit();
        CompiledProgram {
            program: Arc::new(self.program),
            abilities: self.names.used_abilities.take().into_iter().collect(),
        }
    }

    fn keyword(&self, node: &Syntax) -> Option<&'static Keyword> {
        Keyword::named(node.name(), self.registry)
    }

    /// Counts a subtree that a definition's reactions copy, and returns whether the limits allow it.
    fn may_copy(&mut self, tree: &library::Item) -> bool {
        if !self.program.is_reactions {
            return true;
        }
        if self.trees.copied_nodes > MAX_NODES_IN_ALL {
            self.report.error(
                None,
                "the reactions are too large together: the limit is 2,000,000 nodes",
                "use large subtrees in fewer of them",
            );
            return false;
        }
        self.trees.copied.allows(tree.bytes(), tree, self.report)
    }

    fn root(&mut self, scope: &Scope<'a>, parent: Option<u32>) -> Shape {
        for keys in ["blackboard", "shared"].into_iter().filter_map(|field| scope.tree.syntax.field(field)) {
            self.hash.add_blackboard(keys);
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
        self.trees.copied_nodes += u64::from(self.program.is_reactions);
        let place = scope.tree.place(node.head());
        let node = if *label == *node.name() { label.clone() } else { node.name().into() };
        self.program.outline.push(Item {
            node,
            label,
            name: None,
            title: None,
            is_uninterruptible: false,
            kind,
            parent,
            place,
        });
        self.program.outline.len() as u32 - 1
    }

    fn setting<T: DeserializeOwned>(&mut self, scope: &Scope, node: &Syntax, field: &str) -> Option<T> {
        scope.tree.read::<Option<T>>(node.field(field)?, self.report)?.0
    }

    fn check_fields(&mut self, scope: &Scope, node: &Syntax, fields: &[Setting]) {
        let names = fields.iter().map(|field| field.name.as_str());
        let mut seen = FxHashSet::default();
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
                (Mistake::duplicate(label), None)
            } else {
                continue;
            };
            seen.extend(meant.filter(|&meant| node.field(meant).is_none()));
            scope.tree.report([mistake.at(arg.span)], self.report);
        }
        for Setting { name, .. } in
            fields.iter().filter(|field| field.required && !seen.contains(&*field.name))
        {
            let mistake = if name == "children" { empty_composite(node) } else { Mistake::missing(name) };
            self.fault(scope, node, mistake);
        }
    }
}

/// Often tried on a task.
const BRANCH_FIELDS: [&str; 5] = ["when", "abort", "services", "interruptible", "score"];

fn unknown_field<'n>(node: &Syntax, label: &str, known: impl Iterator<Item = &'n str>) -> Mistake {
    let mut mistake = Mistake::unknown("field", label, known);
    if BRANCH_FIELDS.contains(&label) {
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

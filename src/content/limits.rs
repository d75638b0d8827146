//! Finds cycles, and trees that are too big, by counting and before anything is expanded.

use std::collections::BTreeMap;

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::diagnostic::Report;
use super::language::{KEYWORDS, MAX_LEVELS, MAX_NODES, Word, listed, operands};
use super::library::{Item, Library};
use crate::rules::Named;
use crate::syntax::{Place, Syntax};

/// Bounds the work of a load, since every tree gets its own copy of each subtree.
pub(super) const MAX_NODES_IN_ALL: u64 = 2_000_000;

/// Counts what subtrees or `extends` copy, so that a small file cannot ask for all the memory there is.
#[derive(Default)]
pub(super) struct CopyBudget(u64);

impl CopyBudget {
    const MOST_BYTES: u64 = 128 << 20;

    pub fn is_spent(&self) -> bool {
        self.0 > Self::MOST_BYTES
    }

    /// Counts a copy, and returns whether the total is within the limit. Only the first copy over it is
    /// reported.
    pub fn allows(&mut self, bytes: u64, by: &Item, report: &mut Report) -> bool {
        let was_spent = self.is_spent();
        self.0 = self.0.saturating_add(bytes);
        if self.is_spent() && !was_spent {
            let message = "subtrees or `extends` copy too much in all: the limit is 128 MiB of text";
            report.error(
                Some(by.place_of("name")),
                message,
                "make what is copied smaller, or use it less often",
            );
        }
        !self.is_spent()
    }
}

/// The names that are in no cycle, each after those it uses. Each cycle is reported in full.
pub(super) fn dependency_order<'a>(
    items: &'a BTreeMap<String, Item>,
    uses: impl Fn(&'a str) -> Vec<(&'a str, Place)>,
    relation: &str,
    report: &mut Report,
) -> Vec<&'a str> {
    let mut graph = DiGraph::<&str, Place>::new();
    let nodes: BTreeMap<&str, NodeIndex> = items.keys().map(|name| (&**name, graph.add_node(name))).collect();
    for (&name, &node) in &nodes {
        for (used, place) in uses(name) {
            if let Some(&used) = nodes.get(used) {
                graph.add_edge(node, used, place);
            }
        }
    }
    let mut order = Vec::new();
    for mut group in kosaraju_scc(&graph) {
        group.sort_unstable();
        let first = group[0];
        let Some(next) = graph.neighbors(first).find(|next| group.binary_search(next).is_ok()) else {
            order.push(graph[first]);
            continue;
        };
        let (_, way_back) = astar(&graph, next, |node| node == first, |_| 1, |_| 0).unwrap_or_default();
        let names: Vec<_> = std::iter::once(first).chain(way_back).map(|node| graph[node]).collect();
        let place = graph.find_edge(first, next).map(|edge| graph[edge].clone());
        report.error(place, format!("a cycle of {relation}: {}", names.join(" -> ")), "break the cycle");
    }
    order
}

#[derive(Default)]
struct Size<'a> {
    nodes: u64,
    levels: u32,
    /// The text that its subtrees bring in.
    copied: u64,
    /// Each `Subtree`'s `tree` field, and the level that it stands at.
    subtrees: Vec<(&'a Syntax, u32)>,
}

impl<'a> Size<'a> {
    fn of(tree: &'a Item) -> Size<'a> {
        let mut size = Size::default();
        if let Some(root) = tree.syntax.field("root") {
            size.add(root, 1);
        }
        for reaction in listed(&tree.syntax, "on") {
            for node in listed(reaction, "when").iter().chain(listed(reaction, "then")) {
                size.add(node, 2);
            }
        }
        size
    }

    fn add(&mut self, node: &'a Syntax, level: u32) {
        self.nodes += 1;
        self.levels = self.levels.max(level);
        match KEYWORDS.iter().find(|keyword| keyword.name == node.name()).map(|keyword| keyword.word) {
            None => return,
            Some(Word::Not | Word::Any | Word::All) => {
                for operand in operands(node) {
                    self.add(operand, level);
                }
                return;
            }
            Some(Word::Subtree) => {
                if let Some(tree) = node.field("tree") {
                    self.subtrees.push((tree, level));
                }
            }
            Some(_) => {}
        }
        for (field, below) in [("when", 0), ("services", 0), ("children", 1), ("child", 1), ("then", 1)] {
            for inner in listed(node, field) {
                self.add(inner, level + below);
            }
        }
    }

    fn fits(&self) -> bool {
        self.nodes <= MAX_NODES && self.levels <= MAX_LEVELS
    }

    fn report_excess(&self, name: &str, tree: &Item, report: &mut Report) {
        let place = Some(tree.place_of("name"));
        if self.levels > MAX_LEVELS {
            let message =
                format!("tree `{name}` is too deep: {} levels, and the limit is 64 levels", self.levels);
            report.error(place, message, "flatten it; the levels of its subtrees count too");
        } else if self.nodes > MAX_NODES {
            let message =
                format!("tree `{name}` is too large: {} nodes, and the limit is 65,535 nodes", self.nodes);
            report.error(place, message, "split it; each use of a subtree counts in full");
        }
    }
}

/// Whether a tree is small enough to check without its subtrees.
pub(super) fn fits_alone(tree: &Item) -> bool {
    Size::of(tree).fits()
}

/// Returns whether it is safe to expand every subtree.
pub(super) fn check_trees(library: &Library, report: &mut Report) -> bool {
    let trees = library.named(Named::Tree);
    let mut sizes: FxHashMap<&str, Size> =
        trees.iter().map(|(name, tree)| (&**name, Size::of(tree))).collect();
    let uses = |name: &str| {
        let subtrees = sizes[name].subtrees.iter();
        subtrees.filter_map(|(used, _)| Some((used.text()?, trees[name].place(used.span)))).collect()
    };
    let order = dependency_order(trees, uses, "subtrees", report);
    let mut safe = order.len() == trees.len();
    let mut total = 0u64;
    for name in order {
        let Some(mut size) = sizes.remove(name) else { continue };
        let mut subtree_is_too_big = false;
        for (used, level) in std::mem::take(&mut size.subtrees) {
            let Some((&used, inner)) = used.text().and_then(|used| sizes.get_key_value(used)) else {
                continue;
            };
            size.copied = size.copied.saturating_add(inner.copied).saturating_add(trees[used].bytes());
            subtree_is_too_big |= !inner.fits();
            size.nodes = size.nodes.saturating_add(inner.nodes);
            size.levels = size.levels.max(level.saturating_add(inner.levels));
        }
        // A subtree that is too big has been reported already, and its users need not be.
        if !subtree_is_too_big {
            size.report_excess(name, &trees[name], report);
        }
        safe &= size.fits();
        total = total.saturating_add(size.nodes);
        sizes.insert(name, size);
    }
    if !safe {
        return false;
    }
    if total > MAX_NODES_IN_ALL {
        let message =
            format!("the trees are too large together: {total} nodes, and the limit is 2,000,000 nodes");
        report.error(None, message, "use large subtrees in fewer trees");
        return false;
    }
    let mut budget = CopyBudget::default();
    sizes.iter().all(|(&name, size)| budget.allows(size.copied, &trees[name], report))
}

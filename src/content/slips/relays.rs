//! Reactions that can send each other's signals for ever.

use std::collections::BTreeSet;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::{Group, Written, walk};
use crate::content::diagnostic::Report;
use crate::content::language::listed;
use crate::rules::Named;
use crate::syntax::Syntax;

/// The nodes that can end a relay, since their answer changes from one round to the next.
const BRAKES: [&str; 8] = ["Once", "Cooldown", "Every", "Chance", "Check", "Stat", "HasTag", "Despawn"];

/// Where a signal goes. One that goes only up, or only down, comes to the end of the line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Up,
    Down,
    Across,
}

/// A signal, by its RON, or a subtree that a reaction runs.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Stop<'a> {
    Signal(String),
    Subtree(&'a str),
}

/// A `Send`, with where it is written.
type Sending<'a> = (Way, Group<'a>);

#[derive(Default)]
struct Relays<'a> {
    graph: DiGraph<Stop<'a>, Option<Sending<'a>>>,
    stops: FxHashMap<Stop<'a>, NodeIndex>,
}

pub(super) fn check(written: &Written, report: &mut Report) {
    let mut relays = Relays::default();
    for (owner, _) in
        written.fields("on").filter(|(owner, _)| std::ptr::eq(owner.syntax, &*owner.item.syntax))
    {
        for reaction in listed(owner.syntax, "on") {
            if let Some(signal) = reaction.field("signal") {
                relays.add(written, Stop::Signal(signal.unwrapped().to_string()), owner, reaction);
            }
        }
    }
    if relays.stops.is_empty() {
        return;
    }
    for (name, item) in written.library.named(Named::Tree) {
        if let Some(root) = item.syntax.field("root") {
            relays.add(written, Stop::Subtree(name), Group { owner: Named::Tree, item, syntax: root }, root);
        }
    }
    let graph = &relays.graph;
    for ring in petgraph::algo::kosaraju_scc(graph) {
        let ring = BTreeSet::from_iter(ring);
        let edges =
            ring.iter().flat_map(|&stop| graph.edges(stop)).filter(|edge| ring.contains(&edge.target()));
        let sends: Vec<_> = edges.filter_map(|edge| Some((edge.target(), (*edge.weight())?))).collect();
        let all_go = |way| sends.iter().all(|(_, (each, _))| *each == way);
        if let Some((stop, (_, send))) = sends.first()
            && let Stop::Signal(signal) = &graph[*stop]
            && !all_go(Way::Up)
            && !all_go(Way::Down)
        {
            report.warn(
                send.place(send.syntax),
                format!("reactions can pass the signal {signal} round for ever"),
                "guard the reaction, as in `when: [Cooldown(seconds: 10)]`, or send a signal that is not passed on",
            );
        }
    }
}

impl<'a> Relays<'a> {
    /// Adds what `nodes` send, unless something in them may put a stop to it.
    fn add(&mut self, written: &Written<'a>, from: Stop<'a>, owner: Group<'a>, nodes: &'a Syntax) {
        let mut onward = Vec::new();
        let mut has_brake = false;
        walk(nodes, &mut |node| {
            has_brake |= BRAKES.contains(&node.name()) || written.is_games_own(node);
            if let Some(signal) = node.field("signal").filter(|_| written.is(node, "Send")) {
                let sending = (way_of(node), Group { syntax: node, ..owner });
                onward.push((Stop::Signal(signal.unwrapped().to_string()), Some(sending)));
            } else if let Some(tree) = node.field("tree").and_then(Syntax::text) {
                onward.push((Stop::Subtree(tree), None));
            }
        });
        for (to, sending) in onward.into_iter().filter(|_| !has_brake) {
            let [from, to] = [from.clone(), to]
                .map(|stop| *self.stops.entry(stop.clone()).or_insert_with(|| self.graph.add_node(stop)));
            self.graph.add_edge(from, to, sending);
        }
    }
}

fn way_of(send: &Syntax) -> Way {
    let to = send.field("to").map(Syntax::unwrapped);
    match to.map(|to| (to.name(), to.element(0).and_then(Syntax::text))) {
        Some(("Summons", _)) => Way::Down,
        Some(("Key", Some("Owner" | "Leader"))) => Way::Up,
        _ => Way::Across,
    }
}

//! A tree in Graphviz's DOT language.

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::npc::{NodeKind, Program};

/// Guards and services are lines in their branch's box. petgraph escapes the labels.
pub(super) fn render(program: &Program) -> String {
    let mut graph = DiGraph::<Shown, &str>::new();
    let mut boxes: Vec<NodeIndex> = Vec::new();
    for item in &program.outline {
        let parent = item.parent.map(|parent| boxes[parent as usize]);
        boxes.push(match (item.kind, parent) {
            (NodeKind::Decorator | NodeKind::Service, Some(branch)) => {
                let word = if item.kind == NodeKind::Service { "service" } else { "when" };
                graph[branch].text += &format!("{word} {}\n", item.label);
                branch
            }
            _ => {
                let name = item.name.as_ref().map_or(String::new(), |name| format!("{name}\n"));
                let shown = graph.add_node(Shown {
                    text: format!("{name}{}\n", item.label),
                    is_leaf: item.kind == NodeKind::Task,
                });
                parent.map(|parent| graph.add_edge(parent, shown, ""));
                shown
            }
        });
    }
    let style =
        |_, (_, shown): (_, &Shown)| if shown.is_leaf { "style = rounded ".into() } else { String::new() };
    let config = [Config::EdgeNoLabel, Config::GraphContentOnly];
    let body = Dot::with_attr_getters(&graph, &config, &|_, _| String::new(), &style);
    format!("digraph {{\n    ordering = out\n    node [ shape = box, fontname = \"sans-serif\" ]\n{body}}}\n")
}

struct Shown {
    text: String,
    is_leaf: bool,
}

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        // Graphviz reads entities even in plain labels.
        f.write_str(&self.text.replace('&', "&amp;"))
    }
}

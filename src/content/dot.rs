//! A tree in Graphviz's DOT language.

use std::fmt;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::base::printable;
use crate::npc::{NodeKind, Program};

/// In characters. A wider box could not be read.
const LONGEST_LINE: usize = 300;
/// In characters. Graphviz refuses a label of 16 KiB, and one character may take five bytes there.
const LONGEST_LABEL: usize = 3000;

/// Guards and services are lines in their branch's box.
pub(super) fn render(program: &Program) -> String {
    let mut graph = DiGraph::<Label, &str>::new();
    // The box that shows each item of the outline.
    let mut boxes: Vec<NodeIndex> = Vec::new();
    for item in &program.outline {
        let parent = item.parent.map(|parent| boxes[parent as usize]);
        if let (NodeKind::Decorator | NodeKind::Service, Some(branch)) = (item.kind, parent) {
            let word = if item.kind == NodeKind::Service { "service" } else { "when" };
            graph[branch].add_line(&format!("{word} {}", item.label));
            boxes.push(branch);
            continue;
        }
        let mut label = Label { text: String::new(), is_leaf: item.kind == NodeKind::Task };
        if let Some(name) = &item.name {
            label.add_line(name);
        }
        label.add_line(&item.label);
        let node = graph.add_node(label);
        if let Some(parent) = parent {
            graph.add_edge(parent, node, "");
        }
        boxes.push(node);
    }
    let style =
        |_, (_, label): (_, &Label)| if label.is_leaf { "style = rounded ".into() } else { String::new() };
    let config = [Config::EdgeNoLabel, Config::GraphContentOnly];
    let body = Dot::with_attr_getters(&graph, &config, &|_, _| String::new(), &style);
    format!("digraph {{\n    ordering = out\n    node [ shape = box, fontname = \"sans-serif\" ]\n{body}}}\n")
}

struct Label {
    text: String,
    is_leaf: bool,
}

impl Label {
    fn add_line(&mut self, line: &str) {
        self.text += &printable(&shortened(line, LONGEST_LINE));
        self.text.push('\n');
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // petgraph escapes quotes and backslashes, but Graphviz also reads entities in plain labels.
        f.write_str(&shortened(&self.text, LONGEST_LABEL).replace('&', "&amp;"))
    }
}

fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

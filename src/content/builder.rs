//! Trees built in Rust. They are written out as RON, so they meet the same checks as a file.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::blackboard::Value;
use crate::syntax::raw_prefix;

/// A tree built in Rust, for [`Loader::tree`](crate::Loader::tree). It displays as RON.
///
/// ```
/// use aggro::{Abort, Loader, NodeBuilder as Node, TreeBuilder, Value};
///
/// let shout = Node::sequence([Node::new("Emit").with("name", "roar")]).when([Node::new("HasThreat")]);
/// let root = Node::selector([shout.with("abort", Abort::Own), Node::new("Patrol")]);
/// let tree = TreeBuilder::new("lion", root.services([Node::new("UpdateThreat")])).key("mood", Value::Int(0));
/// Loader::new().tree(&tree).load()?;
/// # Ok::<(), aggro::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct TreeBuilder {
    pub(super) name: String,
    keys: Vec<String>,
    kept: Vec<String>,
    reactions: Vec<String>,
    root: NodeBuilder,
}

impl TreeBuilder {
    /// A tree with no keys of its own.
    pub fn new(name: &str, root: NodeBuilder) -> TreeBuilder {
        TreeBuilder { name: name.into(), keys: Vec::new(), kept: Vec::new(), reactions: Vec::new(), root }
    }

    /// Declares a key, with its first value.
    #[must_use]
    pub fn key(mut self, name: &str, value: Value) -> Self {
        self.keys.push(format!("{}: {}", to_ron(name), to_ron(&value)));
        self
    }

    /// Has a reset leave a key alone.
    #[must_use]
    pub fn keep(mut self, key: &str) -> Self {
        self.kept.push(to_ron(key));
        self
    }

    /// Adds a reaction, from [`NodeBuilder::reaction`].
    #[must_use]
    pub fn on(mut self, reaction: NodeBuilder) -> Self {
        self.reactions.push(reaction.to_string());
        self
    }
}

impl Display for TreeBuilder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "Tree(name: {}, blackboard: {{{}}}, root: {}",
            to_ron(&self.name),
            self.keys.join(", "),
            self.root
        )?;
        for (field, list) in [("keep", &self.kept), ("on", &self.reactions)] {
            if !list.is_empty() {
                write!(f, ", {field}: [{}]", list.join(", "))?;
            }
        }
        f.write_str(")")
    }
}

/// Any node of a [`TreeBuilder`], by its name and settings in RON.
#[derive(Clone, Debug)]
pub struct NodeBuilder {
    name: String,
    fields: Vec<String>,
}

impl NodeBuilder {
    /// A node with its default settings.
    pub fn new(name: &str) -> NodeBuilder {
        NodeBuilder { name: name.into(), fields: Vec::new() }
    }

    /// A `Sequence`.
    pub fn sequence(children: impl IntoIterator<Item = NodeBuilder>) -> NodeBuilder {
        NodeBuilder::new("Sequence").children(children)
    }

    /// A `Selector`.
    pub fn selector(children: impl IntoIterator<Item = NodeBuilder>) -> NodeBuilder {
        NodeBuilder::new("Selector").children(children)
    }

    /// A reaction, for [`TreeBuilder::on`]. Give it `who` and `value` with [`NodeBuilder::with`], and guards with
    /// [`NodeBuilder::when`].
    pub fn reaction(
        signal: impl Into<crate::Signal>,
        then: impl IntoIterator<Item = NodeBuilder>,
    ) -> NodeBuilder {
        NodeBuilder::new("Reaction").with("signal", signal.into()).with_nodes("then", then)
    }

    /// Gives a setting. Keys, abilities and trees are named by strings, and a range is a pair, such as
    /// `(1, 2)`.
    #[must_use]
    pub fn with(self, setting: &str, value: impl Serialize) -> Self {
        self.field(setting, to_ron(&value))
    }

    /// Gives a setting the value of a key, as `Key("name")` does in a file.
    #[must_use]
    pub fn with_key(self, setting: &str, key: &str) -> Self {
        self.field(setting, format!("Key({})", to_ron(key)))
    }

    /// Gives a setting that is a list of nodes.
    #[must_use]
    pub fn with_nodes(self, setting: &str, nodes: impl IntoIterator<Item = NodeBuilder>) -> Self {
        // One node a line, so that a diagnostic shows the one at fault.
        let lines: String = nodes.into_iter().map(|node| format!("{node},\n")).collect();
        self.field(setting, format!("[\n{lines}]"))
    }

    /// Gives a composite, or an `Any`, its children.
    #[must_use]
    pub fn children(self, children: impl IntoIterator<Item = NodeBuilder>) -> Self {
        self.with_nodes("children", children)
    }

    /// Gives a wrapper, or a `Not`, its child.
    #[must_use]
    pub fn child(self, child: NodeBuilder) -> Self {
        self.field("child", child)
    }

    /// Gives a branch its guards.
    #[must_use]
    pub fn when(self, guards: impl IntoIterator<Item = NodeBuilder>) -> Self {
        self.with_nodes("when", guards)
    }

    /// Gives a composite its services.
    #[must_use]
    pub fn services(self, services: impl IntoIterator<Item = NodeBuilder>) -> Self {
        self.with_nodes("services", services)
    }

    fn field(mut self, field: &str, value: impl Display) -> Self {
        self.fields.push(format!("{}{field}: {value}", raw_prefix(field)));
        self
    }
}

impl Display for NodeBuilder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", raw_prefix(&self.name), self.name)?;
        if !self.fields.is_empty() {
            write!(f, "({})", self.fields.join(", "))?;
        }
        Ok(())
    }
}

/// A value that will not serialise becomes a comment, so the load fails at that place and shows why.
fn to_ron(value: impl Serialize) -> String {
    crate::syntax::to_ron(&value).unwrap_or_else(|error| format!("/* {error} */"))
}

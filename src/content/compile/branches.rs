//! Composites, wrappers and subtrees, in terms of the structural core.

use super::{Compiler, empty_composite, stand_in};
use crate::base::time::Time;
use crate::content::language::{Keyword, Word, listed};
use crate::content::scope::Scope;
use crate::nodes::Wait;
use crate::npc::{NodeKind, Slot, Stored};
use crate::rules::spawn::Named;
use crate::syntax::{Mistake, Syntax};
use crate::tree::{Kind, Shape, Until};

const NOT_IN_LABEL: [&str; 5] = ["children", "child", "when", "services", "name"];

impl<'a> Compiler<'a, '_> {
    pub(super) fn node(&mut self, scope: &Scope<'a>, node: &'a Syntax, parent: Option<u32>) -> Shape {
        let Some(keyword) = Keyword::named(node.name()).filter(|keyword| keyword.kind != NodeKind::Decorator)
        else {
            return self.leaf(scope, node, parent);
        };
        let (mut shape, item) = self.branch(scope, node, keyword, parent);
        if keyword.word == Word::Subtree {
            shape.children.push(self.subtree(scope, node, item));
        }
        let field = if keyword.kind == NodeKind::Composite { "children" } else { "child" };
        for child in listed(node, field) {
            shape.children.push(self.node(scope, child, Some(item)));
        }
        self.finish_branch(scope, node, keyword, &mut shape);
        shape
    }

    /// A branch with its guards and services, and its place in the outline.
    fn branch(
        &mut self,
        scope: &Scope,
        node: &Syntax,
        keyword: &Keyword,
        parent: Option<u32>,
    ) -> (Shape, u32) {
        self.check_fields(scope, node, keyword.fields());
        let item = self.describe(scope, &node.without(&NOT_IN_LABEL), keyword.kind, parent);
        self.program.items.push(Some(item));
        let kind = match keyword.word {
            Word::Sequence => Kind::Sequence,
            Word::Selector => Kind::Selector,
            Word::RandomSelector => Kind::RandomSelector,
            Word::Parallel => Kind::Parallel(self.setting(scope, node, "until").unwrap_or_default()),
            Word::Timeout => Kind::Parallel(Until::FirstEnds),
            Word::Repeat | Word::Retry => Kind::Loop {
                again_on: keyword.word == Word::Repeat,
                times: self.setting(scope, node, "times"),
            },
            Word::Invert => Kind::Map { success: false, failure: true },
            Word::ForceSuccess => Kind::Map { success: true, failure: true },
            Word::ForceFailure => Kind::Map { success: false, failure: false },
            Word::Subtree | Word::Not | Word::Any => Kind::Map { success: true, failure: false },
        };
        let mut shape = Shape::new(kind, Vec::new());
        shape.wrapper = keyword.kind == NodeKind::Wrapper;
        shape.abort = self.setting(scope, node, "abort").unwrap_or_default();
        let guards = listed(node, "when");
        shape.guards = guards.iter().filter_map(|guard| self.guard(scope, guard, item)).collect();
        shape.services =
            listed(node, "services").iter().filter_map(|each| self.service(scope, each, item)).collect();
        let name = self.setting::<String>(scope, node, "name");
        self.program.outline[item as usize].name = name.as_deref().map(Into::into);
        let title = name.or_else(|| match node.field("tree") {
            Some(tree) => tree.text().map(String::from),
            None if guards.is_empty() => None,
            None => Some(Vec::from_iter(guards.iter().map(Syntax::to_string)).join(" and ")),
        });
        self.program.outline[item as usize].title = title.map(Into::into);
        (shape, item)
    }

    fn finish_branch(&mut self, scope: &Scope, node: &Syntax, keyword: &Keyword, shape: &mut Shape) {
        match (node.field("children"), node.field("child")) {
            (Some(_), _) if keyword.kind == NodeKind::Composite && shape.children.is_empty() => {
                self.fault(scope, node, empty_composite(node));
            }
            (_, Some(child)) if keyword.kind == NodeKind::Wrapper && shape.children.len() != 1 => {
                let cure = "give it one node, such as a `Sequence` of several";
                self.fault(scope, child, Mistake::new(format!("`{}` takes one child", keyword.name), cure));
            }
            _ => {}
        }
        match keyword.word {
            Word::RandomSelector => self.set_weights(scope, node, &mut shape.children),
            Word::Timeout => {
                let seconds = self.seconds(scope, node, "seconds").unwrap_or_default();
                shape.children.push(self.deadline(seconds));
            }
            _ => {}
        }
    }

    /// The hidden second child of a `Timeout`: a wait that fails.
    fn deadline(&mut self, seconds: f64) -> Shape {
        let node = Box::new(Stored::new::<Time>(Wait::exactly(seconds), false, &mut self.program.states));
        let wait = Shape::new(Kind::Leaf { task: self.program.tasks.len() as u32 }, Vec::new());
        self.program.tasks.push(Slot { node, item: None });
        self.program.items.extend([None, None]);
        Shape::new(Kind::Map { success: false, failure: false }, vec![wait])
    }

    fn set_weights(&mut self, scope: &Scope, node: &Syntax, children: &mut [Shape]) {
        let errors_before = self.report.errors;
        let Some(weights) = self.setting::<Vec<f64>>(scope, node, "weights") else { return };
        let read_all_weights = errors_before == self.report.errors;
        scope.tree.check(node, self.report, |checks| {
            for (index, &weight) in weights.iter().enumerate() {
                checks.range(&format!("weights.{index}"), weight, 0.0..=1e12);
            }
            if read_all_weights && weights.len() != children.len() {
                let message = format!("there are {} weights for {} children", weights.len(), children.len());
                checks.error("weights", message, "give one weight for each child");
            } else if read_all_weights && weights.iter().all(|&weight| weight == 0.0) {
                checks.error(
                    "weights",
                    "every weight is zero",
                    "give at least one child a weight above zero",
                );
            }
        });
        for (child, weight) in children.iter_mut().zip(weights) {
            child.weight = weight;
        }
    }

    fn subtree(&mut self, scope: &Scope<'a>, node: &'a Syntax, item: u32) -> Shape {
        match self.open_subtree(scope, node) {
            Some(inner) if self.expands => self.root(&inner, Some(item)),
            _ => stand_in(),
        }
    }

    fn open_subtree(&mut self, scope: &Scope<'a>, node: &'a Syntax) -> Option<Scope<'a>> {
        let name = self.setting::<String>(scope, node, "tree")?;
        let library = self.names.library;
        if let Some(mistake) = library.lacks(Named::Tree, &name) {
            self.fault(scope, node.field("tree")?, mistake);
        }
        let tree = library.named(Named::Tree).get(&name)?;
        let uses = self.uses.entry(format!("{}{name}", scope.path)).or_default();
        *uses += 1;
        let path = if *uses == 1 {
            format!("{}{name}/", scope.path)
        } else {
            format!("{}{name}#{uses}/", scope.path)
        };
        Some(Scope::open(
            tree,
            path,
            Some((scope, node.field("with"))),
            self.names,
            &mut self.program.keys,
            self.report,
        ))
    }
}

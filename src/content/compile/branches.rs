//! Composites, wrappers and subtrees, in terms of the structural core.

use std::ops::Bound::Included;

use super::settings::Moment;
use super::{Compiler, empty_composite, stand_in};
use crate::base::Time;
use crate::blackboard::{Param, ParamType, Source};
use crate::content::language::{Keyword, Word, listed};
use crate::content::scope::Scope;
use crate::nodes::{Built, Wait, for_each};
use crate::npc::{AskForSlot, AwaitSlot, NodeKind, OnExit, Sharers, Stored, Timeout};
use crate::rules::Named;
use crate::syntax::{Mistake, Syntax};
use crate::tree::{Abort, Kind, Shape, Until};

const NOT_IN_LABEL: [&str; 6] = ["children", "child", "when", "services", "name", "then"];

impl<'a> Compiler<'a, '_> {
    pub(super) fn node(&mut self, scope: &Scope<'a>, node: &'a Syntax, parent: Option<u32>) -> Shape {
        let Some(keyword) = self.keyword(node).filter(|keyword| keyword.kind != NodeKind::Decorator) else {
            self.inner_guards = Default::default();
            return self.leaf(scope, node, parent);
        };
        let outer_timeout = self.timeout;
        let outer_service_keys = self.service_keys.len();
        let (outer_scope, outer_timers) = (self.pick_scope, self.timers.clone());
        let number = self.items.len() as u32;
        let (mut shape, item) = self.branch(scope, node, keyword, parent);
        if !shape.wrapper {
            self.timers.clear();
        }
        if self.is_scored(scope, node, parent) {
            self.score_branch(scope, node, item, &mut shape);
        }
        let (weights, seconds, slots) = self.read_on_entry(&mut shape, item, |compiler, shape| {
            let weights = compiler.read_weights(scope, node, keyword);
            let seconds = compiler.read_own_numbers(scope, node, keyword, shape);
            (weights, seconds, compiler.read_own(scope, node, keyword, "slots"))
        });
        match keyword.word {
            Word::UtilitySelector => shape.count_from = self.margin(scope, node, keyword, item),
            Word::Subtree => self.subtree(scope, node, &mut shape, item),
            Word::Finally => {
                let routine = self.routine(scope, node, &[], None, Some(item));
                self.add_hidden_guard(&mut shape, Built::Guard(Box::new(OnExit(Some(routine)))), item);
            }
            Word::Claim => self.claim(scope, node, slots.unwrap_or(1.into()), &mut shape, item),
            Word::ForEach => self.list_actors(scope, node, &mut shape, item),
            Word::Timeout => {
                self.timeout = Some(self.program.timeouts.len() as u32);
                self.program.timeouts.push(Timeout { clock: 0, outer: outer_timeout });
            }
            _ => {}
        }

        let field = if keyword.kind == NodeKind::Composite { "children" } else { "child" };
        let children = listed(node, field);
        let mut leash_parts = Vec::new();
        for (index, child) in children.iter().enumerate() {
            let has_sequel = keyword.word == Word::Parallel
                || (keyword.word == Word::Sequence && index + 1 < children.len());
            self.pick_scope = if has_sequel { Some(number) } else { outer_scope };
            let before = (self.leash_tests, self.ways_home);
            let first_task = self.program.tasks.len();
            shape.children.push(self.node(scope, child, Some(item)));
            if keyword.word == Word::UtilitySelector {
                self.require_score(scope, child);
            }
            // With nothing to follow it anywhere, a pick ends with its own branch.
            if self.pick_scope.is_none()
                && matches!(shape.children.last(), Some(Shape { kind: Kind::Leaf { .. }, .. }))
            {
                self.program.tasks[first_task..].iter_mut().for_each(|task| task.scope = number);
            }
            leash_parts.push((self.leash_tests > before.0, self.ways_home > before.1));
        }
        if keyword.word == Word::Parallel && self.is_root(item) && leash_parts.contains(&(true, true)) {
            for (child, parts) in shape.children.iter_mut().zip(leash_parts) {
                child.awaits_reset = parts == (false, false);
            }
        }
        (self.pick_scope, self.timers) = (outer_scope, outer_timers);
        self.check_children(scope, node, keyword, &shape);
        for (child, weight) in shape.children.iter_mut().zip(&weights) {
            child.weight = weight.fixed().copied().unwrap_or(1.0);
            child.weight_from = hidden_key(weight);
        }
        let timeout = std::mem::replace(&mut self.timeout, outer_timeout);
        if let Some(timeout) = timeout.filter(|_| keyword.word == Word::Timeout) {
            shape.children.push(self.deadline(timeout, seconds));
        }
        self.service_keys.truncate(outer_service_keys);
        self.chain_branch(&mut shape);
        shape
    }

    /// Whether an item is the tree's root, or has only wrappers above it.
    fn is_root(&self, item: u32) -> bool {
        let outline = &self.program.outline;
        let mut above =
            std::iter::successors(outline[item as usize].parent, |&item| outline[item as usize].parent);
        !self.in_routine && above.all(|item| outline[item as usize].kind == NodeKind::Wrapper)
    }

    /// A branch with its guards and services, and its place in the outline.
    fn branch(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        keyword: &Keyword,
        parent: Option<u32>,
    ) -> (Shape, u32) {
        self.check_fields(scope, node, &keyword.settings);
        let item = self.describe(scope, &node.without(&NOT_IN_LABEL), keyword.kind, parent);
        self.items.push(Some(item));
        let kind = match keyword.word {
            Word::Sequence | Word::Claim => Kind::Sequence,
            Word::Selector => Kind::Selector,
            Word::RandomSelector => Kind::RandomSelector,
            Word::UtilitySelector => Kind::Utility,
            Word::Parallel => Kind::Parallel(Until::AllSucceed),
            Word::Timeout => Kind::Parallel(Until::FirstEnds),
            Word::Repeat | Word::Retry => Kind::Loop { again_on: keyword.word == Word::Repeat, times: None },
            Word::Invert => Kind::Map { success: false, failure: true },
            Word::ForceSuccess => Kind::Map { success: true, failure: true },
            Word::ForceFailure => Kind::Map { success: false, failure: false },
            _ => Kind::Map { success: true, failure: false },
        };
        if matches!(keyword.word, Word::Repeat | Word::Retry | Word::Timeout | Word::Claim) {
            self.refuse_in_routine(scope, node);
        }
        let mut shape = Shape::new(kind, Vec::new());
        shape.wrapper = keyword.kind == NodeKind::Wrapper;
        let abort = self.setting(scope, node, "abort");
        shape.abort = abort.unwrap_or_default();
        shape.uninterruptible = self.setting(scope, node, "interruptible") == Some(false);
        let guards = listed(node, "when");
        shape.guards = self.guards(scope, guards, item, abort);
        shape.spares_own_acts = abort.is_none() && !guards.is_empty() && !self.in_routine;
        shape.services =
            listed(node, "services").iter().filter_map(|each| self.service(scope, each, item)).collect();

        let name = self.setting::<String>(scope, node, "name");
        let title = name.clone().or_else(|| match node.field("tree") {
            Some(tree) => tree.text().map(String::from),
            None if guards.is_empty() => None,
            None => Some(Vec::from_iter(guards.iter().map(Syntax::to_string)).join(" and ")),
        });
        let described = &mut self.program.outline[item as usize];
        described.name = name.map(Into::into);
        described.title = title.map(Into::into);
        described.is_uninterruptible = shape.uninterruptible;
        (shape, item)
    }

    /// Reads a loop's `times` and a parallel's `until` into the shape. Returns a timeout's `seconds`.
    fn read_own_numbers(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        keyword: &Keyword,
        shape: &mut Shape,
    ) -> Param<f64> {
        match (keyword.word, &mut shape.kind) {
            (Word::Timeout, _) => return self.read_own(scope, node, keyword, "seconds").unwrap_or_default(),
            (_, Kind::Loop { times, .. }) => {
                if let Some(count) = self.read_own::<u32>(scope, node, keyword, "times") {
                    *times = Some(count.fixed().copied().unwrap_or(1));
                    shape.count_from = hidden_key(&count);
                }
            }
            (_, Kind::Parallel(until)) => {
                match node.field("until").filter(|until| until.name() == "Succeed").map(Syntax::args) {
                    Some([only]) => {
                        let allowed = (Included(1.0), Included(listed(node, "children").len().max(1) as f64));
                        let count = self
                            .read_number::<u32>(scope, node, "until", &only.value, allowed, Moment::Start)
                            .unwrap_or_default();
                        *until = Until::Succeed(count.fixed().copied().unwrap_or(1));
                        shape.count_from = hidden_key(&count);
                    }
                    _ => *until = self.setting(scope, node, "until").unwrap_or_default(),
                }
            }
            _ => {}
        }
        Param::default()
    }

    fn read_weights(&mut self, scope: &Scope<'a>, node: &Syntax, keyword: &Keyword) -> Vec<Param<f64>> {
        if keyword.word != Word::RandomSelector
            || self.setting::<Vec<serde::de::IgnoredAny>>(scope, node, "weights").is_none()
        {
            return Vec::new();
        }
        let Some(list) = node.field("weights").map(Syntax::unwrapped) else { return Vec::new() };
        let read = |index| {
            let (path, allowed) = (format!("weights.{index}"), keyword.setting("weights")?.bounds());
            self.read_number(scope, node, &path, list.element(index)?, allowed, Moment::Start)
        };
        let weights: Vec<Option<Param<f64>>> = (0..list.len()).map(read).collect();
        let Some(weights) = weights.into_iter().collect::<Option<Vec<_>>>() else { return Vec::new() };
        let children = listed(node, "children").len();
        scope.tree.check(node, self.report, |checks| {
            if weights.len() != children {
                let message = format!("there are {} weights for {children} children", weights.len());
                checks.error("weights", message, "give one weight for each child");
            } else if weights.iter().all(|weight| weight.fixed() == Some(&0.0)) {
                checks.error(
                    "weights",
                    "every weight is zero",
                    "give at least one child a weight above zero",
                );
            }
        });
        weights
    }

    fn check_children(&mut self, scope: &Scope, node: &Syntax, keyword: &Keyword, shape: &Shape) {
        match (node.field("children"), node.field("child")) {
            (Some(_), _) if keyword.kind == NodeKind::Composite && shape.children.is_empty() => {
                self.fault(scope, node, empty_composite(node))
            }
            (_, Some(child))
                if keyword.kind == NodeKind::Wrapper
                    && keyword.word != Word::Subtree
                    && listed(node, "child").len() != 1 =>
            {
                let cure = "give it one node, such as a `Sequence` of several";
                self.fault(scope, child, Mistake::new(format!("`{}` takes one child", keyword.name), cure));
            }
            _ => {}
        }
    }

    /// Adds a guard that is asked only on entry. What it does is recorded against the branch itself.
    fn add_hidden_guard(&mut self, shape: &mut Shape, guard: Built, item: u32) {
        let Built::Guard(guard) = guard else { return };
        if shape.guards.is_empty() {
            shape.abort = Abort::Never;
        }

        shape.guards.push(self.add_guard(guard, Some(item), self.items.len() as u32 - 1));
    }

    fn list_actors(&mut self, scope: &Scope<'a>, node: &Syntax, shape: &mut Shape, item: u32) {
        self.in_when = true;
        let list = self.make(scope, &node.without(&["child"]), NodeKind::Wrapper, &for_each::recipe().make);
        self.in_when = false;
        let Some(list) = list else { return };
        shape.kind = Kind::ForEach { guard: self.program.guards.len() as u32 };
        // Its child's guards are about an actor that is not in the key until it runs.
        shape.wrapper = false;
        self.timers.clear();
        self.add_hidden_guard(shape, list, item);
    }

    /// A `Claim` is a sequence of a hidden wait for the answer, and its child.
    fn claim(&mut self, scope: &Scope<'a>, node: &Syntax, slots: Param<u32>, shape: &mut Shape, item: u32) {
        let name = self.program.outline[item as usize].name.clone().unwrap_or_default();
        let among: Sharers = self.setting(scope, node, "among").unwrap_or_default();
        let ask = Stored::new::<()>(
            AskForSlot { name: name.clone(), slots, among },
            false,
            &mut self.program.states,
        );
        self.add_hidden_guard(shape, Built::Guard(Box::new(ask)), item);
        let wait = Stored::new::<()>(AwaitSlot(name), false, &mut self.program.states);
        let mut wait = self.add_task(Box::new(wait), None);
        // The child's guards are observed through it.
        wait.wrapper = true;
        shape.children.push(wait);
    }

    /// The hidden second child of a `Timeout`: a wait that fails.
    fn deadline(&mut self, timeout: u32, seconds: Param<f64>) -> Shape {
        self.program.timeouts[timeout as usize].clock = self.program.states.len();
        let clock = Stored::new::<Time>(Wait::exactly(seconds), false, &mut self.program.states);
        self.items.push(None);
        Shape::new(Kind::Map { success: false, failure: false }, vec![self.add_task(Box::new(clock), None)])
    }

    fn subtree(&mut self, scope: &Scope<'a>, node: &'a Syntax, shape: &mut Shape, item: u32) {
        let Some(inner) =
            self.open_subtree(scope, node).filter(|inner| self.expands && self.may_copy(inner.tree))
        else {
            return shape.children.push(stand_in());
        };
        self.read_on_entry(shape, item, |compiler, _| compiler.plan_computed_keys(scope, &inner));
        shape.children.push(self.root(&inner, Some(item)));
        if inner.tree.syntax.field("on").is_some() {
            self.reacting_subtrees.push_back(inner);
        }
    }

    /// Has the varying settings that `read` finds worked out when the branch is entered.
    fn read_on_entry<R>(
        &mut self,
        shape: &mut Shape,
        item: u32,
        read: impl FnOnce(&mut Self, &mut Shape) -> R,
    ) -> R {
        let first_param = self.program.params.len();
        let (settings, mut keys) = self.noting_keys(|compiler| read(compiler, shape));
        let params = first_param..self.program.params.len();
        if !params.is_empty() {
            keys.writes = self.program.params[params.clone()].iter().map(|plan| plan.key).collect();
            self.guard_keys.insert(self.program.guards.len() as u32, keys);
            let guard = Built::Guard(Box::new(OnExit(None))).with_params(params);
            self.add_hidden_guard(shape, guard, item);
        }
        settings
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
            &mut self.keys,
            self.report,
        ))
    }
}

fn hidden_key<T: ParamType>(param: &Param<T>) -> Option<u32> {
    if let Source::Varying(key) = &param.0 { Some(key.index) } else { None }
}

//! Tasks, guards and services, made by the registry.

use super::{Compiler, fingerprint, stand_in, unknown_field};
use crate::base::checks::{Checks, Role};

use crate::base::suggest::nearest;
use crate::base::time::nanos;
use crate::content::language::{KEYWORDS, Keyword, SERVICE_FIELDS, SERVICE_INTERVAL, Word, operands};
use crate::content::scope::Scope;
use crate::nodes::Built;
use crate::npc::{AnyGuard, AnyTask, Negated, NodeKind, OneOf, Slot, TaskOfGuard};
use crate::syntax::{De, Mistake, Syntax, read_all};
use crate::tree::{Guard, Kind, Service, Shape};

impl Compiler<'_, '_> {
    pub(super) fn leaf(&mut self, scope: &Scope, node: &Syntax, parent: Option<u32>) -> Shape {
        let task = self.program.tasks.len() as u32;
        let built: Option<Box<dyn AnyTask>> = match self.kind_of(node) {
            Some(NodeKind::Decorator) => {
                self.condition(scope, node).map(|guard| Box::new(TaskOfGuard(guard)) as _)
            }
            _ => match self.build(scope, node, NodeKind::Task) {
                Some(Built::Task(task)) => Some(task),
                _ => None,
            },
        };
        let Some(built) = built else { return stand_in() };
        let item = Some(self.describe(scope, node, NodeKind::Task, parent));
        self.program.items.push(item);
        self.program.tasks.push(Slot { node: built, item });
        Shape::new(Kind::Leaf { task }, Vec::new())
    }

    pub(super) fn guard(&mut self, scope: &Scope, node: &Syntax, branch: u32) -> Option<Guard> {
        let built = self.condition(scope, node)?;
        let item = Some(self.describe(scope, node, NodeKind::Decorator, Some(branch)));
        let guard = Guard { id: self.program.guards.len() as u32, steady: built.is_steady() };
        self.program.guards.push(Slot { node: built, item });
        Some(guard)
    }

    pub(super) fn service(&mut self, scope: &Scope, node: &Syntax, branch: u32) -> Option<Service> {
        let interval = nanos(self.seconds(scope, node, "interval").unwrap_or(SERVICE_INTERVAL));
        let deviation = nanos(self.seconds(scope, node, "deviation").unwrap_or_default());
        let settings = node.without(&SERVICE_FIELDS.map(|(name, _)| name));
        let Built::Service { node: built, on_wake } = self.build(scope, &settings, NodeKind::Service)? else {
            return None;
        };
        let item = Some(self.describe(scope, node, NodeKind::Service, Some(branch)));
        let id = self.program.services.len() as u32;
        self.program.services.push(Slot { node: built, item });
        Some(Service { id, interval, deviation, on_wake: on_wake || interval == 0 })
    }

    fn condition(&mut self, scope: &Scope, node: &Syntax) -> Option<Box<dyn AnyGuard>> {
        let Some(keyword) = Keyword::named(node.name()).filter(|keyword| keyword.kind == NodeKind::Decorator)
        else {
            let Built::Guard(guard) = self.build(scope, node, NodeKind::Decorator)? else { return None };
            return Some(guard);
        };
        let fields = keyword.fields().map(|(name, _)| name);
        for arg in node.args() {
            let is_known = arg.label.is_empty() || fields.clone().any(|field| *field == *arg.label);
            if !is_known {
                let mistake = Mistake::unknown("field", &arg.label, fields.clone());
                scope.tree.report([mistake.at(arg.span)], self.report);
            }
        }
        // Build every operand before giving up, so that all their mistakes are reported.
        let inner: Vec<_> = operands(node).map(|operand| self.condition(scope, operand)).collect();
        let mut inner = inner.into_iter().collect::<Option<Vec<_>>>()?;
        let mistake = match (keyword.word, inner.len()) {
            (Word::Not, 1) => return Some(Box::new(Negated(inner.remove(0)))),
            (Word::Not, _) => Mistake::new("`Not` takes one decorator", "write it as `Not(HasThreat)`"),
            (_, 0) => Mistake::new("this `Any` is empty", "write it as `Any([HasThreat, IsLeashing])`"),
            _ => return Some(Box::new(OneOf(inner))),
        };
        self.fault(scope, node, mistake);
        None
    }

    fn kind_of(&self, node: &Syntax) -> Option<NodeKind> {
        let keyword = Keyword::named(node.name()).map(|keyword| keyword.kind);
        keyword.or_else(|| self.registry.0.get(node.name()).map(|recipe| recipe.kind))
    }

    /// Makes a registered node of the wanted kind, and reports all that is wrong with it.
    fn build(&mut self, scope: &Scope, node: &Syntax, wanted: NodeKind) -> Option<Built> {
        if self.kind_of(node) != Some(wanted) {
            self.report.has_unknown_node |= self.kind_of(node).is_none() && !node.name().is_empty();
            if !self.report.is_full() {
                self.fault(scope, node, self.unknown_or_misplaced(node, wanted));
            }
            return None;
        }
        let make = &self.registry.0.get(node.name())?.make;
        let mut checks = Checks::default();
        let mut mistakes = Vec::new();
        let states_before = self.program.states.len();
        let built = read_all(node, &mut mistakes, |settings| {
            make(De::new(settings, scope).contents(), &mut checks, &mut self.program.states)
        });
        for plan in &mut self.program.states[states_before..] {
            fingerprint::identify(plan, &scope.path, node);
        }
        for mistake in &mut mistakes {
            improve_field_advice(node, wanted, mistake);
        }
        scope.tree.report(mistakes, self.report);
        let (built, settings) = built?;
        if checks.roles.contains(&Role::NeverFails) {
            self.infallible.insert(self.program.tasks.len() as u32);
        }
        checks.roles.retain(|role| !self.program.roles.contains(role));
        self.program.roles.append(&mut checks.roles);
        self.kept_keys.append(&mut checks.kept_keys);
        // A key whose declaration was a mistake has no true type to check against.
        if !scope.names_broken_key(&settings) {
            scope.tree.check(&settings, self.report, |found| found.findings = checks.findings);
        }
        Some(built)
    }

    /// The mistake of a node that is unknown, or in the wrong place.
    fn unknown_or_misplaced(&self, node: &Syntax, wanted: NodeKind) -> Mistake {
        let name = node.name();
        let (noun, cure) = match self.kind_of(node) {
            None if name.is_empty() => {
                let cure = node
                    .text()
                    .map_or("write a node's name here".into(), |text| format!("write it bare: {text}"));
                return Mistake::new("expected a node", cure);
            }
            None => {
                let known = self
                    .registry
                    .0
                    .keys()
                    .map(String::as_str)
                    .chain(KEYWORDS.iter().map(|keyword| keyword.name));
                let advice =
                    "`aggro nodes` lists the built-in nodes; a game's own must be in the loader's registry";
                let cure = nearest(name, known)
                    .map_or(advice.into(), |nearest| format!("did you mean `{nearest}`?"));
                return Mistake::new(format!("unknown node `{name}`"), cure);
            }
            Some(NodeKind::Service) => ("service", "move it to a composite's `services`"),
            Some(NodeKind::Decorator) => ("decorator", "move it to `when` or `children`"),
            Some(NodeKind::Task) => ("task", "move it to `children`"),
            Some(NodeKind::Composite) => ("composite", "move it to `children`"),
            Some(NodeKind::Wrapper) => ("wrapper", "move it to `children`"),
        };
        let expected = match wanted {
            NodeKind::Service => "`services` takes services",
            NodeKind::Decorator => "a guard must be a decorator",
            _ => "a child must be a task, a decorator or a branch",
        };
        Mistake::new(format!("`{name}` is a {noun}, in the wrong place: {expected}"), cure)
    }
}

/// Improves the advice for an unknown field that belongs to the language, such as a misspelt `interval` or
/// a `when` on a task. The node's own type knows nothing of those.
fn improve_field_advice(node: &Syntax, kind: NodeKind, mistake: &mut Mistake) {
    let Some(label) = node.args().iter().find(|arg| Some(arg.span) == mistake.span).map(|arg| &*arg.label)
    else {
        return;
    };
    let shared = SERVICE_FIELDS.map(|(name, _)| name);
    let meant_shared =
        kind == NodeKind::Service && nearest(label, shared).is_some() && !mistake.cure.ends_with('?');
    if mistake.message.starts_with("unknown field")
        && (meant_shared || matches!(label, "when" | "abort" | "services"))
    {
        mistake.cure = unknown_field(node, label, shared.into_iter()).cure;
    }
}

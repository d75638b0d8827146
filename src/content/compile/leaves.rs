//! Tasks, guards and services, made by the registry.

use std::ops::Bound::{Included, Unbounded};

use super::settings::{Moment, Read};
use super::{Compiler, fingerprint, stand_in, unknown_field};
use crate::base::{Checks, Note, Role, nanos, nearest};
use crate::blackboard::{Key, Param};
use crate::content::language::{KEYWORDS, SERVICE_FIELDS, SERVICE_INTERVAL, Word, operands};
use crate::content::scope::Scope;
use crate::nodes::{Built, Maker};
use crate::npc::{AnyGuard, AnyTask, Junction, Negated, NodeKind, Slot, Stored, TaskOfGuard};
use crate::syntax::{Arg, De, Form, Mistake, Syntax};
use crate::tree::{Kind, Service, Shape};

impl<'a> Compiler<'a, '_> {
    pub(super) fn leaf(&mut self, scope: &Scope<'a>, node: &Syntax, parent: Option<u32>) -> Shape {
        if self.kind_of(node) == Some(NodeKind::Decorator) {
            let Some(guard) = self.condition(scope, node) else { return stand_in() };
            let item = Some(self.describe(scope, node, NodeKind::Task, parent));
            let guard = self.add_guard(guard, item, self.pick_scope.unwrap_or_default());
            self.program.guards[guard.id as usize].is_roll = !guard.steady;
            return Shape {
                clock: guard.is_timer.then_some(guard.id),
                ..self.add_task(Box::new(TaskOfGuard(guard.id)), item)
            };
        }
        let Some(Built::Task(task)) = self.build(scope, node, NodeKind::Task) else { return stand_in() };
        let item = self.describe(scope, node, NodeKind::Task, parent);
        let shape = self.add_task(task, Some(item));
        if let Some(task) =
            self.program.tasks.last_mut().filter(|_| self.gait.style.is_some() || self.gait.keeps_facing)
        {
            task.gait = Some(Box::new(self.gait));
        }
        shape
    }

    /// `item` is `None` for a task that the language adds itself.
    pub(super) fn add_task(&mut self, node: Box<dyn AnyTask>, item: Option<u32>) -> Shape {
        let task = self.program.tasks.len() as u32;
        self.items.push(item);
        self.program.tasks.push(Slot {
            timeout: self.timeout,
            ..Slot::new(node, item, self.pick_scope.unwrap_or_default())
        });
        Shape::new(Kind::Leaf { task }, Vec::new())
    }

    pub(super) fn service(&mut self, scope: &Scope<'a>, node: &Syntax, branch: u32) -> Option<Service> {
        let timing = [("interval", SERVICE_INTERVAL), ("deviation", 0.0)].map(|(field, usual)| {
            let read =
                |part| self.read_number(scope, node, field, part, (Included(0.0), Unbounded), Moment::Start);
            node.field(field).and_then(read).unwrap_or(Param::from(usual))
        });
        let settings = node.without(&SERVICE_FIELDS);
        let Built::Service { node: built, on_wake } = self.build(scope, &settings, NodeKind::Service)? else {
            return None;
        };
        let item = self.describe(scope, node, NodeKind::Service, Some(branch));
        let id = self.program.services.len() as u32;
        self.program.services.push(Slot::new(built, Some(item), 0));
        if let [Some(&interval), Some(&deviation)] = timing.each_ref().map(Param::fixed) {
            let interval = nanos(interval);
            return Some(Service {
                id,
                interval,
                deviation: nanos(deviation),
                on_wake: on_wake || interval == 0,
                varies: false,
            });
        }
        self.program.timings.insert(id, timing);
        Some(Service { id, interval: 0, deviation: 0, on_wake, varies: true })
    }

    pub(super) fn condition(&mut self, scope: &Scope<'a>, node: &Syntax) -> Option<Box<dyn AnyGuard>> {
        let Some(keyword) = self.keyword(node).filter(|keyword| keyword.kind == NodeKind::Decorator) else {
            let Built::Guard(guard) = self.build(scope, node, NodeKind::Decorator)? else { return None };
            return Some(guard);
        };
        if keyword.word == Word::If {
            return self.if_guard(scope, node);
        }
        let fields = keyword.settings.iter().map(|setting| setting.name.as_str());
        for arg in node.args() {
            let is_known = arg.label.is_empty() || fields.clone().any(|field| *field == *arg.label);
            if !is_known {
                let mistake = Mistake::unknown("field", &arg.label, fields.clone());
                scope.tree.report([mistake.at(arg.span)], self.report);
            }
        }
        // Build every operand before giving up, so that all their mistakes are reported.
        let inner: Vec<_> = operands(node).map(|operand| self.condition_with_keys(scope, operand)).collect();
        let inner = inner.into_iter().collect::<Option<Vec<_>>>()?;
        let mut inner = if keyword.word == Word::All {
            self.chain(inner)
        } else {
            inner.into_iter().map(|(guard, _)| guard).collect()
        };
        let name = &keyword.name;
        let mistake = match (keyword.word, inner.len()) {
            (Word::Not, 1) => return Some(Box::new(Negated(inner.remove(0)))),
            (Word::Not, _) => Mistake::new("`Not` takes one decorator", "write it as `Not(HasThreat)`"),
            (_, 0) => Mistake::new(
                format!("this `{name}` is empty"),
                format!("write it as `{name}([HasThreat, IsLeashing])`"),
            ),
            (word, _) => return Some(self.junction(scope, node, word == Word::Any, inner)),
        };
        self.fault(scope, node, mistake);
        None
    }

    fn junction(
        &mut self,
        scope: &Scope,
        node: &Syntax,
        decided_by: bool,
        inner: Vec<Box<dyn AnyGuard>>,
    ) -> Box<dyn AnyGuard> {
        let states = &mut self.program.states;
        let first = states.len();
        let operands =
            inner.into_iter().map(|guard| Stored::new::<Option<bool>>(guard, false, states)).collect();
        fingerprint::identify(&mut states[first..], &scope.path, node);
        Box::new(Junction { decided_by, operands })
    }

    pub(super) fn kind_of(&self, node: &Syntax) -> Option<NodeKind> {
        let keyword = self.keyword(node).map(|keyword| keyword.kind);
        keyword.or_else(|| self.registry.0.get(node.name()).map(|recipe| recipe.kind))
    }

    /// Makes a registered node of the wanted kind, and reports all that is wrong with it.
    fn build(&mut self, scope: &Scope<'a>, node: &Syntax, wanted: NodeKind) -> Option<Built> {
        if self.kind_of(node) != Some(wanted) {
            self.report.has_unknown_node |= self.kind_of(node).is_none() && !node.name().is_empty();
            if !self.report.is_full() {
                self.fault(scope, node, self.unknown_or_misplaced(node, wanted));
            }
            return None;
        }
        let recipe = self.registry.0.get(node.name())?;
        if recipe.is_fake {
            self.names.used_nodes.borrow_mut().insert(node.name().into());
        }
        let Some(key) = self.candidate.as_deref().filter(|_| {
            node.field("target_key").is_none()
                && recipe.settings().iter().any(|each| each.name == "target_key")
        }) else {
            return self.make(scope, node, wanted, &recipe.make);
        };
        let span = node.head();
        let mut args = node.without(&["target_key"]).args().to_vec();
        args.push(Arg::new("target_key", Syntax { span, form: Form::Text(key.into()) }));
        self.make(scope, &Syntax::group(node.name(), args, node.span), wanted, &recipe.make)
    }

    /// Makes a node from its settings, and takes in what it says of itself.
    pub(super) fn make(
        &mut self,
        scope: &Scope<'a>,
        node: &Syntax,
        kind: NodeKind,
        make: &Maker,
    ) -> Option<Built> {
        let moment = if kind == NodeKind::Decorator { Moment::Asking } else { Moment::Start };
        let mut built = None;
        let mut build = |de: De, checks: &mut Checks, states: &mut Vec<_>| {
            built = Some(make(de.contents(), checks, states)?);
            Ok(())
        };
        let improve = |mistake: &mut Mistake| improve_field_advice(node, kind, mistake);
        let Read { mut checks, params } =
            self.read_settings(scope, node, node, moment, &mut build, &improve)?;
        if checks.roles.contains(&Role::NeverFails) && params.is_empty() {
            self.infallible.insert(self.program.tasks.len() as u32);
        }
        if checks.roles.contains(&Role::TakesTime) {
            self.refuse_in_routine(scope, node);
        }
        let written = checks.notes.iter().filter(|(_, note)| *note == Note::Written).map(|&(key, _)| key);
        if kind == NodeKind::Service {
            self.program.serves_target |= written.clone().any(|key| key == Key::TARGET.index);
            self.service_keys.extend(written);
        } else if !self.in_routine {
            // A guard is made just after its branch has been numbered, and a leaf just before it is.
            let number = self.items.len() as u32 - u32::from(self.in_when);
            self.program.picks.extend(written.map(|key| (number, key)));
        }
        self.gait = checks.gait;
        self.program.minds_victims |= checks.minds_victims;
        self.leash_tests += u32::from(checks.roles.contains(&Role::ServesLeash));
        self.ways_home +=
            u32::from(checks.roles.iter().any(|role| matches!(role, Role::ReturnsHome | Role::WalksRoute)));
        checks.roles.retain(|role| !self.program.roles.contains(role));
        self.program.roles.append(&mut checks.roles);
        self.program.awaited.append(&mut checks.signals);
        self.program.summons.append(&mut checks.summons);
        self.program.chases.append(&mut checks.chases);
        self.program.attacks.append(&mut checks.attacks);
        for (setting, path) in &checks.paths {
            if let Some(mistake) = self.names.library.lacks_path(path) {
                self.fault(scope, node.field(setting).unwrap_or(node), mistake);
            }
        }
        Some(built?.with_params(params))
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
                let keywords = KEYWORDS.iter().map(|keyword| &keyword.name);
                let known = self.registry.0.keys().chain(keywords).map(String::as_str);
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
    let Some(own) = mistake.known_fields else { return };
    let shared = SERVICE_FIELDS;
    let meant_shared = kind == NodeKind::Service
        && nearest(label, shared).is_some()
        && nearest(label, own.iter().copied()).is_none();
    if meant_shared || super::BRANCH_FIELDS.contains(&label) {
        mistake.cure = unknown_field(node, label, shared.into_iter()).0.cure;
    }
}

//! Reactions, and the other sequences that get one think.

use super::Compiler;
use super::settings::Moment;
use crate::base::{Actor, Checks, Signal};
use crate::blackboard::{Key, Value};
use crate::content::language::{REACTION_FIELDS, listed};
use crate::content::scope::Scope;
use crate::npc::{NodeKind, Reaction, Routine};
use crate::syntax::{Arg, De, Mistake, Syntax};
use crate::tree::{Abort, Kind, Shape};

/// What a reaction says besides its nodes.
#[derive(serde::Deserialize)]
struct Trigger {
    signal: Option<Signal>,
    at: Option<Key<[f32; 3]>>,
    who: Option<Key<Option<Actor>>>,
    value: Option<Key<Value>>,
}

/// A reaction's `every`, `first` and `chance`, as the guards that they stand for.
fn pacing_guards(reaction: &Syntax) -> Vec<Syntax> {
    let guard = |node: &str, fields: &[(&str, &str)]| {
        let span = reaction.field(fields[0].0)?.span;
        let args = fields.iter().filter_map(|&(field, setting)| {
            reaction.field(field).map(|value| Arg::new(setting, value.clone()))
        });
        Some(Syntax::group(node, args.collect(), span))
    };
    let timer = guard("Every", &[("every", "seconds"), ("first", "first")]);
    timer.into_iter().chain(guard("Chance", &[("chance", "probability")])).collect()
}

impl<'a> Compiler<'a, '_> {
    /// Compiles the `on` of the scope's tree or definition.
    pub(super) fn reactions(&mut self, scope: &Scope<'a>) {
        for reaction in listed(&scope.tree.syntax, "on") {
            if reaction.args().is_empty() {
                self.fault(
                    scope,
                    reaction,
                    Mistake::new("expected a reaction", "write it as `(signal: Died, then: [...])`"),
                );
                continue;
            }
            self.check_fields(scope, reaction, &REACTION_FIELDS);
            let head = reaction.without(&["when", "then", "every", "first", "chance"]);
            let mut trigger = None;
            let mut make = |de: De, checks: &mut Checks, _: &mut Vec<_>| {
                let Trigger { signal, at, who, value } = trigger.insert(de.contents().read()?);
                if let Some(signal) = signal {
                    checks.receives(signal, *who, *value);
                    checks.receives_place(signal, *at);
                }
                Ok(())
            };
            self.read_settings(scope, &head, &head, Moment::Start, &mut make, &|_| {});
            self.check_trigger(scope, reaction);
            let title =
                match (trigger.as_ref().and_then(|trigger| trigger.signal.as_ref()), reaction.field("every"))
                {
                    (Some(signal), _) => Some(format!("on {signal}")),
                    (None, every) => every.map(|seconds| format!("every {seconds}")),
                };
            let guards = [listed(reaction, "when"), &pacing_guards(reaction)].concat();
            let routine = self.routine(scope, reaction, &guards, title, None);
            if let Some(Trigger { signal, at, who, value }) = trigger {
                self.program.reactions.push(Reaction {
                    signal,
                    keys: crate::npc::MessageKeys { who, value, at },
                    routine,
                });
            }
        }
    }

    fn check_trigger(&mut self, scope: &Scope, reaction: &Syntax) {
        let (is_timed, strays) = match (reaction.field("signal"), reaction.field("every")) {
            (Some(_), _) => (false, &["every", "first"][..]),
            (None, Some(_)) => (true, &["who", "value", "at"][..]),
            // A misspelt field has been reported.
            _ if reaction
                .args()
                .iter()
                .any(|arg| REACTION_FIELDS.iter().all(|field| *field.name != *arg.label)) =>
            {
                return;
            }
            _ => {
                let cure = "add `signal: Died`, or for a timer `every: 5`";
                return self.fault(scope, reaction, Mistake::new("missing field `signal`", cure));
            }
        };
        for (name, stray) in strays.iter().filter_map(|&name| Some((name, reaction.field(name)?))) {
            let message =
                format!("a reaction to {} has no `{name}`", if is_timed { "a timer" } else { "a signal" });
            self.fault(scope, stray, Mistake::new(message, "remove it, or write two reactions"));
        }
    }

    /// The `then` of `owner`, as a sequence behind these guards.
    pub(super) fn routine(
        &mut self,
        scope: &Scope<'a>,
        owner: &'a Syntax,
        guards: &[Syntax],
        title: Option<String>,
        parent: Option<u32>,
    ) -> Routine {
        let outer_items = std::mem::take(&mut self.items);
        let outer_timeout = self.timeout.take();
        let was_in_routine = std::mem::replace(&mut self.in_routine, true);

        let item =
            self.describe(scope, &Syntax::group("then", Vec::new(), owner.span), NodeKind::Composite, parent);
        if let Some(title) = title {
            let described = &mut self.program.outline[item as usize];
            described.label = title.into();
            described.title = Some(described.label.clone());
        }
        self.items.push(Some(item));
        let mut shape = Shape::new(Kind::Sequence, Vec::new());
        shape.abort = Abort::Never;
        let outer_timers = std::mem::take(&mut self.timers);
        shape.guards = self.guards(scope, guards, item, None);
        self.timers.clear();
        let is_timed = owner.field("every").is_some();
        self.items.extend(std::iter::repeat_n(None, if is_timed { 2 } else { 0 }));
        shape.children =
            listed(owner, "then").iter().map(|node| self.node(scope, node, Some(item))).collect();
        if let Some(then) = owner.field("then").filter(|_| shape.children.is_empty()) {
            self.fault(scope, then, Mistake::new("this `then` is empty", "give it at least one node"));
        }
        if is_timed {
            // It has had its turn however it ends, or a failure would repeat it at every think.
            let steps = Shape::new(Kind::Sequence, std::mem::take(&mut shape.children));
            shape.children.push(Shape::new(Kind::Map { success: true, failure: true }, vec![steps]));
        }
        let tree = self.finish_tree(&shape);

        self.in_routine = was_in_routine;
        self.timeout = outer_timeout;
        self.timers = outer_timers;
        Routine { tree, items: std::mem::replace(&mut self.items, outer_items) }
    }

    pub(super) fn refuse_in_routine(&mut self, scope: &Scope, node: &Syntax) {
        if self.in_routine {
            let message =
                format!("`{}` takes time, and a reaction or a `then` gets only one think", node.name());
            self.fault(
                scope,
                node,
                Mistake::new(message, "move it to a branch of the tree, guarded by `On(signal: ...)`"),
            );
        }
    }
}

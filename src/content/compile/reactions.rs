//! Reactions, and the other sequences that get one think.

use super::Compiler;
use super::settings::Moment;
use crate::base::actor::Actor;
use crate::base::checks::Checks;
use crate::base::signal::Signal;
use crate::blackboard::{Key, Value};
use crate::content::language::{REACTION_FIELDS, listed};
use crate::content::scope::Scope;
use crate::npc::{NodeKind, Reaction, Routine};
use crate::syntax::{De, Mistake, Syntax};
use crate::tree::{Abort, Kind, Shape};

/// What a reaction says besides its nodes.
#[derive(serde::Deserialize)]
struct Trigger {
    signal: Signal,
    who: Option<Key<Option<Actor>>>,
    value: Option<Key<Value>>,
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
            let head = reaction.without(&["when", "then"]);
            let mut trigger = None;
            let mut make = |de: De, checks: &mut Checks, _: &mut Vec<_>| {
                let Trigger { signal, who, value } = trigger.insert(de.contents().read()?);
                checks.receives(signal, *who, *value);
                Ok(())
            };
            self.read_settings(scope, &head, &head, Moment::Start, &mut make, &|_| {});
            let title = trigger.as_ref().map(|trigger| format!("on {}", trigger.signal));
            let routine = self.routine(scope, reaction, listed(reaction, "when"), title, None);
            if let Some(Trigger { signal, who, value }) = trigger {
                self.program.reactions.push(Reaction { signal, who, value, routine });
            }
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
        shape.guards = self.guards(scope, guards, item);
        self.timers.clear();
        shape.children =
            listed(owner, "then").iter().map(|node| self.node(scope, node, Some(item))).collect();
        if let Some(then) = owner.field("then").filter(|_| shape.children.is_empty()) {
            self.fault(scope, then, Mistake::new("this `then` is empty", "give it at least one node"));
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

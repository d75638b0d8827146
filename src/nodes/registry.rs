use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::checks::Checks;
use crate::npc::{
    AnyGuard, AnyService, AnyTask, Clock, Decorator, Every, NodeKind, Service, StatePlan, Stored, Task,
    WithParams,
};
use crate::syntax::{De, Mistake};

pub(crate) enum Built {
    Task(Box<dyn AnyTask>),
    Service { node: Box<dyn AnyService>, on_wake: bool },
    Guard(Box<dyn AnyGuard>),
}

impl Built {
    /// Has these of the program's varying settings read before the node is called.
    pub fn with_params(self, params: std::ops::Range<usize>) -> Built {
        match self {
            _ if params.is_empty() => self,
            Built::Task(node) => Built::Task(Box::new(WithParams { node, params })),
            Built::Service { node, on_wake } => {
                Built::Service { node: Box::new(WithParams { node, params }), on_wake }
            }
            Built::Guard(node) => Built::Guard(Box::new(WithParams { node, params })),
        }
    }
}

/// Reads a node's settings, checks them, and plans its state.
pub(crate) type Maker =
    Arc<dyn Fn(De, &mut Checks, &mut Vec<StatePlan>) -> Result<Built, Mistake> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Recipe {
    pub kind: NodeKind,
    pub about: &'static str,
    pub make: Maker,
    pub is_built_in: bool,
    pub is_fake: bool,
    /// Reads the settings and writes them out again, which fills in their defaults.
    pub echo: fn(De) -> Result<String, Mistake>,
}

/// The nodes that content may use, by name: the built-in ones, and any that a game adds.
///
/// A node replaces any task, service or decorator of the same name. The names of the composites,
/// `Not`, `Any` and the first release's wrappers belong to the tree language and cannot be replaced.
#[derive(Clone)]
pub struct Registry(pub(crate) BTreeMap<String, Recipe>);

/// The built-in nodes.
impl Default for Registry {
    fn default() -> Self {
        let mut registry = Registry(BTreeMap::new());
        super::tasks::register(&mut registry);
        super::services::register(&mut registry);
        super::decorators::register(&mut registry);
        registry.add("Every", NodeKind::Decorator, Every::ABOUT, |node: Every, checks, plans| {
            node.check(checks);
            Built::Guard(Box::new(Stored::new::<Clock>(node, true, plans)))
        });
        for recipe in registry.0.values_mut() {
            recipe.is_built_in = true;
        }
        registry
    }
}

impl Registry {
    /// Adds a task.
    pub fn task<T: Task>(&mut self) -> &mut Self {
        self.add(T::NAME, NodeKind::Task, T::ABOUT, |node: T, checks, plans| {
            node.check(checks);
            Built::Task(Box::new(Stored::new::<T::State>(node, false, plans)))
        })
    }

    /// Adds a service.
    pub fn service<T: Service>(&mut self) -> &mut Self {
        self.add(T::NAME, NodeKind::Service, T::ABOUT, |node: T, checks, plans| {
            node.check(checks);
            Built::Service {
                node: Box::new(Stored::new::<T::State>(node, true, plans)),
                on_wake: T::RUNS_ON_WAKE,
            }
        })
    }

    /// Adds a decorator.
    pub fn decorator<T: Decorator>(&mut self) -> &mut Self {
        self.add(T::NAME, NodeKind::Decorator, T::ABOUT, |node: T, checks, plans| {
            node.check(checks);
            Built::Guard(Box::new(Stored::new::<T::State>(node, true, plans)))
        })
    }

    pub(super) fn add<Settings: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        kind: NodeKind,
        about: &'static str,
        build: impl Fn(Settings, &mut Checks, &mut Vec<StatePlan>) -> Built + Send + Sync + 'static,
    ) -> &mut Self {
        let make: Maker = Arc::new(move |de, checks, plans| Ok(build(de.read()?, checks, plans)));
        let echo = |de: De| Ok(ron::to_string(&de.read::<Settings>()?).unwrap_or_default());
        self.0.insert(name.into(), Recipe { kind, about, make, echo, is_built_in: false, is_fake: false });
        self
    }
}

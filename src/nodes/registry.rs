use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Setting, probe};
use crate::base::Checks;
use crate::npc::{
    AnyGuard, AnyService, AnyTask, Clock, Decorator, Every, NodeKind, Service, StatePlan, Stored, Task,
    WithParams,
};
use crate::syntax::{De, Mistake, to_ron};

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

/// Reads the settings and writes them out again, which fills in their defaults.
pub(crate) type Echo = fn(De) -> Result<String, Mistake>;

#[derive(Clone)]
pub(crate) struct Recipe {
    pub kind: NodeKind,
    pub about: String,
    pub make: Maker,
    pub is_built_in: bool,
    pub is_fake: bool,
    /// For a node that has a Rust type.
    pub echo: Option<Echo>,
    pub(super) settings: OnceLock<Vec<Setting>>,
}

impl Recipe {
    pub fn new(kind: NodeKind, about: &str, make: Maker, echo: Option<Echo>) -> Recipe {
        Recipe {
            kind,
            about: about.into(),
            make,
            echo,
            is_built_in: false,
            is_fake: false,
            settings: OnceLock::new(),
        }
    }

    /// For a node whose settings are the fields of a type.
    pub fn of<T: Serialize + DeserializeOwned>(
        kind: NodeKind,
        about: &str,
        build: impl Fn(T, &mut Checks, &mut Vec<StatePlan>) -> Built + Send + Sync + 'static,
    ) -> Recipe {
        let make: Maker = Arc::new(move |de, checks, plans| Ok(build(de.read()?, checks, plans)));
        Recipe::new(kind, about, make, Some(|de| Ok(to_ron(&de.read::<T>()?).unwrap_or_default())))
    }

    pub fn settings(&self) -> &[Setting] {
        self.settings
            .get_or_init(|| self.echo.map_or(Vec::new(), |echo| probe::settings_of(echo, &self.make)))
    }
}

/// The nodes that content may use, by name: the built-in ones, and any that a game adds.
///
/// A game's node replaces any built-in one of the same name.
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
        about: &str,
        build: impl Fn(Settings, &mut Checks, &mut Vec<StatePlan>) -> Built + Send + Sync + 'static,
    ) -> &mut Self {
        self.insert(name, Recipe::of(kind, about, build))
    }

    #[inline(never)]
    pub(super) fn insert(&mut self, name: &str, recipe: Recipe) -> &mut Self {
        self.0.insert(name.into(), recipe);
        self
    }
}

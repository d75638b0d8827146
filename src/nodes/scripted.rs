//! Nodes that are a manifest and closures, with no Rust type: what a script binding or a C API registers.

use std::sync::{Arc, OnceLock};

use serde::de::Error as _;

use super::{Built, Maker, Manifest, Recipe, Registry, Setting, SettingKind};
use crate::base::Checks;
use crate::blackboard::{Key, Param, Value};
use crate::npc::{AnyGuard, AnyService, AnyTask, Conditions, Context, NodeKind, Observed, Stored};
use crate::syntax::{De, Mistake, Syntax, Unlinked, Wanted, parse};
use crate::tree::{Ask, Outcome, Status};
use crate::{Ability, DefinitionName, Distance, Error, Signal};

/// One call of a node that was registered from a [`Manifest`]. A setting is named by its place in the manifest, from 0.
///
/// ```
/// use aggro::{Loader, Manifest, Setting, SettingKind, Status, Value};
///
/// let manifest = Manifest::new("Count", "Succeeds after so many thinks.")
///     .with(Setting::new("to", SettingKind::Whole).or("3").within(1.0..));
/// let mut loader = Loader::new();
/// loader.registry().task_from(
///     manifest,
///     |call, cx| {
///         call.state.push(Value::Bool(true));
///         let is_done = call.value(0, cx) == Some(Value::Int(call.state.len() as i64));
///         if is_done { Status::Success } else { Status::Running }
///     },
///     |_call, _cx, _outcome| {},
/// )?;
/// loader.text("slow.ron", r#"Tree(name: "slow", root: Count(to: (2, 5)))"#).load()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Call<'a> {
    /// What this NPC keeps for the node, through saves and transfers. It is empty at the start of a task's run, and after a
    /// reset for the other kinds.
    pub state: &'a mut Vec<Value>,
    arguments: &'a [Option<Argument>],
}

/// A setting as content gave it.
enum Argument {
    Fixed(Value),
    Whole(Param<u32>),
    Number(Param<f64>),
    Distance(Param<Distance>),
    Text(Param<Arc<str>>),
    Place(Param<[f32; 3]>),
    Value(Param<Value>),
    Key(Key<Value>),
    Ability(Param<Ability>),
    Definition(Param<DefinitionName>),
    Signal(Signal),
    Guards(Conditions),
}

impl Call<'_> {
    /// A setting's value, or `None` if it was left out. A key gives what it holds, and a choice its word as text.
    pub fn value(&self, setting: usize, cx: &Context) -> Option<Value> {
        Some(match self.argument(setting)? {
            Argument::Fixed(value) => value.clone(),
            Argument::Whole(param) => Value::Int(cx.read(param).into()),
            Argument::Number(param) => Value::Float(cx.read(param)),
            Argument::Distance(param) => Value::Float(cx.read_length(param).into()),
            Argument::Text(param) => Value::Text(cx.read(param)),
            Argument::Place(param) => Value::Vector(cx.read(param)),
            Argument::Value(param) => cx.read(param),
            Argument::Key(key) => cx.get(*key),
            Argument::Ability(param) => Value::Ability(cx.read(param).tag),
            Argument::Definition(param) => Value::Npc(cx.read(param).name),
            Argument::Signal(_) | Argument::Guards(_) => return None,
        })
    }

    /// The key that a setting names, for [`Context::set`].
    pub fn key(&self, setting: usize) -> Option<Key<Value>> {
        if let Argument::Key(key) = self.argument(setting)? { Some(*key) } else { None }
    }

    /// The ability that a setting names, for [`Context::activate`].
    pub fn ability(&self, setting: usize, cx: &Context) -> Option<Ability> {
        if let Argument::Ability(param) = self.argument(setting)? { Some(cx.read(param)) } else { None }
    }

    /// The definition that a setting names, for [`Context::summon`].
    pub fn definition(&self, setting: usize, cx: &Context) -> Option<DefinitionName> {
        if let Argument::Definition(param) = self.argument(setting)? { Some(cx.read(param)) } else { None }
    }

    /// The signal that a setting names, for [`Context::send_signal`].
    pub fn signal(&self, setting: usize) -> Option<&Signal> {
        if let Argument::Signal(signal) = self.argument(setting)? { Some(signal) } else { None }
    }

    /// The decorators that a setting lists, for [`Context::all_hold`].
    pub fn guards(&self, setting: usize) -> Option<Conditions> {
        if let Argument::Guards(guards) = self.argument(setting)? { Some(*guards) } else { None }
    }

    fn argument(&self, setting: usize) -> Option<&Argument> {
        self.arguments.get(setting)?.as_ref()
    }
}

/// A task's tick, a service's run or a decorator's test. `Success` means that a decorator holds.
type Tick = dyn Fn(&mut Call, &mut Context) -> Status + Send + Sync;
type End = dyn Fn(&mut Call, &mut Context, Outcome) + Send + Sync;

struct Scripted {
    arguments: Vec<Option<Argument>>,
    tick: Arc<Tick>,
    end: Option<Arc<End>>,
}

impl Stored<Scripted> {
    fn call<R>(&self, cx: &mut Context, call: impl FnOnce(&mut Call, &mut Context) -> R) -> R {
        self.with(cx, |state, cx| call(&mut Call { state, arguments: &self.node.arguments }, cx))
    }
}

impl AnyTask for Stored<Scripted> {
    fn start(&self, cx: &mut Context) -> Status {
        self.call(cx, |call, _| call.state.clear());
        self.tick(cx)
    }

    fn tick(&self, cx: &mut Context) -> Status {
        self.call(cx, &*self.node.tick)
    }

    fn end(&self, cx: &mut Context, outcome: Outcome) {
        if let Some(end) = &self.node.end {
            self.call(cx, |call, cx| end(call, cx, outcome));
        }
    }
}

impl AnyService for Stored<Scripted> {
    fn run(&self, cx: &mut Context) {
        self.tick(cx);
    }
}

impl AnyGuard for Stored<Scripted> {
    fn holds(&self, cx: &mut Context, _: Ask) -> Option<bool> {
        cx.dependencies.begin_call();
        Some(self.tick(cx) == Status::Success)
    }

    fn observed(&self) -> Observed {
        Observed::Always
    }
}

impl Registry {
    /// Adds a task that has no Rust type. `tick` is called at each think of a run, and `end` once when the run is over.
    ///
    /// It fails if two settings have one name, a default does not suit its setting, or a setting is of a kind that
    /// [`Call`] cannot give.
    pub fn task_from(
        &mut self,
        manifest: Manifest,
        tick: impl Fn(&mut Call, &mut Context) -> Status + Send + Sync + 'static,
        end: impl Fn(&mut Call, &mut Context, Outcome) + Send + Sync + 'static,
    ) -> Result<&mut Self, Error> {
        self.add_scripted(Manifest { kind: NodeKind::Task, ..manifest }, Arc::new(tick), Some(Arc::new(end)))
    }

    /// As [`Registry::task_from`], for a service.
    pub fn service_from(
        &mut self,
        manifest: Manifest,
        run: impl Fn(&mut Call, &mut Context) + Send + Sync + 'static,
    ) -> Result<&mut Self, Error> {
        let tick = move |call: &mut Call, cx: &mut Context| {
            run(call, cx);
            Status::Success
        };
        self.add_scripted(Manifest { kind: NodeKind::Service, ..manifest }, Arc::new(tick), None)
    }

    /// As [`Registry::task_from`], for a decorator.
    pub fn decorator_from(
        &mut self,
        manifest: Manifest,
        holds: impl Fn(&mut Call, &mut Context) -> bool + Send + Sync + 'static,
    ) -> Result<&mut Self, Error> {
        let tick = move |call: &mut Call, cx: &mut Context| super::shared::status(holds(call, cx));
        self.add_scripted(Manifest { kind: NodeKind::Decorator, ..manifest }, Arc::new(tick), None)
    }

    fn add_scripted(
        &mut self,
        manifest: Manifest,
        tick: Arc<Tick>,
        end: Option<Arc<End>>,
    ) -> Result<&mut Self, Error> {
        let Manifest { name, kind, about, settings } = manifest;
        let mut defaults = Vec::new();
        for (place, setting) in settings.iter().enumerate() {
            let is_taken = settings[..place].iter().any(|earlier| earlier.name == setting.name);
            let default = if is_taken { Err("its name is taken".into()) } else { default_of(setting) };
            defaults.push(
                default.map_err(|why| {
                    Error::Invalid(format!("setting `{}` of `{name}`: {why}", setting.name))
                })?,
            );
        }
        let known = settings.clone();
        let make: Maker = Arc::new(move |de, checks, plans| {
            let node = Scripted {
                arguments: read(&known, &defaults, de, checks)?,
                tick: tick.clone(),
                end: end.clone(),
            };
            let node = Box::new(Stored::new::<Vec<Value>>(node, kind != NodeKind::Task, plans));
            Ok(match kind {
                NodeKind::Task => Built::Task(node),
                NodeKind::Service => Built::Service { node, on_wake: false },
                _ => Built::Guard(node),
            })
        });
        let recipe = Recipe { settings: OnceLock::from(settings), ..Recipe::new(kind, &about, make, None) };
        Ok(self.insert(&name, recipe))
    }
}

/// Also tries the setting's kind, so that a mistake in the manifest is not blamed on content.
fn default_of(setting: &Setting) -> Result<Option<Syntax>, String> {
    let mut mistakes = Vec::new();
    let default = match setting.default.as_ref().map(|text| parse(text, &mut mistakes)) {
        Some(Some(mut values)) if values.len() == 1 && mistakes.is_empty() => Some(values.remove(0)),
        Some(_) => return Err("its default is not one value in RON".into()),
        None => None,
    };
    let placeholder = Syntax { span: Default::default(), form: crate::syntax::Form::Placeholder };
    let mut checks = Checks::default();
    let de = De::new(default.as_ref().unwrap_or(&placeholder), &Unlinked);
    read_argument(setting, de, &mut checks).map_err(|mistake| mistake.to_string())?;
    match checks.findings.first().filter(|_| default.is_some()) {
        Some(found) => Err(format!("{}: {}", found.message, found.cure)),
        None => Ok(default),
    }
}

fn read(
    settings: &[Setting],
    defaults: &[Option<Syntax>],
    de: De,
    checks: &mut Checks,
) -> Result<Vec<Option<Argument>>, Mistake> {
    let mut arguments = Vec::from_iter(settings.iter().map(|_| None));
    for arg in de.syntax.args() {
        let argument =
            match settings.iter().position(|setting| *setting.name == *arg.label) {
                None if arg.label.is_empty() => {
                    Err(Mistake::new("this value has no field name", "write `name: value`"))
                }
                None => Err(Mistake::unknown("field", &arg.label, settings.iter().map(|each| &*each.name))
                    .at(arg.span)),
                Some(place) if arguments[place].is_some() => {
                    Err(Mistake::new(format!("duplicate field `{}`", arg.label), "remove one of the two")
                        .at(arg.span))
                }
                Some(_) if arg.value.is_none() => continue,
                Some(place) => {
                    read_argument(&settings[place], de.to(&arg.value), checks).map(|read| (place, read))
                }
            };
        let (place, argument) =
            argument.map_err(|mistake| mistake.at(arg.value.head()).dropping(arg.value.span))?;
        arguments[place] = Some(argument);
    }
    for ((setting, default), argument) in settings.iter().zip(defaults).zip(&mut arguments) {
        if argument.is_none() && setting.required {
            return Err(Mistake::missing(&setting.name));
        }
        if let Some(default) = default.as_ref().filter(|_| argument.is_none()) {
            // The default is in no file, so a key that it names and the tree lacks is told of at the node.
            let at_node = |mistake: Mistake| Mistake::new(&mistake.message, &mistake.cure);
            *argument = Some(read_argument(setting, de.to(default), checks).map_err(at_node)?);
        }
    }
    Ok(arguments)
}

fn read_argument(setting: &Setting, de: De, checks: &mut Checks) -> Result<Argument, Mistake> {
    let argument = match &setting.kind {
        SettingKind::Bool => Argument::Fixed(Value::Bool(de.read()?)),
        SettingKind::Whole => Argument::Whole(de.read()?),
        SettingKind::Number => Argument::Number(de.read()?),
        SettingKind::Distance => Argument::Distance(de.read()?),
        SettingKind::Text => Argument::Text(de.read()?),
        SettingKind::Place => Argument::Place(de.read()?),
        SettingKind::Value => Argument::Value(de.read()?),
        SettingKind::Ability => Argument::Ability(de.read()?),
        SettingKind::Definition => Argument::Definition(de.read()?),
        SettingKind::Signal => Argument::Signal(de.read()?),
        SettingKind::Guards => Argument::Guards(de.read()?),
        SettingKind::Key(kind) => Argument::Key(Key::read(*kind, &de)?),
        SettingKind::Choice(words) => Argument::Fixed(Value::Text(read_choice(words, de)?.into())),
        kind => return Err(Mistake::custom(format!("a call cannot give a {kind:?}: use another kind"))),
    };
    let (name, allowed) = (&setting.name, setting.bounds());
    match &argument {
        Argument::Whole(param) => checks.bounds(name, param, (at_least_zero(setting), allowed.1)),
        Argument::Distance(param) => checks.bounds(name, param, (at_least_zero(setting), allowed.1)),
        Argument::Number(param) => checks.bounds(name, param, allowed),
        _ => {}
    }
    Ok(argument)
}

fn at_least_zero(setting: &Setting) -> std::ops::Bound<f64> {
    if setting.min >= Some(0.0) { setting.bounds().0 } else { std::ops::Bound::Included(0.0) }
}

fn read_choice<'a>(words: &'a [String], de: De) -> Result<&'a str, Mistake> {
    de.wants(Wanted::Variant(&[]))?;
    let written = de.syntax.text().unwrap_or(de.syntax.name());
    let is_meant = |word: &&String| *word == written && de.syntax.args().is_empty();
    match words.iter().find(is_meant).or(words.first().filter(|_| de.is_placeholder())) {
        Some(word) => Ok(word),
        None => Err(Mistake::unknown("name", written, words.iter().map(String::as_str))),
    }
}

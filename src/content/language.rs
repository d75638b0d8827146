//! The words of the tree language itself: composites, wrappers, and the three that combine guards.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;

use crate::nodes::{Manifest, Registry, Setting, SettingKind as Kind, for_each, probe};
use crate::npc::{NodeKind, Sharers};
use crate::syntax::{De, Form, Syntax};
use crate::tree::{Abort, Until};

pub(super) const MAX_LEVELS: u32 = 64;
pub(super) const MAX_NODES: u64 = 65_535;
/// Seconds between a service's runs, unless it says.
pub(super) const SERVICE_INTERVAL: f64 = 0.2;
pub(super) const SERVICE_FIELDS: [&str; 2] = ["interval", "deviation"];
const MAX_WEIGHT: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word {
    Sequence,
    Selector,
    Parallel,
    RandomSelector,
    Invert,
    ForceSuccess,
    ForceFailure,
    Repeat,
    Retry,
    Timeout,
    Subtree,
    Not,
    Any,
    All,
    Finally,
    ForEach,
    Claim,
}

pub(super) struct Keyword {
    pub word: Word,
    pub manifest: Manifest,
}

impl std::ops::Deref for Keyword {
    type Target = Manifest;

    fn deref(&self) -> &Manifest {
        &self.manifest
    }
}

impl Keyword {
    /// A game's own node of the same name wins.
    pub fn named(name: &str, registry: &Registry) -> Option<&'static Keyword> {
        KEYWORDS.iter().find(|keyword| keyword.name == name).filter(|_| !registry.0.contains_key(name))
    }
}

/// A setting that takes what a Rust type does.
pub(super) fn like<T: DeserializeOwned>(name: &str) -> Setting {
    probe::setting_read_by(name, &|de: De| de.to(de.syntax).read::<T>().map(drop))
}

pub(super) static KEYWORDS: LazyLock<Vec<Keyword>> = LazyLock::new(|| {
    use NodeKind::{Composite, Decorator, Wrapper};
    let new = Setting::new;
    let branch = |own: &[Setting]| {
        let (name, when) = (like::<String>("name").optional(), new("when", Kind::Guards).or("[]"));
        [own, &[name, when, like::<Abort>("abort").optional(), new("interruptible", Kind::Bool).or("true")]]
            .concat()
    };
    let composite = |own: &[Setting]| {
        branch(&[&[new("children", Kind::Children), new("services", Kind::Services).or("[]")], own].concat())
    };
    let wrapper = |own: &[Setting]| [&[new("child", Kind::Child)], own].concat();
    let times = [new("times", Kind::Whole).optional().within(0.0..)];
    let weights = Setting { varies: true, ..new("weights", Kind::List(Box::new(Kind::Number))) };
    let mut keywords = Vec::new();
    let mut add = |word: Word, kind: NodeKind, settings: Vec<Setting>, about: &str| {
        let manifest = Manifest { kind, settings, ..Manifest::new(&format!("{word:?}"), about) };
        keywords.push(Keyword { word, manifest });
    };
    add(
        Word::Sequence,
        Composite,
        composite(&[]),
        "Runs its children in order, and fails with the first that fails.",
    );
    add(
        Word::Selector,
        Composite,
        composite(&[]),
        "Tries its children in order, and succeeds with the first that succeeds.",
    );
    add(
        Word::Parallel,
        Composite,
        composite(&[like::<Until>("until").or("AllSucceed")]),
        "Runs its children together `until` `AllSucceed`, `AnySucceeds`, `FirstEnds`, `AllEnd` (which succeeds) or \
         `Succeed(n)` (which fails once n is out of reach). It never reruns a finished child, and aborts the rest \
         when it ends.",
    );
    add(
        Word::RandomSelector,
        Composite,
        composite(&[weights.optional().within(0.0..=MAX_WEIGHT)]),
        "Tries its children in a random order, by `weights` if given, and succeeds with the first that succeeds.",
    );
    add(Word::Invert, Wrapper, wrapper(&[]), "Swaps its child's success and failure.");
    add(Word::ForceSuccess, Wrapper, wrapper(&[]), "Succeeds however its child ends.");
    add(Word::ForceFailure, Wrapper, wrapper(&[]), "Fails however its child ends.");
    add(
        Word::Repeat,
        Wrapper,
        wrapper(&times),
        "Runs its child so many `times`, or for ever, and fails when it does. It goes round at most once a think.",
    );
    add(
        Word::Retry,
        Wrapper,
        wrapper(&times),
        "Tries its child so many `times`, or for ever, and succeeds when it does. It goes round at most once a think.",
    );
    add(
        Word::Timeout,
        Wrapper,
        wrapper(&[new("seconds", Kind::Number).within(0.0..)]),
        "Aborts its child and fails, if that is still running after `seconds`.",
    );
    add(
        Word::Subtree,
        Wrapper,
        branch(&[new("tree", Kind::Tree), new("with", Kind::Other).or("{}")]),
        "Runs another tree. `with` binds that tree's keys to values, or to this tree's keys as `Key(\"name\")`. \
         Its other keys are private to each use.",
    );
    add(
        Word::Not,
        Decorator,
        wrapper(&[]),
        "Holds when its decorator does not. Write it as `Not(HasThreat)`.",
    );
    add(
        Word::Any,
        Decorator,
        vec![new("children", Kind::Guards)],
        "Holds when any of its decorators does. Write it as `Any([HasThreat, IsLeashing])`.",
    );
    add(
        Word::All,
        Decorator,
        vec![new("children", Kind::Guards)],
        "Holds when all of its decorators do. It is for use inside `Any` and `Not`.",
    );
    add(
        Word::Finally,
        Wrapper,
        wrapper(&[new("then", Kind::Children)]),
        "Runs its child, and however that ends runs the nodes in `then`, as a reaction does. It ends as its child did.",
    );
    add(
        Word::ForEach,
        Wrapper,
        wrapper(for_each::recipe().settings()),
        "Lists actors on entry as `SelectTarget` finds them, up to `count`, and runs its child with each in `key` who \
         is still alive, whatever the results. It fails only if the list is empty.",
    );
    add(
        Word::Claim,
        Wrapper,
        vec![
            like::<String>("name"),
            new("child", Kind::Child),
            new("slots", Kind::Whole).or("1").within(1.0..),
            like::<Sharers>("among").or("Target"),
        ],
        "Lets only `slots` NPCs run their child at once, `among` those with one `Target` or in one `Pack` who claim this \
         `name`. The answer comes on the next tick, and it fails if no slot is free. Slots go to those who have gone \
         longest without one, and are freed however the child ends.",
    );
    keywords
});

/// The fields of a `Tree` item.
pub(super) static TREE_FIELDS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
    vec![
        like::<String>("name").optional(),
        Setting::new("root", Kind::Child),
        Setting::new("blackboard", Kind::Other).optional(),
        Setting::new("keep", Kind::List(Box::new(Kind::Key(None)))).optional(),
        Setting::new("on", Kind::Other).optional(),
    ]
});

pub(super) static REACTION_FIELDS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
    vec![
        Setting::new("signal", Kind::Signal),
        Setting::new("who", Kind::Key(Some(crate::ValueKind::Actor))).optional(),
        Setting::new("value", Kind::Key(None)).optional(),
        Setting::new("when", Kind::Guards).optional(),
        Setting::new("then", Kind::Children),
    ]
});

impl Registry {
    /// Every node that content may use, in order of kind and name.
    pub fn manifests(&self) -> Vec<Manifest> {
        let mut all = std::collections::BTreeMap::new();
        for keyword in KEYWORDS.iter() {
            all.insert(keyword.name.as_str(), keyword.manifest.clone());
        }
        for (name, recipe) in &self.0 {
            let mut settings = recipe.settings().to_vec();
            if recipe.kind == NodeKind::Service {
                for (name, default) in SERVICE_FIELDS.into_iter().zip([SERVICE_INTERVAL, 0.0]) {
                    settings.push(Setting::new(name, Kind::Number).or(&default.to_string()).within(0.0..));
                }
            }
            all.insert(name, Manifest { kind: recipe.kind, settings, ..Manifest::new(name, &recipe.about) });
        }
        let kinds =
            [NodeKind::Composite, NodeKind::Wrapper, NodeKind::Task, NodeKind::Service, NodeKind::Decorator];
        kinds.iter().flat_map(|&kind| all.values().filter(move |each| each.kind == kind).cloned()).collect()
    }
}

/// The nodes of a field that holds a list of them.
pub(super) fn listed<'a>(node: &'a Syntax, field: &str) -> &'a [Syntax] {
    node.field(field).map_or(&[], elements)
}

/// The decorators inside a `Not` or an `Any`, with or without a field name or square brackets.
pub(super) fn operands(node: &Syntax) -> impl Iterator<Item = &Syntax> {
    node.args().iter().flat_map(|arg| match &arg.value.form {
        Form::List(items) => &items[..],
        _ => std::slice::from_ref(&arg.value),
    })
}

/// The nodes of a list, or the one that stands in its place.
pub(super) fn elements(list: &Syntax) -> &[Syntax] {
    match &list.unwrapped().form {
        Form::List(items) => items,
        _ => std::slice::from_ref(list.unwrapped()),
    }
}

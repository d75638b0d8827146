//! The words of the tree language itself: composites, wrappers, and the three that combine guards.

use crate::nodes::Registry;
use crate::npc::NodeKind;
use crate::syntax::{Form, Syntax};

pub(super) const MAX_LEVELS: u32 = 64;
pub(super) const MAX_NODES: u64 = 65_535;

/// Seconds between a service's runs, unless it says.
pub(super) const SERVICE_INTERVAL: f64 = 0.2;

/// A field with its default. `None` is required, and an empty default is optional.
pub(super) type Field = (&'static str, Option<&'static str>);

const BRANCH: &[Field] =
    &[("name", Some("")), ("when", Some("[]")), ("abort", Some("")), ("interruptible", Some("true"))];
const COMPOSITE: &[Field] = &[("children", None), ("services", Some("[]"))];
const CHILD: &[Field] = &[("child", None)];
const TIMES: &[Field] = &[("times", Some(""))];
const SEARCH: &[Field] = &[
    ("by", Some("Random")),
    ("key", Some("\"TargetActor\"")),
    ("from", Some("Threat")),
    ("within", Some("")),
    ("npc", Some("")),
    ("include_self", Some("false")),
    ("where", Some("[]")),
    ("skip", Some("0")),
];
pub(super) const REACTION_FIELDS: [Field; 5] =
    [("signal", None), ("who", Some("")), ("value", Some("")), ("when", Some("[]")), ("then", None)];
pub(super) const SERVICE_FIELDS: [Field; 2] = [("interval", Some("0.2")), ("deviation", Some("0"))];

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
    pub name: &'static str,
    pub kind: NodeKind,
    pub about: &'static str,
    fields: &'static [&'static [Field]],
}

impl Keyword {
    pub fn named(name: &str) -> Option<&'static Keyword> {
        KEYWORDS.iter().find(|keyword| keyword.name == name)
    }

    /// A game's node of the same name wins over a keyword that came after the first release.
    pub fn is_replaced_in(&self, registry: &Registry) -> bool {
        matches!(self.word, Word::All | Word::Finally | Word::ForEach | Word::Claim)
            && registry.0.contains_key(self.name)
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> + Clone {
        self.fields.iter().flat_map(|group| group.iter().copied())
    }
}

macro_rules! keywords {
    ($($word:ident $kind:ident $fields:tt $about:literal,)*) => {
        pub(super) const KEYWORDS: &[Keyword] = &[$(
            Keyword { word: Word::$word, name: stringify!($word), kind: NodeKind::$kind, about: $about, fields: &$fields },
        )*];
    };
}

keywords! {
    Sequence Composite [COMPOSITE, BRANCH] "Runs its children in order, and fails with the first that fails.",
    Selector Composite [COMPOSITE, BRANCH] "Tries its children in order, and succeeds with the first that succeeds.",
    Parallel Composite [COMPOSITE, &[("until", Some("AllSucceed"))], BRANCH]
        "Runs its children together `until` `AllSucceed`, `AnySucceeds`, `FirstEnds`, `AllEnd` (which succeeds) or \
         `Succeed(n)` (which fails once n is out of reach). It never reruns a finished child, and aborts the rest \
         when it ends.",
    RandomSelector Composite [COMPOSITE, &[("weights", Some(""))], BRANCH]
        "Tries its children in a random order, by `weights` if given, and succeeds with the first that succeeds.",
    Invert Wrapper [CHILD] "Swaps its child's success and failure.",
    ForceSuccess Wrapper [CHILD] "Succeeds however its child ends.",
    ForceFailure Wrapper [CHILD] "Fails however its child ends.",
    Repeat Wrapper [CHILD, TIMES]
        "Runs its child so many `times`, or for ever, and fails when it does. It goes round at most once a think.",
    Retry Wrapper [CHILD, TIMES]
        "Tries its child so many `times`, or for ever, and succeeds when it does. It goes round at most once a think.",
    Timeout Wrapper [CHILD, &[("seconds", None)]] "Aborts its child and fails, if that is still running after `seconds`.",
    Subtree Wrapper [&[("tree", None), ("with", Some("{}"))], BRANCH]
        "Runs another tree. `with` binds that tree's keys to values, or to this tree's keys as `Key(\"name\")`. \
         Its other keys are private to each use.",
    Not Decorator [CHILD] "Holds when its decorator does not. Write it as `Not(HasThreat)`.",
    Any Decorator [&[("children", None)]] "Holds when any of its decorators does. Write it as `Any([HasThreat, IsLeashing])`.",
    All Decorator [&[("children", None)]] "Holds when all of its decorators do. It is for use inside `Any` and `Not`.",
    Finally Wrapper [CHILD, &[("then", None)]]
        "Runs its child, and however that ends runs the nodes in `then`, as a reaction does. It ends as its child did.",
    ForEach Wrapper [CHILD, SEARCH, &[("count", Some(""))]]
        "Lists actors on entry as `SelectTarget` finds them, up to `count`, and runs its child with each in `key` who \
         is still alive, whatever the results. It fails only if the list is empty.",
    Claim Wrapper [&[("name", None)], CHILD, &[("slots", Some("1")), ("among", Some("Target"))]]
        "Lets only `slots` NPCs run their child at once, `among` those with one `Target` or in one `Pack` who claim this \
         `name`. The answer comes on the next tick, and it fails if no slot is free. Slots go to those who have gone \
         longest without one, and are freed however the child ends.",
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

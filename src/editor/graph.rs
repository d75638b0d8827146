//! An item's nodes, for the page to lay out. Only manifests say what holds what.

use serde::Serialize;

use super::look::Item;
use super::ops::{Path, Spot};
use crate::content::schema::Schema;
use crate::edit::names::text_of;
use crate::edit::{Step, inner_values};
use crate::nodes::{Setting, SettingKind};
use crate::npc::NodeKind;
use crate::syntax::{Form, Syntax};

/// Which nodes a socket takes.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Takes {
    Child,
    Guard,
    Service,
    Reaction,
}

/// A setting that holds nodes.
#[derive(Serialize)]
pub(super) struct Socket<'a> {
    pub name: String,
    takes: Takes,
    /// Where one more goes, unless it is full.
    add: Option<Spot>,
    #[serde(skip)]
    pub held: Vec<(Path, &'a Syntax)>,
}

#[derive(Serialize)]
pub(super) struct Node<'a> {
    path: Path,
    /// Its first word, which a reaction does not have.
    word: &'a str,
    kind: Option<NodeKind>,
    /// A branch's `name`.
    title: Option<&'a str>,
    /// Its other settings, as RON.
    settings: Vec<String>,
    /// The tree that it runs.
    tree: Option<&'a str>,
    /// As a recording names it.
    place: String,
    sockets: Vec<Filled<'a>>,
}

#[derive(Serialize)]
struct Filled<'a> {
    #[serde(flatten)]
    socket: Socket<'a>,
    nodes: Vec<Node<'a>>,
}

/// The item itself is the outermost node.
pub(super) fn graph<'a>(schema: &Schema, item: &Item<'a>) -> Node<'a> {
    let mut root = node(schema, item, item.path.clone(), item.syntax, &schema.fields(item.syntax, &[]));
    root.settings.clear();
    root
}

fn node<'a>(
    schema: &Schema,
    item: &Item<'a>,
    path: Path,
    syntax: &'a Syntax,
    settings: &[Setting],
) -> Node<'a> {
    let kind = schema.node(syntax.name()).filter(|_| path != item.path).map(|manifest| manifest.kind);
    let sockets = Vec::from_iter(settings.iter().filter_map(|setting| socket(setting, kind, syntax, &path)));
    let is_branch =
        settings.iter().any(|setting| setting.kind == SettingKind::Guards && setting.name == "when");
    let title = text_of(syntax, "name").filter(|_| is_branch);
    // A guard is one line, with all that is in it.
    let is_shown = |label: &str| {
        let is_socket = sockets.iter().any(|socket| socket.name == label);
        kind == Some(NodeKind::Decorator) || !(is_socket || (label == "name" && title.is_some()))
    };
    let shown = syntax.args().iter().filter(|arg| is_shown(&arg.label));
    let shown = shown
        .map(|arg| format!("{}{}{}", arg.label, if arg.label.is_empty() { "" } else { ": " }, arg.value));
    let shown = shown.collect();
    let fill = |socket: Socket<'a>| {
        let inner = |(path, held): &(Path, &'a Syntax)| {
            let settings = match socket.takes {
                Takes::Reaction => schema.fields(held, &item.syntax.follow(&path[item.path.len()..])),
                _ => schema.node(held.name()).map(|manifest| manifest.settings.clone()).unwrap_or_default(),
            };
            node(schema, item, path.clone(), held, &settings)
        };
        Filled { nodes: socket.held.iter().map(inner).collect(), socket }
    };
    Node {
        word: syntax.name(),
        kind,
        title,
        settings: shown,
        tree: settings
            .iter()
            .find(|each| each.kind == SettingKind::Tree)
            .and_then(|each| text_of(syntax, &each.name)),
        place: item.text.source.place(syntax.head()).location().to_string(),
        sockets: sockets.into_iter().map(fill).collect(),
        path,
    }
}

/// `owner` is at `path`, and is a node of this kind, or else an item or a reaction.
pub(super) fn socket<'a>(
    setting: &Setting,
    kind: Option<NodeKind>,
    owner: &'a Syntax,
    path: &[Step],
) -> Option<Socket<'a>> {
    let is_operand =
        kind == Some(NodeKind::Decorator) && matches!(setting.name.as_str(), "child" | "children");
    let takes = match setting.kind {
        _ if is_operand => Takes::Guard,
        SettingKind::Child | SettingKind::Children => Takes::Child,
        SettingKind::Guards => Takes::Guard,
        SettingKind::Services => Takes::Service,
        _ if setting.name == "on" && kind.is_none() => Takes::Reaction,
        _ => return None,
    };
    let below = |path: &[Step], step| [path, &[step]].concat();
    let all_in = |path: &[Step], list: &'a Syntax| {
        Vec::from_iter(inner_values(list).into_iter().map(|(step, inner)| (below(path, step), inner.child)))
    };
    // `Not(HasThreat)` and `Any([..])` are written with no field name.
    let is_bare = is_operand && owner.field(&setting.name).is_none();
    let step = if is_bare { Step::Index(0) } else { Step::field(&setting.name) };
    let written = owner.at(std::slice::from_ref(&step)).filter(|value| !value.is_none());
    let own = below(path, step);
    let is_one = setting.kind == SettingKind::Child;
    let (held, add) = match written {
        Some(list) if matches!(list.form, Form::List(_)) => {
            let end = Spot::Before(below(&own, Step::Index(list.len())));
            (all_in(&own, list), (!is_one || list.len() == 0).then_some(end))
        }
        Some(_) if is_bare && owner.len() > 1 => {
            (all_in(path, owner), Some(Spot::At(below(path, Step::Index(owner.len())))))
        }
        Some(lone) => {
            (vec![(own.clone(), lone)], (!is_one).then(|| Spot::Before(below(&own, Step::Index(1)))))
        }
        None if is_one => (Vec::new(), Some(Spot::At(own))),
        None => (Vec::new(), Some(Spot::Before(below(&own, Step::Index(0))))),
    };
    Some(Socket { name: setting.name.clone(), takes, add, held })
}

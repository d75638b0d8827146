//! Warns of slips that have no right reading, such as a misspelt name. It runs once all else has loaded.

mod events;
mod names;
mod nodes;
mod relays;

pub(crate) use events::ImpossibleEvents;

use super::Compiled;
use super::diagnostic::Report;
use super::library::{ITEMS, Item, Library};
use crate::nodes::Registry;
use crate::rules::Named;
use crate::syntax::{Form, Place, Syntax};

/// Warns of each slip, and returns those that an expectation must fail on.
pub(super) fn check(
    library: &Library,
    registry: &Registry,
    content: &Compiled,
    report: &mut Report,
) -> ImpossibleEvents {
    let mut groups = Vec::new();
    for (_, owner) in ITEMS {
        for item in library.named(owner).values() {
            walk(&item.syntax, &mut |syntax| {
                if !syntax.args().is_empty() || registry.0.contains_key(syntax.name()) {
                    groups.push(Group { owner, item, syntax });
                }
            });
        }
    }
    let written = Written { library, registry, content, groups };
    names::check_kinds(&written, report);
    names::check_signals(&written, report);
    names::check_factions(&written, report);
    nodes::check_found_keys(&written, report);
    nodes::check_bare_guards(&written, report);
    relays::check(&written, report);
    events::check(&written, report)
}

/// The content as it was written, beside what it compiled to.
struct Written<'a> {
    library: &'a Library,
    registry: &'a Registry,
    content: &'a Compiled,
    /// Every item, node, step and reaction.
    groups: Vec<Group<'a>>,
}

#[derive(Clone, Copy)]
struct Group<'a> {
    /// The kind of the item that it is in.
    owner: Named,
    item: &'a Item,
    syntax: &'a Syntax,
}

impl Group<'_> {
    fn place(&self, part: &Syntax) -> Place {
        self.item.place(part.head())
    }

    fn may_be_node(&self) -> bool {
        matches!(self.owner, Named::Tree | Named::Definition)
    }
}

impl<'a> Written<'a> {
    /// A fake counts, as it stands for one.
    fn is_games_own(&self, node: &Syntax) -> bool {
        self.registry.0.get(node.name()).is_some_and(|recipe| !recipe.is_built_in)
    }

    /// Whether it is the built-in node of this name, which a game may have replaced.
    fn is(&self, node: &Syntax, name: &str) -> bool {
        node.name() == name && self.registry.0.get(name).is_none_or(|recipe| recipe.is_built_in)
    }

    fn nodes(&self, name: &'static str) -> impl Iterator<Item = Group<'a>> {
        self.groups.iter().copied().filter(move |group| group.may_be_node() && self.is(group.syntax, name))
    }

    /// The value of each field that has this label, wherever it is.
    fn fields(&self, label: &'static str) -> impl Iterator<Item = (Group<'a>, &'a Syntax)> {
        self.groups.iter().filter_map(move |&group| Some((group, group.syntax.field(label)?)))
    }
}

/// Visits a value and all that is in it, once each.
fn walk<'a>(syntax: &'a Syntax, visit: &mut impl FnMut(&'a Syntax)) {
    visit(syntax);
    match &syntax.form {
        Form::List(items) => items.iter().for_each(|item| walk(item, visit)),
        Form::Map(entries) => {
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| walk(part, visit))
        }
        _ => syntax.args().iter().for_each(|arg| walk(&arg.value, visit)),
    }
}

/// Every text in a value, with its syntax.
fn texts(syntax: &Syntax) -> Vec<(&str, &Syntax)> {
    let mut found = Vec::new();
    walk(syntax, &mut |part| {
        if let Form::Text(text) = &part.form {
            found.push((&**text, part));
        }
    });
    found
}

//! Nodes that cannot do, where they stand, what they seem to.

use rustc_hash::FxHashSet;

use super::{Written, texts};
use crate::blackboard::BUILT_IN_KEYS;
use crate::content::diagnostic::Report;
use crate::content::language::listed;
use crate::content::library::Item;
use crate::content::scope::last_part;
use crate::rules::Named;
use crate::syntax::{Span, Syntax};

/// The nodes that write their `key`, and do not read it.
const WRITERS: [&str; 5] = ["Found", "SelectTarget", "ForEach", "Set", "Summon"];

pub(super) fn check_found_keys(written: &Written, report: &mut Report) {
    let mut reads = None;
    // There it only asks whether anyone is there, and writes nothing.
    let asking = written.groups.iter().filter_map(|group| {
        let part = if group.syntax.name() == "Not" { group.syntax } else { group.syntax.field("where")? };
        Some((group.item, part.span))
    });
    let asking = std::cell::LazyCell::new(|| Vec::from_iter(asking));
    for found in written.nodes("Found") {
        let Some(at) = found.syntax.field("key") else { continue };
        let Some(key) = at.text().filter(|key| BUILT_IN_KEYS.iter().all(|(_, name, _)| name != key)) else {
            continue;
        };
        let reads = reads.get_or_insert_with(|| Reads::of(written));
        let is_read = match found.owner {
            Named::Tree => reads.in_tree.contains(&(key, found.item)) || reads.from_outside.contains(key),
            _ => reads.anywhere.contains(key),
        };
        let is_around = |&(item, span): &(&Item, Span)| std::ptr::eq(item, found.item) && span.holds(at.span);
        if !is_read && !asking.iter().any(is_around) {
            report.warn(
                found.place(at),
                format!("`Found` writes the key `{key}`, and nothing reads it"),
                format!("give it to the node that acts on who was found, as in `target_key: {key:?}`"),
            );
        }
    }
}

/// The texts that may name a key in order to read it.
#[derive(Default)]
struct Reads<'a> {
    in_tree: FxHashSet<(&'a str, *const Item)>,
    /// By a definition's reactions, an expectation, or a tree that binds its subtree's key.
    from_outside: FxHashSet<&'a str>,
    anywhere: FxHashSet<&'a str>,
}

impl<'a> Reads<'a> {
    fn of(written: &Written<'a>) -> Reads<'a> {
        let mut reads = Reads::default();
        for group in &written.groups {
            let node = group.syntax;
            if node.name() == "Some" {
                continue;
            }
            for arg in node.args() {
                let is_own = written.is_games_own(node);
                let names = match &*arg.label {
                    _ if is_own => texts(&arg.value),
                    _ if matches!(node.name(), "Expr" | "If" | "Score") => {
                        let text = arg.value.text().unwrap_or_default();
                        text.split(|c| !unicode_ident::is_xid_continue(c))
                            .map(|name| (name, &arg.value))
                            .collect()
                    }
                    "with" if node.name() == "Subtree" => texts(&arg.value),
                    "key" if WRITERS.contains(&node.name()) => continue,
                    "who" if node.name() != "Send" => continue,
                    "name" | "ability" | "signal" | "npc" | "tree" | "tag" => continue,
                    _ => Vec::from_iter(arg.value.text().map(|text| (text, &arg.value))),
                };
                for (path, _) in names {
                    let name = last_part(path);
                    reads.anywhere.insert(name);
                    if group.owner != Named::Tree || (&*arg.label == "with" && !is_own) {
                        reads.from_outside.insert(name);
                    } else {
                        reads.in_tree.insert((name, group.item));
                    }
                }
            }
        }
        reads
    }
}

pub(super) fn check_bare_guards(written: &Written, report: &mut Report) {
    for (parent, field) in [("Parallel", "children"), ("Repeat", "child")] {
        for node in written.nodes(parent) {
            let is_bare = |child: &&Syntax| written.is(child, "Every") || written.is(child, "Chance");
            for child in listed(node.syntax, field).iter().filter(is_bare) {
                let name = child.name();
                report.warn(
                    node.place(child),
                    format!("as a child of `{parent}`, this `{name}` guards nothing, and only ends at once"),
                    format!("make it a branch's guard: `Sequence(when: [{name}(..)], children: [...])`"),
                );
            }
        }
    }
}
